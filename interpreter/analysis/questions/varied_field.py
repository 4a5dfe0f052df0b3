"""One number in a scenario, and the positions that typing another in its place would give."""

from __future__ import annotations

from fractions import Fraction

from ...compiler.program.declarations import Field
from ...compiler.program.types import WHOLE, describe, is_number
from ...engine.runtime.snapshot import Ref, ref_to
from ...values.numbers import Ratio, exact
from ..dependents import free_to_vary
from ..position import Position
from ..simulation.refight import check_opening
from pennon.grammar.diagnostics import Code, listing, problem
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
