"""Finds the name that someone meant by what they typed."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import TypeVar

from .diagnostics import Code, listing, problem, suggest
from .source import Span
from .text import fold

T = TypeVar("T")


def matching(text: str, names: Iterable[str], exactly: bool = False) -> list[str]:
    """The name that is `text`, in any case; else all that it begins, or begins a word of.

    Only if there are none is punctuation passed over, so that `red` finds `Gnoll (Red)`.
    """
    names, key = list(names), fold(text)
    if text in names:
        return [text]
    same = [name for name in names if fold(name) == key]
    if same or exactly or not key:
        return same
    begun = [name for name in names if _begins_a_word(key, fold(name))]
    return begun or [name for name in names if _begins_a_word(key, _words(fold(name)))]


def _begins_a_word(start: str, name: str) -> bool:
    return f" {start}" in f" {name}"


def _words(folded: str) -> str:
    """With punctuation as spaces. An apostrophe within a word, as in `Baba's`, is part of it."""
    spaced = "".join(" " if _is_punctuation(it) else it for it in folded)
    return " ".join(word.strip("'") for word in spaced.split()).strip()


def _is_punctuation(character: str) -> bool:
    return character != "'" and unicodedata.category(character)[0] in "PS"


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
