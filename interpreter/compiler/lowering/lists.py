"""Lowers lists, and the built-ins that work on them."""

from __future__ import annotations

from ..program import tree
from ..program.builtins import Builtin
from ..program.types import ListOf, PieceOf, Type, holds_dice
from . import loops
from .limit_checks import bounded, handled, is_bulky, kept, measured
from .operations import (
    After,
    Bind,
    Break,
    Literal,
    Step,
    Value,
    Variable,
    apply,
    do,
    held,
    unless,
    when,
)
from .primitives import Primitive
from .scope import Scope
from pennon.grammar.editions import Edition


def _weighed(items: Value, node: tree.Expression) -> Value:
    return measured(items, node.type) if is_bulky(node.type) else items


def make_list(scope: Scope, node: tree.MakeList) -> Value:
    return _weighed(apply(Primitive.MAKE_LIST, *(kept(scope, it) for it in node.items)), node)


def compares_dice(type_: Type, edition: Edition) -> bool:
    """Dice keep the order that they were written in, for rolling, but are equal in any order."""
    return edition > Edition.RELEASE_1 and holds_dice(type_)


def is_among(item: Value, items: Value) -> Value:
    """`CONTAINS`, for an item that holds dice."""
    steps: list[Step] = []
    item, items = held(item, steps), held(items, steps)
    return After(steps, apply(Primitive.CONTAINS, apply(Primitive.ALIKE, item, items), items))


def contains(scope: Scope, node: tree.Contains) -> Value:
    item = scope.value(node.item)
    written_out = isinstance(node.items, tree.MakeList)
    items = scope.value(node.items) if written_out else handled(scope, node.items)
    if compares_dice(node.item.type, node.edition):
        return is_among(item, items)
    return apply(Primitive.CONTAINS, item, items)


def without(scope: Scope, node: tree.Without) -> Value:
    steps: list[Step] = []
    items, item = (held(scope.value(it), steps) for it in (node.items, node.item))
    if compares_dice(node.item.type, node.edition):
        item = apply(Primitive.ALIKE, item, items)
    return After(steps, apply(Primitive.WITHOUT, measured(items, node.type), item))


def _item_work(scope: Scope, node: tree.Each) -> int:
    return scope.layout.costs.of([node.item], scope.in_tactic)


def each(scope: Scope, node: tree.Each) -> Value:
    items = Variable()
    loop = loops.each_once_picked if node.selection.keys else loops.each_in_turn
    body = [do(Primitive.APPEND, items, kept(scope, node.item))]
    steps = loop(scope, node.selection, body, _item_work(scope, node))
    start = Bind(items, apply(Primitive.START_LIST))
    return _weighed(After([start, *steps], apply(Primitive.FINISH, items)), node)


def any_or_all(scope: Scope, node: tree.CallBuiltin) -> Value:
    (items,), wanted = node.arguments, node.builtin is Builtin.ANY
    if not (isinstance(items, tree.Each) and scope.layout.effects.is_quiet(items)):
        return apply(Primitive.ANY if wanted else Primitive.ALL, handled(scope, items))
    result = Variable()
    found = (when if wanted else unless)(
        scope.value(items.item), Bind(result, Literal(wanted)), Break()
    )
    search = loops.each_in_turn(scope, items.selection, [found], _item_work(scope, items))
    return After([Bind(result, Literal(not wanted)), *search], result)


def not_empty(items: Value, builtin: Builtin) -> Value:
    steps: list[Step] = []
    items = held(items, steps)
    fail = do(Primitive.FAIL_EMPTY, Literal(builtin))
    return After([*steps, unless(apply(Primitive.HAS_ITEMS, items), fail)], items)


def first(scope: Scope, items: tree.Expression) -> Value:
    if not (isinstance(items, tree.Each) and scope.layout.effects.is_quiet(items)):
        return apply(Primitive.PART, not_empty(scope.value(items), Builtin.FIRST), Literal(0))
    steps, found = loops.find_first(scope, items.selection, _item_work(scope, items))
    fail = do(Primitive.FAIL_EMPTY, Literal(Builtin.FIRST))
    return After([*steps, unless(found, fail)], scope.value(items.item))


def in_order(scope: Scope, items: tree.Expression) -> Value:
    pieces = isinstance(items.type, ListOf) and isinstance(items.type.item, PieceOf)
    return apply(Primitive.IN_FILE_ORDER if pieces else Primitive.SORTED, handled(scope, items))


def total(scope: Scope, node: tree.CallBuiltin) -> Value:
    return bounded(apply(Primitive.SUM, handled(scope, node.arguments[0])), node.type)
