"""How often a side wins at each value of a dial, as far as that has been measured."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from ...values.numbers import number_text
from ..estimates import Estimate, Score
from ..simulation.refight import FailedBattle
from ..simulation.trials import Trials
from .varied_field import VariedField
from pennon.grammar.diagnostics import PennonError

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

    def __init__(self, dial: VariedField, side: str, battles: int, trials: Trials) -> None:
        self._dial, self._side, self._battles, self._trials = dial, side, battles, trials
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
        self.refused |= {value for value in new if not self._dial.set_to(value).is_allowed()}
        allowed = sorted(new - self.refused, key=lambda value: (value.denominator, value))
        results = self._trials.outcomes(map(self._dial.set_to, allowed), range(1, self._glance + 1))
        for value, result in zip(allowed, results, strict=True):
            if isinstance(result, FailedBattle):
                self.failed[value] = result
                continue
            own = Point(value, result, Score(self._side, Counter(result)))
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
        for result in self._trials.outcomes([self._dial.set_to(point.value)], rest):
            if isinstance(result, FailedBattle):
                raise self.error_at(point.value, result)
            point.score = point.score.plus(result)

    def error_at(self, value: Fraction, failure: FailedBattle) -> PennonError:
        setting = f"{self._dial.title} at {number_text(value)}"
        return failure.came_up(f"seed {self._trials.seed}, with {setting}")
