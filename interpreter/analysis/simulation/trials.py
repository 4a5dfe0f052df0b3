"""Fights the same battles from many positions, for the studies that ask only who wins."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import tee
from statistics import fmean

from ..position import Position
from .engine import Batch, Engine, EngineName, Fought
from .refight import FailedBattle, succeeded
from .simulate import OnProgress

_BATTLES_IN_A_BATCH = {EngineName.NATIVE: 1000, EngineName.PYTHON: 200}
_PILOT_BATTLES = 4
_USUAL_ROUNDS = 20
_USUAL_TURNS = 10 * _USUAL_ROUNDS  # In a battle of ten pieces.
_A_CROWD = 20  # Past so many pieces, choosing a target is most of a turn's work.
_PYTHON_IS_SLOWER = 10


class Trials:
    """Battles of one number have the same dice, from whichever position they are fought."""

    def __init__(self, engine: Engine, seed: int, on_progress: OnProgress) -> None:
        self.engine, self.seed, self._on_progress = engine, seed, on_progress
        self.fought = 0

    def batches(
        self, positions: Sequence[Position], numbers: range
    ) -> Iterator[tuple[int, list[str] | FailedBattle]]:
        """The index of a position, and how some of its battles ended. Take them all."""
        size = _BATTLES_IN_A_BATCH[self.engine.name]
        failed: set[int] = set()

        def asked() -> Iterator[tuple[int, Batch]]:
            for index, position in enumerate(positions):
                for start in range(0, len(numbers), size):
                    if index not in failed:
                        yield index, Batch(position, self.seed, numbers[start : start + size])

        to_send, sent = tee(asked())
        results = self.engine.fight(batch for _, batch in to_send)
        for (index, batch), result in zip(sent, results, strict=True):
            if index in failed:
                continue
            self.fought += len(batch.numbers)
            self._on_progress(self.fought)
            try:
                yield index, succeeded(batch, result).outcomes
            except FailedBattle as failure:
                failed.add(index)
                yield index, failure

    def outcomes(
        self, positions: Sequence[Position], battles: int
    ) -> list[list[str] | FailedBattle]:
        """For each position, how each battle ended; or else the first that went wrong."""
        ended: list[list[str]] = [[] for _ in positions]
        failures: dict[int, FailedBattle] = {}
        for index, result in self.batches(positions, range(1, battles + 1)):
            if isinstance(result, FailedBattle):
                failures[index] = result
            else:
                ended[index] += result
        return [failures.get(index, outcomes) for index, outcomes in enumerate(ended)]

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
