"""The parts of a file, and the fields of its kinds and records."""

from typing import NamedTuple

from ...grammar import nodes
from ...grammar.nodes import PartSort
from .documents import Range
from .reading import Reading


class Entry(NamedTuple):
    """A field has no `sort`."""

    name: str
    sort: PartSort | None
    detail: str
    whole: Range
    name_range: Range
    children: list["Entry"]


def outline(reading: Reading) -> list[Entry]:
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
