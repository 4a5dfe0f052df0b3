"""Writes the survivors of a battle as a scenario for the next one."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

import yaml

from ...grammar.diagnostics import PennonError
from ...grammar.matching import matching
from ...grammar.nodes import Moment
from ..program import tree
from ..program.declarations import Field, Program
from ..program.effects import Effects
from ..program.types import PieceOf
from ..runtime.fields import survives
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..sources import library
from ..sources.layers import Layer
from ..values.plain import Value, text_of
from ..values.records import Record
from .gifts import gift_text
from .yaml_nodes import escaped

_Yaml: TypeAlias = "str | list[_Yaml] | dict[str, _Yaml]"


class Export(NamedTuple):
    text: str
    pieces: int
    said: list[str]


class _TextDumper(yaml.SafeDumper):
    """Scenarios are read as text, so `18` and `no` need no quotes."""


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # Left bare, `<<` would be a merge.
    style = '"' if escaped(text) != text or text == "<<" else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_TextDumper.yaml_implicit_resolvers = {}
_TextDumper.add_representer(str, _represent_text)


def _yaml_text(document: _Yaml) -> str:
    text = yaml.dump(
        document,
        Dumper=_TextDumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    )
    return escaped(text)


def _reference(layer: Layer, folder: Path) -> str:
    if layer.path is None:
        return layer.file_name
    if library.is_shipped(layer.path):
        return layer.name
    try:
        return Path(os.path.relpath(layer.path, folder)).as_posix()
    except ValueError:  # Another drive.
        return layer.path.as_posix()


def _depends_on(machine: Machine, piece: Piece) -> list[Piece]:
    """The pieces in its fields that cannot be left empty."""
    return [
        machine.stored(piece, field.name)
        for field in piece.kind.stored
        if isinstance(field.declared, PieceOf) and not field.declared.optional
    ]


def _fallen_but_needed(machine: Machine, survivors: list[Piece]) -> dict[Piece, Piece]:
    """The fallen that the scenario could not load without, each with one who depends on it."""
    found: dict[Piece, Piece] = {}
    standing, waiting = set(survivors), list(survivors)
    while waiting:
        owner = waiting.pop()
        for piece in _depends_on(machine, owner):
            if piece not in standing and piece not in found:
                found[piece] = owner
                waiting.append(piece)
    return found


def _is_default(field: Field, value: Value) -> bool:
    match field.routine.expression if field.routine else None:
        case tree.MakeList(items=()):
            return value == ()
        case tree.Constant(value=default):
            return default == value
    return False


def _comes_anyway(machine: Machine, piece: Piece, field: Field, value: Value) -> bool:
    """Left out, such a field goes on following those that its default reads."""
    if field.routine and Effects.ROLLS not in machine.effects.of_routine(field.routine):
        with suppress(PennonError), machine.meter.apart(), machine.explaining_faults():
            return bool(machine.look(field.routine, piece) == value)
    return False


def _without_fallen(value: Value, kept: set[Piece]) -> Value:
    if type(value) is tuple:
        items = (it for it in value if not isinstance(it, Piece) or it in kept)
        return tuple(_without_fallen(item, kept) for item in items)
    return None if isinstance(value, Piece) and value not in kept else value


def _as_yaml(value: Value, program: Program) -> _Yaml:
    if isinstance(value, Record):
        fields = zip(program.records[value.shape.name].stored, value.values, strict=True)
        return {it.name: _as_yaml(own, program) for it, own in fields if not _is_default(it, own)}
    return [_as_yaml(it, program) for it in value] if type(value) is tuple else text_of(value)


def _end_timed_conditions(machine: Machine) -> None:
    for piece in machine.everyone():
        for held in reversed(machine.conditions_of(piece)):
            if held.end:
                machine.take(piece, held.name)


def _lines(machine: Machine, piece: Piece, kept: set[Piece]) -> dict[str, _Yaml]:
    """It takes the piece's conditions, whose changes are made again when the scenario opens."""
    program, conditions = machine.program, machine.conditions_of(piece)
    for held in reversed(conditions):
        machine.take(piece, held.name)
    lines: dict[str, _Yaml] = {}
    if piece.kind.parent and piece.kind is not program.main:
        lines["kind"] = piece.kind.name
    for field in piece.kind.stored:
        value = _without_fallen(machine.stored(piece, field.name), kept)
        if not field.built_in and not _comes_anyway(machine, piece, field, value):
            lines[field.name] = _as_yaml(value, program)
    gifts: _Yaml = [gift_text(held, program) for held in conditions]
    for key, extra in (("conditions", gifts), ("notes", piece.notes)):
        if extra and matching(key, piece.kind.fields, exactly=True):
            machine.said.append(f"{piece.name}: its {key} are left out, as a field has that name.")
        elif extra:
            lines[key] = extra
    return lines


def survivors_of(machine: Machine, title: str, folder: Path) -> Export:
    """The scenario is for a file in `folder`, a resolved path.

    The `at export` triggers change the machine, so it must be a copy of the battle's own.
    """
    machine.begin()
    with machine.explaining_faults():
        machine.fire_at(Moment.EXPORT)
        _end_timed_conditions(machine)
        machine.settle_quietly()
    survivors = [piece for piece in machine.pieces if survives(machine, piece)]
    standing = [machine.battle, *machine.sides, *survivors]
    needed = _fallen_but_needed(machine, standing)
    notes = [
        f"{piece.name} did not survive, but is written because {owner.name} refers to it. "
        "Edit the file to leave it out."
        for piece, owner in needed.items()
    ]
    kept = {*standing, *needed}
    scenario: dict[str, _Yaml] = {
        "title": f"{title}: the survivors",
        "rules": [_reference(layer, folder) for layer in machine.program.stack if layer.asked],
    }
    if battle := _lines(machine, machine.battle, kept):
        scenario["battle"] = battle
    sides = {side.name: _lines(machine, side, kept) for side in machine.sides}
    for piece in machine.pieces:
        if piece in kept:
            sides[machine.stored(piece, "side").name][piece.name] = _lines(machine, piece, kept)
    scenario["sides"] = {**sides}
    return Export(_yaml_text(scenario), len(survivors), [*machine.said, *notes])
