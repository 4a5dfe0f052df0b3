"""As much as can be understood of an open file, and of those around it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..compiler.checker.references import Analysis, Reference
from ..compiler.sources import library
from ..compiler.sources.layers import Layer, Stack, stacked
from .error_recovery import mended
from .workspace import Edit, Location, TextPosition, TextRange, Workspace
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.formatting import formatted
from pennon.grammar.nodes import Node
from pennon.grammar.parser import RuleFile, parse
from pennon.grammar.source import Source
from pennon.grammar.text import printable, tidy


class OpenFile:
    """`source` is its rules, with half-typed lines mended. A scenario has none."""

    def __init__(self, workspace: Workspace, path: Path) -> None:
        self.workspace, self.path = workspace, path
        self.document = workspace.document(path)

    @cached_property
    def as_typed(self) -> Source:
        """Control characters are an error, but no reason to give up. A file that is too long is."""
        name = library.name_of(self.workspace, self.path)
        if self.document.is_yaml:
            return Source(name, "")
        try:
            return library.read(self.workspace, self.path)
        except PennonError as error:
            text = self.workspace.unsaved.get(self.path, "")
            return Source(name, printable(tidy(text)) if error.diagnostics[0].span else "")

    @cached_property
    def source(self) -> Source:
        return mended(self.as_typed)

    @property
    def file(self) -> RuleFile:
        return parse(self.source)

    @property
    def stack(self) -> Stack:
        """The file as it was typed, over what it extends. Raises if that cannot be found."""
        return stacked(self.workspace, (), self.path)

    @cached_property
    def bases(self) -> Stack:
        """What it extends, if that can be found."""
        try:
            return () if self.document.is_yaml else self.stack[:-1]
        except PennonError:
            return ()

    def stack_with(self, source: Source) -> Stack:
        return (*self.bases, Layer(source, self.path))

    @cached_property
    def analysis(self) -> Analysis:
        return Analysis(self.stack_with(self.source))

    def offset(self, position: TextPosition) -> int:
        return self.document.offset(self.source, position)

    @cached_property
    def references(self) -> list[Reference]:
        """Those in this file, but for any that mending made up."""
        own = (it for it in self.analysis.references if it.span.source == self.source)
        lines = self.as_typed.lines
        return [
            it for it in own if lines[it.span.line - 1].startswith(it.span.text, it.span.column - 1)
        ]

    def references_at(self, position: TextPosition) -> list[Reference]:
        offset = self.offset(position)
        return [it for it in self.references if it.span.start <= offset <= it.span.end]

    def others_that_say(self, name: str, within: Path) -> Iterator["OpenFile"]:
        """The neighbours that hold this word, and that are that file or extend it."""
        for path in self.workspace.neighbours(self.path, "rule file"):
            with suppress(PennonError):
                other = OpenFile(self.workspace, path)
                if path != self.path and name.casefold() in other.as_typed.text.casefold():
                    if within in (path, *(layer.path for layer in other.bases)):
                        yield other


def nodes_around(file: RuleFile, offset: int) -> list[Node]:
    """Those that hold the offset, outermost first."""
    parts = (it for it in file.declarations if it.span.start <= offset <= it.span.end)
    around = (it for part in parts for it in part.walk() if it.span.start <= offset <= it.span.end)
    return sorted(around, key=lambda it: it.span.start - it.span.end)


def formatting(reading: OpenFile) -> list[Edit]:
    """Only the lines that change, so that the cursor stays put; or nothing, if it cannot be."""
    if (document := reading.document).is_yaml:
        return []
    try:
        lines = formatted(library.read(reading.workspace, reading.path)).split("\n")
    except PennonError:
        return []
    last = min(len(lines), len(document.lines)) - 1
    edits = [
        (TextRange(TextPosition(at, 0), TextPosition(at, len(old))), new)
        for at, (old, new) in enumerate(zip(document.lines[:last], lines, strict=False))
        if old != new
    ]
    if document.lines[last:] != lines[last:]:
        rest = TextRange(TextPosition(last, 0), document.whole.end)
        edits.append((rest, document.line_end.join(lines[last:])))
    return [Edit(Location(document, where), text) for where, text in edits]
