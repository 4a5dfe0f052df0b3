"""What each command of a battle came to, as a report tells it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...compiler.lowering import notes
from ...compiler.program.declarations import Kind, Routine, Sort
from ...engine.runtime.piece import Piece
from ...engine.runtime.trace import MOST_NOTES, Event, events
from ...values.plain import Plain
from ..session.changes import Change
from ..session.history import PlayedCommand
from ..session.results import Result
from .conditions import transitions
from .rolls import roll_text
from .story import LineSort, StoryLine, story_of
from .traces import subjects_of


class Firing(NamedTuple):
    """`piece` is empty for a trigger that watches none."""

    trigger: str
    piece: str
    said: list[str]


class FieldChange(NamedTuple):
    kind: Kind
    name: str
    old: Plain
    new: Plain


class PieceChange(NamedTuple):
    """`fields` are those that its kind shows; or none, for a piece that came or went."""

    name: str
    arrived: bool
    left: bool
    fields: list[FieldChange]


class Stint(NamedTuple):
    """A stretch for which a piece held a condition, by the numbers of the commands."""

    piece: str
    condition: str
    given: int
    ended: int | None = None


class Account(NamedTuple):
    """`clock` holds the changes to what the rules show of the battle itself."""

    story: list[StoryLine]
    firings: list[Firing]
    pieces: list[PieceChange]
    clock: list[FieldChange]
    notes: Sequence[str]


def account_of(done: PlayedCommand | Result) -> Account:
    trace = events(done.log)
    if len(done.log) < MOST_NOTES:
        story = story_of(trace)
    else:
        # The trace was cut short, but the dice and the words are always kept whole.
        story = [StoryLine(LineSort.ROLL, roll_text(roll)) for roll in done.rolls]
        story += [StoryLine(LineSort.SAY, text) for text in done.said]
    pieces = [_piece_change(it) for it in done.changes if it.owner.group == "piece"]
    clock = [field for it in done.changes if it.owner.group == "battle" for field in _shown(it)]
    return Account(story, [*_firings(trace)], pieces, clock, done.notes)


def stints_in(played: Sequence[PlayedCommand]) -> list[Stint]:
    stints: list[Stint] = []
    running: dict[tuple[str, str], int] = {}
    for number, command in enumerate(played):
        for piece, held, gained in transitions(command):
            key = piece.name, held.name
            if gained:
                running[key] = len(stints)
                stints.append(Stint(*key, number))
            elif (at := running.pop(key, None)) is not None:
                stints[at] = stints[at]._replace(ended=number)
    return stints


def _shown(change: Change) -> list[FieldChange]:
    kind, fields = change.kind, change.fields.items()
    return [FieldChange(kind, name, old, new) for name, (old, new) in fields if name in kind.shown]


def _piece_change(change: Change) -> PieceChange:
    fields = _shown(change) if change.event == "changed" else []
    return PieceChange(change.owner.name, change.event == "arrived", change.event == "left", fields)


def _trigger_of(event: Event) -> Routine | None:
    site = event.site
    return site if isinstance(site, Routine) and site.sort is Sort.TRIGGER else None


def _firings(among: Sequence[Event]) -> Iterator[Firing]:
    for event in among:
        if trigger := _trigger_of(event):
            piece = next((it.name for it in subjects_of(event) if isinstance(it, Piece)), "")
            yield Firing(trigger.name, piece, [*_said_by(event)])
        yield from _firings(event.within)


def _said_by(event: Event) -> Iterator[str]:
    for inner in event.within:
        if isinstance(inner.site, notes.Speech):
            yield str(inner.value)
        elif not _trigger_of(inner):
            yield from _said_by(inner)
