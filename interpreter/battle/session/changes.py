"""What a command changed. Finding out costs about as much as the change, however big the battle."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ...compiler.lowering.layout import TERRAIN
from ...compiler.program.declarations import Clock, Kind, Program
from ...compiler.program.effects import ROSTER
from ...engine.runtime.conditions import held_by
from ...engine.runtime.fields import readable
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.places import Terrain
from ...engine.runtime.snapshot import Ref, ref_to
from ...engine.runtime.state import Write
from ...engine.runtime.terrain import changed_places
from ...engine.runtime.turns import turn_of
from ...values.conditions import Duration, waits_for_turn
from ...values.numbers import Number
from ...values.plain import Plain, brief, plain
from ...values.records import Record


class ChangeSort(StrEnum):
    CHANGED = "changed"
    ARRIVED = "arrived"
    LEFT = "left"


class ConditionChange(NamedTuple):
    """One that has ended; or is `held`, and new or timed anew. `left` is its time, in words."""

    name: str
    held: bool
    end: Duration | None = None
    left: str = ""


@dataclass(frozen=True, slots=True)
class Change:
    """What happened to one piece, side or the battle. `fields` holds old values and new.

    A piece that is renamed goes by its new name, and has `name` among the fields.
    """

    owner: Ref
    kind: Kind
    event: ChangeSort
    fields: dict[str, tuple[Plain, Plain]]
    conditions: Sequence[ConditionChange] = ()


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
    name: str
    values: tuple[Any, ...]
    conditions: dict[str, ConditionChange]

    def by_name(self) -> dict[str, Any]:
        return dict(zip(self.layout.stored + self.layout.derived, self.values, strict=True))


class FieldValues(NamedTuple):
    """Some of the rows at one moment, with all who were there. None is a piece that was not."""

    machine: Machine | None
    sides: tuple[Piece, ...]
    pieces: tuple[Piece, ...]
    rows: dict[Ref, _Row | None]
    terrain: Terrain = ()

    def take_in(self, later: FieldValues) -> None:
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


def _with_names(value: Any, names: Mapping[Piece, str]) -> Plain:
    if isinstance(value, Piece):
        return names.get(value, value.name)
    if isinstance(value, Record):
        return {name: _with_names(it, names) for name, it in value.fields.items()}
    return [_with_names(it, names) for it in value] if type(value) is tuple else plain(value)


def _differences(
    old: _Row | None, new: _Row, names: Mapping[Piece, str]
) -> dict[str, tuple[Plain, Plain]]:
    """`names` are for pieces in the old values."""
    before = old.by_name() if old else {}
    found: dict[str, tuple[Plain, Plain]] = {}
    if old and old.name != new.name:
        found["name"] = old.name, new.name
    for name, value in new.by_name().items():
        if name not in before:
            found[name] = None, plain(value)
        elif before[name] is not value:
            was = _with_names(before[name], names) if names else plain(before[name])
            if was != (now := plain(value)):
                found[name] = was, now
    return found


def _changed_places(before: FieldValues, after: FieldValues) -> Iterator[Change]:
    if before.machine and after.machine and (old_kind := before.machine.program.place):
        for place, fields in changed_places(after.machine, old_kind, before.terrain):
            told = {name: (plain(old), plain(new)) for name, (old, new) in fields.items()}
            if told := {name: pair for name, pair in told.items() if pair[0] != pair[1]}:
                yield Change(ref_to(place), place.kind, ChangeSort.CHANGED, told)


def time_text(time: Number, clock: Clock) -> str:
    return f"{brief(time)} {clock.name if time == 1 else clock.plural}".replace("_", " ")


def time_left(program: Program, left: Duration | None) -> str:
    if left and left.clock not in program.clocks:
        return left.clock  # It waits for a turn, and says whose.
    return time_text(left.time, program.clocks[left.clock]) if left else ""


def _conditions(machine: Machine, piece: Piece) -> dict[str, ConditionChange]:
    if not (held := held_by(machine, piece)):
        return {}
    with machine.explaining_faults():
        left = [time_left(machine.program, it.end) for it in machine.conditions_of(piece)]
    return {it.name: ConditionChange(it.name, True, it.end, left[n]) for n, it in enumerate(held)}


def _condition_changes(old: _Row | None, new: _Row) -> list[ConditionChange]:
    before, after = old.conditions if old else {}, new.conditions
    ended = [ConditionChange(name, held=False) for name in before if name not in after]
    return ended + [it for n, it in after.items() if n not in before or before[n].end != it.end]


class View:
    """The followed fields of everyone in the battle, as they were last read."""

    def __init__(self) -> None:
        self._now = FieldValues(None, (), (), {})
        self._layouts: dict[Kind, _Layout] = {}

    def reread(self, machine: Machine, writes: Sequence[Write]) -> FieldValues:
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
                held = ((ref, row.piece) for ref, row in now.rows.items() if row)
                rows = {ref: None for ref, it in held if it not in after or it.name != ref.name}
                stale |= after - before
                written.add(ROSTER)
            if machine.program.place and any(write[1] == TERRAIN for write in writes):
                written.update(machine.program.place.fields)
            stale.update(self._depending_on(machine, written))
        rows.update((ref_to(it), self._row(machine, it)) for it in stale if it.order >= 0)
        return FieldValues(machine, machine.sides, machine.pieces, rows, machine.battle.terrain)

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
        values = (*stored, *(readable(machine, piece, name) for name in layout.derived))
        return _Row(piece, layout, piece.name, values, _conditions(machine, piece))

    def update(self, reading: FieldValues) -> FieldValues:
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

    def mark(self) -> FieldValues:
        """This moment, to `take_in` what later updates replace."""
        return self._now._replace(rows={})

    def changes_since(
        self, before: FieldValues, renamed: Callable[[Ref], Ref] | None = None
    ) -> list[Change]:
        """Those who have left, and then the rest, each in file order.

        A piece may have been made afresh, as on another machine, and is then known by its name.
        If commands were taken back, its old self has lost that name: `renamed` gives it.
        """
        olds = {row.piece: (ref, row) for ref, row in before.rows.items() if row}
        rows = ((ref, self._now.rows.get(ref)) for ref in before.rows)
        present = sorted(((ref, row) for ref, row in rows if row), key=lambda it: it[1].piece.order)
        same = {row.piece: olds.pop(row.piece)[1] for _, row in present if row.piece in olds}
        namesakes = {renamed(ref) if renamed else ref: row for ref, row in olds.values()}
        names = {row.piece: ref.name for ref, row in namesakes.items()} if renamed else {}
        changes = []
        for ref, row in present:
            old = same.get(row.piece)
            if not old and (old := namesakes.get(ref)):
                del olds[old.piece]
            fields, conditions = _differences(old, row, names), _condition_changes(old, row)
            if fields or conditions or old is None:
                event = ChangeSort.CHANGED if old else ChangeSort.ARRIVED
                changes.append(Change(ref, row.piece.kind, event, fields, conditions))
        changes += _changed_places(before, self._now)
        left = [it for it in (*before.sides, *before.pieces) if it in olds] if olds else []
        return [*(Change(olds[it][0], it.kind, ChangeSort.LEFT, {}) for it in left), *changes]


def _places_data(machine: Machine) -> dict[str, Any]:
    if not (kind := machine.program.place):
        return {}
    places = {
        place.name: {it.name: plain(machine.stored(place, it.name)) for it in kind.stored}
        for place in machine.of_kind(kind)
    }
    return {"places": places}


def state_of(machine: Machine) -> dict[str, Any]:
    """Every field of everyone, as plain data."""

    def fields(piece: Piece) -> dict[str, Plain]:
        names = (name for name in piece.kind.fields if name != "name")
        return {name: plain(readable(machine, piece, name)) for name in names}

    conditions: dict[str, list[Plain]] = {}
    for piece in (*machine.pieces, *machine.sides, machine.battle):
        for name, left, _ in machine.conditions_of(piece):
            is_taken = not piece.kind.parent and piece.key in machine.by_key
            prefix = "the " if piece is machine.battle else "side "
            held = conditions.setdefault(prefix + piece.name if is_taken else piece.name, [])
            is_timed = left and not waits_for_turn(left.clock)
            held.append({"name": name, "left": plain(left.time) if left and is_timed else None})
    return {
        "battle": fields(machine.battle),
        "sides": {side.name: fields(side) for side in machine.sides},
        "pieces": {piece.name: fields(piece) for piece in machine.pieces},
        "conditions": conditions,
        **_turn_data(machine),
        **_places_data(machine),
    }


def _turn_data(machine: Machine) -> dict[str, Any]:
    if not (turn := turn_of(machine)):
        return {}
    who = {"side": plain(turn.side), "piece": plain(turn.piece)}
    return {"turn": {"round": turn.round, "phase": turn.phase.name, **who}}
