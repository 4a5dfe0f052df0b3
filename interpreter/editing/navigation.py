"""Following a name from file to file: its definitions, its references, and renaming it."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from ..compiler.checker.references import Analysis
from ..compiler.checker.scope import Category, Symbol
from ..compiler.sources import library
from ..compiler.sources.layers import layers_named, stacked
from ..compiler.sources.overlay import members_of
from .open_file import OpenFile
from .workspace import Edit, Location, TextPosition, TextRange, Workspace
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.keywords import RESERVED
from pennon.grammar.lexer import line_lexemes
from pennon.grammar.nodes import PartSort
from pennon.grammar.source import Span
from pennon.grammar.text import clean


def _located(reading: OpenFile, spans: list[Span]) -> list[Location]:
    return list(dict.fromkeys(map(reading.workspace.locate, spans)))


def definitions(reading: OpenFile, position: TextPosition) -> list[Location]:
    """The original, and then what replaces it."""
    symbols = (it.symbol for it in reading.references_at(position))
    spans = [span for symbol in symbols for span in reading.analysis.declarations(symbol)]
    offset = reading.offset(position)
    usual = (it.span for it in reading.analysis.usual_at(reading.source, offset))
    return _located(reading, spans or _extended(reading, offset) or [*usual])


def _extended(reading: OpenFile, offset: int) -> list[Span]:
    names = (it for it in reading.file.header.extends if it.span.start <= offset <= it.span.end)
    layers = (layer for name in names for layer in layers_named(reading.bases, name.text))
    return [Span(layer.source, 0, 0) for layer in layers]


def _readings_that_mention(reading: OpenFile, symbol: Symbol) -> list[OpenFile]:
    """This one, and the neighbours that can see the same thing."""
    declared = reading.analysis.declarations(symbol)
    home = reading.workspace.path_of(declared[0]) if declared else None
    return [reading, *reading.others_that_say(symbol.name, home or reading.path)]


def references(
    reading: OpenFile, position: TextPosition, declarations: bool = True
) -> list[Location]:
    symbols = [it.symbol for it in reading.references_at(position)]
    spans = [
        it.span
        for other in (_readings_that_mention(reading, symbols[0]) if symbols else [])
        for it in other.analysis.references
        if it.symbol in symbols and (declarations or not it.declares)
    ]
    return _located(reading, spans)


class OutlineEntry(NamedTuple):
    """A field or a phase has no `sort`."""

    name: str
    sort: PartSort | None
    detail: str
    whole: TextRange
    name_range: TextRange
    children: list["OutlineEntry"]


def outline(reading: OpenFile) -> list[OutlineEntry]:
    range_of = reading.document.range_of

    def of_field(field: nodes.Field) -> OutlineEntry:
        written = field.type.span.one_line if field.type else "derived" if field.formula else ""
        detail = f"{field.verb} {written}".strip()
        name = field.name
        return OutlineEntry(name.text, None, detail, range_of(field.span), range_of(name.span), [])

    def of_phase(phase: nodes.Phase) -> OutlineEntry:
        name, detail = phase.name, f"{phase.verb} phase".strip()
        return OutlineEntry(name.text, None, detail, range_of(phase.span), range_of(name.span), [])

    def of_part(part: nodes.Declaration) -> OutlineEntry:
        fields = [of_field(it) for it in members_of(part) if isinstance(it, nodes.Field)]
        if isinstance(part, nodes.Sequence):
            phases = (it for it in part.walk() if isinstance(it, nodes.Phase))
            fields = [*map(of_phase, sorted(phases, key=lambda it: it.span.start))]
        name, detail = part.name.text.strip() or part.sort, f"{part.verb} {part.sort}".strip()
        whole, name_range = range_of(part.span), range_of(part.name.span)
        return OutlineEntry(name, part.sort, detail, whole, name_range, fields)

    return [of_part(part) for part in reading.file.declarations]


_KNOWN_TO_PENNON = {
    (Category.KIND, "battle"),
    (Category.KIND, "side"),
    (Category.FIELD, "survives"),
}


def renamable(reading: OpenFile, position: TextPosition) -> TextRange:
    """The name that is there. Raises `PennonError` if it cannot be renamed."""
    _places(reading, [reading], _symbol_at(reading, position))
    return reading.document.range_of(reading.references_at(position)[0].span)


def rename(reading: OpenFile, position: TextPosition, name: str) -> list[Edit]:
    """Raises `PennonError` unless every file would mean just what it did."""
    symbol, name = _symbol_at(reading, position), _checked_name(name)
    readings = _readings_that_mention(reading, symbol)
    places = _places(reading, readings, symbol)
    edits: dict[Path, list[tuple[TextRange, str]]] = defaultdict(list)
    for document, where in places:
        edits[document.path].append((where, name))
    workspace = reading.workspace
    texts = {path: workspace.document(path).with_edits(its) for path, its in edits.items()}
    renamed = workspace.with_texts(texts)
    for path in (it.path for it in readings):
        before = _meaning(workspace, path, "put the errors right first")
        if _meaning(renamed, path, f"`{name}` will not do") != before:
            raise problem(Code.CONFLICT, f"`{name}` already means something else in {path.name}")
    return [Edit(place, name) for place in places]


def _symbol_at(reading: OpenFile, position: TextPosition) -> Symbol:
    if not (found := reading.references_at(position)):
        raise problem(Code.USAGE, "there is nothing to rename here")
    symbol = found[0].symbol
    # A table may bring words of its own, which nothing declares.
    declared = symbol.category is Category.WORD or reading.analysis.declarations(symbol)
    if not declared or (symbol.category, symbol.name) in _KNOWN_TO_PENNON:
        raise problem(Code.CONFLICT, f"`{symbol.name}` is built in, and cannot be renamed")
    return symbol


def _checked_name(typed: str) -> str:
    source = clean(typed.strip(), "")
    lexemes = line_lexemes(Span(source, 0, len(source.text)))
    is_one_word = [(it.sort, it.text) for it in lexemes] == [("WORD", source.text)]
    if not is_one_word or source.text.lower() in RESERVED:
        hint = "a name is letters, digits and `_`, and is not dice or a reserved word"
        raise problem(Code.SYNTAX, f"`{source.text}` cannot be a name", hint=hint)
    return source.text


def _places(reading: OpenFile, readings: list[OpenFile], symbol: Symbol) -> list[Location]:
    spans = [span for it in readings for span in it.analysis.to_rename(symbol)]
    places = _located(reading, spans)
    for document, _ in places:
        if library.is_shipped(document.path):
            title = f"`{symbol.name}` is in {document.path.name}, which ships with Pennon"
            raise problem(Code.CONFLICT, title, hint="`pennon new` makes a copy to edit")
    return places


def _meaning(workspace: Workspace, path: Path, complaint: str) -> Counter[frozenset[int]]:
    """Which mentions, counted through the files, are of one thing. It does not go by names."""
    analysis = Analysis(stacked(workspace, (), path))
    if error := next((it for it in analysis.diagnostics if not it.warning), None):
        raise problem(Code.CONFLICT, f"{complaint}: {error.title}", error.span)
    numbers: dict[Span, int] = {}
    mentions: dict[Symbol, set[int]] = defaultdict(set)
    for span, symbol, _ in analysis.references:
        mentions[symbol].add(numbers.setdefault(span, len(numbers)))
    return Counter(map(frozenset, mentions.values()))
