"""Plays battles out natively from one position, growing a tree of its own as it goes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ...compiler.lowering.layout import layout_of
from ...compiler.program.declarations import Program
from ...engine.backends.wasm.codec import DoesNotFit
from ...engine.backends.wasm.instance import Instance, compiled
from ...engine.backends.wasm.module import GameModule
from ...engine.backends.wasm.opening import Opening
from ...engine.backends.wasm.runner import Module
from ...engine.backends.wasm.runtime.search_tree import WIN
from ...engine.runtime.snapshot import Ref, Snapshot
from ...values.plain import text_of
from ..position import POSITIONS_KEPT
from .samples import PlayOuts, Sample

_MOST_TRAPS = 16  # In a row, before the rest are taken to fail too.


@lru_cache(POSITIONS_KEPT)
def _build(program: Program, made_up: bool) -> tuple[GameModule, Module]:
    game = GameModule(layout_of(program, searching=True), made_up=made_up)
    return game, compiled(game)


def build_for(job: PlayOuts) -> tuple[GameModule, Module]:
    """Raises `DoesNotFit` if these rules cannot be compiled."""
    try:
        return _build(job.program, job.snapshot.has_conditions and not job.program.conditions)
    except RecursionError:
        raise DoesNotFit from None


class NativeSearcher:
    """It serves any position of its build, and one thread at a time."""

    def __init__(self, game: GameModule, module: Module) -> None:
        self.instance = Instance(game, module)
        self._opened: tuple[Snapshot, Opening] | None = None
        self._stopped = False

    def stop(self) -> None:
        """From any thread. What `run` then gives is of no use."""
        self._stopped = True
        self.instance.stop()

    def run(self, job: PlayOuts) -> Sample:
        instance = self.instance
        if not self._opened or self._opened[0] is not job.snapshot:
            self._opened = job.snapshot, Opening(instance.game, instance.codec, job.snapshot)
        opening = self._opened[1]
        given = opening.attached((Ref("side", job.side), job.first))
        instance.start_search(opening.image, given, len(job.seeds))
        sample, left, traps = Sample(), job.seeds, 0
        while left and traps < _MOST_TRAPS and not self._stopped:
            count, trapped = instance.fight(left, job.rounds, with_pieces=False)
            sample += self._sample(count, failed=trapped)
            left, traps = left[count + trapped :], traps * (not count) + trapped
        return sample + Sample(failed=len(left))

    def _sample(self, count: int, failed: int) -> Sample:
        verdicts, _, results = self.instance.results(count)
        decode = self.instance.decode
        outcomes = Counter({text_of(decode(it) or ""): n for it, n in Counter(verdicts).items()})
        judged = tuple((bits >> 32) // (2 * WIN) for bits in results)
        played = sum((bits >> 32) % (2 * WIN) for bits in results)
        return Sample(
            outcomes, judged, sum(judged) - played, effort=self.instance.effort, failed=failed
        )


class Searchers:
    """Keeps them between jobs. Only one thread may take them and give them back."""

    def __init__(self) -> None:
        self._idle: list[NativeSearcher] = []

    def take(self, job: PlayOuts) -> NativeSearcher:
        game, module = build_for(job)
        mine = next((it for it in reversed(self._idle) if it.instance.game is game), None)
        if not mine:
            return NativeSearcher(game, module)
        self._idle.remove(mine)
        return mine

    def give_back(self, searcher: NativeSearcher) -> None:
        if not searcher.instance.is_crowded:
            self._idle = [*self._idle, searcher][-POSITIONS_KEPT:]

    def run(self, jobs: Sequence[PlayOuts]) -> list[Sample]:
        samples = []
        for job in jobs:
            samples.append((searcher := self.take(job)).run(job))
            self.give_back(searcher)
        return samples
