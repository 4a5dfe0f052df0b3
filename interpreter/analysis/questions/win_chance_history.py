"""Each side's chance of winning through a battle, and the commands that moved it most."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ...battle.session.history import History
from ...battle.session.mid_round import refuse_if_unknown, snapshot_of
from ..estimates import widest_margin
from ..position import Position
from ..simulation.refight import FailedBattle, check_opening
from ..simulation.trials import Trials
from pennon.grammar.diagnostics import Code, problem

_BATTLES_IN_ALL = 120_000
_MOST_BATTLES_EACH = 4000
_FEWEST_BATTLES_EACH = 100
_MOST_MOMENTS = 150
_FEWEST_MOMENTS = 4
_MOST_SWINGS = 5
_LEAST_SWING = 0.05

Chances = dict[str, float]  # By side.


class Swing(NamedTuple):
    """What the command of that number did for the side whose chance it moved most."""

    number: int
    side: str
    before: float
    after: float


@dataclass(frozen=True)
class Tide:
    """`chances` are those after a command, by its number, in order. A long battle skips some.

    Each is from so many `battles`. `swings` are the largest, in the order that they happened.
    """

    sides: list[str]
    chances: dict[int, Chances]
    swings: list[Swing]
    battles: int
    seed: int


class _Moments:
    """Winds a battle to and fro, and measures the chances after any of its commands."""

    def __init__(self, history: History, trials: Trials) -> None:
        self._history, self._played, self._trials = history, [*history.played], trials
        self.last, self.battles = len(self._played) - 1, 0
        self.chances: dict[int, Chances] = {}

    def wind_to(self, number: int) -> None:
        keep = min(number + 1, len(self._history.played))
        self._history.splice(keep, self._played[keep : number + 1])

    def after(self, number: int) -> Position:
        self.wind_to(number)
        position = Position(self._history.machine.program.stack, snapshot_of(self._history))
        refuse_if_unknown(position.program, position.snapshot.mid_round)
        return position

    def read(self, numbers: Iterable[int]) -> None:
        positions = {number: self.after(number) for number in numbers}
        results = self._trials.outcomes(positions.values(), range(1, self.battles + 1))
        for (number, position), result in zip(positions.items(), results, strict=True):
            if isinstance(result, FailedBattle):
                raise result
            self.chances[number] = {it: result.count(it) / len(result) for it in position.sides}

    def _swing(self, start: int, end: int) -> Swing:
        """Where one side's gain is another's loss, it is told as the gain."""
        before, after = self.chances[start], self.chances[end]
        swings = [Swing(end, it, before.get(it, 0), after.get(it, 0)) for it in before | after]
        largest = max(swings, key=_size)
        gain = max(swings, key=lambda it: it.after - it.before)
        return gain if gain.after - gain.before >= _size(largest) / 2 else largest

    def largest(self) -> dict[int, Swing]:
        """By the moment that each is measured from. None is small enough to be noise."""
        least = max(_LEAST_SWING, 2 * widest_margin(self.battles))
        swings = {a: self._swing(a, b) for a, b in pairwise(sorted(self.chances))}
        starts = sorted(swings, key=lambda start: -_size(swings[start]))[:_MOST_SWINGS]
        return {start: swings[start] for start in sorted(starts) if _size(swings[start]) >= least}

    def pin_down(self) -> None:
        """Halves each of the largest swings that spans several commands, until none does."""
        while wide := [(a, it.number) for a, it in self.largest().items() if it.number > a + 1]:
            self.read((start + end) // 2 for start, end in wide)


def _size(swing: Swing) -> float:
    return abs(swing.after - swing.before)


def tide_of(history: History, trials: Trials) -> Tide:
    """Raises `PennonError` if the rules cannot play the battle out, or it is too large."""
    moments = _Moments(history, trials)
    try:
        for number in _changes_of_rules(history):
            check_opening(moments.after(number))
        budget = trials.affordable(moments.after(0), _BATTLES_IN_ALL)
        most = min(_MOST_MOMENTS, budget // _FEWEST_BATTLES_EACH)
        if most < _FEWEST_MOMENTS:
            raise problem(Code.LIMIT, "this battle is too large to play out so many times")
        numbers = sorted({n * moments.last // (most - 1) for n in range(most)})
        moments.battles = min(budget // len(numbers), _MOST_BATTLES_EACH)
        moments.read(numbers)
        moments.pin_down()
    finally:
        moments.wind_to(moments.last)
    chances = dict(sorted(moments.chances.items()))
    sides = [*dict.fromkeys(side for it in chances.values() for side in it)]
    return Tide(sides, chances, [*moments.largest().values()], moments.battles, trials.seed)


def _changes_of_rules(history: History) -> list[int]:
    """The opening, and each command after which other rules were in force."""
    programs = [played.machine.program for played in history.played]
    return [0, *(n for n, (old, new) in enumerate(pairwise(programs), 1) if old is not new)]
