"""What each stretch of a file is. Only the parser can tell a keyword from a name like it."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..compiler.checker.scope import Category
from .open_file import OpenFile
from .workspace import TextRange
from pennon.grammar import nodes
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.lexer import line_lexemes
from pennon.grammar.source import Span


class Syntax(Enum):
    KEYWORD = auto()
    BUILT_IN = auto()
    NUMBER = auto()
    TEXT = auto()
    COMMENT = auto()


class Colour(NamedTuple):
    range: TextRange
    sort: Category | Syntax
    declares: bool = False


def colours(reading: OpenFile) -> list[Colour]:
    """In order. None overlaps another, or leaves its line."""
    range_of = reading.document.range_of
    named = {it.span: it for it in reading.references}
    found = [Colour(range_of(span), it.symbol.category, it.declares) for span, it in named.items()]
    syntax = _Layout(reading, {span.start for span in named})
    found += [Colour(range_of(span), sort) for span, sort in syntax.stretches()]
    apart: list[Colour] = []
    for colour in sorted(found, key=lambda it: it.range):
        start, end = colour.range
        if start < end and not (apart and start < apart[-1].range.end):
            apart.append(colour)
    return apart


class _Layout:
    """Where the parser found names, calls, and formulas within text. Each is kept by its start."""

    def __init__(self, reading: OpenFile, resolved: set[int]) -> None:
        self._reading, self._resolved = reading, resolved
        parts = [reading.file.header, *reading.file.declarations]
        inner = [node for part in parts for node in part.walk()]
        self._parsed = {n for it in parts for n in range(it.span.line, _last_line(it.span) + 1)}
        titles = {it.name for it in reading.file.declarations if it.name.text == it.sort}
        self._names = {
            it.span.start for it in inner if isinstance(it, nodes.Name) and it not in titles
        }
        self._calls = {it.name.span.start for it in inner if isinstance(it, nodes.Call)}
        self._formulas = {
            text.span.start: [it.span for it in text.parts if not isinstance(it, str)]
            for text in inner
            if isinstance(text, nodes.Text)
        }

    def stretches(self) -> Iterator[tuple[Span, Syntax]]:
        source = self._reading.source
        for number, typed in enumerate(self._reading.as_typed.lines, 1):
            if (line := source.whole_line(number)).text.startswith(typed):
                yield from self._in(line._replace(end=line.start + len(typed)))

    def _in(self, stretch: Span) -> Iterator[tuple[Span, Syntax]]:
        try:
            lexemes = line_lexemes(stretch)
        except PennonError:
            return
        for sort, _, start, end in lexemes:
            span = Span(stretch.source, start, end)
            if sort == "STRING":
                yield from self._in_text(span)
            elif sort in ("NUMBER", "DICE", "DICE_OPEN"):
                yield span, Syntax.NUMBER
            elif sort != "WORD" or start in self._resolved:
                continue
            elif start in self._calls:
                yield span, Syntax.BUILT_IN
            elif start not in self._names and span.line in self._parsed:
                yield span, Syntax.KEYWORD
        rest = stretch._replace(start=lexemes[-1].end if lexemes else stretch.start)
        if "#" in rest.text:
            yield rest._replace(start=rest.start + rest.text.index("#")), Syntax.COMMENT

    def _in_text(self, text: Span) -> Iterator[tuple[Span, Syntax]]:
        start = text.start
        for formula in self._formulas.get(text.start, []):
            yield Span(text.source, start, formula.start), Syntax.TEXT
            yield from self._in(formula)
            start = formula.end
        yield text._replace(start=start), Syntax.TEXT


def _last_line(span: Span) -> int:
    return span._replace(start=span.end).line
