"""Fights the same battles from many positions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from statistics import fmean

from ..position import Position
from .engine import Batch, Engine, EngineName, Failure, Fought
from .refight import FailedBattle, placed

_BATTLES_IN_A_BATCH = {EngineName.NATIVE: 1000, EngineName.PYTHON: 200}
_PILOT_BATTLES = 4
_USUAL_ROUNDS = 20
_USUAL_TURNS = 10 * _USUAL_ROUNDS  # In a battle of ten pieces.
_A_CROWD = 20  # Past so many pieces, choosing a target is most of a turn's work.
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
        size = _BATTLES_IN_A_BATCH[self.engine.name]
        failed: set[Position] = set()
        to_send, sent = tee(
            Batch(position, self.seed, numbers[start : start + size])
            for position in positions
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

        It goes by the length of a few of them, and never by the clock, so that a seed repeats.
        If one of those goes wrong, that is for the study to find.
        """
        batch = Batch(position, self.seed, range(1, _PILOT_BATTLES + 1))
        (result,) = self.engine.fight([batch])
        lengths = result.tally.rounds.elements() if isinstance(result, Fought) else [_USUAL_ROUNDS]
        pieces = len(position.snapshot.pieces)
        weight = pieces * fmean(lengths) * max(1, pieces / _A_CROWD) / _USUAL_TURNS
        if self.engine.name is EngineName.PYTHON:
            weight *= _PYTHON_IS_SLOWER
        return int(battles / max(1, weight))
