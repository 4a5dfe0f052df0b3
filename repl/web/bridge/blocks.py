"""Views as lines of plain text, in runs that each have their roles, for the page to style."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypedDict

from rich.console import RenderableType
from rich.style import Style
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from ...screen import laid_out
from ...views.diagnostics import diagnostic_view
from .page_words import in_page_words
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.api.roles import Role

_WIDTH = 80
# rich only lays the text out. It carries each role through, and gives none a look.
_THEME = Theme({role: Style(meta={role.value: True}) for role in Role})


class Block(TypedDict):
    """Each run is its text and its roles. A block that is `fixed` has columns, and cannot wrap."""

    lines: list[list[tuple[str, list[Role]]]]
    fixed: bool


@lru_cache
def _roles(style: Style | None) -> list[Role]:
    return [Role(it) for it in style.meta if it != Role.PLAIN] if style else []


def _block(item: RenderableType) -> Block:
    lines = [
        [(it.text, _roles(it.style)) for it in line] for line in laid_out(item, _WIDTH, _THEME)
    ]
    return Block(lines=lines, fixed=len(lines) > 1 or not isinstance(item, Text | str))


def blocks(shown: Iterable[RenderableType]) -> list[Block]:
    return [_block(item) for item in shown]


def without_columns(shown: Iterable[RenderableType]) -> Iterator[RenderableType]:
    """Each row of a table becomes a line, which can wrap on a narrow screen."""
    for item in shown:
        if isinstance(item, Table):
            for row in zip(*(column.cells for column in item.columns), strict=True):
                yield Text("  ").join(it for it in row if isinstance(it, Text))
        else:
            yield item


def problem_block(diagnostic: Diagnostic) -> Block:
    return _block(diagnostic_view(in_page_words(diagnostic), _WIDTH))
