"""Makes pieces and discards them, as `runtime.arrivals` and `runtime.departures` do."""

from .intrinsics import copy_bytes, enter, give_up, inline, load, load_half, store
from .lists import append, contains, inserted, start, without
from .memo import answer
from .memory_layout import Cell, FieldRow, KindRow, Query, Setting, Slot, TriggerRow
from .queues import enqueue
from .values import (
    ARMED,
    EMPTY,
    HOLDING,
    KNOWN,
    LIST,
    NONE,
    PIECE,
    SPENT,
    UNDERWAY,
    UNSET,
    allocate,
    equal,
    is_yes,
    item,
    length,
    payload,
    set_slot,
    slot,
    spend,
    tag,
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
def _has_left(value: int) -> bool:
    return tag(value) == PIECE and slot(value, Slot.ORDER) < 0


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


def _line_up(pieces: int) -> None:
    store(Cell.PIECES, pieces)
    index()
    spend(20 * length(pieces) + 5 * length(load(Setting.KINDS)))
    set_slot(load(Cell.BATTLE), Slot.VERDICT_WORK, NONE)
    queues = load(Setting.ROSTER_QUEUES)
    for at in range(length(queues)):
        enqueue(payload(item(queues, at)), NONE)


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


def meet_the_rules(piece: int) -> None:
    queues = of_kind(piece, KindRow.REQUIREMENTS)
    for at in range(length(queues)):
        enqueue(payload(item(queues, at)), piece)
    for at in range(length(load(Setting.TRIGGERS))):
        trigger = item(load(Setting.TRIGGERS), at)
        offset = payload(item(trigger, TriggerRow.MEMORY))
        memory = slot(piece, offset)
        if memory == SPENT:
            continue
        condition = item(trigger, TriggerRow.CONDITION)
        used_up = is_yes(item(trigger, TriggerRow.ONCE)) and memory != KNOWN
        holds = condition != NONE and is_yes(enter(condition, piece, NONE))
        set_slot(piece, offset, (SPENT if used_up else HOLDING) if holds else ARMED)


def _new(source: int, name: int) -> int:
    """A piece whose slots are copied from this address."""
    piece = tagged(allocate(load(Setting.PIECE_SIZE)), PIECE)
    copy_bytes(payload(piece), source, load(Setting.PIECE_SIZE))
    set_slot(piece, Slot.NAME, name)
    return piece


def _enter(piece: int, after: int) -> int:
    name = slot(piece, Slot.NAME)
    pieces = load(Cell.PIECES)
    is_a_name = load_half(payload(name) + 4)
    if not is_a_name or _named(pieces, name) != NONE or length(pieces) >= limits.PIECES:
        give_up()
    _line_up(inserted(pieces, after, piece))
    store(Cell.ENTERED, append(load(Cell.ENTERED), piece))
    work_out_defaults(piece)
    meet_the_rules(piece)
    return piece


def create(kind: int, names: int, values: int, name: int, last: int) -> int:
    piece = _new(payload(item(item(load(Setting.KINDS), payload(kind)), KindRow.BLANK)) + 8, name)
    for at in range(length(names)):
        row = answer(Query.FIELD, kind, item(names, at))
        set_slot(piece, payload(item(row, FieldRow.SLOT)), item(values, at))
    own = slot(slot(piece, Slot.SIDE), Slot.ORDER)
    last_mate = 0
    last_earlier = 0
    for at in range(length(load(Cell.PIECES))):
        side = slot(slot(item(load(Cell.PIECES), at), Slot.SIDE), Slot.ORDER)
        last_mate = at + 1 if side == own else last_mate
        last_earlier = at + 1 if side < own else last_earlier
    return _enter(piece, last_mate if last_mate else last_earlier)


def copy(original: int, name: int) -> int:
    if _has_left(original):
        give_up()
    piece = _new(payload(original), name)
    set_slot(piece, Slot.ORIGIN, original)
    blank = of_kind(piece, KindRow.BLANK)
    for at in range(payload(load(Setting.FIRST_CACHE)) // 8, length(blank)):
        if slot(piece, 8 * at) != SPENT or item(blank, at) == NONE:
            set_slot(piece, 8 * at, item(blank, at))
    family = append(start(), original)
    after = 0
    for at in range(length(load(Cell.PIECES))):
        other = item(load(Cell.PIECES), at)
        if other == original or contains(slot(other, Slot.ORIGIN), family):
            family = append(family, other)
            after = at + 1
    return _enter(piece, after)


# Departures


def discard(piece: int, cause: int) -> None:
    if not _has_left(piece):
        set_slot(piece, Slot.ORDER, whole(-1))
        _line_up(without(load(Cell.PIECES), piece))
        store(Cell.DEPARTED, append(load(Cell.DEPARTED), piece))
        _clear_fields(False)


def sweep() -> None:
    _clear_fields(True)
    store(Cell.DEPARTED, EMPTY)


def _without_departed(value: int) -> int:
    if tag(value) != LIST:
        return NONE if _has_left(value) else value
    rest = start()
    for at in range(length(value)):
        if not _has_left(item(value, at)):
            rest = append(rest, _without_departed(item(value, at)))
    return rest


def _clear_fields(must: bool) -> None:
    spend(30 * length(load(Cell.PIECES)))
    pieces = everyone()
    for order in range(length(pieces)):
        piece = item(pieces, order)
        holders = of_kind(piece, KindRow.HOLDERS)
        for at in range(length(holders)):
            row = item(holders, at)
            old = slot(piece, payload(item(row, FieldRow.SLOT)))
            new = _without_departed(old)
            if equal(new, old):
                continue
            if not is_yes(item(row, FieldRow.IS_NEEDED)):
                enter(item(row, FieldRow.SETTER), piece, new)
            elif must:
                give_up()
