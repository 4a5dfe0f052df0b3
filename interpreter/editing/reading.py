"""As much as can be understood of an open rule file, and of those around it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..compiler.checker.references import Analysis, Reference
from ..compiler.sources import library
from ..compiler.sources.layers import Layer, Stack, stacked
from .documents import TextPosition
from .error_recovery import mended
from .workspace import Workspace
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.parser import RuleFile, parse
from pennon.grammar.source import Source
from pennon.grammar.text import printable, tidy


def _source(workspace: Workspace, path: Path) -> Source:
    """Control characters are an error, but no reason to give up. A file that is too long is."""
    try:
        return library.read(workspace, path)
    except PennonError as error:
        name, text = library.name_of(workspace, path), workspace.unsaved.get(path, "")
        return Source(name, printable(tidy(text)) if error.diagnostics[0].span else "")


class OpenRuleFile:
    """`source` is the file with its half-typed lines mended."""

    def __init__(self, workspace: Workspace, path: Path) -> None:
        self.workspace, self.path = workspace, path
        self.document = workspace.document(path)
        self.as_typed = _source(workspace, path)

    @cached_property
    def source(self) -> Source:
        return mended(self.as_typed)

    @property
    def file(self) -> RuleFile:
        return parse(self.source)

    @cached_property
    def bases(self) -> Stack:
        """What it extends, if that can be found."""
        try:
            return stacked(self.workspace, (), self.path)[:-1]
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

    def others_that_say(self, name: str, within: Path) -> Iterator["OpenRuleFile"]:
        """The neighbours that hold this word, and that are that file or extend it."""
        for path in self.workspace.neighbours(self.path, "rule file"):
            with suppress(PennonError):
                other = OpenRuleFile(self.workspace, path)
                if path != self.path and name.casefold() in other.as_typed.text.casefold():
                    if within in (path, *(layer.path for layer in other.bases)):
                        yield other
