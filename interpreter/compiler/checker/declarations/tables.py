"""Puts a table's rows together, house rules included, and types its columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from math import inf

from ....values.fault import Fault
from ....values.plain import Value
from ...program import types
from ...program.declarations import Program
from ...program.tables import Row, Table, ends
from ...program.tree import Constant
from ...program.types import BROKEN, DICE, NUMBER, TEXT, TRUTH, Type, Words, describe, is_number
from ...sources.overlay import Overlay, Part
from ...sources.report import Report
from ..expressions.constants import as_dice, cell_value
from ..expressions.rolls import refuse_digit_dice
from ..type_names import register
from .table_coverage import check_coverage, identity, keys_span, overlap
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code, closest, listing, plural
from pennon.grammar.matching import find
from pennon.grammar.nodes import KeyForm, PartSort, Verb
from pennon.grammar.source import Span

_KEY_TYPES = {KeyForm.RANGE: NUMBER, KeyForm.TEXT: TEXT, KeyForm.YES_OR_NO: TRUTH}


def declare_tables(program: Program, overlay: Overlay, report: Report) -> None:
    vocabulary = _Vocabulary(program)
    for part in overlay.of_sort(PartSort.TABLE):
        program.tables[part.name] = table = _empty_table(part, report)
        _Filling(table, vocabulary, report).fill(_rows_in_force(part, report))
    for table in program.tables.values():
        for type_ in (*table.key_types, *table.result_types):
            if isinstance(type_, Words) and not set(type_.words) <= program.words.keys():
                register(program, type_)


def _empty_table(part: Part, report: Report) -> Table:
    """A replacement that names no columns keeps those of the original."""
    versions = [it.texts(nodes.Table)[0] for it in part.history]
    heading, span = next((it for it in versions if it.keys), versions[0]), versions[0].name.span
    keys = [name.text for name in heading.keys]
    results = [name.text for name in heading.results] or [part.name]
    for names in (keys, results):
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            report.error(Code.DUPLICATE, f"two columns are called `{twice[0]}`", span, "rename one")
    if not keys:
        hint = f"write `table {part.name}(key) -> result:`"
        report.error(Code.BAD_TABLE, "a table names its keys and results", span, hint)
    description = part.declaration.description or heading.description
    return Table(part.name, span, description, keys, results)


def _rows_in_force(part: Part, report: Report) -> list[nodes.Row]:
    rows: list[nodes.Row] = []
    for table in part.texts(nodes.Table):
        for row in (row for written in table.rows for row in _one_for_each_option(written)):
            if len(rows) >= limits.TABLE_ROWS:
                title = f"this is past the limit of {limits.TABLE_ROWS:,} rows a table"
                report.error(Code.LIMIT, title, keys_span(row.keys))
                return rows
            if row.verb:
                _alter_row(part.name, rows, row, report)
            else:
                rows.append(row)
    return rows


def _one_for_each_option(row: nodes.Row) -> Iterator[nodes.Row]:
    """`hill or woods` is two rows, so a house rule may change either, or both."""
    every_way = product(*(key.options or (key,) for key in row.keys))
    return (replace(row, keys=keys) for keys in islice(every_way, limits.TABLE_ROWS + 1))


def _alter_row(table: str, rows: list[nodes.Row], new: nodes.Row, report: Report) -> None:
    span = keys_span(new.keys)
    title = f"`{table}` has no row `{span.text}` to {new.verb}"
    if old := next((it for it in rows if identity(it.keys) == identity(new.keys)), None):
        if old.verb:
            same = new.span.one_line == old.span.one_line
            report.discarded(f"this row of `{table}`", span, keys_span(old.keys), harmless=same)
        if new.verb == Verb.REPLACE:
            rows[rows.index(old)] = new
        else:
            rows.remove(old)
    elif wider := next((it for it in rows if overlap(it.keys, new.keys)), None):
        hint = "give the keys just as that row has them; or `remove` it, and add rows"
        report.clash(Code.BAD_TABLE, title, span, hint, keys_span(wider.keys), "the nearest row")
    else:
        known = [keys_span(it.keys).text for it in rows]
        report.unknown(title, nodes.Name(span, span.text), known)


def _words_in(part: Part) -> Iterator[str]:
    if part.sort == PartSort.EXAMPLE:  # Its body may be unread.
        yield from re.findall(r"\w+", part.declaration.span.text.partition(":")[2])
        return
    for declaration in part.texts(nodes.Declaration):
        for node in declaration.walk():
            match node:
                case nodes.Name(text=word) | nodes.Key(word=word):
                    yield word


class _Vocabulary:
    """The declared words, and which other names the rules use."""

    def __init__(self, program: Program) -> None:
        self.sets, self._parts = program.words, program.parts
        self._spelling = {word: word for word in program.words}

    def spelt(self, word: str) -> str:
        return find(self._spelling, word) or word

    @cached_property
    def _users(self) -> Counter[str]:
        return Counter(word for part in self._parts for word in set(_words_in(part)))

    def is_shared(self, word: str) -> bool:
        """A word that two parts of the rules agree on is no slip of the pen."""
        return self._users[word] > 1


class _Filling:
    """Gives one table its rows, a column at a time."""

    def __init__(self, table: Table, vocabulary: _Vocabulary, report: Report) -> None:
        self.table, self.vocabulary, self.report = table, vocabulary, report

    def fill(self, written: list[nodes.Row]) -> None:
        table = self.table
        if [row for row in written if not self._has_shape(row)]:
            # Gaps and missing words would only be echoes of the rows left out.
            table.key_types = [BROKEN for _ in table.keys]
            table.result_types = [BROKEN for _ in table.results]
            return
        onward = [row for row in written if row.keys[0].form == KeyForm.EACH]
        rows = [row for row in written if row.keys[0].form != KeyForm.EACH]
        keyed = [self._key_column(rows, at) for at in range(len(table.keys))]
        answers = [self._result_column(rows + onward, at) for at in range(len(table.results))]
        for at, row in enumerate(rows + onward):
            results = tuple(column[at] for column in answers)
            if at < len(rows):
                table.rows.append(Row(row.span, tuple(column[at] for column in keyed), results))
            else:
                self._continue(Row(row.span, row.keys, results))
        if BROKEN not in table.key_types:
            check_coverage(table, self.report)

    def _has_shape(self, row: nodes.Row) -> bool:
        table = self.table
        each = any(key.form == KeyForm.EACH for key in row.keys)
        if each and (len(table.keys) > 1 or len(row.keys) > 1):
            title = "only a table with one key can go on with `each`"
            self.report.error(Code.BAD_TABLE, title, row.span)
            return False
        if not table.keys:
            return False
        stands_for_all = len(row.keys) == 1 and row.keys[0].form == KeyForm.OTHERWISE
        if len(row.keys) != len(table.keys) and not stands_for_all:
            self._report_width(row, len(row.keys), table.keys, "key")
        elif len(row.results) != len(table.results):
            self._report_width(row, len(row.results), table.results, "result")
        else:
            return True
        return False

    def _report_width(self, row: nodes.Row, given: int, names: list[str], what: str) -> None:
        title = f"this row has {plural(given, what)}, and `{self.table.name}` has {len(names)}"
        hint = f"give {listing(names)}; decimals are written with a point (4.5)"
        if len(row.keys) > len(self.table.keys):
            hint = "commas separate columns, so join words with `or`, or give each a row of its own"
        self.report.error(Code.BAD_TABLE, title, row.span, hint)

    def _key_column(self, rows: list[nodes.Row], at: int) -> list[nodes.Key]:
        keys = [self._respelt(row.keys[min(at, len(row.keys) - 1)]) for row in rows]
        typed = [
            (_KEY_TYPES.get(key.form) or Words((key.word,), declared=False), key.span)
            for key in keys
            if key.form != KeyForm.OTHERWISE
        ]
        type_ = types.NOTHING if rows and not typed else self._column_type(typed)
        self.table.key_types.append(type_)
        return keys

    def _respelt(self, key: nodes.Key) -> nodes.Key:
        is_word = key.form == KeyForm.WORD
        return replace(key, word=self.vocabulary.spelt(key.word)) if is_word else key

    def _result_column(self, rows: list[nodes.Row], at: int) -> list[Value]:
        cells = [self._cell(row.results[at]) for row in rows]
        if any(cell.type == DICE for cell in cells):
            cells = [as_dice(cell) for cell in cells]
        self.table.result_types.append(self._column_type([(it.type, it.span) for it in cells]))
        return [cell.value for cell in cells]

    def _cell(self, node: nodes.Expression) -> Constant:
        for part in node.walk():
            refuse_digit_dice(self.report, part)
        try:
            return cell_value(node, self.vocabulary.spelt)
        except Fault as fault:
            self.report.error(Code.BAD_TABLE, fault.title, node.span, fault.hint)
            return Constant(node.span, BROKEN, None)

    def _column_type(self, cells: Sequence[tuple[Type, Span]]) -> Type:
        if not cells:
            title = f"the table `{self.table.name}` needs more rows"
            self.report.error(Code.BAD_TABLE, title, self.table.span)
            return BROKEN
        column, first = cells[0]
        for type_, span in cells[1:]:
            joined = types.join(column, type_)
            if joined is None:
                title = f"this is {describe(type_)}, unlike the rest of its column"
                hint, there = _unlike(column, type_), f"this is {describe(cells[0][0])}"
                self.report.clash(Code.WRONG_TYPE, title, span, hint, first, there)
                return BROKEN
            column = joined
        words = {it.words[0]: span for it, span in cells if isinstance(it, Words)}
        return column if not words or self._well_spelt(words) else BROKEN

    def _well_spelt(self, column: dict[str, Span]) -> bool:
        """A column may bring words of its own, but not a stray one among those of a known set."""
        declared = self.vocabulary.sets
        known = [word for word in column if word in declared]
        sets = [it for it in declared[known[0]] if set(known) <= set(it.words)] if known else []
        if not sets:
            return True
        choices = [word for words in sets for word in words.words]
        mostly_known = len(known) * 2 > len(column)
        new = [it for it in column if it not in declared and not self.vocabulary.is_shared(it)]
        strays = [word for word in new if mostly_known or closest(word, choices)]
        for word in strays:
            title = f"there is no word `{word}`"
            self.report.unknown(title, nodes.Name(column[word], word), choices)
        return not strays

    def _continue(self, row: Row) -> None:
        table, stride = self.table, row.keys[0].low
        tops = [ends(it.keys[0])[1] for it in table.rows if it.keys[0].form == KeyForm.RANGE]
        if table.onward:
            title = "a table goes on in only one way"
            self.report.clash(Code.BAD_TABLE, title, row.span, "", table.onward.span, "")
        elif not tops or max(tops).number == inf or not all(map(is_number, table.result_types)):
            hint = "it needs number keys with a highest one, and number results"
            self.report.error(Code.BAD_TABLE, "`each` cannot continue this table", row.span, hint)
        elif max(tops).nudge:
            hint = "end the last range at a number that it includes, as in `10 or less`"
            self.report.error(Code.BAD_TABLE, "`each` cannot follow `under`", row.span, hint)
        elif (max(tops).number if stride is None else stride) <= 0:
            title = "`each` needs a step, or a last key, above 0"
            self.report.error(Code.BAD_TABLE, title, row.span)
        else:
            table.onward = row


def _unlike(one: Type, other: Type) -> str:
    if DICE in (one, other) and (isinstance(one, Words) or isinstance(other, Words)):
        return "a word such as `D1` reads as dice; spell it another way"
    return "a column holds one sort of value"
