"""The story of a battle, and its turning points, told from the commands that stood."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...interpreter.api.explain import StoryLine as Line
from ...interpreter.api.explain import roll_text, story
from ...interpreter.battle.changes import Change
from ...interpreter.battle.timeline import Move
from ...interpreter.battle.turn import Turn
from ...interpreter.commands.orders import spelt
from ...interpreter.program.declarations import Routine
from ...interpreter.program.legacy import Op
from ...interpreter.runtime.piece import Piece
from ...interpreter.runtime.trace import MOST_NOTES, Event, events
from ...interpreter.transcripts.what_if import Step
from .document import (
    Block,
    Command,
    Heading,
    Note,
    Table,
    capital,
    heading_for,
    joined,
    quiet,
    spoken,
    strong,
)
from .rosters import field_text


class Firing(NamedTuple):
    """`piece` is empty for a trigger that watches none."""

    number: int
    trigger: str
    piece: str
    said: list[str]


def _firings_in(among: Sequence[Event]) -> Iterator[Event]:
    for event in among:
        if isinstance(event.site, Routine) and event.site.sort == "trigger":
            yield event
        yield from _firings_in(event.within)


def _said_by(event: Event) -> Iterator[str]:
    for inner in event.within:
        if isinstance(inner.site, Op) and inner.site.code == "say":
            yield inner.value
        elif not (isinstance(inner.site, Routine) and inner.site.sort == "trigger"):
            yield from _said_by(inner)


def firings(moves: Sequence[Move]) -> list[Firing]:
    found = []
    for number, move in enumerate(moves):
        for event in _firings_in(events(move.log)):
            assert isinstance(event.site, Routine)
            piece = next((it.name for it in event.value if isinstance(it, Piece)), "")
            found.append(Firing(number, event.site.name, piece, [*_said_by(event)]))
    return found


def turning_points(fired: Sequence[Firing]) -> Table:
    moments: dict[tuple[int, str], list[Firing]] = {}
    for firing in fired:
        moments.setdefault((firing.number, firing.piece), []).append(firing)
    rows = []
    for (number, piece), together in moments.items():
        names = capital(", ".join(dict.fromkeys(spoken(it.trigger) for it in together)))
        said = joined(*(text for it in together for text in it.said))
        rows.append([str(number or "start"), piece, names, said])
    # A game's triggers may all work in silence.
    width = 4 if any(row[3] for row in rows) else 3
    head = ["No.", "Piece", "Trigger", "What came of it"]
    return Table(head[:width], [row[:width] for row in rows], "pieces")


def _change(change: Change) -> str:
    if change.event != "changed":
        return f"{change.owner.name} {change.event}"
    kind = change.kind
    shifts = [
        f"{spoken(name)} {field_text(kind, name, old)} → {field_text(kind, name, new)}"
        for name, (old, new) in change.fields.items()
        if name in kind.shown
    ]
    return f"{change.owner.name}: {', '.join(shifts)}" if shifts else ""


def _line(line: Line) -> str:
    if line.sort == "say":
        return line.text
    working = line.working.replace("_", " ")
    if line.sort == "sum":
        return quiet(": ".join(filter(None, (spoken(line.text), working))))
    return quiet("; ".join(filter(None, (line.text, working))))


def _lines(move: Move | Turn, opening: bool = False) -> list[str]:
    if isinstance(move, Turn) and move.error:
        return [f"{strong('Not possible.')} {it.title}" for it in move.error.diagnostics[:1]]
    if len(move.log) < MOST_NOTES:
        lines = [_line(line) for line in story(move.log)]
    else:
        # The trace was cut short, but the dice and the words are always kept whole.
        lines = [*(quiet(roll_text(roll)) for roll in move.rolls), *move.said]
    changes = [] if opening else [_change(it) for it in move.changes if it.owner.group == "piece"]
    lines += [quiet(text) for text in ("; ".join(filter(None, changes)), *move.notes) if text]
    return [line for line in lines if line.strip()]


def _chapter(move: Move) -> str:
    """What the rules show of the battle itself is its clock, so a change there opens a chapter."""
    return ", ".join(
        f"{heading_for(name)} {field_text(change.kind, name, new)}"
        for change in move.changes
        if change.owner.group == "battle"
        for name, (_, new) in change.fields.items()
        if name in change.kind.shown
    )


def tale(moves: Sequence[Move], what_if: Mapping[int, Step]) -> Iterator[Block]:
    """`what_if` holds the commands that go differently under other rules, by number."""
    if opening := _lines(moves[0], opening=True):
        yield Command(0, "", opening)
    for number, move in enumerate(moves[1:], 1):
        if chapter := _chapter(move):
            yield Heading(chapter, 3)
        verb, _, rest = move.text.partition(" ")
        if verb == spelt("note", move.machine.program):
            yield Note(rest)
            continue
        step = what_if.get(number)
        otherwise = (_lines(step.now) or ["Nothing to be seen."]) if step else []
        yield Command(number, move.text, _lines(move), otherwise)
