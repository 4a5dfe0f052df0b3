"""What one routine can see while it is checked: its variables, and what is known of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...grammar import limits, nodes
from ...grammar.diagnostics import Code, Diagnostic, a
from ...grammar.matching import find
from ...grammar.source import Span
from ..program import types
from ..program.declarations import Field, Kind, Local, Program, Routine
from ..program.legacy import Op, broken, const, make
from ..program.types import BROKEN, PieceOf, Type, describe
from ..sources.report import Report
from ..values.dice import fixed_dice
from .facts import Facts, path_of, unnarrowed
from .hints import repair
from .kinds import KindChecker, check_name


def as_dice(op: Op) -> Op:
    """Only a number that is written out can stand for dice: any other is likelier a slip."""
    if op.code == "const" and types.is_number(op.type):
        return const(fixed_dice(op.ref), types.DICE, op.span)
    return op


@dataclass
class Context:
    """Shared by all routines. One is checked when it is first needed, to learn its type."""

    program: Program
    report: Report
    kinds: KindChecker
    pending: dict[Routine, Callable[[], None]] = field(default_factory=dict)
    underway: list[Routine] = field(default_factory=list)

    def result_of(self, routine: Routine) -> Type:
        # Recursion and overlong chains are reported later, from the whole call graph.
        if routine in self.underway or len(self.underway) > limits.CALL_DEPTH:
            return BROKEN
        if job := self.pending.pop(routine, None):
            self.underway.append(routine)
            try:
                job()
            finally:
                self.underway.pop()
        return routine.result


class Scope:
    """A method named `on_NODE` checks that sort of syntax node."""

    def __init__(self, context: Context, routine: Routine) -> None:
        self.context, self.routine = context, routine
        self.program, self.report = context.program, context.report
        self.variables = {local.name: local for local in routine.parameters}
        self.facts: Facts = {}
        self.loops = 0
        self.ended: set[str] = set()
        self.unsettled: list[Op] = []
        self.attached_to: Routine | None = None
        self.rival_parameters: set[str] = set()
        self.usual: Callable[[], Routine | None] = lambda: None
        self.piece_names: list[str] = []
        self.piece_named: Callable[[str, bool], tuple[str, Kind] | None] = lambda name, exactly: (
            None
        )

    def expression(self, node: nodes.Node, expected: Type | None = None) -> Op:
        """`expected` only settles what a name means; `fitted` enforces it."""
        op: Op = getattr(self, f"on_{type(node).__name__}")(node, expected)
        if op.type == BROKEN and op.code in ("call", "usual", "derived"):
            self.unsettled.append(op)
        if self.facts and (path := path_of(op)) in self.facts and op.code != "narrow":
            known = self.facts[path]
            if known != op.type and types.fits(known, op.type):
                return make("narrow", op.span, known, op, ref=known.kind)
        return op

    def fitted(self, node: nodes.Node, target: Type, what: str) -> Op:
        return self.fit(self.expression(node, target), target, what)

    def fit(self, op: Op, target: Type, what: str) -> Op:
        op = as_dice(op) if target == types.DICE else op
        if types.fits(op.type, target):
            return unnarrowed(op) if types.fits(unnarrowed(op).type, target) else op
        if op.type == types.TEXT and target == PieceOf(self.program.side):
            return make("side_named", op.span, target, op)
        if (
            op.type == types.TEXT
            and isinstance(target, PieceOf)
            and (piece := self.quoted_piece(op))
        ):
            return self.fit(piece, target, what)
        if types.may_fit(op.type, target) and op.code != "const":
            return make("fit", op.span, target, op, ref=what)
        title = f"{what} must be {describe(target)}, and this is {describe(op.type)}"
        self.error(title, op.span, self.repair(op, target) or f"use {describe(target)} here")
        return broken(op.span, op)

    def repair(self, op: Op, target: Type) -> str:
        return repair(op, target, self.program)

    def quoted_piece(self, op: Op) -> Op | None:
        """At the prompt, a name with spaces is written in quotes."""
        return self.piece(op.ref, op.span, False) if op.code == "const" else None

    def piece(self, name: str, span: Span, exactly: bool) -> Op | None:
        found = self.piece_named(name, exactly)
        return make("named", span, PieceOf(found[1]), ref=found[0]) if found else None

    def error(self, title: str, span: Span, hint: str = "") -> Op:
        self.report.error(title, span, hint)
        return broken(span)

    def warn(self, title: str, span: Span, hint: str = "") -> None:
        self.report.add(Diagnostic(Code.WRONG_TYPE, title, span, hint, warning=True))

    @contextmanager
    def nested(self, facts: Facts | None = None) -> Iterator[None]:
        """Variables and facts end with the block; a fact that it undid stays undone."""
        variables, known = dict(self.variables), self.facts
        self.facts = {**known, **(facts or {})}
        try:
            yield
        finally:
            self.ended |= self.variables.keys() - variables.keys()
            self.variables = variables
            self.facts = {path: type_ for path, type_ in known.items() if path in self.facts}

    def forget(self, changed: object) -> None:
        self.facts = {path: type_ for path, type_ in self.facts.items() if changed not in path}

    def declare(self, name: nodes.Name, type_: Type) -> Local:
        check_name(name, self.report)
        self.variables[name.text] = local = Local(name.text, type_, name.span)
        return local

    def read_field(self, owner: Op, field: Field, span: Span) -> Op:
        if not field.derived:
            return make("field", span, field.declared, owner, ref=field)
        assert isinstance(owner.type, PieceOf)
        type_: Type = types.NOTHING
        for version in owner.type.kind.versions(field.name):
            assert version.routine
            result = self.context.result_of(version.routine)
            joined = types.join(type_, result)
            if joined is None:
                title = f"`{field.name}` is {describe(result)} in {a(version.owner.name)}"
                self.context.report.clash(
                    title, version.span, "", field.span, f"but {describe(type_)} here"
                )
            type_ = joined or BROKEN
        return make("derived", span, type_, owner, ref=field)

    def kind_named(self, name: nodes.Name) -> Kind | None:
        kind = find(self.program.kinds, name.text)
        if kind is None:
            self.report.unknown(f"there is no kind `{name.text}`", name, self.program.kinds)
        return kind

    def may_change(self, what: str, span: Span) -> None:
        sort = self.routine.sort
        if sort == "tactic":
            self.error(f"a tactic cannot {what}", span, "it plays by calling actions")
        elif sort not in ("action", "step", "trigger", "example"):
            hint = "only actions, steps and triggers change the battle"
            self.error(f"{SORTS.get(sort, a(sort))} cannot {what}", span, hint)


SORTS = {
    "derived": "a derived field",
    "default": "a default",
    "require": "a requirement",
    "warn": "a warning",
    "condition": "a trigger's condition",
    "outcome": "the outcome",
}
