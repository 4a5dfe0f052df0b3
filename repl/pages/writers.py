"""Writes a page as Markdown or as HTML. Whatever its text holds, it stays text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import assert_never

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..screen import plain_lines
from ..views.board import TextMap
from . import document
from .board_picture import board_svg
from .chart import HEIGHT, WIDTH, Bands, Chart, first_to_last
from .document import Bullet, Grid, Page
from .styled import Style, Text, stretches, strong

# Not every blog's Markdown honours a backslash before these, but all of them pass entities on.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "~": "&#126;", "$": "&#36;"}
# Braces are here because static site generators read `{{` and `{%` as their own templates.
_ENTITIES |= {"{": "&#123;", "}": "&#125;", ":": "&#58;", "=": "&#61;"}
_SPECIAL = re.compile(r"[\\`*_\[\]#&<>|~${}]|:(?=//)")
_OPENS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+=])")
_WRAPPING = {
    Style.PLAIN: "{}",
    Style.STRONG: "**{}**",
    Style.TERM: "*{}*",
    Style.QUIET: "*{}*",
    Style.TAG: "**({})**",
    Style.BOX: "☐{}",
}


def _escaped(sign: str) -> str:
    return _ENTITIES.get(sign, "\\" + sign)


def _inline(text: Text) -> str:
    markup = ""
    for style, words in stretches(text):
        words = re.sub(r"\s+", " ", words)
        if words := words if style is Style.PLAIN else words.strip():
            markup += _WRAPPING[style].format(_SPECIAL.sub(lambda it: _escaped(it[0]), words))
    return markup.strip()


def _line(text: Text) -> str:
    return _OPENS_A_BLOCK.sub(lambda it: it[1] + _escaped(it[2]), _inline(text))


def _list(items: Sequence[Bullet], indent: str = "") -> Iterator[str]:
    for number, item in enumerate(items, 1):
        yield f"{indent}{f'{number}.' if item.numbered else '-'} {_line(item.text)}"
        yield from _list(item.within, indent + "    ")


def _cell(cell: document.Cell) -> str:
    if not isinstance(cell, Chart):
        return _inline(cell)
    # As code, the bars get a fixed pitch and are never broken across lines.
    drawn = [f"`{cell.sparkline(it)}` {first_to_last(it)}" for it in (cell.line, cell.other) if it]
    if cell.other:
        drawn[-1] = "*what if* " + drawn[-1]
    return "; ".join(drawn)


def _row(row: document.GridRow, width: int) -> str:
    if isinstance(row, document.RowHeading):
        row = [strong(row.text), *("" for _ in range(width - 1))]
    return "| " + " | ".join(map(_cell, row)) + " |"


def _grid(grid: Grid) -> Iterator[str]:
    width = len(grid.head)
    return (_row(row, width) for row in (grid.head, ["---"] * width, *grid.rows))


def _command(command: document.CommandBlock) -> Iterator[str]:
    if command.text:
        yield _inline(strong(f"{command.number}. {command.text}"))
        if command.lines:
            yield ""
    items = [Bullet(line) for line in command.lines]
    if command.otherwise:
        items.append(Bullet(strong("What if:"), [Bullet(line) for line in command.otherwise]))
    yield from _list(items)


def _block(block: document.Block) -> str:
    match block:
        case document.Heading(text, level):
            return f"{'#' * level} {_inline(text)}"
        case document.Paragraph(text):
            return _line(text)
        case document.Quotation(text):
            return f"> {_line(text)}"
        case document.Bullets(items):
            return "\n".join(_list(items))
        case Grid():
            return "\n".join(_grid(block))
        case document.CommandBlock():
            return "\n".join(_command(block))
        case Bands(sides):
            rows: list[document.GridRow] = [[side, block.percentages(side)] for side in sides]
            return _block(Grid(["Side", "Chance of winning, in percent"], rows))
        case document.Picture(board):
            lines = plain_lines([TextMap(board)])
            return "\n".join(f"    {it}".rstrip() for it in lines)
        case document.Group(_, blocks):
            return "\n\n".join(filter(None, map(_block, blocks)))
        case _:
            assert_never(block)


def _markdown(page: Page) -> str:
    blocks = [document.Heading(page.title, 1), *page.opening, *page.blocks]
    return _block(document.Group("", blocks)) + "\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        stretches=stretches,
        board_svg=board_svg,
        first_to_last=first_to_last,
        form=lambda block: type(block).__name__,
    )
    environment.tests.update(
        chart=lambda cell: isinstance(cell, Chart),
        heading=lambda row: isinstance(row, document.RowHeading),
    )
    environment.globals.update(WIDTH=WIDTH, HEIGHT=HEIGHT)
    return environment


def written(page: Page, html: bool) -> str:
    """As HTML it is one file, which needs no network and no script."""
    return _environment().get_template("page.html").render(page=page) if html else _markdown(page)
