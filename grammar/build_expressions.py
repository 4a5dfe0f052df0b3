"""Builds the syntax nodes of expressions."""

import re
from dataclasses import replace
from typing import assert_never

from . import nodes
from .building import Builders, Quoted, number
from .diagnostics import Code, problem
from .nodes import Expression, Name, Operation, Operator
from .source import Span

builds = Builders()

_DICE = re.compile(r"([0-9]*)[dD]([0-9]*) *([+-]?) *([0-9]*)")

# Values


@builds("name")
def _name(span: Span, name: Name) -> Expression:
    return name


@builds("number")
def _number(span: Span, digits: str) -> Expression:
    return nodes.Literal(span, number(digits, span))


@builds("truth")
def _truth(span: Span, word: str) -> Expression:
    return nodes.Literal(span, word.lower() == "yes")


@builds("none")
def _none(span: Span) -> Expression:
    return nodes.Literal(span, None)


@builds("dice")
def _dice(span: Span, *parts: Expression | str) -> Expression:
    token = next(part for part in parts if isinstance(part, str))
    found = _DICE.fullmatch(token)
    assert found
    first, last = parts[0], parts[-1]
    if not isinstance(first, str) and found[1]:
        raise problem(Code.DUPLICATE, "the number of dice is given twice", span, "write `(n)d6`")
    count = first if not isinstance(first, str) else _literal(found[1] or "1", span)
    sides = last if not isinstance(last, str) else _literal(found[2], span)
    dice = nodes.Dice(span, count, sides)
    return (
        Operation(span, Operator(found[3]), (dice, _literal(found[4], span))) if found[3] else dice
    )


def _literal(digits: str, span: Span) -> Expression:
    return nodes.Literal(span, number(digits, span))


@builds("list")
def _list(span: Span, *items: Expression) -> Expression:
    return Operation(span, Operator.LIST, items)


@builds("each")
def _each(span: Span, item: Expression, selection: nodes.Selection) -> Expression:
    return nodes.Each(span, item, selection)


@builds("selection")
def _selection(
    span: Span,
    name: Name,
    source: Expression,
    test: Expression | None,
    order: tuple[Expression, ...] | None,
) -> nodes.Selection:
    return nodes.Selection(span, name, source, test, order or ())


@builds("text")
def _text(span: Span, quoted: Quoted) -> Expression:
    return quoted.as_text()


# Operators


@builds("choice")
def _choice(
    span: Span, then: Expression, condition: Expression, otherwise: Expression
) -> Expression:
    return Operation(span, Operator.CHOICE, (condition, then, otherwise))


@builds("disjunction")
def _disjunction(span: Span, *operands: Expression) -> Expression:
    return Operation(span, Operator.OR, operands)


@builds("conjunction")
def _conjunction(span: Span, *operands: Expression) -> Expression:
    return Operation(span, Operator.AND, operands)


@builds("not")
def _not(span: Span, operand: Expression) -> Expression:
    return Operation(span, Operator.NOT, (operand,))


@builds("binary")
def _binary(span: Span, left: Expression, operator: str, right: Expression) -> Expression:
    return Operation(span, Operator(operator), (left, right))


@builds("signed")
def _signed(span: Span, sign: str, operand: Expression) -> Expression:
    return Operation(span, Operator.NEGATE, (operand,)) if sign == "-" else operand


@builds("is")
def _is(span: Span, value: Expression, negated: str | None, name: Name | None = None) -> Expression:
    if name is None:
        return Operation(
            span,
            Operator.UNEQUAL if negated else Operator.EQUAL,
            (value, nodes.Literal(span, None)),
        )
    test = nodes.Is(span, value, name)
    return Operation(span, Operator.NOT, (test,)) if negated else test


@builds("has")
def _has(span: Span, piece: Expression, condition: Expression) -> Expression:
    return nodes.Has(span, piece, condition)


@builds("ask_whether")
def _ask_whether(span: Span, asked: Expression, text: Quoted, default: Expression) -> Expression:
    return nodes.AskWhether(span, asked, text.as_text(), default)


@builds("ask_which")
def _ask_which(span: Span, asked: Expression, text: Quoted, choices: Expression) -> Expression:
    return nodes.AskWhich(span, asked, text.as_text(), choices)


@builds("attribute")
def _attribute(span: Span, owner: Expression, name: Name) -> Expression:
    return nodes.Attribute(span, owner, name)


@builds("index")
def _index(span: Span, items: Expression, position: Expression) -> Expression:
    return Operation(span, Operator.INDEX, (items, position))


@builds("call")
def _call(span: Span, name: Name, *arguments: nodes.Argument) -> Expression:
    return nodes.Call(span, name, arguments)


@builds("argument")
def _argument(span: Span, name: Name | None, value: Expression) -> nodes.Argument:
    return nodes.Argument(span, name, value)


@builds("all")
def _all(span: Span, kind: Name) -> Expression:
    return nodes.All(span, kind)


@builds("can")
def _can(span: Span, call: nodes.Call) -> Expression:
    return nodes.Can(span, call)


@builds("copy")
def _copy(span: Span, original: Expression, name: Expression) -> Expression:
    return nodes.Copy(span, original, name)


@builds("create")
def _create(span: Span, call: nodes.Call, name: Expression) -> Expression:
    return nodes.Create(span, call, name)


# Rolls


class _Exploding(nodes.Node):
    pass


class _Scoring(nodes.Node):
    formula: Expression


_RollOption = nodes.Reroll | _Scoring | nodes.Keep | nodes.Counting | _Exploding | Name | nodes.Text


@builds("roll")
def _roll(span: Span, word: str, dice: Expression, *options: _RollOption) -> Expression:
    if len({type(option) for option in options}) < len(options):
        hint = "give each option once, and only one of `keep` and `drop`"
        raise problem(Code.DUPLICATE, "this roll says the same thing twice", span, hint)
    roll = nodes.Roll(span, dice, faces=word == "faces")
    for option in options:
        match option:
            case nodes.Reroll():
                roll = replace(roll, reroll=option)
            case _Scoring():
                roll = replace(roll, scoring=option.formula)
            case nodes.Keep():
                roll = replace(roll, keep=option)
            case nodes.Counting():
                roll = replace(roll, counting=option)
            case _Exploding():
                roll = replace(roll, exploding=True)
            case Name():
                roll = replace(roll, through=option)
            case nodes.Text():
                roll = replace(roll, label=option)
            case _:
                assert_never(option)
    return roll


@builds("keep")
def _keep(span: Span, word: str, end: str, count: Expression) -> _RollOption:
    return nodes.Keep(span, end == "highest", count, drops=word == "drop")


@builds("reroll")
def _reroll(span: Span, face: Expression, beyond: str = "") -> _RollOption:
    relations = {"": Operator.EQUAL, "less": Operator.AT_MOST, "more": Operator.AT_LEAST}
    return nodes.Reroll(span, relations[beyond], face)


@builds("scoring")
def _scoring(span: Span, formula: Expression) -> _RollOption:
    return _Scoring(span, formula)


@builds("exploding")
def _exploding(span: Span) -> _RollOption:
    return _Exploding(span)


@builds("through")
def _through(span: Span, table: Name) -> _RollOption:
    return table


@builds("counting")
def _counting(span: Span, face: Expression, beyond: str) -> _RollOption:
    return nodes.Counting(span, beyond == "more", face)


@builds("label")
def _label(span: Span, text: Quoted) -> _RollOption:
    return text.as_text()
