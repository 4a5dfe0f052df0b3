"""The geometry of a board, as tables. Here a place is its number, from 0 and row by row.

Each place of a grid lies in a cell of one long list. Its lines are so far apart that the difference
between two cells says how far across and down the one is from the other.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property, lru_cache
from math import atan2, degrees, isqrt, sqrt
from typing import NamedTuple

from .fault import Fault
from pennon.grammar.diagnostics import suggest
from pennon.grammar.text import fold

Point = tuple[int, int]


class BoardSort(StrEnum):
    HEXES = "hexes"
    SQUARES = "squares"
    DIAGONALS = "squares with diagonals"
    INCHES = "inches"
    ZONES = "zones"


class Tile(NamedTuple):
    """`steps` lead to its neighbours, clockwise. Along a line of hexes the unit is half a hex.

    A line that runs to the right and down leaves by one of the `exits`. Between each and the next
    is one of the `corners`, in sixths from the centre.
    """

    steps: tuple[Point, ...]
    exits: tuple[Point, ...]
    corners: tuple[Point, ...]


_SQUARE = Tile(((1, 0), (0, 1), (-1, 0), (0, -1)), ((1, 0), (0, 1)), ((3, 3),))
_HEX = Tile(
    ((2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)),
    ((1, -1), (2, 0), (1, 1), (-1, 1)),
    ((6, -2), (6, 2), (0, 4)),
)
_DIAGONAL_STEPS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


def tile_of(sort: BoardSort) -> Tile:
    return _HEX if sort is BoardSort.HEXES else _SQUARE


def column_letters(column: int) -> str:
    """As in a spreadsheet: `aa` follows `z`."""
    earlier, letter = divmod(column - 1, 26)
    return (column_letters(earlier) if earlier else "") + chr(ord("a") + letter)


class Board:
    """`spots` holds each place's column and row. `distances` is indexed as its sort says."""

    sort: BoardSort
    names: tuple[str, ...]
    spots: tuple[Point, ...]
    cells: Sequence[int]
    neighbours: Sequence[Sequence[int]]
    distances: Sequence[int | None]
    place_in: Sequence[int | None] = ()  # For each cell.
    stride = 0  # From a cell to the one in the next line.
    in_columns = False

    @cached_property
    def numbers(self) -> dict[str, int]:
        """By folded name."""
        return {fold(name): number for number, name in enumerate(self.names)}

    def distance(self, start: int, end: int) -> int | None:
        if self.sort is BoardSort.ZONES:
            return self.distances[start * len(self.names) + end]
        return self.distances[abs(self.cells[end] - self.cells[start])]

    def number_of(self, name: str) -> int:
        if (number := self.numbers.get(fold(name))) is None:
            ends = f"it runs from {self.names[0]} to {self.names[-1]}"
            hint = suggest(name, self.names) if self.sort is BoardSort.ZONES else ends
            raise Fault(f"there is no place `{name[:40]}` on the map", hint)
        return number


class Zones(Board):
    """Their spots are one row. The distance from `a` to `b` is at `a * len(names) + b`."""

    sort = BoardSort.ZONES

    def __init__(self, names: Sequence[str], links: Sequence[tuple[int, int]]) -> None:
        self.names, self.cells = tuple(names), range(len(names))
        self.spots = tuple((cell + 1, 1) for cell in self.cells)
        linked: list[set[int]] = [set() for _ in names]
        for one, other in links:
            linked[one].add(other)
            linked[other].add(one)
        self.neighbours = [sorted(it) for it in linked]
        self.distances = [steps for start in self.cells for steps in self._steps_from(start)]

    def _steps_from(self, start: int) -> list[int | None]:
        steps, waiting = {start: 0}, [start]
        for here in waiting:  # It grows meanwhile.
            new = [it for it in self.neighbours[here] if it not in steps]
            steps |= dict.fromkeys(new, steps[here] + 1)
            waiting += new
        return [steps.get(cell) for cell in self.cells]


class Grid(Board):
    """The distance between two places is at the difference between their cells.

    Even rows of hexes sit half a hex to the right; or, `in_columns`, even columns half a hex lower.
    """

    def __init__(self, sort: BoardSort, spots: Sequence[Point], in_columns: bool = False) -> None:
        self.sort, self.spots, self.in_columns = sort, tuple(spots), in_columns
        self.names = tuple(self.column_name(column) + self.row_name(row) for column, row in spots)
        self._tile = tile_of(sort)
        self._points = [self._point(*spot) for spot in spots]
        self.stride = 2 * max(along for along, _ in self._points) + 2
        self._lines = max(line for _, line in self._points)
        self.cells = [self._cell(point) for point in self._points]
        places = {cell: place for place, cell in enumerate(self.cells)}
        self.place_in = [places.get(cell) for cell in range((self._lines + 2) * self.stride)]
        diagonals = _DIAGONAL_STEPS if sort is BoardSort.DIAGONALS else ()
        steps = [self._cell(step) for step in (*self._tile.steps, *diagonals)]
        self.neighbours = [
            sorted(it for step in steps if (it := self.place_in[cell + step]) is not None)
            for cell in self.cells
        ]
        offsets = range(self._lines * self.stride)
        self.distances = [self._distance(*map(abs, self._apart(it))) for it in offsets]

    def column_name(self, column: int) -> str:
        return f"{column:02}" if self.in_columns else column_letters(column)

    def row_name(self, row: int) -> str:
        return f"{row:02}" if self.in_columns else str(row)

    def _point(self, column: int, row: int) -> Point:
        """How far along its line a place is, and which line that is."""
        along, line = (row, column) if self.in_columns else (column, row)
        return (2 * along + (line % 2 == 0) if self._tile is _HEX else along), line

    def _cell(self, point: Point) -> int:
        return point[0] + point[1] * self.stride

    def _apart(self, offset: int) -> Point:
        lines, along = divmod(offset + self.stride // 2, self.stride)
        return along - self.stride // 2, lines

    def _distance(self, along: int, lines: int) -> int:
        match self.sort:
            case BoardSort.HEXES:
                return lines + max(0, along - lines) // 2
            case BoardSort.DIAGONALS:
                return max(along, lines)
            case BoardSort.INCHES if along or lines:
                return isqrt(along**2 + lines**2 - 1) + 1
        return along + lines

    def _on_paper(self, along: int, lines: int) -> tuple[float, float]:
        if self._tile is _SQUARE:
            return along, lines
        x, y = along / 2, lines * sqrt(3) / 2
        return (y, x) if self.in_columns else (x, y)

    @cached_property
    def centres(self) -> list[tuple[float, float]]:
        """To the right of and below that of the first column and row. Neighbours are 1 apart."""
        left, top = self._point(1, 1)
        return [self._on_paper(along - left, line - top) for along, line in self._points]

    def bearing(self, offset: int) -> int:
        """Of the cell that is `offset` further on."""
        right, down = self._on_paper(*self._apart(offset))
        return round(degrees(atan2(right, -down))) % 360 if offset else 0


@lru_cache(maxsize=8)
def grid_of(sort: BoardSort, spots: tuple[Point, ...], in_columns: bool = False) -> Grid:
    return Grid(sort, spots, in_columns)


def whole_grid(sort: BoardSort, columns: int, rows: int, in_columns: bool = False) -> Grid:
    spots = ((column + 1, row + 1) for row in range(rows) for column in range(columns))
    return grid_of(sort, tuple(spots), in_columns)
