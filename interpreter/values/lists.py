"""Lists, which are tuples and are counted from 1."""

from typing import NoReturn, TypeVar

from ...grammar import limits
from .fault import Fault
from .numbers import Number, ceil, floor

T = TypeVar("T")


def too_long() -> Fault:
    return Fault(f"a list has grown past the limit of {limits.LIST_LENGTH:,} items")


def fail_empty(builtin: str) -> NoReturn:
    raise Fault(f"an empty list has no `{builtin}`", "test its `length` first")


def between(low: Number, high: Number) -> range:
    if high - low >= limits.LIST_LENGTH:
        raise too_long()
    return range(ceil(low), floor(high) + 1)


def item_at(items: tuple[T, ...], position: int) -> T:
    if not 1 <= position <= len(items):
        raise Fault(f"there is no item {position} in a list of {len(items)}", "lists count from 1")
    return items[position - 1]


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    if item not in items:
        return items
    at = items.index(item)
    return items[:at] + items[at + 1 :]


def with_item(items: tuple[T, ...], position: int, item: T) -> tuple[T, ...]:
    return (*items[: position - 1], item, *items[position:])
