"""Checks statements, and whole bodies."""

from __future__ import annotations

from collections.abc import Callable

from ...grammar import nodes
from ...grammar.diagnostics import a
from ...grammar.source import Span
from ..loading.overlay import Report, find
from . import types
from .calls import BUILTINS
from .facts import Facts, facts_from, path_of, present, unnarrowed
from .kinds import limited_list
from .program import Local, Op, Routine, broken, const
from .rolls import Rolls
from .scope import SORTS, Context
from .types import BROKEN, NOTHING, TEXT, TRUTH, ListOf, PieceOf, Type, describe

ENDINGS = ("return", "stop", "victory", "draw")
_BELONGS_IN = {
    "return": ("define", "derived", "default", "condition", "formula"),
    "stop": ("action", "step", "trigger", "tactic", "constraint", "outcome"),
    "victory": ("outcome",),
    "draw": ("outcome",),
    "say": ("action", "step", "trigger", "define", "tactic", "example"),
    "require": ("constraint", "action", "step", "require"),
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
            op.ref = any(it.span.start >= op.span.end and path_of(it) in facts for it in narrowings)


class Statements(Rolls):
    """A variable's type is the join of all it is given, so a body is checked until that settles."""

    def __init__(self, context: Context, routine: Routine) -> None:
        super().__init__(context, routine)
        self.wanted: Type | None = None
        self.widened: dict[Span, Type] = {}
        self.elastic: set[Local] = set()

    def check(self, build: Callable[[], tuple[Op, ...]], report: Report | None = None) -> None:
        routine, final = self.routine, report or self.report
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
            return Op("line", node.span, NOTHING, op, ref=())
        return op

    def block(self, block: nodes.Block, span: Span, facts: Facts | None = None) -> Op:
        with self.nested(facts):
            return Op("block", span, NOTHING, *self.statements(block))

    def _placed(self, word: str, span: Span) -> bool:
        sort = self.routine.sort
        if sort not in _BELONGS_IN[word]:
            hints = {"return": "write `stop` to leave early", "stop": "end it with `return`"}
            hint = hints.get(word, f"it belongs in {a(_BELONGS_IN[word][0])}")
            if (sort, word) == ("outcome", "return"):
                hint = "write `victory SIDE`, or `draw`"
            self.error(f"{SORTS.get(sort, a(sort))} cannot use `{word}`", span, hint)
        return sort in _BELONGS_IN[word]

    # Variables and fields

    def do_Let(self, node: nodes.Let) -> Op:
        if old := self.variables.get(node.name.text):
            title, hint = f"there is already a `{old.name}` here", "leave out `let` to change it"
            self.report.clash(title, node.name.span, hint, old.span, "it starts here")
        if node.type:
            type_ = self.context.kinds.resolve(node.type)
            value = self.fitted(node.value, type_, f"`{node.name.text}`")
        else:
            value = self.expression(node.value, self.widened.get(node.name.span))
            type_ = types.join(value.type, self.widened.get(node.name.span, NOTHING)) or value.type
        local = self.declare(node.name, type_)
        if not node.type:
            self.elastic.add(local)
        self._note_present(Op("local", node.span, type_, ref=local), value)
        return Op("let", node.span, NOTHING, value, ref=local)

    def _note_present(self, target: Op, value: Op) -> None:
        if isinstance(value.type, PieceOf) and not value.type.optional:
            self.facts.update(present(target))

    def do_Assign(self, node: nodes.Assign) -> Op:
        if self._lacks_let(node):
            assert isinstance(node.target, nodes.Name)
            return self.do_Let(nodes.Let(node.span, node.target, None, node.value))
        target = unnarrowed(self.expression(node.target))
        if target.code not in ("local", "field"):
            value = self.expression(node.value, target.type)
            return broken(node.span, self._cannot_assign(target), value)
        if target.code == "local":
            op = self._assign_local(node, target.ref, self._new_value(node, target))
            target.type = target.ref.type
        else:
            old = Op("old", target.span, target.type, ref=target.ref)
            op = self._store(node, target, self._new_value(node, old))
        if op.args:
            self._note_present(target, op.args[-1])
        return op

    def _lacks_let(self, node: nodes.Assign) -> bool:
        """Report `n = 3` with no `n` in sight once, and not at every later use of `n`."""
        target = node.target
        if node.operator != "=" or not isinstance(target, nodes.Name):
            return False
        name = target.text
        if self.names_a_value(name) or name.lower() in map(str.lower, ("battle", *self.variables)):
            return False
        hint = self.found_elsewhere(name) or f"to start a variable, write `let {name} = ...`"
        self.report.unknown(f"there is no variable `{name}` here", target, self.variables, hint)
        return True

    def _store(self, node: nodes.Assign, target: Op, value: Op) -> Op:
        self.may_change("change a field", node.span)
        field = target.ref
        if field.name == "name":
            return self.error("a name cannot change", target.span, "`copy` makes a piece anew")
        self.forget(field.name)
        value = self.fit(value, field.declared, f"`{field.name}`")
        return Op("store", node.span, NOTHING, target.args[0], value, ref=field)

    def _cannot_assign(self, target: Op) -> Op:
        if target.code == "derived":
            title = f"`{target.ref.name}` is derived, so it cannot be changed"
            self.report.clash(
                title, target.span, "change what it derives from", target.ref.span, "its formula"
            )
        elif target.code == "index":
            hint = "use `add` and `remove`, or build a new list with `[... for ...]`"
            self.error("one item of a list cannot be changed", target.span, hint)
        elif target.type != BROKEN:
            self.error(
                "only a variable or a field can be changed",
                target.span,
                "start a variable with `let`",
            )
        return broken(target.span)

    def _new_value(self, node: nodes.Assign, old: Op) -> Op:
        if node.operator == "=":
            return self.expression(node.value, old.type)
        if node.operator not in ("add", "remove"):
            return self.arithmetic(node.operator, node, old, self.expression(node.value, old.type))
        if not isinstance(old.type, ListOf):
            title = f"`{node.operator}` works on a list, and this is {describe(old.type)}"
            return (
                broken(old.span)
                if old.type == BROKEN
                else self.error(title, old.span, "use `+=` or `-=` for a number")
            )
        item = self.expression(node.value, old.type.item)
        if node.operator == "remove":
            item = unnarrowed(item)
            self.common([Op("", old.span, old.type.item), item])
            return Op("without", node.span, old.type, old, item)
        if old.ref not in self.elastic:
            item = self.fit(item, old.type.item, "what is added")
        more = Op("list", item.span, limited_list(item.type, node, self.report), item)
        return self.arithmetic("+", node, old, more)

    def _assign_local(self, node: nodes.Assign, local: Local, value: Op) -> Op:
        if local.name == "self":
            return self.error("`self` cannot change", node.span)
        local.reassigned = True
        self.forget(local)
        wider = types.join(local.type, value.type) if local in self.elastic else None
        if wider and wider not in (local.type, BROKEN):
            local.type = self.widened[local.span] = wider
        return Op(
            "assign", node.span, NOTHING, self.fit(value, local.type, f"`{local.name}`"), ref=local
        )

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
                parts.append(Op("block", node.span, NOTHING, *self.statements(body)))
                if not always_ends(parts[-1].args):
                    survivors.append(self.facts)
        for path, type_ in survivors[0].items() if survivors else ():
            if all(facts.get(path) == type_ for facts in survivors):
                self.facts[path] = type_
        return Op("if", node.span, NOTHING, *parts)

    def do_For(self, node: nodes.For) -> Op:
        with self.nested():
            selection = self.selection(node.selection)
            self.loops += 1
            body = self.block(node.body, node.span)
            self.loops -= 1
        return Op("for", node.span, NOTHING, selection, body)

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
            call = Op("call", node.span, NOTHING, *self.arguments(node, routine), ref=routine)
        elif name in ("say", "discard", "victory") and len(node.arguments) == 1:
            return self.do_Simple(nodes.Simple(node.span, name, node.arguments[0].value))
        elif find(program.defines, name) or find(program.tables, name) or name in BUILTINS:
            return self.error(f"the value of `{name}` is not used", node.span, "keep it with `let`")
        else:
            self.report.unknown(
                f"there is no action or step `{name}`", node.name, program.procedures
            )
            return self.unchecked(node)
        return Op("do", node.span, NOTHING, call)

    def do_Copy(self, node: nodes.Copy | nodes.Create) -> Op:
        piece = self.expression(node)
        return Op("let", node.span, NOTHING, piece, ref=Local("new piece", piece.type, node.span))

    do_Create = do_Copy

    def do_Require(self, node: nodes.Require) -> Op:
        self._placed("require", node.span)
        test = self.test(node.condition)
        needed = const(
            f"It requires that {' '.join(node.condition.span.text.split())}.", TEXT, node.span
        )
        with self.nested(facts_from(test, False)):
            message = self.expression(node.message) if node.message else needed
        self.facts.update(facts_from(test, True))
        return Op("require", node.span, NOTHING, test, message, ref=False)

    def do_Simple(self, node: nodes.Simple) -> Op:
        word, span = node.word, node.span
        if word == "discard":
            self.may_change("discard a piece", span)
        elif not self._placed(word, span):
            return Op("stop", span) if word in ENDINGS else broken(span)
        if node.value is None:
            return Op(word, span)
        wanted: dict[str, Type] = {
            "discard": PieceOf(self.program.piece),
            "victory": PieceOf(self.program.side),
            "expect": TRUTH,
        }
        if word in wanted:
            return Op(
                word, span, NOTHING, self.fitted(node.value, wanted[word], f"what follows `{word}`")
            )
        if word == "say":
            if self.routine.sort == "tactic":
                self.warn("what a tactic says is not shown", span, "say it in an action")
            return Op(word, span, NOTHING, self.shown(node.value))
        if self.wanted:
            what = "a condition" if self.routine.sort == "condition" else f"`{self.routine.name}`"
            value = self.fitted(node.value, self.wanted, what)
        else:
            value = self.expression(node.value, self.routine.result)
        self.routine.result = self.common([Op("", span, self.routine.result), value])
        return Op(word, span, NOTHING, value)

    # Examples

    def do_Scripted(self, node: nodes.Scripted) -> Op:
        line = self.statement(node.statement)
        if self._placed("rolled", node.span):
            line.ref = node.rolls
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
        return Op("expect_refusal", node.span, NOTHING, can, ref=[name.text for name in node.by])

    def do_ExpectOutcome(self, node: nodes.ExpectOutcome) -> Op:
        self._placed("expect", node.span)
        verdict = node.verdict
        if verdict and verdict.value:
            wanted = self.fitted(verdict.value, PieceOf(self.program.side), "the winner")
        else:
            wanted = const("draw" if verdict else None, TEXT, node.span)
        return Op("expect_outcome", node.span, NOTHING, wanted)
