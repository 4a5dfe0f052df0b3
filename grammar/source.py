"""Texts, and places in them."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


@dataclass(frozen=True)
class Source:
    """A cleaned text, with the name that messages call it by."""

    name: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]

    def whole_line(self, number: int) -> "Span":
        index = min(number, len(self.lines)) - 1
        start = self.line_starts[index]
        return Span(self, start, start + len(self.lines[index]))


class Span(NamedTuple):
    """A stretch of a source. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def one_line(self) -> str:
        return " ".join(self.text.split())

    @property
    def place(self) -> str:
        return f"{self.source.name}:{self.line}"
