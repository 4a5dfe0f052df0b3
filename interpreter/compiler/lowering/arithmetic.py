"""Lowers sums and comparisons."""

from ..program import tree
from ..program.tree import Operator, Relation
from ..program.types import DICE, NUMBER, WHOLE, ListOf, PieceOf, RecordOf
from .limit_checks import bounded, grows_fast, handled, measured
from .lists import compares_dice, is_among
from .operations import Apply, Value, apply, on_wholes
from .primitives import Primitive
from .scope import Scope

_OPERATORS = {
    Operator.ADD: Primitive.ADD,
    Operator.SUBTRACT: Primitive.SUBTRACT,
    Operator.MULTIPLY: Primitive.MULTIPLY,
    Operator.DIVIDE: Primitive.DIVIDE,
    Operator.REMAINDER: Primitive.REMAINDER,
}
_RELATIONS = {
    Relation.EQUAL: Primitive.EQUAL,
    Relation.UNEQUAL: Primitive.UNEQUAL,
    Relation.LESS: Primitive.LESS,
    Relation.AT_MOST: Primitive.AT_MOST,
    Relation.MORE: Primitive.MORE,
    Relation.AT_LEAST: Primitive.AT_LEAST,
}


def _are_whole(*operands: tree.Expression) -> bool:
    return all(it.type == WHOLE for it in operands)


def binary(scope: Scope, node: tree.Binary) -> Value:
    left, right = scope.value(node.left), scope.value(node.right)
    if node.type == DICE:
        subtracts = node.operator is Operator.SUBTRACT
        return apply(
            Primitive.ADD_DICE, left, apply(Primitive.NEGATE, right) if subtracts else right
        )
    if isinstance(node.type, ListOf):
        return measured(apply(Primitive.JOIN, left, right), node.type)
    result = Apply(_OPERATORS[node.operator], (left, right), _are_whole(node.left, node.right))
    return bounded(result, node.type) if grows_fast(node) else result


def compare(scope: Scope, node: tree.Compare) -> Value:
    is_large = isinstance(node.left.type, ListOf | RecordOf)
    left = handled(scope, node.left) if is_large else scope.value(node.left)
    right = scope.value(node.right)
    is_empty = isinstance(node.right, tree.MakeList) and not node.right.items
    if is_empty and not scope.traced and node.relation in (Relation.EQUAL, Relation.UNEQUAL):
        has_items = apply(Primitive.HAS_ITEMS, left)
        return apply(Primitive.NOT, has_items) if node.relation is Relation.EQUAL else has_items
    if isinstance(node.left.type, PieceOf) or isinstance(node.right.type, PieceOf):
        same = node.relation is Relation.EQUAL
        return apply(Primitive.SAME if same else Primitive.NOT_SAME, left, right)
    if compares_dice(node.left.type, node.edition):
        equal = is_among(left, apply(Primitive.MAKE_LIST, right))
        return equal if node.relation is Relation.EQUAL else apply(Primitive.NOT, equal)
    if node.left.type == NUMBER and isinstance(node.right, tree.Constant):
        if node.right.value == 0:
            sign = apply(Primitive.NUMERATOR, left)
            return on_wholes(_RELATIONS[node.relation], sign, right)
    return Apply(_RELATIONS[node.relation], (left, right), _are_whole(node.left, node.right))
