"""Lets a study vary a field, without leaving behind those whose defaults rest on it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from ..compiler.program import tree
from ..compiler.program.declarations import Routine, Sort
from ..compiler.program.effects import Effects, effects_in, kind_of
from ..compiler.program.walking import walk
from ..engine.runtime.snapshot import PieceState, Ref
from ..values.plain import brief
from .position import Place, Position
from pennon.grammar.diagnostics import Code, PennonError, problem


def as_listed(position: Position) -> dict[Ref, PieceState]:
    """With every default worked out, but before any condition is given or trigger fires."""
    bare = position.with_each(lambda _, entry: replace(entry, gifts=())).snapshot
    machine = Position(position.stack, replace(bare, opened=True)).open()
    return Position(position.stack, machine.snapshot()).entries


def _free_defaults(position: Position) -> dict[Place, Routine]:
    """A field that is given, and that play never changes, is the user's own figure, and stays."""
    rules = (it for it in position.program.routines if it.sort is not Sort.EXAMPLE)
    stores = (node for it in rules for node in walk(*it.body) if isinstance(node, tree.Store))
    written = {(kind_of(it.owner), it.field.name) for it in stores}
    return {
        (owner, field.name): field.routine
        for owner, entry in position.entries.items()
        for field in position.kind_of(owner).stored
        if field.routine
        if field.name not in entry.values
        or any(name == field.name and position.kind_of(owner).is_a(it) for it, name in written)
    }


def _may_rest_on(position: Position, varied: set[Place]) -> dict[Place, Routine]:
    """The defaults that read one of these or another such, or any field of the same name."""
    effects, defaults = effects_in(position.program), _free_defaults(position)
    found, moved = dict[Place, Routine](), varied
    while moved:
        names = {name for _, name in moved}
        more = {
            (owner, it): default
            for (owner, it), default in defaults.items()
            for name, own in effects.reads(default)
            if (owner, it) not in varied and ((owner, name) in moved if own else name in names)
        }
        moved = more.keys() - found.keys()
        found |= more
    return found


def _that_move(position: Position, varied: set[Place], among: Collection[Place]) -> Iterator[Place]:
    """Those whose defaults come to something else, at some values near and far."""
    freed = position.without(among)
    usual = as_listed(freed)
    largest = max(usual[owner].values[name] for owner, name in varied)
    now = largest.numerator // largest.denominator
    for value in {0, 1, now // 2, now - 1, now + 1, 2 * now, 10 * now, 1000}:
        with suppress(PennonError):  # The rules do not allow that value.
            other = as_listed(freed.with_values(dict.fromkeys(varied, value)))
            yield from ((o, it) for o, it in among if other[o].values[it] != usual[o].values[it])


def free_to_vary(position: Position, owners: Collection[Ref], name: str) -> Position:
    """The same opening, with what play uses up left to its default, if that rests on the field.

    If the scenario gives it some other value, nothing says how that should follow: it raises.
    """
    entries, varied = position.entries, {(owner, name) for owner in owners}
    defaults = _may_rest_on(position, varied)
    if not (given := [(owner, it) for owner, it in defaults if it in entries[owner].values]):
        return position
    given = sorted(set(_that_move(position, varied, given)), key=given.index)
    freed = position.without(given)
    stated, usual = as_listed(position), as_listed(freed)
    for owner, it in given:
        rolls = Effects.ROLLS in effects_in(position.program).of_routine(defaults[owner, it])
        if rolls or stated[owner].values[it] != usual[owner].values[it]:
            gives = "is rolled" if rolls else f"would be {brief(usual[owner].values[it])}"
            title = f"`{name}` cannot be varied while {owner.name} has its own `{it}`"
            hint = f"by default its `{it}` follows `{name}`, and {gives}: leave `{it}` out"
            raise problem(Code.USAGE, title, entries[owner].span, hint)
    return freed
