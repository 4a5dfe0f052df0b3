"""How some battles went for one side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from .estimates import Estimate, paired_change, share
from .simulation.tally import DRAW, UNFINISHED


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


def may_match(side: str, own: Iterable[str], best: Iterable[str]) -> bool:
    """Whether the side may win as often in the one run of battles as in the other, its pair."""
    pairs = Counter((a == side, b == side) for a, b in zip(own, best, strict=True))
    return paired_change(pairs[False, True], pairs[True, False], pairs.total()).low <= 0


def score_data(score: Score) -> dict[str, object]:
    """These keys are the JSON's, and stay as they are."""
    return {"wins": score.wins.value, "interval": score.wins.interval, **score.undecided}
