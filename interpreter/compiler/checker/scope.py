"""What is known while one routine is checked: its variables, and the facts about them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from ..program import tree
from ..program.declarations import Field, Kind, Local, Program, Routine, Sort
from ..program.tables import Table
from ..program.tree import Expression
from ..program.types import BROKEN, Type
from ..sources.report import Report
from .narrowing import Facts, combined
from .type_names import check_name
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code, a
from pennon.grammar.editions import Edition
from pennon.grammar.matching import find
from pennon.grammar.source import Span

PieceFinder = Callable[[str, bool], tuple[str, Kind] | None]

GIVE_A_VALUE = (
    Sort.DEFINE, Sort.DERIVED, Sort.DEFAULT, Sort.CONDITION, Sort.FORMULA, Sort.CHOICES, Sort.CLOCK,
    Sort.HEADLINE, Sort.TURN_TEST, Sort.ORDER, Sort.PREFERENCE,
)  # fmt: skip
_SORT_NAMES = {
    Sort.DERIVED: "a derived field",
    Sort.REQUIRE: "a requirement",
    Sort.WARNING: "a warning",
    Sort.CONDITION: "a trigger's test",
    Sort.OUTCOME: "the outcome",
    Sort.HEADLINE: "the headline",
    Sort.CHOICES: "a list of choices",
    Sort.MODIFIER: "a condition",
    Sort.TURN_TEST: "a test of whose turn it is",
    Sort.ORDER: "the order of turns",
    Sort.PREFERENCE: "a `prefer` line",
}


def sort_name(sort: Sort) -> str:
    return _SORT_NAMES.get(sort) or a(sort)


def broken(span: Span, *parts: Expression) -> tree.Broken:
    return tree.Broken(span, BROKEN, parts)


class Category(StrEnum):
    """What a name stands for. One that is a sort of part has that sort's word."""

    KIND = auto()
    RECORD = auto()
    CLOCK = auto()
    CONDITION = auto()
    WORD_SET = "words"
    WORD = auto()
    FIELD = auto()
    TABLE = auto()
    COLUMN = auto()
    DEFINE = auto()
    ACTION = auto()
    STEP = auto()
    CONSTRAINT = auto()
    TRIGGER = auto()
    VARIABLE = auto()


class Symbol(NamedTuple):
    """One named thing, however many subkinds and house rules declare it again.

    `owner` tells namesakes apart: it is the first kind to have a field, a column's table, or the
    place where a variable starts. A word is the same word in every set that holds it.
    """

    category: Category
    name: str
    owner: str | Span = ""


Named = Symbol | Field | Local | Routine | Kind | Table
Mention = tuple[Span, Named]


class OnTheTable(NamedTuple):
    """What goes by name at the prompt: the pieces, and the conditions that they hold."""

    find_piece: PieceFinder
    piece_names: Sequence[str]
    held_conditions: Callable[[], Sequence[str]]
    edition: Edition


@dataclass
class Body:
    """A routine that is yet to be checked, and what its lines can see.

    `wanted` is the type that it must return, and `usual` gives the routine that it replaced. A
    constraint or hook is `attached_to` one routine at a time, though `rival_parameters` may belong
    to the others that it names. Only at the prompt is there a `table`. The `inherited`
    parameters, which a replacement has left out, are seen only by `usual`.
    """

    routine: Routine
    build: Callable[[Scope], tree.Block]
    wanted: Type | None = None
    usual: Callable[[], Routine | None] | None = None
    inherited: Sequence[Local] = ()
    attached_to: Routine | None = None
    rival_parameters: frozenset[str] = frozenset()
    table: OnTheTable | None = None


@dataclass
class Context:
    """What all the routines of a game share. Those `underway` wait for the types of others."""

    program: Program
    report: Report
    pending: dict[Routine, Body] = field(default_factory=dict)
    underway: list[Routine] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)

    def schedule(self, body: Body) -> Routine:
        self.pending[body.routine] = body
        self.program.routines.append(body.routine)
        return body.routine


class Scope:
    """One pass over a body. Its report and mentions count only if it is the last pass.

    An `elastic` variable has no written type, and `widened` holds what such variables have been
    given in any pass. `needed` lists the routines whose types were wanted before they were known.
    """

    def __init__(
        self,
        context: Context,
        body: Body,
        widened: dict[Span, Type],
        check_expression: Callable[[Scope, nodes.Expression, Type | None], Expression],
    ) -> None:
        self.context, self.program = context, context.program
        self.body, self.routine = body, body.routine
        self.report = Report(context.report.stack, context.report.edition)
        self.mentions: list[Mention] = []
        self.variables = {it.name: it for it in body.routine.parameters if it not in body.inherited}
        self.ended: set[str] = set()
        self.elastic: set[Local] = set()
        self.holding_rolls: set[Local] = set()
        self.widened = widened
        self.facts: Facts = {}
        self.loops = 0
        self.needed: list[Routine] = []
        self.narrowings: list[tree.Narrow] = []
        self.untyped_calls: list[Expression] = []
        self._check_expression = check_expression

    def expression(self, node: nodes.Expression, expected: Type | None = None) -> Expression:
        """`expected` only settles what a name means; `fitted` enforces it."""
        return self._check_expression(self, node, expected)

    def result_of(self, routine: Routine) -> Type:
        context = self.context
        # Recursion and overlong chains are reported later, from the whole call graph.
        if routine in context.underway or len(context.underway) > limits.CALL_DEPTH:
            return BROKEN
        if routine in context.pending:
            self.needed.append(routine)
            return BROKEN
        return routine.result

    def error(
        self, code: Code, title: str, span: Span, hint: str = "", suggestion: str = ""
    ) -> tree.Broken:
        self.report.error(code, title, span, hint, suggestion)
        return broken(span)

    def mention(self, name: nodes.Name, named: Named) -> None:
        self.mentions.append((name.span, named))

    @contextmanager
    def nested(self, facts: Facts | None = None) -> Iterator[None]:
        """Variables and facts end with the block; a fact that it undid stays undone."""
        variables, known = dict(self.variables), self.facts
        self.facts = combined(known, facts or {})
        yield
        self.ended |= self.variables.keys() - variables.keys()
        self.variables = variables
        self.facts = {path: type_ for path, type_ in known.items() if path in self.facts}

    @contextmanager
    def looping(self, loops: int = 1) -> Iterator[None]:
        self.loops += loops
        yield
        self.loops -= loops

    def learn(self, facts: Facts) -> None:
        if facts:
            self.facts = combined(self.facts, facts)

    def forget(self, changed: Local | str) -> None:
        """Drop what is known through a variable, or through any field of this name."""
        self.facts = {path: type_ for path, type_ in self.facts.items() if changed not in path}

    def declare(self, name: nodes.Name, type_: Type) -> Local:
        check_name(name, self.report)
        self.variables[name.text] = local = Local(name.text, type_, name.span)
        self.mention(name, local)
        return local

    def kind_named(self, name: nodes.Name) -> Kind | None:
        kind = find(self.program.kinds, name.text)
        if kind:
            self.mention(name, kind)
        elif record := find(self.program.records, name.text):
            title = f"`{record.name}` is a record, not a kind"
            hint = f"it is a value that a field holds; `let one = {record.name}(...)` makes one"
            self.error(Code.WRONG_TYPE, title, name.span, hint)
        else:
            self.report.unknown(f"there is no kind `{name.text}`", name, self.program.kinds)
        return kind

    def may_change(self, what: str, span: Span) -> None:
        """Report a change to the battle, in a routine that may make none."""
        sort = self.routine.sort
        if sort is Sort.TACTIC:
            hint = "it plays by calling actions"
            self.error(Code.MISPLACED, f"a tactic cannot {what}", span, hint)
        elif sort not in (Sort.ACTION, Sort.STEP, Sort.TRIGGER, Sort.PHASE, Sort.EXAMPLE):
            hint = "only actions, steps and triggers change the battle"
            self.error(Code.MISPLACED, f"{sort_name(sort)} cannot {what}", span, hint)
