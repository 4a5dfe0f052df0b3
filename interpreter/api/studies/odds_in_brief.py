"""The odds of a command in a sentence: who may be hurt, by how much, and what may come of it."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from ...analysis.odds.distributions import FieldDistribution, Odds
from ...analysis.subjects import Missing
from ...engine.runtime.machine import Machine
from ..play.gauges import vital_field

_MOST_CLAUSES = 5


class Brief(NamedTuple):
    """`hurts` has the chance, in words, for each piece that may be."""

    sentence: str
    hurts: dict[str, str]


def _percent(chance: Fraction) -> str:
    if 0 < chance < 1 and round(100 * chance) in (0, 100):
        return "<1%" if chance < 0.5 else ">99%"
    return f"{round(100 * chance)}%"


def _losses(field: FieldDistribution) -> Iterator[tuple[Fraction, Fraction]]:
    """Each with its chance. One that has gone has lost all that it had."""
    for now in (it for it in field.now if isinstance(it, int | Fraction)):
        for value, chance in field.chances.items():
            left = 0 if value is Missing.GONE else value
            if isinstance(left, int | Fraction) and left < now:
                yield Fraction(now - left), chance


def in_brief(odds: Odds, machine: Machine) -> Brief:
    by_title = {it.title: it for it in odds.prospects}
    clauses, hurts = list[str](), {}
    for piece in machine.pieces:
        name, vital = piece.name, vital_field(machine.program, piece.kind)
        if (field := by_title.get(f"{name}.{vital}")) and (losses := [*_losses(field)]):
            hurts[name] = _percent(sum((chance for _, chance in losses), Fraction(0)))
            mean = float(sum(loss * chance for loss, chance in losses))
            amount = f"{mean:.{0 if mean >= 10 else 1}f} {vital}".replace("_", " ")
            clauses.append(f"{hurts[name]} to hurt {name}, who lose {amount} on average")
            if gone := field.chances.get(Missing.GONE):
                clauses.append(f"{_percent(gone)} {name} destroyed")
        for it in filter(None, (by_title.get(f"{name}.{each}") for each in piece.kind.shown)):
            words = ((word, p) for word, p in it.chances.items() if type(word) is str and p < 1)
            clauses += (f"{_percent(p)} {name} {word}" for word, p in words if (word,) != it.now)
    return Brief("; ".join(clauses[:_MOST_CLAUSES]), hurts)
