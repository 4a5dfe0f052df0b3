"""Which chapter of the rulebook each part belongs in, and which house rule it comes from."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .styled import Styled, plain_series, tag
from pennon.grammar.nodes import PartSort
from pennon.grammar.source import Span
from pennon.interpreter.api.pages import Part, round_actions
from pennon.interpreter.compiler.program.declarations import Program

# A comment such as `# ---- Morale ----` is how an author divides a rule file.
_DIVIDER = re.compile(r"^# *[-=]{3,} +(\w.*)$", re.MULTILINE)
# In the order of a rulebook. Examples and the headline are no part of the rules.
_CHAPTERS = {
    PartSort.CLOCK: "How to play",
    PartSort.ACTION: "How to play",
    PartSort.CONSTRAINT: "How to play",
    PartSort.CONDITION: "Conditions",
    PartSort.STEP: "Working things out",
    PartSort.DEFINE: "Working things out",
    PartSort.TABLE: "Tables",
    PartSort.TRIGGER: "What happens by itself",
    PartSort.OUTCOME: "Winning",
    PartSort.TACTIC: "Playing unattended",
    PartSort.WORDS: "The pieces",
    PartSort.KIND: "The pieces",
    PartSort.RECORD: "The pieces",
}
_REFERENCE = (PartSort.WORDS, PartSort.KIND, PartSort.RECORD)


def _is_action(part: Part) -> bool:
    return part.sort is PartSort.ACTION


def _first_written(part: Part) -> Span:
    return [*part.history][-1].declaration.span


class Outline:
    def __init__(self, program: Program) -> None:
        self.parts = [part for part in program.parts if part.sort in _CHAPTERS]
        self._round = [action.name for action in round_actions(program)]
        self._titles = {layer.source: layer.title for layer in program.stack}
        self._game = program.stack[0].source
        self._dividers = {
            found.start(): found[1].rstrip(" -=") for found in _DIVIDER.finditer(self._game.text)
        }

    def is_house(self, span: Span) -> bool:
        return span.source != self._game

    def is_plumbing(self, part: Part) -> bool:
        """A game's own helper with no description: that of whatever calls it speaks for it."""
        is_helper = part.sort in (PartSort.DEFINE, PartSort.STEP)
        return is_helper and not (
            part.declaration.description or self.is_house(part.declaration.span)
        )

    def mark(self, spans: Iterable[Span]) -> Styled:
        """A tag naming the house rules that these were written in, if any."""
        titles = dict.fromkeys(self._titles[it.source] for it in spans if self.is_house(it))
        return tag(f"House rule: {plain_series(titles)}") if titles else Styled()

    def is_under_own_title(self, part: Part) -> bool:
        """Whether its chapter is named for the only file that it was written in."""
        return {self._titles[it.source] for it in part.spans} == {self._chapter(part)}

    def chapters(self) -> dict[str, list[Part]]:
        """The author's own divisions, or else one for each sort of part.

        Play comes first, from the round on. What the author put ahead of any action follows, and
        the fields are last. A replacement stands where the original did.
        """
        chapters: dict[str, list[Part]] = {}
        parts = sorted(self.parts, key=self._place)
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
            title = _CHAPTERS[PartSort.KIND] if title in playing else title
            ordered[title] = ordered.pop(title, []) + reference
        return ordered

    def _is_round(self, part: Part) -> bool:
        return _is_action(part) and part.name in self._round

    def _place(self, part: Part) -> tuple[int, bool, int, int]:
        span = _first_written(part)
        rank = 0 if self._dividers else list(_CHAPTERS).index(part.sort)
        leads = self._is_round(part) and not self._dividers
        return rank, not leads, list(self._titles).index(span.source), span.start

    def _chapter(self, part: Part) -> str:
        span = _first_written(part)
        if self._dividers and self.is_house(span):
            return self._titles[span.source]
        above = [title for start, title in self._dividers.items() if start < span.start]
        return above[-1] if above else _CHAPTERS[part.sort]
