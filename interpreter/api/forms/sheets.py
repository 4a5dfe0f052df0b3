"""A piece's whole sheet, with the means to correct it; and what a new piece must be told."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from ...battle.commands.arguments import CommandReader
from ...battle.commands.labels import numbered
from ...battle.commands.parts import path_text
from ...battle.commands.records import record_type_in
from ...battle.commands.types import Path
from ...battle.scenarios.deploy import EXTRAS, Deployment
from ...battle.scenarios.scenario import read_scenario
from ...battle.scenarios.shipped_troops import shipped_troop_files, with_shipped_troops
from ...battle.scenarios.value_codec import written
from ...battle.scenarios.yaml_nodes import Mapping, Pairs, Scalar, Yaml
from ...battle.session.session import Session
from ...compiler.program.declarations import Field
from ...compiler.program.types import ListOf, RecordOf, describe, is_number
from ...compiler.sources import library
from ...engine.runtime.snapshot import Ref, detached
from ...host.disk import DISK
from ...values.plain import brief, text_of
from ...values.records import Record
from ..play.details import HeldCondition
from ..play.reference import first_sentence
from ..play.status import fields_of
from .action_form import by_label, typed_item
from .field_spec import FieldSpec, PieceOptions, Shelf, TroopTemplate, field_spec, piece_options
from pennon.grammar.diagnostics import PennonError


class SheetRow(NamedTuple):
    """A field, or a field of one of its records. One that is derived has no `spec`.

    `path` is what follows the piece's name in `set`, and `typed` would set it to what it is.
    """

    path: str
    label: str
    text: str
    description: str
    spec: FieldSpec | None = None
    typed: str = ""


class PieceSheet(NamedTuple):
    """`known` describes the game's conditions, and `clocks` names what they can last for."""

    kind: str | None
    notes: str
    rows: list[SheetRow]
    conditions: list[HeldCondition]
    known: dict[str, str]
    clocks: list[str]


def _spec(reader: CommandReader, field: Field) -> FieldSpec:
    hint = describe(type_ := field.declared)
    if isinstance(type_, ListOf | RecordOf):
        commas = ", with commas between" if isinstance(type_, ListOf) else ""
        return field_spec(field, "literal", hint + commas)
    if (among := by_label(reader, type_)) is not None:
        return field_spec(field, "one", hint, among)
    return field_spec(field, "number" if is_number(type_) else "text", hint)


def _stored_row(reader: CommandReader, field: Field, value: Any, path: str, label: str) -> SheetRow:
    spec = _spec(reader, field)
    typed = written(detached(value)) if spec.sort == "literal" else text_of(value)
    return SheetRow(path, label, text_of(value)[:200] or "none", field.description, spec, typed)


def _record_rows(reader: CommandReader, field: Field, value: Any) -> Iterator[SheetRow]:
    listed: dict[Path, Any] = {(): value}
    if type(value) is tuple:
        listed = {(n,): it for n, it in enumerate(value, 1)}
    records = {path: it for path, it in listed.items() if isinstance(it, Record)}
    names = numbered([text_of(it.fields.get("name", field.name)) for it in records.values()])
    for name, (path, record) in zip(names, records.items(), strict=True):
        for member in reader.machine.program.records[record.shape.name].stored:
            place, label = path_text(field.name, (*path, member.name)), f"{name}: {member.name}"
            yield _stored_row(reader, member, record.fields[member.name], place, label)


def sheet_of(session: Session, group: str, name: str) -> PieceSheet:
    machine, program, reader = session.machine, session.program, session.reader()
    piece, rows, parts = machine.find(Ref(group, name)), [], list[SheetRow]()
    shown = fields_of(machine, piece)
    for it in shown.fields:
        field = piece.kind.fields[it.name]
        if field.derived:
            text = it.error or brief(it.value, 200)
            rows.append(SheetRow(it.name, it.name, text, it.description))
        else:
            value = machine.stored(piece, it.name)
            rows.append(_stored_row(reader, field, value, it.name, it.name))
            parts += _record_rows(reader, field, value) if record_type_in(field.declared) else ()
    known = {name: first_sentence(it.description) for name, it in program.conditions.items()}
    clocks = [it.plural for it in program.clocks.values()]
    return PieceSheet(shown.kind, shown.notes, rows + parts, [*shown.conditions], known, clocks)


def _troops(session: Session, name: str) -> TroopTemplate:
    """Raises if they do not fit the rules in force."""
    span, program = typed_item(name).span, session.program
    lines: Pairs = {"like": (Scalar(span, "like"), Scalar(span, name, True))}
    if session.files:
        lines = with_shipped_troops(session.files, session.scenario, program, lines)
    deployment = Deployment(session.scenario, program)
    pairs = deployment.flattened(Mapping(span, lines), name)
    kind = deployment.kind_of(Scalar(span, name), pairs)
    own = (it for folded, it in pairs.items() if folded not in EXTRAS)
    fields = {deployment.field(kind, key).name: value.span.text for key, value in own}
    return TroopTemplate(name=name, kind=kind.name, fields=fields, without=[])


def _spelt_out(deployment: Deployment, name: Scalar, lines: Yaml) -> TroopTemplate:
    pairs = deployment.flattened(lines, name.text)
    kind, fields = deployment.kind_of(name, pairs), {}
    for key, value in (it for folded, it in pairs.items() if folded not in EXTRAS):
        deployment.field_value(value, field := deployment.field(kind, key))
        fields[field.name] = written(value)
    return TroopTemplate(name=name.text, kind=kind.name, fields=fields, without=[])


def troops_in(session: Session, files: Sequence[str]) -> list[TroopTemplate]:
    """Those that fit the rules in force. `like` cannot reach them, so fields are as `add` reads."""
    found = []
    for file in files:
        with suppress(PennonError):
            troop_file = read_scenario(DISK, library.locate(DISK, file, "troop file"))
            deployment = Deployment(troop_file, session.program)
            for name, lines in deployment.reader.troops.values():
                with suppress(PennonError):
                    found.append(_spelt_out(deployment, name, lines))
    return found


def new_piece_options(session: Session) -> PieceOptions:
    """It has one shelf, of all the troops that `add` could take."""
    troops = {}
    shipped = shipped_troop_files(session.files) if session.files else ()
    for key, _ in (it for file in (session.scenario, *shipped) for it in file.troops.values()):
        with suppress(PennonError):
            troops[key.text] = _troops(session, key.text)
    shelf = Shelf(file="", title="", troops=[*troops.values()], unfit={})
    return piece_options(session.program, partial(_spec, session.reader()), [shelf])
