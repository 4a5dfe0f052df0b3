"""Keeps numbers, lists and texts within their limits, at as few places as will do."""

from ...values.plain import text_of
from ..program import tree
from ..program.effects import callees
from ..program.types import (
    DICE,
    TEXT,
    TRUTH,
    WHOLE,
    ListOf,
    PieceOf,
    RecordOf,
    Type,
    Words,
    is_number,
)
from ..program.walking import walk
from .operations import (
    NOTHING,
    After,
    Both,
    Do,
    Literal,
    Select,
    Step,
    Value,
    apply,
    do,
    held,
    on_wholes,
    when,
)
from .primitives import Primitive, Service
from .scope import Scope

_FREE_ITEMS = 32  # A list this short is handled for nothing.
_SHORT_TEXT = 3_000
_SHORT_LIST = 8
_SHORT_PART = 200
_WIDEST_NUMBER = 500
_WIDTHS: dict[Type, int] = {TRUTH: 3, TEXT: _SHORT_PART, DICE: 700}


# Numbers


def bounded(number: Value, type_: Type) -> Value:
    steps: list[Step] = []
    number = held(number, steps)
    top = number if type_ == WHOLE else apply(Primitive.NUMERATOR, number)
    steps.append(when(apply(Primitive.TOO_LARGE, top), do(Primitive.FAIL_TOO_LARGE)))
    return After(steps, number)


def _is_product(node: tree.Node) -> bool:
    products = (tree.Operator.MULTIPLY, tree.Operator.DIVIDE)
    return isinstance(node, tree.Binary) and node.operator in products


def grows_fast(node: tree.Binary) -> bool:
    """Sums and one small multiple grow slowly enough to be checked only where they are kept."""
    if not _is_product(node):
        return False
    for factor, other in ((node.left, node.right), (node.right, node.left)):
        if isinstance(factor, tree.Constant) and isinstance(factor.value, int):
            if abs(factor.value) < 100 and not any(map(_is_product, walk(other))):
                return False
    return True


def _may_grow(node: tree.Node) -> bool:
    if isinstance(node, tree.Binary) and is_number(node.type):
        small = any(isinstance(it, tree.Constant | tree.Roll) for it in (node.left, node.right))
        return node.operator is tree.Operator.MULTIPLY or not small
    return bool(callees(node))


def _is_checked(node: tree.Expression) -> bool:
    if isinstance(node, tree.Call) and len(node.routine.body) == 1:
        line = node.routine.body[0]
        return isinstance(line, tree.Return) and _is_checked(line.value)
    return isinstance(node, tree.Binary) and grows_fast(node)


def kept(scope: Scope, node: tree.Expression) -> Value:
    """The value of something that is going into a variable, a field or a list."""
    value = scope.value(node)
    if is_number(node.type) and not _is_checked(node) and any(map(_may_grow, walk(node))):
        return bounded(value, node.type)
    return value


def passed(scope: Scope, node: tree.Expression) -> Value:
    """The value of an argument, which can grow without end only by going from call to call."""
    if any(isinstance(it, tree.Call) for it in walk(node)):
        return kept(scope, node)
    return scope.value(node)


# Lists


def is_bulky(type_: Type) -> bool:
    """Whether its size is more than its length."""
    if isinstance(type_, RecordOf):
        return any(isinstance(it.declared, ListOf | RecordOf) for it in type_.record.stored)
    item = type_.item if isinstance(type_, ListOf) else None
    return isinstance(item, ListOf | RecordOf) or item == TEXT


def measured(items: Value, type_: Type) -> Value:
    """Pay for handling a list or a record, and keep it within the limit."""
    steps: list[Step] = []
    items = held(items, steps)
    if is_bulky(type_):
        steps.append(do(Service.WEIGH, items))
    elif isinstance(type_, ListOf):
        long = on_wholes(Primitive.MORE, apply(Primitive.LENGTH, items), Literal(_FREE_ITEMS))
        steps.append(when(long, do(Service.MEASURE, items)))
    return After(steps, items)


def handled(scope: Scope, node: tree.Expression) -> Value:
    """A list that is about to be gone through or stored. One that was just made is paid for."""
    made = isinstance(node, tree.Binary | tree.Range | tree.Update | tree.MakeRecord)
    weighed = isinstance(node, tree.MakeList | tree.Each) and is_bulky(node.type)
    return scope.value(node) if made or weighed else measured(scope.value(node), node.type)


# Text that is only for show


def _width(type_: Type) -> int:
    """The most characters in a value, if it is no more than a short text or a short list."""
    match type_:
        case Words():
            return max(map(len, type_.words))
        case PieceOf():
            return 100
        case RecordOf():
            return _SHORT_TEXT + 1
        case ListOf():
            return _SHORT_TEXT + 1 if is_bulky(type_) else _SHORT_LIST * (_width(type_.item) + 2)
    return _WIDTHS.get(type_, _WIDEST_NUMBER)


def _by_name(node: tree.Expression) -> tree.Expression:
    name = node.type.record.fields.get("name") if isinstance(node.type, RecordOf) else None
    return tree.ReadMember(node.span, name.type, node, name) if name and not name.derived else node


def shown(scope: Scope, node: tree.Expression, wanted: bool) -> Value:
    """What is said or asked, or the label of a roll.

    If it is not `wanted`, its parts must still be worked out, since they may roll or fail. A short
    one cannot reach any limit, so it is free, and is put together only if it is wanted.
    """
    parts = [_by_name(it) for it in (node.parts if isinstance(node, tree.JoinText) else (node,))]
    steps: list[Step] = []
    width = sum(
        len(text_of(it.value)) if isinstance(it, tree.Constant) else _width(it.type) for it in parts
    )
    varying = [it for it in parts if not isinstance(it, tree.Constant)]
    lengths = {it: _SHORT_LIST for it in varying if isinstance(it.type, ListOf)}
    lengths |= {it: _SHORT_PART for it in varying if it.type == TEXT}
    if width <= _SHORT_TEXT and not lengths and not wanted:
        return After([Do(scope.value(it)) for it in parts if scope.layout.effects.of(it)], NOTHING)
    mark = held(scope.mark(), steps)
    values = {part: held(scope.value(part), steps) for part in parts}
    text: Value = apply(Service.TEXT, *values.values())
    if width <= _SHORT_TEXT:
        short = apply(Service.SHORT_TEXT, *values.values()) if wanted else NOTHING
        tests = [
            on_wholes(Primitive.AT_MOST, apply(Primitive.LENGTH, values[part]), Literal(most))
            for part, most in lengths.items()
        ]
        text = Select(Both(tests), short, text) if tests else short
    return After(steps, scope.noted(node, text, mark) if isinstance(node, tree.JoinText) else text)
