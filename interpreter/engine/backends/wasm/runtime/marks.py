"""Marks on places: a value for each of some. They lie in pages, made when first needed."""

from .intrinsics import clear_bytes, copy_bytes, inline, load, store
from .memory_layout import Cell, Slot
from .values import DESCRIPTOR, NONE, allocate, length, new_list, payload, slot, tagged

_PAGE_BITS = 5


@inline
def _cleared(words: int) -> int:
    address = allocate(8 * words)
    clear_bytes(address, 8 * words)
    return address


def new(places: int) -> int:
    return tagged(_cleared((payload(places) >> _PAGE_BITS) + 1), DESCRIPTOR)


@inline
def _page_of(marks: int, place: int) -> int:
    return payload(marks) + 8 * (payload(slot(place, Slot.ORDER)) >> _PAGE_BITS)


@inline
def _line_of(place: int) -> int:
    return 8 * (payload(slot(place, Slot.ORDER)) & (1 << _PAGE_BITS) - 1)


@inline
def mark_on(marks: int, place: int) -> int:
    """A value is kept so that none is 0."""
    page = load(_page_of(marks, place))
    return load(page + _line_of(place)) ^ NONE if page else NONE


@inline
def mark(marks: int, place: int, value: int) -> None:
    if not load(_page_of(marks, place)):
        store(_page_of(marks, place), _cleared(1 << _PAGE_BITS))
    store(load(_page_of(marks, place)) + _line_of(place), value ^ NONE)


def drop(marks: int, places: int, standing: int) -> int:
    """Gives the heap back from the marks on, unless a piece may have kept something made since."""
    if payload(standing) > payload(marks) or load(Cell.DEFAULTS_UNDERWAY):
        return places
    count = length(places)
    store(Cell.HEAP, payload(marks))
    kept = new_list(count, count)
    copy_bytes(payload(kept) + 8, payload(places) + 8, 8 * count)
    return kept
