"""Works out the values in a table's cells, which must not depend on the battle."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ...grammar import nodes
from ..program.types import (
    DICE,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    WHOLE,
    ListOf,
    Type,
    Words,
    is_number,
    join,
)
from ..values.dice import add_dice, make_dice
from ..values.fault import Fault
from ..values.numbers import divide, exact


def typed_number(value: Any) -> tuple[Any, Type]:
    return value, WHOLE if isinstance(value, int) else NUMBER


def fold_literal(node: nodes.Node, spelt: Callable[[str], str]) -> tuple[Any, Type]:
    match node:
        case nodes.Literal(value=bool() as truth):
            return truth, TRUTH
        case nodes.Literal(value=Fraction() as number):
            return typed_number(exact(number))
        case nodes.Literal(value=None):
            return "none", Words(("none",), declared=False)
        case nodes.Name():
            return spelt(node.text), Words((spelt(node.text),), declared=False)
        case nodes.Text() if all(isinstance(part, str) for part in node.parts):
            return "".join(map(str, node.parts)), TEXT
        case nodes.Dice():
            (count, left), (sides, right) = (
                fold_literal(n, spelt) for n in (node.count, node.sides)
            )
            if is_number(left) and is_number(right):
                return make_dice(count, sides), DICE
        case nodes.Operation():
            folded = [fold_literal(operand, spelt) for operand in node.operands]
            if result := _operate(node.operator, [v for v, _ in folded], [t for _, t in folded]):
                return result
    hint = "a cell holds a number, word, dice, text, or yes or no; a formula belongs in a `define`"
    raise Fault("a table cannot hold this", hint)


def _operate(operator: str, values: list[Any], types: list[Type]) -> tuple[Any, Type] | None:
    if operator == "list" and not any(isinstance(type_, ListOf) for type_ in types):
        item: Type | None = NOTHING
        for type_ in types:
            item = item and join(item, type_)
        return (tuple(values), ListOf(item)) if item else None
    if operator == "negate" and is_number(types[0]):
        return -values[0], types[0]
    if operator == "/" and all(map(is_number, types)) and values[1]:
        return typed_number(divide(*values))
    if operator == "+" and DICE in types and all(t == DICE or is_number(t) for t in types):
        return add_dice(*values), DICE
    if operator == "-" and types[0] == DICE and is_number(types[1]):
        return add_dice(values[0], -values[1]), DICE
    return None
