"""A board as plain data, for whatever draws it."""

from __future__ import annotations

from typing import NamedTuple

from ...engine.runtime.fields import readable
from ...engine.runtime.machine import Machine
from ...values.boards import BoardSort, Grid
from ...values.plain import Plain, plain


class PlaceView(NamedTuple):
    """`centre` is to the right and down from that of `a1`, in steps. A zone has none.

    `fields` holds the stored fields, and the derived ones that the rules `show`.
    """

    name: str
    column: int
    row: int
    centre: tuple[float, float] | None
    neighbours: tuple[str, ...]
    fields: dict[str, Plain]
    pieces: tuple[str, ...]


class BoardView(NamedTuple):
    """Its places go row by row. Hexes `in_columns` have flat tops, and the others pointed."""

    sort: BoardSort
    in_columns: bool
    places: tuple[PlaceView, ...]


def board_view(machine: Machine) -> BoardView | None:
    board, kind = machine.battle.board, machine.program.place
    if not (board and kind):
        return None
    geometry, names = board.geometry, [*(it.name for it in kind.stored), *kind.shown]
    places = (
        PlaceView(
            place.name,
            place.column,
            place.row,
            geometry.centres[place.order] if isinstance(geometry, Grid) else None,
            tuple(it.name for it in place.neighbours),
            {name: plain(readable(machine, place, name)) for name in names},
            tuple(it.name for it in machine.stored(place, "pieces")),
        )
        for place in board.places
    )
    return BoardView(geometry.sort, geometry.in_columns, tuple(places))
