"""What can follow `replace`, written out so that it changes nothing until it is edited."""

from collections.abc import Iterator

from ..compiler.program.declarations import Kind, Program, RecordType
from ..compiler.program.types import written
from ..compiler.sources.overlay import Part
from .offers import Offer, default_of, of_field, of_part, signature, without_verb
from pennon.grammar import nodes
from pennon.grammar.nodes import PartSort


def written_out(part: Part) -> str:
    rule = part.declaration
    if not isinstance(rule, nodes.Rule):
        return without_verb(rule).text
    usual = f"usual({', '.join(it.name.text for it in rule.parameters)})"
    match rule.sort:
        case PartSort.DEFINE:
            return f"{signature(rule)}:\n    return {usual}"
        case PartSort.CLOCK | PartSort.HEADLINE:
            return f"{signature(rule)} = usual()"
        case PartSort.CONSTRAINT:
            return f"constraint {part.name}:\n    usual()"
        case PartSort.TRIGGER:
            return f"{signature(rule)}:\n    usual()"
    return f"{signature(rule).removeprefix('referee ')}:\n    {usual}"


def _can_be_written_out(part: Part) -> bool:
    """What has been extended has no one text, and only rules have a `usual`."""
    is_rule = isinstance(part.declaration, nodes.Rule)
    return part.sort != PartSort.EXAMPLE and (is_rule or not part.extensions)


def replaceable_parts(program: Program, sort: str) -> Iterator[Offer]:
    """With `sort`, that word has been typed already. Rules come first."""
    for part in sorted(program.parts, key=lambda it: not isinstance(it.declaration, nodes.Rule)):
        if _can_be_written_out(part) and sort in ("", part.sort):
            text = written_out(part)
            if sort:
                text = text.partition(sort)[2].lstrip()
            yield of_part(part)._replace(text=text)


def replaceable_fields(owner: Kind | RecordType, after_derived: bool) -> Iterator[Offer]:
    for field in owner.fields.values():
        if field.derived:
            text = f"{field.name} = usual()"
            yield of_field(field)._replace(text=text if after_derived else f"derived {text}")
        elif not (field.built_in or after_derived):
            text = f"{field.name}: {written(field.type)}{default_of(field)}"
            yield of_field(field)._replace(text=text)
