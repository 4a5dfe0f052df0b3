"""Numbers over the course of a battle, as SVG geometry or as lines of block characters."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import NamedTuple

from pennon.interpreter.battle.explain.report_facts import ValueFrom
from pennon.interpreter.values.numbers import number_text

WIDTH, HEIGHT = 240, 40
_BARS = "▁▂▃▄▅▆▇█"
_ABSENT = "·"
_MOST_BARS = 60

Line = Sequence[ValueFrom]


def value_at(line: Line, number: int) -> Fraction | None:
    at = bisect_right(line, number, key=lambda reading: reading.number)
    return line[at - 1].value if at else None


def first_to_last(line: Line) -> str:
    values = [value for _, value in line if value is not None]
    if len(set(values)) < 2:
        return number_text(values[0]) if values else "–"
    return f"{number_text(values[0])} → {number_text(values[-1])}"


@dataclass(frozen=True)
class Chart:
    """`other` is the same number in a what-if; `marks` are the commands to draw attention to.

    Each chart has its own scale, which includes 0 and `top`. It takes at most so many `bars`.
    """

    label: str
    commands: int
    line: Line
    other: Line = ()
    marks: Sequence[int] = ()
    bars: int = 24
    top: int = 0

    @cached_property
    def _range(self) -> tuple[Fraction, Fraction]:
        values = [Fraction(0), *(v for _, v in (*self.line, *self.other) if v is not None)]
        return min(values), max(*values, Fraction(self.top))

    def _share(self, value: Fraction) -> Fraction:
        low, high = self._range
        return (value - low) / (high - low or 1)

    def sparkline(self, line: Line) -> str:
        """The lowest bar is kept for the very bottom, so a remnant never looks like nothing."""
        count = min(self.bars, self.commands + 1)
        numbers = [n * self.commands // max(1, count - 1) for n in range(count)]
        return "".join(
            _ABSENT if value is None else _BARS[ceil(self._share(value) * (len(_BARS) - 1))]
            for value in (value_at(line, number) for number in numbers)
        )

    def _x(self, number: int) -> str:
        return f"{number * WIDTH / (self.commands + 1):.1f}"

    def _y(self, value: Fraction) -> str:
        return f"{HEIGHT * float(1 - self._share(value)):.1f}"

    def path(self, line: Line, filled: bool = False) -> str:
        """Steps, not slopes: a value holds until the command that changes it."""
        ends = [*(reading.number for reading in line[1:]), self.commands + 1]
        steps = zip(line, ends, strict=False)
        floor, path = self._y(Fraction(0)), ""
        for _, stretch in groupby(steps, lambda step: step[0].value is None):
            held = [(n, self._y(value), end) for (n, value), end in stretch if value is not None]
            if held:
                path += f"M{self._x(held[0][0])} {floor if filled else held[0][1]}"
                path += "".join(f"V{y}H{self._x(end)}" for _, y, end in held)
                path += f"V{floor}Z" if filled else ""
        return path

    @property
    def dots(self) -> str:
        """Strokes of no length: their round ends stay round however the chart is stretched."""
        marked = ((number, value_at(self.line, number)) for number in self.marks)
        return "".join(f"M{self._x(n)} {self._y(v)}h0" for n, v in marked if v is not None)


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
            ValueFrom(n, Fraction(round(100 * it.get(side, 0)))) for n, it in self.chances.items()
        ]
        return Chart(side, self.commands, line, bars=_MOST_BARS, top=100)
