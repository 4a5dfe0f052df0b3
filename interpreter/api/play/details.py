"""What `status` says of a piece beside the fields that its kind shows. It knows no game."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...battle.commands.labels import labelled
from ...battle.commands.records import record_type_in
from ...battle.session.changes import time_left
from ...compiler.program.declarations import Field, Program
from ...compiler.program.effects import Effects
from ...compiler.program.types import holds_pieces, is_number
from ...compiler.program.usage import usage_of
from ...engine.runtime.conditions import held_by
from ...engine.runtime.fields import shown_fields
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...values.plain import Value, brief, text_of
from ...values.records import Record
from pennon.grammar.diagnostics import PennonError

_NO_LIMIT = -1  # How a rule says that a supply never runs out.


class HeldCondition(NamedTuple):
    """`left` is its time in words, and is empty if it lasts until it is taken."""

    name: str
    left: str

    def __str__(self) -> str:
        return self.name.replace("_", " ") + (f" ({self.left})" if self.left else "")


def conditions_held(machine: Machine, piece: Piece) -> list[HeldCondition]:
    with machine.explaining_faults():
        held = machine.conditions_of(piece)
    return [HeldCondition(it.name, time_left(machine.program, it.end)) for it in held]


def _item_text(label: str, value: Value, program: Program) -> str:
    """A record comes with those of its fields that change in play."""
    if not isinstance(value, Record) or "name" not in value.fields:
        return brief(value)
    changing, members = usage_of(program).written, program.records[value.shape.name].fields
    counts = [
        f"{name} {brief(it)}"
        for name, it in value.fields.items()
        if members[name] in changing and it != _NO_LIMIT
    ]
    return label + (f" ({', '.join(counts)})" if counts else "")


def _is_as_usual(machine: Machine, piece: Piece, field: Field, changed: Collection[str]) -> bool:
    """At its default but for any condition, which is named anyway; or, with none, unchanged."""
    if not field.routine or Effects.ROLLS in machine.effects.of_routine(field.routine):
        return field.name not in changed
    value = machine.stored(piece, field.name)
    for held in reversed(held_by(machine, piece)):
        for modification in reversed(held.modifications):
            if modification.modifier.field == field.name:
                value = modification.undone_in(value)
    with suppress(PennonError), machine.meter.apart(), machine.explaining_faults():
        return bool(machine.look(field.routine, piece) == value)
    return False


def details_of(
    machine: Machine, piece: Piece, changed: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Fields that hold pieces or records, and numbers that get used up, if not as usual.

    `changed` names its fields that have changed since it arrived.
    """
    program, shown = machine.program, shown_fields(piece.kind)
    for field in piece.kind.stored:
        value, type_ = machine.stored(piece, field.name), field.declared
        if field.built_in or value in (None, ()):
            continue
        if record_type_in(type_) or (holds_pieces(type_) and field.name not in shown):
            items = value if type(value) is tuple else (value,)
            text = ", ".join(_item_text(*it, program) for it in labelled(items).items())
            if field.name not in shown or text != text_of(value):
                yield field.name, text
        elif field.name not in shown and is_number(type_) and field in usage_of(program).spent:
            if not _is_as_usual(machine, piece, field, changed):
                yield field.name, brief(value)
