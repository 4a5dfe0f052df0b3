"""Conditions as a piece holds them, and how their changes are made and unmade.

A field's modifications, in the order they were made, are its history: a gap between the `after` of
one and the `before` of the next, or the field's present value, is what else has happened to it.
To end a condition is to go through that history again without it.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, cast

from .dice import Dice, add_dice, subtract_dice
from .numbers import Number, Ratio, divide
from .plain import Value


class Alteration(StrEnum):
    SET = "="
    ADD = "+="
    SUBTRACT = "-="
    MULTIPLY = "*="
    DIVIDE = "/="


WEARING_OFF = " (wearing off)"  # Ends the name of what a requirement has kept from being undone.


class Modifier(NamedTuple):
    """What a condition does to one field, such as `ac += 2`."""

    field: str
    alteration: Alteration
    operand: Value

    def applied_to(self, old: Value) -> Value:
        if self.alteration is Alteration.SET:
            return self.operand
        if isinstance(old, Dice):
            more = cast(Dice | Number, self.operand)
            adds = self.alteration is Alteration.ADD
            return add_dice(old, more) if adds else subtract_dice(old, more)
        number, operand = cast(Number, old), cast(Number, self.operand)
        if self.alteration is Alteration.DIVIDE:
            return divide(number, operand)
        if self.alteration is Alteration.MULTIPLY:
            return number * operand
        return number + operand if self.alteration is Alteration.ADD else number - operand


class Modification(NamedTuple):
    """A modifier as it was applied."""

    modifier: Modifier
    before: Value
    after: Value

    @property
    def difference(self) -> Number | None:
        """What it added, if the field is a number."""
        if _is_number(self.before) and _is_number(self.after):
            return cast(Number, self.after) - cast(Number, self.before)
        return None

    def carried(self, old: Value, new: Value, onto: Value) -> Value:
        """The field went from `old` to `new`. Where would it have gone from `onto`, without this?

        A number or dice go as far. Anything else was replaced, and stands.
        """
        if old in (new, onto):
            return onto if old == new else new
        if all(map(_is_number, (old, new, onto))):
            return cast(Number, onto) + cast(Number, new) - cast(Number, old)
        if isinstance(old, Dice) and isinstance(new, Dice) and isinstance(onto, Dice):
            moved = subtract_dice(add_dice(onto, new), old)
            return new if old.groups != new.groups and self._was_replaced(new, moved) else moved
        return new

    def _was_replaced(self, new: Dice, moved: Dice) -> bool:
        """Whether the dice that this set have given way to others, and not just grown or shrunk."""
        if self.modifier.alteration is not Alteration.SET:
            return False
        made, found = _sizes(cast(Dice, self.after)), _sizes(new)
        return not made <= found or bool(found and not (made and moved.how_many))

    def undone_in(self, now: Value) -> Value:
        return self.carried(self.after, now, self.before)


def _sizes(dice: Dice) -> set[int]:
    return {sides for count, sides in dice.groups if count}


def _is_number(value: Value) -> bool:
    return type(value) in (int, Ratio)


class Duration(NamedTuple):
    clock: str
    time: Number


class Edge(StrEnum):
    """Of a turn. A condition that waits for one has a clock of these words, and then a name."""

    START = "until the start of the next turn of "
    END = "until the end of the next turn of "


def waits_for_turn(clock: str) -> bool:
    return clock.startswith(tuple(Edge))


class ConditionSpec(NamedTuple):
    """A condition that is to be given. Only one that the rules lack brings its own `modifiers`."""

    name: str
    duration: Duration | None = None
    modifiers: tuple[Modifier, ...] = ()


class ActiveCondition(NamedTuple):
    """In a piece, `end` is what its clock will read; outside a machine, it is the time left."""

    name: str
    end: Duration | None
    modifications: tuple[Modification, ...]

    @property
    def is_over(self) -> bool:
        return self.name.endswith(WEARING_OFF)


def wearing_off(name: str) -> str:
    return name.removesuffix(WEARING_OFF) + WEARING_OFF


def row_named(rows: Iterable[tuple[object, ...]], name: str) -> tuple[object, ...] | None:
    for row in rows:
        if row[0] == name:
            return row
    return None
