"""Checks `ask`, and the answers that an example gives."""

from ...program import tree
from ...program.tree import Expression
from ...program.types import BROKEN, NOTHING, TEXT, TRUTH, ListOf, RowOf, Type, describe
from ..coercion import fitted, shown, someone
from ..scope import Scope, broken
from .names import names_a_value
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.matching import find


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
    elif isinstance(type_, ListOf) and isinstance(type_.item, RowOf):
        title, hint = "a whole row cannot be shown", "offer the table's keys, and look one up"
    elif isinstance(type_, ListOf):
        return tree.AskWhich(node.span, type_.item, asked, question, choices)
    else:
        title = f"the choices must be a list, and this is {describe(type_)}"
        hint = "for a yes or no, write `default` in place of `from`"
    if type_ != BROKEN:
        scope.error(Code.WRONG_TYPE, title, choices.span, hint)
    return broken(node.span, asked, question, choices)


def check_answer(scope: Scope, node: nodes.Expression) -> Expression:
    """A name that means nothing else is that of a choice, as it would be at the prompt."""
    if isinstance(node, nodes.Name) and not names_a_value(scope, node.text):
        if not find(scope.program.words, node.text):
            return tree.Constant(node.span, TEXT, node.text)
    return shown(scope, node)
