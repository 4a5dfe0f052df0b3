"""One number in a scenario, and the positions that typing another in its place would give.

Fields whose defaults rest on it are not left behind.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ...compiler.program import tree
from ...compiler.program.declarations import Field, Routine, Sort
from ...compiler.program.effects import Effects, effects_in, kind_of
from ...compiler.program.types import WHOLE, describe, is_number
from ...compiler.program.walking import walk
from ...engine.runtime.snapshot import PieceState, Ref, ref_to
from ...values.numbers import Ratio, exact
from ...values.plain import brief
from ..position import Place, Position
from ..simulation.refight import check_opening
from pennon.grammar.diagnostics import Code, PennonError, listing, problem
from pennon.grammar.matching import matching, pick


class VariedField:
    """`PIECE.FIELD`, where a side or the battle may stand for the piece.

    `typed` is the number that the scenario gives, if it gives one. `start` is that, or else what
    the field comes to as the battle opens.
    """

    def __init__(self, position: Position, text: str) -> None:
        check_opening(position)
        self.position = position
        owner, dot, name = text.rpartition(".")
        if not (owner and dot and name):
            title = f"name a piece and a field with a dot between, and this is `{text[:40]}`"
            raise problem(Code.USAGE, title, hint="as in PIECE.FIELD")
        self._owner = self._find_owner(owner, name)
        self._entry = position.entries[self._owner]
        self._field = self._find_field(name)
        self.position = free_to_vary(position, [self._owner], self._field.name)
        self.title = f"{self._entry.name}.{self._field.name}"
        self.whole = self._field.declared == WHOLE
        self.typed = _fraction(self._entry.values.get(self._field.name))
        self.start = self._as_it_opens() if self.typed is None else self.typed

    def _find_owner(self, name: str, field: str) -> Ref:
        """A field tells a side from a piece of the same name."""
        everyone, kind_of = self.position.entries, self.position.kind_of
        chosen = pick(name, dict.fromkeys(it.name for it in everyone), "piece", None)
        named = [it for it in everyone if it.name == chosen]
        return next((it for it in named if matching(field, kind_of(it).fields)), named[0])

    def _find_field(self, name: str) -> Field:
        kind = self.position.kind_of(self._owner)
        field = kind.fields[pick(name, kind.fields, f"field of {self._entry.name} called", None)]
        if not field.derived and is_number(field.declared):
            return field
        numbers = [it.name for it in kind.stored if is_number(it.declared)]
        sort = "worked out from other fields" if field.derived else describe(field.declared)
        title = f"only a stored number can be balanced, and `{field.name}` is {sort}"
        hint = f"choose {listing(numbers, 'or')}" if numbers else ""
        raise problem(Code.WRONG_TYPE, title, hint=hint)

    def _as_it_opens(self) -> Fraction:
        machine = self.position.open()
        for piece in machine.everyone():
            if ref_to(piece) == self._owner:
                return _fraction(machine.stored(piece, self._field.name)) or Fraction(0)
        return Fraction(0)  # It has left already.

    def side(self, asked: str | None) -> str:
        """The side that was asked for, or else the owner's."""
        if asked is not None:
            return pick(asked, self.position.sides, "side", None)
        if self._owner.group == "battle":
            hint = f"add --side, with {listing(self.position.sides, 'or')}"
            raise problem(
                Code.MISSING, "the battle is on no side, so say whose wins count", hint=hint
            )
        side: Ref = self._entry.values["side"] if self._owner.group == "piece" else self._owner
        return side.name

    def set_to(self, value: Fraction) -> Position:
        """The battle has not opened, so every default that rests on the field will follow it."""
        return self.position.with_values({(self._owner, self._field.name): exact(value)})


def _fraction(value: object) -> Fraction | None:
    return Fraction(value.numerator, value.denominator) if isinstance(value, int | Ratio) else None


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
