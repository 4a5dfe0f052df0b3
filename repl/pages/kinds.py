"""The rulebook's entry for a kind, with a table of its fields."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...grammar import nodes
from ...grammar.diagnostics import a
from ...grammar.source import Span
from ...interpreter.program.declarations import Field, Kind, Routine
from ...interpreter.program.types import Words
from ...interpreter.sources.overlay import Part
from .document import Block, Paragraph, Table, capital, heading_for, joined, series, spoken, strong
from .outline import Outline
from .sentences import Sentences

# The column is narrow, so anything longer is told in the wide one.
_LONGEST_DEFAULT = 14


def _members(part: Part) -> Iterator[nodes.Node]:
    for declaration in (part.declaration, *part.extensions):
        assert isinstance(declaration, nodes.Kind)
        yield from declaration.members


def choices(words: Words) -> str:
    return capital(series(map(spoken, words.words), "or")) + "."


class KindEntry:
    """Only what the kind itself declares: what it inherits is told under its parent."""

    def __init__(self, kind: Kind, part: Part, outline: Outline) -> None:
        self.kind, self.part, self.outline = kind, part, outline
        self.cited: list[Routine] = []

    def blocks(self) -> list[Block]:
        kind = self.kind
        parent = kind.parent.name if kind.parent and kind.parent.parent else ""
        opening = joined(
            strong(heading_for(kind.name) + "."),
            self.outline.mark([self.part.declaration.span]),
            kind.description,
            parent and f"It has all that {a(spoken(parent))} has, except as below.",
        )
        own = [it for it in kind.fields.values() if it.owner is kind and not it.built_in]
        blocks: list[Block] = [Paragraph(opening)]
        if own:
            rows = [self._row(field) for field in own]
            blocks.append(Table(["Field", "Default", "Meaning"], rows, "fields"))
        if always := [self._requirement(it) for it in kind.requires if it.name == kind.name]:
            blocks.append(Paragraph(joined(strong("Always:"), *always), "needs"))
        return blocks

    def _mark(self, spans: Iterable[Span]) -> str:
        """A kind that a house rule declares is marked once, and not on every line."""
        return self.outline.mark(it for it in spans if it.source != self.kind.span.source)

    def _formula(self, routine: Routine) -> str:
        sentences = Sentences(routine)
        formula = sentences.formula()
        self.cited += sentences.cited
        for op in routine.walk():
            if op.code == "usual":
                return f"{formula} (the usual is {self._formula(op.ref)})"
        return formula

    def _row(self, field: Field) -> list[str]:
        written = [
            it
            for it in _members(self.part)
            if isinstance(it, nodes.Field | nodes.MoreWords)
            and it.name.text.casefold() == field.name.casefold()
        ]
        # The checker lets a replacement inherit a description, which may no longer be true.
        meanings = [it.description for it in written if isinstance(it, nodes.Field)][-1:]
        formula = self._formula(field.routine) if field.routine else "required"
        if field.derived:
            test = formula.removeprefix("whether ")
            meanings.append(f"Equals {formula}." if test == formula else f"True if {test}.")
        elif isinstance(field.declared, Words):
            meanings.append(choices(field.declared))
        if not field.derived and len(formula) > _LONGEST_DEFAULT:
            meanings.append(f"It starts as {formula}.")
            formula = "varies"
        meaning = joined(*meanings, self._mark(it.span for it in written))
        return [spoken(field.name), "worked out" if field.derived else formula, meaning]

    def _requirement(self, routine: Routine) -> str:
        sentences = Sentences(routine)
        with sentences.names.about(routine.parameters[0]):
            text = sentences.requirements(routine.body)
        self.cited += sentences.cited
        return joined(text, self._mark([routine.span]))
