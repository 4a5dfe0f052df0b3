"""A page as data, which `markdown` and `web` each write out and escape in their own way.

Text is an ordinary string, so that sentences can be put together freely. Its styled stretches are
bracketed by control characters, which no rule file, scenario or command is allowed to hold.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .chart import Chart

_STYLES = {"\x01": "strong", "\x02": "term", "\x03": "quiet", "\x04": "tag"}
_STYLED = re.compile("([\x01-\x04])([^\x01-\x05]*)\x05")


class Run(NamedTuple):
    """`style` is empty, `strong`, `term`, `quiet` or `tag`."""

    style: str
    text: str


def strong(text: str) -> str:
    return f"\x01{text}\x05"


def term(name: str) -> str:
    """A name that the rules declare, set apart from the English around it."""
    return f"\x02{spoken(name)}\x05"


def quiet(text: str) -> str:
    return f"\x03{text}\x05"


def tag(text: str) -> str:
    return f"\x04{text}\x05"


def runs(text: str) -> Iterator[Run]:
    at = 0
    for found in _STYLED.finditer(text):
        yield Run("", text[at : found.start()])
        yield Run(_STYLES[found[1]], found[2])
        at = found.end()
    yield Run("", text[at:])


def spoken(name: str) -> str:
    return name.replace("_", " ").strip() or name


def capital(text: str) -> str:
    at = 1 if text[:1] in _STYLES else 0
    return text[:at] + text[at : at + 1].upper() + text[at + 1 :]


def heading_for(name: str) -> str:
    return capital(spoken(name))


def series(items: Iterable[str], last: str = "and") -> str:
    """`a, b and c`."""
    *most, final = [*items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def joined(*texts: str) -> str:
    return " ".join(filter(None, texts))


class Item(NamedTuple):
    """One line of a list, and the list beneath it."""

    text: str
    within: Sequence[Item] = ()


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    """`role` is for the style sheet."""

    text: str
    role: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Item]


@dataclass(frozen=True)
class Table:
    """A row that is a plain string is a heading across the table."""

    head: Sequence[str]
    rows: Sequence[Sequence[str | Chart] | str]
    role: str = ""


@dataclass(frozen=True)
class Group:
    """Blocks that belong together on the page."""

    role: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Note:
    """Something that a player wrote."""

    text: str


@dataclass(frozen=True)
class Command:
    """A numbered command, what came of it, and what would have come of it under other rules."""

    number: int
    text: str
    lines: Sequence[str]
    otherwise: Sequence[str] = ()


Block = Heading | Paragraph | Bullets | Table | Group | Note | Command


@dataclass(frozen=True)
class Page:
    """`sort` names its style sheet. `opening` goes under the title."""

    sort: str
    title: str
    opening: Sequence[Block]
    blocks: Sequence[Block]
