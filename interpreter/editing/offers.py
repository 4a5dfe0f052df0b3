"""What completion gives: a name, a line that says what it is, and its description.

Hover tells the same.
"""

from typing import NamedTuple

from ..compiler.checker.references import PART_CATEGORIES
from ..compiler.checker.scope import Category
from ..compiler.program.declarations import Field, Kind, Local, Program, RecordType, Routine
from ..compiler.program.tables import Table
from ..compiler.program.types import BROKEN, NOTHING, Type, written
from ..compiler.sources.overlay import Part
from .documents import TextPosition, TextRange
from pennon.grammar import nodes
from pennon.grammar.lexer import lexemes_of
from pennon.grammar.source import Span

# It stands in for the word at the cursor. No game has this name, so the checker lists its choices.
CURSOR = "zq_cursor_qz"


class Offer(NamedTuple):
    """`text` is what to insert, where that is more than the label. A keyword has no category."""

    label: str
    category: Category | None = None
    detail: str = ""
    description: str = ""
    text: str = ""


class Completion(NamedTuple):
    """The likeliest offers come first. Each would take the place of `range`."""

    range: TextRange
    offers: list[Offer]


def completion(start: TextPosition, end: TextPosition, offers: list[Offer]) -> Completion:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.text or offer.label, offer)
    return Completion(TextRange(start, end), list(first.values()))


def _typed(name: str, type_: Type) -> str:
    return name if type_ in (BROKEN, NOTHING) else f"{name}: {written(type_)}"


def of_variable(local: Local) -> Offer:
    return Offer(local.name, Category.VARIABLE, _typed(local.name, local.type))


def default_of(field: Field) -> str:
    """As it follows the type, with its `=`."""
    body = field.routine.body if field.routine else ()
    return f" = {body[0].span.one_line}" if body else ""


def of_field(field: Field) -> Offer:
    heading = _typed(f"{field.owner.name}.{field.name}", field.type)
    heading = f"derived {heading}" if field.derived else heading + default_of(field)
    return Offer(field.name, Category.FIELD, heading, field.description)


def of_routine(category: Category, routine: Routine) -> Offer:
    parameters = ", ".join(_typed(it.name, it.type) for it in routine.parameters)
    heading = _typed(f"{routine.sort} {routine.name}({parameters})", routine.result)
    return Offer(routine.name, category, heading, routine.description)


def of_table(table: Table) -> Offer:
    keys = ", ".join(map(_typed, table.keys, table.key_types))
    results = ", ".join(map(_typed, table.results, table.result_types))
    heading = f"table {table.name}({keys}) -> {results}"
    return Offer(table.name, Category.TABLE, heading, table.description)


def of_owner(owner: Kind | RecordType) -> Offer:
    if isinstance(owner, RecordType):
        return Offer(owner.name, Category.RECORD, f"record {owner.name}", owner.description)
    parent = f" is {owner.parent.name}" if owner.parent and owner.parent.parent else ""
    return Offer(owner.name, Category.KIND, f"kind {owner.name}{parent}", owner.description)


def of_word(program: Program, word: str) -> Offer:
    sets = sorted(program.words.get(word, []), key=lambda it: -len(it.words))
    return Offer(word, Category.WORD, _typed(word, sets[0]) if sets else word)


def of_part(part: Part) -> Offer:
    """A replacement with no description of its own keeps the original's."""
    description = next(filter(None, (it.declaration.description for it in part.history)), "")
    return Offer(
        part.name, PART_CATEGORIES.get(part.sort), signature(part.declaration), description
    )


def owners(program: Program) -> dict[str, Kind | RecordType]:
    return {**program.kinds, **program.records}


def without_verb(part: nodes.Declaration) -> Span:
    words = (it for it in lexemes_of(part.span) if it.text.lower() not in (part.verb, "original"))
    return part.span._replace(start=next(words).start)


def signature(part: nodes.Declaration) -> str:
    """Such as `trigger rout(u: unit) once when u.hp < 3`, on one line."""
    start, depth = without_verb(part).start, 0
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
