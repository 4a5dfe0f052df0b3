"""Searches the ways of dividing a force.

It goes in three stages, each on dice of its own: successive halving leaves a few finalists, a final
picks the best of them, and that one is measured. Whatever wins a contest was lucky in it on
average, so only the last stage is reported.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, tee
from math import ceil, log2

from ..score import Score, may_match
from ..simulation.engine import Batch, Engine, in_batches
from ..simulation.refight import succeeded
from ..simulation.simulate import OnProgress
from .force import Force, Split
from pennon.grammar.diagnostics import Code, problem

_FINALISTS = 3
_HALVING_SHARE = 0.6
_FEWEST_TRIAL_BATTLES = 10
_MOST_FINAL_BATTLES = 10_000
_MOST_IN_ONE_BATCH = 500
_FIRST_OF_FINAL = 1 << 38  # Battle numbers, far apart, so that no stage meets another's dice.
_FIRST_OF_MEASURING = 1 << 39


@dataclass(frozen=True)
class Measured:
    split: Split
    score: Score


@dataclass(frozen=True)
class Best:
    """`ties` are the splits into as many units that could not be shown to be worse."""

    winner: Measured
    ties: list[Measured]


@dataclass(frozen=True)
class Search:
    """`best` is by the number of units. Each of its figures is from `final_battles` battles."""

    side: str
    field: str
    total: int
    seed: int
    candidates: int
    battles: int
    final_battles: int
    best: dict[int, Best]


def splits(total: int, units: int, least: int = 1) -> Iterator[Split]:
    if units == 1:
        yield (total,)
        return
    for first in range(least, total // units + 1):
        yield from ((first, *rest) for rest in splits(total - first, units - 1, first))


def even_split(total: int, units: int) -> Split:
    return tuple((total + n) // units for n in range(units))


def _candidates(total: int, units: int, most: int, seed: int) -> list[Split]:
    """Every split if they are few. If not, those with all units but one alike, then random ones."""
    if len(every := list(islice(splits(total, units), most + 1))) <= most:
        return every
    found = {even_split(total, units): None}
    top = (total - 1) // (units - 1)
    for size in range(top, 0, -max(1, 2 * top // most)):
        found[tuple(sorted([size] * (units - 1) + [total - size * (units - 1)]))] = None
    chance = random.Random(seed).random
    for _ in range(4 * most):
        cuts = sorted({0, total, *(1 + int(chance() * (total - 1)) for _ in range(units - 1))})
        if len(cuts) == units + 1:
            found[tuple(sorted(high - low for low, high in pairwise(cuts)))] = None
    return list(found)[:most]


class _Contest:
    def __init__(self, force: Force, seed: int, engine: Engine, on_progress: OnProgress) -> None:
        self.force, self.seed, self.engine, self.on_progress = force, seed, engine, on_progress
        self.fought = 0

    def _batches(self, entrants: Iterable[Split], numbers: range) -> Iterator[tuple[Split, Batch]]:
        for split in entrants:
            position = self.force.divided(split)
            is_large = len(numbers) > _MOST_IN_ONE_BATCH
            for part in in_batches(numbers, self.engine.name) if is_large else [numbers]:
                yield split, Batch(position, self.seed, part)

    def _outcomes(
        self, entrants: Iterable[Split], numbers: range
    ) -> Iterator[tuple[Split, list[str]]]:
        """A batch at a time, and in order, how a split's battles ended."""
        asked, answered = tee(self._batches(entrants, numbers))
        results = self.engine.fight(batch for _, batch in asked)
        for (split, batch), result in zip(answered, results, strict=True):
            outcomes = succeeded(batch, result).outcomes
            self.fought += len(batch.numbers)
            self.on_progress(self.fought)
            yield split, outcomes

    def finalists(self, candidates: list[Split], budget: int) -> list[Split]:
        """Each round costs the same, and the better half goes on to twice as many battles."""
        wins: Counter[Split] = Counter()
        first = 1
        for rounds_left in range(_rounds(len(candidates)), 0, -1):
            each = budget // rounds_left // len(candidates)
            for split, outcomes in self._outcomes(candidates, range(first, first + each)):
                wins[split] += outcomes.count(self.force.side)
            first, budget = first + each, budget - each * len(candidates)
            going_on = max(_FINALISTS, ceil(len(candidates) / 2))
            candidates = sorted(candidates, key=lambda split: -wins[split])[:going_on]
        return candidates[:_FINALISTS]

    def stage(self, groups: Iterable[Sequence[Split]], first: int, budget: int) -> _Stage:
        entrants = [split for group in groups for split in group]
        each = min(budget // max(1, len(entrants)), _MOST_FINAL_BATTLES)
        ended: dict[Split, list[str]] = {split: [] for split in entrants}
        for split, outcomes in self._outcomes(entrants, range(first, first + each)):
            ended[split] += outcomes
        return _Stage(self.force.side, each, ended)


@dataclass(frozen=True)
class _Stage:
    """Some splits fought the same battles, and this is how each of them ended."""

    side: str
    battles: int
    ended: dict[Split, list[str]]

    def rivals(self, leader: Split, others: Iterable[Split]) -> list[Split]:
        """Those of the others that may be as good as the leader."""
        return [it for it in others if may_match(self.side, self.ended[it], self.ended[leader])]

    def leader_and_rivals(self, group: list[Split]) -> list[Split]:
        if len(group) == 1:
            return group
        leader, *others = sorted(group, key=lambda split: -self.ended[split].count(self.side))
        return [leader, *self.rivals(leader, others)]

    def measured(self, split: Split) -> Measured:
        return Measured(split, Score(self.side, Counter(self.ended[split])))


def _rounds(candidates: int) -> int:
    return max(0, ceil(log2(max(1, candidates) / _FINALISTS)))


def _allowed_splits(force: Force, max_units: int, budget: int, seed: int) -> dict[int, list[Split]]:
    """By the number of units, as many as the budget can give a trial to."""
    counts = range(1, min(max_units, force.total) + 1)
    if budget < 100 * len(counts):
        title = f"a search up to {len(counts)} units needs at least {100 * len(counts):,} battles"
        raise problem(Code.USAGE, title)
    for_each_count = int(budget * _HALVING_SHARE) // len(counts)
    most = max(_FINALISTS + 1, for_each_count // (3 * _FEWEST_TRIAL_BATTLES))
    allowed = {
        units: group
        for units in counts
        if (group := list(filter(force.allows, _candidates(force.total, units, most, seed))))
    }
    if not allowed:
        raise problem(Code.REFUSED, "the rules allow none of these splits")
    return allowed


def _halve(contest: _Contest, candidates: dict[int, list[Split]], budget: int) -> list[list[Split]]:
    """The finalists for each number of units. The even split is always among them."""
    weights = {units: _rounds(len(group)) ** 2 for units, group in candidates.items()}
    finalists = []
    for units, group in candidates.items():
        best = contest.finalists(group, budget * weights[units] // max(1, sum(weights.values())))
        even = even_split(contest.force.total, units)
        finalists.append([*best, even] if even in group and even not in best else best)
    return finalists


def optimize(
    force: Force, max_units: int, budget: int, seed: int, engine: Engine, on_progress: OnProgress
) -> Search:
    """Fights no more than `budget` battles."""
    candidates = _allowed_splits(force, max_units, budget, seed)
    contest = _Contest(force, seed, engine, on_progress)
    finalists = _halve(contest, candidates, int(budget * _HALVING_SHARE))
    contested = [group for group in finalists if len(group) > 1]
    final = contest.stage(contested, _FIRST_OF_FINAL, (budget - contest.fought) // 2)
    chosen = [final.leader_and_rivals(group) for group in finalists]
    fresh = contest.stage(chosen, _FIRST_OF_MEASURING, budget - contest.fought)
    best = {
        len(winner): Best(
            fresh.measured(winner), [*map(fresh.measured, fresh.rivals(winner, others))]
        )
        for winner, *others in chosen
    }
    return Search(
        side=force.side,
        field=force.field,
        total=force.total,
        seed=seed,
        candidates=sum(map(len, candidates.values())),
        battles=contest.fought,
        final_battles=fresh.battles,
        best=best,
    )
