"""Tables: putting their rows together, checking them, and finding the row for a key."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise
from math import ceil, floor, inf
from typing import Any

from ...grammar import limits, nodes
from ...grammar.diagnostics import closest, listing, plural
from ...grammar.source import Span
from ..loading.overlay import Part, Report, find
from ..values.fault import Fault
from ..values.numbers import exact, number_text
from ..values.plain import brief, plain
from .constants import fold_literal
from .types import BROKEN, NUMBER, TEXT, TRUTH, RowOf, Type, Words, describe, is_number, join

_KEY_TYPES = {"range": NUMBER, "text": TEXT, "yes or no": TRUTH}


@dataclass(frozen=True)
class Row:
    span: Span
    keys: tuple[nodes.Key, ...]
    results: tuple[Any, ...]


@dataclass(eq=False, repr=False)
class Table:
    """`rows` are in file order; `onward` is the `each` row that continues the table."""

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
        matches = [row for row in self.rows if all(map(_matches, row.keys, wanted))]
        row = min(matches, key=_vagueness, default=None)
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
        last = max(self.rows, key=lambda row: row.keys[0].high or 0)
        top, stride = last.keys[0].high or Fraction(0), self.onward.keys[0].low
        if key <= top:
            return None
        times = ceil((key - top) / stride) if stride else (ceil(key / top) - 1).bit_length()
        return tuple(
            r + times * more for r, more in zip(last.results, self.onward.results, strict=True)
        )


def _ends(key: nodes.Key) -> tuple[Fraction | float, Fraction | float]:
    return -inf if key.low is None else key.low, inf if key.high is None else key.high


def _matches(key: nodes.Key, value: Any) -> bool:
    if key.form == "range":
        return (key.low is None or key.low <= value) and (key.high is None or value <= key.high)
    return key.form == "otherwise" or key.word == brief(value, limits.TEXT_LENGTH)


def _vagueness(row: Row) -> int:
    return sum(key.form == "otherwise" for key in row.keys)


def _identity(keys: Sequence[nodes.Key]) -> tuple[object, ...]:
    return tuple(
        "each" if k.form == "each" else (k.form, k.low, k.high, k.word.casefold()) for k in keys
    )


def _keys_span(keys: Sequence[nodes.Key]) -> Span:
    return Span(keys[0].span.source, keys[0].span.start, keys[-1].span.end)


def _rows_in_force(part: Part, report: Report) -> list[nodes.Row]:
    rows: list[nodes.Row] = []
    for table in (part.declaration, *part.extensions):
        assert isinstance(table, nodes.Table)
        for row in table.rows:
            span = _keys_span(row.keys)
            if len(rows) >= limits.TABLE_ROWS:
                report.error(f"this is past the limit of {limits.TABLE_ROWS:,} rows a table", span)
                return rows
            if not row.verb:
                rows.append(row)
                continue
            old = next((it for it in rows if _identity(it.keys) == _identity(row.keys)), None)
            if old is None:
                title = f"`{part.name}` has no row `{span.text}` to {row.verb}"
                known = [_keys_span(it.keys).text for it in rows]
                report.unknown(title, nodes.Name(span, span.text), known)
                continue
            if old.verb:
                report.discarded(f"this row of `{part.name}`", span, _keys_span(old.keys))
            at = rows.index(old)
            rows[at : at + 1] = [row] if row.verb == "replace" else []
    return rows


class TableChecker:
    def __init__(self, part: Part, words: dict[str, list[Words]], report: Report) -> None:
        declaration = part.declaration
        assert isinstance(declaration, nodes.Table)
        heading = part
        while heading.usual and not getattr(heading.declaration, "keys", ()):
            heading = heading.usual
        assert isinstance(heading.declaration, nodes.Table)
        keys = [name.text for name in heading.declaration.keys]
        results = [name.text for name in heading.declaration.results] or [part.name]
        description = declaration.description or heading.declaration.description
        self.table = Table(part.name, declaration.name.span, description, keys, results)
        self.part, self.words, self.report = part, words, report
        self.spelling = {word: word for word in words}

    def check(self) -> Table:
        table = self.table
        if not table.keys:
            hint = f"write `table {table.name}(key) -> result:`"
            self.report.error("a table names its keys and results", table.span, hint)
        rows = [row for row in _rows_in_force(self.part, self.report) if self._has_shape(row)]
        onward = [row for row in rows if row.keys[0].form == "each"]
        rows = [row for row in rows if row.keys[0].form != "each"]
        keyed = [self._key_column(rows, at) for at in range(len(table.keys))]
        answers = [self._result_column(rows + onward, at) for at in range(len(table.results))]
        for at, row in enumerate(rows + onward):
            results = tuple(column[at] for column in answers)
            if at < len(rows):
                table.rows.append(Row(row.span, tuple(column[at] for column in keyed), results))
            else:
                self._continue(Row(row.span, row.keys, results))
        if BROKEN not in table.key_types:
            self._find_overlaps()
            for at in range(len(table.keys)):
                self._find_gaps(at)
        return table

    def _has_shape(self, row: nodes.Row) -> bool:
        table = self.table
        each = any(key.form == "each" for key in row.keys)
        if each and (len(table.keys) > 1 or len(row.keys) > 1):
            self.report.error("only a table with one key can go on with `each`", row.span)
            return False
        for given, names, what in (
            (row.keys, table.keys, "key"),
            (row.results, table.results, "result"),
        ):
            if (
                len(given) != len(names)
                and row.keys[0].form + what != "otherwisekey"
                and table.keys
            ):
                title = (
                    f"this row has {plural(len(given), what)}, and `{table.name}` has {len(names)}"
                )
                hint = f"give {listing(names)}; decimals are written with a point (4.5)"
                self.report.error(title, row.span, hint)
                return False
        return bool(table.keys) and len(row.keys) in (1, len(table.keys))

    def _key_column(self, rows: list[nodes.Row], at: int) -> list[nodes.Key]:
        keys = [row.keys[min(at, len(row.keys) - 1)] for row in rows]
        keys = [
            nodes.Key(k.span, "word", word=self._spelt(k.word)) if k.form == "word" else k
            for k in keys
        ]
        typed = [
            (_KEY_TYPES.get(key.form) or Words((key.word,), declared=False), key.span)
            for key in keys
            if key.form != "otherwise"
        ]
        self.table.key_types.append(self._column_type(typed))
        return keys

    def _result_column(self, rows: list[nodes.Row], at: int) -> list[Any]:
        values: list[Any] = []
        typed: list[tuple[Type, Span]] = []
        for row in rows:
            node = row.results[at]
            try:
                value, type_ = fold_literal(node, self._spelt)
            except Fault as fault:
                self.report.error(fault.title, node.span, fault.hint)
                value, type_ = 0, BROKEN
            values.append(value)
            typed.append((type_, node.span))
        self.table.result_types.append(self._column_type(typed))
        return values

    def _spelt(self, word: str) -> str:
        return find(self.spelling, word) or word

    def _column_type(self, cells: Sequence[tuple[Type, Span]]) -> Type:
        if not cells:
            self.report.error(f"the table `{self.table.name}` needs more rows", self.table.span)
            return BROKEN
        column, first = cells[0]
        for type_, span in cells[1:]:
            joined = join(column, type_)
            if joined is None:
                title = f"this is {describe(type_)}, unlike the rest of its column"
                self.report.clash(title, span, "", first, f"this is {describe(cells[0][0])}")
                return BROKEN
            column = joined
        words = {t.words[0]: span for t, span in cells if isinstance(t, Words)}
        return column if not words or self._well_spelt(words) else BROKEN

    def _well_spelt(self, column: dict[str, Span]) -> bool:
        """A column may bring words of its own, but not a stray one among those of a known set."""
        known = [word for word in column if word in self.words]
        sets = [s for s in self.words[known[0]] if set(known) <= set(s.words)] if known else []
        choices = [word for words in sets for word in words.words]
        strays = [word for word in column if word not in self.words] if sets else []
        strays = [w for w in strays if len(known) * 2 > len(column) or closest(w, choices)]
        for word in strays:
            self.report.unknown(
                f"there is no word `{word}`", nodes.Name(column[word], word), choices
            )
        return not strays

    def _continue(self, row: Row) -> None:
        table, stride = self.table, row.keys[0].low
        ranges = [_ends(it.keys[0])[1] for it in table.rows if it.keys[0].form == "range"]
        if table.onward:
            self.report.clash(
                "a table goes on in only one way", row.span, "", table.onward.span, ""
            )
        elif not ranges or max(ranges) == inf or not all(map(is_number, table.result_types)):
            hint = "it needs number keys with a highest one, and number results"
            self.report.error("`each` cannot continue this table", row.span, hint)
        elif (max(ranges) if stride is None else stride) <= 0:
            self.report.error("`each` needs a step, or a last key, above 0", row.span)
        else:
            table.onward = row

    def _find_overlaps(self) -> None:
        def meet(left: nodes.Key, right: nodes.Key) -> bool:
            if left.form == right.form == "range":
                return _ends(left)[0] <= _ends(right)[1] and _ends(right)[0] <= _ends(left)[1]
            return (left.form, left.word) == (right.form, right.word)

        groups: dict[object, list[Row]] = {}
        for row in self.table.rows:
            groups.setdefault(tuple((key.form, key.word) for key in row.keys), []).append(row)
        for rows in groups.values():
            by_start = sorted(rows, key=lambda row: _ends(row.keys[0]))
            for pair in pairwise(by_start) if len(self.table.keys) == 1 else combinations(rows, 2):
                if all(map(meet, pair[0].keys, pair[1].keys)):
                    self._clash("these rows of `{}` overlap", pair, "a key must find just one row")
                    if len(self.table.keys) > 1:
                        break

    def _find_gaps(self, at: int) -> None:
        if any(row.keys[at].form == "otherwise" for row in self.table.rows):
            return
        groups: dict[object, list[Row]] = {}
        for row in self.table.rows:
            if row.keys[at].form == "range":
                groups.setdefault(_identity(row.keys[:at] + row.keys[at + 1 :]), []).append(row)
        for rows in groups.values():
            rows.sort(key=lambda row: _ends(row.keys[at]))
            reach = rows[0]
            for row in rows[1:]:
                below, above = reach.keys[at], row.keys[at]
                ranged = below.low != below.high or above.low != above.high
                if below.high is not None and above.low is not None and ranged:
                    missing = floor(below.high) + 1
                    if missing < above.low and not self._covered(row, at, missing):
                        hint = f"nothing covers {number_text(exact(Fraction(missing)))}"
                        self._clash("there is a gap between these rows of `{}`", (reach, row), hint)
                reach = max(reach, row, key=lambda it: _ends(it.keys[at])[1])

    def _covered(self, row: Row, at: int, missing: int) -> bool:
        """With several keys, a row that is cut another way may fill what looks like a gap."""
        inside = [
            next((end for end in (key.low, key.high) if end is not None), key.word)
            for key in row.keys
        ]
        inside[at] = Fraction(missing)
        return len(inside) > 1 and any(
            all(k.form == "otherwise" or (k.form == mine.form and _matches(k, value))
                for k, mine, value in zip(other.keys, row.keys, inside, strict=True))
            for other in self.table.rows
        )  # fmt: skip

    def _clash(self, title: str, pair: Sequence[Row], hint: str) -> None:
        order = [layer.source for layer in self.report.stack]
        earlier, later = sorted(
            pair, key=lambda row: (order.index(row.span.source), row.span.start)
        )
        first, second = _keys_span(earlier.keys), _keys_span(later.keys)
        self.report.clash(title.format(self.table.name), second, hint, first, "the other row")
