"""Which chapter of the rulebook each part belongs in, and which house rule it comes from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import assert_never

from ...grammar.source import Span
from ...interpreter.api.pages import Contents, GamePart, PartSort
from .styled import Styled, plain_series, tag

# A comment such as `# ---- Morale ----` is how an author divides a rule file.
_DIVIDER = re.compile(r"^# *[-=]{3,} +(\w.*)$", re.MULTILINE)


def _chapter_for(sort: PartSort) -> str:
    match sort:
        case PartSort.KIND | PartSort.RECORD | PartSort.WORDS:
            return "The pieces"
        case PartSort.CLOCK | PartSort.ACTION | PartSort.CONSTRAINT:
            return "How to play"
        case PartSort.CONDITION:
            return "Conditions"
        case PartSort.STEP | PartSort.DEFINE:
            return "Working things out"
        case PartSort.TABLE:
            return "Tables"
        case PartSort.TRIGGER:
            return "What happens by itself"
        case PartSort.OUTCOME:
            return "Winning"
        case PartSort.TACTIC:
            return "Playing unattended"
        case _:
            assert_never(sort)


class Outline:
    def __init__(self, contents: Contents) -> None:
        self._parts = contents.parts
        self._titles = {file.source: file.title for file in contents.files}
        self._game = contents.files[0].source
        self._dividers = {
            found.start(): found[1].rstrip(" -=") for found in _DIVIDER.finditer(self._game.text)
        }

    def is_house(self, span: Span) -> bool:
        return span.source != self._game

    def mark(self, spans: Iterable[Span]) -> Styled:
        """A tag naming the house rules that these were written in, if any."""
        titles = dict.fromkeys(self._titles[it.source] for it in spans if self.is_house(it))
        return tag(f"House rule: {plain_series(titles)}") if titles else Styled()

    def chapters(self) -> dict[str, list[GamePart]]:
        """The author's own divisions, or else one for each sort of part.

        A replacement stands where the original did.
        """
        chapters: dict[str, list[GamePart]] = {}
        for part in sorted(self._parts, key=self._place):
            chapters.setdefault(self._chapter(part), []).append(part)
        return chapters

    def _place(self, part: GamePart) -> tuple[int, int, int]:
        span = part.original.span
        rank = 0 if self._dividers else list(PartSort).index(part.sort)
        return rank, list(self._titles).index(span.source), span.start

    def _chapter(self, part: GamePart) -> str:
        span = part.original.span
        if self._dividers and self.is_house(span):
            return self._titles[span.source]
        above = [title for start, title in self._dividers.items() if start < span.start]
        return above[-1] if above else _chapter_for(part.sort)
