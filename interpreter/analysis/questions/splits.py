"""Pools some pieces into one force, and searches the ways of dividing it anew.

It goes in three stages, each on dice of its own: successive halving leaves a few finalists, a final
picks the best of them, and that one is measured. Whatever wins a contest was lucky in it on
average, so only the last stage is reported.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from math import ceil, log2

from ...compiler.program.declarations import Program
from ...compiler.program.effects import Effects, effects_in
from ...compiler.program.types import is_number
from ...engine.runtime.snapshot import PieceState, Ref
from ...values.dice import Dice
from ..estimates import Score, may_match
from ..position import Position
from ..simulation.refight import FailedBattle, check_opening
from ..simulation.trials import Trials
from .varied_field import as_listed, free_to_vary
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, a, listing, problem
from pennon.grammar.matching import pick
from pennon.grammar.text import fold

_FINALISTS = 3
_HALVING_SHARE = 0.6
_FEWEST_TRIAL_BATTLES = 10
_MOST_FINAL_BATTLES = 10_000
_FIRST_OF_FINAL = 1 << 38  # Battle numbers, far apart, so that no stage meets another's dice.
_FIRST_OF_MEASURING = 1 << 39

Split = tuple[int, ...]  # The size of each unit, from the smallest up.


class Force:
    """The named pieces, pooled. They are alike but for the field that is shared out."""

    def __init__(self, position: Position, names: Sequence[str], field: str) -> None:
        check_opening(position)
        listed = [entry.name for entry in position.snapshot.pieces]
        picked = (pick(name.strip(), listed, "piece", None) for name in names)
        self.names, self.field = list(dict.fromkeys(picked)), field
        pooled = [Ref("piece", name) for name in self.names]
        self._kind, self._taken = position.kind_of(pooled[0]), set(map(fold, listed))
        self._check_field([position.entries[it] for it in pooled], position.program)
        self.position = free_to_vary(position, pooled, field)
        self._template = self.position.entries[pooled[0]]
        self.side: str = self._template.values["side"].name
        opening = as_listed(self.position)
        for other in pooled[1:]:
            self._check_alike(self.position.entries[other], opening[pooled[0]], opening[other])
        total = sum(opening[it].values[field] for it in pooled)
        if not isinstance(total, int) or total < 1:
            title = f"their `{self.field}` adds up to {total}, and must be a whole number above 0"
            raise problem(Code.BAD_VALUE, title)
        self.total = total

    def _check_field(self, pooled: list[PieceState], program: Program) -> None:
        numbers = [it.name for it in self._kind.stored if is_number(it.declared)]
        if self.field not in numbers:
            title = f"{a(self._kind.name)} has no stored number `{self.field}`"
            raise problem(
                Code.UNKNOWN_NAME, title, hint=f"choose with --by: {listing(numbers, 'or')}"
            )
        if len({(it.kind, it.values["side"]) for it in pooled}) > 1:
            raise problem(Code.USAGE, "the pieces to pool must be of one kind, and on one side")
        default = self._kind.fields[self.field].routine
        rolls = default and Effects.ROLLS in effects_in(program).of_routine(default)
        for entry in pooled:
            given = entry.values.get(self.field)
            if isinstance(given, Dice) or (rolls and given is None):
                title = f"the `{self.field}` of {entry.name} is rolled, so there is no one total"
                raise problem(Code.BAD_VALUE, title, entry.span, "give it as a number")

    def _check_alike(
        self, other: PieceState, first_in_full: PieceState, other_in_full: PieceState
    ) -> None:
        """A field that one of them is given may come to the same as the other's default."""
        first = self._template
        unlike = [
            name
            for name, value in first_in_full.values.items()
            if name != self.field
            and first.values.get(name) != other.values.get(name)
            and value != other_in_full.values[name]
        ]
        if first.gifts != other.gifts:
            unlike.append("conditions")
        if unlike:
            title = f"{other.name} and {first.name} differ in {listing(unlike)}"
            raise problem(Code.USAGE, title, other.span, "only like pieces can be pooled")

    def _names_for(self, units: int) -> list[str]:
        numbered = (f"{self.names[0][:90]}-{n}" for n in range(2, limits.PIECES))
        spare = (name for name in numbered if fold(name) not in self._taken)
        return [*self.names, *islice(spare, units)][:units]

    def divided(self, split: Split) -> Position:
        """Whatever pointed at a pooled piece that is left over points at the last unit."""
        names, snapshot = self._names_for(len(split)), self.position.snapshot
        heirs = {Ref("piece", name): Ref("piece", names[-1]) for name in self.names[len(split) :]}
        pieces: list[PieceState] = []
        for entry in snapshot.pieces:
            if entry is self._template:
                pieces += [
                    replace(entry, name=name, values={**entry.values, self.field: size})
                    for name, size in zip(names, split, strict=True)
                ]
            elif entry.name not in self.names:
                pieces.append(entry)
        divided = Position(self.position.stack, replace(snapshot, pieces=tuple(pieces)))
        return divided.with_each(lambda _, entry: _redirected(entry, heirs))

    def allows(self, split: Split) -> bool:
        return not self._kind.requires or self.divided(split).is_allowed()


def _redirected(entry: PieceState, heirs: dict[Ref, Ref]) -> PieceState:
    def redirect(value: object) -> object:
        if isinstance(value, Ref):
            return heirs.get(value, value)
        return tuple(map(redirect, value)) if type(value) is tuple else value

    return replace(entry, values={name: redirect(value) for name, value in entry.values.items()})


@dataclass(frozen=True)
class Measured:
    split: Split
    score: Score


@dataclass(frozen=True)
class Search:
    """`best` has, for each number of units, the winner and then any not shown to be worse.

    Each of its figures is from `final_battles` battles.
    """

    force: Force
    seed: int
    candidates: int
    battles: int
    final_battles: int
    best: list[list[Measured]]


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
    def __init__(self, force: Force, trials: Trials) -> None:
        self.force, self.trials = force, trials

    def _outcomes(self, entrants: list[Split], numbers: range) -> Iterator[tuple[Split, list[str]]]:
        results = self.trials.outcomes(map(self.force.divided, entrants), numbers)
        for split, result in zip(entrants, results, strict=bool(numbers)):
            if isinstance(result, FailedBattle):
                raise result.came_up(f"a split, with --seed {self.trials.seed}")
            yield split, result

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
        ended = dict(self._outcomes(entrants, range(first, first + each)))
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


def optimize(force: Force, max_units: int, budget: int, trials: Trials) -> Search:
    """Fights no more than `budget` battles."""
    candidates = _allowed_splits(force, max_units, budget, trials.seed)
    contest = _Contest(force, trials)
    finalists = _halve(contest, candidates, int(budget * _HALVING_SHARE))
    contested = [group for group in finalists if len(group) > 1]
    final = contest.stage(contested, _FIRST_OF_FINAL, (budget - trials.fought) // 2)
    chosen = [final.leader_and_rivals(group) for group in finalists]
    fresh = contest.stage(chosen, _FIRST_OF_MEASURING, budget - trials.fought)
    best = [[*map(fresh.measured, [it, *fresh.rivals(it, others)])] for it, *others in chosen]
    tried = sum(map(len, candidates.values()))
    return Search(force, trials.seed, tried, trials.fought, fresh.battles, best)
