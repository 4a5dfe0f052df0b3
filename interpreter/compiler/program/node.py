"""What every node of the typed tree has: its place, its effects, its cost and its children."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Flag, auto
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, cast

from .types import Type
from pennon.grammar.frozen import Frozen
from pennon.grammar.source import Span

if TYPE_CHECKING:
    from .tree import Node

ROSTER = ""  # Stands for the list of pieces among the names of fields.
CONDITIONS = "(conditions)"  # And this for the conditions that a piece holds.
STAGE = "turn.stage"  # And this for how far the present phase of the sequence has got.


class Effects(Flag):
    """`MAY_FAIL` is given to all that could be a fault in play, or cost work as it runs."""

    NONE = 0
    ROLLS = auto()
    ASKS = auto()
    SAYS = auto()
    WRITES = auto()
    CREATES = auto()
    DISCARDS = auto()
    MAY_FAIL = auto()
    METERED = auto()  # It is quiet, but is charged more than its cost as it runs, as a loop is.
    CHANGES = WRITES | CREATES | DISCARDS
    NOTICEABLE = ROLLS | ASKS | SAYS | CHANGES


class Located(Frozen):
    """Each class of node must say what it does and costs, apart from its children and its calls.

    Whatever has any effect may also fail. `reads` names the fields that it looks at unasked, and
    one that `WRITES` must name in `writes` those that it may change.
    Never raise a `cost`: a stored command could then run out of work.
    """

    span: Span

    _effects: ClassVar[Effects]
    _cost: ClassVar[int]
    _reads: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, *, effects: Effects, cost: int, reads: tuple[str, ...] = ()) -> None:
        super().__init_subclass__()
        if Effects.WRITES in effects and cls.writes is Located.writes:
            raise TypeError(f"{cls.__name__} must say which fields it `writes`")
        cls._effects = effects and effects | Effects.MAY_FAIL
        cls._cost, cls._reads = cost, reads

    @property
    def effects(self) -> Effects:
        return self._effects

    @property
    def cost(self) -> int:
        return self._cost

    @property
    def reads(self) -> tuple[str, ...]:
        return self._reads

    @property
    def writes(self) -> tuple[str, ...]:
        return ()

    @cached_property
    def children(self) -> tuple[Node, ...]:
        """The nodes in its fields, which must stand in the order in which they are worked out."""
        return nodes_in(it for name, it in vars(self).items() if name not in ("span", "type"))


class Typed(Located, effects=Effects.NONE, cost=0):
    type: Type


def nodes_in(values: Iterable[object]) -> tuple[Node, ...]:
    """Those that are nodes, and those within any that are tuples."""
    found: list[Node] = []
    for value in values:
        if isinstance(value, Located):
            found.append(cast("Node", value))
        elif isinstance(value, tuple):
            found += nodes_in(value)
    return tuple(found)
