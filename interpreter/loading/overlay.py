"""Lays house rules over a game, part by part. No layer's own nodes are changed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, a, suggest
from ...grammar.source import Span
from .layers import Stack

T = TypeVar("T")

_MOST_SLIPS = 200  # Each costs a search of every part, and so does each suggestion.

# Parts in one family cannot share a name, because they are used in the same places.
FAMILIES = {
    "kind": "type", "words": "type",
    "define": "formula", "table": "formula",
    "action": "procedure", "step": "procedure",
    "constraint": "constraint", "trigger": "trigger",
    "outcome": "outcome", "tactic": "tactic", "example": "example",
}  # fmt: skip


def find(named: Mapping[str, T], name: str) -> T | None:
    """Look a name up as written or, failing that, in any case."""
    if name in named:
        return named[name]
    folded = name.casefold()
    return next((value for key, value in named.items() if key.casefold() == folded), None)


@dataclass(frozen=True)
class Part:
    """A declaration in force, with the one it replaced and the extensions made to it."""

    declaration: nodes.Declaration
    usual: Part | None = None
    extensions: tuple[nodes.Declaration, ...] = ()

    @property
    def name(self) -> str:
        return self.usual.name if self.usual else self.declaration.name.text

    @property
    def sort(self) -> str:
        return self.declaration.sort

    @property
    def spans(self) -> list[Span]:
        """The texts that make up the part as it is now."""
        earlier = self.usual.spans if self.usual and calls_usual(self.declaration) else []
        return [*earlier, self.declaration.span, *(more.span for more in self.extensions)]


def calls_usual(node: nodes.Node) -> bool:
    return any(isinstance(n, nodes.Name) and n.text.lower() == "usual" for n in node.walk())


@dataclass
class Report:
    """Collects diagnostics, each once."""

    stack: Stack
    found: dict[Diagnostic, None] = field(default_factory=dict)

    def add(self, diagnostic: Diagnostic) -> None:
        self.found[diagnostic] = None

    def error(self, title: str, span: Span, hint: str = "") -> None:
        self.add(Diagnostic(title, span, hint))

    def clash(self, title: str, span: Span, hint: str, other: Span, other_hint: str) -> None:
        self.add(Diagnostic(title, span, hint, other, other_hint))

    def unknown(self, title: str, name: nodes.Name, known: Iterable[str], hint: str = "") -> None:
        """Report an unknown name, unless a part that did not parse may have declared it."""
        if not any(name.text.casefold() in layer.file.unsure for layer in self.stack):
            near = suggest(name.text, known, hint) if len(self.found) < _MOST_SLIPS else ""
            self.error(title, name.span, near)

    def already(self, what: str, span: Span, first: Span) -> None:
        hint = "put `replace` before it to change it, or choose another name"
        self.clash(f"there is already {what}", span, hint, first, "it is declared here")

    def discarded(self, what: str, span: Span, earlier: Span) -> None:
        """Warn if what is being thrown away is another house rule's work."""
        if earlier.source not in (span.source, self.stack[0].source):
            title = f"{span.source.name} discards what {earlier.source.name} did to {what}"
            self.add(
                Diagnostic(title, span, "this one wins", earlier, "this is lost", warning=True)
            )

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.found if not diagnostic.warning]

    def in_file_order(self) -> list[Diagnostic]:
        order = {layer.source: n for n, layer in enumerate(self.stack)}
        return sorted(
            self.found,
            key=lambda d: (order.get(d.span.source, 0), d.span.start) if d.span else (0, 0),
        )


class Overlay:
    """The parts in force, by family and then in file order."""

    def __init__(self, stack: Stack, report: Report) -> None:
        self.report = report
        self.families: dict[str, dict[str, Part]] = {family: {} for family in FAMILIES.values()}
        self.removed: set[str] = set()
        self._slips = 0
        for layer in stack:
            for error in layer.file.errors:
                report.add(error)
            for declaration in layer.file.declarations:
                if self._slips < _MOST_SLIPS:
                    self._lay(declaration)

    def of_sort(self, *sorts: str) -> list[Part]:
        return [p for p in self.families[FAMILIES[sorts[0]]].values() if p.sort in sorts]

    def _lay(self, new: nodes.Declaration) -> None:
        family = self.families[FAMILIES[new.sort]]
        name, verb = new.name.text, new.verb
        old = find(family, name) if verb else family.get(name)
        built_in = new.sort == "kind" and name in ("battle", "side")
        if old is None and (not verb or (built_in and verb == "extend")):
            family[name] = Part(new)
        elif old is None:
            self._slips += 1
            what = new.sort if new.sort == name else f"{new.sort} `{name}`"
            known = [part.name for part in self.of_sort(new.sort)]
            self.report.unknown(f"there is no {what} to {verb}", new.name, known)
        elif not verb and new.sort == "example":
            family[f"{name} {new.span.place}"] = Part(new)
        elif not verb:
            self.report.already(f"{a(old.sort)} `{name}`", new.name.span, old.declaration.name.span)
        elif old.sort != new.sort:
            title = f"`{name}` is {a(old.sort)}, not {a(new.sort)}"
            first = old.declaration.name.span
            self.report.clash(
                title, new.name.span, f"write `{verb} {old.sort}`", first, "declared here"
            )
        else:
            self._alter(family, old, new)

    def _alter(self, family: dict[str, Part], old: Part, new: nodes.Declaration) -> None:
        if new.verb == "extend":
            family[old.name] = replace(old, extensions=(*old.extensions, new))
            return
        if not calls_usual(new):
            for earlier in (old.declaration, *old.extensions):
                if earlier.verb:
                    self.report.discarded(f"`{old.name}`", new.name.span, earlier.name.span)
        if new.verb == "replace":
            family[old.name] = Part(new, old)
        else:
            del family[old.name]
            self.removed.add(old.name)
