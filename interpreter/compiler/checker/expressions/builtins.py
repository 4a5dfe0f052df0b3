"""Checks calls of the formulas that every game has, against their rows."""

from ...program import tree, types
from ...program.builtins import A_PLACE, ANY_LIST, Builtin, Operand
from ...program.tree import Expression
from ...program.types import BROKEN, NOTHING, NUMBER, TRUTH, ListOf, Type, Words, describe
from ..coercion import EMPTY_LIST, common_type, fit, fitted
from ..foreign import WITH_MORE_VALUES
from ..narrowing import is_one_piece
from ..scope import Scope, broken
from .boards import place_for
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, listing
from pennon.grammar.source import Span

_EXTREMES = (Builtin.MIN, Builtin.MAX)


def check_builtin(
    scope: Scope, node: nodes.Call, builtin: Builtin, expected: Type | None
) -> Expression:
    spec, span, values = builtin.spec, node.span, [it.value for it in node.arguments]
    if builtin in _EXTREMES and len(values) > 1:
        numbers = [fitted(scope, value, NUMBER, _what(builtin)) for value in values]
        return tree.CallBuiltin(span, common_type(scope, numbers), builtin, tuple(numbers))
    if len(values) != len(spec.operands):
        return _miscounted(scope, node, builtin)
    if builtin is Builtin.FOLLOWING:
        return _following(scope, span, scope.expression(values[0], expected), expected)
    if len(values) > 1:
        _refuse_other_names(scope, node, builtin)
    arguments = []
    for operand, written in zip(spec.operands, values, strict=True):
        if operand.type == A_PLACE:
            if not (place := place_for(scope, str(builtin), span)):
                return broken(span)
            operand = operand._replace(type=types.PieceOf(place))
        wants_a_list = isinstance(operand.type, ListOf)
        value = scope.expression(written, None if wants_a_list else operand.type)
        if wants_a_list and (mistake := _mistaken_list(scope, builtin, operand, value)):
            return mistake
        if builtin is Builtin.AVERAGE and (mistake := _mistaken_average(scope, value)):
            return mistake
        if not _takes_as_it_is(builtin, operand, value.type):
            value = fit(scope, value, operand.type, operand.called or _what(builtin))
        arguments.append(value)
    type_ = spec.result(arguments[0].type) if callable(spec.result) else spec.result
    return tree.CallBuiltin(span, type_, builtin, tuple(arguments))


def _what(builtin: Builtin) -> str:
    return f"what `{builtin}` is given"


def _takes_as_it_is(builtin: Builtin, operand: Operand, given: Type) -> bool:
    are_pieces = isinstance(given, ListOf) and is_one_piece(given.item)
    return operand.type == ANY_LIST or (builtin is Builtin.SORTED and are_pieces)


def _miscounted(scope: Scope, node: nodes.Call, builtin: Builtin) -> Expression:
    operands, hint = builtin.spec.operands, f"it gives {builtin.spec.gives}"
    sorts = ("a number" if types.is_number(it.type) else describe(it.type) for it in operands)
    if len(node.arguments) > 1:
        hint = WITH_MORE_VALUES.get(str(builtin), hint)
    takes = "one value" if len(operands) == 1 else " and ".join(sorts)
    return scope.error(Code.WRONG_TYPE, f"`{builtin}` takes {takes}", node.span, hint)


def _refuse_other_names(scope: Scope, node: nodes.Call, builtin: Builtin) -> None:
    """Arguments go by their order, so a name that says otherwise would be ignored."""
    for operand, argument in zip(builtin.spec.operands, node.arguments, strict=True):
        if (name := argument.name) and name.text.lower() != operand.name:
            title = f"`{builtin}` takes its `{operand.name}` here, not `{name.text}`"
            scope.report.refuse(Code.UNKNOWN_NAME, title, name.span, "leave out the name")


def _mistaken_list(
    scope: Scope, builtin: Builtin, operand: Operand, items: Expression
) -> Expression | None:
    if items.type == BROKEN:
        return items
    if not isinstance(items.type, ListOf):
        title = f"`{builtin}` needs a list, and this is {describe(items.type)}"
        hint = f"write `{builtin}([x for x in ... where ...])`"
        if builtin in _EXTREMES:
            hint = f"give it two or more numbers, as in `{builtin}(0, {items.span.text})`"
        return scope.error(Code.WRONG_TYPE, title, items.span, hint)
    item = items.type.item
    if item == NOTHING and builtin.spec.needs_item:
        return scope.error(Code.WRONG_TYPE, "this list is always empty", items.span, EMPTY_LIST)
    needs_numbers = operand.type == ListOf(NUMBER) and not _takes_as_it_is(
        builtin, operand, items.type
    )
    if needs_numbers and (item == TRUTH or isinstance(item, types.PieceOf)):
        title = f"`{builtin}` needs numbers, and each of these is {describe(item)}"
        hint = "`length([x for x in ... where ...])` counts; `first([... by ...])` picks"
        return scope.error(Code.WRONG_TYPE, title, items.span, hint)
    return None


def _mistaken_average(scope: Scope, value: Expression) -> Expression | None:
    if isinstance(value.type, ListOf):
        sort, hint = "a list", f"write `sum({value.span.text}) / length({value.span.text})`"
    elif isinstance(value, tree.Roll):
        sort = "a roll"
        hint = "give it plain dice, as in `average(2d6 + 1)`; `odds` gives the average of any roll"
    else:
        return None
    title = f"`average` needs dice, and this is {sort}"
    return scope.error(Code.WRONG_TYPE, title, value.span, hint)


def _following(scope: Scope, span: Span, word: Expression, expected: Type | None) -> Expression:
    if word.type == BROKEN:
        return word
    if not isinstance(word.type, Words):
        title = f"`following` needs a word, and this is {describe(word.type)}"
        return scope.error(Code.WRONG_TYPE, title, word.span, "give it a word of a set")
    sets = _sets_holding(scope, word.type, expected)
    if len(sets) == 1:
        return tree.CallBuiltin(span, sets[0], Builtin.FOLLOWING, (word,))
    title = f"no one set of words gives the order of {listing(word.type.words)}"
    hint = "say which set is meant, as in `let now: SET = ...`"
    return scope.error(Code.AMBIGUOUS_NAME, title, word.span, hint)


def _sets_holding(scope: Scope, words: Words, expected: Type | None) -> list[Words]:
    for type_ in (words, expected):
        if isinstance(type_, Words) and type_.declared and types.fits(words, type_):
            return [type_]
    sets = [it for it in scope.program.words.get(words.words[0], []) if types.fits(words, it)]
    return list({it.words: it for it in [it for it in sets if it.declared] or sets}.values())
