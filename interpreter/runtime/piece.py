"""What stands on the table."""

from __future__ import annotations

from ..program.declarations import Kind
from ..values.plain import Named


class Piece(Named):
    """A piece, a side or the battle. Each machine's subclass adds a slot for every field.

    `key` is its name, folded. `order` is its place in file order, or -1 once it has left.
    """

    __slots__ = ("key", "kind", "order", "origin")
    kind: Kind
    key: str
    order: int
    origin: Piece | None
