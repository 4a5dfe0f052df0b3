"""A board in characters. Colour only repeats what they say."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil
from statistics import mode

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from . import bare_table
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.play.board import BoardView, Counter, Scope
from pennon.interpreter.api.roles import Role
from pennon.interpreter.values.boards import BoardSort, Point

_CELL, _GUTTER, _MOST_LINES, _MOST_LISTED = 4, 4, 26, 24
_WHOLE_TABLE = 72  # Inches. A table up to this size is shown whole, and scaled down.
_BRACKETS = ("[]", "()", "<>", "{}", "||")
_SIDES = (Role.FIRST_SIDE, Role.SECOND_SIDE, Role.STRONG)
_GROUNDS = (Role.FIRST_GROUND, Role.SECOND_GROUND, Role.THIRD_GROUND, Role.PLAIN)
_ARROWS = "↑↗→↘↓↙←↖"


def _stretch(wanted: Sequence[int], size: int, room: int, step: int) -> range:
    """Of so many columns or rows, the run that fits and holds most of those wanted."""
    length = min(size, room * step)
    runs = ([it for it in wanted if 0 <= it - start < length] for start in dict.fromkeys(wanted))
    held = max(runs, key=len)
    first = max(1, min((min(held) + max(held) - length) // 2 + 1, size - length + 1))
    return range(first, first + length, step)


def _flowed(items: Sequence[Text], width: int) -> Iterator[Text]:
    """No item is broken across lines."""
    line = Text()
    for item in items:
        gap = "  " if line else ""
        if line and line.cell_len + 2 + item.cell_len > width:
            yield line
            line = Text()
        line += Text(gap) + item
    if line:
        yield line


class TextMap:
    def __init__(self, view: BoardView, scope: Scope | None = None) -> None:
        self._view, self._scope = view, scope or Scope("", {}, {})
        self._reachable = {*chain(*self._scope.places.values())}
        self._targets = {*chain(*self._scope.targets.values())}
        self._roles = {it: _GROUNDS[n % len(_GROUNDS)] for n, it in enumerate(view.key)}
        self._standing, self._marks = view.stacks(), view.marks()

    def _counter(self, piece: Counter, sign: str = "") -> Text:
        side = self._view.sides.index(piece.side)
        (left, right), role = [*_BRACKETS[side % len(_BRACKETS)]], _SIDES[side % len(_SIDES)]
        if piece.name == self._scope.piece or piece.name in self._targets:
            left = right = "!" if piece.name in self._targets else "="
            role = Role.MARKED
        return Text(left + piece.label + (sign or right), role if piece.survives else Role.ASIDE)

    def _mark(self, mark: str) -> Text:
        return Text(mark, self._roles.get(mark, Role.ASIDE))

    def _cell(self, marks: dict[str, str]) -> Text:
        """Of the places in it, by name. It shows the piece that matters most, or the ground."""
        star = "" if self._reachable.isdisjoint(marks) else "*"
        if pieces := [it for name in marks for it in self._standing.get(name, ())]:
            chosen, targets = self._scope.piece, self._targets
            top = max(pieces, key=lambda it: (it.name == chosen, it.name in targets, it.survives))
            return self._counter(top, "+" if pieces[1:] else star)
        if not marks:
            return Text(" " * _CELL)
        mark = mode([it for it in marks.values() if it in self._roles] or marks.values())
        ground = "" if star and mark not in self._roles else self._mark(mark)
        cell = Text.assemble(" " * (cell_len(mark + star) < _CELL), ground, (star, Role.MARKED))
        cell.align("left", _CELL)
        return cell

    def _window(self, spots: dict[str, Point], width: int) -> tuple[range, range]:
        """The columns and rows to show. Only inches are ever scaled down."""
        view, chosen = self._view, self._scope.piece
        sizes = [max(it) for it in zip(*spots.values(), strict=True)]
        rooms = max(1, (width - _GUTTER - 2) // _CELL), _MOST_LINES // (1 + view.in_columns)
        focus = [it.at for it in view.pieces if not chosen or it.name in (chosen, *self._targets)]
        # The chosen piece outweighs all the rest.
        own = [it.at for it in view.pieces if it.name == chosen] * (
            len(focus) + len(self._reachable)
        )
        wanted = [spots[it] for it in (*own, *focus, *sorted(self._reachable))] or [(1, 1)]
        steps = [1, 1]
        if view.sort is BoardSort.INCHES:
            spans = [max(it) - min(it) + 1 for it in zip(*wanted, strict=True)]
            spans = spans if chosen or max(sizes) > _WHOLE_TABLE else sizes
            steps = [ceil(span / room) for span, room in zip(spans, rooms, strict=True)]
        columns = _stretch([x for x, _ in wanted], sizes[0], rooms[0], steps[0])
        within = [y for x, y in wanted if columns.start <= x < columns.stop]
        return columns, _stretch(within, sizes[1], rooms[1], steps[1])

    def _grid(self, width: int) -> Iterator[Text]:
        grid, marks = self._view.grid(), self._marks.values()
        columns, rows = self._window(dict(zip(grid.names, grid.spots, strict=True)), width)
        cells: dict[Point, dict[str, str]] = {}
        for name, (x, y), mark in zip(grid.names, grid.spots, marks, strict=True):
            if columns.start <= x < columns.stop and rows.start <= y < rows.stop:
                spot = x - (x - columns.start) % columns.step, y - (y - rows.start) % rows.step
                cells.setdefault(spot, {})[name] = mark
        ruler = " " * _GUTTER + "".join(f" {grid.column_name(it):{_CELL - 1}}" for it in columns)
        shift = "  " if grid.sort is BoardSort.HEXES and not grid.in_columns else ""
        yield Text(ruler, Role.ASIDE)
        for row in rows:
            # Even columns of hexes in columns are on a line of their own, beneath the odd ones.
            for parity in (1, 0) if grid.in_columns else (None,):
                name = "" if parity == 0 else grid.row_name(row)
                held = (cells.get((x, row), {}) if parity in (None, x % 2) else {} for x in columns)
                line = [Text(shift * (row % 2 == 0)), *map(self._cell, held)]
                yield Text.assemble((f"{name:>{_GUTTER - 1}} ", Role.ASIDE), *line)
        if shift:
            yield Text(shift + ruler, Role.ASIDE)
        if columns.step * rows.step > 1:
            yield Text(f"Each mark covers {columns.step} by {rows.step} inches.", Role.ASIDE)
        shown = {*chain(*cells.values())}
        if len(shown) < len(marks):
            first = grid.column_name(columns.start) + grid.row_name(rows.start)
            last = grid.column_name(columns.stop - 1) + grid.row_name(rows.stop - 1)
            beyond = sum(it.at not in shown for it in self._view.pieces)
            others = f", with {plural(beyond, 'piece')} beyond it" if beyond else ""
            yield Text(f"This is only {first} to {last} of the map{others}.", Role.ASIDE)

    def _zones(self) -> Table:
        table = bare_table.grid("zone", "", "pieces", "next to")
        for name, mark, next_to in self._view.zones:
            title = Text(name, Role.STRONG).append("*" * (name in self._reachable), Role.MARKED)
            pieces = Text(" ").join(map(self._counter, self._standing.get(name, ())))
            table.add_row(title, self._mark(mark), pieces, Text(", ".join(next_to), Role.ASIDE))
        return table

    def _entry(self, piece: Counter) -> Text:
        arrow = "" if piece.facing is None else _ARROWS[round(piece.facing / 45) % len(_ARROWS)]
        ground = f"on {self._marks[piece.at]}" if self._marks[piece.at] in self._roles else ""
        where = "".join(f" {it}" for it in (piece.at, arrow, ground) if it)
        return Text.assemble(self._counter(piece), f" {piece.name}", (where, Role.ASIDE))

    def _key(self) -> Iterator[list[Text]]:
        view, scope = self._view, self._scope
        yield [Text.assemble(self._mark(mark), f" {it}") for mark, it in view.key_in_use().items()]
        for side in view.sides:
            if pieces := [self._entry(it) for it in view.pieces if it.side == side]:
                yield [Text(f"{side}:", Role.STRONG), *pieces]
        for sign, actions in (("*", scope.places), ("!", scope.targets)):
            for action, names in actions.items():
                title = Text.assemble((sign, Role.MARKED), f" {action} {scope.piece}: ")
                listed = plural(len(names), "choice") if names[_MOST_LISTED:] else ", ".join(names)
                yield [title.append(listed)]
        if scope.piece and not (scope.places or scope.targets):
            yield [Text(f"{scope.piece}: nothing to mark just now. See `options`.")]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from [self._zones()] if self._view.zones else self._grid(options.max_width)
        for items in self._key():
            yield from _flowed(items, options.max_width)
