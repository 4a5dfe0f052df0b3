"""Notes for a `set` that does just what it says, which may not be what was meant."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar.diagnostics import PennonError, listing
from ..commands.arguments import written
from ..commands.types import SetField
from ..program.declarations import Field
from ..program.effects import Effects
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import detached
from ..values.numbers import Number
from ..values.plain import brief


def surprises_of_set(machine: Machine, command: SetField) -> Iterator[str]:
    """Call it while the journal still holds what the command wrote."""
    slot = machine.slot_of(command.field)
    first = next((write for write in machine.journal if write[1] == slot), None)
    if first is None or first[0].name != command.owner.name or first[0].order < 0:
        return
    piece, old, new = first[0], first[2], first[3]
    target = f"{written(command.owner)}.{command.field}"
    if command.signed and isinstance(new, Number) and old != 0:
        verb, sign = ("add", "+=") if new >= 0 else ("subtract", "-=")
        yield (
            f"That sets {command.field} to {brief(new)}. To {verb} {brief(abs(new))} instead, "
            f"`undo` and type `set {target} {sign} {brief(abs(new))}`."
        )
    if old != new:
        yield from _defaults_left_behind(machine, piece, command)


def _takes_default_from(machine: Machine, field: Field, names: set[str]) -> bool:
    reads = machine.effects.reads(field.routine) if field.routine else ()
    return field.name not in names and any(it.parameter and it.field in names for it in reads)


def _default_now(machine: Machine, piece: Piece, field: Field) -> str | None:
    """As it would be typed. None if there is no telling."""
    assert field.routine
    if Effects.ROLLS in machine.effects.of_routine(field.routine):
        return None
    start = len(machine.log)
    try:
        with machine.explaining_faults():
            return written(detached(machine.evaluate(field.routine, piece)))
    except PennonError:
        return None
    finally:
        del machine.log[start:]


def _defaults_left_behind(machine: Machine, piece: Piece, command: SetField) -> Iterator[str]:
    for field in piece.kind.stored:
        if not _takes_default_from(machine, field, {command.field}):
            continue
        value = machine.stored(piece, field.name)
        if (default := _default_now(machine, piece, field)) == written(detached(value)):
            continue
        further = [
            it.name
            for it in piece.kind.stored
            if it.name != command.field and _takes_default_from(machine, it, {field.name})
        ]
        also = f", and then {listing(further)}" if further else ""
        yield (
            f"`{field.name}` stays at {brief(value)}: only its default comes from "
            f"`{command.field}`. To have it follow, "
            f"`set {written(command.owner)}.{field.name} {default or 'VALUE'}`{also}."
        )
