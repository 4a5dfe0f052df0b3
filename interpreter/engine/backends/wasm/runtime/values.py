"""Every value is 64 bits: a payload above, and below it a denominator or a tag.

If the low half is even, it is a number: the payload is the numerator, and the low half is twice
one less than the denominator, so 0 for a whole number. One that does not fit is left to Python.
Texts and dice are made only by Python, and only once, so they too are equal if their bits are.
"""

from .intrinsics import give_up, inline, load, load_half, store
from .memory_layout import END, Cell, Setting

LOW = 0xFFFFFFFF

TRUTH, NONE, PIECE, TEXT, DICE, DESCRIPTOR, UNSET, UNDERWAY, LIST, RECORD = range(1, 20, 2)
NO, YES = TRUTH, 1 << 32 | TRUTH
ZERO, ONE = 0, 1 << 32
_SLACK = 32  # What a copy may spoil beyond its end.
EMPTY = LIST  # A list with no room, since the word at address 0 is always 0.


@inline
def payload(value: int) -> int:
    return value >> 32


@inline
def tag(value: int) -> int:
    return value & LOW


@inline
def tagged(payload_: int, tag_: int) -> int:
    return payload_ << 32 | tag_


@inline
def is_yes(value: int) -> bool:
    return value == YES


@inline
def is_compound(value: int) -> bool:
    """A list or a record."""
    return tag(value) | 2 == RECORD


@inline
def allocate(size: int) -> int:
    """The heap starts afresh with each battle."""
    address = load(Cell.HEAP)
    if address > END - _SLACK - size:
        give_up()
    store(Cell.HEAP, address + size)
    return address


# Lists, records and dice are a 32-bit length, 32 bits for the room or the shape, and the items.


@inline
def length(items: int) -> int:
    return load_half(payload(items))


@inline
def start_of(items: int) -> int:
    """The address of the first item."""
    return payload(items) + 8


@inline
def end_of(items: int) -> int:
    return start_of(items) + 8 * length(items)


@inline
def item(items: int, at: int) -> int:
    return load(payload(items) + 8 * at + 8)


@inline
def set_item(items: int, at: int, value: int) -> None:
    store(payload(items) + 8 * at + 8, value)


@inline
def new_list(count: int, room: int) -> int:
    address = allocate(8 + 8 * room)
    store(address, room << 32 | count)
    return tagged(address, LIST)


@inline
def equal(left: int, right: int) -> bool:
    return left == right or (is_compound(left) and _items_equal(left, right))


def _items_equal(left: int, right: int) -> bool:
    if tag(left) != tag(right) or length(left) != length(right):
        return False
    for at in range(length(left)):
        if not equal(item(left, at), item(right, at)):
            return False
    return True


@inline
def same(left: int, right: int) -> bool:
    return left == right


# Pieces


@inline
def slot(piece: int, offset: int) -> int:
    return load(payload(piece) + offset)


@inline
def set_slot(piece: int, offset: int, value: int) -> None:
    store(payload(piece) + offset, value)


# Work


@inline
def charge(work: int) -> None:
    """`work` is a whole number. `spend` takes a plain integer."""
    left = load(Cell.WORK) - work
    if left < 0:
        give_up()
    store(Cell.WORK, left)


@inline
def spend(work: int) -> None:
    if work > payload(load(Cell.WORK)):
        give_up()
    store(Cell.WORK, load(Cell.WORK) - tagged(work, 0))


@inline
def count_effort(amount: int) -> None:
    store(Setting.EFFORT, load(Setting.EFFORT) + amount)
