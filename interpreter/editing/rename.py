"""Renames something in every rule file that mentions it, or refuses and says why."""

from collections import Counter, defaultdict
from pathlib import Path

from ..compiler.checker.references import Analysis
from ..compiler.checker.scope import Category, Symbol
from ..compiler.sources import library
from ..compiler.sources.layers import stacked
from .documents import Edit, Location, TextPosition, TextRange
from .navigation import readings_that_mention
from .reading import OpenRuleFile
from .workspace import Workspace
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.keywords import RESERVED
from pennon.grammar.lexer import line_lexemes
from pennon.grammar.source import Span
from pennon.grammar.text import clean

_KNOWN_TO_PENNON = {
    (Category.KIND, "battle"),
    (Category.KIND, "side"),
    (Category.FIELD, "survives"),
}


def renamable(reading: OpenRuleFile, position: TextPosition) -> TextRange:
    """The name that is there. Raises `PennonError` if it cannot be renamed."""
    _mentions(reading, [reading], _symbol_at(reading, position))
    return reading.document.range_of(reading.references_at(position)[0].span)


def rename(reading: OpenRuleFile, position: TextPosition, name: str) -> list[Edit]:
    """Raises `PennonError` unless every file would mean just what it did."""
    symbol, name = _symbol_at(reading, position), _checked_name(name)
    readings = readings_that_mention(reading, symbol)
    places = _mentions(reading, readings, symbol)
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


def _symbol_at(reading: OpenRuleFile, position: TextPosition) -> Symbol:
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


def _mentions(
    reading: OpenRuleFile, readings: list[OpenRuleFile], symbol: Symbol
) -> list[Location]:
    spans = [span for it in readings for span in it.analysis.to_rename(symbol)]
    places = list(dict.fromkeys(map(reading.workspace.locate, spans)))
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
