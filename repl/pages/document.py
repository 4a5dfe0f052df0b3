"""A page as data, for `writers` to write out as Markdown or as HTML."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .chart import Bands, Chart
from .styled import Text
from pennon.interpreter.api.play.board import BoardView


class Bullet(NamedTuple):
    """One line of a list, and the list beneath it."""

    text: Text
    within: Sequence[Bullet] = ()
    numbered: bool = False


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: Text
    css_class: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Bullet]


@dataclass(frozen=True)
class RowHeading:
    """A heading across a whole grid."""

    text: str


Cell = Text | Chart
GridRow = Sequence[Cell] | RowHeading


@dataclass(frozen=True)
class Grid:
    head: Sequence[str]
    rows: Sequence[GridRow]
    css_class: str = ""


@dataclass(frozen=True)
class Group:
    """Blocks that belong together on the page."""

    css_class: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Quotation:
    """Something that a player wrote."""

    text: str


@dataclass(frozen=True)
class CommandBlock:
    """A numbered command, what came of it, and what would have come of it under other rules."""

    number: int
    text: str
    lines: Sequence[Text]
    otherwise: Sequence[Text] = ()


@dataclass(frozen=True)
class Picture:
    board: BoardView


Block = Picture | Heading | Paragraph | Bullets | Grid | Group | Quotation | CommandBlock | Bands


@dataclass(frozen=True)
class Page:
    """`opening` goes under the title."""

    style_sheet: str
    title: str
    opening: Sequence[Block]
    blocks: Sequence[Block]
