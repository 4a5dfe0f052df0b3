"""Points from a formula in the rules' words back to what was typed, so that errors quote that."""

from __future__ import annotations

from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any, TypeVar

from pennon.grammar.diagnostics import PennonError
from pennon.grammar.nodes import Node
from pennon.grammar.source import Source, Span

N = TypeVar("N", bound=Node)


class AsTyped:
    def __init__(self, translated: Source, typed: str) -> None:
        self._translated, self._typed = translated, Source("", typed)
        self._stretches = SequenceMatcher(None, translated.text, typed).get_opcodes()

    def span(self, span: Span) -> Span:
        """A stretch that was reworded is taken in whole."""
        if span.source is not self._translated:
            return span
        start = end = len(self._typed.text)
        for tag, first, last, typed_first, typed_last in self._stretches:
            if first <= span.start < last:
                start = typed_first + (span.start - first if tag == "equal" else 0)
            if first < span.end <= last:
                end = typed_last - (last - span.end if tag == "equal" else 0)
        return Span(self._typed, start, max(start, end))

    def node(self, node: N) -> N:
        return replace(node, **{name: self._part(value) for name, value in vars(node).items()})

    def _part(self, value: Any) -> Any:
        if isinstance(value, Span):
            return self.span(value)
        if type(value) is tuple:
            return tuple(map(self._part, value))
        return self.node(value) if isinstance(value, Node) else value

    def error(self, error: PennonError) -> PennonError:
        placed = (replace(it, span=it.span and self.span(it.span)) for it in error.diagnostics)
        return PennonError(*placed)
