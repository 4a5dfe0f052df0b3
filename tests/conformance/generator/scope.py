"""What a piece of a generated rule may use.

A rule sees only what was declared before it, so none can lead back to itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count
from random import Random
from typing import NamedTuple

MOODS = ("calm", "wary", "shaken", "broken")
CONDITIONS = ("blessed", "cursed", "hasted", "pinned")
TEXTS = ('"oak"', '"ash"', '"elm tree"')


class Type(StrEnum):
    """As the language writes it."""

    NUMBER = "number"
    WHOLE = "whole number"
    TRUTH = "yes or no"
    MOOD = "mood"
    TEXT = "text"
    DICE = "dice"
    NUMBERS = "list of number"
    UNITS = "list of unit"
    UNIT = "unit"
    HERO = "hero"
    MAYBE_UNIT = "optional unit"
    SIDE = "side"
    BATTLE = "battle"
    PLACE = "place"
    RUNE = "rune"
    GEAR = "gear"
    KIT = "list of gear"
    HARM = "harm"  # A word that names a condition.

    def fits(self, wanted):
        return self == wanted or (self, wanted) in (
            (Type.WHOLE, Type.NUMBER),
            (Type.HERO, Type.UNIT),
        )


RECORDS = (Type.GEAR, Type.RUNE)
ITEMS = {Type.NUMBERS: Type.NUMBER, Type.UNITS: Type.UNIT, Type.KIT: Type.GEAR}
LISTS = {item: items for items, item in ITEMS.items()}


class Term(NamedTuple):
    """A variable, a parameter, or a chain of fields."""

    code: str
    type: Type
    assignable: bool = False


class Field(NamedTuple):
    """Of a kind or a record. If a record's default `rolls`, it must be given where none may."""

    owner: Type
    name: str
    type: Type
    assignable: bool = True
    rolls: bool = False


class Routine(NamedTuple):
    """A define, a step or an action. Its last `optional` parameters have defaults."""

    name: str
    parameters: tuple[Term, ...]
    optional: int = 0
    result: Type | None = None
    rolls: bool = False


class Lookup(NamedTuple):
    """A column of a table. One that is not `total` has no row for some keys."""

    table: str
    keys: tuple[Type, ...]
    column: str
    result: Type
    total: bool


@dataclass(frozen=True)
class Scope:
    """`risk` is the chance of leaving out a guard, so that the rule may fail in play."""

    random: Random
    risk: float
    forms: dict  # Of expressions, by type. They call on each other, so they cannot be imported.
    serials: Iterator[int] = field(default_factory=lambda: count(1))

    variables: tuple[Term, ...] = ()
    fields: tuple[Field, ...] = ()
    lookups: tuple[Lookup, ...] = ()
    defines: tuple[Routine, ...] = ()
    steps: tuple[Routine, ...] = ()
    actions: tuple[Routine, ...] = ()

    depth: int = 2  # Of expressions within expressions.
    nesting: int = 2  # Of blocks within blocks.
    board: str = ""  # Its sort, if there is one and it may be surveyed here.
    sees_battle: bool = True
    may_roll: bool = False
    may_change: bool = False
    may_stop: bool = False
    may_refuse: bool = False
    in_text: bool = False
    narrows_ward: bool = False
    has_sequence: bool = False

    def but(self, **changes):
        return replace(self, **changes)

    def knowing(self, *variables):
        return self.but(variables=self.variables + variables)

    def within(self, kind):
        """Where the fields of a kind go by their bare names."""
        return self.knowing(*(Term(it.name, it.type) for it in self.fields if kind.fits(it.owner)))

    def fresh(self, stem):
        return f"{stem}{next(self.serials)}"

    def chance(self, probability):
        return self.random.random() < probability

    def risky(self):
        return self.chance(self.risk)

    def pick(self, choices):
        return choices[int(self.random.random() * len(choices))]

    def between(self, low, high):
        return self.pick(range(low, high + 1))

    def shuffled(self, items):
        return sorted(items, key=lambda _: self.random.random())

    def one_of(self, forms, *arguments):
        """Write one of the forms. A form gives None where it cannot be used."""
        for form in self.shuffled(forms):
            if (written := form(self, *arguments)) is not None:
                return written
        return None

    def terms(self, wanted):
        """Every variable, and field of a variable, that fits a type."""
        owners = [*self.variables]
        if self.sees_battle:
            owners.append(Term("battle", Type.BATTLE))
            owners += [Term(f"{it.code}.side", Type.SIDE) for it in self.pieces()]
        found = [*owners, *(part for owner in owners for part in self.parts(owner))]
        return [term for term in found if term.type.fits(wanted)]

    def parts(self, owner):
        """Its fields, and the fields of those that are records."""
        may_change = owner.assignable if owner.type in RECORDS else self.may_change
        for it in self.fields:
            if owner.type.fits(it.owner):
                yield (
                    part := Term(f"{owner.code}.{it.name}", it.type, it.assignable and may_change)
                )
                if it.type in RECORDS:
                    yield from self.parts(part)

    def pieces(self):
        return [it for it in self.variables if it.type.fits(Type.UNIT)]


def block(heading, lines):
    return [f"{heading}:", *(f"    {line}" for line in lines)]
