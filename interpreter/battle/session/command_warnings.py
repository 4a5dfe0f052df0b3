"""Notes for a command that does just what it says, which may not be what was meant."""

from collections.abc import Iterable, Iterator

from ...compiler.program.declarations import Field
from ...compiler.program.effects import CONDITIONS, Effects
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import detached, ref_to
from ...values.plain import brief
from ..commands.parts import part_of
from ..commands.types import GiveCondition, Play, SetField, TakeCondition
from ..scenarios.value_codec import written
from pennon.grammar.diagnostics import PennonError, listing


def surprises_of(machine: Machine, play: Play) -> Iterable[str]:
    """Call it while the journal still holds what the play wrote."""
    match play:
        case SetField():
            return _of_set(machine, play)
        case GiveCondition():
            return _of_give(machine, play)
        case TakeCondition():
            return _of_take(machine, play)
    return ()


def _of_give(machine: Machine, command: GiveCondition) -> Iterator[str]:
    name, declared = command.name, machine.program.conditions
    if name in declared and any(declared[name].lines.values()):
        kinds = (it for it in machine.everyone() if not declared[name].lines.get(it.kind))
        for piece in (it for it in kinds if ref_to(it) in command.owners):
            yield f"{piece.name} has no field that `{name}` changes."


def _of_take(machine: Machine, command: TakeCondition) -> Iterator[str]:
    slot, name = machine.slot_of(CONDITIONS), command.name
    changed = {ref_to(write[0]) for write in machine.journal if write[1] == slot}
    for piece in machine.everyone():
        if ref_to(piece) in command.owners and ref_to(piece) not in changed:
            yield f"{piece.name}: no `{name}` to take."


def _of_set(machine: Machine, command: SetField) -> Iterator[str]:
    first = next(machine.writes_to(machine.journal, command.owner, command.field), None)
    if first is None or first[0].order < 0:
        return
    piece = first[0]
    old, new = (part_of(machine, whole, command.field, command.path) for whole in first[2:4])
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
    moving = machine.layout.written
    for field in piece.kind.stored:
        if not _takes_default_from(machine, field, {command.field}):
            continue
        if command.field in moving and field.name not in moving:
            continue  # It is there to remember where that began.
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
