"""Checks calls of the formulas that every game has."""

from typing import assert_never

from ...program import tree
from ...program.builtins import BUILTINS, Builtin
from ...program.tree import Expression
from ...program.types import (
    BROKEN,
    DICE,
    NOTHING,
    NUMBER,
    TRUTH,
    WHOLE,
    ListOf,
    PieceOf,
    Type,
    Words,
    describe,
    fits,
)
from ..coercion import EMPTY_LIST, common_type, fit, fitted
from ..foreign import WITH_MORE_VALUES
from ..narrowing import is_one_piece
from ..scope import Scope
from pennon.grammar import nodes
from pennon.grammar.diagnostics import Code, listing
from pennon.grammar.source import Span

_EXTREMES = (Builtin.MIN, Builtin.MAX)
_NEED_AN_ITEM = (Builtin.FIRST, Builtin.LAST, *_EXTREMES)


def check_builtin(
    scope: Scope, node: nodes.Call, builtin: Builtin, expected: Type | None
) -> Expression:
    values, span = [argument.value for argument in node.arguments], node.span
    if builtin in _EXTREMES and len(values) > 1:
        numbers = [fitted(scope, value, NUMBER, _what(builtin)) for value in values]
        return tree.CallBuiltin(span, common_type(scope, numbers), builtin, tuple(numbers))
    count, takes = (2, "a number and dice") if builtin is Builtin.TIMES else (1, "one value")
    if len(values) != count:
        hint = f"it gives {BUILTINS[builtin]}"
        if len(values) > 1:
            hint = WITH_MORE_VALUES.get(builtin, hint)
        return scope.error(Code.WRONG_TYPE, f"`{builtin}` takes {takes}", span, hint)
    match builtin:
        case Builtin.TIMES:
            times = fitted(scope, values[0], WHOLE, "the number of times")
            dice = fitted(scope, values[1], DICE, "what `times` repeats")
            return tree.CallBuiltin(span, DICE, builtin, (times, dice))
        case Builtin.AVERAGE:
            return _average(scope, span, scope.expression(values[0]))
        case Builtin.FOLLOWING:
            return _following(scope, span, scope.expression(values[0], expected), expected)
        case Builtin.FLOOR | Builtin.CEIL | Builtin.ROUND | Builtin.ABS:
            number = fitted(scope, values[0], NUMBER, _what(builtin))
            type_ = number.type if builtin is Builtin.ABS else WHOLE
            return tree.CallBuiltin(span, type_, builtin, (number,))
        case (
            Builtin.MIN | Builtin.MAX | Builtin.SUM | Builtin.LENGTH | Builtin.FIRST | Builtin.LAST
            | Builtin.ANY | Builtin.ALL | Builtin.SORTED | Builtin.REVERSED
        ):  # fmt: skip
            return _on_a_list(scope, span, builtin, scope.expression(values[0]))
        case _:
            assert_never(builtin)


def _what(builtin: Builtin) -> str:
    return f"what `{builtin}` is given"


def _average(scope: Scope, span: Span, value: Expression) -> Expression:
    if isinstance(value.type, ListOf):
        hint = f"write `sum({value.span.text}) / length({value.span.text})`"
        return scope.error(
            Code.WRONG_TYPE, "`average` needs dice, and this is a list", value.span, hint
        )
    if isinstance(value, tree.Roll):
        hint = "give it plain dice, as in `average(2d6 + 1)`; `odds` gives the average of any roll"
        return scope.error(
            Code.WRONG_TYPE, "`average` needs dice, and this is a roll", value.span, hint
        )
    dice = fit(scope, value, DICE, _what(Builtin.AVERAGE))
    return tree.CallBuiltin(span, NUMBER, Builtin.AVERAGE, (dice,))


def _following(scope: Scope, span: Span, word: Expression, expected: Type | None) -> Expression:
    if word.type == BROKEN:
        return word
    if not isinstance(word.type, Words):
        title = f"`following` needs a word, and this is {describe(word.type)}"
        return scope.error(Code.WRONG_TYPE, title, word.span, "give it a word of a set")
    sets = _sets_holding(scope, word.type, expected)
    if len(sets) == 1:
        return tree.Following(span, sets[0], word, sets[0].words)
    title = f"no one set of words gives the order of {listing(word.type.words)}"
    hint = "say which set is meant, as in `let now: SET = ...`"
    return scope.error(Code.AMBIGUOUS_NAME, title, word.span, hint)


def _sets_holding(scope: Scope, words: Words, expected: Type | None) -> list[Words]:
    for type_ in (words, expected):
        if isinstance(type_, Words) and type_.declared and fits(words, type_):
            return [type_]
    sets = [it for it in scope.program.words.get(words.words[0], []) if fits(words, it)]
    return list({it.words: it for it in [it for it in sets if it.declared] or sets}.values())


def _on_a_list(scope: Scope, span: Span, builtin: Builtin, items: Expression) -> Expression:
    if not isinstance(items.type, ListOf):
        return items if items.type == BROKEN else _not_a_list(scope, builtin, items)
    item = items.type.item
    if item == NOTHING and builtin in _NEED_AN_ITEM:
        return scope.error(Code.WRONG_TYPE, "this list is always empty", items.span, EMPTY_LIST)
    type_: Type
    if builtin in (Builtin.ANY, Builtin.ALL):
        type_, items = TRUTH, fit(scope, items, ListOf(TRUTH), _what(builtin))
    elif builtin is Builtin.LENGTH:
        type_ = WHOLE
    elif builtin in (Builtin.FIRST, Builtin.LAST):
        type_ = item
    elif builtin is Builtin.REVERSED or (builtin is Builtin.SORTED and is_one_piece(item)):
        type_ = items.type
    else:
        return _on_numbers(scope, span, builtin, items, item)
    return tree.CallBuiltin(span, type_, builtin, (items,))


def _on_numbers(
    scope: Scope, span: Span, builtin: Builtin, items: Expression, item: Type
) -> Expression:
    if item == TRUTH or isinstance(item, PieceOf):
        title = f"`{builtin}` needs numbers, and each of these is {describe(item)}"
        hint = "`length([x for x in ... where ...])` counts; `first([... by ...])` picks"
        return scope.error(Code.WRONG_TYPE, title, items.span, hint)
    items = fit(scope, items, ListOf(NUMBER), _what(builtin))
    if builtin is Builtin.SORTED:
        return tree.CallBuiltin(span, items.type, builtin, (items,))
    return tree.CallBuiltin(span, WHOLE if item == WHOLE else NUMBER, builtin, (items,))


def _not_a_list(scope: Scope, builtin: Builtin, value: Expression) -> Expression:
    title = f"`{builtin}` needs a list, and this is {describe(value.type)}"
    hint = f"write `{builtin}([x for x in ... where ...])`"
    if builtin in _EXTREMES:
        hint = f"give it two or more numbers, as in `{builtin}(0, {value.span.text})`"
    return scope.error(Code.WRONG_TYPE, title, value.span, hint)
