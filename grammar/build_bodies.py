"""Builds the syntax nodes of expressions and statements that take more than filling in."""

import re
from fractions import Fraction
from typing import Any, NamedTuple

from . import nodes
from .building import Builders, Description, Lines, Quoted, number, without_text
from .diagnostics import Code, problem
from .nodes import Change, Expression, Name, Opener, Operation, Operator, Statement
from .source import Span

builds = Builders()

_DICE = re.compile(r"([0-9]*)[dD]([0-9]*) *([+-]?) *([0-9]*)")
_OPERATORS = {
    "list": Operator.LIST,
    "index": Operator.INDEX,
    "disjunction": Operator.OR,
    "conjunction": Operator.AND,
    "not": Operator.NOT,
}


@builds("order", "names", "keys", "parameters", "block")
def _sequence(span: Span, *items: nodes.Node) -> tuple[nodes.Node, ...]:
    return items


# Values


@builds("name")
def _name(span: Span, name: Name) -> Expression:
    return name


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
    count = first if not isinstance(first, str) else _number(span, found[1] or "1")
    sides = last if not isinstance(last, str) else _number(span, found[2])
    dice = nodes.Dice(span, count, sides)
    return _binary(span, dice, found[3], _number(span, found[4])) if found[3] else dice


@builds("number")
def _number(span: Span, digits: str) -> Expression:
    return nodes.Literal(span, number(digits, span))


@builds("text")
def _text(span: Span, quoted: Quoted) -> Expression:
    return quoted.as_text()


# Operators


@builds(*_OPERATORS, given_the_rule=True)
def _operation(rule: str, span: Span, *operands: Expression) -> Expression:
    return Operation(span, _OPERATORS[rule], operands)


@builds("choice")
def _choice(span: Span, then: Expression, test: Expression, otherwise: Expression) -> Expression:
    return Operation(span, Operator.CHOICE, (test, then, otherwise))


@builds("binary")
def _binary(span: Span, left: Expression, operator: str, right: Expression) -> Expression:
    return Operation(span, Operator(operator), (left, right))


@builds("signed")
def _signed(span: Span, sign: str, operand: Expression) -> Expression:
    return Operation(span, Operator.NEGATE, (operand,)) if sign == "-" else operand


@builds("is")
def _is(span: Span, value: Expression, negated: str | None, name: Name | None = None) -> Expression:
    if name is None:
        operator = Operator.UNEQUAL if negated else Operator.EQUAL
        return Operation(span, operator, (value, _none(span)))
    test = nodes.Is(span, value, name)
    return Operation(span, Operator.NOT, (test,)) if negated else test


@builds("call")
def _call(span: Span, name: Name, *arguments: nodes.Argument) -> Expression:
    return nodes.Call(span, name, arguments)


# Rolls

_RollOption = tuple[str, Any]  # A field of `Roll`, and its value.


@builds("roll")
def _roll(span: Span, word: str, dice: Expression, *options: _RollOption) -> Expression:
    if len(dict(options)) < len(options):
        hint = "give each option once, and only one of `keep` and `drop`"
        raise problem(Code.DUPLICATE, "this roll says the same thing twice", span, hint)
    return nodes.Roll(span, dice, word == "faces", **dict(options))


@builds("exploding", "through", "scoring", "label", given_the_rule=True)
def _plain_option(rule: str, span: Span, value: Expression | bool = True) -> _RollOption:
    return rule, value


@builds("keep")
def _keep(span: Span, word: str, end: str, count: Expression) -> _RollOption:
    return "keep", nodes.Keep(span, end == "highest", count, drops=word == "drop")


@builds("reroll")
def _reroll(span: Span, face: Expression, beyond: str = "") -> _RollOption:
    relations = {"": Operator.EQUAL, "less": Operator.AT_MOST, "more": Operator.AT_LEAST}
    return "reroll", nodes.Reroll(span, relations[beyond], face)


@builds("counting")
def _counting(span: Span, face: Expression, beyond: str) -> _RollOption:
    return "counting", nodes.Counting(span, beyond == "more", face)


# The board


@builds("costing", "avoiding", "stopping", given_the_rule=True)
def _reach_option(rule: str, span: Span, formula: Expression) -> tuple[str, Expression]:
    return rule, formula


@builds("reach")
def _reach(
    span: Span, allowance: Expression, start: Expression, *options: tuple[str, Expression]
) -> Expression:
    if len(dict(options)) < len(options):
        hint = "give each option once, and join tests with `or`"
        raise problem(Code.DUPLICATE, "this `reach` says the same thing twice", span, hint)
    return nodes.Reach(span, allowance, start, **dict(options))


# Statements


@builds(*Opener, given_the_rule=True)
def _simple(rule: str, span: Span, value: Expression | None = None) -> Statement:
    return nodes.Simple(span, Opener(rule), value)


@builds("description")
def _description(span: Span, text: Quoted) -> Description:
    return Description(span, text.plain)


@builds("if")
def _if(span: Span, *parts: Expression | Lines) -> Statement:
    tests = [part for part in parts if not isinstance(part, tuple)]
    blocks: list[nodes.Block] = [without_text(part) for part in parts if isinstance(part, tuple)]
    otherwise = blocks.pop() if len(blocks) > len(tests) else ()
    return nodes.If(span, tuple(zip(tests, blocks, strict=True)), otherwise)


@builds("for")
def _for(span: Span, selection: nodes.Selection, body: Lines) -> Statement:
    return nodes.For(span, selection, without_text(body))


@builds("assign")
def _assign(span: Span, target: Expression, operator: str, value: Expression) -> Statement:
    return nodes.Assign(span, target, Change(operator[0]), value)


@builds("add")
def _add(span: Span, value: Expression, target: Expression) -> Statement:
    return nodes.Assign(span, target, Change.ADD_ITEM, value)


@builds("remove")
def _remove(span: Span, value: Expression, target: Expression) -> Statement:
    return nodes.Assign(span, target, Change.REMOVE_ITEM, value)


# Examples


class _Script(NamedTuple):
    rolls: tuple[Fraction | tuple[int, ...] | str, ...] = ()
    answers: tuple[Expression, ...] = ()


@builds("scripted")
def _scripted(span: Span, statement: Statement, *scripts: _Script) -> Statement:
    rolls = tuple(roll for script in scripts for roll in script.rolls)
    answers = tuple(answer for script in scripts for answer in script.answers)
    return nodes.Scripted(span, statement, rolls, answers)


@builds("rolled")
def _rolled(span: Span, *rolls: Fraction | tuple[int, ...] | str) -> _Script:
    return _Script(rolls=rolls)


@builds("answered")
def _answered(span: Span, *answers: Expression) -> _Script:
    return _Script(answers=answers)


@builds("called_faces")
def _called_faces(span: Span, *faces: str) -> tuple[int, ...]:
    if not all(face.isdigit() for face in faces):
        raise problem(Code.SYNTAX, "the faces of dice are whole numbers", span)
    return tuple(int(number(face, span)) for face in faces)


@builds("called_item")
def _called_item(span: Span, item: Expression | None = None) -> str:
    if not isinstance(item, nodes.Text):
        return span.text
    if not all(isinstance(part, str) for part in item.parts):
        raise problem(Code.SYNTAX, "what was picked is a plain name, with no formula", span)
    return "".join(map(str, item.parts))


@builds("amount")
def _amount(span: Span, sign: str | None, top: str, bottom: str | None) -> Fraction:
    divisor = number(bottom or "1", span)
    if not divisor:
        raise problem(Code.SYNTAX, "this divides by zero", span)
    size = number(top, span) / divisor
    return -size if sign == "-" else size
