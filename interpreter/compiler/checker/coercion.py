"""Makes a value fit the type that is wanted, or says why it does not."""

from collections.abc import Iterable

from ..program import tree, types
from ..program.tree import Expression
from ..program.types import BROKEN, DICE, NOTHING, TEXT, TRUTH, PieceOf, RowOf, Type, describe
from ..program.walking import unnarrowed
from .expressions.constants import as_dice
from .hints import repair
from .scope import Scope, broken
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.source import Span


def fitted(scope: Scope, node: nodes.Expression, target: Type, what: str) -> Expression:
    return fit(scope, scope.expression(node, target), target, what)


def condition(scope: Scope, node: nodes.Expression) -> Expression:
    return fit(scope, scope.expression(node, TRUTH), TRUTH, "a test")


def fit(scope: Scope, value: Expression, target: Type, what: str) -> Expression:
    if target == DICE:
        value = as_dice(value)
    if types.fits(value.type, target):
        wider = unnarrowed(value)
        return wider if wider is value or types.fits(wider.type, target) else value
    if value.type == TEXT and target == PieceOf(scope.program.side):
        return tree.SideNamed(value.span, target, value)
    if isinstance(target, PieceOf) and (piece := quoted_piece(scope, value)):
        return fit(scope, piece, target, what)
    if types.may_fit(value.type, target) and not isinstance(value, tree.Constant):
        return tree.Fit(value.span, target, value, what)
    title = f"{what} must be {describe(target)}, and this is {describe(value.type)}"
    hint = repair(value, target, scope.program) or f"use {describe(target)} here"
    scope.error(Code.WRONG_TYPE, title, value.span, hint)
    return broken(value.span, value)


def someone(scope: Scope, node: nodes.Expression, what: str) -> Expression:
    """One piece or side, or the battle."""
    value = scope.expression(node)
    value = quoted_piece(scope, value) or value
    if isinstance(value.type, PieceOf):
        return fit(scope, value, PieceOf(value.type.kind), what)
    if value.type in (TEXT, BROKEN):
        return fit(scope, value, PieceOf(scope.program.side), what)
    title = f"{what} must be a piece or a side, and this is {describe(value.type)}"
    hint = "go through the list with `for`" if isinstance(value.type, types.ListOf) else "name one"
    scope.error(Code.WRONG_TYPE, title, value.span, hint)
    return broken(value.span, value)


def named_piece(scope: Scope, name: str, span: Span, exactly: bool) -> Expression | None:
    found = scope.body.table.find_piece(name, exactly) if scope.body.table else None
    if found is None:
        return None
    full_name, kind = found
    return tree.NamedPiece(span, PieceOf(kind), full_name)


def quoted_piece(scope: Scope, value: Expression) -> Expression | None:
    """At the prompt, a name with spaces is written in quotes."""
    if isinstance(value, tree.Constant) and value.type == TEXT:
        return named_piece(scope, str(value.value), value.span, exactly=False)
    return None


def shown(scope: Scope, node: nodes.Expression) -> Expression:
    """A value that is to be put into words."""
    value = unnarrowed(scope.expression(node))
    if isinstance(value.type, RowOf):
        hint = repair(value, TEXT, scope.program)
        return scope.error(Code.WRONG_TYPE, "a whole row cannot be shown", value.span, hint)
    return value


def common_type(scope: Scope, values: Iterable[Expression], so_far: Type = NOTHING) -> Type:
    """The narrowest type that holds them all."""
    for value in values:
        joined = types.join(so_far, value.type)
        if joined is None:
            title = f"this is {describe(value.type)}, where the others are {describe(so_far)}"
            hint = repair(value, so_far, scope.program) or "they must all be one sort of value"
            scope.error(Code.WRONG_TYPE, title, value.span, hint)
            return BROKEN
        so_far = joined
    return so_far
