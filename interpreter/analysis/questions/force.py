"""Some pieces pooled into one force, and the positions that dividing it anew gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ...battle.session.dice import seeded
from ...compiler.program.declarations import Program
from ...compiler.program.effects import Effects, effects_in
from ...compiler.program.types import is_number
from ...engine.backends.python import open_machine
from ...engine.runtime.snapshot import PieceState, Ref
from ...values.dice import Dice
from ..dependents import as_listed, free_to_vary
from ..position import Position
from ..simulation.refight import check_opening
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, PennonError, a, listing, problem
from pennon.grammar.matching import pick
from pennon.grammar.text import fold

Split = tuple[int, ...]  # The size of each unit, from the smallest up.


class Force:
    """The named pieces, pooled. They are alike but for the field that is shared out."""

    def __init__(self, position: Position, names: Sequence[str], field: str) -> None:
        check_opening(position)
        listed = [entry.name for entry in position.snapshot.pieces]
        picked = (pick(name.strip(), listed, "piece", None) for name in names)
        self.names, self.field = list(dict.fromkeys(picked)), field
        pooled = [Ref("piece", name) for name in self.names]
        self._kind, self._taken = position.kind_of(pooled[0]), set(map(fold, listed))
        self._check_field([position.entries[it] for it in pooled], position.program)
        self.position = free_to_vary(position, pooled, field)
        self._template = self.position.entries[pooled[0]]
        self.side: str = self._template.values["side"].name
        opening = as_listed(self.position)
        for other in pooled[1:]:
            self._check_alike(self.position.entries[other], opening[pooled[0]], opening[other])
        total = sum(opening[it].values[field] for it in pooled)
        if not isinstance(total, int) or total < 1:
            title = f"their `{self.field}` adds up to {total}, and must be a whole number above 0"
            raise problem(Code.BAD_VALUE, title)
        self.total = total

    def _check_field(self, pooled: list[PieceState], program: Program) -> None:
        numbers = [it.name for it in self._kind.stored if is_number(it.declared)]
        if self.field not in numbers:
            title = f"{a(self._kind.name)} has no stored number `{self.field}`"
            raise problem(
                Code.UNKNOWN_NAME, title, hint=f"choose with --by: {listing(numbers, 'or')}"
            )
        if len({(it.kind, it.values["side"]) for it in pooled}) > 1:
            raise problem(Code.USAGE, "the pieces to pool must be of one kind, and on one side")
        default = self._kind.fields[self.field].routine
        rolls = default and Effects.ROLLS in effects_in(program).of_routine(default)
        for entry in pooled:
            given = entry.values.get(self.field)
            if isinstance(given, Dice) or (rolls and given is None):
                title = f"the `{self.field}` of {entry.name} is rolled, so there is no one total"
                raise problem(Code.BAD_VALUE, title, entry.span, "give it as a number")

    def _check_alike(
        self, other: PieceState, first_in_full: PieceState, other_in_full: PieceState
    ) -> None:
        """A field that one of them is given may come to the same as the other's default."""
        first = self._template
        unlike = [
            name
            for name, value in first_in_full.values.items()
            if name != self.field
            and first.values.get(name) != other.values.get(name)
            and value != other_in_full.values[name]
        ]
        if first.gifts != other.gifts:
            unlike.append("conditions")
        if unlike:
            title = f"{other.name} and {first.name} differ in {listing(unlike)}"
            raise problem(Code.USAGE, title, other.span, "only like pieces can be pooled")

    def _names_for(self, units: int) -> list[str]:
        numbered = (f"{self.names[0][:90]}-{n}" for n in range(2, limits.PIECES))
        spare = (name for name in numbered if fold(name) not in self._taken)
        return [*self.names, *islice(spare, units)][:units]

    def divided(self, split: Split) -> Position:
        """Whatever pointed at a pooled piece that is left over points at the last unit."""
        names, snapshot = self._names_for(len(split)), self.position.snapshot
        heirs = {Ref("piece", name): Ref("piece", names[-1]) for name in self.names[len(split) :]}
        pieces: list[PieceState] = []
        for entry in snapshot.pieces:
            if entry is self._template:
                pieces += [
                    replace(entry, name=name, values={**entry.values, self.field: size})
                    for name, size in zip(names, split, strict=True)
                ]
            elif entry.name not in self.names:
                pieces.append(entry)
        divided = Position(self.position.stack, replace(snapshot, pieces=tuple(pieces)))
        return divided.with_each(lambda _, entry: _redirected(entry, heirs))

    def allows(self, split: Split) -> bool:
        """A kind's `require` lines may rule some sizes out."""
        if not self._kind.requires:
            return True
        try:
            open_machine(self.position.program, self.divided(split).snapshot, seeded(0))
        except PennonError:
            return False
        return True


def _redirected(entry: PieceState, heirs: dict[Ref, Ref]) -> PieceState:
    def redirect(value: object) -> object:
        if isinstance(value, Ref):
            return heirs.get(value, value)
        return tuple(map(redirect, value)) if type(value) is tuple else value

    return replace(entry, values={name: redirect(value) for name, value in entry.values.items()})
