"""Which chapter of the rulebook each part belongs in, and which house rule it comes from."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...grammar.source import Span
from ...interpreter.program.declarations import Program
from ...interpreter.sources.overlay import Part
from .document import series, tag

# A comment such as `# ---- Morale ----` is how an author divides a rule file.
_DIVIDER = re.compile(r"^# *[-=]{3,} +(\w.*)$", re.MULTILINE)
_BY_SORT = {
    "kind": "The pieces",
    "words": "The pieces",
    "action": "Actions",
    "constraint": "Actions",
    "step": "Working things out",
    "define": "Working things out",
    "table": "Tables",
    "trigger": "What happens by itself",
    "outcome": "Winning",
    "tactic": "Playing unattended",
}


def original(part: Part) -> Part:
    return original(part.usual) if part.usual else part


class Outline:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._layers = {layer.source: layer for layer in program.stack}
        self._game = program.stack[0].source
        self._dividers = {
            found.start(): found[1].rstrip(" -=") for found in _DIVIDER.finditer(self._game.text)
        }

    def is_house(self, span: Span) -> bool:
        return span.source != self._game

    def mark(self, spans: Iterable[Span]) -> str:
        """A tag naming the house rules that these were written in, if any."""
        titles = dict.fromkeys(self._layers[it.source].title for it in spans if self.is_house(it))
        return tag(f"House rule: {series(titles)}") if titles else ""

    def chapters(self) -> dict[str, list[Part]]:
        """The author's own divisions, or else one for each sort of part.

        A replacement stands where the original did. Examples are not for players.
        """
        parts = [part for part in self.program.parts if part.sort in _BY_SORT]
        chapters: dict[str, list[Part]] = {}
        for part in sorted(parts, key=self._place):
            chapters.setdefault(self._chapter(part), []).append(part)
        return chapters

    def _place(self, part: Part) -> tuple[int, int, int]:
        span = original(part).declaration.span
        rank = 0 if self._dividers else list(_BY_SORT).index(part.sort)
        return rank, list(self._layers).index(span.source), span.start

    def _chapter(self, part: Part) -> str:
        span = original(part).declaration.span
        if self._dividers and self.is_house(span):
            return self._layers[span.source].title
        above = [title for start, title in self._dividers.items() if start < span.start]
        return above[-1] if above else _BY_SORT[part.sort]
