"""What a study asks of whatever fights its battles.

A battle depends only on its position, the seed and its number. So every engine gives the same
results, however it shares out the work.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from .position import Position
from .tally import Tally


def battle_seed(seed: int, number: int) -> int:
    """What the dice of one battle are seeded with."""
    return (seed << 40) + number


def in_batches(numbers: range) -> Iterator[range]:
    """Cut by the number of battles alone, so that sums are always made in the same order."""
    size = max(min(25, len(numbers) // 8 + 1), min(400, len(numbers) // 50))
    for start in range(0, len(numbers), size):
        yield numbers[start : start + size]


@dataclass(frozen=True)
class Batch:
    """Some battles to fight. `with_pieces` asks for what became of each piece, too."""

    position: Position
    seed: int
    numbers: range
    with_pieces: bool = False


@dataclass(frozen=True)
class Fought:
    """`outcomes` has one item for each battle, in order, so that two batches can be paired."""

    outcomes: list[str]
    tally: Tally


@dataclass(frozen=True)
class Failure:
    """The first battle of a batch to go wrong. The study fights it again to find the place."""

    number: int
    message: str


class Engine(Protocol):
    def fight(self, batches: Iterable[Batch]) -> Iterator[Fought | Failure]:
        """A result for each batch, in the order given. It reads only a few batches ahead."""
