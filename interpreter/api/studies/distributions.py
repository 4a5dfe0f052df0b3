"""A distribution, as rows to draw or as JSON's data. What was sampled is never called certain."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import NamedTuple

from ...analysis.odds.distributions import Distribution, FieldDistribution
from ...analysis.subjects import Missing, Value, labels_of
from ...values.plain import brief
from pennon.grammar import limits

_MOST_ROWS_OF_A_FIELD = 12
_MOST_ROWS_OF_A_FORMULA = 60
_TINY = Fraction(1, 20_000)  # It rounds to 0.00%.
_TAIL_CHANCES = (_TINY, Fraction(1, 1000), Fraction(1, 100))
_SHORTEST_TAIL = 3
_LIKELY = Fraction(1, 10)  # A value with this chance keeps a row to itself.


class ChanceView(NamedTuple):
    """There is no `fraction` if it was sampled, or is too long to read."""

    label: str
    value: float
    text: str
    fraction: str


class DistributionView(NamedTuple):
    """`summary` follows the title, and `changes` is the chance that a field changes at all.

    Only one of numbers has running totals. A field that is certain has no rows.
    """

    title: str
    summary: str
    is_formula: bool
    changes: str | None
    exactly: list[ChanceView]
    at_least: list[ChanceView] | None
    at_most: list[ChanceView] | None


class _Row(NamedTuple):
    """One that lumps values together has the labels of its first and last as its `ends`."""

    label: str
    chance: Fraction
    ends: tuple[str, str] | None = None


def with_words_for_missing(chances: Distribution) -> dict[Value, Fraction]:
    """`gone` and `absent` go in brackets if the rules have a value that reads the same."""

    def word_for(missing: Missing) -> str:
        word: str = missing.value
        while word in chances:
            word = f"({word})"
        return word

    return {word_for(it) if isinstance(it, Missing) else it: p for it, p in chances.items()}


def chances_by_text(chances: Distribution) -> dict[str, Fraction]:
    """Values that are written alike share a key, so the chances always add up to 1."""
    by_text: dict[str, Fraction] = {}
    by_value = with_words_for_missing(chances)
    for value, text in labels_of(by_value, limits.TEXT_LENGTH).items():
        by_text[text] = by_text.get(text, 0) + by_value[value]
    return by_text


def percent(chance: Fraction, sampled: bool) -> str:
    if chance < _TINY:
        return "<0.01%"
    if chance <= 1 - _TINY or (chance == 1 and not sampled):
        return f"{float(chance):.2%}"
    return "~100%" if sampled else ">99.99%"


def chance_view(label: str, chance: Fraction, sampled: bool) -> ChanceView:
    is_legible = not sampled and chance.denominator < 10**18
    fraction = f"{chance.numerator}/{chance.denominator}" if is_legible else ""
    return ChanceView(label, float(chance), percent(chance, sampled), fraction)


def _numbers_in(chances: Distribution) -> dict[int | Fraction, Fraction]:
    """The chances of its values, if those that it has are all numbers."""
    numbers = {
        value: chance
        for value, chance in chances.items()
        if isinstance(value, int | Fraction) and not isinstance(value, bool)
    }
    return numbers if all(it in numbers or isinstance(it, Missing) for it in chances) else {}


def _lumped(label: str, rows: Sequence[_Row]) -> _Row:
    return _Row(
        label, sum((row.chance for row in rows), Fraction(0)), (rows[0].label, rows[-1].label)
    )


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
    if _numbers_in(chances):
        return [*_number_rows(present, most), *missing]
    if values > most + 1:
        return [*present[:most], _lumped("others", present[most:]), *missing]
    return rows


def _average(prospect: FieldDistribution, sampled: bool) -> str:
    """Nothing, unless it is a number."""
    if not (numbers := _numbers_in(prospect.chances)):
        return ""
    mean = float(sum(value * p for value, p in numbers.items()) / sum(numbers.values()))
    text = f"about {mean:.2f} on average" if sampled else f"{mean:.2f} on average"
    if len(numbers) < len(prospect.chances):
        return f"{text} if it is there"
    match prospect.now:
        case (int() | Fraction() as now,):
            return f"{text} ({mean - float(now):+.2f})"
    return text


def _summary(prospect: FieldDistribution, first: _Row, sampled: bool) -> str:
    now = "left to the opening's dice"
    for value in prospect.now:
        now = f"now {value.value if isinstance(value, Missing) else brief(value)}"
    if len(prospect.chances) > 1:
        return f"{now}, then {average}" if (average := _average(prospect, sampled)) else now
    only = f"{first.label} in every sample" if sampled else f"certain to be {first.label}"
    return f"{now}, and {only}"


def _running_totals(rows: list[_Row], end: int, sampled: bool) -> list[ChanceView]:
    """Of each row and those before it. A row of many values goes by the one at that `end`."""
    totals = zip(rows, accumulate(row.chance for row in rows), strict=True)
    return [chance_view(it.ends[end] if it.ends else it.label, p, sampled) for it, p in totals]


def distribution_view(
    prospect: FieldDistribution, is_formula: bool, sampled: bool
) -> DistributionView:
    chances = prospect.chances
    rows = _rows(chances, _MOST_ROWS_OF_A_FORMULA if is_formula else _MOST_ROWS_OF_A_FIELD)
    exactly = [chance_view(row.label, row.chance, sampled) for row in rows]
    at_least = at_most = None
    if len(numbers := _numbers_in(chances)) > 1:
        there = len(rows) - (len(chances) - len(numbers))
        at_least = _running_totals(rows[:there][::-1], 0, sampled)[::-1] + exactly[there:]
        at_most = _running_totals(rows[:there], 1, sampled) + exactly[there:]
    changes = 1 - chances.get(prospect.now[0], Fraction(0)) if prospect.now else None
    return DistributionView(
        prospect.title,
        _average(prospect, sampled) if is_formula else _summary(prospect, rows[0], sampled),
        is_formula,
        percent(changes, sampled) if changes else None,
        exactly if is_formula or len(chances) > 1 else [],
        at_least,
        at_most,
    )
