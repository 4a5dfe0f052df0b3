"""Searches for the value of a number at which a side wins as often as is wanted.

Only battles that some side wins count, so a half means that two sides are even.

It assumes nothing of the curve. It surveys the values around the scenario's own, looks further
only while the curve keeps to one side of the target, and then narrows down the nearest crossing,
and the others too if that is a step.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from ...values.numbers import number_text
from ..estimates import Estimate, Score
from ..simulation.refight import FailedBattle
from ..simulation.trials import Trials
from .varied_field import VariedField
from pennon.grammar.diagnostics import PennonError

_USUAL_BATTLES = 20_000
_FEWEST_BATTLES = 200
_STEPS_EACH_WAY = 6
_FURTHER = (2, 5, 10, 20, 50, 100, 200, 500, 1000)  # Times the reach of the survey.
_MOST_IN_A_SWEEP = 24
_MOST_CLIMBS = 10
_MOST_MEASURED = 6
_GLANCES_IN_A_MEASURE = 20
_FEWEST_IN_A_GLANCE = 200
_MOST_IN_A_GLANCE = 2000


@dataclass(eq=False)
class Point:
    """`glimpsed` has the outcome of each of the first few battles, which every point fights."""

    value: Fraction
    glimpsed: list[str]
    score: Score

    @property
    def wins(self) -> Estimate:
        """Among the battles that some side won."""
        return self.score.wins_of_decided


class Curve:
    """A value gets a glance, of a few battles, and may then be measured with all of `battles`.

    A fraction whose every battle goes as at a plainer value beside it shares that value's point.
    So where the rules make steps, each step goes by its plainest value.
    A value at which no battle was decided has no share of wins, and is kept apart from `at`.
    """

    def __init__(self, field: VariedField, side: str, battles: int, trials: Trials) -> None:
        self.field, self.side, self._battles, self.trials = field, side, battles, trials
        few = max(_FEWEST_IN_A_GLANCE, min(battles // _GLANCES_IN_A_MEASURE, _MOST_IN_A_GLANCE))
        self._glance = min(battles, few)
        self.at: dict[Fraction, Point] = {}
        self.undecided: dict[Fraction, Point] = {}
        self.refused: set[Fraction] = set()
        self.failed: dict[Fraction, FailedBattle] = {}

    @property
    def tried(self) -> list[Fraction]:
        return sorted([*self.at, *self.undecided, *self.refused, *self.failed])

    @property
    def points(self) -> list[Point]:
        return sorted(set(self.at.values()), key=lambda point: point.value)

    @property
    def all_points(self) -> list[Point]:
        return sorted([*self.points, *self.undecided.values()], key=lambda point: point.value)

    @property
    def is_flat(self) -> bool:
        """Whether every battle went the same way at every value."""
        first, *others = self.all_points
        return bool(others) and all(it.glimpsed == first.glimpsed for it in others)

    def glance_at(self, values: Iterable[Fraction]) -> None:
        new = set(values).difference(self.tried)
        self.refused |= {value for value in new if not self.field.set_to(value).is_allowed()}
        allowed = sorted(new - self.refused, key=lambda value: (value.denominator, value))
        results = self.trials.outcomes(map(self.field.set_to, allowed), range(1, self._glance + 1))
        for value, result in zip(allowed, results, strict=True):
            if isinstance(result, FailedBattle):
                self.failed[value] = result
                continue
            own = Point(value, result, Score(self.side, Counter(result)))
            if own.score.decided:
                self.at[value] = self._plainer_twin(own) or own
            else:
                self.undecided[value] = own

    def _plainer_twin(self, point: Point) -> Point | None:
        below = max((it for it in self.at if it < point.value), default=None)
        above = min((it for it in self.at if it > point.value), default=None)
        for neighbour in (self.at[it] for it in (below, above) if it is not None):
            is_plainer = neighbour.value.denominator <= point.value.denominator != 1
            if is_plainer and neighbour.glimpsed == point.glimpsed:
                return neighbour
        return None

    def is_measured(self, point: Point) -> bool:
        return point.score.battles == self._battles

    def measure(self, point: Point) -> None:
        """It must be sound to be an answer, so here a battle that goes wrong raises."""
        rest = range(point.score.battles + 1, self._battles + 1)
        for result in self.trials.outcomes([self.field.set_to(point.value)], rest):
            if isinstance(result, FailedBattle):
                raise self.error_at(point.value, result)
            point.score = point.score.plus(result)

    def error_at(self, value: Fraction, failure: FailedBattle) -> PennonError:
        setting = f"{self.field.title} at {number_text(value)}"
        return failure.came_up(f"seed {self.trials.seed}, with {setting}")


class Finding(StrEnum):
    MET = "met"  # The target is within the answer's interval.
    STEP = "step"  # The curve jumps over the target, and the answer is the nearer side.
    OUT_OF_REACH = "out of reach"  # No value that was tried gets there; the answer is the nearest.
    NO_EFFECT = "no effect"  # Every battle went the same way at every value.
    UNDECIDED = "undecided"  # Nobody won any battle, at any value.
    UNSETTLED = "unsettled"  # The search stopped first.


@dataclass(frozen=True)
class Balance:
    """`step` has the points on either side of the target, if the finding is a step.

    `other_crossings` are pairs of values, away from the answer, that have the target between them.
    """

    curve: Curve
    target: float
    answer: Point
    finding: Finding
    step: Sequence[Point]
    other_crossings: list[tuple[Fraction, Fraction]]
    interrupted: bool


def _round_step(least: Fraction) -> Fraction:
    """The smallest of ... 0.5, 1, 2, 5, 10 ... that is at least so much."""
    power = Fraction(1)
    while power > least:
        power /= 10
    while power * 10 < least:
        power *= 10
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


def _multiples(step: Fraction, low: Fraction, high: Fraction) -> list[Fraction]:
    return [step * n for n in range(floor(low / step), ceil(high / step) + 1)]


def _between(low: Fraction, high: Fraction, finest: Fraction) -> Fraction | None:
    """A value near the middle, with as few decimal places as can be."""
    unit = Fraction(1)
    while unit >= finest:
        if low < (middle := round((low + high) / 2 / unit) * unit) < high:
            return middle
        unit /= 10
    return None


class _Balancer:
    def __init__(self, curve: Curve, target: float) -> None:
        self.curve, self.target, self.start = curve, target, curve.field.start
        is_whole = self.start.denominator == 1
        self.reach = max(abs(self.start), Fraction(_STEPS_EACH_WAY if is_whole else 0))
        self.least_step = Fraction(1 if is_whole else 0)
        self.finest = Fraction(1) if curve.field.whole else min(Fraction(1), self.reach) / 100

    def run(self) -> None:
        self.curve.glance_at([self.start])
        if failure := self.curve.failed.get(self.start):
            raise self.curve.error_at(self.start, failure)
        self._survey(_STEPS_EACH_WAY)
        for values in self._further_afield():
            self.curve.glance_at(values)
        if not self.crossing():
            self._survey(_MOST_IN_A_SWEEP)
        if not self.curve.at:
            return
        for _ in range(_MOST_CLIMBS):
            if not self.crossing() and not self.curve.is_flat:
                self.curve.glance_at(self._around(self.nearest()))
        while self._narrow():
            pass

    def miss(self, point: Point) -> float:
        return abs(point.wins.value - self.target)

    def may_meet(self, point: Point) -> bool:
        return point.wins.low <= self.target <= point.wins.high

    def straddle(self, one: Point, other: Point) -> bool:
        return (one.wins.value - self.target) * (other.wins.value - self.target) <= 0

    def crossing(self) -> tuple[Fraction, Fraction] | None:
        """The most promising of the neighbours that have the target between them."""
        at = self.curve.at
        pairs = [(a, b) for a, b in pairwise(sorted(at)) if self.straddle(at[a], at[b])]
        return min(pairs, key=lambda it: self._drawbacks(*it), default=None)

    def _drawbacks(self, low: Fraction, high: Fraction) -> tuple[float, Fraction]:
        """How far it misses the target, if it is a step; then how far it is from the start."""
        best = self.nearest([self.curve.at[low], self.curve.at[high]])
        is_step = not self.may_meet(best) and self._untried_within(low, high) is None
        return self.miss(best) if is_step else 0, max(low - self.start, self.start - high)

    def nearest(self, among: Sequence[Point] = ()) -> Point:
        points = among or self.curve.points or self.curve.all_points
        return min(points, key=lambda point: (self.miss(point), abs(point.value - self.start)))

    def ends(self) -> list[Point]:
        """The points that the answer is one of."""
        crossing = self.crossing()
        return [self.curve.at[value] for value in crossing] if crossing else [self.nearest()]

    def _survey(self, steps: int) -> None:
        step = _round_step(max(self.least_step, self.reach / steps))
        self.curve.glance_at(_multiples(step, self.start - self.reach, self.start + self.reach))

    def _further_afield(self) -> Iterator[list[Fraction]]:
        """Each way, until the curve crosses or the rules will have no more."""
        unit = _round_step(self.reach)
        for times in _FURTHER:
            if self.crossing():
                return
            lowest, *_, highest = self.curve.tried
            ways = ((lowest, -times * unit), (highest, times * unit))
            yield [value for last, value in ways if last in self.curve.at | self.curve.undecided]

    def _around(self, best: Point) -> Iterator[Fraction]:
        """Values on either side of the best so far, where a peak or a limit may be hiding."""
        for low, high in pairwise(self.curve.tried):
            ends = [self.curve.at.get(value) for value in (low, high)]
            if best in ends and ends[0] is not ends[1]:
                level = all(it and best.wins.low <= it.wins.value <= best.wins.high for it in ends)
                middle = _between(low, high, Fraction(1) if level else self.finest)
                if middle is not None:
                    yield middle

    def _untried_within(self, low: Fraction, high: Fraction) -> Fraction | None:
        """Values that the rules refuse may lie between the two, so only the edges are split."""
        gaps = [*pairwise(it for it in self.curve.tried if low <= it <= high)]
        middles = (_between(*gap, self.finest) for gap in (gaps[0], gaps[-1]))
        return next((it for it in middles if it is not None), None)

    def _narrow(self) -> bool:
        """Takes one step towards the answer, and says whether there may be another."""
        curve, crossing, ends = self.curve, self.crossing(), self.ends()
        best = self.nearest(ends)
        if curve.is_measured(best) and self.miss(best) <= (best.wins.high - best.wins.low) / 4:
            return False
        worth_measuring = self.may_meet(best) and not curve.is_measured(best)
        middle = self._untried_within(*crossing) if crossing and not worth_measuring else None
        if middle is not None:
            curve.glance_at([middle])
            return True
        rough = [point for point in ends if not curve.is_measured(point)]
        if not rough or sum(map(curve.is_measured, curve.points)) >= _MOST_MEASURED:
            return False
        curve.measure(self.nearest(rough))
        return True

    def verdict(self) -> tuple[Point, Finding]:
        curve, crossing, ends = self.curve, self.crossing(), self.ends()
        measured = [point for point in curve.points if curve.is_measured(point)]
        best = self.nearest(ends)
        if best not in measured:
            best = self.nearest(measured)
        if not curve.at:
            return best, Finding.UNDECIDED
        if curve.is_flat:
            return best, Finding.NO_EFFECT
        if best in measured and self.may_meet(best):
            return best, Finding.MET
        if not crossing:
            return best, Finding.OUT_OF_REACH
        is_step = all(it in measured for it in ends) and self._untried_within(*crossing) is None
        return best, Finding.STEP if is_step else Finding.UNSETTLED

    def other_crossings(self, answer: Point) -> list[tuple[Fraction, Fraction]]:
        """Only between points that are surely on opposite sides, so that noise makes none."""
        sure = [point for point in self.curve.points if not self.may_meet(point)]
        pairs = [(a.value, b.value) for a, b in pairwise(sure) if self.straddle(a, b)]
        return [(low, high) for low, high in pairs if not low <= answer.value <= high]


def balance(
    field: VariedField, side: str, target: float, battles: int | None, trials: Trials
) -> Balance:
    """`battles` are for the answer's figure. Ctrl-C gives the curve so far, if there is any."""
    if battles is None:
        battles = max(_FEWEST_BATTLES, trials.affordable(field.position, _USUAL_BATTLES))
    curve = Curve(field, side, battles, trials)
    balancer, interrupted = _Balancer(curve, target), False
    try:
        balancer.run()
    except KeyboardInterrupt:
        if not curve.all_points:
            raise
        interrupted = True
    answer, finding = (balancer.nearest(), Finding.UNSETTLED) if interrupted else balancer.verdict()
    step = balancer.ends() if finding is Finding.STEP else ()
    crossings = balancer.other_crossings(answer)
    return Balance(curve, target, answer, finding, step, crossings, interrupted)
