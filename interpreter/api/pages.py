"""What a rulebook, unit cards and a battle report are drawn from, as data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..analysis.questions.win_chance_history import Swing, Tide, tide_of
from ..analysis.simulation.simulate import OnProgress, unwatched
from ..analysis.simulation.trials import Trials
from ..battle.commands.types import Act, Note, RenamePiece, SetField
from ..battle.explain.blame import Cause
from ..battle.explain.command_summaries import (
    Account,
    FieldChange,
    Firing,
    PieceChange,
    Stint,
    account_of,
    stints_in,
)
from ..battle.explain.contents import (
    ChapterSort,
    Contents,
    FieldLine,
    GameFile,
    GamePart,
    contents_of,
)
from ..battle.explain.field_history import Career, ValueFrom, careers
from ..battle.explain.unit_cards import Card, RecordTable, Stat, StateBoxes, Track, cards_of
from ..battle.scenarios.scenario import load_scenario
from ..battle.session.changes import Change
from ..battle.session.history import PlayedCommand
from ..battle.session.session import Session
from ..battle.transcripts.replay import Replayer
from ..battle.transcripts.what_if import WhatIf
from ..compiler.checker.check import check
from ..compiler.program.declarations import Program
from ..compiler.sources import library
from ..compiler.sources.layers import with_rules
from ..host.disk import DISK
from ..host.engines import open_engine
from ..host.user_files import write_new
from .play.recording import open_transcript
from pennon.grammar.diagnostics import Diagnostic, PennonError

__all__ = [
    "Account",
    "Alternative",
    "Card",
    "Career",
    "ChapterSort",
    "Chronicle",
    "Contents",
    "Course",
    "Deck",
    "Episode",
    "FieldChange",
    "FieldLine",
    "Firing",
    "GameFile",
    "GamePart",
    "PieceChange",
    "RecordTable",
    "Stat",
    "StateBoxes",
    "Stint",
    "Swing",
    "Tide",
    "Track",
    "ValueFrom",
    "contents_of",
    "load_chronicle",
    "load_deck",
    "load_game",
    "rules_at_end",
    "save_page",
]  # fmt: skip


class Episode(NamedTuple):
    """A command that stood. `remark` is what a player wrote, if the command was a note.

    A `correction` is the referee's, and no piece's doing.
    """

    number: int
    text: str
    remark: str | None
    account: Account
    correction: bool


class Course(NamedTuple):
    """How a battle went as a whole. The rules are the titles of the files, the game's first."""

    first_rules: list[str]
    last_rules: list[str]
    outcome: str | None
    careers: dict[str, Career]


@dataclass(frozen=True)
class Alternative:
    """The same commands under other rules.

    `differing` holds the commands that go differently, in order and by number: each with its
    account, or with what stops it. `cause` is the reason for the first.
    """

    course: Course
    fields_unlike_at_start: list[str]
    differing: dict[int, Account | Diagnostic]
    cause: Cause | None


@dataclass(frozen=True)
class Chronicle:
    """`episodes[0]` is the opening. `torn` says where the record breaks off, if it does.

    `tide` is None if there is no command, tactic or outcome; or else it may say what went wrong.
    """

    title: str
    course: Course
    episodes: list[Episode]
    stints: list[Stint]
    rolls: int
    torn: Diagnostic | None
    what_if: Alternative | None
    tide: Tide | Diagnostic | None


class Deck(NamedTuple):
    """`seed` is given only if dice were rolled as the battle opened."""

    title: str
    rules: list[str]
    seed: int | None
    cards: list[Card]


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
    program = Replayer(open_transcript(battle), DISK).finish().program
    return program, program.warnings


def _is_scenario(reference: str) -> bool:
    """A name that could be either is that of the rules."""
    if reference.lower().endswith(library.SUFFIXES["scenario"]):
        return True
    return library.sort_named(DISK, reference, "rule file", "scenario") == "scenario"


def load_deck(reference: str, rules: Sequence[str], seed: int) -> tuple[Deck, Sequence[Diagnostic]]:
    scenario, stack = load_scenario(DISK, reference, rules)
    session = Session(scenario, stack, seed)
    titles, rolled = [layer.title for layer in stack], session.opening.rolls
    deck = Deck(scenario.title, titles, seed if rolled else None, cards_of(session.machine))
    return deck, [*scenario.warnings, *session.program.warnings]


def load_chronicle(
    battle: str, what_if_rules: Sequence[str] = (), on_progress: OnProgress = unwatched
) -> Chronicle:
    """Raises `PennonError` if it does not reproduce, or cannot be set up under the other rules."""
    transcript = open_transcript(battle)
    session = Replayer(transcript).finish()
    return Chronicle(
        title=session.scenario.title,
        course=_course(session, (it.changes for it in session.played)),
        episodes=_episodes(session),
        stints=stints_in(session.played),
        rolls=sum(len(it.rolls) for it in session.played),
        torn=transcript.torn,
        what_if=_alternative(session, what_if_rules) if what_if_rules else None,
        tide=_tide(session, on_progress),
    )


def _tide(session: Session, on_progress: OnProgress) -> Tide | Diagnostic | None:
    if len(session.played) == 1 or not (session.program.tactic and session.program.outcome):
        return None
    try:
        with open_engine(1) as engine:
            return tide_of(session.history, Trials(engine, session.seed, on_progress))
    except PennonError as error:
        return error.diagnostics[0]


def save_page(path: Path, text: str, replace: bool) -> None:
    write_new(path, text, replace, "add --force to replace it")


def _episodes(session: Session) -> list[Episode]:
    episodes = []
    for number, played in enumerate(session.played):
        remark = played.command.text if isinstance(played.command, Note) else None
        episodes.append(Episode(number, played.text, remark, account_of(played), _corrects(played)))
    return episodes


def _corrects(played: PlayedCommand) -> bool:
    if isinstance(command := played.command, Act):
        return played.machine.program.actions[command.action].referee
    return isinstance(command, SetField | RenamePiece)


def _course(session: Session, changes: Iterable[Sequence[Change]]) -> Course:
    first, last = (it.machine.program.stack for it in (session.played[0], session.played[-1]))
    return Course(
        first_rules=[layer.title for layer in first],
        last_rules=[layer.title for layer in last],
        outcome=session.outcome,
        careers=careers(changes, session.machine),
    )


def _alternative(session: Session, rules: Sequence[str]) -> Alternative:
    what_if = WhatIf(session, rules, DISK).finish()
    changes = [what_if.session.opening.changes, *(step.now.changes for step in what_if.steps)]
    return Alternative(
        course=_course(what_if.session, changes),
        fields_unlike_at_start=[*dict.fromkeys(name for _, name in what_if.unlike_at_start)],
        differing={
            step.number: step.now.error.diagnostics[0] if step.now.error else account_of(step.now)
            for step in what_if.steps
            if step.differs
        },
        cause=what_if.cause,
    )
