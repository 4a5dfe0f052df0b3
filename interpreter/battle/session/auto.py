"""The computer's play, a command at a time: for `auto`, for odds, and to place a fault."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...compiler.program.declarations import Program
from ...engine.runtime import turns
from ...engine.runtime.machine import Machine
from ...engine.runtime.requirements import Refusal
from ...values.fault import NotInBattle
from ..commands.plays import act_of
from ..commands.types import Act, Auto, EndPhase
from .answers import CommandAnswers
from .dice import CommandDice
from .history import History
from .mid_round import refuse_if_unknown, snapshot_of
from .moves import Move
from .results import Done, Result, unsuccessful
from .seeding import SeededDice
from .transaction import Transaction, pieces_in, side_of_first
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem


def require_parts(program: Program, *parts: Literal["tactic", "outcome"]) -> None:
    known = {
        "tactic": (program.plays_unattended, "or a `sequence`, to say how to play unattended"),
        "outcome": (program.outcome, "to say when a battle is over"),
    }
    for part in parts:
        is_there, purpose = known[part]
        if not is_there:
            game = program.stack[0]
            title, hint = f'"{game.title}" has no `{part}`', f"add one, {purpose}"
            raise problem(Code.MISSING, title, game.file.header.span, hint)


def blame_tactic(program: Program, command: str, error: PennonError) -> PennonError:
    player = program.tactic or program.sequence
    assert player
    who = "the tactic" if program.tactic else "the computer"
    title, hint = f"{who}'s `{command}` failed", ""
    if isinstance(error, Refusal):
        title = f"{who} called `{command}`, which {listing(dict.fromkeys(error.by))} refused"
        hint = "test it first with `can`" if program.tactic else "test that in a constraint"
    blame = Diagnostic(Code.RULE_FAILED, title, player.span, hint)
    return PennonError(blame, *error.diagnostics)


def tactic_moves(
    machine: Machine,
    rounds: int,
    mid_round: bool | None,
    is_wanted: Callable[[Move], bool] = lambda move: True,
) -> Iterator[Move]:
    """Carry each out before taking the next, and stop taking them once the battle is decided."""
    refuse_if_unknown(machine.program, mid_round)
    for number in range(rounds):
        for action, arguments in machine.tactic_round(mid_round and not number):
            if is_wanted(move := Move(action, tuple(arguments))):
                if gone := [piece for piece in pieces_in(move.arguments) if piece.order < 0]:
                    raise NotInBattle(gone[0].name)
                yield move


def decisions(
    machine: Machine,
    rounds: int,
    goes_on: Callable[[], bool] = lambda: True,
    choose: Callable[[Machine, int], Move | None] = turns.chosen_move,
) -> Iterator[Move | None]:
    """The same, by the sequence. None is `done`."""
    dice, made = machine.dice, Counter[int]()
    first = turns.round_in_hand(machine)
    while (now := turns.round_in_hand(machine)) - first < rounds and goes_on():
        machine.dice = dice
        yield choose(machine, made[now])
        made[now] += 1


def play_of(move: Move | None, machine: Machine | None = None) -> Act | EndPhase:
    return act_of(*move, machine) if move else EndPhase()


class _TacticsAction(Transaction):
    """If the rules refuse it, that is a fault in the tactic."""

    def run(self, dice: CommandDice, answers: CommandAnswers | None = None) -> None:
        try:
            super().run(dice, answers)
        except Refusal as refusal:
            verb = self.play.action if isinstance(self.play, Act) else "done"
            raise blame_tactic(self.machine.program, verb, refusal) from None


def tactic_transactions(
    machine: Machine, rounds: int, mid_round: bool | None
) -> Iterator[Transaction]:
    """Run each before taking the next. They end as soon as the battle is decided."""
    require_parts(machine.program, "tactic")
    with machine.explaining_faults():
        if machine.outcome():
            return
        by_sequence = machine.program.plays_by_sequence
        for move in (
            decisions(machine, rounds) if by_sequence else tactic_moves(machine, rounds, mid_round)
        ):
            yield _TacticsAction(machine, play_of(move))
            if machine.outcome():
                return


class Player(NamedTuple):
    """It plays for as long as it is the turn of one of its `sides`."""

    sides: Sequence[str]
    choose: Callable[[Machine, int], Move | None]


class AutoPlay:
    """Take each `next_action`, run it, and `accept` what comes of it; then ask for the `result`.

    The tactic waits in between, so an action may be run again and again while it gathers answers.
    """

    def __init__(
        self, history: History, dice: SeededDice, command: Auto, typed: str, player: Player | None
    ) -> None:
        self._player = player
        self._history, self._dice, self._command, self._typed = history, dice, command, typed
        self._position = len(history.played)
        self._actions = self._play()
        self._steps: list[Done] = []
        self._notes: list[str] = []
        self._sideless: dict[str, None] = {}  # Actions left out because they are nobody's.
        self._error: PennonError | None = None

    def next_action(self) -> Act | EndPhase | None:
        if self._error or (self._steps and self._history.outcome):
            return None
        try:
            with self._history.machine.explaining_faults():
                return next(self._actions, None)
        except PennonError as error:
            self._error = error
            return None

    def accept(self, result: Result) -> None:
        if isinstance(result, Done):
            self._steps.append(result)
        else:
            self._error = blame_tactic(self._history.machine.program, result.typed, result.error)

    def result(self) -> Result:
        outcome = self._history.outcome
        if not self._steps:
            self._dice.tactic_did_nothing(self._position)
        result: Result
        if self._error:
            result = unsuccessful(self._error, self._typed, self._command, outcome)
        else:
            result = Done(typed=self._typed, command=self._command, outcome=outcome)
            result.notes = self._notes
        result.steps = self._steps
        return result

    def _play(self) -> Iterator[Act | EndPhase]:
        machine, to_end = self._history.machine, self._command.to_end
        require_parts(machine.program, "tactic")
        if to_end:
            require_parts(machine.program, "outcome")
        if self._history.outcome:
            self._notes.append("The battle is already decided.")
            return
        machine.dice = CommandDice(self._dice.for_tactic(self._position))
        moves: Iterator[Move | None]
        if player := self._player:
            moves = decisions(machine, limits.ROUNDS, self._is_their_turn, player.choose)
        elif machine.program.plays_by_sequence:
            rounds = limits.ROUNDS if to_end or self._command.side else 1
            moves = decisions(machine, rounds, self._is_their_turn)
        else:
            mid_round = (
                snapshot_of(self._history).mid_round if machine.program.tactic_opening else False
            )
            moves = tactic_moves(
                machine, limits.ROUNDS if to_end else 1, mid_round, self._is_wanted
            )
        yield from (play_of(move, machine) for move in moves)
        if to_end:
            self._notes.append(f"The battle is unfinished after {limits.ROUNDS} rounds.")
        elif not self._steps and machine.program.plays_by_sequence:
            self._notes.append(turns.whose_turn(machine))
        elif not self._steps:
            self._notes.append("The tactic found nothing to do.")
        if self._sideless:
            self._notes.append(f"Left for you, as no side's own: {listing(self._sideless)}.")

    def _is_their_turn(self) -> bool:
        if self._player:
            return turns.side_to_act(self._history.machine) in self._player.sides
        turn, wanted = turns.turn_of(self._history.machine), self._command.side
        return not wanted or bool(turn and turn.side and turn.side.name == wanted.name)

    def _is_wanted(self, move: Move) -> bool:
        if not (wanted := self._command.side):
            return True
        side = side_of_first(self._history.machine, move.arguments)
        if side is None:
            self._sideless[move.action.name] = None
        return side is not None and side.name == wanted.name
