"""What an editor needs to know of rule files, even of those with mistakes in them.

Chiefly that is an index of every mention of every name, to follow, list and rename.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple, assert_never

from ..program.declarations import Field, Kind, Local, Program, RecordType, Routine, Sort
from ..program.tables import Table
from ..sources.layers import Stack, declarations_in
from ..sources.report import Report
from .bodies import check_body
from .check import check_stack, example
from .scope import Category, Context, Mention, Named, Symbol
from pennon.grammar import nodes
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.matching import find
from pennon.grammar.nodes import KeyForm, PartSort, TypeForm, Verb
from pennon.grammar.parser import example_body
from pennon.grammar.source import Source, Span

PART_CATEGORIES = {it: Category(it) for it in PartSort if it in map(str, Category)}


class Reference(NamedTuple):
    """`declares` is set where the name is declared or replaced."""

    span: Span
    symbol: Symbol
    declares: bool = False


class Analysis:
    """`program` holds whatever could be checked. Examples are checked too, but not run."""

    def __init__(self, stack: Stack) -> None:
        self._stack, self._checked = stack, check_stack(stack)
        self.program, self.diagnostics = self._checked.program, self._checked.diagnostics

    @cached_property
    def references(self) -> list[Reference]:
        """In file order."""
        stack, declaring = self._stack, dict[tuple[Span, Symbol], bool]()
        # What a house rule replaces or removes is checked only without that house rule.
        for height in range(len(stack), 0, -1):
            for span, symbol, declares in _references(stack[:height]):
                declaring[span, symbol] = declares or declaring.get((span, symbol), False)
        order = {layer.source: n for n, layer in enumerate(stack)}
        found = [Reference(span, symbol, it) for (span, symbol), it in declaring.items()]
        return sorted(found, key=lambda it: (order[it.span.source], it.span.start))

    def mentions(self, symbol: Symbol) -> list[Span]:
        return [it.span for it in self.references if it.symbol == symbol]

    def declarations(self, symbol: Symbol) -> list[Span]:
        """The original, and then what replaces it. A built-in field or kind has none."""
        return [it.span for it in self.references if it.symbol == symbol and it.declares]

    def to_rename(self, symbol: Symbol) -> list[Span]:
        """Its mentions, and those of whatever shares a mention with it and so must change too."""
        symbols = {symbol}
        while True:
            spans = dict.fromkeys(it.span for it in self.references if it.symbol in symbols)
            linked = {it.symbol for it in self.references if it.span in spans}
            if linked <= symbols:
                return list(spans)
            symbols |= linked

    def meant_by(self, span: Span) -> Named | None:
        """What a name in a body of the last file stands for, with its type as it is there."""
        mentions, name = _mentions(self._stack), span.text.casefold()
        return next((it for at, it in mentions if at == span and it.name.casefold() == name), None)

    def usual_at(self, source: Source, offset: int) -> list[Routine]:
        """What is called by the `usual` that is there, if one is."""
        return [
            named
            for span, named in self._checked.mentions
            if isinstance(named, Routine) and span.start <= offset <= span.end
            if span.source == source and span.text.lower() == "usual"
        ]

    def choices_for(self, unknown: Span) -> list[str]:
        """The names that would fit in place of an unknown one in the last file."""
        found = self._checked.report.found | _checked_examples(self._stack).report.found
        names = (name for it, choices in found.items() if it.span == unknown for name in choices)
        return list(dict.fromkeys(names))

    def variables_at(self, place: Span) -> dict[str, Local]:
        """The latest of each name to have been mentioned in that part of the last file."""
        starts = (it.span.start for it in self._stack[-1].file.declarations)
        start = max((it for it in starts if it <= place.start), default=0)
        return {
            named.name: named
            for span, named in _mentions(self._stack)
            if isinstance(named, Local) and span.source == place.source and span.start >= start
            if span.line <= place.line
        }


@lru_cache(maxsize=16)
def _checked_examples(stack: Stack) -> Context:
    """Those of the last file."""
    context = Context(check_stack(stack).program, Report(stack))
    for part in stack[-1].file.declarations:
        if isinstance(part, nodes.Rule) and part.sort == PartSort.EXAMPLE:
            try:
                check_body(context, example(part))
            except (PennonError, RecursionError):
                context.underway.clear()  # Running the example reports it.
    return context


def _mentions(stack: Stack) -> list[Mention]:
    return check_stack(stack).mentions + _checked_examples(stack).mentions


@lru_cache(maxsize=16)
def _references(stack: Stack) -> list[Reference]:
    return [*_in_declarations(check_stack(stack).program), *_in_bodies(_mentions(stack))]


def _in_bodies(mentions: Iterable[Mention]) -> Iterator[Reference]:
    for span, named in mentions:
        symbol = _symbol(named)
        # The checker writes some names itself, such as the `self` of a bare field.
        if symbol and span.text.casefold() == symbol.name.casefold():
            yield Reference(span, symbol, declares=symbol.owner == span)


def _symbol(named: Named) -> Symbol | None:
    match named:
        case Symbol():
            return named
        case Local():
            is_written = named.span.text == named.name
            return Symbol(Category.VARIABLE, named.name, named.span) if is_written else None
        case Field():
            return _field_symbol(named.owner, named.name)
        case Routine():
            is_called_by_name = named.sort in (Sort.DEFINE, Sort.ACTION, Sort.STEP)
            return Symbol(Category(named.sort), named.name) if is_called_by_name else None
        case Kind():
            return Symbol(Category.KIND, named.name)
        case Table():
            return Symbol(Category.TABLE, named.name)
        case _:
            assert_never(named)


def _field_symbol(owner: Kind | RecordType, name: str) -> Symbol:
    field = find(owner.fields, name)
    name = field.name if field else name
    lineage = owner.lineage if isinstance(owner, Kind) else []
    first = next((it for it in reversed(lineage) if name in it.fields), owner)
    return Symbol(Category.FIELD, name, first.name)


def _in_declarations(program: Program) -> Iterator[Reference]:
    """The names outside any formula, in the last file of the program's stack."""
    spellings: dict[PartSort, dict[str, str]] = {sort: {} for sort in PartSort}
    for part in declarations_in(program.stack):
        if not part.verb:
            spellings[part.sort][part.name.text] = part.name.text

    def part_named(sort: PartSort, name: nodes.Name, declares: bool = False) -> Reference:
        spelt = find(spellings[sort], name.text) or name.text
        return Reference(name.span, Symbol(PART_CATEGORIES[sort], spelt), declares)

    for part in program.stack[-1].file.declarations:
        if part.sort in PART_CATEGORIES:
            yield part_named(part.sort, part.name, part.verb in (Verb.NONE, Verb.REPLACE))
        if isinstance(part, nodes.Rule) and part.ahead_of:
            yield part_named(PartSort.TRIGGER, part.ahead_of)
        if isinstance(part, nodes.Kind | nodes.Record):
            yield from _in_members(program, part)
        if isinstance(part, nodes.Kind) and part.parent:
            yield part_named(PartSort.KIND, part.parent)
        if isinstance(part, nodes.Clock) and part.plural:
            yield part_named(PartSort.CLOCK, part.plural, declares=True)
        if isinstance(part, nodes.Condition):
            yield from _in_condition(program, part)
        if isinstance(part, nodes.Table):
            yield from _in_table(program, part)
        if isinstance(part, nodes.Rule) and part.sort == PartSort.EXAMPLE:
            with suppress(PennonError):
                yield from _in_types(program, example_body(part))
        else:
            yield from _in_types(program, [part])


def _in_types(program: Program, roots: Iterable[nodes.Node]) -> Iterator[Reference]:
    """The names in every type, line of words and phase within them."""
    for node in (node for root in roots for node in root.walk()):
        if isinstance(node, nodes.WordLine):
            yield from (_word(program, it.span, it.text, not node.verb) for it in node.words)
        elif isinstance(node, nodes.Phase):  # Its name is a word, which `turn.phase` may be.
            declares = node.verb in (Verb.NONE, Verb.REPLACE)
            yield _word(program, node.name.span, node.name.text, declares)
            if node.beside:
                yield _word(program, node.beside.span, node.beside.text)
        elif isinstance(node, nodes.TypeName) and node.form == TypeForm.ONE_OF:
            yield from (_word(program, it.span, it.text, True) for it in node.names)
        elif isinstance(node, nodes.TypeName) and node.names:
            name = node.names[0]
            if kind := find(program.kinds, name.text):
                yield Reference(name.span, Symbol(Category.KIND, kind.name))
            elif record := find(program.records, name.text):
                yield Reference(name.span, Symbol(Category.RECORD, record.name))
            elif words := find(program.word_sets, name.text):
                yield Reference(name.span, Symbol(Category.WORD_SET, words.name))


def _word(program: Program, span: Span, text: str, declares: bool = False) -> Reference:
    if text not in program.words:
        text = find({word: word for word in program.words}, text) or text
    return Reference(span, Symbol(Category.WORD, text), declares)


def _in_condition(program: Program, part: nodes.Condition) -> Iterator[Reference]:
    for name in (line.field for line in part.lines):
        for kind in program.all_kinds:
            if find(kind.fields, name.text):
                yield Reference(name.span, _field_symbol(kind, name.text))


def _in_members(program: Program, part: nodes.Kind | nodes.Record) -> Iterator[Reference]:
    owners: dict[str, Kind | RecordType] = {**program.kinds, **program.records}
    if not (owner := find(owners, part.name.text)):
        return
    for line in part.members:
        if isinstance(line, nodes.Field | nodes.MoreWords):
            declares = isinstance(line, nodes.Field) and line.verb != Verb.REMOVE
            yield Reference(line.name.span, _field_symbol(owner, line.name.text), declares)
        elif isinstance(line, nodes.Show):
            yield from (Reference(it.span, _field_symbol(owner, it.text)) for it in line.names)


def _in_table(program: Program, part: nodes.Table) -> Iterator[Reference]:
    if not (table := find(program.tables, part.name.text)):
        return
    for column in (*part.keys, *part.results):
        yield Reference(column.span, Symbol(Category.COLUMN, column.text, table.name), True)
    for node in (node for row in part.rows for node in row.walk()):
        if isinstance(node, nodes.Key) and node.form == KeyForm.WORD:
            yield _word(program, node.span, node.word)
        elif isinstance(node, nodes.Name):
            yield _word(program, node.span, node.text)
