"""Builds the record types, with house rules applied."""

from ...program.declarations import Field, Program, RecordType
from ...program.types import BROKEN, TEXT, ListOf, RecordOf, Type, Words, holds_pieces
from ...sources.overlay import Family, Overlay, Part
from ...sources.report import Report
from .kinds import lines_of
from .members import Member, Members
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort


def name_records(program: Program, overlay: Overlay, report: Report) -> None:
    """Records and kinds name each other in their fields, so the names come first."""
    for part in overlay.of_sort(PartSort.RECORD):
        name = part.declaration.name
        descriptions = (it.declaration.description for it in part.history)
        description = next(filter(None, descriptions), "")
        if part.name.lower() in ("battle", "side", "piece", "number", "text", "dice"):
            title = f"`{part.name}` is built in"
            report.error(Code.CONFLICT, title, name.span, "choose another name")
            continue
        if rival := find(overlay.families[Family.FORMULA], part.name):
            title = f"`{part.name}(...)` could be this record or {a(rival.sort)}"
            there = rival.declaration.name.span
            report.clash(Code.DUPLICATE, title, name.span, "rename one", there, "the other")
        program.records[part.name] = RecordType(part.name, name.span, description)


def declare_records(program: Program, overlay: Overlay, report: Report) -> list[Member]:
    """Gives their fields, whose formulas are yet to be checked."""
    members: list[Member] = []
    for part in overlay.of_sort(PartSort.RECORD):
        if record := program.records.get(part.name):
            members += _fill(program, record, part, report)
            _check_fields(record, report)
    depths: dict[RecordType, int] = {}
    for record in program.records.values():
        _depth((record,), depths, report)
    return members


def _fill(program: Program, record: RecordType, part: Part, report: Report) -> list[Member]:
    members = Members(program, record, {}, report)
    for _, line in lines_of(part):
        if isinstance(line, nodes.Field | nodes.MoreWords):
            members.lay(line)
        else:
            hint = "`show`, `require` and `warn` go in the kind that holds it"
            report.error(Code.MISPLACED, "a record has only fields", line.span, hint)
    record.fields = members.fields
    return list(members.members.values())


def _check_fields(record: RecordType, report: Report) -> None:
    fields = list(record.fields.values())
    if len(fields) > limits.RECORD_FIELDS:
        title = f"this is past the limit of {limits.RECORD_FIELDS} fields a record"
        report.error(Code.LIMIT, title, fields[limits.RECORD_FIELDS].span)
    if not record.stored:
        title = f"{a(record.name)} holds nothing"
        report.error(Code.MISSING, title, record.span, "give it a field, as in `name: text`")
    for field in fields:
        if holds_pieces(field.declared):
            title = "a record cannot hold a piece or a side"
            report.error(Code.WRONG_TYPE, title, field.span, "keep that in a field of a kind")
            field.declared = BROKEN
    name = record.fields.get("name")
    if name and not (name.declared == TEXT or isinstance(name.declared, Words)):
        if name.derived or name.declared != BROKEN:
            title = "a record goes by its `name`, which must be stored text or a word"
            report.error(Code.WRONG_TYPE, title, name.span, "write `name: text`, or rename this")


def _record_in(type_: Type) -> RecordType | None:
    if isinstance(type_, ListOf):
        return _record_in(type_.item)
    return type_.record if isinstance(type_, RecordOf) else None


def _depth(trail: tuple[RecordType, ...], depths: dict[RecordType, int], report: Report) -> int:
    """How many records deep the last of the trail is. A field that goes too deep is cut off."""
    record = trail[-1]
    if record not in depths:
        within = [_depth_within(field, trail, depths, report) for field in record.stored]
        depths[record] = 1 + max(within, default=0)
    return depths[record]


def _depth_within(
    field: Field, trail: tuple[RecordType, ...], depths: dict[RecordType, int], report: Report
) -> int:
    if not (inner := _record_in(field.declared)):
        return 0
    if inner in trail:
        circle = " → ".join(it.name for it in (*trail[trail.index(inner) :], inner))
        hint = "hold its name instead, or make it a kind"
        report.error(Code.CIRCULAR, f"a record cannot hold itself: {circle}", field.span, hint)
    elif (
        len(trail) <= limits.NESTED_RECORDS
        and (depth := _depth((*trail, inner), depths, report)) < limits.NESTED_RECORDS
    ):
        return depth
    else:
        title = f"this is past the limit of {limits.NESTED_RECORDS} records within records"
        report.error(Code.LIMIT, title, field.span)
    field.declared = BROKEN
    return 0
