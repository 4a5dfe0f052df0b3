"""Picks a fair few from more than can be tried."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

T = TypeVar("T")


def spread(items: Sequence[T], most: int, group_of: Callable[[T], Hashable]) -> list[T]:
    """About so many, in their order. The groups share them, and each has its own evenly spaced."""
    groups: dict[Hashable, list[int]] = {}
    for n, item in enumerate(items):
        groups.setdefault(group_of(item), []).append(n)
    kept: list[int] = []
    for done, group in enumerate(sorted(groups.values(), key=len)):
        share = min(len(group), max(2, (most - len(kept)) // (len(groups) - done)))
        kept += (group[n * (len(group) - 1) // max(1, share - 1)] for n in range(share))
    return [items[n] for n in sorted(kept)]
