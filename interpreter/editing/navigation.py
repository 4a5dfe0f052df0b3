"""Finding one's way: definitions, references, and the outline of a file."""

from typing import NamedTuple

from ..compiler.checker.scope import Symbol
from ..compiler.sources.layers import layers_named
from .documents import Location, TextPosition, TextRange
from .reading import OpenRuleFile
from pennon.grammar import nodes
from pennon.grammar.nodes import PartSort
from pennon.grammar.source import Span


def _located(reading: OpenRuleFile, spans: list[Span]) -> list[Location]:
    return list(dict.fromkeys(map(reading.workspace.locate, spans)))


def definitions(reading: OpenRuleFile, position: TextPosition) -> list[Location]:
    """The original, and then what replaces it."""
    symbols = (it.symbol for it in reading.references_at(position))
    spans = [span for symbol in symbols for span in reading.analysis.declarations(symbol)]
    offset = reading.offset(position)
    return _located(reading, spans or _extended(reading, offset) or _usual(reading, offset))


def _extended(reading: OpenRuleFile, offset: int) -> list[Span]:
    names = (it for it in reading.file.header.extends if it.span.start <= offset <= it.span.end)
    layers = (layer for name in names for layer in layers_named(reading.bases, name.text))
    return [Span(layer.source, 0, 0) for layer in layers]


def _usual(reading: OpenRuleFile, offset: int) -> list[Span]:
    """What `usual` calls."""
    return [it.span for it in reading.analysis.usual_at(reading.source, offset)]


def readings_that_mention(reading: OpenRuleFile, symbol: Symbol) -> list[OpenRuleFile]:
    """This one, and the neighbours that can see the same thing."""
    declared = reading.analysis.declarations(symbol)
    home = reading.workspace.path_of(declared[0]) if declared else None
    return [reading, *reading.others_that_say(symbol.name, home or reading.path)]


def references(
    reading: OpenRuleFile, position: TextPosition, declarations: bool = True
) -> list[Location]:
    symbols = [it.symbol for it in reading.references_at(position)]
    spans = [
        it.span
        for other in (readings_that_mention(reading, symbols[0]) if symbols else [])
        for it in other.analysis.references
        if it.symbol in symbols and (declarations or not it.declares)
    ]
    return _located(reading, spans)


class Entry(NamedTuple):
    """A field has no `sort`."""

    name: str
    sort: PartSort | None
    detail: str
    whole: TextRange
    name_range: TextRange
    children: list["Entry"]


def outline(reading: OpenRuleFile) -> list[Entry]:
    range_of = reading.document.range_of

    def of_field(field: nodes.Field) -> Entry:
        written = field.type.span.one_line if field.type else "derived" if field.formula else ""
        detail = f"{field.verb} {written}".strip()
        name = field.name
        return Entry(name.text, None, detail, range_of(field.span), range_of(name.span), [])

    def of_part(part: nodes.Declaration) -> Entry:
        members = part.members if isinstance(part, nodes.Kind | nodes.Record) else ()
        fields = [of_field(it) for it in members if isinstance(it, nodes.Field)]
        name, detail = part.name.text.strip() or part.sort, f"{part.verb} {part.sort}".strip()
        return Entry(name, part.sort, detail, range_of(part.span), range_of(part.name.span), fields)

    return [of_part(part) for part in reading.file.declarations]
