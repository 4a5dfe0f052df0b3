"""The record of what a command worked out. It is kept flat, and made a tree only when read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ...grammar.source import Source, Span
from ..program import tree
from ..program.types import NONE, NUMBER

# Three items a note: where it happened, the log's length when that began, and the value.
Log = list[Any]

MOST_NOTES = 3 * 20_000
_NOWHERE = Span(Source("", ""), 0, 0)
_NOTHING = tree.Constant(_NOWHERE, NONE, None)
TYPED_ROLL = tree.Roll(_NOWHERE, NUMBER, _NOTHING, _NOTHING)


class Event(NamedTuple):
    site: Any
    value: Any
    within: tuple[Event, ...]

    def walk(self) -> Iterator[Event]:
        """Everything within, then itself: the order in which things were finished."""
        for event in self.within:
            yield from event.walk()
        yield self


def events(log: Sequence[Any]) -> list[Event]:
    finished: list[tuple[int, Event]] = []
    for at in range(0, len(log), 3):
        site, start, value = log[at : at + 3]
        first = len(finished)
        while first and finished[first - 1][0] >= start:
            first -= 1
        finished[first:] = [(at, Event(site, value, tuple(event for _, event in finished[first:])))]
    return [event for _, event in finished]
