"""The rulebook's tables: the fields of a kind or a record, and a game's own look-up tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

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
    plain_series,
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
from pennon.interpreter.compiler.program.tables import Row, Table
from pennon.interpreter.compiler.program.types import Type, Words
from pennon.interpreter.compiler.program.walking import walk
from pennon.interpreter.values.numbers import Ratio, number_text
from pennon.interpreter.values.plain import text_of

FieldLine = nodes.Field | nodes.MoreWords

# The column is narrow, so anything longer is told in the wide one.
_LONGEST_DEFAULT = 14
_MOST_COLUMNS = 8
_MOST_FACES = 20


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
            if field.secret:
                meanings.append("It is secret: others may know only how many it holds.")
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


def _key(key: nodes.Key) -> str:
    def written(number: Fraction) -> str:
        """Odds of 3/2 are not read as 1.5."""
        as_odds = "/" in key.span.text and (number.denominator > 1 or key.high in (None, key.low))
        return f"{number.numerator}/{number.denominator}" if as_odds else number_text(number)

    low, high = ("" if end is None else written(end) for end in (key.low, key.high))
    if key.form == "each":
        return f"each further {low}" if low else "each doubling"
    if key.form != "range":
        return spoken(key.word) if key.form == "word" else key.word or key.form
    if key.over or key.under:
        bottom = low and (f"over {low}" if key.over else f"{low} or more")
        top = high and (f"under {high}" if key.under else f"{high} or less")
        return " and ".join(filter(None, (bottom, top)))
    if not (low and high):
        return f"{low} or more" if low else f"{high} or less"
    return low if low == high else f"{low}{' to ' if key.low and key.low < 0 else '–'}{high}"


def _labels(keys: list[nodes.Key]) -> list[list[str]]:
    """What each key covers along one edge of a grid. Ranges that are cut unalike are spelt out."""
    ends = {(key.low, key.high) for key in keys}
    bounded = [(low, high) for low, high in ends if low is not None and high is not None]
    spans = [range(int(low), int(high) + 1) for low, high in bounded]
    whole = len(bounded) == len(ends) and all(end.denominator == 1 for it in bounded for end in it)
    whole = whole and not any(key.over or key.under for key in keys)
    few = whole and max(it.stop for it in spans) - min(it.start for it in spans) <= _MOST_FACES
    if few and sum(map(len, spans)) > len(set().union(*spans)):
        return [list(map(str, range(int(key.low or 0), int(key.high or 0) + 1))) for key in keys]
    return [[_key(key)] for key in keys]


def _crossed(table: Table, results: Callable[[Row], list[Text]]) -> Grid | None:
    """Two keys crossed, if every pair has its result and the columns are few."""
    if (len(table.keys), len(table.results)) != (2, 1):
        return None
    if any(key.form == "otherwise" for row in table.rows for key in row.keys):
        return None
    lefts, tops = (_labels([row.keys[at] for row in table.rows]) for at in (0, 1))
    cells = {
        (down, across): results(row)[0]
        for row, left, top in zip(table.rows, lefts, tops, strict=True)
        for down in left
        for across in top
    }
    downs, acrosses = (list(dict.fromkeys(labels)) for labels in zip(*cells, strict=True))
    if len(cells) < len(downs) * len(acrosses) or not 1 < len(acrosses) <= _MOST_COLUMNS:
        return None
    down_name, across_name = map(heading_for, table.keys)
    headings = [down_name, f"{across_name} {acrosses[0]}", *acrosses[1:]]
    return Grid(headings, [[it, *(cells[it, top] for top in acrosses)] for it in downs], "lookup")


def _result(value: object, type_: Type, is_increase: bool) -> str:
    text = text_of(value)
    if is_increase and isinstance(value, int | Ratio) and value >= 0:
        return f"+{text}"
    return spoken(text) if isinstance(type_, Words) else text


def lookup_grid(table: Table, outline: Outline) -> Grid:
    def results(row: Row) -> list[Text]:
        texts: list[Text] = [
            _result(value, type_, is_increase=row is table.onward)
            for value, type_ in zip(row.results, table.result_types, strict=True)
        ]
        if row.span.source != table.span.source:
            texts[-1] = spaced(texts[-1], outline.mark([row.span]))
        return texts

    if grid := _crossed(table, results):
        return grid
    rows = []
    for _, group in groupby(filter(None, (*table.rows, table.onward)), key=lambda row: row.span):
        alike = list(group)  # A key such as `hill or woods` makes a row for each.
        columns = zip(*(map(_key, row.keys) for row in alike), strict=True)
        keys = [plain_series(dict.fromkeys(column), "or") for column in columns]
        rows.append([*keys, *results(alike[0])])
    headings = [heading_for(name) for name in (*table.keys, *table.results)]
    return Grid(headings, rows, "lookup")
