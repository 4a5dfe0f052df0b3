"""What a search asks of an engine, and what it gets back."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, fields
from functools import cached_property
from operator import mul, sub

from ...compiler.program.declarations import Program
from ...engine.backends.wasm.runtime.search_tree import WIN
from ...engine.runtime.snapshot import Snapshot

# An action's name and its detached arguments. None is `done`.
NamedMove = tuple[object, ...] | None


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
    """How some play-outs ended. A win is worth about `WIN`, a draw half that, and the rest nothing.

    `worths` are in the order of their seeds, and `gain` is the part of their sum that was put in
    place of what the tree's trials came to. `effort` measures their work, and is the same on every
    machine. `failed` counts those that a rule went wrong in, or that had too large a number.
    """

    outcomes: Counter[str] = field(default_factory=Counter)
    worths: tuple[int, ...] = ()
    gain: int = 0
    effort: int = 0
    failed: int = 0

    @property
    def count(self) -> int:
        return len(self.worths)

    @cached_property
    def mean(self) -> float:
        return sum(self.worths) / self.count if self.count else -1

    def chance_of(self, side: str) -> float:
        """Of winning, for the side that searched."""
        return min(1.0, max(0.0, (self.outcomes[side] + self.gain / WIN) / self.count))

    def is_better(self, other: Sample, errors: float) -> bool:
        """By so many standard errors, in the play-outs that they had on the same dice."""
        leads = [*map(sub, self.worths, other.worths)]
        total, count = sum(leads), len(leads)
        spread = count * sum(map(mul, leads, leads)) - total**2
        return total > 0 and total**2 * (count - 1) > errors**2 * spread

    def __add__(self, other: Sample) -> Sample:
        return Sample(*(getattr(self, it.name) + getattr(other, it.name) for it in fields(self)))
