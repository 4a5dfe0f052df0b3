"""Checks statements, and whole bodies."""

from __future__ import annotations

from collections.abc import Callable

from ...grammar import nodes
from ...grammar.diagnostics import a
from ...grammar.matching import find
from ...grammar.source import Span
from ..program.builtins import BUILTINS
from ..program.declarations import Local, Routine
from ..program.legacy import Op, broken, const, make
from ..program.types import BROKEN, NOTHING, TEXT, TRUTH, PieceOf, Type
from ..sources.report import Report
from .assignments import Assignments
from .facts import Facts, facts_from, path_of
from .scope import SORTS, Context

ENDINGS = ("return", "stop", "victory", "draw")
_BELONGS_IN = {
    "return": ("define", "derived", "default", "condition", "formula"),
    "stop": ("action", "step", "trigger", "tactic", "constraint", "outcome"),
    "victory": ("outcome",),
    "draw": ("outcome",),
    "say": ("action", "step", "trigger", "define", "tactic", "example"),
    "require": ("constraint", "action", "step", "require", "warn"),
    "given": ("example",),
    "expect": ("example",),
    "rolled": ("example",),
}
_MOST_PASSES = 6


def always_ends(statements: tuple[Op, ...]) -> bool:
    last = statements[-1] if statements else None
    if last and last.code == "if":
        return all(always_ends(block.args) for block in (*last.args[1::2], last.args[-1]))
    return last is not None and last.code in ENDINGS


def _mark_relied_on(routine: Routine) -> None:
    """A failed `require` hides the lines below it only if they use what it would have shown."""
    narrowings = [op for op in routine.walk() if op.code == "narrow"]
    for op in routine.walk() if narrowings else ():
        if op.code == "require" and (facts := facts_from(op.args[0], True)):
            op.relied_on = any(
                it.span.start >= op.span.end and path_of(it) in facts for it in narrowings
            )


class Statements(Assignments):
    """A variable's type is the join of all it is given, so a body is checked until that settles."""

    def __init__(self, context: Context, routine: Routine) -> None:
        super().__init__(context, routine)
        self.wanted: Type | None = None

    def check(self, build: Callable[[], tuple[Op, ...]]) -> None:
        routine, final = self.routine, self.report
        for _ in range(_MOST_PASSES):
            self.report, before = Report(final.stack), dict(self.widened)
            routine.result, self.unsettled, self.ended = NOTHING, [], set()
            with self.nested():
                routine.body = build()
            if self.widened == before:
                break
        else:
            self.error(
                "the types of the variables here never settle",
                routine.span,
                "give them: `let n: number = 0`",
            )
        if routine.sort in _BELONGS_IN["return"] and not always_ends(routine.body):
            self.error(
                f"`{routine.name}` can end without a value", routine.span, "end it with `return`"
            )
            routine.result = BROKEN
        self._keep_unsettled_calls()
        if routine.sort in ("constraint", "action"):
            _mark_relied_on(routine)
        final.found.update(self.report.found)

    def _keep_unsettled_calls(self) -> None:
        """A call with no known type may be recursion, so it must reach the graph of calls."""
        kept = set(self.routine.walk()) if self.unsettled else set()
        if lost := [op for op in self.unsettled if op not in kept]:
            self.routine.body += (broken(self.routine.span, *lost),)

    def statements(self, block: nodes.Block) -> tuple[Op, ...]:
        ops: list[Op] = []
        for node in block:
            if always_ends(tuple(ops[-1:])):
                self.warn("this line is never reached", node.span, "the line above always leaves")
                self.statement(node)
            else:
                ops.append(self.statement(node))
        return tuple(ops)

    def statement(self, node: nodes.Node) -> Op:
        op: Op = getattr(self, f"do_{type(node).__name__}")(node)
        if self.routine.sort == "example" and op.code not in ("if", "for", "line"):
            return make("line", node.span, NOTHING, op, ref=())
        return op

    def block(self, block: nodes.Block, span: Span, facts: Facts | None = None) -> Op:
        with self.nested(facts):
            return make("block", span, NOTHING, *self.statements(block))

    def _placed(self, word: str, span: Span) -> bool:
        sort = self.routine.sort
        if sort not in _BELONGS_IN[word]:
            hints = {"return": "write `stop` to leave early", "stop": "end it with `return`"}
            hint = hints.get(word, f"it belongs in {a(_BELONGS_IN[word][0])}")
            if (sort, word) == ("outcome", "return"):
                hint = "write `victory SIDE`, or `draw`"
            self.error(f"{SORTS.get(sort, a(sort))} cannot use `{word}`", span, hint)
        return sort in _BELONGS_IN[word]

    # Flow

    def do_If(self, node: nodes.If) -> Op:
        parts: list[Op] = []
        failed: Facts = {}
        survivors: list[Facts] = []
        for condition, body in (*node.branches, (None, node.otherwise)):
            with self.nested(failed):
                if condition:
                    parts.append(test := self.test(condition))
                    self.facts.update(facts_from(test, True))
                    failed = {**failed, **facts_from(test, False)}
                parts.append(make("block", node.span, NOTHING, *self.statements(body)))
                if not always_ends(parts[-1].args):
                    survivors.append(self.facts)
        for path, type_ in survivors[0].items() if survivors else ():
            if all(facts.get(path) == type_ for facts in survivors):
                self.facts[path] = type_
        return make("if", node.span, NOTHING, *parts)

    def do_For(self, node: nodes.For) -> Op:
        with self.nested():
            selection = self.selection(node.selection)
            self.loops += 1
            body = self.block(node.body, node.span)
            self.loops -= 1
        return make("for", node.span, NOTHING, selection, body)

    def do_Call(self, node: nodes.Call) -> Op:
        name, program = node.name.text, self.program
        if name.lower() == "usual":
            call = self.call_usual(node)
            if self.routine.sort in ("define", "derived"):
                return self.error(
                    "the value of `usual` is not used", node.span, "write `return usual(...)`"
                )
        elif routine := find(program.procedures, name):
            if self.routine.sort != "tactic":
                self.may_change(f"call {a(routine.sort)}", node.name.span)
            call = make("call", node.span, NOTHING, *self.arguments(node, routine), ref=routine)
        elif name in ("say", "discard", "victory") and len(node.arguments) == 1:
            return self.do_Simple(nodes.Simple(node.span, name, node.arguments[0].value))
        elif find(program.defines, name) or find(program.tables, name) or name in BUILTINS:
            return self.error(f"the value of `{name}` is not used", node.span, "keep it with `let`")
        else:
            title, hint = f"there is no action or step `{name}`", "declare it with `step`"
            self.report.unknown(title, node.name, program.procedures, hint)
            return self.unchecked(node)
        return make("do", node.span, NOTHING, call)

    def do_Copy(self, node: nodes.Copy | nodes.Create) -> Op:
        piece = self.expression(node)
        return make("let", node.span, NOTHING, piece, ref=Local("new piece", piece.type, node.span))

    do_Create = do_Copy

    def do_Require(self, node: nodes.Require) -> Op:
        self._placed("require", node.span)
        test = self.test(node.condition)
        needed = const(f"It requires that {node.condition.span.one_line}.", TEXT, node.span)
        with self.nested(facts_from(test, False)):
            message = self.expression(node.message) if node.message else needed
        self.facts.update(facts_from(test, True))
        return make("require", node.span, NOTHING, test, message, ref=False)

    def do_Simple(self, node: nodes.Simple) -> Op:
        word, span = node.word, node.span
        if word == "discard":
            self.may_change("discard a piece", span)
        elif not self._placed(word, span):
            return make("stop", span) if word in ENDINGS else broken(span)
        if node.value is None:
            return make(word, span)
        wanted: dict[str, Type] = {
            "discard": PieceOf(self.program.piece),
            "victory": PieceOf(self.program.side),
            "expect": TRUTH,
        }
        if word in wanted:
            return make(
                word, span, NOTHING, self.fitted(node.value, wanted[word], f"what follows `{word}`")
            )
        if word == "say":
            if self.routine.sort == "tactic":
                self.warn("what a tactic says is not shown", span, "say it in an action")
            return make(word, span, NOTHING, self.shown(node.value))
        if self.wanted:
            what = "a condition" if self.routine.sort == "condition" else f"`{self.routine.name}`"
            value = self.fitted(node.value, self.wanted, what)
        else:
            value = self.expression(node.value, self.routine.result)
        self.routine.result = self.common([make("", span, self.routine.result), value])
        return make(word, span, NOTHING, value)

    # Examples

    def do_Scripted(self, node: nodes.Scripted) -> Op:
        line = self.statement(node.statement)
        if self._placed("rolled", node.span):
            line.__dict__["rolls"] = node.rolls
        return line

    def do_Given(self, node: nodes.Given) -> Op:
        if not self._placed("given", node.span):
            return broken(node.span)
        name = nodes.Text(node.name.span, (node.name.text,))
        return self.do_Let(
            nodes.Let(node.span, node.name, None, nodes.Create(node.span, node.call, name))
        )

    def do_ExpectRefusal(self, node: nodes.ExpectRefusal) -> Op:
        self._placed("expect", node.span)
        can = self.on_Can(nodes.Can(node.span, node.call), None)
        if can.code != "can":
            return can
        # The refusal may come from an action that this one calls, or from a kind's `require`.
        actions = (can.ref, *self.program.actions.values())
        known = [constraint.name for action in actions for constraint in action.constraints]
        for name in node.by:
            if name.text not in (*known, *self.program.procedures, *self.program.kinds):
                self.report.unknown(f"there is no constraint `{name.text}`", name, known)
        return make("expect_refusal", node.span, NOTHING, can, ref=[name.text for name in node.by])

    def do_ExpectOutcome(self, node: nodes.ExpectOutcome) -> Op:
        self._placed("expect", node.span)
        verdict = node.verdict
        if verdict and verdict.value:
            wanted = self.fitted(verdict.value, PieceOf(self.program.side), "the winner")
        else:
            wanted = const("draw" if verdict else None, TEXT, node.span)
        return make("expect_outcome", node.span, NOTHING, wanted)
