"""Exact arithmetic. What two whole numbers need is written in place."""

from . import wholes
from .intrinsics import give_up, inline, trailing_zeros
from .memo import answer
from .memory_layout import Query
from .values import LIST, LOW, TEXT, equal, item, length, payload, tag
from .wholes import whole


@inline
def is_whole(value: int) -> bool:
    return tag(value) == 0


@inline
def is_number(value: int) -> bool:
    return not value & 1


@inline
def _bottom(number: int) -> int:
    return (tag(number) >> 1) + 1


def _ratio(top: int, bottom: int) -> int:
    """`bottom` is above 0. Halves and quarters, the commonest, need no dividing."""
    if bottom & bottom - 1 == 0 and bottom <= LOW >> 1:
        twos = trailing_zeros(top | bottom)
        return whole(top >> twos) | (bottom >> twos) - 1 << 1
    common = bottom
    rest = (top if top > 0 else -top) % bottom
    while rest:
        smaller = common % rest
        common = rest
        rest = smaller
    if bottom // common > LOW >> 1:
        give_up()
    return whole(top // common) | bottom // common - 1 << 1


@inline
def add(left: int, right: int) -> int:
    return wholes.add(left, right) if is_whole(left | right) else _add(left, right, 1)


@inline
def subtract(left: int, right: int) -> int:
    return wholes.subtract(left, right) if is_whole(left | right) else _add(left, right, -1)


def _add(left: int, right: int, sign: int) -> int:
    top = payload(left) * _bottom(right) + sign * payload(right) * _bottom(left)
    if is_whole(left) or is_whole(right):
        return whole(top) | tag(left | right)  # It is in its lowest terms already.
    return _ratio(top, _bottom(left) * _bottom(right))


@inline
def multiply(left: int, right: int) -> int:
    top = payload(left) * payload(right)
    return whole(top) if is_whole(left | right) else _ratio(top, _bottom(left) * _bottom(right))


def divide(left: int, right: int) -> int:
    top = payload(left) * _bottom(right)
    bottom = _bottom(left) * payload(right)
    if not bottom:
        give_up()
    return _ratio(top, bottom) if bottom > 0 else _ratio(-top, -bottom)


@inline
def _floored(top: int, bottom: int) -> int:
    """Dividing by 0 traps."""
    return _rounded_down(top, bottom) if bottom >= 0 else _rounded_down(-top, -bottom)


@inline
def _rounded_down(top: int, bottom: int) -> int:
    """`//` rounds a negative number up, so that is lowered first."""
    return (top - (top < 0) * (bottom - 1)) // bottom


@inline
def floor_divide(left: int, right: int) -> int:
    return whole(_floored(payload(left), payload(right)))


@inline
def remainder(left: int, right: int) -> int:
    is_plain = is_whole(left | right) and left >= 0 and right > 0
    return payload(left) % payload(right) << 32 if is_plain else _remainder(left, right)


def _remainder(left: int, right: int) -> int:
    times = _floored(payload(left) * _bottom(right), _bottom(left) * payload(right))
    return subtract(left, multiply(right, whole(times)))


@inline
def negate(number: int) -> int:
    return whole(-payload(number)) | tag(number)


@inline
def numerator(number: int) -> int:
    return payload(number) << 32


@inline
def denominator(number: int) -> int:
    return _bottom(number) << 32


def floor(number: int) -> int:
    return whole(_floored(payload(number), _bottom(number)))


def ceil(number: int) -> int:
    return whole(-_floored(-payload(number), _bottom(number)))


def nearest(number: int) -> int:
    size = (2 * payload(absolute(number)) + _bottom(number)) // (2 * _bottom(number))
    return whole(-size if number < 0 else size)


@inline
def absolute(number: int) -> int:
    return negate(number) if number < 0 else number


# Order


@inline
def less(left: int, right: int) -> bool:
    return left < right if is_whole(left | right) else _difference(left, right) < 0


@inline
def more(left: int, right: int) -> bool:
    return less(right, left)


@inline
def at_most(left: int, right: int) -> bool:
    return not less(right, left)


@inline
def at_least(left: int, right: int) -> bool:
    return not less(left, right)


def _difference(left: int, right: int) -> int:
    """Only its sign counts. Besides numbers there are yes and no, texts, and lists of sort keys."""
    if not left & 1:
        return payload(left) * _bottom(right) - payload(right) * _bottom(left)
    if tag(left) == TEXT:
        return answer(Query.COMPARE_TEXTS, left, right)
    if tag(left) != LIST:
        return left - right
    for at in range(length(left)):
        if not equal(item(left, at), item(right, at)):
            return _difference(item(left, at), item(right, at))
    return 0
