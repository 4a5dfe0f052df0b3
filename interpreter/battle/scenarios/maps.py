"""Reads a scenario's map, and writes one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count
from string import ascii_lowercase
from typing import TYPE_CHECKING

from ...compiler.program.declarations import Kind
from ...engine.runtime.snapshot import Map
from ...values.boards import Board, BoardSort, Point, Zones, grid_of, whole_grid
from ...values.fault import faults_at
from .scenario import MAP_KEYS, Scenario
from .value_codec import Block, Given, lacking, yaml_line
from .yaml_nodes import Scalar, Yaml, as_mapping, as_scalar
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, listing, plural, problem
from pennon.grammar.source import Span

if TYPE_CHECKING:
    from .deploy import Deployment

PLAIN, NO_PLACE = ".", "-"
_SIZE = re.compile(r"(?i)([0-9]{1,9}) *(?:by|x|\u00d7) *([0-9]{1,9})")
_RECTANGLE = re.compile(r"(\w+) *(?:-|\.\.| to ) *(\w+)")
_MOST_NUMBERED = 99

Fields = dict[str, Given]


def _marks(map_: Scalar) -> list[list[Scalar]]:
    """Row by row, each with its own place in the file."""
    source, at, rows = map_.span.source, map_.span.start, []
    if map_.span.text.startswith(("|", ">")):
        at = source.text.index("\n", at)
    for line in filter(str.strip, map_.lines or [map_.text]):
        rows.append(row := list[Scalar]())
        for mark in line.split():
            start = source.text.find(mark, at, map_.span.end)
            at = at if start < 0 else start + len(mark)
            row.append(Scalar(map_.span if start < 0 else Span(source, start, at), mark))
    return rows


class MapReader:
    """`board` comes first, so that any field may name a place; then `map` reads their own."""

    def __init__(self, deployment: Deployment) -> None:
        self._deployment, self._root = deployment, deployment.scenario.root
        self._marks: list[Scalar] = []
        self.board = self._board(deployment.program.board)

    def _refuse(self, keys: Sequence[str], why: str, hint: str) -> None:
        for key in (self._root.pairs[it][0] for it in keys if it in self._root.pairs):
            raise problem(Code.MISPLACED, f"`{key.text}` means nothing: {why}", key.span, hint)

    def _needed(self, key: str, sort: BoardSort, hint: str) -> Yaml:
        if (value := self._root.get(key)) is None:
            title = f"these rules have a board of {sort}, and this scenario has no `{key}`"
            raise problem(Code.MISSING, title, self._root.span.source.whole_line(1), hint)
        return value

    def _board(self, sort: BoardSort | None) -> Board | None:
        if sort is None:
            self._refuse(MAP_KEYS, "these rules have no board", "declare one, as in `board hexes`")
            return None
        if sort is not BoardSort.HEXES:
            self._refuse(["hexes"], f"the board is of {sort}", "delete it")
        if sort is BoardSort.ZONES:
            self._refuse(["map", "key"], "the board is of zones", "list them under `places:`")
            return self._zones(self._needed("places", sort, "as in `yard: {next_to: [gate]}`"))
        hint = "give rows of marks under `map: |`, or a size, as in `map: 12 by 8`"
        return self._grid(sort, as_scalar(self._needed("map", sort, hint), "`map`"))

    def _zones(self, places: Yaml) -> Board:
        zones = list(as_mapping(places, "`places`").pairs.values())
        if not zones:
            raise problem(Code.MISSING, "this map has no places", places.span)
        if len(zones) > limits.ZONES:
            raise limits.exceeded(limits.ZONES, "zones", zones[limits.ZONES][0].span)
        names, links = [name.text for name, _ in zones], []
        unlinked = Zones(names, [])
        for number, (name, lines) in enumerate(zones):
            for other in as_mapping(lines, f"the zone `{name.text}`").scalars("next to"):
                with self._deployment.collecting(), faults_at(other.span):
                    links.append((number, unlinked.number_of(other.text)))
                    if links[-1] == (number, number):
                        raise problem(Code.BAD_VALUE, "a zone is not next to itself", other.span)
        return Zones(names, links)

    def _grid(self, sort: BoardSort, map_: Scalar) -> Board:
        if size := _SIZE.fullmatch(map_.text.strip()):
            return whole_grid(sort, *self._extent(int(size[1]), int(size[2]), map_.span))
        rows = _marks(map_)
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
        for row in (it for it in rows if len(it) != width):
            title = f"this row has {plural(len(row), 'mark')}, and others have {width}"
            hint = f"put spaces between marks, and `{NO_PLACE}` where there is no place"
            raise problem(Code.BAD_VALUE, title, row[0].span._replace(end=row[-1].span.end), hint)
        marks: dict[Point, Scalar] = {
            (column, row): mark
            for row, line in enumerate(rows, 1)
            for column, mark in enumerate(line, 1)
            if mark.text != NO_PLACE
        }
        *_, in_columns = self._extent(width, len(rows) if marks else 0, map_.span)
        self._marks = list(marks.values())
        return grid_of(sort, tuple(marks), in_columns)

    def _extent(self, columns: int, rows: int, span: Span) -> tuple[int, int, bool]:
        """With whether it is of hexes in columns."""
        span = span.source.whole_line(span.line)
        if not columns * rows:
            raise problem(Code.MISSING, "this map has no places", span)
        if columns * rows > limits.PLACES:
            raise limits.exceeded(limits.PLACES, "places", span)
        lie = as_scalar(self._root.get("hexes") or Scalar(span, "rows"), "`hexes`")
        if lie.text not in ("rows", "columns"):
            raise problem(Code.BAD_VALUE, "hexes lie in `rows` or in `columns`", lie.span)
        if lie.text == "columns" and max(columns, rows) > _MOST_NUMBERED:
            raise limits.exceeded(_MOST_NUMBERED, "columns or rows of numbered hexes", span)
        return columns, rows, lie.text == "columns"

    # The fields of places

    def _fields(self, kind: Kind, lines: Yaml, what: str) -> Fields:
        fields: Fields = {}
        for folded, (key, value) in as_mapping(lines, what).pairs.items():
            if folded != "next to" or not isinstance(self.board, Zones):
                with self._deployment.collecting():
                    field = self._deployment.field(kind, key)
                    fields[field.name] = None  # A bad value is not a missing one too.
                    what = f"`{field.name}`"
                    fields[field.name] = self._deployment.reader.value(value, field.declared, what)
        return fields

    def _key(self, kind: Kind) -> dict[str, Fields]:
        key: dict[str, Fields] = {PLAIN: {}}
        for mark, lines in self._root.under("key").values():
            if mark.text in (PLAIN, NO_PLACE) or " " in mark.text:
                hint = f"`{PLAIN}` is a plain place, `{NO_PLACE}` is none, and a space ends a mark"
                raise problem(Code.BAD_VALUE, f"`{mark.text}` cannot be a mark", mark.span, hint)
            key[mark.text] = self._fields(kind, lines, f"the mark `{mark.text}`")
        return key

    def _marked(self, key: dict[str, Fields], mark: Scalar) -> Fields:
        if mark.text not in key:
            known = f"the marks are {listing([*key, NO_PLACE])}, with spaces between"
            with self._deployment.collecting():
                title = f"the `key` has no mark `{mark.text[:40]}`"
                raise problem(Code.UNKNOWN_NAME, title, mark.span, known)
        return key.setdefault(mark.text, {})

    def _covered(self, board: Board, name: Scalar) -> list[int]:
        """One place, or the rectangle between two corners."""
        corners = None if isinstance(board, Zones) else _RECTANGLE.fullmatch(name.text)
        with faults_at(name.span):
            if not corners:
                return [board.number_of(name.text)]
            spots = [board.spots[board.number_of(it)] for it in corners.groups()]
        (left, right), (top, bottom) = map(sorted, zip(*spots, strict=True))
        spots_within = enumerate(board.spots)
        return [n for n, (x, y) in spots_within if left <= x <= right and top <= y <= bottom]

    def map(self) -> Map | None:
        board, kind = self.board, self._deployment.program.place
        if not (board and kind):
            return None
        key, slips = self._key(kind), self._deployment.slips
        places = [self._marked(key, it) for it in self._marks] or [{}] * len(board.names)
        for name, lines in self._root.under("places").values():
            is_mark = isinstance(lines, Scalar) and lines.text
            what = f"`{name.text}`"
            fields = (
                self._marked(key, as_scalar(lines, what))
                if is_mark
                else self._fields(kind, lines, what)
            )
            with self._deployment.collecting():
                for number in self._covered(board, name):
                    places[number] = places[number] | fields
        needed = [field.name for field in kind.stored if not field.routine]
        for number, given in enumerate(places if slips == self._deployment.slips else ()):
            if missing := [it for it in needed if it not in given]:
                span = self._marks[number].span if self._marks else self._root.span
                raise lacking(board.names[number], "place", missing, span)
        return Map(board, tuple(places))


def marks_in_key(scenario: Scenario) -> dict[str, dict[str, str]]:
    """What each mark gives, as it is written, by the folded name of the field."""
    return {
        mark.text: {
            name: value.text if isinstance(value, Scalar) else value.span.text.strip("[]")
            for name, (_, value) in as_mapping(lines, "a mark").pairs.items()
        }
        for mark, lines in scenario.root.under("key").values()
    }


def map_lines(board: Board, places: Sequence[dict[str, object]]) -> dict[str, object]:
    """The part of a scenario that gives this map. A grid's is a list of its rows."""
    if isinstance(board, Zones):
        links = ([board.names[it] for it in others] for others in board.neighbours)
        zones = zip(board.names, links, places, strict=True)
        return {"places": {name: {"next_to": others} | fields for name, others, fields in zones}}
    marks, key, rows = {"{}": PLAIN}, dict[str, object](), dict[Point, str]()
    for spot, fields in zip(board.spots, places, strict=True):
        if (written := yaml_line(fields)) not in marks:
            marks[written] = next(it for it in _marks_for(fields, len(key)) if it not in key)
            key[marks[written]] = fields
        rows[spot] = marks[written]
    width, height = (max(it) for it in zip(*board.spots, strict=True))
    is_staggered = board.sort is BoardSort.HEXES and not board.in_columns
    lines = [
        " " * (is_staggered and row % 2 == 0)
        + " ".join(rows.get((column, row), NO_PLACE) for column in range(1, width + 1))
        for row in range(1, height + 1)
    ]
    lie = {"hexes": "columns"} if board.in_columns else {}
    return {**lie, **({"key": key} if key else {}), "map": Block(lines)}


def _marks_for(fields: dict[str, object], taken: int) -> Iterator[str]:
    """The first letter of a value, if that is free."""
    initials = (it[:1] for it in fields.values() if isinstance(it, str))
    letters = (it for it in (*initials, *ascii_lowercase) if it and it in ascii_lowercase)
    return chain(letters, map(str, count(taken)))
