"""Finds the name that someone meant by what they typed."""

from __future__ import annotations

from collections.abc import Iterable

from ...grammar.diagnostics import listing, problem, suggest
from ...grammar.source import Span
from ...grammar.text import fold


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
        raise problem(f"`{text}` could be {listing(found, 'or')}", span, "type more of the name")
    if not found:
        raise problem(f"there is no {what} `{text}`", span, suggest(text, names))
    return found[0]
