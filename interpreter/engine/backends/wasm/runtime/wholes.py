"""Arithmetic on what are known to be whole numbers."""

from .intrinsics import give_up, inline
from .values import payload

_LEAST = -(1 << 31)


@inline
def whole(number: int) -> int:
    if number - _LEAST >> 32:
        give_up()
    return number << 32


@inline
def add(left: int, right: int) -> int:
    """It has wrapped if its sign is that of neither."""
    result = left + right
    if (result ^ left) & (result ^ right) < 0:
        give_up()
    return result


@inline
def subtract(left: int, right: int) -> int:
    result = left - right
    if (result ^ left) & (left ^ right) < 0:
        give_up()
    return result


@inline
def multiply(left: int, right: int) -> int:
    return whole(payload(left) * payload(right))
