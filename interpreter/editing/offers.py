"""What completion gives: a name, a line that says what it is, and its description.

Hover tells the same. What can follow `replace` is written out so that it changes nothing until it
is edited.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..compiler.checker.references import PART_CATEGORIES
from ..compiler.checker.scope import Category
from ..compiler.program.declarations import Field, Kind, Local, Program, RecordType, Routine
from ..compiler.program.tables import Table
from ..compiler.program.types import BROKEN, NOTHING, Type, written
from ..compiler.sources.overlay import Part
from .workspace import TextPosition, TextRange
from pennon.grammar import nodes
from pennon.grammar.lexer import lexemes_of
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort
from pennon.grammar.source import Span

# It stands in for the word at the cursor. No game has this name, so the checker lists its choices.
CURSOR = "zq_cursor_qz"
OF_TURN = {
    "round": "The number of this round, from 1.",
    "phase": "The phase that play is in.",
    "side": "The side whose turn it is, or none.",
    "piece": "The piece whose turn it is, or none.",
}


class Offer(NamedTuple):
    """`text` is what to insert, where that is more than the label. A keyword has no category."""

    label: str
    category: Category | None = None
    detail: str = ""
    description: str = ""
    text: str = ""


class Offers(NamedTuple):
    """The likeliest offers come first. Each would take the place of `range`."""

    range: TextRange
    offers: list[Offer]


def completion(start: TextPosition, end: TextPosition, offers: list[Offer]) -> Offers:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.text or offer.label, offer)
    return Offers(TextRange(start, end), list(first.values()))


def _typed(name: str, type_: Type) -> str:
    return name if type_ in (BROKEN, NOTHING) else f"{name}: {written(type_)}"


def _default_of(field: Field) -> str:
    """As it follows the type, with its `=`."""
    body = field.routine.body if field.routine else ()
    return f" = {body[0].span.one_line}" if body else ""


def offer_of(named: Local | Field | Routine | Table | Kind | RecordType | Part) -> Offer:
    name = named.name
    match named:
        case Local():
            return Offer(name, Category.VARIABLE, _typed(name, named.type))
        case Field():
            category, detail = Category.FIELD, _typed(f"{named.owner.name}.{name}", named.type)
            detail = f"derived {detail}" if named.derived else detail + _default_of(named)
        case Routine():
            parameters = ", ".join(_typed(it.name, it.type) for it in named.parameters)
            category = Category(named.sort)
            detail = _typed(f"{named.sort} {name}({parameters})", named.result)
        case Table():
            keys = ", ".join(map(_typed, named.keys, named.key_types))
            results = ", ".join(map(_typed, named.results, named.result_types))
            category, detail = Category.TABLE, f"table {name}({keys}) -> {results}"
        case RecordType():
            category, detail = Category.RECORD, f"record {name}"
        case Kind():
            parent = f" is {named.parent.name}" if named.parent and named.parent.parent else ""
            category, detail = Category.KIND, f"kind {name}{parent}"
        case Part():
            detail = _signature(named.declaration)
            return Offer(name, PART_CATEGORIES.get(named.sort), detail, named.description)
    return Offer(name, category, detail, named.description)


def offer_named(program: Program, category: Category, name: str, owner: str = "") -> Offer | None:
    """`owner` is a field's kind or record, or a column's table."""
    found: Field | Routine | Table | Kind | RecordType | Part | None
    phases = {it.name: it for it in program.sequence.phases} if program.sequence else {}
    match category:
        case Category.WORD if phase := phases.get(name):
            detail = f"phase {phase.span.one_line if phase.actions else name}"
            return Offer(name, category, detail, phase.description)
        case Category.FIELD if owner == "turn" and phases and name in OF_TURN:
            return Offer(name, category, f"turn.{name}", OF_TURN[name])
        case Category.WORD:
            sets = sorted(program.words.get(name, []), key=lambda it: -len(it.words))
            return Offer(name, category, _typed(name, sets[0]) if sets else name)
        case Category.WORD_SET if words := program.word_sets.get(name):
            return Offer(name, category, f"words {name}: {written(words._replace(name=''))}")
        case Category.FIELD:
            holder = find(owners(program), owner)
            found = holder.fields.get(name) if holder else None
        case Category.KIND | Category.RECORD:
            found = owners(program).get(name)
        case Category.DEFINE:
            found = program.defines.get(name)
        case Category.ACTION | Category.STEP:
            found = program.procedures.get(name)
        case Category.TABLE | Category.COLUMN:
            found = program.tables.get(owner or name)
        case _:
            namesakes = (it for it in program.parts if it.name == name)
            found = next((it for it in namesakes if PART_CATEGORIES.get(it.sort) is category), None)
    return offer_of(found) if found else None


def owners(program: Program) -> dict[str, Kind | RecordType]:
    return {**program.kinds, **program.records}


def _without_verb(part: nodes.Declaration) -> Span:
    words = (it for it in lexemes_of(part.span) if it.text.lower() not in (part.verb, "original"))
    return part.span._replace(start=next(words).start)


def _signature(part: nodes.Declaration) -> str:
    """Such as `trigger rout(u: unit) once when u.hp < 3`, on one line."""
    start, depth = _without_verb(part).start, 0
    pieces: list[str] = []
    end = start
    for sort, text, begin, finish in lexemes_of(part.span):
        if sort == "_NL" or (not depth and text in (":", "=")):
            break
        if begin >= start:
            pieces.append(f" {text}" if begin > end else text)
            end = finish
        if text in ("(", "["):
            depth += 1
        elif text in (")", "]"):
            depth -= 1
    return "".join(pieces)


def written_out(part: Part) -> str:
    rule = part.declaration
    if not isinstance(rule, nodes.Rule):
        return _without_verb(rule).text
    usual = f"usual({', '.join(it.name.text for it in rule.parameters)})"
    match rule.sort:
        case PartSort.DEFINE:
            return f"{_signature(rule)}:\n    return {usual}"
        case PartSort.CLOCK | PartSort.HEADLINE:
            return f"{_signature(rule)} = usual()"
        case PartSort.CONSTRAINT:
            return f"constraint {part.name}:\n    usual()"
        case PartSort.TRIGGER:
            return f"{_signature(rule)}:\n    usual()"
    return f"{_signature(rule).removeprefix('referee ')}:\n    {usual}"


def _can_be_written_out(part: Part) -> bool:
    """What has been extended has no one text, and only rules have a `usual`."""
    is_rule = isinstance(part.declaration, nodes.Rule)
    return part.sort not in (PartSort.EXAMPLE, PartSort.PREFER) and (is_rule or not part.extensions)


def replaceable_parts(program: Program, sort: str) -> Iterator[Offer]:
    """With `sort`, that word has been typed already. Rules come first."""
    for part in sorted(program.parts, key=lambda it: not isinstance(it.declaration, nodes.Rule)):
        if _can_be_written_out(part) and sort in ("", part.sort):
            text = written_out(part)
            if sort:
                text = text.partition(sort)[2].lstrip()
            yield offer_of(part)._replace(text=text)


def replaceable_fields(owner: Kind | RecordType, after_derived: bool) -> Iterator[Offer]:
    for field in owner.fields.values():
        if field.derived:
            text = f"{field.name} = usual()"
            yield offer_of(field)._replace(text=text if after_derived else f"derived {text}")
        elif not (field.built_in or after_derived):
            text = f"{field.name}: {written(field.type)}{_default_of(field)}"
            yield offer_of(field)._replace(text=text)
