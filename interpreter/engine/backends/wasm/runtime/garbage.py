"""Gives back the heap that a long battle has done with. Lists and records move, and pieces stay."""

from .intrinsics import inline, load, load_half, store, store_half
from .lists import OWN
from .memory_layout import LIVE, Cell, KindRow
from .pieces import of_kind
from .values import (
    DESCRIPTOR,
    LIST,
    NONE,
    is_compound,
    item,
    length,
    new_list,
    payload,
    set_item,
    tag,
    tagged,
)

_WORTH_COLLECTING = 1 << 19


@inline
def release(heap: int, standing: int) -> None:
    """After a formula that gives no list. It may have found where the pieces are standing."""
    if payload(standing) < heap:
        store(Cell.HEAP, heap)


@inline
def collect() -> None:
    """Only where no function holds a list. Anything beneath the newest piece stays as it is."""
    if load(Cell.HEAP) - load(Cell.FLOOR) > _WORTH_COLLECTING + 4 * load(Cell.KEPT):
        _compact()


def _compact() -> None:
    """All that is in use is copied to the top of the heap, and from there back down."""
    top = load(Cell.HEAP)
    _move_all()
    store(Cell.KEPT, load(Cell.HEAP) - top)
    if load(Cell.FLOOR) + load(Cell.KEPT) + _WORTH_COLLECTING // 2 < top:
        store(Cell.HEAP, load(Cell.FLOOR))
        _move_all()


def _move_all() -> None:
    _move_each(Cell.VIEWER, load(Cell.FIRST_FREE))
    entered = load(Cell.ENTERED)
    for at in range(length(entered)):
        piece = item(entered, at)
        if payload(piece) >= load(Cell.FIRST_FREE):
            _move_each(payload(piece), payload(piece) + 8 * length(of_kind(piece, KindRow.BLANK)))


def _move_each(address: int, end: int) -> None:
    while address < end:
        store(address, _moved(load(address)))
        address += 8


@inline
def _moved(value: int) -> int:
    return _copy_of(value) if payload(value) >= LIVE else value


def _copy_of(value: int) -> int:
    """Marks are dropped, since those that are kept can be made again."""
    if not is_compound(value):
        return NONE if tag(value) == DESCRIPTOR else value
    copy = tagged(payload(new_list(length(value), length(value))), tag(value))
    if tag(value) != LIST or load_half(payload(value) + 4) == OWN:
        store_half(payload(copy) + 4, load_half(payload(value) + 4))
    for at in range(length(value)):
        set_item(copy, at, _moved(item(value, at)))
    return copy
