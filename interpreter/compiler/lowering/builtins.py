"""Lowers calls of built-ins."""

from functools import reduce
from typing import assert_never

from ..program import tree
from ..program.builtins import Builtin
from ..program.tree import Operator
from ..program.types import WHOLE, ListOf, PieceOf, Words
from . import boards, lists, loops
from .limit_checks import bounded, handled
from .operations import (
    After,
    Apply,
    Bind,
    Break,
    Literal,
    Select,
    Step,
    Value,
    Variable,
    apply,
    do,
    held,
    on_wholes,
    unless,
    when,
)
from .primitives import Primitive
from .scope import Scope


def lower(scope: Scope, node: tree.CallBuiltin) -> Value:
    if shortcut := _shortcut(scope, node):
        return shortcut
    values = [_argument(scope, node.builtin, it) for it in node.arguments]
    match node.builtin:
        case Builtin.FLOOR:
            return apply(Primitive.FLOOR, *values)
        case Builtin.CEIL:
            return apply(Primitive.CEIL, *values)
        case Builtin.ROUND:
            return apply(Primitive.ROUND, *values)
        case Builtin.ABS:
            return apply(Primitive.ABS, *values)
        case Builtin.MIN:
            return _extreme(node, values, Primitive.LESS, Primitive.LOWEST)
        case Builtin.MAX:
            return _extreme(node, values, Primitive.MORE, Primitive.HIGHEST)
        case Builtin.SUM:
            return bounded(apply(Primitive.SUM, *values), node.type)
        case Builtin.LENGTH:
            return apply(Primitive.LENGTH, *values)
        case Builtin.FIRST:
            return apply(Primitive.PART, *values, Literal(0))
        case Builtin.LAST:
            return apply(Primitive.LAST, *values)
        case Builtin.ANY:
            return apply(Primitive.ANY, *values)
        case Builtin.ALL:
            return apply(Primitive.ALL, *values)
        case Builtin.SORTED:
            are_pieces = isinstance(node.type, ListOf) and isinstance(node.type.item, PieceOf)
            return apply(Primitive.IN_FILE_ORDER if are_pieces else Primitive.SORTED, *values)
        case Builtin.REVERSED:
            return apply(Primitive.REVERSED, *values)
        case Builtin.TIMES:
            return apply(Primitive.REPEAT_DICE, *values)
        case Builtin.AVERAGE:
            return apply(Primitive.AVERAGE, *values)
        case Builtin.DISTANCE:
            return boards.distance(scope, *values)
        case Builtin.BEARING:
            return boards.bearing(*values)
        case Builtin.FOLLOWING:
            assert isinstance(node.type, Words)
            words = node.type.words
            position = apply(Primitive.POSITION, Literal(words), *values)
            return apply(Primitive.PART, Literal((*words[1:], words[0])), position)
        case _:
            assert_never(node.builtin)


def _shortcut(scope: Scope, node: tree.CallBuiltin) -> Value | None:
    """For a call whose argument need not be worked out whole."""
    builtin, is_quiet = node.builtin, scope.layout.effects.is_quiet
    match builtin, node.arguments:
        case Builtin.FLOOR | Builtin.CEIL, [tree.Binary(operator=Operator.DIVIDE) as division]:
            return _rounded_quotient(scope, division, up=builtin is Builtin.CEIL)
        case Builtin.ANY | Builtin.ALL, [tree.Each() as each] if is_quiet(each):
            return _search(scope, each, wanted=builtin is Builtin.ANY)
        case Builtin.FIRST, [tree.Each() as each] if is_quiet(each):
            steps, found = loops.find_first(scope, each.selection, lists.item_work(scope, each))
            return After([*steps, unless(found, _fail_empty(builtin))], scope.value(each.item))
    return None


def _argument(scope: Scope, builtin: Builtin, node: tree.Expression) -> Value:
    if not isinstance(node.type, ListOf):
        return scope.value(node)
    items = handled(scope, node) if builtin.spec.scans else scope.value(node)
    if not builtin.spec.needs_item:
        return items
    steps: list[Step] = []
    items = held(items, steps)
    return After([*steps, unless(apply(Primitive.HAS_ITEMS, items), _fail_empty(builtin))], items)


def _fail_empty(builtin: Builtin) -> Step:
    return do(Primitive.FAIL_EMPTY, Literal(str(builtin)))


def _search(scope: Scope, each: tree.Each, wanted: bool) -> Value:
    """`any` or `all`, which stops at the first item that settles it."""
    result = Variable()
    settle = Bind(result, Literal(wanted)), Break()
    found = (when if wanted else unless)(scope.value(each.item), *settle)
    search = loops.each_in_turn(scope, each.selection, [found], lists.item_work(scope, each))
    return After([Bind(result, Literal(not wanted)), *search], result)


def _extreme(
    node: tree.CallBuiltin, values: list[Value], beats: Primitive, of_list: Primitive
) -> Value:
    """`min` or `max`, of a list or of several numbers."""
    if len(values) == 1:
        return apply(of_list, *values)
    if len(values) > 2:
        return apply(of_list, apply(Primitive.MAKE_LIST, *values))
    steps: list[Step] = []
    left, right = (held(number, steps) for number in values)
    test = Apply(beats, (left, right), all(it.type == WHOLE for it in node.arguments))
    return After(steps, Select(test, left, right))


def _rounded_quotient(scope: Scope, node: tree.Binary, up: bool) -> Value:
    """Dividing and rounding at once need never make a fraction."""
    if scope.traced:
        quotient = apply(Primitive.QUOTIENT, *scope.values((node.left, node.right)))
        rounding = Primitive.CEIL if up else Primitive.FLOOR
        result: Value = apply(rounding, scope.noted(node, quotient))
    else:
        result = _whole_quotient(scope, node, up)
    return result if node.right.type == WHOLE else bounded(result, WHOLE)


def _whole_quotient(scope: Scope, node: tree.Binary, up: bool) -> Value:
    steps: list[Step] = []
    tops: list[Value] = []
    bottoms: list[Value] = []
    for operand, same, other in ((node.left, tops, bottoms), (node.right, bottoms, tops)):
        value = held(scope.value(operand), steps)
        if operand.type == WHOLE:
            same.append(value)
        else:
            same.append(apply(Primitive.NUMERATOR, value))
            other.append(apply(Primitive.DENOMINATOR, value))
    top, bottom = (reduce(_product, factors) for factors in (tops, bottoms))
    if not up:
        return After(steps, apply(Primitive.FLOOR_DIVIDE, top, bottom))
    below = apply(Primitive.FLOOR_DIVIDE, apply(Primitive.NEGATE, top), bottom)
    return After(steps, apply(Primitive.NEGATE, below))


def _product(left: Value, right: Value) -> Value:
    return on_wholes(Primitive.MULTIPLY, left, right)
