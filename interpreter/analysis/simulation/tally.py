"""Totals over many battles. Their size does not grow with the number of battles."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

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
    and `refought` is how many battles the native engine handed back to Python.
    """

    outcomes: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    pieces: dict[str, PieceTally] = field(default_factory=dict)
    pieces_left_out: bool = False
    values: Counter[SubjectValue] = field(default_factory=Counter)
    actions: frozenset[str] = frozenset()
    refought: int = 0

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
        )
