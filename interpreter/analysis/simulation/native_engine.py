"""What every native engine does around a batch, and the one that needs no threads."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...engine.backends.wasm.codec import DoesNotFit
from ..position import Position
from .engine import Batch, EngineName, Failure, Fought
from .native import BatchPart, NativeSimulator, build_for
from .simulator import InProcess
from .tally import Tally

_SIMULATORS_KEPT = 4


class Simulators:
    """Keeps native simulators between batches, and has Python fight what they leave."""

    def __init__(self) -> None:
        self._python = InProcess()
        self._idle: list[NativeSimulator] = []

    def take(self, position: Position) -> NativeSimulator | None:
        """None if these rules are beyond the native engine."""
        try:
            build = build_for(position)
            for simulator in reversed(self._idle):
                if simulator.build is build:
                    self._idle.remove(simulator)
                    return simulator
            return NativeSimulator(build)
        except DoesNotFit:
            return None

    def give_back(self, simulator: NativeSimulator) -> None:
        if not simulator.is_worn_out:
            self._idle = [*self._idle, simulator][-_SIMULATORS_KEPT:]

    def complete(self, batch: Batch, parts: Iterable[BatchPart]) -> Fought | Failure:
        total = Fought([], Tally())
        for part in parts:
            result = self._refought(batch, part) if isinstance(part, range) else part
            if isinstance(result, Failure):
                return result
            total += result
        return total

    def _refought(self, batch: Batch, numbers: range) -> Fought | Failure:
        (result,) = self._python.fight([replace(batch, numbers=numbers)])
        if isinstance(result, Failure):
            return result
        return Fought(result.outcomes, replace(result.tally, refought=len(numbers)))


class Unthreaded:
    name = EngineName.NATIVE

    def __init__(self) -> None:
        self._simulators = Simulators()

    def fight(self, batches: Iterable[Batch]) -> Iterator[Fought | Failure]:
        for batch in batches:
            parts: list[BatchPart] = [batch.numbers]
            if simulator := self._simulators.take(batch.position):
                parts = simulator.run(batch)
                self._simulators.give_back(simulator)
            yield self._simulators.complete(batch, parts)
