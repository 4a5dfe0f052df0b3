"""Builds the kinds, records and word sets, with inheritance and house rules applied."""

from typing import NamedTuple, assert_never

from ...program import types
from ...program.declarations import Field, Kind, Program, RecordType
from ...program.types import BROKEN, TEXT, ListOf, PieceOf, RecordOf, Type, Words, holds_pieces
from ...sources.overlay import MemberLine, Overlay, Part
from ...sources.report import Report
from ..type_names import register, with_words
from .board import built_in_fields
from .members import Member, Members, adds_columns, extensions_among, with_extensions
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.matching import find
from pennon.grammar.nodes import PartSort, Role


class KindLines(NamedTuple):
    """The lines of all the kinds and records that hold formulas, which are yet to be checked."""

    members: list[Member]
    requires: list[tuple[Kind, nodes.Require]]
    warns: list[tuple[Kind, nodes.Warn]]


def declare_word_sets(program: Program, overlay: Overlay, report: Report) -> None:
    for part in overlay.of_sort(PartSort.WORDS):
        words = Words((), part.name)
        for declaration in part.texts(nodes.Words):
            words = with_words(words, declaration.lines, report)
        program.word_sets[part.name] = register(program, words)


def declare_kinds(program: Program, overlay: Overlay, report: Report) -> KindLines:
    parts = {_declare(program, part, report): part for part in overlay.of_sort(PartSort.KIND)}
    for kind, part in parts.items():
        if kind not in (program.battle, program.side, program.place):
            kind.parent = _parent(program, kind, part, report) or program.piece
            kind.parent.children.append(kind)
    lines = KindLines([], [], [])
    members: dict[Kind, dict[str, Member]] = {}
    extensions: dict[Kind | None, list[MemberLine]] = {None: []}
    for kind in program.kinds_with_fields:
        written = parts[kind].members if kind in parts else []
        in_force, passed_on = with_extensions(kind.name, written, extensions[kind.parent], report)
        extensions[kind] = passed_on + extensions_among(written, report)
        inherited = members[kind.parent] if kind.parent else _built_in_members(program, kind)
        own = Members(program, kind, inherited, report)
        _fill(kind, in_force, own, lines)
        members[kind] = own.members
        lines.members.extend(it for it in members[kind].values() if it.field.owner is kind)
    for kind in (program.battle, program.side, program.piece):
        program.kinds.setdefault(kind.name, kind)
    playable = (kind for kind in parts if kind.parent and not kind.abstract)
    program.main = program.main or next(playable, None)
    return lines


def _declare(program: Program, part: Part, report: Report) -> Kind:
    declaration = part.texts(nodes.Kind)[0]
    built_in = {"battle": program.battle, "side": program.side, "place": program.place}.get(
        part.name
    )
    kind = built_in or Kind(part.name, declaration.name.span)
    kind.span, kind.description = declaration.name.span, declaration.description
    if built_in and (declaration.role or declaration.parent):
        title = f"`{part.name}` is built in, and can only take fields"
        report.error(Code.CONFLICT, title, kind.span)
    elif declaration.role == Role.ABSTRACT:
        kind.abstract = True
    elif declaration.role == Role.MAIN:
        if program.main and program.main.span.source == kind.span.source:
            title = "only one kind can be the main one"
            report.clash(Code.DUPLICATE, title, kind.span, "", program.main.span, "this one is too")
        program.main = kind
    program.kinds[part.name] = kind
    return kind


def _parent(program: Program, kind: Kind, part: Part, report: Report) -> Kind | None:
    """The parent that it names, if it can have it."""
    if not (name := part.texts(nodes.Kind)[0].parent):
        return None
    named = find({"piece": program.piece, **program.kinds}, name.text)
    if named is None:
        report.unknown(f"there is no kind `{name.text}`", name, program.kinds)
    elif named.is_a(kind):
        hint = "" if named is kind else f"`{named.name}` is already a sort of `{kind.name}`"
        report.error(Code.CIRCULAR, f"{a(kind.name)} cannot be a sort of itself", name.span, hint)
    elif named in (program.battle, program.side, program.place):
        report.error(Code.WRONG_TYPE, f"a piece cannot be a sort of {named.name}", name.span)
    elif len(named.lineage) + _height(kind) > limits.KIND_DEPTH:
        title = f"this is past the limit of {limits.KIND_DEPTH} kinds deep"
        report.error(Code.LIMIT, title, name.span)
    else:
        return named
    return None


def _height(kind: Kind) -> int:
    return 1 + max(map(_height, kind.children), default=0)


def _built_in_members(program: Program, kind: Kind) -> dict[str, Member]:
    fields = [Field("name", kind.span, kind, declared=types.TEXT)]
    if kind.is_place:
        fields = built_in_fields(program, kind)
    if kind is program.piece:
        fields.append(Field("side", kind.span, kind, declared=PieceOf(program.side)))
    return {field.name: Member(field, None) for field in fields}


def _fill(kind: Kind, in_force: list[MemberLine], members: Members, lines: KindLines) -> None:
    shown = [nodes.Name(kind.span, name) for name in kind.parent.shown] if kind.parent else []
    for declaration, line in in_force:
        match line:
            case nodes.Field() | nodes.MoreWords():
                members.lay(line)
            case nodes.Require() | nodes.Warn() if kind.is_place:
                hint = "put it in the kind that stands there, or in a constraint"
                members.report.error(Code.MISPLACED, "a place has only fields", line.span, hint)
            case nodes.Require():
                lines.requires.append((kind, line))
            case nodes.Warn():
                lines.warns.append((kind, line))
            case nodes.Show():
                kept = shown if adds_columns(declaration, line) else []
                shown = [*kept, *line.names]
            case _:
                assert_never(line)
    kind.fields = members.fields
    _show(kind, [name for name in shown if not members.has_lost(name.text)], members.report)


def _show(kind: Kind, names: list[nodes.Name], report: Report) -> None:
    for name in names:
        field = find(kind.fields, name.text)
        if field is None:
            report.unknown(f"{a(kind.name)} has no `{name.text}`", name, kind.fields)
        elif field.name not in kind.shown and not field.built_in:
            kind.shown.append(field.name)


def name_records(program: Program, overlay: Overlay, report: Report) -> None:
    """Records and kinds name each other in their fields, so the names come first."""
    for part in overlay.of_sort(PartSort.RECORD):
        name = part.declaration.name
        if part.name.lower() in ("battle", "side", "piece", "number", "text", "dice"):
            title = f"`{part.name}` is built in"
            report.error(Code.CONFLICT, title, name.span, "choose another name")
            continue
        if rival := find(overlay.families[PartSort.DEFINE], part.name):
            title = f"`{part.name}(...)` could be this record or {a(rival.sort)}"
            there = rival.declaration.name.span
            report.clash(Code.DUPLICATE, title, name.span, "rename one", there, "the other")
        program.records[part.name] = RecordType(part.name, name.span, part.description)


def declare_records(program: Program, overlay: Overlay, report: Report) -> list[Member]:
    """Gives their fields, whose formulas are yet to be checked."""
    members: list[Member] = []
    for part in overlay.of_sort(PartSort.RECORD):
        if record := program.records.get(part.name):
            members += _fill_record(program, record, part, report)
            _check_fields(record, report)
    depths: dict[RecordType, int] = {}
    for record in program.records.values():
        _depth((record,), depths, report)
    return members


def _fill_record(program: Program, record: RecordType, part: Part, report: Report) -> list[Member]:
    members = Members(program, record, {}, report)
    for _, line in part.members:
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
