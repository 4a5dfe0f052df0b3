"""Texts as they were typed. Everything else sees them tidied, which may shift their columns."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..compiler.sources import library
from pennon.grammar.source import Source, Span
from pennon.grammar.text import tidy

_LINE_END = re.compile(r"\r\n|\r|\n")
# Nothing composes with the ASCII character after it, so each of these can be tidied apart.
_STRETCH = re.compile(r".[^\x00-\x7f]{0,299}")


class TextPosition(NamedTuple):
    """Both count from 0. A column is a number of code points, in the line as it was typed."""

    line: int
    column: int


class TextRange(NamedTuple):
    start: TextPosition
    end: TextPosition


def tidied(start_of_line: str) -> str:
    """As `tidy` leaves it when more follows: with the spaces at its end."""
    return tidy(start_of_line + "|")[:-1]


@lru_cache(maxsize=256)
def _tidied_columns(line: str) -> list[int]:
    """Where each column of the typed line, and its end, come to be."""
    columns = [0]
    for stretch in _STRETCH.findall(line):
        start = columns[-1]
        columns += [start + len(tidied(stretch[: at + 1])) for at in range(len(stretch))]
    return columns


class Document:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text

    @property
    def is_yaml(self) -> bool:
        return self.path.suffix.lower() in library.SUFFIXES["scenario"]

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_END.split(self.text)

    @property
    def line_end(self) -> str:
        found = _LINE_END.search(self.text)
        return found[0] if found else "\n"

    @property
    def whole(self) -> TextRange:
        return TextRange(TextPosition(0, 0), TextPosition(len(self.lines) - 1, len(self.lines[-1])))

    def before(self, position: TextPosition) -> str:
        """The line up to there, tidied."""
        return tidied(self.lines[position.line][: position.column])

    def offset(self, source: Source, position: TextPosition) -> int:
        """The same place in a source that was made from this text, line for line."""
        line = source.whole_line(position.line + 1)
        return min(line.start + len(self.before(position)), line.end)

    def position(self, line: int, tidied_column: int) -> TextPosition:
        line = min(line, len(self.lines) - 1)
        typed = self.lines[line]
        if typed.isascii():
            return TextPosition(line, min(tidied_column, len(typed)))
        return TextPosition(line, bisect_right(_tidied_columns(typed), tidied_column) - 1)

    def range_of(self, span: Span) -> TextRange:
        end = span._replace(start=span.end)
        return TextRange(
            self.position(span.line - 1, span.column - 1),
            self.position(end.line - 1, end.column - 1),
        )

    def with_edits(self, edits: list[tuple[TextRange, str]]) -> str:
        """Its lines after edits that each lie within one of them."""
        lines = list(self.lines)
        for (start, end), text in sorted(edits, reverse=True):
            line = lines[start.line]
            lines[start.line] = line[: start.column] + text + line[end.column :]
        return self.line_end.join(lines)


class Location(NamedTuple):
    document: Document
    range: TextRange


class Edit(NamedTuple):
    location: Location
    text: str
