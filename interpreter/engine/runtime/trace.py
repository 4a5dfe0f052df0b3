"""The record of what a command worked out. It is kept flat, and made a tree only when read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.declarations import Routine
from ...compiler.program.types import NONE, NUMBER
from pennon.grammar.source import Source, Span

T = TypeVar("T")


class Mark(Enum):
    """Sites that are no part of any rule."""

    MODIFIED = auto()  # Within a `ReadField`. Its value is a condition's name and a `Modification`.
    SCORED = auto()  # Within a `Roll`. Its value is what each face is worth, from 1 up.


MODIFIED, SCORED = Mark.MODIFIED, Mark.SCORED
Site = tree.Expression | notes.Note | Routine | Mark
# Three items a note: its site, the log's length when that began, and the value.
Log = list[Any]

MOST_NOTES = 3 * 20_000
_DEEPEST = 120  # So that a pass over events may be recursive.
_NEVER_CUT = (tree.Roll, tree.Pick, tree.AskWhether, tree.AskWhich, notes.Speech)

_NOWHERE = Span(Source("", ""), 0, 0)
_NOTHING = tree.Constant(_NOWHERE, NONE, None)
TYPED_ROLL = tree.Roll(_NOWHERE, NUMBER, _NOTHING, _NOTHING)
NARRATION = notes.Speech(_NOWHERE, _NOTHING)  # What Pennon itself says, as when a condition ends.


def note(log: Log, site: Site, mark: int, value: T) -> T:
    if len(log) < MOST_NOTES:
        log.extend((site, mark, value))
    return value


def note_scores(log: Log, mark: int, scores: T) -> T:
    """How each face was scored would swamp a trace. Only the conditions that had a part stay."""
    notes = zip(log[mark::3], log[mark + 2 :: 3], strict=True)
    conditions = dict.fromkeys(value for site, value in notes if site is MODIFIED)
    del log[mark:]
    for condition in conditions:
        note(log, MODIFIED, len(log), condition)
    return note(log, SCORED, mark, scores)


def forget(log: Log, mark: int) -> None:
    del log[mark:]


class Event(NamedTuple):
    site: Site
    value: Any
    within: tuple[Event, ...]

    def walk(self) -> Iterator[Event]:
        """Everything within, then itself: the order in which things were finished."""
        found: list[Event] = []
        waiting: list[Event] = [self]
        while waiting:
            found.append(event := waiting.pop())
            waiting += event.within
        yield from reversed(found)


def events(log: Sequence[Any]) -> list[Event]:
    finished: list[tuple[int, int, Event]] = []  # Where each ends in the log, and its height.
    for at in range(0, len(log), 3):
        site, mark, value = log[at : at + 3]
        first, height = len(finished), 0
        while first and finished[first - 1][0] >= mark:
            first -= 1
            height = max(height, finished[first][1])
        within = tuple(event for _, _, event in finished[first:])
        finished[first:] = [(at, height + 1, Event(site, value, within))]
    return [_cut(it, _DEEPEST) if height > _DEEPEST else it for _, height, it in finished]


def every_event(log: Sequence[Any]) -> Iterator[Event]:
    """However deep, in the order in which they were finished."""
    return (inner for outer in events(log) for inner in outer.walk())


def _cut(event: Event, levels: int) -> Event:
    """Below so many levels, only the rolls, the questions and what was said are kept."""
    if levels:
        return event._replace(within=tuple(_cut(inner, levels - 1) for inner in event.within))
    inner = (it for it in event.walk() if it is not event)
    kept = (it._replace(within=()) for it in inner if isinstance(it.site, _NEVER_CUT))
    return event._replace(within=tuple(kept))
