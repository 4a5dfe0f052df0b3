"""Which chapter of the rulebook each part belongs in, and which house rule it comes from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import assert_never

from .styled import Styled, plain_series, tag
from pennon.grammar.source import Span
from pennon.interpreter.api.pages import ChapterSort, Contents, GamePart

# A comment such as `# ---- Morale ----` is how an author divides a rule file.
_DIVIDER = re.compile(r"^# *[-=]{3,} +(\w.*)$", re.MULTILINE)
_REFERENCE = (ChapterSort.WORDS, ChapterSort.KIND, ChapterSort.RECORD)


def _is_action(part: GamePart) -> bool:
    return part.sort is ChapterSort.ACTION


def _chapter_for(sort: ChapterSort) -> str:
    match sort:
        case ChapterSort.KIND | ChapterSort.RECORD | ChapterSort.WORDS:
            return "The pieces"
        case ChapterSort.CLOCK | ChapterSort.ACTION | ChapterSort.CONSTRAINT:
            return "How to play"
        case ChapterSort.CONDITION:
            return "Conditions"
        case ChapterSort.STEP | ChapterSort.DEFINE:
            return "Working things out"
        case ChapterSort.TABLE:
            return "Tables"
        case ChapterSort.TRIGGER:
            return "What happens by itself"
        case ChapterSort.OUTCOME:
            return "Winning"
        case ChapterSort.TACTIC:
            return "Playing unattended"
        case _:
            assert_never(sort)


class Outline:
    def __init__(self, contents: Contents) -> None:
        self._parts, self._round = contents.parts, contents.round_actions
        self._titles = {file.source: file.title for file in contents.files}
        self._game = contents.files[0].source
        self._dividers = {
            found.start(): found[1].rstrip(" -=") for found in _DIVIDER.finditer(self._game.text)
        }

    def is_house(self, span: Span) -> bool:
        return span.source != self._game

    def is_plumbing(self, part: GamePart) -> bool:
        """A game's own helper with no description: that of whatever calls it speaks for it."""
        is_helper = part.sort in (ChapterSort.DEFINE, ChapterSort.STEP)
        return is_helper and not part.description and not self.is_house(part.span)

    def mark(self, spans: Iterable[Span]) -> Styled:
        """A tag naming the house rules that these were written in, if any."""
        titles = dict.fromkeys(self._titles[it.source] for it in spans if self.is_house(it))
        return tag(f"House rule: {plain_series(titles)}") if titles else Styled()

    def is_under_own_title(self, part: GamePart) -> bool:
        """Whether its chapter is named for the only file that it was written in."""
        return {self._titles[it.source] for it in part.spans} == {self._chapter(part)}

    def chapters(self) -> dict[str, list[GamePart]]:
        """The author's own divisions, or else one for each sort of part.

        Play comes first, from the round on. What the author put ahead of any action follows, and
        the fields are last. A replacement stands where the original did.
        """
        chapters: dict[str, list[GamePart]] = {}
        parts = sorted(self._parts, key=self._place)
        for part in (it for it in parts if it.sort not in _REFERENCE):
            chapters.setdefault(self._chapter(part), []).append(part)
        playing = [title for title, held in chapters.items() if any(map(_is_action, held))]
        titles = list(chapters)
        start = titles.index(playing[0]) if playing else 0
        titles = titles[start:] + titles[:start]
        titles.sort(key=lambda title: not any(map(self._is_round, chapters[title])))
        ordered = {title: chapters[title] for title in titles}
        if reference := [it for it in parts if it.sort in _REFERENCE]:
            title = self._chapter(reference[0])
            title = _chapter_for(ChapterSort.KIND) if title in playing else title
            ordered[title] = ordered.pop(title, []) + reference
        return ordered

    def _is_round(self, part: GamePart) -> bool:
        return _is_action(part) and part.name in self._round

    def _place(self, part: GamePart) -> tuple[int, bool, int, int]:
        span = part.original.span
        rank = 0 if self._dividers else list(ChapterSort).index(part.sort)
        leads = self._is_round(part) and not self._dividers
        return rank, not leads, list(self._titles).index(span.source), span.start

    def _chapter(self, part: GamePart) -> str:
        span = part.original.span
        if self._dividers and self.is_house(span):
            return self._titles[span.source]
        above = [title for start, title in self._dividers.items() if start < span.start]
        return above[-1] if above else _chapter_for(part.sort)
