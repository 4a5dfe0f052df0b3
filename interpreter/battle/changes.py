"""The state as plain data, and the difference between two moments of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..program.declarations import Kind
from ..runtime.fields import readable
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import Ref, ref_to
from ..values.plain import Plain, plain


@dataclass(frozen=True, slots=True)
class Change:
    """What happened to one piece, side or the battle. `event` is `changed`, `arrived` or `left`."""

    owner: Ref
    kind: Kind
    event: str
    fields: dict[str, tuple[Plain, Plain]]


class _Row(NamedTuple):
    kind: Kind
    names: tuple[str, ...]
    values: tuple[Any, ...]


View = dict[Ref, _Row]


def view_of(machine: Machine) -> View:
    """Every stored field, and the derived ones that the rules `show`."""
    view = {}
    for piece in machine.everyone():
        stored = ["name", "name", *(field.name for field in piece.kind.stored)]
        derived = [name for name in piece.kind.shown if piece.kind.fields[name].derived]
        names = (*stored, *derived)
        values = (
            *(machine.stored(piece, name) for name in stored),
            *(readable(machine, piece, name) for name in derived),
        )
        view[ref_to(piece)] = _Row(piece.kind, names, values)
    return view


def _fields(row: _Row | None) -> dict[str, Plain]:
    return dict(zip(row.names[2:], map(plain, row.values[2:]), strict=True)) if row else {}


def changes_between(before: View, after: View) -> list[Change]:
    changes = [Change(ref, row.kind, "left", {}) for ref, row in before.items() if ref not in after]
    for ref, row in after.items():
        if (old_row := before.get(ref)) != row:
            old, new = _fields(old_row), _fields(row)
            fields = {
                n: (old.get(n), value)
                for n, value in new.items()
                if n not in old or old[n] != value
            }
            if fields or old_row is None:
                changes.append(Change(ref, row.kind, "changed" if old_row else "arrived", fields))
    return changes


def state_of(machine: Machine) -> dict[str, Any]:
    def fields(piece: Piece) -> dict[str, Plain]:
        return {
            name: plain(readable(machine, piece, name))
            for name in piece.kind.fields
            if name != "name"
        }

    return {
        "battle": fields(machine.battle),
        "sides": {side.name: fields(side) for side in machine.sides},
        "pieces": {piece.name: fields(piece) for piece in machine.pieces},
    }
