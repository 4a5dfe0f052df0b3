"""An engine that shares battles out among processes, and leaves none of them behind.

Each worker has a pipe of its own, and is sent a batch only when it is idle. No lock or queue is
shared, so a worker may die or be killed at any moment without leaving anyone waiting. The standard
library's pools do share them, and can hang when that happens.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait

from ..analysis.position import POSITIONS_KEPT
from ..analysis.search.samples import PlayOuts, Sample
from ..analysis.simulation.engine import Batch, EngineName, Failure, Fought
from ..analysis.simulation.simulator import Simulator, simulator_for
from ..engine.backends.wasm.codec import DoesNotFit
from pennon.grammar.diagnostics import Code, PennonError, problem

_MOST_WORKERS = 61  # Windows can wait for no more.
_BATCHES_AHEAD = 4  # For each worker, past the oldest batch that is unfinished.


class Workers:
    """They are started as they are needed."""

    name = EngineName.PYTHON

    def __init__(self, most: int) -> None:
        self._most = min(most, _MOST_WORKERS)
        self._processes: list[multiprocessing.Process] = []
        self._idle: list[Connection] = []
        self._busy: dict[Connection, int] = {}  # The place of each one's batch in the order.
        self._pickled = lru_cache(POSITIONS_KEPT)(pickle.dumps)

    def play_out(self, jobs: Sequence[PlayOuts]) -> list[Sample]:
        raise DoesNotFit

    def fight(self, batches: Iterable[Batch]) -> Iterator[Fought | Failure]:
        unsent, sent, given = iter(batches), 0, 0
        finished: dict[int, Fought | Failure] = {}
        while True:
            while (
                len(self._busy) < self._most
                and sent - given < _BATCHES_AHEAD * self._most
                and (batch := next(unsent, None))
            ):
                self._send(batch, sent)
                sent += 1
            if given in finished:
                yield finished.pop(given)
                given += 1
            elif self._busy:
                finished.update(self._receive())
            else:
                return

    def _send(self, batch: Batch, place: int) -> None:
        pipe = self._idle.pop() if self._idle else self._start()
        self._busy[pipe] = place
        try:
            pipe.send((self._pickled(batch.position), batch.seed, batch.numbers, batch.with_pieces))
        except OSError:
            raise _worker_lost() from None

    def _receive(self) -> Iterator[tuple[int, Fought | Failure]]:
        ready = wait(self._busy)
        for pipe in [pipe for pipe in self._busy if pipe in ready]:
            try:
                result = pipe.recv()
            except (EOFError, OSError):
                raise _worker_lost() from None
            self._idle.append(pipe)
            yield self._busy.pop(pipe), result

    def _start(self) -> Connection:
        ours, theirs = multiprocessing.Pipe()
        process = multiprocessing.Process(target=_serve, args=(theirs,), daemon=True)
        # Only the worker keeps its end open, so that its death closes the pipe.
        with theirs, _interrupts_held():
            process.start()
            self._processes.append(process)
        return ours

    def close(self) -> None:
        with _interrupts_held():
            for process in self._processes:
                process.kill()
            for process in self._processes:
                process.join()
            for pipe in (*self._idle, *self._busy):
                pipe.close()


def _worker_lost() -> PennonError:
    title = "a process that was fighting battles stopped unexpectedly"
    hint = "it may have been killed, or run out of memory; `--jobs 1` needs no other process"
    return problem(Code.WORKER_LOST, title, hint=hint)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C waits until this is over. A process that is started meanwhile never hears it."""
    if sys.platform == "win32":
        yield
        return
    if multiprocessing.get_start_method() != "fork":
        resource_tracker.ensure_running()  # Starting it later would let Ctrl-C through.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# In a worker


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        while True:
            position, seed, numbers, with_pieces = pipe.recv()
            pipe.send(_simulator(position).run(seed, numbers, with_pieces))
    except (EOFError, OSError):
        return  # The parent has gone.


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, and a batch may take long."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


@lru_cache(POSITIONS_KEPT)
def _simulator(position: bytes) -> Simulator:
    return simulator_for(pickle.loads(position))
