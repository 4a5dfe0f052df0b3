"""What to say of the name or the dice under the cursor. It is plain text, and never markup."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple, assert_never

from ...grammar import nodes
from ...grammar.matching import find
from ...grammar.source import Span
from ..checker.mentions import Category, Symbol
from ..checker.references import PART_CATEGORIES, Reference
from ..program.builtins import BUILTINS
from ..program.declarations import Field, Kind, Local, Program, RecordType
from ..program.types import written
from . import summaries
from .dice import dice_at
from .documents import Position, Range
from .reading import Reading
from .signatures import signature
from .summaries import Summary


class Hover(NamedTuple):
    range: Range
    text: str


def hover(reading: Reading, position: Position) -> Hover | None:
    offset = reading.offset(position)
    found = (
        _of_name(reading, position) or dice_at(reading.file, offset) or _of_call(reading, offset)
    )
    return Hover(reading.document.range_of(found[0]), found[1]) if found else None


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _of_name(reading: Reading, position: Position) -> tuple[Span, str] | None:
    for reference in reading.references_at(position):
        summary = _summary(reading, reference)
        changes = "\n".join(_changes(reading, reference.symbol))
        return reference.span, _paragraphs(summary.heading, summary.description, changes)
    return None


def _of_call(reading: Reading, offset: int) -> tuple[Span, str] | None:
    """`usual`, or a built-in."""
    around = (it for it in reading.file.declarations if it.span.start <= offset <= it.span.end)
    names = (it.name for part in around for it in part.walk() if isinstance(it, nodes.Call))
    for name in (it for it in names if it.span.start <= offset <= it.span.end):
        for usual in reading.analysis.usual_at(reading.source, offset):
            heading = f"{usual.title}, as {_place(usual.span)} has it"
            return name.span, _paragraphs(heading, usual.description)
        if meaning := find(BUILTINS, name.text):
            return name.span, f"{name.text.lower()}: {meaning}"
    return None


def _place(span: Span) -> str:
    return f"{PurePath(span.source.name).name}:{span.line}"


def _summary(reading: Reading, reference: Reference) -> Summary:
    """What has been removed is known only by its name."""
    program, (category, name, owner) = reading.analysis.program, reference.symbol
    meant = reading.analysis.meant_by(reference.span)
    if isinstance(meant, Local):
        return summaries.of_variable(meant)
    if isinstance(meant, Field):
        return summaries.of_field(meant)
    if category is Category.FIELD:
        owner = _part_around(reading, reference.span) if reference.declares else owner
    return _by_name(program, category, name, str(owner)) or Summary(category, name)


def _part_around(reading: Reading, span: Span) -> str:
    parts = reading.file.declarations
    return next(it.name.text for it in parts if it.span.start <= span.start < it.span.end)


def _by_name(program: Program, category: Category, name: str, owner: str) -> Summary | None:
    owners: dict[str, Kind | RecordType] = {**program.kinds, **program.records}
    match category:
        case Category.FIELD:
            holder = find(owners, owner)
            field = holder.fields.get(name) if holder else None
            return summaries.of_field(field) if field else None
        case Category.KIND | Category.RECORD:
            return summaries.of_owner(owners[name]) if name in owners else None
        case Category.DEFINE | Category.ACTION | Category.STEP:
            routines = program.defines if category is Category.DEFINE else program.procedures
            return summaries.of_routine(category, routines[name]) if name in routines else None
        case Category.TABLE | Category.COLUMN:
            table = program.tables.get(owner or name)
            return summaries.of_table(table) if table else None
        case Category.WORD:
            return summaries.of_word(program, name)
        case Category.WORD_SET:
            words = program.word_sets.get(name)
            listed = written(words._replace(name="")) if words else ""
            return Summary(category, f"words {name}: {listed}") if words else None
        case Category.CLOCK | Category.CONDITION | Category.CONSTRAINT | Category.TRIGGER:
            return _of_part(program, category, name)
        case Category.VARIABLE:
            return None
        case _:
            assert_never(category)


def _of_part(program: Program, category: Category, name: str) -> Summary | None:
    for part in program.parts:
        if part.name == name and PART_CATEGORIES.get(part.sort) is category:
            return Summary(category, signature(part.declaration), summaries.description_of(part))
    return None


def _alterations(part: nodes.Declaration) -> Iterator[tuple[Span, str]]:
    """The name of each thing that it changes, and how."""
    past = {"replace": "Replaced", "remove": "Removed", "extend": "Extended"}
    if not part.verb:
        return
    yield part.name.span, past[part.verb]
    for line in part.members if isinstance(part, nodes.Kind | nodes.Record) else ():
        if isinstance(line, nodes.Field):
            yield line.name.span, past.get(line.verb, "Added")
        elif isinstance(line, nodes.MoreWords):
            yield line.name.span, past["extend"]


def _changes(reading: Reading, symbol: Symbol) -> Iterator[str]:
    """By the house rules in force here, and by those that are open and extend this file."""
    paths = (it for it in reading.workspace.unsaved if it != reading.path)
    others = (Reading(reading.workspace, it) for it in paths if it.suffix == reading.path.suffix)
    heirs = (it for it in others if any(base.path == reading.path for base in it.bases))
    lines: dict[str, None] = {}
    for analysis in (it.analysis for it in (reading, *heirs)):
        mentions = set(analysis.references.mentions(symbol))
        for layer in analysis.program.stack[1:]:
            for span, how in (it for part in layer.file.declarations for it in _alterations(part)):
                if span in mentions:
                    lines[f'{how} by "{layer.title}" ({_place(span)})'] = None
    yield from lines
