"""Draws the reasons behind a result as a tree, with each one's place in the right margin."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.text import Text

from pennon.interpreter.api.roles import Role
from pennon.interpreter.battle.explain.reasons import Reason, ReasonSort

_WIDEST = 80
_NARROWEST_TEXT = 24
_ROLES = {ReasonSort.ROLL: Role.ROLL, ReasonSort.ROW: Role.TABLE_ROW}


class _Branch(NamedTuple):
    """`guide` leads to its first line, and `onward` to any that it runs over to."""

    guide: str
    onward: str
    text: Text
    place: str


def _place(reason: Reason, within: str) -> str:
    """A rule or a table row gives its file. A line of the rule above gives only its number."""
    span = reason.span
    if span is None or not span.source.name:
        return ""
    is_inner = span.source.name == within and reason.sort in (ReasonSort.ROLL, ReasonSort.DETAIL)
    return f":{span.line}" if is_inner else span.place


def _branches(reason: Reason, guide: str = "", stem: str = "", file: str = "") -> Iterator[_Branch]:
    text = Text(reason.text, _ROLES.get(reason.sort, Role.PLAIN if guide else Role.HEADING))
    yield _Branch(guide, stem + ("│ " if reason.because else "  "), text, _place(reason, file))
    file = reason.span.source.name if reason.span else file
    for n, inner in enumerate(reason.because, 1):
        fork, line = ("└ ", "  ") if n == len(reason.because) else ("├ ", "│ ")
        yield from _branches(inner, stem + fork, stem + line, file)


@dataclass(frozen=True)
class Reasons:
    reasons: Sequence[Reason]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        width = options.max_width if console.is_terminal else _WIDEST
        branches = [branch for reason in self.reasons for branch in _branches(reason)]
        needed = (len(it.guide) + it.text.cell_len + 2 + cell_len(it.place) for it in branches)
        width = min(width, max(needed, default=0))
        for guide, onward, text, place in branches:
            room = width - len(guide) - cell_len(place) - 2
            if text.cell_len > room:
                first, *rest = text.wrap(console, max(_NARROWEST_TEXT, room - 2))
            else:
                first, rest = text, []
            first.rstrip()
            gap = " " * max(2, room + 2 - first.cell_len) if place else ""
            yield Text.assemble((guide, Role.ASIDE), first, (gap + place, Role.ASIDE))
            yield from (Text.assemble((onward, Role.ASIDE), line) for line in rest)
