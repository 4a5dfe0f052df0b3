"""Checked tables, and finding the row for a key."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import NamedTuple, cast

from ...values.fault import Fault
from ...values.numbers import Number, Ratio, ceil, exact, quotient
from ...values.plain import Value, brief
from .types import RowOf, Type
from pennon.grammar import limits, nodes
from pennon.grammar.source import Span

_MOST_REMEMBERED_KEYS = 10_000


@dataclass(frozen=True)
class Row:
    span: Span
    keys: tuple[nodes.Key, ...]
    results: tuple[Value, ...]


@dataclass(eq=False, repr=False)
class Table:
    """`rows` are in file order; `onward` is the `each` row that continues the table.

    A key's type is `NOTHING` if every row has `otherwise` for it, and then any value will do.
    """

    name: str
    span: Span
    description: str
    keys: list[str]
    results: list[str]
    key_types: list[Type] = field(default_factory=list)
    result_types: list[Type] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    onward: Row | None = None

    @property
    def type(self) -> Type:
        return self.result_types[0] if len(self.results) == 1 else RowOf(self)

    @cached_property
    def answers(self) -> _Answers:
        return _Answers(self)

    def look_up(self, keys: Sequence[Value]) -> tuple[Row, Value]:
        """The row that answers, and its result, or results if it has several."""
        rows, columns = self._index
        found = -1
        for column, key in zip(columns, keys, strict=True):
            found &= column.rows_matching(key)
        row = rows[(found & -found).bit_length() - 1] if found else None  # The lowest bit.
        results = row.results if row else None
        if self.onward and (row is None or _vagueness(row)):
            if beyond := self._beyond(self.onward, cast(Number, keys[0])):
                row, results = self.onward, beyond
        if row is None or results is None:
            title = f"the table `{self.name}` has no row for {', '.join(map(brief, keys))}"
            raise Fault(title, f"add a row at {self.span.place}, or an `otherwise` row")
        return row, results[0] if len(results) == 1 else results

    def face_value(self, face: int) -> Number:
        return cast(Number, self.answers[face])

    @cached_property
    def _index(self) -> tuple[list[Row], list[_Column]]:
        """The rows, with the one that would win first. It makes a look-up cost the same always."""
        rows = sorted(self.rows, key=_vagueness)
        return rows, [_Column([row.keys[at] for row in rows]) for at in range(len(self.keys))]

    @cached_property
    def _last(self) -> Row:
        ranged = (row for row in self.rows if row.keys[0].form == "range")
        return max(ranged, key=lambda row: ends(row.keys[0])[1])

    def _beyond(self, onward: Row, key: Number) -> tuple[Value, ...] | None:
        top, stride = exact(self._last.keys[0].high or Fraction(0)), onward.keys[0].low
        if key <= top:
            return None
        if stride:
            times = ceil(quotient(key - top, exact(stride)))
        else:
            times = (ceil(quotient(key, top)) - 1).bit_length()
        pairs = zip(self._last.results, onward.results, strict=True)
        return tuple(cast(Number, last) + times * cast(Number, more) for last, more in pairs)


class _Column:
    """Which rows each value of one key finds, as the bits of a number.

    The ends of the ranges cut the numbers into stretches: below the first, at it, above it...
    """

    def __init__(self, keys: Sequence[nodes.Key]) -> None:
        ends = {end for key in keys for end in (key.low, key.high) if end is not None}
        self._ends = [exact(end) for end in sorted(ends)]
        self._by_stretch = [0] * (2 * len(ends) + 1)
        self._by_word: dict[str, int] = {}
        self._otherwise = 0
        for number, key in enumerate(keys):
            self._add(key, 1 << number)

    def _add(self, key: nodes.Key, row: int) -> None:
        if key.form == "otherwise":
            self._otherwise |= row
        elif key.form != "range":
            self._by_word[key.word] = self._by_word.get(key.word, 0) | row
        else:
            first = 0 if key.low is None else self._stretch(exact(key.low)) + key.over
            top = 2 * len(self._ends)
            last = top if key.high is None else self._stretch(exact(key.high)) - key.under
            for stretch in range(first, last + 1):
                self._by_stretch[stretch] |= row

    def _stretch(self, number: Number) -> int:
        at = bisect_left(self._ends, number)
        return 2 * at + 1 if at < len(self._ends) and self._ends[at] == number else 2 * at

    def rows_matching(self, value: Value) -> int:
        if self._by_word:
            return self._otherwise | self._by_word.get(brief(value, limits.TEXT_LENGTH), 0)
        if isinstance(value, int | Ratio):
            return self._otherwise | self._by_stretch[self._stretch(value)]
        return self._otherwise


class _Answers(dict[Value, Value]):
    """A table's results by its key, or the list of its keys: a look-up is mostly an indexing."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def __missing__(self, key: Value) -> Value:
        keys = cast(tuple[Value, ...], key) if len(self._table.keys) > 1 else (key,)
        result = self._table.look_up(keys)[1]
        if len(self) < _MOST_REMEMBERED_KEYS:
            self[key] = result
        return result


class End(NamedTuple):
    """Where a range stops: at a number, or a `nudge` of 1 just above it, or of -1 just below."""

    number: Fraction | float
    nudge: int = 0


def ends(key: nodes.Key) -> tuple[End, End]:
    low = End(-inf if key.low is None else key.low, 1 if key.over else 0)
    return low, End(inf if key.high is None else key.high, -1 if key.under else 0)


def matches(key: nodes.Key, value: Fraction | str) -> bool:
    if key.form == "range" and not isinstance(value, str):
        return ends(key)[0] <= End(value) <= ends(key)[1]
    return key.form == "otherwise" or key.word == value


def _vagueness(row: Row) -> int:
    return sum(key.form == "otherwise" for key in row.keys)
