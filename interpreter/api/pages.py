"""What a rulebook, unit cards and a battle report are drawn from, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..analysis.questions.win_chance_history import Swing, Tide, tide_of
from ..analysis.simulation.trials import OnProgress, Trials, unwatched
from ..battle.commands.types import Act, RenamePiece, SetField, Use
from ..battle.explain import report_facts, unit_cards
from ..battle.session.history import PlayedCommand
from ..battle.session.session import Session
from ..battle.transcripts.carrying import load_scenario
from ..battle.transcripts.replay import Replayer
from ..battle.transcripts.what_if import WhatIf
from ..compiler.checker.check import check
from ..compiler.program.declarations import Program
from ..compiler.sources import library
from ..compiler.sources.layers import Layer, Stack, with_rules
from ..compiler.sources.overlay import Part
from ..host.disk import DISK
from ..host.engines import open_engine
from ..host.user_files import write_new
from .play.board import BoardView, board_view
from .play.recording import at_its_end, open_transcript
from .play.side_filter import view_of
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem

__all__ = ["Layer", "Part", "Swing", "Tide", "WhatIf"]  # Besides what is defined here.


@dataclass(frozen=True)
class Chronicle:
    """A recorded battle. `torn` says where the record breaks off, if it does.

    `tide` is None if there is no command, tactic or outcome; or else it may say what went wrong.
    Where there is none to go by, there are `firings`. `corrections` numbers the commands that are
    the referee's, and no piece's doing. `others` are the careers in the `what_if`.
    `boards` has the board after some commands, by their numbers.
    """

    session: Session
    torn: Diagnostic | None
    careers: report_facts.Careers
    corrections: set[int]
    tide: Tide | Diagnostic | None
    firings: list[report_facts.Firing]
    what_if: WhatIf | None
    others: report_facts.Careers | None
    boards: dict[int, BoardView]


class Deck(NamedTuple):
    """`seed` is given only if dice were rolled as the battle opened."""

    title: str
    rules: Stack
    seed: int | None
    cards: list[unit_cards.Card]
    board: BoardView | None


def load_game(reference: str, rules: Sequence[str] = ()) -> tuple[Program, Sequence[Diagnostic]]:
    """The rules of a rule file or of a scenario, with more on top; and the warnings about them."""
    if not _is_scenario(reference):
        program = check(with_rules(DISK, (), [reference, *rules]))
        return program, program.warnings
    scenario, stack = load_scenario(DISK, reference, rules)
    program = check(stack)
    return program, [*scenario.warnings, *program.warnings]


def rules_at_end(battle: str) -> tuple[Program, Sequence[Diagnostic]]:
    """Those in force as a recorded battle ends, and the warnings about them."""
    program = at_its_end(battle).program
    return program, program.warnings


def _is_scenario(reference: str) -> bool:
    """A name that could be either is that of the rules."""
    if reference.lower().endswith(library.SUFFIXES["scenario"]):
        return True
    return library.sort_named(DISK, reference, "rule file", "scenario") == "scenario"


def load_deck(
    reference: str, rules: Sequence[str], seed: int | None = None, side: str | None = None
) -> tuple[Deck, Sequence[Diagnostic]]:
    """Of a scenario as it opens, or a recorded battle as it ends; for one `side`, or for all."""
    if is_battle := library.is_battle(DISK, reference):
        if seed is not None:
            raise problem(Code.USAGE, "a recorded battle has its own dice", hint="drop --seed")
        session = at_its_end(reference)
        for error in filter(None, (session.run(Use(it)).error for it in rules)):
            raise error
    else:
        seed = 1 if seed is None else seed
        session = Session(*load_scenario(DISK, reference, rules), seed)
    cards, board = unit_cards.cards_of(session.machine), board_view(session)
    if side is not None:
        seen = view_of(session, side)
        cards = [it for it in cards if not seen.hides(it.side, "side")]
        board = board and seen.board(board)
    # A seed tells of dice to come.
    is_rolled = session.opening.rolls and not is_battle and side is None
    deck = Deck(
        session.scenario.title, session.program.stack, seed if is_rolled else None, cards, board
    )
    return deck, [*session.scenario.warnings, *session.program.warnings]


def load_chronicle(
    battle: str, what_if_rules: Sequence[str] = (), on_progress: OnProgress = unwatched
) -> Chronicle:
    """Raises `PennonError` if it does not reproduce, or cannot be set up under the other rules."""
    transcript = open_transcript(battle)
    session = Replayer(transcript).finish()
    played, what_if, others = session.played, None, None
    if what_if_rules:
        what_if = WhatIf(session, what_if_rules, DISK).finish()
        commands = [what_if.session.opening, *(step.now for step in what_if.steps)]
        others = report_facts.careers(commands, what_if.session.machine)
    careers, tide = report_facts.careers(played, session.machine), _tide(session, on_progress)
    corrections = {number for number, it in enumerate(played) if corrects(it)}
    firings = [] if isinstance(tide, Tide) else report_facts.firings_in(played)
    boards = _boards(session, [it.number for it in tide.swings] if isinstance(tide, Tide) else [])
    torn = transcript.torn
    return Chronicle(session, torn, careers, corrections, tide, firings, what_if, others, boards)


def _boards(session: Session, moments: list[int]) -> dict[int, BoardView]:
    """At the opening, after those commands, and at the end."""
    views = {}
    for number in sorted({0, *moments, len(session.played) - 1}):
        with session.history.before(number + 1):
            if view := board_view(session):
                views[number] = view
    return views


def _tide(session: Session, on_progress: OnProgress) -> Tide | Diagnostic | None:
    program = session.program
    if len(session.played) == 1 or not (program.plays_unattended and program.outcome):
        return None
    try:
        with open_engine(None) as engine:
            return tide_of(session.history, Trials(engine, session.seed, on_progress))
    except PennonError as error:
        return error.diagnostics[0]


def save_page(path: Path, text: str, replace: bool) -> None:
    write_new(path, text, replace, "add --force to replace it")


def corrects(played: PlayedCommand) -> bool:
    if isinstance(command := played.command, Act):
        return played.machine.program.actions[command.action].referee
    return isinstance(command, SetField | RenamePiece)
