"""Each piece's fields over a battle, rebuilt from what its commands changed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from ...compiler.program.declarations import Kind
from ...compiler.program.types import TRUTH, is_number
from ...engine.runtime.fields import survives
from ...engine.runtime.machine import Machine
from ...values.plain import Plain
from ..session.changes import Change


class ValueFrom(NamedTuple):
    """The value from command `number` on. It is None while the piece is not in the battle."""

    number: int
    value: Fraction | None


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
    lines: dict[str, list[ValueFrom]] = field(default_factory=dict)
    left: int | None = None
    survives: bool | None = False

    @property
    def numbers(self) -> list[str]:
        return [name for name in self.kind.shown if is_number(self.kind.fields[name].type)]

    def follow(self, number: int, change: Change) -> None:
        self.kind = change.kind
        self.left = None
        if change.event == "left":
            self.left = number
            for line in self.lines.values():
                line.append(ValueFrom(number, None))
        for name, (_, value) in change.fields.items():
            self.last[name] = value
            if isinstance(value, int | Fraction):
                self.lines.setdefault(name, []).append(ValueFrom(number, Fraction(value)))
            elif name in self.lines:
                self.lines[name].append(ValueFrom(number, None))

    @property
    def came_through(self) -> bool:
        return self.survives is not False


def _renamed(found: dict[str, Career], old: str, new: str) -> dict[str, Career]:
    """It keeps its place. One that had the name before, and has left, is told apart."""
    if old != new and new in found:
        found[new].name = f"{new} (until no. {found[new].left})"
    found[old].name = new
    return {career.name: career for career in found.values()}


def careers(changes: Iterable[Sequence[Change]], end: Machine) -> dict[str, Career]:
    """By name, in order of arrival. `changes` starts with the opening's."""
    found: dict[str, Career] = {}
    for number, command in enumerate(changes):
        for change in command:
            if change.owner.group == "piece":
                name = change.owner.name
                if change.event == "changed" and "name" in change.fields:
                    found = _renamed(found, str(change.fields["name"][0]), name)
                if name not in found:
                    first = {field: new for field, (_, new) in change.fields.items()}
                    found[name] = Career(name, change.kind, number, first)
                found[name].follow(number, change)
    for piece in end.pieces:
        rule = piece.kind.fields.get("survives")
        judged = rule is not None and rule.type == TRUTH
        found[piece.name].kind = piece.kind
        found[piece.name].survives = survives(end, piece) if judged else None
    return found
