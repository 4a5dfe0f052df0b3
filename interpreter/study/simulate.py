"""Many battles from one position, or from several side by side."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import hypot, sqrt
from typing import NamedTuple

from ..battle.dice import from_random
from ..battle.session import Session
from ..battle.turn import Turn
from ..host.workers import Job, Workers
from ..transcripts.replay import Replayer, transcript_of
from .battles import Arena, Tally, battle_dice
from .position import Position

_Z = 1.959964


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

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


def difference(one: Estimate, other: Estimate) -> Estimate:
    """Newcombe's interval for `one` less `other`."""
    value = one.value - other.value
    below = hypot(one.value - one.low, other.high - other.value)
    above = hypot(one.high - one.value, other.value - other.low)
    return Estimate(value, value - below, value + above)


@dataclass(frozen=True)
class Simulation:
    position: Position
    seed: int
    tally: Tally
    battles_per_second: float
    interrupted: bool

    def share_of(self, outcome: str) -> Estimate:
        return share(self.tally.outcomes[outcome], self.tally.battles)

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * n for rounds, n in self.tally.rounds.items()) / max(
            1, self.tally.battles
        )


def simulate(
    positions: Sequence[Position], battles: int, seed: int, workers: Workers
) -> list[Simulation]:
    """Ctrl-C gives the battles so far. Positions are fought in turn, on the same seeds."""
    for position in positions:
        Arena(position)  # Whatever is wrong from the outset is no one battle's fault.
    jobs = [
        Job(n, position, seed, range(1, battles + 1), True) for n, position in enumerate(positions)
    ]
    tallies = {job.key: Tally() for job in jobs}
    began, interrupted = time.perf_counter(), False
    try:
        with workers:
            for job, tally in workers.run(chain.from_iterable(job.pieces() for job in jobs)):
                tallies[job.key].add(tally)
    except KeyboardInterrupt:
        interrupted = True
    rate = workers.fought / (time.perf_counter() - began)
    return [Simulation(job.position, seed, tallies[job.key], rate, interrupted) for job in jobs]


def fight_at_table(
    session: Session, seed: int, number: int, from_opening: bool
) -> tuple[Session, Turn]:
    """One of the simulated battles, played as a session of its own that can be recorded."""
    dice = from_random(battle_dice(seed, number))
    if from_opening:
        twin = Session(session.scenario, session.program.stack, seed, dice=dice)
    else:
        twin = Replayer(transcript_of(session, "this battle")).finish()
        twin.dice = dice
    return twin, twin.run("/auto to end")
