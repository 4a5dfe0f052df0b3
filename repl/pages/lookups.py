"""A game's own look-up tables, as the rulebook prints them."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import groupby

from .document import Grid
from .outline import Outline
from .styled import Text, heading_for, plain_series, spaced, spoken
from pennon.grammar import nodes
from pennon.interpreter.compiler.program.tables import Row, Table
from pennon.interpreter.compiler.program.types import Type, Words
from pennon.interpreter.values.numbers import Ratio, number_text
from pennon.interpreter.values.plain import text_of

_MOST_COLUMNS = 8
_MOST_FACES = 20


def _key(key: nodes.Key) -> str:
    def written(number: Fraction) -> str:
        """Odds of 3/2 are not read as 1.5."""
        as_odds = "/" in key.span.text and (number.denominator > 1 or key.high in (None, key.low))
        return f"{number.numerator}/{number.denominator}" if as_odds else number_text(number)

    low, high = ("" if end is None else written(end) for end in (key.low, key.high))
    if key.form == "each":
        return f"each further {low}" if low else "each doubling"
    if key.form != "range":
        return spoken(key.word) if key.form == "word" else key.word or key.form
    if key.over or key.under:
        bottom = low and (f"over {low}" if key.over else f"{low} or more")
        top = high and (f"under {high}" if key.under else f"{high} or less")
        return " and ".join(filter(None, (bottom, top)))
    if not (low and high):
        return f"{low} or more" if low else f"{high} or less"
    return low if low == high else f"{low}{' to ' if key.low and key.low < 0 else '–'}{high}"


def _labels(keys: list[nodes.Key]) -> list[list[str]]:
    """What each key covers along one edge of a grid. Ranges that are cut unalike are spelt out."""
    ends = {(key.low, key.high) for key in keys}
    bounded = [(low, high) for low, high in ends if low is not None and high is not None]
    spans = [range(int(low), int(high) + 1) for low, high in bounded]
    whole = len(bounded) == len(ends) and all(end.denominator == 1 for it in bounded for end in it)
    whole = whole and not any(key.over or key.under for key in keys)
    few = whole and max(it.stop for it in spans) - min(it.start for it in spans) <= _MOST_FACES
    if few and sum(map(len, spans)) > len(set().union(*spans)):
        return [list(map(str, range(int(key.low or 0), int(key.high or 0) + 1))) for key in keys]
    return [[_key(key)] for key in keys]


def _crossed(table: Table, results: Callable[[Row], list[Text]]) -> Grid | None:
    """Two keys crossed, if every pair has its result and the columns are few."""
    if (len(table.keys), len(table.results)) != (2, 1):
        return None
    if any(key.form == "otherwise" for row in table.rows for key in row.keys):
        return None
    lefts, tops = (_labels([row.keys[at] for row in table.rows]) for at in (0, 1))
    cells = {
        (down, across): results(row)[0]
        for row, left, top in zip(table.rows, lefts, tops, strict=True)
        for down in left
        for across in top
    }
    downs, acrosses = (list(dict.fromkeys(labels)) for labels in zip(*cells, strict=True))
    if len(cells) < len(downs) * len(acrosses) or not 1 < len(acrosses) <= _MOST_COLUMNS:
        return None
    down_name, across_name = map(heading_for, table.keys)
    headings = [down_name, f"{across_name} {acrosses[0]}", *acrosses[1:]]
    return Grid(headings, [[it, *(cells[it, top] for top in acrosses)] for it in downs], "lookup")


def _result(value: object, type_: Type, is_increase: bool) -> str:
    text = text_of(value)
    if is_increase and isinstance(value, int | Ratio) and value >= 0:
        return f"+{text}"
    return spoken(text) if isinstance(type_, Words) else text


def lookup_grid(table: Table, outline: Outline) -> Grid:
    def results(row: Row) -> list[Text]:
        texts: list[Text] = [
            _result(value, type_, is_increase=row is table.onward)
            for value, type_ in zip(row.results, table.result_types, strict=True)
        ]
        if row.span.source != table.span.source:
            texts[-1] = spaced(texts[-1], outline.mark([row.span]))
        return texts

    if grid := _crossed(table, results):
        return grid
    rows = []
    for _, group in groupby(filter(None, (*table.rows, table.onward)), key=lambda row: row.span):
        alike = list(group)  # A key such as `hill or woods` makes a row for each.
        columns = zip(*(map(_key, row.keys) for row in alike), strict=True)
        keys = [plain_series(dict.fromkeys(column), "or") for column in columns]
        rows.append([*keys, *results(alike[0])])
    headings = [heading_for(name) for name in (*table.keys, *table.results)]
    return Grid(headings, rows, "lookup")
