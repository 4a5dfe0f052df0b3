"""Keeps pieces in memory: allocates them, lists them by kind, and finds them by name."""

from .intrinsics import copy_bytes, enter, give_up, inline, load, load_half, store
from .lists import append, start
from .memo import answer
from .memory_layout import Cell, KindRow, Query, Setting, Slot
from .values import (
    NONE,
    ONE,
    PIECE,
    UNDERWAY,
    UNSET,
    allocate,
    is_yes,
    item,
    length,
    payload,
    set_slot,
    slot,
    tagged,
)
from .wholes import whole
from pennon.grammar import limits


@inline
def of_kind(piece: int, position: int) -> int:
    return item(item(load(Setting.KINDS), payload(slot(piece, Slot.KIND))), position)


@inline
def is_between_kinds(piece: int, first: int, last: int) -> bool:
    kind = payload(slot(piece, Slot.KIND))
    return first <= kind and kind <= last


@inline
def _key(name: int) -> int:
    """A text is its length, whether it can be a name, and a number for the name folded."""
    return load(payload(name) + 8)


def _named(among: int, name: int) -> int:
    for at in range(length(among)):
        if _key(slot(item(among, at), Slot.NAME)) == _key(name):
            return item(among, at)
    return NONE


def find_side(name: int, may_make: int) -> int:
    return _found(_named(load(Cell.SIDES), name))


def find_piece(name: int, type_: int) -> int:
    among = Cell.SIDES if is_yes(answer(Query.IS_SIDE, type_, 0)) else Cell.PIECES
    return _found(_named(load(among), name))


def _found(piece: int) -> int:
    if piece == NONE:
        give_up()
    return piece


# Who is in the battle


def everyone() -> int:
    result = append(start(), load(Cell.BATTLE))
    for at in range(length(load(Cell.SIDES))):
        result = append(result, item(load(Cell.SIDES), at))
    for at in range(length(load(Cell.PIECES))):
        result = append(result, item(load(Cell.PIECES), at))
    return result


def index() -> None:
    kinds = load(Setting.KINDS)
    for at in range(length(kinds)):
        store(payload(item(item(kinds, at), KindRow.ROSTER)), start())
    pieces = everyone()
    for order in range(length(pieces)):
        piece = item(pieces, order)
        set_slot(piece, Slot.ORDER, order << 32)
        rosters = of_kind(piece, KindRow.ROSTERS)
        for at in range(length(rosters)):
            cell = payload(item(rosters, at))
            store(cell, append(load(cell), piece))
    count = length(load(Cell.PIECES))
    store(Cell.BUDGET, whole(limits.WORK + limits.WORK_A_PIECE * count))
    store(Cell.FIRINGS, whole(limits.FIRINGS + limits.FIRINGS_A_PIECE * count))


def line_up(pieces: int) -> None:
    for at in range(length(load(Cell.PIECES))):
        set_slot(item(load(Cell.PIECES), at), Slot.ORDER, -ONE)
    store(Cell.PIECES, pieces)
    index()


# Arrivals


def field(piece: int, offset: int) -> int:
    """Reads a field of a piece that may be unfinished, working out its default if need be."""
    value = slot(piece, offset)
    if value != UNSET and value != UNDERWAY:
        return value
    default = item(of_kind(piece, KindRow.DEFAULTS), offset // 8)
    depth = load(Cell.DEFAULTS_UNDERWAY)
    if value == UNDERWAY or default == NONE or depth >= limits.CALL_DEPTH:
        give_up()
    set_slot(piece, offset, UNDERWAY)
    store(Cell.DEFAULTS_UNDERWAY, depth + 1)
    value = enter(default, piece, NONE)
    store(Cell.DEFAULTS_UNDERWAY, depth)
    set_slot(piece, offset, value)
    return value


def work_out_defaults(piece: int) -> None:
    stored = of_kind(piece, KindRow.STORED)
    for at in range(length(stored)):
        field(piece, payload(item(stored, at)))


def new(kind: int, name: int, origin: int) -> int:
    blank = item(item(load(Setting.KINDS), payload(kind)), KindRow.BLANK)
    piece = tagged(allocate(8 * length(blank)), PIECE)
    copy_bytes(payload(piece), payload(blank) + 8, 8 * length(blank))
    store(Cell.FLOOR, load(Cell.HEAP))
    set_slot(piece, Slot.NAME, name)
    set_slot(piece, Slot.ORIGIN, origin)
    return piece


def check_new_name(name: int) -> None:
    is_a_name = load_half(payload(name) + 4)
    if not is_a_name or _named(load(Cell.PIECES), name) != NONE:
        give_up()
