"""Lowers lists."""

from ..program import tree
from ..program.types import Type, holds_dice
from . import loops
from .limit_checks import handled, is_bulky, kept, measured
from .operations import After, Bind, Step, Value, Variable, apply, do, held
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


def item_work(scope: Scope, node: tree.Each) -> int:
    return scope.layout.costs.of([node.item], scope.in_tactic)


def each(scope: Scope, node: tree.Each) -> Value:
    items = Variable()
    loop = loops.each_once_picked if node.selection.keys else loops.each_in_turn
    body = [do(Primitive.APPEND, items, kept(scope, node.item))]
    steps = loop(scope, node.selection, body, item_work(scope, node))
    start = Bind(items, apply(Primitive.START_LIST))
    return _weighed(After([start, *steps], apply(Primitive.FINISH, items)), node)
