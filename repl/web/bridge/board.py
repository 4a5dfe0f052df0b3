"""What a tap on the map may mean."""

from typing import NamedTuple

from .battle import in_hand, unseen
from pennon.interpreter.api.forms.board_moves import BoardMove, board_moves, brushes_of

__all__ = ["arranging", "moves"]


class Arranging(NamedTuple):
    """A brush is a field of places, and a value. `stands_at` names that field of each piece."""

    brushes: list[tuple[str, str]]
    stands_at: dict[str, str]


def moves(piece: str) -> list[BoardMove]:
    with unseen(""):
        return board_moves(in_hand().session, piece)


def arranging() -> Arranging:
    machine = in_hand().session.machine
    fields = machine.program.stands_at
    stands_at = {it.name: fields[it.kind] for it in machine.pieces if it.kind in fields}
    return Arranging(brushes_of(machine.program), stands_at)
