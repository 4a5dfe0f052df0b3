"""The prompt's own views, as runs of plain text for the page to colour."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypedDict

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text

from ...screen import styled_lines
from ...views.diagnostics import diagnostic_view
from pennon.grammar.diagnostics import Diagnostic

_WIDTH = 80


class Block(TypedDict):
    """Each run is its text and its styles. A block that is `fixed` has columns, and cannot wrap."""

    lines: list[list[tuple[str, str]]]
    fixed: bool


def _names(style: Style | None) -> str:
    if style is None:
        return ""
    names = (style.bold and "bold", style.dim and "dim", style.color and style.color.name)
    return " ".join(name for name in names if name)


def _block(item: RenderableType) -> Block:
    lines = [[(it.text, _names(it.style)) for it in line] for line in styled_lines([item], _WIDTH)]
    return Block(lines=lines, fixed=len(lines) > 1 or not isinstance(item, Text | str))


def blocks(shown: Iterable[RenderableType]) -> list[Block]:
    return [_block(item) for item in shown]


def problem_blocks(diagnostics: Iterable[Diagnostic]) -> list[Block]:
    return blocks(diagnostic_view(it, _WIDTH) for it in diagnostics)
