"""Some pieces pooled into one force, and the positions that dividing it anew gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from ...grammar import limits
from ...grammar.diagnostics import Code, PennonError, a, listing, problem
from ...grammar.matching import pick
from ...grammar.text import fold
from ..backends.python import open_machine
from ..battle.dice import seeded
from ..program.types import is_number
from ..runtime.snapshot import Entry, Ref
from .position import Position
from .refight import check_opening

Split = tuple[int, ...]  # The size of each unit, from the smallest up.


class Force:
    """The named pieces, pooled. Each new unit is like the first of them."""

    def __init__(self, position: Position, names: Sequence[str], field: str) -> None:
        check_opening(position)
        entries = {entry.name: entry for entry in position.snapshot.pieces}
        picked = (pick(name.strip(), entries, "piece", None) for name in names)
        self.position, self.field = position, field
        self.names = list(dict.fromkeys(picked))
        self._pooled = [entries[name] for name in self.names]
        self._template = first = self._pooled[0]
        self._kind = position.program.playable_kinds[first.kind]
        self._taken = {fold(name) for name in entries}
        self._check_alike()
        self.side: str = first.values["side"].name
        self.total = self._total()
        self.notes = [
            f"{it.name} is not like {first.name}; every new unit is like {first.name}."
            for it in self._pooled
            if {**it.values, field: 0} != {**first.values, field: 0}
        ]

    def _check_alike(self) -> None:
        numbers = [it.name for it in self._kind.stored if is_number(it.declared)]
        if self.field not in numbers:
            title = f"{a(self._kind.name)} has no stored number `{self.field}`"
            raise problem(
                Code.UNKNOWN_NAME, title, hint=f"choose with --by: {listing(numbers, 'or')}"
            )
        if len({(it.kind, it.values["side"]) for it in self._pooled}) > 1:
            raise problem(Code.USAGE, "the pieces to pool must be of one kind, and on one side")

    def _total(self) -> int:
        machine = open_machine(self.position.program, self.position.snapshot, seeded(0))
        with machine.explaining_faults():
            pieces = [machine.find(Ref("piece", name)) for name in self.names]
        total = sum(machine.stored(piece, self.field) for piece in pieces)
        if not isinstance(total, int) or total < 1:
            title = f"their `{self.field}` adds up to {total}, and must be a whole number above 0"
            raise problem(Code.BAD_VALUE, title)
        return total

    def _names_for(self, units: int) -> list[str]:
        numbered = (f"{self.names[0][:90]}-{n}" for n in range(2, limits.PIECES))
        spare = (name for name in numbered if fold(name) not in self._taken)
        return [*self.names, *islice(spare, units)][:units]

    def divided(self, split: Split) -> Position:
        """Whatever pointed at a pooled piece that is left over points at the last unit."""
        names, snapshot = self._names_for(len(split)), self.position.snapshot
        heirs = {Ref("piece", name): Ref("piece", names[-1]) for name in self.names[len(split) :]}
        pieces: list[Entry] = []
        for entry in snapshot.pieces:
            if entry is self._template:
                pieces += [
                    replace(entry, name=name, values={**entry.values, self.field: size})
                    for name, size in zip(names, split, strict=True)
                ]
            elif entry.name not in self.names:
                pieces.append(entry)
        divided = replace(
            snapshot,
            battle=_redirected(snapshot.battle, heirs),
            sides=tuple(_redirected(side, heirs) for side in snapshot.sides),
            pieces=tuple(_redirected(piece, heirs) for piece in pieces),
        )
        return Position(self.position.stack, divided)

    def allows(self, split: Split) -> bool:
        """A kind's `require` lines may rule some sizes out."""
        if not self._kind.requires:
            return True
        try:
            open_machine(self.position.program, self.divided(split).snapshot, seeded(0))
        except PennonError:
            return False
        return True


def _redirected(entry: Entry, heirs: dict[Ref, Ref]) -> Entry:
    def redirect(value: object) -> object:
        if isinstance(value, Ref):
            return heirs.get(value, value)
        return tuple(map(redirect, value)) if type(value) is tuple else value

    return replace(entry, values={name: redirect(value) for name, value in entry.values.items()})
