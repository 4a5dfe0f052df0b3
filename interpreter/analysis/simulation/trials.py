"""Fights the same battles from many positions."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, tee
from statistics import fmean

from ..estimates import Estimate, paired_change, share
from ..position import Position
from ..subjects import SubjectValue, in_order
from .engine import Batch, Engine, EngineName, Failure, Fought, Tally, in_batches
from .refight import FailedBattle, check_opening, placed

_BATTLES_IN_A_BATCH = {EngineName.NATIVE: 1000, EngineName.PYTHON: 200}
_PILOT_BATTLES = 4
_USUAL_ROUNDS = 20
_USUAL_MOVES = 10 * _USUAL_ROUNDS  # In a battle of ten pieces.
_USUAL_EFFORT = 8_000
_A_CROWD = 20  # Past so many pieces, choosing a target is most of a move's work.
_PYTHON_IS_SLOWER = 10

OnProgress = Callable[[int], object]  # Told how many battles have been fought so far.


def unwatched(fought: int) -> None:
    pass


class Trials:
    """Battles of one number have the same dice, from whichever position they are fought."""

    def __init__(self, engine: Engine, seed: int, on_progress: OnProgress) -> None:
        self.engine, self.seed, self.on_progress = engine, seed, on_progress
        self.fought = 0

    def outcomes(
        self, positions: Iterable[Position], numbers: range
    ) -> Iterator[list[str] | FailedBattle]:
        """For each position, how each battle ended; or else the first that went wrong."""
        failed: set[Position] = set()
        to_send, sent = tee(
            Batch(position, self.seed, numbers[start : start + size])
            for position in positions
            for size in [1 if position.searching else _BATTLES_IN_A_BATCH[self.engine.name]]
            for start in range(0, len(numbers), size)
            if position not in failed
        )
        ended: list[str] = []
        for batch, result in zip(sent, self.engine.fight(to_send), strict=True):
            if batch.position in failed:
                continue
            self.fought += len(batch.numbers)
            self.on_progress(self.fought)
            if isinstance(result, Failure):
                failed.add(batch.position)
                yield placed(batch, result)
                ended = []
                continue
            ended += result.outcomes
            if len(ended) == len(numbers):
                yield ended
                ended = []

    def affordable(self, position: Position, battles: int) -> int:
        """So many battles, or fewer if they would take longer than usual ones do natively.

        It goes by the work of a few of them, and never by the clock, so that a seed repeats.
        If one of those goes wrong, that is for the study to find.
        """
        batch = Batch(position, self.seed, range(1, _PILOT_BATTLES + 1))
        (result,) = self.engine.fight([batch])
        tally = result.tally if isinstance(result, Fought) else Tally()
        pieces, rounds = len(position.snapshot.pieces), [*tally.rounds.elements()]
        moves = pieces * fmean(rounds or [_USUAL_ROUNDS]) * max(1, pieces / _A_CROWD)
        weight = max(moves / _USUAL_MOVES, tally.effort / _PILOT_BATTLES / _USUAL_EFFORT)
        if self.engine.name is EngineName.PYTHON or 2 * tally.refought > _PILOT_BATTLES:
            weight *= _PYTHON_IS_SLOWER
        return int(battles / max(1, weight))


@dataclass(frozen=True)
class Simulation:
    """`pairs` counts battles by their outcome from the first position, and from this one."""

    position: Position
    seed: int
    engine: EngineName
    tally: Tally = field(default_factory=Tally)
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    battles_per_second: float = 0
    interrupted: bool = False

    def plus(self, fought: Fought, first: Fought) -> Simulation:
        pairs = Counter(zip(first.outcomes, fought.outcomes, strict=True))
        return replace(self, tally=self.tally + fought.tally, pairs=self.pairs + pairs)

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


def _side_by_side(positions: Sequence[Position], battles: int, trials: Trials) -> Iterator[Fought]:
    """The same few battles from each position, and then the next few."""
    batches = in_batches(range(1, battles + 1), trials.engine.name)
    if positions[0].searching:
        batches = (range(n, n + 1) for n in range(1, battles + 1))
    to_send, sent = tee(
        Batch(position, trials.seed, numbers, with_pieces=True)
        for numbers in batches
        for position in positions
    )
    for batch, result in zip(sent, trials.engine.fight(to_send), strict=True):
        if isinstance(result, Failure):
            raise placed(batch, result)
        yield result


def simulate_each(positions: Sequence[Position], battles: int, trials: Trials) -> list[Simulation]:
    """Ctrl-C gives the battles so far, which are the same ones from every position."""
    for position in positions:
        check_opening(position)
        _ = position.formula  # Whatever is wrong with it is no one battle's fault.
    totals = [Simulation(it, trials.seed, trials.engine.name) for it in positions]
    began, interrupted = time.perf_counter(), False
    try:
        results = _side_by_side(positions, battles, trials)
        while row := [*islice(results, len(positions))]:
            # One assignment, so that Ctrl-C cannot leave a row half counted.
            totals = [it.plus(fought, row[0]) for it, fought in zip(totals, row, strict=True)]
            trials.on_progress(totals[0].battles * len(totals))
    except KeyboardInterrupt:
        interrupted = True
    rate = totals[0].battles * len(totals) / (time.perf_counter() - began)
    return [replace(it, battles_per_second=rate, interrupted=interrupted) for it in totals]
