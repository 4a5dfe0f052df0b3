"""Lowers what rules ask of the board. Its geometry is in tables, which are only looked up here.

Places never change. Their fields are the battle's `TERRAIN`: a list of pages, each a list of rows,
so that a write copies one page and the rest is shared with the map as it opened.
"""

from ...values.boards import BoardSort
from ..program.declarations import Field, Kind
from .helpers import Code, call, is_among, is_some, length, list_of, plus
from .layout import (
    BATTLE,
    BOARD,
    JOURNAL,
    ORDER,
    STANDING,
    TERRAIN,
    VERDICT_WORK,
    BoardSlot,
    Layout,
    Slot,
)
from .operations import (
    NOTHING,
    After,
    Literal,
    Load,
    Otherwise,
    Step,
    Value,
    apply,
    held,
    on_wholes,
)
from .primitives import Primitive, Service
from .scope import Scope

THE_BOARD = Load(BATTLE, BOARD)
PLACES = Load(THE_BOARD, BoardSlot.PLACES)


def _part(items: Value, position: Value) -> Value:
    return apply(Primitive.PART, items, position)


def every(layout: Layout, kind: Kind) -> Value:
    return PLACES if kind.is_place else layout.rosters[kind]


# The fields of a place


def _path(field: Field, place: Value) -> list[Value]:
    column = Literal(field.owner.stored.index(field))
    return [Load(place, BoardSlot.PAGE), Load(place, BoardSlot.LINE), column]


def read(field: Field, place: Value) -> Value:
    if field.name == "pieces":
        standing = Otherwise(Load(BATTLE, STANDING), call(_find_where_pieces_stand))
        return Otherwise(apply(Primitive.MARK_ON, standing, place), Literal(()))
    if field.built_in:
        return Load(place, Slot(field.name))
    steps: list[Step] = []
    page, line, column = _path(field, held(place, steps))
    return After(steps, _part(_part(_part(Load(BATTLE, TERRAIN), page), line), column))


def give_field(code: Code, field: Field, place: Value) -> None:
    code.leave(read(field, place))


def write(code: Code, field: Field, place: Value, value: Value, cause: Value) -> None:
    """Gives the old value."""
    path, wholes = _path(field, place), [code.let(Load(BATTLE, TERRAIN))]
    for position in path:
        wholes.append(code.let(_part(wholes[-1], position)))
    old = wholes.pop()
    code.charge(2, for_each=wholes[0])
    for whole, position in reversed(list(zip(wholes, path, strict=True))):
        value = apply(Primitive.WITH_ITEM, whole, plus(position, 1), value)
    terrain = code.let(value)
    if not code.scope.simulating:
        code.append(JOURNAL, list_of(BATTLE, Literal(TERRAIN), wholes[0], terrain, cause))
    code.put(BATTLE, TERRAIN, terrain)
    if field.name in code.layout.outcome_reads:
        code.put(BATTLE, VERDICT_WORK, NOTHING)
    for watch in code.layout.watches:
        if field.name in watch.shared:
            code.do(Primitive.ENQUEUE, watch.queue, NOTHING)
    code.leave(old)


def _find_where_pieces_stand(code: Code) -> None:
    """It is kept until one moves, comes or goes, and that pays for it."""
    standing = code.let(apply(Primitive.NEW_MARKS, length(PLACES)))
    with code.each(code.pieces) as piece:
        for kind, name in code.program.stands_at.items():
            with code.when(is_among(piece, [kind])):
                place = code.let(Load(piece, code.layout.fields[name]))
                with code.when(is_some(place)):
                    others = Otherwise(apply(Primitive.MARK_ON, standing, place), Literal(()))
                    together = apply(Primitive.JOIN, others, list_of(piece))
                    code.do(Primitive.MARK, standing, place, together)
    code.put(BATTLE, STANDING, standing)
    code.leave(standing)


# From one place to another


def _offset(start: Value, end: Value) -> Value:
    steps: list[Step] = []
    first = held(Load(start, BoardSlot.CELL), steps)
    return After(steps, on_wholes(Primitive.SUBTRACT, Load(end, BoardSlot.CELL), first))


def distance(scope: Scope, start: Value, end: Value) -> Value:
    if scope.layout.program.board is BoardSort.ZONES:
        return call(_steps_between_zones, start, end)
    return _part(Load(THE_BOARD, BoardSlot.DISTANCES), apply(Primitive.ABS, _offset(start, end)))


def _steps_between_zones(code: Code, start: Value, end: Value) -> None:
    row = on_wholes(Primitive.MULTIPLY, Load(start, ORDER), length(PLACES))
    position = on_wholes(Primitive.ADD, row, Load(end, ORDER))
    steps = code.let(_part(Load(THE_BOARD, BoardSlot.DISTANCES), position))
    with code.when(apply(Primitive.SAME, steps, NOTHING)):
        words = Literal("there is no way from "), start, Literal(" to "), end
        code.fail(
            apply(Service.SHORT_TEXT, *words), "`reach` gives the zones that there is a way to"
        )
    code.leave(steps)


def bearing(start: Value, end: Value) -> Value:
    return apply(Primitive.BEARING, THE_BOARD, _offset(start, end))
