"""Many battles from one position, or from several side by side on the same dice."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ..estimates import Estimate, paired_change, share
from ..position import Position
from ..subjects import SubjectValue, in_order
from .engine import Batch, Engine, EngineName, Fought, in_batches
from .refight import check_opening, succeeded
from .tally import Tally

OnProgress = Callable[[int], object]  # Told how many battles have been fought so far.
Pairs = Counter[tuple[str, str]]


def unwatched(fought: int) -> None:
    pass


@dataclass(frozen=True)
class Simulation:
    """`pairs` counts battles by their outcome from the first position, and from this one."""

    position: Position
    seed: int
    engine: EngineName
    tally: Tally
    pairs: Pairs
    battles_per_second: float
    interrupted: bool

    @property
    def sides(self) -> list[str]:
        return self.position.sides

    @property
    def battles(self) -> int:
        return self.tally.battles

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * n for rounds, n in self.tally.rounds.items()) / max(1, self.battles)

    @property
    def unused_actions(self) -> list[str]:
        """Those that no battle used, other than the referee's."""
        actions = self.position.program.actions.values()
        return [it.name for it in actions if not (it.referee or it.name in self.tally.actions)]

    @property
    def distribution(self) -> dict[SubjectValue, Fraction]:
        """The share of the battles that ended with each value of the position's formula."""
        counts = self.tally.values  # Each engine counts them in an order of its own.
        return in_order({it: Fraction(counts[it], self.battles) for it in sorted(counts, key=repr)})

    def share_of(self, outcome: str) -> Estimate:
        return share(self.tally.outcomes[outcome], self.battles)

    def change_in(self, outcome: str) -> Estimate:
        """Its share here, less its share from the first position."""
        gained = sum(n for (first, here), n in self.pairs.items() if first != here == outcome)
        lost = sum(n for (first, here), n in self.pairs.items() if outcome == first != here)
        return paired_change(gained, lost, self.battles)


@dataclass(frozen=True)
class _SoFar:
    tally: Tally = field(default_factory=Tally)
    pairs: Pairs = field(default_factory=Counter)

    def plus(self, fought: Fought, first: Fought) -> _SoFar:
        pairs = Counter(zip(first.outcomes, fought.outcomes, strict=True))
        return _SoFar(self.tally + fought.tally, self.pairs + pairs)


def _in_turn(
    positions: Sequence[Position], battles: int, seed: int, engine: Engine
) -> Iterator[list[Fought]]:
    """The same few battles from each position, and then the next few."""

    def turns() -> Iterator[list[Batch]]:
        for numbers in in_batches(range(1, battles + 1), engine.name):
            yield [Batch(position, seed, numbers, with_pieces=True) for position in positions]

    results = engine.fight(batch for turn in turns() for batch in turn)
    for turn in turns():
        yield [succeeded(batch, next(results)) for batch in turn]


def simulate(
    positions: Sequence[Position], battles: int, seed: int, engine: Engine, on_progress: OnProgress
) -> list[Simulation]:
    """Ctrl-C gives the battles so far, which are the same ones from every position."""
    for position in positions:
        check_opening(position)
        _ = position.formula  # Whatever is wrong with it is no one battle's fault.
    totals = [_SoFar() for _ in positions]
    began, interrupted = time.perf_counter(), False
    try:
        for turn in _in_turn(positions, battles, seed, engine):
            # One assignment, so that Ctrl-C cannot leave a turn half counted.
            totals = [it.plus(fought, turn[0]) for it, fought in zip(totals, turn, strict=True)]
            on_progress(totals[0].tally.battles * len(totals))
    except KeyboardInterrupt:
        interrupted = True
    rate = totals[0].tally.battles * len(totals) / (time.perf_counter() - began)
    return [
        Simulation(position, seed, engine.name, total.tally, total.pairs, rate, interrupted)
        for position, total in zip(positions, totals, strict=True)
    ]
