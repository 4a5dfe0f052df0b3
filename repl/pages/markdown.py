"""Writes a page as Markdown. Whatever its text holds, it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from .chart import Chart, first_to_last
from .document import (
    Block,
    Bullets,
    Command,
    Group,
    Heading,
    Item,
    Note,
    Page,
    Paragraph,
    Table,
    runs,
    strong,
)

# Not every blog's Markdown honours a backslash before these, but all of them pass entities on.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "~": "&#126;", "$": "&#36;"}
# Braces are here because static site generators read `{{` and `{%` as their own templates.
_ENTITIES |= {"{": "&#123;", "}": "&#125;", ":": "&#58;", "=": "&#61;"}
_SPECIAL = re.compile(r"[\\`*_\[\]#&<>|~${}]|:(?=//)")
_OPENS_A_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[-+=])")
_WRAPPING = {"": "{}", "strong": "**{}**", "term": "*{}*", "quiet": "*{}*", "tag": "**({})**"}


def _escaped(sign: str) -> str:
    return _ENTITIES.get(sign, "\\" + sign)


def _inline(text: str) -> str:
    written = ""
    for style, words in runs(re.sub(r"\s+", " ", text)):
        if words := words.strip() if style else words:
            written += _WRAPPING[style].format(_SPECIAL.sub(lambda it: _escaped(it[0]), words))
    return written.strip()


def _line(text: str) -> str:
    return _OPENS_A_BLOCK.sub(lambda it: it[1] + _escaped(it[2]), _inline(text))


def _list(items: Sequence[Item], indent: str = "") -> Iterator[str]:
    for item in items:
        yield f"{indent}- {_line(item.text)}"
        yield from _list(item.within, indent + "    ")


def _cell(cell: str | Chart) -> str:
    if isinstance(cell, str):
        return _inline(cell)
    # As code, the bars get a fixed pitch and are never broken across lines.
    drawn = [f"`{cell.sparkline(it)}` {first_to_last(it)}" for it in (cell.line, cell.other) if it]
    if cell.other:
        drawn[-1] = "*what if* " + drawn[-1]
    return "; ".join(drawn)


def _table(table: Table) -> Iterator[str]:
    width = len(table.head)
    rows = [[strong(it), *[""] * (width - 1)] if isinstance(it, str) else it for it in table.rows]
    for row in (table.head, ["---"] * width, *rows):
        yield "| " + " | ".join(map(_cell, row)) + " |"


def _command(command: Command) -> Iterator[str]:
    if command.text:
        yield _inline(strong(f"{command.number}. {command.text}")) + "\n" * bool(command.lines)
    items = [Item(line) for line in command.lines]
    if command.otherwise:
        items.append(Item(strong("What if:"), [Item(line) for line in command.otherwise]))
    yield from _list(items)


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_inline(text)}"
        case Paragraph(text):
            return _line(text)
        case Note(text):
            return f"> {_line(text)}"
        case Bullets(items):
            return "\n".join(_list(items))
        case Table():
            return "\n".join(_table(block))
        case Command():
            return "\n".join(_command(block))
        case Group(_, blocks):
            return "\n\n".join(filter(None, map(_block, blocks)))


def as_markdown(page: Page) -> str:
    return _block(Group("", [Heading(page.title, 1), *page.opening, *page.blocks])) + "\n"
