"""What a command changed. Finding out costs about as much as the change, however big the battle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ..program.declarations import Kind
from ..program.effects import ROSTER
from ..runtime.fields import readable
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import Ref, ref_to
from ..runtime.state import Write
from ..values.plain import Plain, plain


class Event(StrEnum):
    CHANGED = "changed"
    ARRIVED = "arrived"
    LEFT = "left"


@dataclass(frozen=True, slots=True)
class Change:
    """What happened to one piece, side or the battle. `fields` holds old values and new."""

    owner: Ref
    kind: Kind
    event: Event
    fields: dict[str, tuple[Plain, Plain]]


class _Layout(NamedTuple):
    """The fields that are followed for a kind: all the stored, and the derived that it `show`s.

    `from_others` holds what those formulas read anywhere but in the piece itself.
    """

    stored: tuple[str, ...]
    derived: tuple[str, ...]
    from_others: frozenset[str]


class _Row(NamedTuple):
    piece: Piece
    layout: _Layout
    values: tuple[Any, ...]

    def by_name(self) -> dict[str, Any]:
        return dict(zip(self.layout.stored + self.layout.derived, self.values, strict=True))


class Reading(NamedTuple):
    """Some of the rows at one moment, with all who were there. None is a piece that was not."""

    machine: Machine | None
    sides: tuple[Piece, ...]
    pieces: tuple[Piece, ...]
    rows: dict[Ref, _Row | None]

    def take_in(self, later: Reading) -> None:
        """Add the rows that had not changed by that later moment."""
        for ref, row in later.rows.items():
            self.rows.setdefault(ref, row)


def _layout_of(machine: Machine, kind: Kind) -> _Layout:
    derived = [kind.fields[name] for name in kind.shown if kind.fields[name].derived]
    reads = (read for it in derived if it.routine for read in machine.effects.reads(it.routine))
    return _Layout(
        tuple(it.name for it in kind.stored),
        tuple(it.name for it in derived),
        frozenset(read.field for read in reads if read.parameter is None),
    )


def _differences(old: _Row | None, new: _Row) -> dict[str, tuple[Plain, Plain]]:
    before = old.by_name() if old else {}
    found: dict[str, tuple[Plain, Plain]] = {}
    for name, value in new.by_name().items():
        if name not in before:
            found[name] = None, plain(value)
        elif before[name] is not value and (was := plain(before[name])) != (now := plain(value)):
            found[name] = was, now
    return found


class View:
    """The followed fields of everyone in the battle, as they were last read."""

    def __init__(self) -> None:
        self._now = Reading(None, (), (), {})
        self._layouts: dict[Kind, _Layout] = {}

    def reread(self, machine: Machine, writes: Sequence[Write]) -> Reading:
        """The rows that these writes may have altered. The view itself stays as it is."""
        now = self._now
        rows: dict[Ref, _Row | None] = {}
        if machine is not now.machine:
            rows, stale = dict.fromkeys(now.rows), set(machine.everyone())
        else:
            stale = {write[0] for write in writes}
            written = set(filter(None, map(machine.field_in, {write[1] for write in writes})))
            if machine.pieces is not now.pieces or machine.sides is not now.sides:
                before, after = {*now.sides, *now.pieces}, {*machine.sides, *machine.pieces}
                rows = dict.fromkeys(map(ref_to, before - after))
                stale |= after - before
                written.add(ROSTER)
            stale.update(self._depending_on(machine, written))
        rows.update((ref_to(it), self._row(machine, it)) for it in stale if it.order >= 0)
        return Reading(machine, machine.sides, machine.pieces, rows)

    def _layout(self, machine: Machine, kind: Kind) -> _Layout:
        if kind not in self._layouts:
            self._layouts[kind] = _layout_of(machine, kind)
        return self._layouts[kind]

    def _depending_on(self, machine: Machine, written: set[str]) -> Iterator[Piece]:
        program = machine.program
        for kind in (program.battle, program.side, *program.playable_kinds.values()):
            if not self._layout(machine, kind).from_others.isdisjoint(written):
                yield from (piece for piece in machine.of_kind(kind) if piece.kind is kind)

    def _row(self, machine: Machine, piece: Piece) -> _Row:
        layout = self._layout(machine, piece.kind)
        stored = [machine.stored(piece, name) for name in layout.stored]
        return _Row(
            piece, layout, (*stored, *(readable(machine, piece, n) for n in layout.derived))
        )

    def update(self, reading: Reading) -> Reading:
        """Take these rows, and give those that they replace."""
        rows = self._now.rows
        before = self._now._replace(rows={ref: rows.get(ref) for ref in reading.rows})
        for ref, row in reading.rows.items():
            if row:
                rows[ref] = row
            else:
                rows.pop(ref, None)
        self._now = reading._replace(rows=rows)
        return before

    def mark(self) -> Reading:
        """This moment, to `take_in` what later updates replace."""
        return self._now._replace(rows={})

    def changes_since(self, before: Reading) -> list[Change]:
        """Those who have left, and then the rest, each in file order."""
        rows, changes = self._now.rows, []
        if gone := {old.piece for ref, old in before.rows.items() if old and ref not in rows}:
            names = set(map(ref_to, gone))
            left = (it for it in (*before.sides, *before.pieces) if ref_to(it) in names)
            changes += [Change(ref_to(it), it.kind, Event.LEFT, {}) for it in left]
        present = [(ref, row) for ref in before.rows if (row := rows.get(ref))]
        for ref, row in sorted(present, key=lambda it: it[1].piece.order):
            old = before.rows[ref]
            if (fields := _differences(old, row)) or old is None:
                event = Event.CHANGED if old else Event.ARRIVED
                changes.append(Change(ref, row.piece.kind, event, fields))
        return changes


def state_of(machine: Machine) -> dict[str, Any]:
    """Every field of everyone, as plain data."""

    def fields(piece: Piece) -> dict[str, Plain]:
        names = (name for name in piece.kind.fields if name != "name")
        return {name: plain(readable(machine, piece, name)) for name in names}

    return {
        "battle": fields(machine.battle),
        "sides": {side.name: fields(side) for side in machine.sides},
        "pieces": {piece.name: fields(piece) for piece in machine.pieces},
    }
