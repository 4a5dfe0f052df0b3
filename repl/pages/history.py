"""Each piece's fields over a battle, rebuilt from what its commands changed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ...interpreter.battle.changes import Change
from ...interpreter.program.declarations import Kind
from ...interpreter.program.types import TRUTH, is_number
from ...interpreter.runtime.fields import survives
from ...interpreter.runtime.machine import Machine
from ...interpreter.values.plain import Plain
from .chart import Reading


@dataclass
class Career:
    """`first` and `last` are its fields as it arrived, and as it left or the battle ended.

    `survives` is None for a piece that is there at the end, if its kind does not say who survives.
    """

    name: str
    kind: Kind
    arrived: int
    first: dict[str, Plain]
    last: dict[str, Plain] = field(default_factory=dict)
    lines: dict[str, list[Reading]] = field(default_factory=dict)
    left: int | None = None
    survives: bool | None = False

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.kind.shown if is_number(self.kind.fields[name].type)]

    def follow(self, number: int, change: Change) -> None:
        self.kind = change.kind
        self.left = number if change.event == "left" else None
        for line in self.lines.values() if change.event == "left" else ():
            line.append(Reading(number, None))
        for name, (_, value) in change.fields.items():
            self.last[name] = value
            if isinstance(value, int | Fraction):
                self.lines.setdefault(name, []).append(Reading(number, Fraction(value)))
            elif name in self.lines:
                self.lines[name].append(Reading(number, None))

    @property
    def came_through(self) -> bool:
        return self.survives is not False


def careers(changes: Iterable[Sequence[Change]], end: Machine) -> dict[str, Career]:
    """By name, in order of arrival. `changes` starts with the opening's."""
    found: dict[str, Career] = {}
    for number, command in enumerate(changes):
        for change in command:
            if change.owner.group == "piece":
                name, first = change.owner.name, {n: new for n, (_, new) in change.fields.items()}
                career = found.setdefault(name, Career(name, change.kind, number, first))
                career.follow(number, change)
    for piece in end.pieces:
        rule = piece.kind.fields.get("survives")
        judged = rule is not None and rule.type == TRUTH
        found[piece.name].kind = piece.kind
        found[piece.name].survives = survives(end, piece) if judged else None
    return found


def by_side(pieces: Iterable[Career], at_start: bool = False) -> dict[str, list[Career]]:
    sides: dict[str, list[Career]] = {}
    for piece in pieces:
        sides.setdefault(str((piece.first if at_start else piece.last)["side"]), []).append(piece)
    return sides
