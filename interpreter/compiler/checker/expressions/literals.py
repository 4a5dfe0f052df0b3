"""Checks numbers, text and dice that are written out."""

from fractions import Fraction

from ....values.dice import DIGIT_DICE, digits_fault, make_dice
from ....values.fault import Fault
from ....values.numbers import exact
from ...program import tree
from ...program.declarations import Sort
from ...program.tree import Expression
from ...program.types import BROKEN, DICE, NONE, NUMBER, TEXT, TRUTH, Type, Words
from ...sources.layers import edition_at
from ...sources.report import Report
from ..coercion import fitted, shown
from ..scope import Scope, broken
from .constants import number_constant, number_in, word_constant
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.editions import Edition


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


def refuse_digit_dice(report: Report, node: nodes.Node) -> None:
    found = isinstance(node, nodes.Dice) and DIGIT_DICE.match(node.span.text)
    if found and edition_at(report.stack, node.span) > Edition.RELEASE_1:
        fault = digits_fault(found[1])
        report.error(Code.BAD_VALUE, fault.title, node.span, fault.hint)


def check_dice(scope: Scope, node: nodes.Dice) -> Expression:
    if scope.routine.sort is not Sort.FORMULA:  # The prompt has put its dice in plain words.
        refuse_digit_dice(scope.report, node)
    count = fitted(scope, node.count, NUMBER, "the number of dice")
    sides = fitted(scope, node.sides, NUMBER, "the number of sides")
    if BROKEN in (count.type, sides.type):
        return broken(node.span)
    known_count, known_sides = number_in(count), number_in(sides)
    if known_count is None or known_sides is None:
        return tree.MakeDice(node.span, DICE, count, sides)
    try:
        return tree.Constant(node.span, DICE, make_dice(known_count, known_sides))
    except Fault as fault:
        hint = fault.hint or "dice look like `2d6`"
        return scope.error(Code.BAD_VALUE, fault.title, node.span, hint)
