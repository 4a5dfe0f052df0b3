"""Lists and records."""

from .intrinsics import (
    clear_bytes,
    copy_bytes,
    copy_two_words,
    give_up,
    inline,
    load,
    load_half,
    store,
    store_half,
)
from .memory_layout import Setting, Slot
from .numbers import add, at_least, ceil, floor, less, subtract
from .values import (
    DICE,
    LOW,
    NO,
    NONE,
    ONE,
    RECORD,
    TEXT,
    YES,
    ZERO,
    count_effort,
    equal,
    is_compound,
    item,
    length,
    new_list,
    payload,
    set_item,
    slot,
    spend,
    start_of,
    tag,
    tagged,
)
from .wholes import whole
from pennon.grammar import limits

_BY_VALUE, _BY_FIRST, _BY_ORDER = range(3)
_FEW = 12
OWN = LOW  # Stands for the room, in a list that only one field holds.
_SHORT_BITS = 4
SHORT_COUNTS = [list(range(1, high + 1)) for high in range(1 << _SHORT_BITS)]


@inline
def size(items: int) -> int:
    return length(items) << 32


@inline
def has_items(items: int) -> bool:
    return length(items) != 0


@inline
def part(items: int, at: int) -> int:
    return item(items, payload(at))


@inline
def last(items: int) -> int:
    return item(items, length(items) - 1)


@inline
def item_at(items: int, position: int) -> int:
    if (payload(position) - 1 | length(items) - payload(position)) < 0:
        give_up()
    return item(items, payload(position) - 1)


def find(items: int, wanted: int) -> int:
    """Its position from 0, or -1."""
    for at in range(length(items)):
        if equal(wanted, item(items, at)):
            return at
    return -1


@inline
def position(items: int, wanted: int) -> int:
    return find(items, wanted) << 32


@inline
def contains(wanted: int, items: int) -> bool:
    """Lists are short, so going on to the end is quicker than guessing wrongly where to stop."""
    found = False
    if is_compound(wanted):
        found = find(items, wanted) >= 0
    else:
        for at in range(length(items)):
            found |= item(items, at) == wanted
    return found != 0


def row_named(rows: int, name: int) -> int:
    for at in range(length(rows)):
        if item(item(rows, at), 0) == name:
            return item(rows, at)
    return NONE


@inline
def has_row_named(rows: int, name: int) -> bool:
    return row_named(rows, name) != NONE


def _alike(left: int, right: int) -> bool:
    """Where a list has its room, dice have a key that is the same in any order."""
    if tag(left) == DICE:
        return load_half(payload(left) + 4) == load_half(payload(right) + 4)
    if left == right or not is_compound(left):
        return left == right
    if length(left) != length(right):
        return False
    for at in range(length(left)):
        if not _alike(item(left, at), item(right, at)):
            return False
    return True


def alike_among(wanted: int, items: int) -> int:
    for at in range(length(items)):
        if _alike(wanted, item(items, at)):
            return item(items, at)
    return wanted


# Making lists


@inline
def start() -> int:
    return new_list(0, 8)


@inline
def _copy_items(target: int, items: int) -> None:
    """To the end of the heap. It goes four at a time, and so may spoil four words beyond."""
    at = 0
    size = 8 * length(items)
    while True:
        copy_two_words(target + at, start_of(items) + at)
        copy_two_words(target + at + 16, start_of(items) + at + 16)
        at += 32
        if at >= size:
            break


def _copied(items: int, room: int) -> int:
    copy = new_list(length(items), room)
    _copy_items(start_of(copy), items)
    return copy


@inline
def append(items: int, value: int) -> int:
    """Only for a list from `start`. It gives the list, which may have moved."""
    count = length(items)
    roomy = _copied(items, 2 * count + 8) if count == load_half(payload(items) + 4) else items
    set_item(roomy, count, value)
    store_half(payload(roomy), count + 1)
    return roomy


@inline
def finish(items: int) -> int:
    return items


def join(left: int, right: int) -> int:
    count = length(left)
    both = new_list(count + length(right), count + length(right))
    _copy_items(start_of(both), left)
    _copy_items(start_of(both) + 8 * count, right)
    return both


def inserted(items: int, before: int, value: int) -> int:
    at = payload(before)
    longer = append(_copied(items, length(items) + 1), value)
    copy_bytes(payload(longer) + 16 + 8 * at, payload(items) + 8 + 8 * at, 8 * (length(items) - at))
    set_item(longer, at, value)
    return longer


def without(items: int, unwanted: int) -> int:
    found = find(items, unwanted)
    if found < 0:
        return items
    rest = new_list(length(items) - 1, length(items) - 1)
    for at in range(length(rest)):
        set_item(rest, at, item(items, at if at < found else at + 1))
    return rest


def with_part(items: int, at: int, value: int) -> int:
    """Of a list or a record, from 0."""
    copy = tagged(payload(_copied(items, length(items))), tag(items))
    if tag(items) == RECORD:
        store(payload(copy), load(payload(items)))
    set_item(copy, payload(at), value)
    return copy


@inline
def with_item(items: int, position_: int, value: int) -> int:
    return with_part(items, position_ - ONE, value)


@inline
def with_own_item(items: int, position_: int, value: int) -> int:
    own = items if load_half(payload(items) + 4) == OWN else _copied(items, length(items))
    store_half(payload(own) + 4, OWN)
    set_item(own, payload(position_) - 1, value)
    return own


def make_record(shape: int, values: int) -> int:
    record = payload(_copied(values, length(values)))
    store_half(record + 4, payload(shape))
    return tagged(record, RECORD)


def backwards(items: int) -> int:
    result = new_list(length(items), length(items))
    for at in range(length(items)):
        set_item(result, at, item(items, length(items) - 1 - at))
    return result


def count_between(low: int, high: int) -> int:
    if at_least(subtract(high, low), whole(limits.LIST_LENGTH)):
        give_up()
    return _count(payload(ceil(low)), payload(floor(high)))


@inline
def count_to(high: int) -> int:
    """The short ones are ready made."""
    count = payload(high)
    return item(load(Setting.COUNTS), count) if count >> _SHORT_BITS == 0 else _count_to(count)


def _count_to(high: int) -> int:
    if high > limits.LIST_LENGTH:
        give_up()
    return _count(1, high)


def _count(first: int, final: int) -> int:
    count = final - first + 1 if final >= first else 0
    numbers = new_list(count, count)
    for at in range(count):
        set_item(numbers, at, first + at << 32)
    return numbers


# Going through lists


def total(numbers: int) -> int:
    result = ZERO
    for at in range(length(numbers)):
        result = add(result, item(numbers, at))
    return result


@inline
def any_yes(truths: int) -> bool:
    return contains(YES, truths)


@inline
def all_yes(truths: int) -> bool:
    return not contains(NO, truths)


def lowest(numbers: int) -> int:
    result = item(numbers, 0)
    for at in range(length(numbers)):
        result = item(numbers, at) if less(item(numbers, at), result) else result
    return result


def highest(numbers: int) -> int:
    result = item(numbers, 0)
    for at in range(length(numbers)):
        result = item(numbers, at) if less(result, item(numbers, at)) else result
    return result


@inline
def _key(value: int, by: int) -> int:
    return item(value, 0) if by == _BY_FIRST else slot(value, Slot.ORDER) if by else value


@inline
def _sort_few(items: int, by: int) -> int:
    for end in range(1, length(items)):
        moving = item(items, end)
        at = end
        while at and less(_key(moving, by), _key(item(items, at - 1), by)):
            set_item(items, at, item(items, at - 1))
            at -= 1
        set_item(items, at, moving)
    return items


@inline
def _sort(items: int, by: int) -> int:
    """It is stable, and spoils the list that it is given."""
    return _sort_few(items, by) if length(items) <= _FEW else _merge_sort(items, by)


def _merge_sort(items: int, by: int) -> int:
    count = length(items)
    spare = new_list(count, count)
    width = 1
    while width < count:
        begin = 0
        while begin < count:
            middle = begin + width if begin + width < count else count
            end = middle + width if middle + width < count else count
            left = begin
            right = middle
            for at in range(begin, end):
                if right < end and (
                    left == middle
                    or less(_key(item(items, right), by), _key(item(items, left), by))
                ):
                    set_item(spare, at, item(items, right))
                    right += 1
                else:
                    set_item(spare, at, item(items, left))
                    left += 1
            begin = end
        merged = spare
        spare = items
        items = merged
        width *= 2
    return items


def sort_pairs(pairs: int) -> int:
    return _sort(pairs, _BY_FIRST)


def in_order(numbers: int) -> int:
    return _sort(_copied(numbers, length(numbers)), _BY_VALUE)


@inline
def in_file_order(pieces: int) -> int:
    return copy_in_file_order(pieces) if length(pieces) > 1 else pieces


def copy_in_file_order(pieces: int) -> int:
    """Many that lie close together, as the places within reach do, need no comparing."""
    low = 1 << 31
    high = 0
    for at in range(length(pieces) if length(pieces) > _FEW else 0):
        order = payload(slot(item(pieces, at), Slot.ORDER))
        low = order if order < low else low
        high = order if order > high else high
    if high >= low and low >= 0 and high - low < _FEW * length(pieces):
        spread = new_list(0, high - low + 1)
        clear_bytes(start_of(spread), 8 * (high - low + 1))
        for at in range(length(pieces)):
            set_item(spread, payload(slot(item(pieces, at), Slot.ORDER)) - low, item(pieces, at))
        count = 0
        for at in range(high - low + 1):
            set_item(spread, count, item(spread, at))
            count += item(spread, at) != 0
        if count == length(pieces):  # Or else one of them is there twice.
            store_half(payload(spread), count)
            return spread
    return _sort(_copied(pieces, length(pieces)), _BY_ORDER)


def measure(items: int) -> None:
    if length(items) > limits.LIST_LENGTH:
        give_up()
    spend(length(items))


def weigh(items: int) -> int:
    """As `Meter.weigh`. Most items are records that hold nothing more, and those take no call."""
    weight = 0
    work = 0
    for at in range(length(items)):
        inner = item(items, at)
        for place in range(length(inner) if is_compound(inner) else 0):
            weight += _weight_within(item(inner, place))
        work += length(inner) if is_compound(inner) else 0
        weight += length(inner) // 10 if tag(inner) == TEXT else 0
    work += length(items)
    spend(5 * work)
    count_effort(work)
    if weight + work > limits.LIST_LENGTH:
        give_up()
    return weight + work


@inline
def _weight_within(value: int) -> int:
    return weigh(value) if is_compound(value) else length(value) // 10 if tag(value) == TEXT else 0
