"""Asks Python about texts, tables, dice and types, and remembers each answer.

These are pure functions of a few values, and the same few come up in battle after battle. So they
need be written only once, in Python, and mean just what they do there.
"""

from .intrinsics import ask_python, give_up, inline, load, store
from .memory_layout import LASTING, MEMO, MEMO_KEYS, MEMO_ROW_SIZE, MEMO_ROWS, Query, Setting, Slot
from .values import (
    PIECE,
    UNSET,
    equal,
    is_compound,
    item,
    length,
    new_list,
    payload,
    set_item,
    slot,
    spend,
    tag,
    tagged,
)

_SCATTER = 0x2545F4914F6CDD1D


@inline
def mixed(hash_: int, value: int) -> int:
    return (hash_ ^ value ^ payload(value)) * _SCATTER


@inline
def hash_of(hash_: int, value: int) -> int:
    return _hash_items(hash_, value) if is_compound(value) else mixed(hash_, value)


def _hash_items(hash_: int, items: int) -> int:
    for at in range(length(items)):
        hash_ = hash_of(hash_ + 1, item(items, at))
    return hash_


def answer(query: int, first: int, second: int) -> int:
    """A row is the query plus 1, the two values, and the answer."""
    place = hash_of(hash_of(query, first), second) >> 44
    while True:
        row = MEMO + (place & MEMO_ROWS - 1) * MEMO_ROW_SIZE
        if not load(row):
            return _learn(row, query, first, second)
        if load(row) == query + 1 and equal(first, load(row + 8)):
            if equal(second, load(row + 16)):
                return load(row + 24)
        place += 1


def _learn(row: int, query: int, first: int, second: int) -> int:
    if 2 * load(Setting.MEMO_USED) >= MEMO_ROWS:
        give_up()
    result = ask_python(query, first, second)
    if result == UNSET:
        give_up()
    store(row + 8, _kept(first))
    store(row + 16, _kept(second))
    store(row + 24, result)
    store(row, query + 1)
    store(Setting.MEMO_USED, load(Setting.MEMO_USED) + 1)
    return result


def _kept(value: int) -> int:
    """A copy that outlasts the battle."""
    if not is_compound(value):
        return value
    address = MEMO_KEYS + load(Setting.MEMO_KEYS_USED)
    store(Setting.MEMO_KEYS_USED, load(Setting.MEMO_KEYS_USED) + 8 + 8 * length(value))
    if MEMO_KEYS + load(Setting.MEMO_KEYS_USED) > LASTING:
        give_up()
    store(address, load(payload(value)))
    copy = tagged(address, tag(value))
    for at in range(length(value)):
        set_item(copy, at, _kept(item(value, at)))
    return copy


def _with_pieces_as(value: int, offset: int) -> int:
    """A piece's address means nothing in the next battle, so its name or its kind stands for it."""
    if tag(value) == PIECE:
        return slot(value, offset)
    if not is_compound(value):
        return value
    copy = tagged(payload(new_list(0, length(value))), tag(value))
    store(payload(copy), load(payload(value)))
    for at in range(length(value)):
        set_item(copy, at, _with_pieces_as(item(value, at), offset))
    return copy


def pair(first: int, second: int) -> int:
    items = new_list(2, 2)
    set_item(items, 0, first)
    set_item(items, 1, second)
    return items


def text_of(parts: int) -> int:
    return answer(Query.TEXT, _with_pieces_as(parts, Slot.NAME), 0)


def text(parts: int) -> int:
    result = text_of(parts)
    spend(length(result))
    return result


def fit(value: int, type_: int, purpose: int) -> int:
    answer(Query.FIT, _with_pieces_as(value, Slot.KIND), type_)
    return value


def fit_field(piece: int, name: int, value: int) -> None:
    answer(Query.FIT_FIELD, _with_pieces_as(value, Slot.KIND), pair(slot(piece, Slot.KIND), name))
