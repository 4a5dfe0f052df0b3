"""One number in a scenario, and the positions that typing another in its place would give.

Fields whose defaults rest on it are not left behind.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import floor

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

    Several pieces, or those of a side that lacks the field, are scaled together: its value is then
    their total. `typed` is the number that the scenario gives, if it gives one. `start` is that, or
    else what the field comes to as the battle opens.
    """

    def __init__(self, position: Position, text: str) -> None:
        check_opening(position)
        self.position = position
        names, dot, name = text.rpartition(".")
        if not (names and dot and name):
            title = f"name a piece and a field with a dot between, and this is `{text[:40]}`"
            raise problem(Code.USAGE, title, hint="as in PIECE.FIELD")
        is_one = matching(names, [it.name for it in position.entries], True)
        named = [self._find_owner(it, name) for it in ([names] if is_one else names.split(","))]
        self._owners = [*dict.fromkeys(it for owner in named for it in self._holders(owner, name))]
        fields = [self._find_field(it, name) for it in self._owners]
        self._name = fields[0].name
        if other := next((it.name for it in fields if it.name != self._name), None):
            raise problem(Code.AMBIGUOUS_NAME, f"`{name}` could be `{self._name}` or `{other}`")
        self.position = free_to_vary(position, self._owners, self._name)
        self.title = f"{','.join(it.name for it in named)}.{self._name}"
        given = [_fraction(position.entries[it].values.get(self._name)) for it in self._owners]
        opened = self._as_it_opens() if None in given else {}
        pairs = zip(self._owners, given, strict=True)
        self._starts = {owner: opened[owner] if it is None else it for owner, it in pairs}
        self.start = sum(self._starts.values(), Fraction(0))
        self.typed = None if None in given else self.start
        self.is_shared = len(self._owners) > 1
        self.whole = any(it.declared == WHOLE for it in fields)
        if self.is_shared and (min(self._starts.values()) < 0 or not self.start):
            title = f"several are scaled together, so their `{self._name}` must start above 0"
            raise problem(Code.BAD_VALUE, title, hint="balance one of them")

    def _find_owner(self, name: str, field: str) -> Ref:
        """A field tells a side from a piece of the same name."""
        everyone, kind_of = self.position.entries, self.position.kind_of
        chosen = pick(name.strip(), dict.fromkeys(it.name for it in everyone), "piece", None)
        named = [it for it in everyone if it.name == chosen]
        return next((it for it in named if matching(field, kind_of(it).fields)), named[0])

    def _holders(self, owner: Ref, field: str) -> list[Ref]:
        entries, kind_of = self.position.entries, self.position.kind_of
        if owner.group != "side" or matching(field, kind_of(owner).fields):
            return [owner]
        own = (it for it, entry in entries.items() if entry.values.get("side") == owner)
        return [it for it in own if matching(field, kind_of(it).fields)] or [owner]

    def _find_field(self, owner: Ref, name: str) -> Field:
        kind = self.position.kind_of(owner)
        field = kind.fields[pick(name, kind.fields, f"field of {owner.name} called", None)]
        if not field.derived and is_number(field.declared):
            return field
        numbers = [it.name for it in kind.stored if is_number(it.declared)]
        sort = "worked out from other fields" if field.derived else describe(field.declared)
        title = f"only a stored number can be balanced, and `{field.name}` is {sort}"
        hint = f"choose {listing(numbers, 'or')}" if numbers else ""
        raise problem(Code.WRONG_TYPE, title, hint=hint)

    def _as_it_opens(self) -> dict[Ref, Fraction]:
        """One that has left already has 0."""
        machine = self.position.open()
        there = (it for it in machine.everyone() if ref_to(it) in self._owners)
        values = {ref_to(it): _fraction(machine.stored(it, self._name)) for it in there}
        return {it: values.get(it) or Fraction(0) for it in self._owners}

    def side(self, asked: str | None) -> str:
        """The side that was asked for, or else the owners'."""
        if asked is not None:
            return pick(asked, self.position.sides, "side", None)
        sides = {self.position.entries[it].values.get("side", it) for it in self._owners}
        side: Ref = sides.pop()
        if sides or side.group == "battle":
            title = "these are on several sides" if sides else "the battle is on no side"
            hint = f"add --side, with {listing(self.position.sides, 'or')}"
            raise problem(Code.MISSING, f"{title}, so say whose wins count", hint=hint)
        return side.name

    def shares(self, total: Fraction) -> dict[Ref, Fraction]:
        """As the total grows, no share shrinks. Whole ones go by Sainte-Laguë's method, from 1."""
        starts = self._starts
        if not self.is_shared:
            return dict.fromkeys(starts, total)
        if not self.whole:
            return {it: total * start / self.start for it, start in starts.items()}
        sure = max(Fraction(0), total - 2 * len(starts)) / self.start
        shares = {it: Fraction(max(start > 0, floor(sure * start))) for it, start in starts.items()}
        if total < sum(shares.values()):
            return {it: min(total, Fraction(0)) for it in starts}
        for _ in range(int(total - sum(shares.values()))):
            shares[max(shares, key=lambda it: starts[it] / (2 * shares[it] + 1))] += 1
        return shares

    def set_to(self, value: Fraction) -> Position:
        """The battle has not opened, so every default that rests on the field will follow it."""
        shares = self.shares(value).items()
        return self.position.with_values({(owner, self._name): exact(it) for owner, it in shares})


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
