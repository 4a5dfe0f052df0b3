"""Checks `+`, `-`, `*`, `/` and `%`, on numbers, dice, text and lists."""

from ....values.fault import Fault
from ....values.numbers import divide
from ...program import tree
from ...program.tree import Expression, Operator
from ...program.types import BROKEN, DICE, NUMBER, TEXT, WHOLE, ListOf, Type, describe, is_number
from ..coercion import common_type, fit, fitted
from ..scope import Scope, broken
from .constants import dice_sum, number_constant, number_in
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.source import Span


def check_negation(scope: Scope, node: nodes.Operation) -> Expression:
    value = fitted(scope, node.operands[0], NUMBER, "what follows a minus")
    if (number := number_in(value)) is not None:
        return tree.Constant(node.span, value.type, -number)
    return tree.Negate(node.span, value.type, value)


def check_arithmetic(scope: Scope, node: nodes.Operation, expected: Type | None) -> Expression:
    left = scope.expression(node.operands[0], expected if isinstance(expected, ListOf) else None)
    right = scope.expression(node.operands[1], left.type if isinstance(left.type, ListOf) else None)
    return combine(scope, Operator(node.operator), node.span, left, right)


def combine(
    scope: Scope, operator: Operator, span: Span, left: Expression, right: Expression
) -> Expression:
    both = (left.type, right.type)
    if BROKEN in both:
        return broken(span, left, right)
    if isinstance(left.type, ListOf) and operator in (Operator.ADD, Operator.SUBTRACT):
        return _on_lists(scope, operator, span, left, right)
    if TEXT in both and operator is Operator.ADD:
        return _joined_text(scope, span, left, right)
    try:
        if _gives_dice(operator, *both):
            # `1d6 + 1` is a single value to a reader, so it is made one here.
            folded = dice_sum(span, left, right, subtract=operator is Operator.SUBTRACT)
            return folded or tree.Binary(span, DICE, operator, left, right)
        return _on_numbers(scope, operator, span, left, right)
    except Fault as fault:
        return scope.error(Code.BAD_VALUE, fault.title, span, fault.hint)


def _gives_dice(operator: Operator, left: Type, right: Type) -> bool:
    if left == DICE and is_number(right):
        return operator in (Operator.ADD, Operator.SUBTRACT)
    return right == DICE and (left == DICE or is_number(left)) and operator is Operator.ADD


def _on_lists(
    scope: Scope, operator: Operator, span: Span, left: Expression, right: Expression
) -> Expression:
    if operator is Operator.SUBTRACT:
        hint = "write `remove ITEM from LIST`, or pick with `[x for x in ... where ...]`"
        return scope.error(Code.WRONG_TYPE, "nothing can be subtracted from a list", span, hint)
    if not isinstance(right.type, ListOf):
        title = "only a list can be joined to a list"
        return scope.error(Code.WRONG_TYPE, title, right.span, f"write `[{right.span.text}]`")
    return tree.Binary(span, common_type(scope, [left, right]), operator, left, right)


def _joined_text(scope: Scope, span: Span, left: Expression, right: Expression) -> Expression:
    other = right if left.type == TEXT else left
    if other.type == TEXT:
        return tree.JoinText(span, TEXT, (left, right))
    title = f"{describe(other.type)} cannot be joined to text"
    hint = f'put it inside the text, in braces: "... {{{other.span.text}}}"'
    return scope.error(Code.WRONG_TYPE, title, other.span, hint)


def _on_numbers(
    scope: Scope, operator: Operator, span: Span, left: Expression, right: Expression
) -> Expression:
    what = f"each side of `{operator}`"
    left, right = fit(scope, left, NUMBER, what), fit(scope, right, NUMBER, what)
    if BROKEN in (left.type, right.type):
        return broken(span, left, right)
    if operator in (Operator.DIVIDE, Operator.REMAINDER) and number_in(right) == 0:
        hint = "a command that reaches it will fail"
        scope.report.warn(Code.BAD_VALUE, "this divides by zero", span, hint)
        return tree.Binary(span, NUMBER, operator, left, right)
    whole = left.type == right.type == WHOLE
    if operator is not Operator.DIVIDE:
        return tree.Binary(span, WHOLE if whole else NUMBER, operator, left, right)
    top, bottom = number_in(left), number_in(right)
    if whole and top is not None and bottom is not None:
        return number_constant(span, divide(top, bottom))  # `1/3` is a single value too.
    return tree.Binary(span, NUMBER, operator, left, right)
