"""Puts a table's rows together, house rules included, and finds overlaps, gaps and slips."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise
from math import floor, inf
from typing import Any

from ...grammar import limits, nodes
from ...grammar.diagnostics import closest, listing, plural
from ...grammar.matching import find
from ...grammar.source import Span
from ..program.declarations import Program
from ..program.tables import Row, Table, ends, matches
from ..program.types import (
    BROKEN,
    DICE,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    Type,
    Words,
    describe,
    is_number,
    join,
)
from ..sources.overlay import Part
from ..sources.report import Report
from ..values.dice import fixed_dice
from ..values.fault import Fault
from ..values.numbers import exact, number_text
from .constants import fold_literal

_KEY_TYPES = {"range": NUMBER, "text": TEXT, "yes or no": TRUTH}


def _mentions(part: Part) -> Iterator[str]:
    if part.sort == "example":  # Its body may be unread.
        yield from re.findall(r"\w+", part.declaration.span.text.partition(":")[2])
        return
    for declaration in (part.declaration, *part.extensions):
        for node in declaration.walk():
            match node:
                case nodes.Name(text=word) | nodes.Key(word=word):
                    yield word


class Vocabulary:
    """The declared words, and which other names the rules use."""

    def __init__(self, program: Program) -> None:
        self.sets, self._parts = program.words, program.parts
        self._spelling = {word: word for word in program.words}

    def spelt(self, word: str) -> str:
        return find(self._spelling, word) or word

    @cached_property
    def _users(self) -> Counter[str]:
        return Counter(word for part in self._parts for word in set(_mentions(part)))

    def is_shared(self, word: str) -> bool:
        """A word that two parts of the rules agree on is no slip of the pen."""
        return self._users[word] > 1


def _identity(keys: Sequence[nodes.Key]) -> tuple[object, ...]:
    return tuple(
        "each" if k.form == "each" else (k.form, k.low, k.high, k.word.casefold()) for k in keys
    )


def _keys_span(keys: Sequence[nodes.Key]) -> Span:
    return Span(keys[0].span.source, keys[0].span.start, keys[-1].span.end)


def _overlap(some: Sequence[nodes.Key], others: Sequence[nodes.Key]) -> bool:
    def meet(left: nodes.Key, right: nodes.Key) -> bool:
        if left.form == right.form == "range":
            return ends(left)[0] <= ends(right)[1] and ends(right)[0] <= ends(left)[1]
        return (left.form, left.word) == (right.form, right.word)

    return all(map(meet, some, others))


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
                if wider := next((it for it in rows if _overlap(it.keys, row.keys)), None):
                    hint = "give the keys just as that row has them; or `remove` it, and add rows"
                    report.clash(title, span, hint, _keys_span(wider.keys), "the nearest row")
                else:
                    report.unknown(title, nodes.Name(span, span.text), known)
                continue
            if old.verb:
                report.discarded(f"this row of `{part.name}`", span, _keys_span(old.keys))
            at = rows.index(old)
            rows[at : at + 1] = [row] if row.verb == "replace" else []
    return rows


class TableChecker:
    def __init__(self, part: Part, vocabulary: Vocabulary, report: Report) -> None:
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
        self.part, self.vocabulary, self.report = part, vocabulary, report
        self.words, self._spelt = vocabulary.sets, vocabulary.spelt

    def check(self) -> Table:
        table = self.table
        for names in (table.keys, table.results):
            if twice := [name for name, count in Counter(names).items() if count > 1]:
                self.report.error(f"two columns are called `{twice[0]}`", table.span, "rename one")
        if not table.keys:
            hint = f"write `table {table.name}(key) -> result:`"
            self.report.error("a table names its keys and results", table.span, hint)
        written = _rows_in_force(self.part, self.report)
        rows = [row for row in written if self._has_shape(row)]
        if len(rows) < len(written):
            # Gaps and missing words would only be echoes of the rows left out.
            table.key_types = [BROKEN] * len(table.keys)
            table.result_types = [BROKEN] * len(table.results)
            return table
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
                if what == "key" and len(given) > len(names):
                    hint = "commas separate columns, so give each word or range a row of its own"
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
        self.table.key_types.append(NOTHING if rows and not typed else self._column_type(typed))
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
        if any(type_ == DICE for type_, _ in typed):
            for n, (type_, span) in enumerate(typed):
                if is_number(type_):
                    values[n], typed[n] = fixed_dice(values[n]), (DICE, span)
        self.table.result_types.append(self._column_type(typed))
        return values

    def _column_type(self, cells: Sequence[tuple[Type, Span]]) -> Type:
        if not cells:
            self.report.error(f"the table `{self.table.name}` needs more rows", self.table.span)
            return BROKEN
        column, first = cells[0]
        for type_, span in cells[1:]:
            joined = join(column, type_)
            if joined is None:
                title = f"this is {describe(type_)}, unlike the rest of its column"
                hint = "a column holds one sort of value"
                if {type(column), type(type_)} & {Words} and DICE in (column, type_):
                    hint = "a word such as `D1` reads as dice; spell it another way"
                self.report.clash(title, span, hint, first, f"this is {describe(cells[0][0])}")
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
        strays = [word for word in strays if not self.vocabulary.is_shared(word)]
        strays = [w for w in strays if len(known) * 2 > len(column) or closest(w, choices)]
        for word in strays:
            self.report.unknown(
                f"there is no word `{word}`", nodes.Name(column[word], word), choices
            )
        return not strays

    def _continue(self, row: Row) -> None:
        table, stride = self.table, row.keys[0].low
        ranges = [ends(it.keys[0])[1] for it in table.rows if it.keys[0].form == "range"]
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
        groups: dict[object, list[Row]] = {}
        for row in self.table.rows:
            groups.setdefault(tuple((key.form, key.word) for key in row.keys), []).append(row)
        for rows in groups.values():
            by_start = sorted(rows, key=lambda row: ends(row.keys[0]))
            for pair in pairwise(by_start) if len(self.table.keys) == 1 else combinations(rows, 2):
                if _overlap(pair[0].keys, pair[1].keys):
                    self._clash("these rows of `{}` overlap", pair, "a key must find just one row")
                    if len(self.table.keys) > 1:
                        break

    def _find_gaps(self, at: int) -> None:
        groups: dict[object, list[Row]] = {}
        for row in self.table.rows:
            if row.keys[at].form == "range":
                groups.setdefault(_identity(row.keys[:at] + row.keys[at + 1 :]), []).append(row)
        for rows in groups.values():
            rows.sort(key=lambda row: ends(row.keys[at]))
            reach = rows[0]
            for row in rows[1:]:
                below, above = reach.keys[at], row.keys[at]
                ranged = below.low != below.high or above.low != above.high
                if below.high is not None and above.low is not None and ranged:
                    missing = floor(below.high) + 1
                    if missing < above.low and not self._covered(row, at, missing):
                        hint = f"nothing covers {number_text(exact(Fraction(missing)))}"
                        self._clash("there is a gap between these rows of `{}`", (reach, row), hint)
                reach = max(reach, row, key=lambda it: ends(it.keys[at])[1])

    def _covered(self, row: Row, at: int, missing: int) -> bool:
        """An `otherwise`, or a row that is cut another way, may fill what looks like a gap."""
        inside = [
            next((end for end in (key.low, key.high) if end is not None), key.word)
            for key in row.keys
        ]
        inside[at] = Fraction(missing)
        return any(
            all(k.form == "otherwise" or (k.form == mine.form and matches(k, value))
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
