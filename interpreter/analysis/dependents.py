"""Lets a study vary a field, without leaving behind those whose defaults rest on it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..battle.session.dice import seeded
from ..compiler.program.declarations import Field
from ..compiler.program.effects import Effects, effects_in
from ..engine.backends.python import open_machine
from ..engine.runtime.snapshot import PieceState, Ref
from ..values.plain import brief
from .position import Position
from pennon.grammar.diagnostics import Code, problem

Place = tuple[Ref, str]  # A field of a piece, a side or the battle.


def as_listed(position: Position) -> dict[Ref, PieceState]:
    """With every default worked out, but before any condition is given or trigger fires."""
    bare = position.with_each(lambda _, entry: replace(entry, gifts=())).snapshot
    machine = open_machine(position.program, replace(bare, opened=True), seeded(0))
    return Position(position.stack, machine.snapshot()).entries


def _resting_on(position: Position, varied: set[Place]) -> dict[Place, Field]:
    """The fields whose defaults read one of these, or read another such field."""
    program, found = position.program, dict[Place, Field]()
    defaults = [
        (owner, field, effects_in(program).reads(field.routine))
        for owner in position.entries
        for field in position.kind_of(owner).stored
        if field.routine and (owner, field.name) not in varied
    ]
    moved = varied
    while moved:
        names = {name for _, name in moved}
        more = {
            (owner, field.name): field
            for owner, field, reads in defaults
            if any((owner, name) in moved if own else name in names for name, own in reads)
        }
        moved = more.keys() - found.keys()
        found |= more
    return found


def free_to_vary(position: Position, owners: Collection[Ref], name: str) -> Position:
    """The same opening, with each field that rests on the owners' field left to its default.

    If the scenario gives one a value of its own, nothing says how that should follow: it raises.
    """
    entries = position.entries
    resting = _resting_on(position, {(owner, name) for owner in owners})
    given = {
        (owner, it): field for (owner, it), field in resting.items() if it in entries[owner].values
    }
    if not given:
        return position

    def without_them(owner: Ref, entry: PieceState) -> PieceState:
        values = {it: value for it, value in entry.values.items() if (owner, it) not in given}
        return replace(entry, values=values)

    freed = position.with_each(without_them)
    stated, usual = as_listed(position), as_listed(freed)
    for (owner, it), field in given.items():
        assert field.routine
        rolls = Effects.ROLLS in effects_in(position.program).of_routine(field.routine)
        if rolls or stated[owner].values[it] != usual[owner].values[it]:
            gives = "is rolled" if rolls else f"would be {brief(usual[owner].values[it])}"
            title = f"`{name}` cannot be varied while {owner.name} has its own `{it}`"
            hint = f"by default its `{it}` follows `{name}`, and {gives}: leave `{it}` out"
            raise problem(Code.USAGE, title, entries[owner].span, hint)
    return freed
