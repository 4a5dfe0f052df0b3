"""What stands on the table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...compiler.program.declarations import Kind
from ...values.conditions import Duration
from ...values.fault import Fault
from ...values.plain import Named
from pennon.grammar import limits
from pennon.grammar.text import fold

if TYPE_CHECKING:
    from .places import Place, Places, Terrain


class Piece(Named):
    """A piece, a side or the battle. Each machine's subclass adds the slots of its layout.

    `key` is its name, folded. `order` is its place in file order, or -1 once it has left.
    `origin` is what it is a copy of. `notes` are for people, and no rule can read them.
    """

    __slots__ = ("key", "kind", "notes", "order", "origin")
    kind: Kind
    key: str
    notes: str
    order: int
    origin: Piece | None


class Battlefield(Piece):
    """The battle itself. It holds the lists of pieces, so that the journal can undo those too."""

    __slots__ = (
        "board",
        "deadlines",
        "pieces",
        "sides",
        "standing",
        "terrain",
        "verdict",
        "verdict_work",
    )
    pieces: tuple[Piece, ...]
    sides: tuple[Piece, ...]
    deadlines: tuple[Duration, ...]
    verdict: Piece | str | None
    verdict_work: int | None
    board: Places | None
    terrain: Terrain
    standing: dict[Place, tuple[Piece, ...]] | None


def check_name(name: str) -> None:
    if not fold(name) or name != name.strip() or "\t" in name or "\n" in name:
        hint = "a name is one line, with no space at either end"
        raise Fault(f'"{name.strip()[:40]}" cannot be a name', hint)
    if len(name) > limits.NAME_LENGTH:
        raise Fault(f"this name is past the limit of {limits.NAME_LENGTH} characters")
