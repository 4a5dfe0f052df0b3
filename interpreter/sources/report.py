"""Gathers what is wrong with a stack of rule files."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ...grammar import nodes
from ...grammar.diagnostics import Code, Diagnostic, closest, suggest
from ...grammar.source import Span
from .layers import Stack

MOST_SLIPS = 200  # Each costs a search of every part, and so does each suggestion.


@dataclass
class Report:
    """Collects diagnostics, each once. With an unknown name go those that would have fitted."""

    stack: Stack
    found: dict[Diagnostic, Sequence[str]] = field(default_factory=dict)

    def add(self, diagnostic: Diagnostic) -> None:
        self.found[diagnostic] = ()

    def error(
        self, code: Code, title: str, span: Span, hint: str = "", suggestion: str = ""
    ) -> None:
        self.add(Diagnostic(code, title, span, hint, suggestion=suggestion))

    def clash(
        self, code: Code, title: str, span: Span, hint: str, other: Span, other_hint: str
    ) -> None:
        self.add(Diagnostic(code, title, span, hint, other, other_hint))

    def warn(
        self,
        code: Code,
        title: str,
        span: Span,
        hint: str,
        other: Span | None = None,
        other_hint: str = "",
    ) -> None:
        self.add(Diagnostic(code, title, span, hint, other, other_hint, warning=True))

    def unknown(self, title: str, name: nodes.Name, known: Iterable[str], hint: str = "") -> None:
        """Report an unknown name, unless a part that did not parse may have declared it."""
        if any(name.text.casefold() in layer.file.unsure for layer in self.stack):
            return
        if len(self.found) >= MOST_SLIPS:
            self.error(Code.UNKNOWN_NAME, title, name.span)
            return
        choices = list(dict.fromkeys(known))
        hint, nearest = suggest(name.text, choices, hint), closest(name.text, choices)
        found = Diagnostic(Code.UNKNOWN_NAME, title, name.span, hint, suggestion=nearest or "")
        self.found[found] = choices

    def already(self, what: str, span: Span, first: Span) -> None:
        title = f"there is already {what}"
        hint = "put `replace` before it to change it, or choose another name"
        self.clash(Code.DUPLICATE, title, span, hint, first, "it is declared here")

    def discarded(self, what: str, span: Span, earlier: Span) -> None:
        """Warn if what is being thrown away is another house rule's work."""
        if earlier.source not in (span.source, self.stack[0].source):
            title = f"{span.source.name} discards what {earlier.source.name} did to {what}"
            self.warn(Code.CONFLICT, title, span, "this one wins", earlier, "this is lost")

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.found if not diagnostic.warning]

    def in_file_order(self) -> list[Diagnostic]:
        order = {layer.source: n for n, layer in enumerate(self.stack)}
        return sorted(
            self.found,
            key=lambda d: (order.get(d.span.source, 0), d.span.start) if d.span else (0, 0),
        )
