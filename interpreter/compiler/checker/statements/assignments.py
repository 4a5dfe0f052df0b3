"""Checks `let`, and every change to a variable, a field, or a part of one."""

from typing import assert_never

from ...program import tree, types
from ...program.declarations import Field, Local
from ...program.sequence import READABLE
from ...program.tree import Expression, Operator, Statement
from ...program.types import BROKEN, NOTHING, ListOf, Type, describe
from ...program.walking import unnarrowed
from ..coercion import common_type, fit, fitted
from ..expressions.names import found_elsewhere, names_a_value
from ..expressions.operators import combine
from ..narrowing import is_one_piece, present
from ..scope import Scope, broken
from ..type_names import list_of, resolve
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.nodes import Change

Path = tuple[Expression | Field, ...]


def check_let(scope: Scope, node: nodes.Let) -> Statement:
    name = node.name
    if old := scope.variables.get(name.text):
        title, hint = f"there is already a `{old.name}` here", "leave out `let` to change it"
        scope.report.clash(Code.DUPLICATE, title, name.span, hint, old.span, "it starts here")
    if node.type:
        type_ = resolve(node.type, scope.program, scope.report)
        value = fitted(scope, node.value, type_, f"`{name.text}`")
    else:
        given_later = scope.widened.get(name.span)
        value = scope.expression(node.value, given_later)
        type_ = types.join(value.type, given_later or NOTHING) or value.type
    local = scope.declare(name, type_)
    if not node.type:
        scope.elastic.add(local)
    if isinstance(value, tree.Roll) or (isinstance(value, tree.Call) and types.is_number(type_)):
        scope.holding_rolls.add(local)
    _note_present(scope, tree.ReadLocal(node.span, type_, local), value)
    return tree.Let(node.span, local, value)


def check_assignment(scope: Scope, node: nodes.Assign) -> Statement:
    if isinstance(node.target, nodes.Name) and _lacks_let(scope, node.target, node.operator):
        # It is declared all the same, so that its later uses are not mistakes too.
        _report_no_variable(scope, node.target)
        return check_let(scope, nodes.Let(node.span, node.target, None, node.value))
    target = unnarrowed(scope.expression(node.target))
    if isinstance(target, tree.ReadLocal):
        return _assign(scope, node, target)
    if isinstance(target, tree.ReadField) and target.field.name in READABLE:
        title, hint = "only the sequence moves the turn on", "`done` ends the present phase"
        return scope.error(Code.MISPLACED, title, node.span, hint)
    whole, path = _whole_and_path(target)
    if isinstance(whole, tree.ReadField) and whole.field.built_in:
        if types.is_place(whole.owner.type):
            title = f"the `{whole.field.name}` of a place cannot be changed"
            hint = "move a piece, or give `kind place` a field of your own"
            return scope.error(Code.MISPLACED, title, whole.span, hint)
    if isinstance(target, tree.ReadField):
        return _store(scope, node, target)
    if isinstance(whole, tree.ReadLocal | tree.ReadField):
        return _change_part(scope, node, whole, path, target)
    value = scope.expression(node.value, target.type)
    _report_unchangeable(scope, whole)
    return broken(node.span, value)


def _whole_and_path(target: Expression) -> tuple[Expression, Path]:
    """`u.weapons[1].count` is the path `[1].count` within `u.weapons`."""
    match target:
        case tree.Index():
            whole, path = _whole_and_path(target.items)
            return whole, (*path, target.position)
        case tree.ReadMember() if not target.field.derived:
            whole, path = _whole_and_path(target.record)
            return whole, (*path, target.field)
    return target, ()


def _change_part(
    scope: Scope,
    node: nodes.Assign,
    whole: tree.ReadLocal | tree.ReadField,
    path: Path,
    part: Expression,
) -> Statement:
    in_a_record = any(isinstance(step, Field) for step in path)
    elastic = isinstance(whole, tree.ReadLocal) and whole.local in scope.elastic and not in_a_record
    value, wanted = _new_value(scope, node, tree.OldPart(part.span, part.type), elastic), part.type
    if isinstance(whole, tree.ReadLocal) and elastic:
        wanted = _widened_item(scope, whole.local, len(path), value.type) or wanted
    value = fit(scope, value, wanted, f"`{part.span.one_line}`")
    if isinstance(whole, tree.ReadField):
        scope.may_change("change a field", node.span)
        old = tree.OldValue(whole.span, whole.type, whole.field)
        changed = tree.Update(node.span, whole.type, old, path, value)
        return tree.Store(node.span, whole.owner, whole.field, changed)
    if whole.local.name == "self":
        return scope.error(Code.MISPLACED, "`self` cannot change", node.span, "copy it with `let`")
    whole.local.reassigned = True
    return tree.Assign(
        node.span, whole.local, tree.Update(node.span, whole.type, whole, path, value)
    )


def _widened_item(scope: Scope, local: Local, depth: int, item: Type) -> Type | None:
    """A list with no written type makes room for a new item. Gives the type that then fits."""
    holder = item
    for _ in range(depth):
        holder = ListOf(holder)
    return item if _widen(scope, local, holder) else None


def _widen(scope: Scope, local: Local, given: Type) -> bool:
    wider = types.join(local.type, given) if local in scope.elastic else None
    if wider is None or wider in (local.type, BROKEN):
        return False
    local.type = scope.widened[local.span] = wider
    return True


def _note_present(scope: Scope, target: Expression, value: Expression) -> None:
    if is_one_piece(value.type):
        scope.learn(present(target))


def _lacks_let(scope: Scope, target: nodes.Name, change: Change) -> bool:
    if change != Change.SET or names_a_value(scope, target.text):
        return False
    return target.text.lower() not in map(str.lower, ("battle", *scope.variables))


def _report_no_variable(scope: Scope, name: nodes.Name) -> None:
    advice = found_elsewhere(scope, name.text)
    hint = advice.hint if advice else f"to start a variable, write `let {name.text} = ...`"
    scope.report.unknown(f"there is no variable `{name.text}` here", name, scope.variables, hint)


def _assign(scope: Scope, node: nodes.Assign, target: tree.ReadLocal) -> Statement:
    local, value = target.local, _new_value(scope, node, target, target.local in scope.elastic)
    if local.name == "self":
        return scope.error(Code.MISPLACED, "`self` cannot change", node.span)
    local.reassigned = True
    scope.forget(local)
    _widen(scope, local, value.type)
    value = fit(scope, value, local.type, f"`{local.name}`")
    _note_present(scope, tree.ReadLocal(target.span, local.type, local), value)
    return tree.Assign(node.span, local, value)


def _store(scope: Scope, node: nodes.Assign, target: tree.ReadField) -> Statement:
    field = target.field
    value = _new_value(scope, node, tree.OldValue(target.span, target.type, field), elastic=False)
    scope.may_change("change a field", node.span)
    if field.name == "name":
        hint = "`copy` makes a piece anew"
        return scope.error(Code.MISPLACED, "a name cannot change", target.span, hint)
    scope.forget(field.name)
    value = fit(scope, value, field.declared, f"`{field.name}`")
    _note_present(scope, target, value)
    return tree.Store(node.span, target.owner, field, value)


def _report_unchangeable(scope: Scope, target: Expression) -> None:
    if isinstance(target, tree.ReadDerived | tree.ReadMember):
        field, hint = target.field, "change what it derives from"
        title = f"`{field.name}` is derived, so it cannot be changed"
        scope.report.clash(Code.MISPLACED, title, target.span, hint, field.span, "its formula")
    elif isinstance(target, tree.CallBuiltin) and isinstance(target.type, types.RecordOf):
        hint = "give the record's place in its list, as in `weapons[1]`"
        scope.error(Code.MISPLACED, "this is a copy, so a change would be lost", target.span, hint)
    elif target.type != BROKEN:
        title = "only a variable or a field can be changed"
        scope.error(Code.MISPLACED, title, target.span, "start a variable with `let`")


def _new_value(scope: Scope, node: nodes.Assign, old: Expression, elastic: bool) -> Expression:
    """An `elastic` list has no written type, and takes on that of what is added."""
    match node.operator:
        case Change.SET:
            return scope.expression(node.value, old.type)
        case Change.INCREASE | Change.DECREASE | Change.MULTIPLY | Change.DIVIDE:
            amount = scope.expression(node.value, old.type)
            return combine(scope, Operator(node.operator), node.span, old, amount)
        case Change.ADD_ITEM | Change.REMOVE_ITEM:
            return _changed_list(scope, node, old, elastic)
        case _:
            assert_never(node.operator)


def _changed_list(scope: Scope, node: nodes.Assign, old: Expression, elastic: bool) -> Expression:
    if old.type == BROKEN:
        return broken(old.span)
    if not isinstance(old.type, ListOf):
        title = f"`{node.operator}` works on a list, and this is {describe(old.type)}"
        return scope.error(Code.WRONG_TYPE, title, old.span, "use `+=` or `-=` for a number")
    item = scope.expression(node.value, old.type.item)
    if node.operator == Change.REMOVE_ITEM:
        item = unnarrowed(item)
        common_type(scope, [item], so_far=old.type.item)
        return tree.Without(node.span, old.type, old, item, scope.report.edition_at(node.span))
    if not elastic:
        item = fit(scope, item, old.type.item, "what is added")
    more = tree.MakeList(item.span, list_of(item.type, node.span, scope.report), (item,))
    return combine(scope, Operator.ADD, node.span, old, more)
