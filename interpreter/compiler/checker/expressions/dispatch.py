"""Checks any expression: the simple sorts here, and the rest in the module that knows them.

Those modules come back here for its parts through `Scope.expression`.
"""

from fractions import Fraction
from typing import assert_never

from ....values.numbers import exact
from ...program import tree, types
from ...program.tree import Expression
from ...program.types import BROKEN, DICE, NONE, NOTHING, TEXT, TRUTH, ListOf, Type, Words
from ..coercion import common_type, condition, fitted, shown, someone
from ..narrowing import facts_from, narrowed
from ..scope import Scope, broken
from ..statements import conditions
from . import boards, calls, lists, names, operators, rolls
from . import calls as constructors
from . import names as fields
from .constants import as_dice, number_constant, word_constant
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.nodes import Operator


def check_expression(scope: Scope, node: nodes.Expression, expected: Type | None) -> Expression:
    if types.is_place(expected):
        written = not isinstance(node, nodes.Name) and boards.place_written(scope, node, expected)
        value = written or boards.as_place(scope, _as_written(scope, node, expected))
    else:
        value = _as_written(scope, node, expected)
    if value.type == BROKEN and isinstance(value, tree.Call | tree.ReadDerived | tree.ReadMember):
        scope.untyped_calls.append(value)
    if scope.facts and isinstance(value := narrowed(value, scope.facts), tree.Narrow):
        scope.narrowings.append(value)
    return value


def _as_written(scope: Scope, node: nodes.Expression, expected: Type | None) -> Expression:
    match node:
        case nodes.Name():
            return names.check_bare_name(scope, node, expected)
        case nodes.Attribute():
            return fields.check_attribute(scope, node)
        case nodes.Operation():
            return _operation(scope, node, expected)
        case nodes.Literal():
            return check_literal(node, expected)
        case nodes.Text():
            return check_text(scope, node)
        case nodes.Dice():
            return rolls.check_dice(scope, node)
        case nodes.Call():
            return calls.check_call(scope, node, expected)
        case nodes.Can():
            return calls.check_can(scope, node)
        case nodes.Reach():
            return boards.check_reach(scope, node)
        case nodes.Sight():
            return boards.check_sight(scope, node)
        case nodes.Is():
            return operators.check_is(scope, node)
        case nodes.Has():
            return conditions.check_has(scope, node)
        case nodes.AskWhether():
            return check_ask_whether(scope, node)
        case nodes.AskWhich():
            return check_ask_which(scope, node, expected)
        case nodes.All():
            return lists.check_all(scope, node)
        case nodes.Each():
            return lists.check_each(scope, node, expected)
        case nodes.Roll():
            return rolls.check_roll(scope, node)
        case nodes.Pick():
            return rolls.check_pick(scope, node, expected)
        case nodes.Copy():
            return constructors.check_copy(scope, node)
        case nodes.Create():
            return constructors.check_create(scope, node)
        case _:
            assert_never(node)


def _operation(scope: Scope, node: nodes.Operation, expected: Type | None) -> Expression:
    match node.operator:
        case Operator.EQUAL | Operator.UNEQUAL:
            return operators.check_equality(scope, node)
        case Operator.LESS | Operator.AT_MOST | Operator.MORE | Operator.AT_LEAST:
            return operators.check_ordering(scope, node)
        case Operator.AND:
            return tree.And(node.span, TRUTH, _one_by_one(scope, node, goes_on_if=True))
        case Operator.OR:
            if mistake := rolls.faces_joined_by_or(scope, node):
                return mistake
            return tree.Or(node.span, TRUTH, _one_by_one(scope, node, goes_on_if=False))
        case Operator.NOT:
            return tree.Not(node.span, TRUTH, condition(scope, node.operands[0]))
        case (
            Operator.ADD | Operator.SUBTRACT | Operator.MULTIPLY | Operator.DIVIDE
            | Operator.REMAINDER
        ):  # fmt: skip
            return operators.check_arithmetic(scope, node, expected)
        case Operator.NEGATE:
            return operators.check_negation(scope, node)
        case Operator.CHOICE:
            return _choice(scope, node, expected)
        case Operator.IN:
            return operators.check_membership(scope, node)
        case Operator.NOT_IN:
            return tree.Not(node.span, TRUTH, operators.check_membership(scope, node))
        case Operator.LIST:
            return lists.check_list(scope, node, expected)
        case Operator.RANGE:
            return lists.check_range(scope, node)
        case Operator.INDEX:
            return lists.check_index(scope, node)
        case _:
            assert_never(node.operator)


def _one_by_one(scope: Scope, node: nodes.Operation, goes_on_if: bool) -> tuple[Expression, ...]:
    """The tests of an `and` or an `or`. Each may rely on how those before it came out."""
    tests = []
    with scope.nested():
        for operand in node.operands:
            tests.append(test := condition(scope, operand))
            scope.learn(facts_from(test, goes_on_if))
    return tuple(tests)


def _choice(scope: Scope, node: nodes.Operation, expected: Type | None) -> Expression:
    test, options = condition(scope, node.operands[0]), node.operands[1:]
    if not isinstance(expected, Words):
        expected = names.words_among(scope, options) or expected
    with scope.nested(facts_from(test, True)):
        then = scope.expression(options[0], expected)
    with scope.nested(facts_from(test, False)):
        otherwise = scope.expression(options[1], expected)
    both = (then.type, otherwise.type)
    if DICE in both:
        then, otherwise = as_dice(then), as_dice(otherwise)
    if TEXT in both and any(isinstance(type_, Words) for type_ in both):
        return tree.Choice(node.span, TEXT, test, then, otherwise)
    return tree.Choice(node.span, common_type(scope, [then, otherwise]), test, then, otherwise)


def check_literal(node: nodes.Literal, expected: Type | None) -> Expression:
    if isinstance(node.value, Fraction):
        return number_constant(node.span, exact(node.value))
    if node.value is None and isinstance(expected, Words) and "none" in expected.words:
        return word_constant(node.span, "none")
    return tree.Constant(node.span, NONE if node.value is None else TRUTH, node.value)


def check_text(scope: Scope, node: nodes.Text) -> Expression:
    if all(isinstance(part, str) for part in node.parts):
        return tree.Constant(node.span, TEXT, "".join(map(str, node.parts)))
    parts = [
        tree.Constant(node.span, TEXT, part) if isinstance(part, str) else shown(scope, part)
        for part in node.parts
    ]
    return tree.JoinText(node.span, TEXT, tuple(parts))


def check_ask_whether(scope: Scope, node: nodes.AskWhether) -> Expression:
    asked, question = someone(scope, node.asked, "who is asked"), scope.expression(node.question)
    default = fitted(scope, node.default, TRUTH, "the default answer")
    return tree.AskWhether(node.span, TRUTH, asked, question, default)


def check_ask_which(scope: Scope, node: nodes.AskWhich, expected: Type | None) -> Expression:
    asked, question = someone(scope, node.asked, "who is asked"), scope.expression(node.question)
    choices = scope.expression(node.choices, ListOf(expected) if expected else None)
    type_ = choices.type
    if type_ == ListOf(NOTHING):
        title, hint = "there is nothing to choose from", "put the choices in the list"
    elif isinstance(type_, ListOf) and isinstance(type_.item, types.RowOf):
        title, hint = "a whole row cannot be shown", "offer the table's keys, and look one up"
    elif isinstance(type_, ListOf):
        return tree.AskWhich(node.span, type_.item, asked, question, choices)
    else:
        title = f"the choices must be a list, and this is {types.describe(type_)}"
        hint = "for a yes or no, write `default` in place of `from`"
    if type_ != BROKEN:
        scope.error(Code.WRONG_TYPE, title, choices.span, hint)
    return broken(node.span, asked, question, choices)
