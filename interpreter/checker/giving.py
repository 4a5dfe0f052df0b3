"""Checks `give`, `take` and `has`."""

from ...grammar import nodes
from ...grammar.diagnostics import Code
from ...grammar.matching import find
from ..program import tree
from ..program.declarations import Condition
from ..program.tree import Expression, Statement
from ..program.types import NUMBER, TRUTH
from .constants import number_in
from .fitting import fitted, someone
from .mentions import Category, Symbol
from .scope import Scope, broken


def check_has(scope: Scope, node: nodes.Has) -> Expression:
    piece = someone(scope, node.piece, "what has a condition")
    if not (condition := _condition_named(scope, node.condition)):
        return broken(node.span, piece)
    return tree.HasCondition(node.span, TRUTH, piece, condition)


def check_give(scope: Scope, node: nodes.Give) -> Statement:
    scope.may_change("give a condition", node.span)
    condition = _condition_named(scope, node.condition)
    piece = someone(scope, node.piece, "what is given a condition")
    lasting = _lasting(scope, node.time, node.clock) if node.time and node.clock else None
    return (
        tree.Give(node.span, condition, piece, lasting) if condition else broken(node.span, piece)
    )


def check_take(scope: Scope, node: nodes.Take) -> Statement:
    scope.may_change("take a condition", node.span)
    condition = _condition_named(scope, node.condition)
    piece = someone(scope, node.piece, "what loses a condition")
    return tree.Take(node.span, condition, piece) if condition else broken(node.span, piece)


def _condition_named(scope: Scope, name: nodes.Name) -> Condition | None:
    conditions = scope.program.conditions
    if condition := find(conditions, name.text):
        scope.mention(name, Symbol(Category.CONDITION, condition.name))
    else:
        hint = f"declare it with `condition {name.text}:`"
        scope.report.unknown(f"there is no condition `{name.text}`", name, conditions, hint)
    return condition


def _lasting(scope: Scope, written: nodes.Expression, name: nodes.Name) -> tree.Lasting | None:
    time = fitted(scope, written, NUMBER, "how long it lasts")
    if (number := number_in(time)) is not None and number <= 0:
        hint = "give a time above 0, or leave out `for` to keep it until it is taken"
        scope.report.warn(Code.NO_EFFECT, "this is over as soon as it is given", time.span, hint)
    clocks = {word: it for it in scope.program.clocks.values() for word in (it.name, it.plural)}
    if not (clock := find(clocks, name.text)):
        hint = "" if clocks else "declare it, as in `clock round, rounds = battle.round`"
        scope.report.unknown(f"there is no clock `{name.text}`", name, clocks, hint)
        return None
    scope.mention(name, Symbol(Category.CLOCK, clock.name))
    scope.mention(name, Symbol(Category.CLOCK, clock.plural))
    return tree.Lasting(time, clock)
