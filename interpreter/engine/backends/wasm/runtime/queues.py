"""The queues of pieces that are waiting to be looked at. Each is named by the address of its cell.

A queue is a list that is changed in place, and holds nothing twice. One that holds nothing is
`EMPTY`, so that its cell alone tells whether anything is waiting.
"""

from .intrinsics import inline, load, store, store_half
from .lists import append, contains, copy_in_file_order, find, last
from .values import EMPTY, NONE, item, length, new_list, payload, set_item, spend


@inline
def is_waiting(cell: int) -> bool:
    return load(cell) != EMPTY


@inline
def clear(cell: int) -> None:
    store(cell, EMPTY)


def enqueue(cell: int, piece: int) -> None:
    if not is_waiting(cell):
        store(cell, new_list(1, 1))
        set_item(load(cell), 0, piece)
    elif not contains(piece, load(cell)):
        store(cell, append(load(cell), piece))


@inline
def dequeue(cell: int, piece: int) -> None:
    if is_waiting(cell):
        _remove(cell, piece)


def _remove(cell: int, piece: int) -> None:
    queue = load(cell)
    at = find(queue, piece)
    if at >= 0:
        set_item(queue, at, last(queue))
        store_half(payload(queue), length(queue) - 1)
        store(cell, queue if length(queue) else EMPTY)


@inline
def take_only(cell: int) -> int:
    piece = item(load(cell), 0)
    store(cell, EMPTY)
    return piece


def due(cell: int, everyone: int, work: int) -> int:
    """The pieces in the queue, where none stands for every piece."""
    if contains(NONE, load(cell)):
        dequeue(cell, NONE)
        for at in range(length(everyone)):
            enqueue(cell, item(everyone, at))
        spend(length(everyone) * payload(work))
    spend(length(load(cell)))
    return copy_in_file_order(load(cell))
