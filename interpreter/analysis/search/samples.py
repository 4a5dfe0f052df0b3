"""What a search asks of an engine, and what it gets back."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from math import inf, sqrt

from ...compiler.program.declarations import Program
from ...engine.runtime.snapshot import Snapshot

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
