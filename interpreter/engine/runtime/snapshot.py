"""A battle's state as data that belongs to no machine: everything is by name."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...values.boards import Board
from ...values.conditions import ActiveCondition, ConditionSpec
from ...values.records import Record
from .piece import Piece
from pennon.grammar.source import Span


class Ref(NamedTuple):
    """`group` is `battle`, `side`, `piece` or `place`."""

    group: str
    name: str


@dataclass(frozen=True)
class PieceState:
    """One piece. A field missing from `values` takes its default, and a trigger missing from
    `memory` meets the piece for the first time."""

    name: str
    kind: str
    values: dict[str, Any]
    memory: dict[str, int] = field(default_factory=dict)
    origin: str | None = None
    span: Span | None = None
    conditions: tuple[ActiveCondition, ...] = ()  # Their changes are already in `values`.
    notes: str = ""
    gifts: tuple[ConditionSpec, ...] = ()  # To be given as the battle opens.


class Map(NamedTuple):
    """`fields` has the values of each place. Those that are missing take their defaults."""

    board: Board
    fields: tuple[dict[str, Any], ...]


@dataclass(frozen=True)
class Snapshot:
    """`opened` says whether the `at start` triggers have had their turn.

    `mid_round` says whether the table has given the command that opens the tactic's round, and
    left the rest to be played. It is None if there is no telling.
    """

    battle: PieceState
    sides: tuple[PieceState, ...] = ()
    pieces: tuple[PieceState, ...] = ()
    opened: bool = False
    map: Map | None = None
    mid_round: bool | None = False

    @property
    def entries(self) -> tuple[PieceState, ...]:
        return (self.battle, *self.sides, *self.pieces)

    @property
    def has_conditions(self) -> bool:
        return any(it.conditions or it.gifts for it in self.entries)


def group_of(piece: Piece) -> str:
    kind = piece.kind
    return "piece" if kind.parent else kind.name


def ref_to(piece: Piece) -> Ref:
    return Ref(group_of(piece), piece.name)


def detached(value: Any) -> Any:
    if isinstance(value, Piece):
        return ref_to(value)
    if isinstance(value, Record):
        return value._replace(values=detached(value.values))
    return tuple(map(detached, value)) if type(value) is tuple else value
