"""The native engine: threads fight in WebAssembly, and Python fights again what they leave."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING

from ..analysis.search.play_outs import NativeSearcher, Searchers
from ..analysis.search.samples import PlayOuts, Sample
from ..analysis.simulation.engine import Batch, EngineName, Failure, Fought
from ..analysis.simulation.native import BatchPart, NativeSimulator, Simulators
from ..engine.backends.wasm.in_wasmtime import address_cap

if TYPE_CHECKING:
    from .workers import Workers

_MOST_THREADS = 16
_WORTH_SHARING, _SHARES_A_WORKER = 32, 4  # Of the battles in a batch that are left to Python.
# Under a cap, a thread and a simulator each reserve some 70 MB of addresses, and use few of them.
_ADDRESSES_A_THREAD = 400 << 20


def _most_threads() -> int:
    cap = address_cap()
    if cap is None:
        return _MOST_THREADS
    return min(_MOST_THREADS, max(1, cap // _ADDRESSES_A_THREAD))


def _divided(part: BatchPart, size: int) -> Sequence[BatchPart]:
    if not isinstance(part, range):
        return [part]
    return [part[start : start + size] for start in range(0, len(part), size)]


class Threads:
    """Only the caller's thread hands simulators out and takes them back, so nothing is locked."""

    name = EngineName.NATIVE

    def __init__(self, jobs: int) -> None:
        self._count = min(jobs, _most_threads())
        self._pool = ThreadPoolExecutor(self._count)
        self._simulators, self._searchers = Simulators(), Searchers()
        self._busy: dict[Future[list[BatchPart]], NativeSimulator] = {}
        self._workers: Workers | None = None

    def fight(self, batches: Iterable[Batch]) -> Iterator[Fought | Failure]:
        underway: deque[tuple[Batch, Future[list[BatchPart]]]] = deque()
        for batch in batches:
            underway.append((batch, self._start(batch)))
            if len(underway) > self._count:
                yield self._finish(*underway.popleft())
        while underway:
            yield self._finish(*underway.popleft())

    def _start(self, batch: Batch) -> Future[list[BatchPart]]:
        if not (simulator := self._simulators.take(batch.position)):
            return self._pool.submit(list[BatchPart], [batch.numbers])
        future = self._pool.submit(simulator.run, batch)
        self._busy[future] = simulator
        return future

    def _finish(self, batch: Batch, future: Future[list[BatchPart]]) -> Fought | Failure:
        parts = future.result()
        if simulator := self._busy.pop(future, None):
            self._simulators.give_back(simulator)
        left = sum(len(it) for it in parts if isinstance(it, range))
        if self._count == 1 or left < _WORTH_SHARING:
            return self._simulators.complete(batch, parts)
        from .workers import Workers  # Slow to import.

        self._workers = self._workers or Workers(self._count)
        size = max(1, left // (_SHARES_A_WORKER * self._count))
        shares = [share for part in parts for share in _divided(part, size)]
        return self._simulators.complete(batch, shares, self._workers)

    def play_out(self, jobs: Sequence[PlayOuts]) -> list[Sample]:
        samples: dict[int, Sample] = {}
        running: dict[Future[Sample], tuple[int, NativeSearcher]] = {}
        waiting = deque(enumerate(jobs))
        try:
            while waiting or running:
                while waiting and len(running) < self._count:
                    number, job = waiting.popleft()
                    searcher = self._searchers.take(job)
                    running[self._pool.submit(searcher.run, job)] = number, searcher
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    number, searcher = running.pop(future)
                    samples[number] = future.result()
                    self._searchers.give_back(searcher)
        finally:
            for _, searcher in running.values():
                searcher.stop()
        return [samples[number] for number in range(len(jobs))]

    def close(self) -> None:
        for simulator in self._busy.values():
            simulator.stop()
        self._pool.shutdown(cancel_futures=True)
        if self._workers:
            self._workers.close()
