"""What a study asks of whatever fights its battles.

A battle depends only on its position, the seed and its number. So every engine gives the same
results, however it shares out the work. Its totals do not grow with the number of battles.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from ..position import Position
from ..search.samples import PlayOuts, Sample
from ..subjects import SubjectValue
from pennon.grammar import limits

# How a battle ended is the name of the side that won, or one of these. No side has either name.
DRAW = "draw"
UNFINISHED = ""

# Totals are whole numbers of a very small unit, so that the order of adding makes no difference.
_UNIT_BITS, _MEAN_BITS = 256, 128


def in_units(numerator: int, denominator: int) -> int:
    return (numerator << _UNIT_BITS) // denominator


@dataclass(frozen=True)
class PieceTally:
    """What became of the pieces of one name.

    It took part in `entered` battles, and was still there at the end of `stayed`. By field,
    `totals` adds up the numbers that it ended with, `counted` says how many those were, `words`
    counts anything else, and `failed` counts the times that the field's formula failed.
    """

    entered: int = 0
    stayed: int = 0
    totals: dict[str, int] = field(default_factory=dict)
    counted: Counter[str] = field(default_factory=Counter)
    words: Counter[tuple[str, str]] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)

    @property
    def means(self) -> dict[str, float]:
        """What was lost to the unit lies far below what is kept here."""
        lost = 1 << _UNIT_BITS - _MEAN_BITS
        return {
            name: (total + lost // 2) // lost / (self.counted[name] << _MEAN_BITS)
            for name, total in self.totals.items()
        }

    def __add__(self, other: PieceTally) -> PieceTally:
        sums = {name: self.totals.get(name, 0) + total for name, total in other.totals.items()}
        return PieceTally(
            self.entered + other.entered,
            self.stayed + other.stayed,
            self.totals | sums,
            self.counted + other.counted,
            self.words + other.words,
            self.failed + other.failed,
        )


@dataclass(frozen=True)
class Tally:
    """Rules can make up names without end. `pieces_left_out` says that later ones were dropped.

    `values` counts those of the position's formula, `actions` names all that were carried out,
    and `refought` is how many battles the native engine handed back to Python. Where a side that
    searches could choose among actions, `offered` counts those, and `taken` the ones that it chose.
    """

    outcomes: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    pieces: dict[str, PieceTally] = field(default_factory=dict)
    pieces_left_out: bool = False
    values: Counter[SubjectValue] = field(default_factory=Counter)
    actions: frozenset[str] = frozenset()
    refought: int = 0
    offered: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    failed_play_outs: int = 0
    effort: int = field(default=0, compare=False)  # The turns of native loops.

    @property
    def battles(self) -> int:
        return self.outcomes.total()

    def __add__(self, other: Tally) -> Tally:
        pieces, left_out = dict(self.pieces), self.pieces_left_out or other.pieces_left_out
        for name, more in other.pieces.items():
            if name in pieces:
                pieces[name] += more
            elif len(pieces) < limits.PIECES:
                pieces[name] = more
            else:
                left_out = True
        return Tally(
            self.outcomes + other.outcomes,
            self.rounds + other.rounds,
            pieces,
            left_out,
            self.values + other.values,
            self.actions | other.actions,
            self.refought + other.refought,
            self.offered + other.offered,
            self.taken + other.taken,
            self.failed_play_outs + other.failed_play_outs,
            self.effort + other.effort,
        )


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

    def play_out(self, jobs: Sequence[PlayOuts]) -> list[Sample]:
        """For a search. Raises `DoesNotFit` unless the rules can be run natively."""
