"""Distributions, as bars. What was sampled is never called certain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import NamedTuple

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ...interpreter.api.study import (
    Distribution,
    Missing,
    Odds,
    Prospect,
    labels_of,
    with_words_for_missing,
)
from ...interpreter.values.plain import brief
from .status import grid

_MOST_ROWS_OF_A_FIELD = 12
_MOST_ROWS_OF_A_FORMULA = 60
_TINY = Fraction(1, 20_000)  # It rounds to 0.00%.
_TAIL_CHANCES = (_TINY, Fraction(1, 1000), Fraction(1, 100))
_SHORTEST_TAIL = 3
_LIKELY = Fraction(1, 10)  # A value with this chance keeps a row to itself.


class _Row(NamedTuple):
    label: str
    chance: Fraction


def bar(share: float, width: int = 30) -> Text:
    whole, eighths = divmod(round(share * width * 8), 8)
    return Text("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), "cyan")


def _percent(chance: Fraction, sampled: bool) -> str:
    if chance < _TINY:
        return "<0.01%"
    if chance <= 1 - _TINY or (chance == 1 and not sampled):
        return f"{float(chance):.2%}"
    return "~100%" if sampled else ">99.99%"


def _numbers(chances: Distribution) -> dict[int | Fraction, Fraction]:
    """The chances of its values, if those that it has are all numbers."""
    numbers = {
        value: chance
        for value, chance in chances.items()
        if isinstance(value, int | Fraction) and not isinstance(value, bool)
    }
    return numbers if all(it in numbers or isinstance(it, Missing) for it in chances) else {}


def _lumped(label: str, rows: Sequence[_Row]) -> _Row:
    return _Row(label, sum((row.chance for row in rows), Fraction(0)))


def _tail_length(rows: Sequence[_Row], chance: Fraction) -> int:
    """How many of the first rows have less than that chance between them."""
    totals = accumulate(row.chance for row in rows)
    length = next((n for n, total in enumerate(totals) if total >= chance), 0)
    return length if length >= _SHORTEST_TAIL else 0


def _tails_apart(rows: list[_Row], chance: Fraction) -> tuple[list[_Row], list[_Row], list[_Row]]:
    start, end = _tail_length(rows, chance), len(rows) - _tail_length(rows[::-1], chance)
    low, high = rows[:start], rows[end:]
    return (
        [_lumped(f"{low[-1].label} or less", low)] if low else [],
        rows[start:end],
        [_lumped(f"{high[0].label} or more", high)] if high else [],
    )


def _in_ranges(rows: list[_Row], most: int) -> Iterator[_Row]:
    size = -(-len(rows) // most)
    for likely, neighbours in groupby(rows, lambda row: row.chance >= _LIKELY):
        run, step = list(neighbours), 1 if likely else size
        for start in range(0, len(run), step):
            group = run[start : start + step]
            label = f"{group[0].label} to {group[-1].label}"
            yield _lumped(label, group) if len(group) > 1 else group[0]


def _number_rows(rows: list[_Row], most: int) -> list[_Row]:
    """The unlikely ends are lumped first. Only if that is not enough is the rest put in ranges."""
    for chance in _TAIL_CHANCES:
        low, middle, high = _tails_apart(rows, chance)
        if len(middle) <= most:
            return [*low, *middle, *high]
    return [*low, *_in_ranges(middle, most), *high]


def _rows(chances: Distribution, most: int) -> list[_Row]:
    by_value = with_words_for_missing(chances)
    rows = [_Row(label, by_value[value]) for value, label in labels_of(by_value).items()]
    values = sum(not isinstance(it, Missing) for it in chances)
    present, missing = rows[:values], rows[values:]
    if _numbers(chances):
        return [*_number_rows(present, most), *missing]
    if values > most + 1:
        return [*present[:most], _lumped("others", present[most:]), *missing]
    return rows


def _bars(rows: list[_Row], sampled: bool, with_fractions: bool) -> Table:
    table = grid("", "", "", "", right=(0, 1))
    for label, chance in rows:
        readable = with_fractions and not sampled and chance.denominator < 10**18
        table.add_row(
            Text(f"  {label}"),
            Text(_percent(chance, sampled)),
            bar(float(chance), 24),
            Text(f"{chance.numerator}/{chance.denominator}" if readable else "", "dim"),
        )
    return table


def _average(prospect: Prospect, sampled: bool) -> str:
    """Nothing, unless it is a number."""
    if not (numbers := _numbers(prospect.chances)):
        return ""
    mean = float(sum(value * p for value, p in numbers.items()) / sum(numbers.values()))
    text = f"about {mean:.2f} on average" if sampled else f"{mean:.2f} on average"
    if len(numbers) < len(prospect.chances):
        return f"{text} if it is there"
    match prospect.now:
        case (int() | Fraction() as now,):
            return f"{text} ({mean - float(now):+.2f})"
    return text


def _formula_view(prospect: Prospect, sampled: bool) -> Iterator[RenderableType]:
    average = _average(prospect, sampled)
    yield Text.assemble((prospect.title, "bold"), f": {average}" if average else "")
    yield _bars(_rows(prospect.chances, _MOST_ROWS_OF_A_FORMULA), sampled, with_fractions=True)


def sampled_formula_view(formula: str, shares: Distribution) -> Iterator[RenderableType]:
    return _formula_view(Prospect(formula, shares), sampled=True)


def _field_view(prospect: Prospect, sampled: bool) -> Iterator[RenderableType]:
    now = "left to the opening's dice"
    for value in prospect.now:
        now = f"now {value.value if isinstance(value, Missing) else brief(value)}"
    heading = Text.assemble((prospect.title, "bold"), f": {now}")
    rows = _rows(prospect.chances, _MOST_ROWS_OF_A_FIELD)
    if len(prospect.chances) == 1:
        only = rows[0].label
        yield heading + (
            f", and {only} in every sample" if sampled else f", and certain to be {only}"
        )
        return
    average = _average(prospect, sampled)
    yield heading + (f", then {average}" if average else "")
    yield _bars(rows, sampled, with_fractions=False)


def odds_view(odds: Odds) -> Iterator[RenderableType]:
    sampled = bool(odds.samples)
    view = _field_view if odds.formula is None else _formula_view
    for prospect in [it for it in odds.prospects if it.shown] or odds.prospects:
        yield from view(prospect, sampled)
    if not odds.prospects:
        yield Text("It changed nothing in any sample." if sampled else "It changes nothing.")
    yield from (Text(note, "yellow") for note in odds.notes)
    if odds.unused:
        yield Text(f"Never used: {', '.join(odds.unused)}", "yellow")
    if odds.refused:
        often = _percent(odds.refused, sampled)
        yield Text(f"The command is refused, and changes nothing, {often} of the time.", "yellow")
    if sampled:
        yield Text(f"Sampled {odds.samples:,} times: exact odds would take too long.", "yellow")
        margin = f"Each chance is within {odds.margin * 100:.1f} points, with 95% confidence."
        yield Text(f"{margin} Rare results may be missing.", "yellow")
