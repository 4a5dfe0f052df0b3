"""What a sample says about a chance, with 95% intervals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from .simulation.engine import DRAW, UNFINISHED

_Z = 1.959964


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def may_be_zero(self) -> bool:
        return self.low <= 0 <= self.high


def share(count: int, out_of: int) -> Estimate:
    """Wilson's interval, which stays sound near 0 and 1."""
    if not out_of:
        return Estimate(0, 0, 1)
    value, spread = count / out_of, _Z * _Z / out_of
    centre = (value + spread / 2) / (1 + spread)
    reach = _Z * sqrt(value * (1 - value) / out_of + spread / (4 * out_of)) / (1 + spread)
    return Estimate(value, min(value, max(0, centre - reach)), max(value, min(1, centre + reach)))


def paired_change(gained: int, lost: int, pairs: int, z: float = _Z) -> Estimate:
    """The change in a share, between battles fought in pairs on the same dice.

    Only the pairs that ended differently count. This is Bonett and Price's interval, which adds
    one pair of each sort, and so stays sound when there are few of them or none.
    """
    if not pairs:
        return Estimate(0, -1, 1)
    value = (gained - lost) / pairs
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    centre = up - down
    reach = z * sqrt((up + down - centre * centre) / (pairs + 2))
    return Estimate(value, min(value, max(-1, centre - reach)), max(value, min(1, centre + reach)))


def widest_margin(samples: int) -> float:
    """How far out any share of so many samples may be. A share of a half is the least sure."""
    return min(1.0, _Z / (2 * sqrt(samples)))


@dataclass(frozen=True)
class Score:
    """A battle is decided if some side won it."""

    side: str
    outcomes: Counter[str]

    def plus(self, outcomes: Iterable[str]) -> Score:
        return Score(self.side, self.outcomes + Counter(outcomes))

    @property
    def battles(self) -> int:
        return self.outcomes.total()

    @property
    def decided(self) -> int:
        return self.battles - self.outcomes[DRAW] - self.outcomes[UNFINISHED]

    @property
    def wins(self) -> Estimate:
        return share(self.outcomes[self.side], self.battles)

    @property
    def wins_of_decided(self) -> Estimate:
        return share(self.outcomes[self.side], self.decided)

    @property
    def undecided(self) -> dict[str, float]:
        """The shares of all the battles that nobody won."""
        titles = {"draws": DRAW, "unfinished": UNFINISHED}
        return {title: self.outcomes[it] / self.battles for title, it in titles.items()}

    @property
    def merit(self) -> tuple[int, int]:
        """The more wins the better, and then the fewer defeats."""
        return self.outcomes[self.side], -self.decided


def may_match(side: str, own: Iterable[str], best: Iterable[str], rivals: int = 1) -> bool:
    """Whether the side may win as often in the one run of battles as in the other, its pair.

    The more `rivals` the best was picked from on these same battles, the more it may owe to luck.
    """
    z = NormalDist().inv_cdf(1 - 0.025 / rivals) if rivals > 1 else _Z
    pairs = Counter((a == side, b == side) for a, b in zip(own, best, strict=True))
    return paired_change(pairs[False, True], pairs[True, False], pairs.total(), z).low <= 0
