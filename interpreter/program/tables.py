"""Checked tables, and finding the row for a key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, inf
from typing import Any

from ...grammar import limits, nodes
from ...grammar.source import Span
from ..values.fault import Fault
from ..values.plain import brief, plain
from .types import RowOf, Type


@dataclass(frozen=True)
class Row:
    span: Span
    keys: tuple[nodes.Key, ...]
    results: tuple[Any, ...]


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
    _faces: dict[int, Any] = field(default_factory=dict)

    @property
    def type(self) -> Type:
        return self.result_types[0] if len(self.results) == 1 else RowOf(self)

    def look_up(self, keys: Sequence[Any]) -> tuple[Row, Any]:
        """The row that answers, and its result, or results if it has several."""
        wanted = [plain(key) for key in keys]
        found = [row for row in self.rows if all(map(matches, row.keys, wanted))]
        row = min(found, key=_vagueness, default=None)
        results = row.results if row else None
        if self.onward and (row is None or _vagueness(row)) and (beyond := self._beyond(wanted[0])):
            row, results = self.onward, beyond
        if row is None or results is None:
            title = f"the table `{self.name}` has no row for {', '.join(map(brief, keys))}"
            raise Fault(title, f"add a row at {self.span.place}, or an `otherwise` row")
        return row, results[0] if len(results) == 1 else results

    def face_value(self, face: int) -> Any:
        if face not in self._faces:
            self._faces[face] = self.look_up([face])[1]
        return self._faces[face]

    def _beyond(self, key: Any) -> tuple[Any, ...] | None:
        assert self.onward
        ranged = (row for row in self.rows if row.keys[0].form == "range")
        last = max(ranged, key=lambda row: ends(row.keys[0])[1])
        top, stride = last.keys[0].high or Fraction(0), self.onward.keys[0].low
        if key <= top:
            return None
        times = ceil((key - top) / stride) if stride else (ceil(key / top) - 1).bit_length()
        return tuple(
            r + times * more for r, more in zip(last.results, self.onward.results, strict=True)
        )


def ends(key: nodes.Key) -> tuple[Fraction | float, Fraction | float]:
    return -inf if key.low is None else key.low, inf if key.high is None else key.high


def matches(key: nodes.Key, value: Any) -> bool:
    if key.form == "range":
        return (key.low is None or key.low <= value) and (key.high is None or value <= key.high)
    return key.form == "otherwise" or key.word == brief(value, limits.TEXT_LENGTH)


def _vagueness(row: Row) -> int:
    return sum(key.form == "otherwise" for key in row.keys)
