"""Takes pieces out of the battle, and out of the fields that held them."""

from __future__ import annotations

from ...compiler.lowering.operations import Cause
from ...compiler.program.types import PieceOf, holds_pieces
from ...values.fault import Fault
from .piece import Piece
from .state import PIECES, State


def discard(state: State, piece: Piece, cause: Cause = None) -> None:
    if piece.order >= 0:
        state.line_up(PIECES, (it for it in state.pieces if it is not piece))
        state.departed.append(cause)
        _clear_fields(state, must=False)


def sweep(state: State) -> None:
    """By the end of an action, no field may hold a piece that has left."""
    _clear_fields(state, must=True)
    state.departed.clear()


def _has_left(value: object) -> bool:
    return isinstance(value, Piece) and value.order < 0


def _without_departed(value: object) -> object:
    if type(value) is tuple:
        return tuple(_without_departed(item) for item in value if not _has_left(item))
    return None if _has_left(value) else value


def _clear_fields(state: State, must: bool) -> None:
    """A field that cannot do without its piece is left as it is, unless it `must` be cleared."""
    state.meter.spend(30 * len(state.pieces))
    holders = {
        kind: [field for field in kind.stored if holds_pieces(field.declared)]
        for kind in state.program.all_kinds
    }
    for piece in state.everyone():
        for field in holders[piece.kind]:
            old = state.stored(piece, field.name)
            if (new := _without_departed(old)) == old:
                continue
            if not isinstance(field.declared, PieceOf) or field.declared.optional:
                state.store(piece, field.name, new, state.departed[-1])
            elif must:
                raise Fault(f"{old.name} is still the `{field.name}` of {piece.name}")
