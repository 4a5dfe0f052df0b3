"""Conditions as a piece holds them, and how their changes are made and unmade."""

from __future__ import annotations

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


ADDITIVE = (Alteration.ADD, Alteration.SUBTRACT)  # The order of these makes no difference.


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

    def undone_in(self, now: Value) -> Value:
        """Whatever else has happened to the field since then stands."""
        if now == self.after:
            return self.before
        if (difference := self.difference) is not None and _is_number(now):
            return cast(Number, now) - difference
        if isinstance(now, Dice) and self.modifier.alteration is not Alteration.SET:
            return subtract_dice(add_dice(now, cast(Dice, self.before)), cast(Dice, self.after))
        return now


def _is_number(value: Value) -> bool:
    return type(value) in (int, Ratio)


class Duration(NamedTuple):
    clock: str
    time: Number


class Gift(NamedTuple):
    """A condition that is to be given. Only one that the rules lack brings its own `modifiers`."""

    name: str
    duration: Duration | None = None
    modifiers: tuple[Modifier, ...] = ()


class Held(NamedTuple):
    """In a piece, `end` is what its clock will read; outside a machine, it is the time left."""

    name: str
    end: Duration | None
    modifications: tuple[Modification, ...]


def has_condition(conditions: tuple[Held, ...], name: str) -> bool:
    return any(held.name == name for held in conditions)
