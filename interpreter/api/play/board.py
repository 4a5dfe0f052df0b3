"""A board as plain data, for whatever draws it; and the answer to `map`."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, count
from string import ascii_lowercase
from typing import NamedTuple

from ...battle.commands.records import pieces_in
from ...battle.scenarios.maps import NO_PLACE, PLAIN, marks_in_key
from ...battle.scenarios.value_codec import TRUTHS
from ...battle.session.moves import Move, every_legal
from ...battle.session.session import Session
from ...compiler.program import tree
from ...compiler.program.declarations import Field
from ...engine.runtime.fields import readable, survives
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.places import Place
from ...values.boards import Board, BoardSort, Grid, Point, grid_of
from ...values.plain import brief, plain, text_of
from pennon.grammar.text import fold

_LONGEST_MARK = 3
_COMPASS = ("n", "ne", "e", "se", "s", "sw", "w", "nw")

Ground = tuple[tuple[str, str], ...]  # The fields in which a place is not plain, with their values.


class Zone(NamedTuple):
    name: str
    mark: str
    next_to: list[str]


class Counter(NamedTuple):
    """A piece on the board. `label` is two characters, and `facing` is a bearing."""

    name: str
    label: str
    side: str
    at: str
    facing: int | None
    survives: bool


class BoardView(NamedTuple):
    """A grid has `rows` of marks, as in a scenario; any other board has `zones`.

    `key` says what each mark stands for, the scenario's first, whether or not they are in use.
    """

    sort: BoardSort
    in_columns: bool
    rows: list[str]
    zones: list[Zone]
    key: dict[str, str]
    sides: list[str]
    pieces: list[Counter]

    def grid(self) -> Grid:
        lines = enumerate(map(str.split, self.rows), 1)
        spots = ((x, y) for y, line in lines for x, mark in enumerate(line, 1) if mark != NO_PLACE)
        return grid_of(self.sort, tuple(spots), self.in_columns)

    def marks(self) -> dict[str, str]:
        """By the name of each place, row by row."""
        if self.zones:
            return {it.name: it.mark for it in self.zones}
        marks = (it for it in " ".join(self.rows).split() if it != NO_PLACE)
        return dict(zip(self.grid().names, marks, strict=True))

    def key_in_use(self) -> dict[str, str]:
        used = {*self.marks().values()}
        return {mark: meaning for mark, meaning in self.key.items() if mark in used}

    def stacks(self) -> dict[str, list[Counter]]:
        stacks: dict[str, list[Counter]] = {}
        for piece in self.pieces:
            stacks.setdefault(piece.at, []).append(piece)
        return stacks


class Scope(NamedTuple):
    """By action, the places and the other pieces that a piece may name in a legal move."""

    piece: str
    places: dict[str, list[str]]
    targets: dict[str, list[str]]


class MapAnswer(NamedTuple):
    board: BoardView
    scope: Scope | None


def _unusual(machine: Machine, place: Place, field: Field) -> str:
    """Its value as text, unless that is the default; or, if it is derived, blank."""
    if field.derived:
        return text_of(readable(machine, place, field.name) or "")
    value = machine.stored(place, field.name)
    if not field.routine:
        return text_of(value)
    if isinstance(default := field.routine.expression, tree.Constant):
        return "" if value == default.value else text_of(value) or "none"
    with machine.meter.apart():
        return "" if value == machine.look(field.routine, place) else text_of(value) or "none"


def _grounds(machine: Machine, places: tuple[Place, ...]) -> Iterator[Ground]:
    kind = places[0].kind
    fields = [*kind.stored, *(it for name in kind.shown if (it := kind.fields[name]).derived)]
    for place in places:
        yield tuple((it.name, text) for it in fields if (text := _unusual(machine, place, it)))


def _meaning(ground: Ground) -> str:
    told = (name if text == "yes" else f"{name} {brief(text, 30)}" for name, text in ground)
    return ", ".join(told).replace("_", " ")


def _comparable(text: str) -> str:
    return text_of(TRUTHS.get(text.lower(), fold(text)))


def _marks(session: Session, grounds: dict[Ground, Place]) -> dict[str, Ground | None]:
    """The scenario's mark if a place has just the fields that it gives, or else a new one."""
    key = {
        mark: {name: _comparable(text) for name, text in given.items()}
        for mark, given in marks_in_key(session.scenario).items()
        if len(mark) <= _LONGEST_MARK and mark.isprintable()
    }
    marks: dict[str, Ground | None] = {PLAIN: (), **dict.fromkeys(key)}
    letters = chain(ascii_lowercase, map(str, count(1)))
    for ground, place in grounds.items():
        if not ground:
            continue
        values = {
            fold(it.name): _comparable(text_of(session.machine.stored(place, it.name)))
            for it in place.kind.stored
        }
        fitting = (
            mark
            for mark, given in key.items()
            if given.items() <= values.items() and all(fold(name) in given for name, _ in ground)
        )
        initials = (it[0] for it in _meaning(ground).split()[::-1] if it[0] in ascii_lowercase)
        free = (it for it in chain(initials, letters) if it not in marks)
        marks[next((it for it in fitting if marks[it] is None), None) or next(free)] = ground
    return marks


def _labels(name: str) -> Iterator[str]:
    """The likeliest first: `Guard 2` is G2, `light horse` is LH, and `hussars` is Hu."""
    words = re.findall(r"[a-z\u00df-\u024f\u0370-\u052f]+|[0-9]", name.lower()) or ["x"]
    first, rest = words[0][0].upper()[0], "".join(words)[1:]
    seconds = chain((it[0].upper()[0] for it in words[:0:-1]), rest, "123456789")
    yield from (first + it for it in seconds)
    yield from (one.upper() + other for one in ascii_lowercase for other in ascii_lowercase)


def _facing(machine: Machine, piece: Piece, at: Place, board: Board) -> int | None:
    """A field called `facing` may hold a bearing, a point of the compass or a place."""
    if "facing" not in piece.kind.fields or not isinstance(board, Grid):
        return None
    facing = readable(machine, piece, "facing")
    if isinstance(facing, Place):
        return None if facing is at else board.bearing(facing.cell - at.cell)
    if isinstance(facing, str):
        point = re.sub(r"orth|outh|ast|est|[ _-]", "", facing.lower())
        return 45 * _COMPASS.index(point) if point in _COMPASS else None
    return round(number) % 360 if isinstance(number := plain(facing), int | Fraction) else None


def _counters(machine: Machine, board: Board) -> Iterator[Counter]:
    stands_at = machine.program.stands_at
    taken: set[str] = set()
    for piece in machine.pieces:
        if piece.kind in stands_at and (at := machine.stored(piece, stands_at[piece.kind])):
            taken.add(label := next((it for it in _labels(piece.name) if it not in taken), "??"))
            side, facing = machine.stored(piece, "side").name, _facing(machine, piece, at, board)
            yield Counter(piece.name, label, side, at.name, facing, survives(machine, piece))


def _rows(marks: dict[Point, str]) -> list[str]:
    columns, rows = (range(1, max(it) + 1) for it in zip(*marks, strict=True))
    return [" ".join(marks.get((column, row), NO_PLACE) for column in columns) for row in rows]


def board_view(session: Session) -> BoardView | None:
    machine = session.machine
    if not machine.battle.board:
        return None
    board, places = machine.battle.board.geometry, machine.battle.board.places
    grounds = dict(zip(places, _grounds(machine, places), strict=True))
    marks = _marks(session, {ground: place for place, ground in grounds.items()})
    mark_of = {ground: mark for mark, ground in marks.items()}
    rows, zones = [], []
    if isinstance(board, Grid):
        rows = _rows({(it.column, it.row): mark_of[grounds[it]] for it in places})
    else:
        zones = [
            Zone(it.name, mark_of[grounds[it]], [n.name for n in it.neighbours]) for it in places
        ]
    key = {mark: _meaning(ground or ()) for mark, ground in marks.items() if mark != PLAIN}
    sides, pieces = [it.name for it in machine.sides], [*_counters(machine, board)]
    return BoardView(board.sort, board.in_columns, rows, zones, key, sides, pieces)


def _scope(piece: Piece, moves: Iterable[Move]) -> Scope:
    scope = Scope(piece.name, {}, {})
    named = ((move.action.name, it) for move in moves for it in pieces_in(move.arguments[1:]))
    for action, it in dict.fromkeys(named):
        if isinstance(it, Place):
            scope.places.setdefault(action, []).append(it.name)
        elif it is not piece and it.kind.parent:
            scope.targets.setdefault(action, []).append(it.name)
    return scope


def scope_of(session: Session, piece: Piece) -> Scope:
    legal = every_legal(session.machine)
    return _scope(piece, (it for it in legal if piece in pieces_in(it.arguments[:1])))


def map_of_move(session: Session, move: Move) -> MapAnswer | None:
    """None unless there is a board, and the move has a place or a target to mark on it."""
    board, piece = board_view(session), next(pieces_in(move.arguments[:1]), None)
    scope = _scope(piece, [move]) if piece else None
    return MapAnswer(board, scope) if board and scope and (scope.places or scope.targets) else None


def map_answer(session: Session, piece: Piece | None) -> MapAnswer:
    board = board_view(session)
    assert board  # Or else the command could not have been read.
    return MapAnswer(board, scope_of(session, piece) if piece else None)
