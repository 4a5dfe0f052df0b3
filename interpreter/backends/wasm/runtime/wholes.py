"""Arithmetic on what are known to be whole numbers."""

from .intrinsics import inline
from .numbers import whole
from .values import payload


@inline
def add(left: int, right: int) -> int:
    return whole(payload(left) + payload(right))


@inline
def subtract(left: int, right: int) -> int:
    return whole(payload(left) - payload(right))


@inline
def multiply(left: int, right: int) -> int:
    return whole(payload(left) * payload(right))
