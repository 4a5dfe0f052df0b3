"""Finds the record that a name stands for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ...compiler.program.declarations import Local, RecordType
from ...compiler.program.types import ListOf, RecordOf, Type
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...values.plain import Plain, Value, brief, plain
from ...values.records import Record
from .labels import labelled, labels_matching, unnumbered
from .types import RecordNamed
from pennon.grammar.diagnostics import Code, PennonError, problem, suggest
from pennon.grammar.source import Span


class Nearby(NamedTuple):
    """Where a name is looked for before the rest of the table, and in this order."""

    choices: Sequence[Value] = ()
    pieces: Sequence[Piece] = ()


def record_type_in(type_: Type) -> RecordType | None:
    if isinstance(type_, ListOf):
        return record_type_in(type_.item)
    return type_.record if isinstance(type_, RecordOf) else None


def pieces_in(value: object) -> Iterator[Piece]:
    if isinstance(value, Piece):
        yield value
    elif type(value) is tuple:
        for item in value:
            yield from pieces_in(item)


def is_whole(machine: Machine, value: object) -> bool:
    """A record that was written out lacks its defaults until the command runs."""
    if isinstance(value, Record):
        declared = machine.program.records[value.shape.name]
        return value.shape == declared.shape and is_whole(machine, value.values)
    return type(value) is not tuple or all(is_whole(machine, item) for item in value)


def choices_of(machine: Machine, parameter: Local, earlier: Sequence[object]) -> Sequence[Value]:
    """None at all if they cannot be worked out, which the command itself will report."""
    if parameter.choices is None or not all(is_whole(machine, it) for it in earlier):
        return ()
    try:
        with machine.meter.apart(), machine.explaining_faults():
            return tuple(machine.look(parameter.choices, *earlier))
    except PennonError:
        return ()


def _within(values: Iterable[object], type_: RecordType) -> Iterator[Record]:
    for value in values:
        if isinstance(value, Record):
            if value.shape == type_.shape:
                yield value
            yield from _within(value.values, type_)
        elif type(value) is tuple:
            yield from _within(value, type_)


def _held_by(machine: Machine, pieces: Iterable[Piece], type_: RecordType) -> list[Record]:
    fields = ((piece, it) for piece in dict.fromkeys(pieces) for it in piece.kind.stored)
    held = (machine.stored(piece, it.name) for piece, it in fields if record_type_in(it.declared))
    return list(_within(held, type_))


def places_for(machine: Machine, type_: RecordType, nearby: Nearby) -> Iterator[dict[str, Value]]:
    """The records that can be named, the nearest first. Places that have none are passed over."""
    if choices := list(_within(nearby.choices, type_)):
        yield labelled(choices)
    for pieces in (nearby.pieces, machine.everyone()):
        if held := _held_by(machine, pieces, type_):
            yield labelled(held)


def find_record(
    machine: Machine, name: str, type_: RecordType, nearby: Nearby, span: Span | None, exactly: bool
) -> tuple[str, Value] | None:
    """The record, with the label that will find it again. Of several that are equal, the first."""
    for among in places_for(machine, type_, nearby):
        if not labels_matching(unnumbered(name), among, exactly):
            continue
        found = labels_matching(name, among, exactly)
        if len({among[label] for label in found}) == 1:
            return found[0], among[found[0]]
        if not found:
            raise no_such_record(name, type_, among, span)
        title = f"`{name}` could be {described(found, among)}"
        raise problem(Code.AMBIGUOUS_NAME, title, span, "type one of those")
    return None


def is_nameless(value: Value) -> bool:
    return isinstance(value, Record) and "name" not in value.fields


def _agree(old: Plain, new: Plain) -> bool:
    """Under other rules a record may have more fields, or fewer."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_agree(old[name], new[name]) for name in old.keys() & new.keys())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_agree, old, new))
    return old == new


def same_choice(
    machine: Machine | None, label: str, value: Plain, among: Mapping[str, Value]
) -> str | None:
    """What an earlier choice now goes by.

    Failing its value, a record is known by its name; and one that a piece holds, which use may
    have changed, by its place among those of that name.
    """
    if equal := [now for now, it in among.items() if _agree(value, plain(it))]:
        return label if label in equal else equal[0]
    if not (machine and isinstance(record := among.get(label), Record)) or is_nameless(record):
        return None
    type_ = machine.program.records[record.shape.name]
    is_same = label == unnumbered(label) or record in _held_by(machine, machine.everyone(), type_)
    return label if is_same else None


def with_records(machine: Machine, value: Any, type_: Type, nearby: Nearby) -> Any:
    """An argument, with the records that it names in place of their names."""
    if type(value) is tuple:
        return tuple(with_records(machine, item, type_, nearby) for item in value)
    if not (isinstance(value, RecordNamed) and (record := record_type_in(type_))):
        return value
    if found := find_record(machine, value.label, record, nearby, None, exactly=True):
        return found[1]
    raise no_such_record(value.label, record, next(places_for(machine, record, nearby), {}), None)


def by_name(machine: Machine, record: Record, nearby: Nearby) -> RecordNamed | Record:
    """Its label, if it is among the nearest of its type."""
    nearest = next(places_for(machine, machine.program.records[record.shape.name], nearby), {})
    return next((RecordNamed(label) for label, it in nearest.items() if it == record), record)


def no_such_record(
    name: str, type_: RecordType, known: Iterable[str], span: Span | None
) -> PennonError:
    hint = suggest(name, known) or "write one out, as {FIELD: VALUE, ...}"
    return problem(Code.UNKNOWN_NAME, f"there is no {type_.name} `{name[:40]}`", span, hint)


def details(value: Value) -> str:
    """A record's fields but for its name. Any other value has none."""
    fields = value.fields if isinstance(value, Record) else {}
    return ", ".join(f"{name} {brief(it)}" for name, it in fields.items() if name != "name")


def described(labels: Iterable[str], among: Mapping[str, Value]) -> str:
    """The first few of some records that their names do not tell apart."""
    return " or ".join(f"`{it}` ({details(among[it])})" for it in [*labels][:6])
