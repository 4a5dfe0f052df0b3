"""Checks the ways of making a list, and of picking from one."""

from ...program import tree, types
from ...program.tree import Expression
from ...program.types import BROKEN, NOTHING, NUMBER, TEXT, WHOLE, ListOf, PieceOf, Type
from ..coercion import EMPTY_LIST, common_type, condition, fit, fitted
from ..narrowing import facts_from
from ..scope import Scope, broken
from ..type_names import list_of
from .constants import number_in
from .names import words_among
from .operators import ordered
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code


def check_all(scope: Scope, node: nodes.All) -> Expression:
    kind = scope.kind_named(node.kind)
    return tree.AllOf(node.span, ListOf(PieceOf(kind)), kind) if kind else broken(node.span)


def check_list(scope: Scope, node: nodes.Operation, expected: Type | None) -> Expression:
    wanted = _item_of(expected) or words_among(scope, node.operands)
    items = [scope.expression(operand, wanted) for operand in node.operands]
    if isinstance(wanted, PieceOf) and wanted.kind is scope.program.side:
        items = [fit(scope, item, wanted, "") if item.type == TEXT else item for item in items]
    type_ = list_of(common_type(scope, items), node.span, scope.report)
    return tree.MakeList(node.span, type_, tuple(items))


def check_range(scope: Scope, node: nodes.Operation) -> Expression:
    low, high = (fitted(scope, end, NUMBER, "each end of a range") for end in node.operands)
    return tree.Range(node.span, ListOf(WHOLE), low, high)


def check_index(scope: Scope, node: nodes.Operation) -> Expression:
    items = scope.expression(node.operands[0])
    position = fitted(scope, node.operands[1], WHOLE, "a position in a list")
    if items.type == BROKEN:
        return items
    if not isinstance(items.type, ListOf) or items.type.item == NOTHING:
        title = f"{types.describe(items.type)} has no numbered items"
        return scope.error(Code.WRONG_TYPE, title, items.span)
    if (number := number_in(position)) is not None and number < 1:
        title = "lists are counted from 1"
        scope.report.warn(Code.BAD_VALUE, title, position.span, "use `first` or `last`")
    return tree.Index(node.span, items.type.item, items, position)


def check_each(scope: Scope, node: nodes.Each, expected: Type | None) -> Expression:
    with scope.nested():
        selection = check_selection(scope, node.selection)
        with scope.looping():
            item = scope.expression(node.item, _item_of(expected))
    return tree.Each(node.span, list_of(item.type, node.span, scope.report), selection, item)


def check_selection(scope: Scope, node: nodes.Selection) -> tree.Selection:
    """Leaves the variable, and what the test shows about it, in scope."""
    source = scope.expression(node.source)
    item = _looped_over(scope, source)
    if scope.loops >= limits.NESTED_LOOPS:
        title = f"this is past the limit of {limits.NESTED_LOOPS} loops within loops"
        scope.error(Code.LIMIT, title, node.span)
    variable = scope.declare(node.variable, item)
    with scope.looping():
        test = condition(scope, node.condition) if node.condition else None
        if test:
            scope.learn(facts_from(test, True))
        keys = [ordered(scope, scope.expression(key)) for key in node.order]
    return tree.Selection(node.span, variable, source, test, tuple(keys))


def _looped_over(scope: Scope, source: Expression) -> Type:
    """The type of its items."""
    item = _item_of(source.type)
    if item == NOTHING:
        scope.error(Code.WRONG_TYPE, "this list is always empty", source.span, EMPTY_LIST)
        return BROKEN
    if item is None and source.type != BROKEN:
        title = f"this must be a list, and it is {types.describe(source.type)}"
        hint = f"to count, write `1..{source.span.text}`" if types.is_number(source.type) else ""
        scope.error(Code.WRONG_TYPE, title, source.span, hint)
    return item or BROKEN


def _item_of(type_: Type | None) -> Type | None:
    return type_.item if isinstance(type_, ListOf) else None
