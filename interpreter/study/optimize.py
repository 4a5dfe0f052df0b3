"""Searches the ways of dividing a force, by successive halving, and measures the best afresh."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from math import ceil, log2
from typing import Any

from ...grammar import limits
from ...grammar.diagnostics import Code, PennonError, a, listing, problem
from ...grammar.matching import pick
from ...grammar.text import fold
from ..backends.python import open_machine
from ..battle.dice import seeded
from ..host.workers import Job, Workers
from ..program.types import is_number
from ..runtime.snapshot import Entry, Ref
from .battles import Arena
from .position import Position
from .simulate import Estimate, difference, share

Split = tuple[int, ...]

_FINALISTS = 3
_FINAL_SHARE = 0.4
_FEWEST_TRIAL_BATTLES = 10
_FRESH = 1 << 38  # Battle numbers from here on are kept for the finalists.


@dataclass(frozen=True)
class Finalist:
    """`tied` says that it cannot be told from the best with as many units."""

    split: Split
    wins: Estimate
    tied: bool


@dataclass(frozen=True)
class Search:
    """`finalists` holds, for each number of units, the best split first."""

    side: str
    field: str
    total: int
    candidates: int
    battles: int
    final_battles: int
    finalists: dict[int, list[Finalist]]
    notes: list[str]


class Force:
    """The named pieces, pooled. Each new unit is like the first of them."""

    def __init__(self, position: Position, names: Sequence[str], field: str) -> None:
        Arena(position)
        machine = open_machine(position.program, position.snapshot, seeded(0))
        entries = {entry.name: entry for entry in position.snapshot.pieces}
        self.position = position
        self.names = list(
            dict.fromkeys(pick(name.strip(), entries, "piece", None) for name in names)
        )
        self.template = first = entries[self.names[0]]
        kind = position.program.playable_kinds[first.kind]
        numbers = [it.name for it in kind.stored if is_number(it.declared)]
        if field not in numbers:
            raise problem(
                Code.USAGE,
                f"{a(kind.name)} has no stored number `{field}`",
                hint=f"choose with --by: {listing(numbers, 'or')}",
            )
        if any(
            (entries[n].kind, entries[n].values["side"]) != (first.kind, first.values["side"])
            for n in self.names
        ):
            raise problem(Code.USAGE, "the pieces to pool must be of one kind, and on one side")
        self.field, self.side = field, first.values["side"].name
        self.total = sum(
            machine.stored(machine.find(Ref("piece", name)), field) for name in self.names
        )
        if not isinstance(self.total, int) or self.total < 1:
            raise problem(
                Code.USAGE,
                f"their `{field}` adds up to {self.total}, and must be a whole number above 0",
            )
        unlike = [
            n for n in self.names if {**entries[n].values, field: 0} != {**first.values, field: 0}
        ]
        self.notes = [
            f"{name} is not like {first.name}; every new unit is like {first.name}."
            for name in unlike
        ]
        self._taken = {fold(name) for name in entries}

    def divided(self, split: Split) -> Position:
        spare = (
            name
            for n in range(2, limits.PIECES)
            if fold(name := f"{self.names[0][:90]}-{n}") not in self._taken
        )
        names = [*self.names, *islice(spare, len(split))][: len(split)]
        heirs = {Ref("piece", name): Ref("piece", names[-1]) for name in self.names[len(split) :]}

        def redirected(value: Any) -> Any:
            if type(value) is tuple:
                return tuple(map(redirected, value))
            return heirs.get(value, value) if isinstance(value, Ref) else value

        def mended(entry: Entry) -> Entry:
            return replace(
                entry, values={name: redirected(value) for name, value in entry.values.items()}
            )

        snapshot, pieces = self.position.snapshot, []
        for entry in snapshot.pieces:
            if entry is self.template:
                pieces += [
                    replace(entry, name=name, values={**entry.values, self.field: size})
                    for name, size in zip(names, split, strict=True)
                ]
            elif entry.name not in self.names:
                pieces.append(entry)
        sides = tuple(map(mended, snapshot.sides))
        return replace(
            self.position,
            snapshot=replace(
                snapshot,
                battle=mended(snapshot.battle),
                sides=sides,
                pieces=tuple(map(mended, pieces)),
            ),
        )

    def is_lawful(self, split: Split) -> bool:
        """A kind's `require` lines may rule some sizes out."""
        if not self.position.program.playable_kinds[self.template.kind].requires:
            return True
        try:
            open_machine(
                self.position.program,
                self.divided(split).snapshot,
                seeded(0),
            )
        except PennonError:
            return False
        return True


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


class _Searcher:
    def __init__(self, force: Force, seed: int, workers: Workers) -> None:
        self.force, self.seed, self.workers = force, seed, workers

    def wins(self, candidates: Sequence[Split], numbers: range) -> Counter[Split]:
        jobs = wholes = (
            Job(split, self.force.divided(split), self.seed, numbers) for split in candidates
        )
        wins: Counter[Any] = Counter()
        if len(numbers) > 500:
            jobs = (piece for whole in wholes for piece in whole.pieces())
        for job, tally in self.workers.run(jobs):
            wins[job.key] += tally.outcomes[self.force.side]
        return wins

    def best(self, candidates: list[Split], budget: int) -> list[Split]:
        """Each round costs the same, and the better half goes on to twice as many battles."""
        wins: Counter[Split] = Counter()
        fought = 0
        for rounds_left in range(_rounds(len(candidates)), 0, -1):
            each = budget // rounds_left // len(candidates)
            wins.update(self.wins(candidates, range(fought + 1, fought + each + 1)))
            fought, budget = fought + each, budget - each * len(candidates)
            candidates = sorted(candidates, key=lambda split: -wins[split])[
                : max(_FINALISTS, ceil(len(candidates) / 2))
            ]
        return candidates[:_FINALISTS]


def _rounds(candidates: int) -> int:
    return max(0, ceil(log2(max(1, candidates) / _FINALISTS)))


def _ranked(wins: Counter[Split], splits: Sequence[Split], battles: int) -> list[Finalist]:
    estimates = sorted(
        ((share(wins[split], battles), split) for split in splits), key=lambda it: -it[0].value
    )
    return [
        Finalist(split, it, difference(it, estimates[0][0]).may_be_zero) for it, split in estimates
    ]


def optimize(force: Force, max_units: int, budget: int, seed: int, workers: Workers) -> Search:
    """Fights no more than `budget` battles."""
    counts = range(1, min(max_units, force.total) + 1)
    if budget < 100 * len(counts):
        raise problem(
            Code.USAGE,
            f"a search up to {len(counts)} units needs at least {100 * len(counts):,} battles",
        )
    searching = int(budget * (1 - _FINAL_SHARE))
    most = max(_FINALISTS + 1, searching // len(counts) // (3 * _FEWEST_TRIAL_BATTLES))
    fields = {
        k: list(filter(force.is_lawful, _candidates(force.total, k, most, seed))) for k in counts
    }
    weights = {k: _rounds(len(field)) ** 2 for k, field in fields.items()}
    searcher = _Searcher(force, seed, workers)
    with workers:
        finalists = {}
        for k, field in fields.items():
            best = searcher.best(field, searching * weights[k] // max(1, sum(weights.values())))
            finalists[k] = list(dict.fromkeys([*best, *{even_split(force.total, k)} & set(field)]))
        everyone = [split for field in finalists.values() for split in field]
        if not everyone:
            raise problem(Code.USAGE, "the rules allow none of these splits")
        each = min((budget - workers.fought) // len(everyone), 10_000)
        wins = searcher.wins(everyone, range(_FRESH, _FRESH + each))
    ranked = {k: _ranked(wins, field, each) for k, field in finalists.items() if field}
    return Search(
        force.side,
        force.field,
        force.total,
        sum(map(len, fields.values())),
        workers.fought,
        each,
        ranked,
        force.notes,
    )
