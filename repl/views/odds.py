"""Distributions, as bars. What was sampled is never called certain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import NamedTuple

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from .status import grid
from pennon.interpreter.api.studies.study import (
    Distribution,
    FieldDistribution,
    Missing,
    Odds,
    labels_of,
    with_words_for_missing,
)
from pennon.interpreter.values.plain import brief

_MOST_ROWS_OF_A_FIELD = 12
_MOST_ROWS_OF_A_FORMULA = 60
_TINY = Fraction(1, 20_000)  # It rounds to 0.00%.
_TAIL_CHANCES = (_TINY, Fraction(1, 1000), Fraction(1, 100))
_SHORTEST_TAIL = 3
_LIKELY = Fraction(1, 10)  # A value with this chance keeps a row to itself.


class BarRow(NamedTuple):
    """One that lumps values together has the labels of its first and last as its `ends`."""

    label: str
    chance: Fraction
    ends: tuple[str, str] | None = None


def bar(share: float, width: int = 30) -> Text:
    whole, eighths = divmod(round(share * width * 8), 8)
    return Text("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), "cyan")


def percent(chance: Fraction, sampled: bool) -> str:
    if chance < _TINY:
        return "<0.01%"
    if chance <= 1 - _TINY or (chance == 1 and not sampled):
        return f"{float(chance):.2%}"
    return "~100%" if sampled else ">99.99%"


def fraction(chance: Fraction) -> str:
    """Nothing, if it is too long to read."""
    return f"{chance.numerator}/{chance.denominator}" if chance.denominator < 10**18 else ""


def numbers_in(chances: Distribution) -> dict[int | Fraction, Fraction]:
    """The chances of its values, if those that it has are all numbers."""
    numbers = {
        value: chance
        for value, chance in chances.items()
        if isinstance(value, int | Fraction) and not isinstance(value, bool)
    }
    return numbers if all(it in numbers or isinstance(it, Missing) for it in chances) else {}


def _lumped(label: str, rows: Sequence[BarRow]) -> BarRow:
    return BarRow(
        label, sum((row.chance for row in rows), Fraction(0)), (rows[0].label, rows[-1].label)
    )


def _tail_length(rows: Sequence[BarRow], chance: Fraction) -> int:
    """How many of the first rows have less than that chance between them."""
    totals = accumulate(row.chance for row in rows)
    length = next((n for n, total in enumerate(totals) if total >= chance), 0)
    return length if length >= _SHORTEST_TAIL else 0


def _tails_apart(
    rows: list[BarRow], chance: Fraction
) -> tuple[list[BarRow], list[BarRow], list[BarRow]]:
    start, end = _tail_length(rows, chance), len(rows) - _tail_length(rows[::-1], chance)
    low, high = rows[:start], rows[end:]
    return (
        [_lumped(f"{low[-1].label} or less", low)] if low else [],
        rows[start:end],
        [_lumped(f"{high[0].label} or more", high)] if high else [],
    )


def _in_ranges(rows: list[BarRow], most: int) -> Iterator[BarRow]:
    size = -(-len(rows) // most)
    for likely, neighbours in groupby(rows, lambda row: row.chance >= _LIKELY):
        run, step = list(neighbours), 1 if likely else size
        for start in range(0, len(run), step):
            group = run[start : start + step]
            label = f"{group[0].label} to {group[-1].label}"
            yield _lumped(label, group) if len(group) > 1 else group[0]


def _number_rows(rows: list[BarRow], most: int) -> list[BarRow]:
    """The unlikely ends are lumped first. Only if that is not enough is the rest put in ranges."""
    for chance in _TAIL_CHANCES:
        low, middle, high = _tails_apart(rows, chance)
        if len(middle) <= most:
            return [*low, *middle, *high]
    return [*low, *_in_ranges(middle, most), *high]


def _rows(chances: Distribution, most: int) -> list[BarRow]:
    by_value = with_words_for_missing(chances)
    rows = [BarRow(label, by_value[value]) for value, label in labels_of(by_value).items()]
    values = sum(not isinstance(it, Missing) for it in chances)
    present, missing = rows[:values], rows[values:]
    if numbers_in(chances):
        return [*_number_rows(present, most), *missing]
    if values > most + 1:
        return [*present[:most], _lumped("others", present[most:]), *missing]
    return rows


def _bars(rows: list[BarRow], sampled: bool, with_fractions: bool) -> Table:
    table = grid("", "", "", "", right=(0, 1))
    for label, chance, _ in rows:
        table.add_row(
            Text(f"  {label}"),
            Text(percent(chance, sampled)),
            bar(float(chance), 24),
            Text(fraction(chance) if with_fractions and not sampled else "", "dim"),
        )
    return table


def _average(prospect: FieldDistribution, sampled: bool) -> str:
    """Nothing, unless it is a number."""
    if not (numbers := numbers_in(prospect.chances)):
        return ""
    mean = float(sum(value * p for value, p in numbers.items()) / sum(numbers.values()))
    text = f"about {mean:.2f} on average" if sampled else f"{mean:.2f} on average"
    if len(numbers) < len(prospect.chances):
        return f"{text} if it is there"
    match prospect.now:
        case (int() | Fraction() as now,):
            return f"{text} ({mean - float(now):+.2f})"
    return text


def rows_of(prospect: FieldDistribution, is_formula: bool) -> list[BarRow]:
    return _rows(prospect.chances, _MOST_ROWS_OF_A_FORMULA if is_formula else _MOST_ROWS_OF_A_FIELD)


def summary_of(prospect: FieldDistribution, is_formula: bool, sampled: bool) -> str:
    """What follows its title."""
    average = _average(prospect, sampled)
    if is_formula:
        return average
    now = "left to the opening's dice"
    for value in prospect.now:
        now = f"now {value.value if isinstance(value, Missing) else brief(value)}"
    if len(prospect.chances) > 1:
        return f"{now}, then {average}" if average else now
    only = rows_of(prospect, is_formula)[0].label
    return f"{now}, and {only} in every sample" if sampled else f"{now}, and certain to be {only}"


def _prospect_view(
    prospect: FieldDistribution, is_formula: bool, sampled: bool
) -> Iterator[RenderableType]:
    summary = summary_of(prospect, is_formula, sampled)
    yield Text.assemble((prospect.title, "bold"), f": {summary}" if summary else "")
    if is_formula or len(prospect.chances) > 1:
        yield _bars(rows_of(prospect, is_formula), sampled, with_fractions=is_formula)


def sampled_formula_view(formula: str, shares: Distribution) -> Iterator[RenderableType]:
    return _prospect_view(FieldDistribution(formula, shares), is_formula=True, sampled=True)


def shown_prospects(odds: Odds) -> list[FieldDistribution]:
    return [it for it in odds.prospects if it.shown] or odds.prospects


def odds_view(odds: Odds) -> Iterator[RenderableType]:
    sampled = bool(odds.samples)
    for prospect in shown_prospects(odds):
        yield from _prospect_view(prospect, odds.formula is not None, sampled)
    if not odds.prospects:
        yield Text("It changed nothing in any sample." if sampled else "It changes nothing.")
    yield from (Text(note, "yellow") for note in odds.notes)
    if odds.refused:
        often = percent(odds.refused, sampled)
        yield Text(f"The command is refused, and changes nothing, {often} of the time.", "yellow")
    if sampled:
        yield Text(f"Sampled {odds.samples:,} times: exact odds would take too long.", "yellow")
        margin = f"Each chance is within {odds.margin * 100:.1f} points, with 95% confidence."
        yield Text(f"{margin} Rare results may be missing.", "yellow")
