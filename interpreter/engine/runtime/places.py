"""A board's places as rules meet them. They never change, so all battles on a map share them."""

from __future__ import annotations

from functools import lru_cache

from ...compiler.program.declarations import Kind
from ...values.boards import Board
from ...values.plain import Value
from .piece import Piece
from pennon.grammar.text import fold

PAGE = 64

# The values of the stored fields of each place, in pages of places.
Terrain = tuple[tuple[tuple[Value, ...], ...], ...]


class Place(Piece):
    """It is named and has a kind as a piece is and has, but is on no roster and holds no field.

    `order` is its number on the board. `page` and `line` say where its fields are in the `Terrain`.
    """

    __slots__ = ("cell", "column", "line", "neighbours", "page", "row")
    neighbours: tuple[Place, ...]
    conditions = ()

    def __init__(self, board: Board, kind: Kind, order: int) -> None:
        self.name, self.kind, self.order = board.names[order], kind, order
        self.key, self.notes, self.origin = fold(self.name), "", None
        self.cell, (self.column, self.row) = board.cells[order], board.spots[order]
        self.page, self.line = divmod(order, PAGE)


class Places:
    """The tables of a board's `geometry`, with places for their numbers."""

    def __init__(self, geometry: Board, kind: Kind) -> None:
        self.geometry, self.distances = geometry, geometry.distances
        self.stride = geometry.stride
        self.places = tuple(Place(geometry, kind, order) for order in range(len(geometry.names)))
        for place, neighbours in zip(self.places, geometry.neighbours, strict=True):
            place.neighbours = tuple(self.places[it] for it in neighbours)
        self.place_in = [None if it is None else self.places[it] for it in geometry.place_in]

    def named(self, name: str) -> Place:
        return self.places[self.geometry.number_of(name)]


@lru_cache(maxsize=8)
def places_of(geometry: Board, kind: Kind) -> Places:
    return Places(geometry, kind)
