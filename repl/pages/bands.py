"""Each side's chance through a battle, as bands that fill a chart between them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from ...interpreter.api.pages import Reading
from .chart import Chart

_MOST_BARS = 60


class Mark(NamedTuple):
    """A numbered command, placed in hundredths of the chart from its top left."""

    number: int
    left: float
    top: float


@dataclass(frozen=True)
class Bands:
    """The first side rises from the floor, and the others hang from the top.

    The gap between is the chance that nobody wins. `chances` are by command, and then by side.
    `marked` gives, for each command to draw attention to, the side on whose edge it goes.
    """

    sides: Sequence[str]
    chances: Mapping[int, Mapping[str, float]]
    marked: Mapping[int, str]

    @property
    def commands(self) -> int:
        return max(self.chances)

    def _edges(self, side: str, number: int) -> tuple[float, float]:
        """Where its band begins, and where it reaches to, in hundredths from the top."""
        shares = [100 * self.chances[number].get(it, 0) for it in self.sides]
        if (at := self.sides.index(side)) == 0:
            return 100, 100 - shares[0]
        return sum(shares[1:at]), sum(shares[1 : at + 1])

    def _left(self, number: int) -> float:
        return 100 * number / self.commands

    def _points(self, side: str, edge: int) -> list[str]:
        return [f"{self._left(n):.1f} {self._edges(side, n)[edge]:.1f}" for n in self.chances]

    def line(self, side: str) -> str:
        return "M" + "L".join(self._points(side, 1))

    def area(self, side: str) -> str:
        return f"{self.line(side)}L{'L'.join(reversed(self._points(side, 0)))}Z"

    @property
    def marks(self) -> Iterator[Mark]:
        for number, side in self.marked.items():
            yield Mark(number, round(self._left(number), 1), round(self._edges(side, number)[1], 1))

    def percentages(self, side: str) -> Chart:
        line = [
            Reading(n, Fraction(round(100 * it.get(side, 0)))) for n, it in self.chances.items()
        ]
        return Chart(side, self.commands, line, bars=_MOST_BARS, top=100)
