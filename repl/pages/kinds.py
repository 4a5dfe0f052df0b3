"""The rulebook's entry for a kind or a record, with a table of its fields."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from .document import Block, Grid, Paragraph
from .english.conditions import clause
from .english.sentences import context_for, formula, requirements, sole_test
from .outline import Outline
from .styled import (
    Styled,
    Text,
    capital,
    concat,
    heading_for,
    series,
    spaced,
    spoken,
    strong,
    term,
    unstyled,
)
from pennon.grammar import nodes
from pennon.grammar.diagnostics import a
from pennon.grammar.source import Span
from pennon.interpreter.api.pages import Part
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.declarations import Field, Kind, RecordType, Routine
from pennon.interpreter.compiler.program.types import Words
from pennon.interpreter.compiler.program.walking import walk

FieldLine = nodes.Field | nodes.MoreWords

# The column is narrow, so anything longer is told in the wide one.
_LONGEST_DEFAULT = 14


def field_lines(*declarations: nodes.Declaration) -> list[FieldLine]:
    kinds = (it for it in declarations if isinstance(it, nodes.Kind | nodes.Record))
    return [line for kind in kinds for line in kind.members if isinstance(line, FieldLine)]


def _is_rule(line: FieldLine) -> bool:
    """Whether it does more than add a stored field."""
    return isinstance(line, nodes.MoreWords) or bool(line.verb or line.formula)


def choices(words: Words) -> Styled:
    return concat(capital(series(map(spoken, words.words), "or")), ".")


def usual_of(routine: Routine) -> Routine | None:
    """The rule that it replaced, if it goes on to that."""
    calls = (it for it in walk(*routine.body) if isinstance(it, tree.Call) and it.usual)
    return next((call.routine for call in calls), None)


@dataclass(frozen=True)
class KindEntry:
    """Only what the kind itself declares: what it inherits is told under its parent.

    Its `warn if` lines are advice for whoever writes a scenario, and not rules for players.
    """

    kind: Kind | RecordType
    part: Part
    outline: Outline
    cited: list[Routine]

    def blocks(self) -> list[Block]:
        kind, parent = self.kind, ""
        if isinstance(kind, Kind) and kind.parent and kind.parent.parent:
            parent = kind.parent.name
        opening = spaced(
            strong(heading_for(kind.name) + "."),
            self.outline.mark([self.part.declaration.span]),
            kind.description,
            parent and f"It has all that {a(spoken(parent))} has, except as below.",
        )
        blocks: list[Block] = [Paragraph(opening)]
        if rows := [self._row(field) for field in self._own()]:
            blocks.append(Grid(["Field", "Default", "Meaning"], rows, "fields"))
        if always := [self._requirement(it) for it in self._requires()]:
            blocks.append(Paragraph(spaced(strong("Always:"), *always), "needs"))
        return blocks

    def house_rules(self) -> list[Block]:
        """For a crib sheet: the fields that house rules change or derive, and what they require."""
        is_house, told = self.outline.is_house, list[Text]()
        for field in self._own():
            if any(_is_rule(it) and is_house(it.span) for it in self._lines(field)):
                _, default, meaning = self._row(field)
                start = "" if field.derived else concat("(default: ", default, ")")
                told.append(spaced(concat(capital(term(field.name)), ":"), start, meaning))
        told += [self._requirement(it) for it in self._requires() if is_house(it.span)]
        return [Paragraph(spaced(strong(heading_for(self.kind.name) + "."), *told))] if told else []

    def _own(self) -> list[Field]:
        return [it for it in self.kind.fields.values() if it.owner is self.kind and not it.built_in]

    def _requires(self) -> list[Routine]:
        requires = self.kind.requires if isinstance(self.kind, Kind) else []
        return [it for it in requires if it.name == self.kind.name]

    def _lines(self, field: Field) -> list[FieldLine]:
        lines = field_lines(self.part.declaration, *self.part.extensions)
        return [it for it in lines if it.name.text.casefold() == field.name.casefold()]

    def _mark(self, spans: Iterable[Span]) -> Styled:
        """A kind that a house rule declares is marked once, and not on every line."""
        return self.outline.mark(it for it in spans if it.source != self.kind.span.source)

    def _formula(self, routine: Routine) -> Styled:
        own = formula(context_for(routine, self.cited), routine.body)
        return spaced(own, self._usual_formula(routine))

    def _usual_formula(self, routine: Routine) -> Text:
        usual = usual_of(routine)
        return concat("(the usual is ", self._formula(usual), ")") if usual else ""

    def _derivation(self, routine: Routine) -> Styled:
        if test := sole_test(routine.body):
            text = clause(context_for(routine, self.cited), test)
            return concat(spaced("True if", text, self._usual_formula(routine)), ".")
        return concat("Equals ", self._formula(routine), ".")

    def _row(self, field: Field) -> list[Text]:
        lines = self._lines(field)
        # The checker lets a replacement inherit a description, which may no longer be true.
        descriptions = [it.description for it in lines if isinstance(it, nodes.Field)]
        meanings: list[Text] = [*descriptions[-1:]]
        default: Text = "worked out"
        if field.derived and field.routine:
            is_told = any(meanings)
            meanings.append((self._usual_formula if is_told else self._derivation)(field.routine))
        else:
            default = self._formula(field.routine) if field.routine else "required"
            if isinstance(field.declared, Words):
                meanings.append(choices(field.declared))
            if len(unstyled(default)) > _LONGEST_DEFAULT:
                meanings.append(concat("It starts as ", default, "."))
                default = "varies"
        return [spoken(field.name), default, spaced(*meanings, self._mark(it.span for it in lines))]

    def _requirement(self, routine: Routine) -> Styled:
        context = context_for(routine, self.cited)
        with context.about(routine.parameters[0]):
            return spaced(requirements(context, routine.body), self._mark([routine.span]))
