"""Writes the survivors of a battle as a scenario for the next one."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import yaml

from ..backends.python import open_machine
from ..battle.dice import seeded
from ..battle.session import Session
from ..program.declarations import Field
from ..program.types import PieceOf, holds_pieces
from ..runtime.fields import survives
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..sources import library
from ..sources.layers import Layer
from ..values.plain import text_of


class Export(NamedTuple):
    text: str
    pieces: int
    said: list[str]


class _TextDumper(yaml.SafeDumper):
    """Scenarios are read as text, so `18` and `no` need no quotes."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


def _reference(layer: Layer, folder: Path) -> str:
    if layer.path is None:
        return Path(layer.source.name).name
    if library.is_shipped(layer.path):
        return layer.name
    try:
        return Path(os.path.relpath(layer.path, os.path.realpath(folder))).as_posix()
    except ValueError:  # Another drive.
        return layer.path.as_posix()


def _survivors(machine: Machine) -> set[Piece]:
    """With anyone that a survivor cannot do without."""
    kept = {it for it in machine.everyone() if not it.kind.parent or survives(machine, it)}
    waiting = list(kept)
    while waiting:
        piece = waiting.pop()
        for field in piece.kind.stored:
            needed = isinstance(field.declared, PieceOf) and not field.declared.optional
            if needed and (other := machine.stored(piece, field.name)) not in kept:
                kept.add(other)
                waiting.append(other)
    return kept


def _is_default(field: Field, value: Any) -> bool:
    default = field.routine.expression if field.routine else None
    if default and default.code == "list":
        return not default.args and not value
    return default is not None and default.code == "const" and default.ref == value


def _afterwards(session: Session) -> Machine:
    """A copy of the battle, after its `at export` triggers."""
    dice = seeded(session.seed, "export")
    machine = open_machine(session.program, session.machine.snapshot(), dice)
    machine.begin()
    with machine.explaining_faults():
        machine.fire_at("export")
        machine.settle_quietly()
    return machine


def export(session: Session, folder: Path) -> Export:
    """The scenario is for a file in `folder`."""
    machine, program = _afterwards(session), session.program
    kept = _survivors(machine)

    def without_fallen(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(
                without_fallen(it) for it in value if not isinstance(it, Piece) or it in kept
            )
        return None if isinstance(value, Piece) and value not in kept else value

    def as_text(value: Any) -> Any:
        return [as_text(item) for item in value] if type(value) is tuple else text_of(value)

    def fields(piece: Piece) -> dict[str, Any]:
        found: dict[str, Any] = (
            {"kind": piece.kind.name}
            if piece.kind.parent and piece.kind is not program.main
            else {}
        )
        for field in piece.kind.stored:
            value = machine.stored(piece, field.name)
            value = without_fallen(value) if holds_pieces(field.declared) else value
            if not field.built_in and not _is_default(field, value):
                found[field.name] = as_text(value)
        return found

    pieces = [piece for piece in machine.pieces if piece in kept]
    rules = [_reference(layer, folder) for layer in program.stack if layer.asked]
    scenario: dict[str, Any] = {"title": f"{session.scenario.title}: the survivors", "rules": rules}
    if battle := fields(machine.battle):
        scenario["battle"] = battle
    scenario["sides"] = {
        side.name: fields(side)
        | {it.name: fields(it) for it in pieces if machine.stored(it, "side") is side}
        for side in machine.sides
    }
    text = yaml.dump(
        scenario,
        Dumper=_TextDumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=100,
    )
    return Export(text, len(pieces), machine.said)
