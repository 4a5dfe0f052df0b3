"""A battle in progress. Every line goes through `Session.run`, whoever typed or recorded it."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ...grammar.command import command_source
from ...grammar.diagnostics import Code, PennonError, problem
from ...grammar.source import Source
from ..checker.check import check
from ..commands.orders import Orders, Verb, read_order, read_verb, spelt
from ..host.recorder import Recorder
from ..program.declarations import Program
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..scenarios.deploy import deploy
from ..scenarios.scenario import Scenario
from ..sources.layers import Stack
from ..transcripts.writing import Scribe
from ..values.dice import Roll, Throw
from ..values.plain import text_of
from ..values.stream import stream
from . import auto, rule_changes
from . import queries as looking
from .changes import changes_between
from .dice import Call, CommandDice, Fallback, from_random, reusing, seeded
from .timeline import Move, Timeline, uninterrupted
from .turn import Turn

RULE_CHANGES = ("reload", "use", "unuse")
RECORDED = (*Orders.BUILT_IN, *RULE_CHANGES, "undo", "redo", "amend")
VERBS = (*RECORDED, "auto", "eval", "roll")

# Asked for a roll, with the side of the command's first piece. None leaves the roll to Pennon.
Ask = Callable[[Throw, str, str, str | None], Roll | None]


@dataclass(frozen=True)
class Script:
    """What a transcript supplies in place of the dice and the disk."""

    rolls: list[Roll] = field(default_factory=list)
    stack: Stack | None = None


@dataclass(frozen=True, slots=True)
class _Deed:
    """One step for `undo`: after the first `keep` moves, `added` took the place of `removed`."""

    text: str
    keep: int
    removed: Sequence[Move]
    added: Sequence[Move]


class Session:
    """`dice`, if given, replaces the seed as the source of rolls that nobody calls out."""

    def __init__(
        self,
        scenario: Scenario,
        stack: Stack,
        seed: int | None = None,
        *,
        ask: Ask | None = None,
        dice: Fallback | None = None,
        script: Script | None = None,
    ) -> None:
        self.scenario, self.ask, self.dice = scenario, ask, dice
        self.seed = secrets.randbelow(10**6) if seed is None else seed
        self.before_step: Callable[[str], None] = lambda command: None
        self.on_step: Callable[[Turn], None] = lambda turn: None
        self.recorder: Recorder | None = None
        self._undo: list[_Deed] = []
        self._redo: list[_Deed] = []
        self._looks = 0
        self._script, self._tape = script, list[CommandDice]()
        self.timeline = Timeline(stack, deploy(scenario, check(stack)), self._dice_for(0))
        self.last = self._report(Turn(""), self.moves[0])
        self.last.changes, self.last.outcome = self.moves[0].changes, self.outcome
        self.opening = self.last
        self._scribe = Scribe()
        self.entries = [self._scribe.opening(self.seed, stack, scenario, self.opening)]

    @property
    def machine(self) -> Machine:
        return self.timeline.machine

    @property
    def program(self) -> Program:
        return self.machine.program

    @property
    def moves(self) -> list[Move]:
        return self.timeline.moves

    @property
    def outcome(self) -> str | None:
        return self.moves[-1].outcome

    def record(self, path: Path) -> None:
        """Write the battle so far to a new file, and keep it up to date."""
        self.recorder = Recorder.create(path, "".join(self.entries))

    def close(self) -> None:
        if self.recorder:
            self.recorder.close()
            self.recorder = None

    def run(self, line: str, script: Script | None = None) -> Turn:
        def understand(turn: Turn) -> None:
            source = command_source(line)
            turn.typed = source.text
            if source.text and not source.text.startswith("#"):
                self._obey(turn, read_verb(source, self.program, RECORDED if script else VERBS))

        self._script = script
        return self._attempt(line, understand)

    def repeat(self, move: Move, stack: Stack | None) -> Turn:
        """Play a move from another battle here, with its dice where they fit."""

        def play(turn: Turn) -> None:
            with self._changing(turn, len(self.moves)):
                self._report(turn, self._again(move, stack))

        self._script = None
        return self._attempt(move.text, play)

    def _attempt(self, line: str, work: Callable[[Turn], None]) -> Turn:
        turn, before = Turn(line), self.outcome
        self._tape = []
        self.machine.begin()
        try:
            work(turn)
        except PennonError as error:
            turn = Turn(turn.typed, error=error, log=self.machine.log[:], steps=turn.steps)
        turn.outcome, turn.decided = self.outcome, self.outcome not in (None, before)
        turn.reopened = before is not None and self.outcome is None
        if (turn.log or turn.text) and not (turn.steps or turn.retraced):
            self.last = turn
        return turn

    def _obey(self, turn: Turn, verb: Verb) -> None:
        if verb.action or verb.name in (*Orders.BUILT_IN, *RULE_CHANGES):
            with self._changing(turn, len(self.moves)):
                self._move(turn, verb)
        elif verb.name == "auto":
            auto.play(self, turn, verb)
        elif verb.name in ("undo", "redo"):
            self._retrace(turn, verb)
        elif verb.name == "amend":
            self._amend(turn, verb)
        else:
            self._evaluate(turn, verb)

    # Dice

    def _dice_for(
        self,
        throws: int,
        first: Piece | None = None,
        calls: Sequence[Call] = (),
        earlier: Sequence[Roll] = (),
    ) -> CommandDice:
        """Seeded by how many commands have rolled so far, so that an undone one rolls the same."""
        side = first and auto.side_of(self, first)
        unasked = self.dice or from_random(stream(self.seed, throws))

        def fresh(throw: Throw, label: str, subject: str) -> Roll:
            return (
                self.ask and self.ask(throw, label, subject, side.name if side else None)
            ) or unasked(throw, label, subject)

        script = self._script.rolls if self._script else None
        dice = CommandDice(reusing(earlier, fresh) if earlier else fresh, list(calls), script)
        self._tape.append(dice)
        return dice

    # Commands that are recorded

    @contextmanager
    def _changing(self, turn: Turn, keep: int, undoable: bool = True) -> Iterator[None]:
        """Whatever happens within is on disk before it returns, or has been taken back."""
        timeline = self.timeline
        view, removed, stands = timeline.view, self.moves[keep:], False
        try:
            yield
            with uninterrupted():
                simple = undoable and not removed and len(self.moves) == keep + 1
                turn.changes = (
                    self.moves[-1].changes if simple else changes_between(view, timeline.view)
                )
                turn.rolls = [roll for dice in self._tape for roll in dice.rolls]
                turn.outcome = self.outcome
                entry = self._scribe.entry(turn)
                if self.recorder:
                    self.recorder.append(entry)
                self._scribe.written(turn)
                self.entries.append(entry)
                if undoable:
                    self._undo.append(_Deed(turn.text, keep, removed, self.moves[keep:]))
                    self._redo.clear()
                stands = True
        finally:
            if not stands and (removed or len(self.moves) > keep):
                timeline.splice(keep, removed)

    def _report(self, turn: Turn, move: Move) -> Turn:
        turn.text, turn.log, turn.rolls = move.text, move.log, list(move.rolls)
        turn.said += move.said
        turn.notes += move.notes
        return turn

    def _move(self, turn: Turn, verb: Verb, earlier: Sequence[Roll] = ()) -> None:
        throws, old = self.moves[-1].throws + 1, self.program
        if verb.name in RULE_CHANGES and not verb.action:
            stack = (
                self._script.stack if self._script else rule_changes.stack_after(verb, old.stack)
            )
            if not stack:
                raise problem(Code.USAGE, "the rules that this loaded are missing")
            text = spelt(verb.name, old) + rule_changes.recorded_text(verb)
            self._report(turn, self.timeline.change_rules(text, stack, self._dice_for(throws)))
            turn.stack = stack
            turn.said += rule_changes.differences(old, self.program)
            turn.notes += [f"Warning: {warning}" for warning in self.program.warnings]
            if verb.name == "reload" and not self._script:
                turn.notes += rule_changes.unread(stack)
            return
        order = Orders(self.machine, self.scenario, exactly=bool(self._script)).read(verb)
        dice = self._dice_for(throws, order.first_piece, order.calls, earlier)
        self._report(turn, self.timeline.play(order.text, order.carry_out, dice))
        turn.unused = dice.unused
        if order.calls:
            turn.text += " rolled " + " ".join(map(str, order.calls))

    def _again(self, move: Move, stack: Stack | None) -> Move:
        throws = self.moves[-1].throws + 1
        if stack:
            return self.timeline.change_rules(
                move.text, stack, self._dice_for(throws, earlier=move.rolls)
            )
        verb = read_verb(Source("", move.text), self.program, Orders.BUILT_IN, exactly=True)
        order = Orders(self.machine, self.scenario, exactly=True).read(verb)
        return self.timeline.play(
            move.text, order.carry_out, self._dice_for(throws, order.first_piece, (), move.rolls)
        )

    def rules_loaded_by(self, number: int) -> Stack | None:
        move = self.moves[number]
        return (
            None if move.machine is self.moves[number - 1].machine else move.machine.program.stack
        )

    def _retrace(self, turn: Turn, verb: Verb) -> None:
        undoing = verb.name == "undo"
        source, target = (self._undo, self._redo) if undoing else (self._redo, self._undo)
        count = _count(verb.rest.text or "1")
        if not count:
            raise problem(
                Code.USAGE, f"`{verb.name}` takes a number of commands, or nothing", verb.rest
            )
        if count > len(source):
            raise problem(
                Code.USAGE,
                f"there {f'are only {len(source)}' if source else 'is nothing'} to {verb.name}",
            )
        deeds = source[-count:][::-1]
        turn.text = spelt(verb.name, self.program) + f" {count}" * (count > 1)
        turn.retraced = True
        with uninterrupted():
            with self._changing(turn, min(len(self.moves), *(deed.keep for deed in deeds)), False):
                for deed in deeds:
                    self.timeline.splice(deed.keep, deed.removed if undoing else deed.added)
                    turn.said.append(f"{'Undid' if undoing else 'Redid'}: {deed.text}")
            del source[-count:]
            target += deeds
        self.last = self._report(Turn(self.moves[-1].text), self.moves[-1])

    def _amend(self, turn: Turn, verb: Verb) -> None:
        digits, _, command = verb.rest.text.partition(" ")
        number, name = _count(digits), spelt("amend", self.program)
        if not (number and command and number < len(self.moves)):
            title = "`amend` takes the number of a command that stands, and its correction"
            raise problem(Code.USAGE, title, verb.rest, "amend N COMMAND; `log` gives the numbers")
        old, numbers = self.moves[number], range(number + 1, len(self.moves))
        later, rules = [(n, self.moves[n - 1], self.moves[n]) for n in numbers], self.program
        with self._changing(turn, number):
            self.timeline.splice(number, ())
            correction = read_order(
                Source("", command.strip()), self.program, "amend", Orders.BUILT_IN
            )
            self._move(turn, correction, old.rolls)
            turn.text = f"{name} {number} {turn.text}"
            for each in later:
                turn.notes += self._rerun(*each)
            if self.program.stack != rules.stack:
                titles = " + ".join(layer.title for layer in self.program.stack)
                turn.notes.append(f"The rules in force are now {titles}.")

    def _rerun(self, number: int, previous: Move, move: Move) -> list[str]:
        """Play a command again after an earlier one was amended, and say what differs."""
        stack = None
        if move.machine is not previous.machine:
            before, after = (it.machine.program.stack for it in (previous, move))
            stack = rule_changes.repeated(before, after, self.program.stack)
        try:
            new = self._again(move, stack)
        except PennonError as error:
            return [f"Dropped {number}, {move.text}: {error.diagnostics[0].title}"]
        if (new.said, new.rolls) == (move.said, move.rolls):
            return []
        return [f"{number}, {move.text}, now goes: {' '.join(new.said) or 'silently'}"]

    # Looking

    def _evaluate(self, turn: Turn, verb: Verb) -> None:
        machine, rolling = self.machine, verb.name == "roll"
        if not verb.rest.text:
            wanted = "some dice, such as 2d6+1" if rolling else "a formula, such as PIECE.FIELD * 2"
            raise problem(Code.MISSING, f"`{verb.name}` needs {wanted}", verb.rest)
        routine = looking.formula(machine, "roll " * rolling + verb.rest.text)
        self._looks += 1
        machine.dice = dice = seeded(self.seed, "look", self._looks)
        with machine.explaining_faults():
            value = machine.evaluate(routine)
            answer = f"[{machine.text(value)}]" if type(value) is tuple else text_of(value)
        turn.said, turn.rolls, turn.log = [*machine.said, answer], dice.rolls, machine.log[:]


def _count(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else 0
