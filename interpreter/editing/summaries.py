"""A line that says what something is, and its description. Hover and completion share them."""

from typing import NamedTuple

from ..checker.mentions import Category
from ..program.declarations import Field, Kind, Local, Program, RecordType, Routine
from ..program.tables import Table
from ..program.types import BROKEN, NOTHING, Type, written
from ..sources.overlay import Part


class Summary(NamedTuple):
    category: Category
    heading: str
    description: str = ""


def _typed(name: str, type_: Type) -> str:
    return name if type_ in (BROKEN, NOTHING) else f"{name}: {written(type_)}"


def of_variable(local: Local) -> Summary:
    return Summary(Category.VARIABLE, _typed(local.name, local.type))


def default_of(field: Field) -> str:
    """As it follows the type, with its `=`."""
    body = field.routine.body if field.routine else ()
    return f" = {body[0].span.one_line}" if body else ""


def of_field(field: Field) -> Summary:
    heading = _typed(f"{field.owner.name}.{field.name}", field.type)
    heading = f"derived {heading}" if field.derived else heading + default_of(field)
    return Summary(Category.FIELD, heading, field.description)


def of_routine(category: Category, routine: Routine) -> Summary:
    parameters = ", ".join(_typed(it.name, it.type) for it in routine.parameters)
    heading = _typed(f"{routine.sort} {routine.name}({parameters})", routine.result)
    return Summary(category, heading, routine.description)


def of_table(table: Table) -> Summary:
    keys = ", ".join(map(_typed, table.keys, table.key_types))
    results = ", ".join(map(_typed, table.results, table.result_types))
    return Summary(Category.TABLE, f"table {table.name}({keys}) -> {results}", table.description)


def of_owner(owner: Kind | RecordType) -> Summary:
    if isinstance(owner, RecordType):
        return Summary(Category.RECORD, f"record {owner.name}", owner.description)
    parent = f" is {owner.parent.name}" if owner.parent and owner.parent.parent else ""
    return Summary(Category.KIND, f"kind {owner.name}{parent}", owner.description)


def of_word(program: Program, word: str) -> Summary:
    sets = sorted(program.words.get(word, []), key=lambda it: -len(it.words))
    return Summary(Category.WORD, _typed(word, sets[0]) if sets else word)


def description_of(part: Part) -> str:
    """A replacement with none of its own keeps the original's."""
    return next(filter(None, (it.declaration.description for it in part.history)), "")
