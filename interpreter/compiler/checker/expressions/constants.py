"""Values that are known at load: those written out in rules, and in the cells of tables."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeVar

from ....values.dice import Dice, add_dice, fixed_dice, make_dice
from ....values.fault import Fault
from ....values.numbers import Number, Ratio, divide, exact
from ...program.tree import Constant, Expression
from ...program.types import DICE, NOTHING, NUMBER, TEXT, TRUTH, WHOLE, ListOf, Type, Words, join
from pennon.grammar import nodes
from pennon.grammar.nodes import Operator
from pennon.grammar.source import Span

Written = TypeVar("Written", bound=Expression)


def number_constant(span: Span, number: Number) -> Constant:
    return Constant(span, WHOLE if isinstance(number, int) else NUMBER, number)


def word_constant(span: Span, word: str) -> Constant:
    return Constant(span, Words((word,), declared=False), word)


def number_in(value: Expression) -> Number | None:
    """The number, if it is one that is written out."""
    if isinstance(value, Constant) and value.type != TRUTH and isinstance(value.value, int | Ratio):
        return value.value
    return None


def dice_in(value: Expression) -> Dice | None:
    return value.value if isinstance(value, Constant) and isinstance(value.value, Dice) else None


def as_dice(value: Written) -> Written | Constant:
    """Only a number that is written out can stand for dice: any other is likelier a slip."""
    number = number_in(value)
    return value if number is None else Constant(value.span, DICE, fixed_dice(number))


def dice_sum(span: Span, left: Expression, right: Expression, subtract: bool) -> Constant | None:
    """Dice plus dice, or dice and a modifier, if both are written out. It may be a `Fault`."""
    first, second = dice_in(left) or number_in(left), dice_in(right) or number_in(right)
    if first is None or second is None or DICE not in (left.type, right.type):
        return None
    if not subtract:
        return Constant(span, DICE, add_dice(first, second))
    return None if isinstance(second, Dice) else Constant(span, DICE, add_dice(first, -second))


def cell_value(node: nodes.Expression, spelt: Callable[[str], str]) -> Constant:
    """What a table's cell holds. `spelt` gives a word as it was declared."""
    span = node.span
    match node:
        case nodes.Literal(value=bool() as truth):
            return Constant(span, TRUTH, truth)
        case nodes.Literal(value=Fraction() as number):
            return number_constant(span, exact(number))
        case nodes.Literal(value=None):
            return word_constant(span, "none")
        case nodes.Name():
            return word_constant(span, spelt(node.text))
        case nodes.Text() if all(isinstance(part, str) for part in node.parts):
            return Constant(span, TEXT, "".join(map(str, node.parts)))
        case nodes.Dice():
            count, sides = (number_in(cell_value(it, spelt)) for it in (node.count, node.sides))
            if count is not None and sides is not None:
                return Constant(span, DICE, make_dice(count, sides))
        case nodes.Operation():
            operands = [cell_value(operand, spelt) for operand in node.operands]
            if result := _operate(span, node.operator, operands):
                return result
    hint = "a cell holds a number, word, dice, text, or yes or no; a formula belongs in a `define`"
    raise Fault("a table cannot hold this", hint)


def _operate(span: Span, operator: Operator, operands: Sequence[Constant]) -> Constant | None:
    match operator, [number_in(operand) for operand in operands]:
        case Operator.LIST, _:
            return _flat_list(span, operands)
        case Operator.NEGATE, [number] if number is not None:
            return number_constant(span, -number)
        case Operator.DIVIDE, [top, bottom] if top is not None and bottom:
            return number_constant(span, divide(top, bottom))
        case Operator.ADD | Operator.SUBTRACT, _:
            return dice_sum(span, operands[0], operands[1], operator == Operator.SUBTRACT)
    return None


def _flat_list(span: Span, items: Sequence[Constant]) -> Constant | None:
    type_: Type = NOTHING
    for item in items:
        joined = join(type_, item.type)
        if joined is None or isinstance(item.type, ListOf):
            return None
        type_ = joined
    return Constant(span, ListOf(type_), tuple(item.value for item in items))
