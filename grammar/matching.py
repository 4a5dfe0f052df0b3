"""Finds the name that someone meant by what they typed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar

from .diagnostics import Code, listing, problem, suggest
from .source import Span
from .text import fold

T = TypeVar("T")


def matching(text: str, names: Iterable[str], exactly: bool = False) -> list[str]:
    """The name that is `text`, in any case; else all that it begins, or begins a word of."""
    names, key = list(names), fold(text)
    if text in names:
        return [text]
    same = [name for name in names if fold(name) == key]
    if same or exactly or not key:
        return same
    return [name for name in names if f" {key}" in f" {fold(name)}"]


def pick(
    text: str, names: Iterable[str], what: str, span: Span | None, exactly: bool = False
) -> str:
    names = list(names)
    found = matching(text, names, exactly)
    if len(found) > 1:
        raise problem(
            Code.AMBIGUOUS_NAME,
            f"`{text}` could be {listing(found, 'or')}",
            span,
            "type more of the name",
        )
    if not found:
        raise problem(Code.UNKNOWN_NAME, f"there is no {what} `{text}`", span, suggest(text, names))
    return found[0]


def find(named: Mapping[str, T], name: str) -> T | None:
    """Look a name up as written or, failing that, in any case."""
    if name in named:
        return named[name]
    folded = name.casefold()
    return next((value for key, value in named.items() if key.casefold() == folded), None)
