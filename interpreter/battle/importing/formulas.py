"""A reader's formulas: those of the rule language that are plain arithmetic and comparison."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ...values import dice, numbers
from ...values.fault import Fault
from ..scenarios.yaml_nodes import Scalar
from .patterns import Figure
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.nodes import Operator
from pennon.grammar.parser import parse_expression
from pennon.grammar.source import Source, Span

Values = Mapping[str, Figure]


class _Unknown(Exception):
    """The entry does not give a value that the formula needs."""


def _add(left: Any, right: Any) -> Any:
    rolled = isinstance(left, dice.Dice) or isinstance(right, dice.Dice)
    return dice.add_dice(left, right) if rolled else left + right


def _multiply(left: Any, right: Any) -> Any:
    return numbers.ratio(left.numerator * right.numerator, left.denominator * right.denominator)


_OPERATORS: dict[Operator, Callable[..., Figure]] = {
    Operator.ADD: _add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: _multiply,
    Operator.DIVIDE: numbers.divide,
    Operator.NEGATE: operator.neg,
    Operator.EQUAL: operator.eq,
    Operator.UNEQUAL: operator.ne,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.MORE: operator.gt,
    Operator.AT_LEAST: operator.ge,
    Operator.AND: lambda *tests: all(tests),
    Operator.OR: lambda *tests: any(tests),
    Operator.NOT: operator.not_,
    Operator.CHOICE: lambda test, then, otherwise: then if test else otherwise,
}
_FUNCTIONS: dict[str, Callable[..., Figure]] = {
    "min": lambda first, second, *more: min(first, second, *more),
    "max": lambda first, second, *more: max(first, second, *more),
    "floor": numbers.floor,
    "ceil": numbers.ceil,
    "round": numbers.nearest,
    "average": dice.average,
}


def _compiled(node: nodes.Expression, names: set[str]) -> Callable[[Values], Figure]:
    """It adds to `names` those that the formula reads."""

    def applying(function: Callable[..., Figure], *operands: nodes.Expression) -> Any:
        parts = [_compiled(operand, names) for operand in operands]
        return lambda values: function(*[part(values) for part in parts])

    def look_up(values: Values) -> Figure:
        if node.span.text not in values:
            raise _Unknown
        return values[node.span.text]

    compiled: Callable[[Values], Figure]
    match node:
        case nodes.Name():
            names.add(node.text)
            compiled = look_up
        case nodes.Literal(value=Fraction() as number):
            compiled = applying(lambda: numbers.exact(number))
        case nodes.Literal(value=bool(constant)) | nodes.Text(parts=(str(constant),)):
            compiled = applying(lambda: constant)
        case nodes.Dice():
            compiled = applying(dice.make_dice, node.count, node.sides)
        case nodes.Operation() if node.operator in _OPERATORS:
            compiled = applying(_OPERATORS[node.operator], *node.operands)
        case nodes.Call() if node.name.text in _FUNCTIONS:
            compiled = applying(_FUNCTIONS[node.name.text], *(it.value for it in node.arguments))
        case _:
            hint = f"it has arithmetic, comparisons, dice, and {', '.join(_FUNCTIONS)}"
            raise problem(Code.MISPLACED, f"a reader cannot use `{node.span.text}`", hint=hint)
    return compiled


class ReaderFormula(NamedTuple):
    span: Span
    names: set[str]
    compiled: Callable[[Values], Figure]

    def value(self, values: Values) -> Figure | None:
        """None if the entry lacks something that it needs. Raises `Fault`."""
        try:
            return self.compiled(values)
        except _Unknown:
            return None
        except ZeroDivisionError:
            raise Fault(f"{self.span.place} divides by zero") from None
        except (TypeError, AttributeError):
            title = "this formula is given the wrong sort or number of values"
            raise problem(Code.WRONG_TYPE, title, self.span) from None


def read_formula(written: Scalar) -> ReaderFormula:
    names: set[str] = set()
    try:
        node = parse_expression(Source("", written.text).whole_line(1))
        return ReaderFormula(written.span, names, _compiled(node, names))
    except PennonError as error:
        first = error.diagnostics[0]
        raise problem(first.code, first.title, written.span, first.hint) from None
