"""What a study asks of whatever fights its battles.

A battle depends only on its position, the seed and its number. So every engine gives the same
results, however it shares out the work.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from ..position import Position
from .tally import Tally


def battle_seed(seed: int, number: int) -> int:
    """What the dice of one battle are seeded with."""
    return (seed << 40) + number


class EngineName(StrEnum):
    NATIVE = "native"
    PYTHON = "python"


_LARGEST_BATCH = {EngineName.NATIVE: 2000, EngineName.PYTHON: 400}


def in_batches(numbers: range, engine: EngineName) -> Iterator[range]:
    """They start small, so that there is soon something to show, and end small, to end together."""
    start = 0
    while start < len(numbers):
        size = max(8, min(_LARGEST_BATCH[engine], start // 2, (len(numbers) - start) // 4))
        yield numbers[start : start + size]
        start += size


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

    def __add__(self, later: Fought) -> Fought:
        return Fought(self.outcomes + later.outcomes, self.tally + later.tally)


@dataclass(frozen=True)
class Failure:
    """The first battle of a batch to go wrong. The study fights it again to find the place."""

    number: int
    message: str


class Engine(Protocol):
    name: EngineName

    def fight(self, batches: Iterable[Batch]) -> Iterator[Fought | Failure]:
        """A result for each batch, in the order given. It reads only a few batches ahead."""
