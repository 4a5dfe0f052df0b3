"""Lists, which are tuples and are counted from 1."""

from typing import NoReturn, TypeVar

from .dice import Dice
from .fault import Fault
from .numbers import Number, ceil, floor
from pennon.grammar import limits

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


def in_order(dice: Dice) -> Dice:
    """One form for all the ways to write the same dice."""
    return Dice(tuple(sorted(group for group in dice.groups if group[0])), dice.plus)


def _alike(left: object, right: object) -> bool:
    if left == right:
        return True
    if isinstance(left, Dice) and isinstance(right, Dice):
        return in_order(left) == in_order(right)
    if isinstance(left, tuple) and isinstance(right, tuple):  # Lists and records.
        return len(left) == len(right) and all(map(_alike, left, right))
    return False


def alike_among(wanted: T, items: tuple[T, ...]) -> T:
    for item in items:
        if _alike(wanted, item):
            return item
    return wanted


def with_item(items: tuple[T, ...], position: int, item: T) -> tuple[T, ...]:
    return (*items[: position - 1], item, *items[position:])
