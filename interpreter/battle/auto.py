"""`auto`: plays the game's tactic at the table, giving each action as an ordinary command."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...grammar import limits
from ...grammar.command import words_of
from ...grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from ..commands.arguments import Reader
from ..commands.orders import Verb, action_text
from ..program.declarations import Program, Routine
from ..runtime.machine import Decided, Refusal
from ..runtime.piece import Piece
from ..values.fault import Fault
from ..values.stream import stream
from .dice import CommandDice, from_random
from .transaction import _pieces_in
from .turn import Turn

if TYPE_CHECKING:
    from .session import Session


def require_parts(program: Program, *parts: str) -> None:
    for part in parts:
        if getattr(program, part) is None:
            game = program.stack[0]
            purpose = "how to play unattended" if part == "tactic" else "when a battle is over"
            raise problem(
                Code.UNKNOWN_NAME,
                f'"{game.title}" has no `{part}`',
                game.file.header.span,
                f"add one, to say {purpose}",
            )


def side_of(session: Session, piece: Piece | None) -> Piece | None:
    """The side that a command's first piece is on, or is."""
    if piece is None or not piece.kind.parent:
        return piece if piece in session.machine.sides else None
    side: Piece = session.machine.stored(piece, "side")
    return side


class _Player:
    def __init__(self, session: Session, turn: Turn, side: Piece | None) -> None:
        self.session, self.turn, self.side = session, turn, side
        self.sideless: dict[str, None] = {}  # Actions left out because they are nobody's.
        self.dice = CommandDice(
            session.dice or from_random(stream(session.seed, "tactic", len(session.moves)))
        )

    def play_round(self) -> None:
        machine = self.session.machine
        machine.dice = self.dice
        with machine.explaining_faults():
            for action, arguments in machine.tactic_round():
                self.command(action, arguments)

    def command(self, action: Routine, arguments: Sequence[Any]) -> None:
        session = self.session
        pieces = list(_pieces_in(tuple(arguments)))
        if self.side and (side := side_of(session, next(iter(pieces), None))) is not self.side:
            if side is None:
                self.sideless[action.name] = None
            return
        if gone := [piece.name for piece in pieces if piece.order < 0]:
            raise Fault(f"{gone[0]} is not in the battle")
        session.before_step(command := action_text(action, arguments))
        step = session.run(command)
        if step.error:
            raise blame_tactic(session.program, step.typed, step.error)
        self.turn.steps.append(step)
        session.on_step(step)
        if step.outcome:
            raise Decided(step.outcome)


def blame_tactic(program: Program, command: str, error: PennonError) -> PennonError:
    assert program.tactic
    title, hint = f"the tactic's `{command}` failed", ""
    if isinstance(error, Refusal):
        title = f"the tactic called `{command}`, which {listing(dict.fromkeys(error.by))} refused"
        hint = "test it first with `can`"
    return PennonError(Diagnostic(Code.USAGE, title, program.tactic.span, hint), *error.diagnostics)


def play(session: Session, turn: Turn, verb: Verb) -> None:
    words = [word.whole for word in words_of(verb.rest.source, verb.rest.start)]
    to_end = [word.text.lower() for word in words] in (["to", "end"], ["to", "the", "end"])
    if len(words) > 1 and not to_end:
        raise problem(Code.USAGE, "`auto` takes a side, `to end`, or nothing", verb.rest)
    side = (
        Reader(session.machine, session.scenario).piece(words[0], session.program.side)
        if len(words) == 1
        else None
    )
    require_parts(session.program, "tactic", *["outcome"] * to_end)
    if session.outcome:
        turn.notes.append("The battle is already decided.")
        return
    player = _Player(session, turn, side)
    try:
        for _ in range(limits.ROUNDS if to_end else 1):
            player.play_round()
    except Decided:
        return
    if to_end:
        turn.notes.append(f"The battle is unfinished after {limits.ROUNDS} rounds.")
    elif not turn.steps:
        turn.notes.append("The tactic found nothing to do.")
    if player.sideless:
        turn.notes.append(f"Left for you, as no side's own: {listing(player.sideless)}.")
