"""Checks `let`, and every change to a variable or a field."""

from __future__ import annotations

from ...grammar import nodes
from ...grammar.source import Span
from ..program import types
from ..program.declarations import Local, Routine
from ..program.legacy import Op, broken, make
from ..program.types import BROKEN, NOTHING, ListOf, PieceOf, Type, describe
from .facts import present, unnarrowed
from .kinds import limited_list
from .rolls import Rolls
from .scope import Context


class Assignments(Rolls):
    """An `elastic` variable has no written type; `widened` holds what it has been given so far."""

    def __init__(self, context: Context, routine: Routine) -> None:
        super().__init__(context, routine)
        self.widened: dict[Span, Type] = {}
        self.elastic: set[Local] = set()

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
        self._note_present(make("local", node.span, type_, ref=local), value)
        return make("let", node.span, NOTHING, value, ref=local)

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
            target.__dict__["type"] = target.ref.type
        else:
            old = make("old", target.span, target.type, ref=target.ref)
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
        return make("store", node.span, NOTHING, target.args[0], value, ref=field)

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
            self.common([make("", old.span, old.type.item), item])
            return make("without", node.span, old.type, old, item)
        if old.ref not in self.elastic:
            item = self.fit(item, old.type.item, "what is added")
        more = make("list", item.span, limited_list(item.type, node, self.report), item)
        return self.arithmetic("+", node, old, more)

    def _assign_local(self, node: nodes.Assign, local: Local, value: Op) -> Op:
        if local.name == "self":
            return self.error("`self` cannot change", node.span)
        local.reassigned = True
        self.forget(local)
        wider = types.join(local.type, value.type) if local in self.elastic else None
        if wider and wider not in (local.type, BROKEN):
            local.type = self.widened[local.span] = wider
        return make(
            "assign", node.span, NOTHING, self.fit(value, local.type, f"`{local.name}`"), ref=local
        )
