"""Plays battles out natively from one position, growing a tree of its own as it goes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf, sqrt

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

_MOST_TRAPS = 16  # In a row, before the rest are taken to fail too.

NamedMove = (
    tuple[object, ...] | None
)  # An action's name and its detached arguments. None is `done`.


@dataclass(frozen=True)
class PlayOuts:
    """One for each seed, for a `side`. Each starts with the move in `first`, if there is one."""

    program: Program
    snapshot: Snapshot
    side: str
    first: tuple[NamedMove, ...]
    seeds: range
    rounds: int


@dataclass(frozen=True)
class Sample:
    """How some play-outs ended. A win is worth about 1, a draw a half, and anything else nothing.

    `gain` is the part of their `worth` that was put in place of what the tree's trials came to.
    `effort` measures their work, and is the same on every machine. `failed` counts those that
    a rule went wrong in, or that had a number too large for the native engine.
    """

    outcomes: Counter[str] = field(default_factory=Counter)
    worth: float = 0
    squares: float = 0
    gain: float = 0
    effort: int = 0
    failed: int = 0

    @property
    def count(self) -> int:
        return self.outcomes.total()

    @property
    def mean(self) -> float:
        return self.worth / self.count if self.count else -1

    @property
    def error(self) -> float:
        """The standard error of the mean, were they independent."""
        if self.count < 2:
            return inf
        return sqrt(max(0, self.squares / self.count - self.mean**2) / (self.count - 1))

    def __add__(self, other: Sample) -> Sample:
        return Sample(
            *(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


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
        return sample + Sample(effort=instance.effort, failed=len(left))

    def _sample(self, count: int, failed: int) -> Sample:
        verdicts, _, results = self.instance.results(count)
        decode, worths = self.instance.decode, Counter(results)
        outcomes = Counter({text_of(decode(it) or ""): n for it, n in Counter(verdicts).items()})
        worth = squares = gain = 0.0
        for bits, n in sorted(worths.items()):
            judged, played = divmod(bits >> 32, 2 * WIN)
            worth, squares = worth + n * judged / WIN, squares + n * (judged / WIN) ** 2
            gain += n * (judged - played) / WIN
        return Sample(outcomes, worth, squares, gain, failed=failed)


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
