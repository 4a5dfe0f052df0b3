"""Gathers what is wrong with a stack of rule files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .layers import Stack, bases_of, edition_at
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, Diagnostic, closest, suggest
from pennon.grammar.editions import Edition
from pennon.grammar.source import Span

MOST_SLIPS = 200  # Each costs a search of every part, and so does each suggestion.


@dataclass
class Report:
    """Collects diagnostics, each once. With an unknown name go those that would have fitted.

    `edition` is an earlier one for a formula that was typed in an old battle.
    """

    stack: Stack
    edition: Edition = Edition.CURRENT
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

    def warn(self, code: Code, title: str, span: Span, hint: str) -> None:
        """Only for what cannot give a wrong result: it changes nothing, or it fails in play."""
        self.add(Diagnostic(code, title, span, hint, warning=True))

    def refuse(
        self,
        code: Code,
        title: str,
        span: Span,
        hint: str,
        other: Span | None = None,
        other_hint: str = "",
        harmless: bool = False,
    ) -> None:
        """For text that would run, but not as it was meant. An old battle was played with it."""
        is_old = all(self.edition_at(it) < Edition.CURRENT for it in (span, other or span))
        self.add(Diagnostic(code, title, span, hint, other, other_hint, harmless or is_old))

    def edition_at(self, span: Span) -> Edition:
        return min(self.edition, edition_at(self.stack, span))

    def may_be_declared(self, name: nodes.Name) -> bool:
        return any(name.text.casefold() in layer.file.unsure for layer in self.stack)

    def unknown(self, title: str, name: nodes.Name, known: Iterable[str], hint: str = "") -> None:
        """Report an unknown name, unless a part that did not parse may have declared it."""
        if self.may_be_declared(name):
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

    def discarded(
        self, what: str, span: Span, earlier: Span, to_keep: str = "", harmless: bool = False
    ) -> None:
        """Another house rule's work may be thrown away only by a file that extends it."""
        if earlier.source in (span.source, self.stack[0].source):
            return
        title = f"{span.source.name} discards what {earlier.source.name} did to {what}"
        hint = f"{to_keep or 'leave out one of the two'}; to overrule that file, `extends` it"
        if harmless := harmless or self.extends(span, earlier):
            hint = "this one wins"
        self.refuse(Code.CONFLICT, title, span, hint, earlier, "this is lost", harmless)

    def extends(self, span: Span, earlier: Span) -> bool:
        """Whether the file of one names the file of the other in its heading."""
        layer = next(it for it in self.stack if it.source == span.source)
        return any(it.source == earlier.source for it in bases_of(self.stack, layer))

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.found if not diagnostic.warning]

    def in_file_order(self) -> list[Diagnostic]:
        order = {layer.source: n for n, layer in enumerate(self.stack)}
        return sorted(
            self.found,
            key=lambda d: (order.get(d.span.source, 0), d.span.start) if d.span else (0, 0),
        )
