"""Shares battles out among processes. The result never depends on how many there are."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from multiprocessing.pool import AsyncResult, Pool
from typing import Self

from ..study.battles import Arena, Tally
from ..study.position import Position


@dataclass(frozen=True)
class Job:
    """Battles to fight from one position. `key` tells the positions of one study apart."""

    key: object
    position: Position
    seed: int
    numbers: range
    detailed: bool = False

    def pieces(self) -> Iterator[Job]:
        """Cut by the number of battles alone, so that sums are made in the same order."""
        size = max(min(25, len(self.numbers) // 8 + 1), min(400, len(self.numbers) // 50))
        for start in range(0, len(self.numbers), size):
            yield replace(self, numbers=self.numbers[start : start + size])


class _Fighter:
    """Keeps the arena of the latest position, since its pieces of work come in a row."""

    key: object = None
    arena: Arena

    def fight(self, job: Job) -> Tally:
        if self.key is None or self.key != job.key:
            self.key = None
            self.arena, self.key = Arena(job.position), job.key
        return self.arena.run(job.seed, job.numbers, job.detailed)


_fighter = _Fighter()  # Used only in worker processes.


def _fight_in_worker(job: Job) -> Tally:
    return _fighter.fight(job)


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """`fought` counts the battles so far, and `on_progress` is told of each increase."""

    def __init__(
        self, count: int | None = None, on_progress: Callable[[int], object] = lambda fought: None
    ) -> None:
        self.count, self.on_progress = min(count or cores(), 61), on_progress
        self.fought = 0
        self._pool: Pool | None = None
        self._fighter = _Fighter()

    def __enter__(self) -> Self:
        if self.count > 1:
            self._pool = multiprocessing.Pool(self.count, _ignore_interrupts)
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.terminate()
            self._pool.join()

    def _results(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Tally]]:
        if self._pool is None:
            yield from ((job, self._fighter.fight(job)) for job in jobs)
            return
        waiting: deque[tuple[Job, AsyncResult[Tally]]] = deque()
        for job in jobs:
            waiting.append((job, self._pool.apply_async(_fight_in_worker, (job,))))
            if len(waiting) > 4 * self.count:
                job, result = waiting.popleft()
                yield job, result.get()
        yield from ((job, result.get()) for job, result in waiting)

    def run(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Tally]]:
        """The tally of each job, in the order given."""
        for job, tally in self._results(jobs):
            self.fought += tally.battles
            self.on_progress(self.fought)
            yield job, tally
