"""Turns lark's trees for expressions and statements into syntax nodes.

A method named `on_RULE` builds the grammar rule of that name from its finished children.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from lark import Token, Tree

from . import limits, nodes
from .diagnostics import Code, problem
from .nodes import Change, Name, Node, Opener, Operation, Operator
from .positions import PlacedTree
from .source import Source, Span

_DICE = re.compile(r"([0-9]*)[dD]([0-9]*) *([+-]?) *([0-9]*)")
_JUST_WORDS = {
    "sort", "role", "replacing", "extending", "removing", "sign", "beyond", "procedure_sort",
    "once", "around", "occasion", "whole_game_sort", "assigner", "comparer", "negated",
    "through_to", "multiplier", "thrower", "end",
}  # fmt: skip


class Description(Node):
    text: str


def number(digits: str, span: Span) -> Fraction:
    if len(digits) > limits.DIGITS:
        raise problem(Code.LIMIT, f"this number is past the limit of {limits.DIGITS} digits", span)
    return Fraction(digits)


def unquoted(token: str) -> str:
    return re.sub(r'\\(["\\\u201c\u201d])', r"\1", token[1:-1])


class ExpressionBuilder:
    def __init__(self, source: Source, parse_inner: Callable[[Span], Node]) -> None:
        self.source = source
        self.parse_inner = parse_inner

    def build(self, item: Tree[Token] | Token | None) -> Any:
        if isinstance(item, Token):
            return Name(self.span_of(item), str(item)) if item.type == "NAME" else item
        if item is None:
            return None
        if item.data in _JUST_WORDS:
            return " ".join(str(word).lower() for word in item.children)
        assert isinstance(item, PlacedTree)
        span = Span(self.source, *item.extent)
        return getattr(self, f"on_{item.data}")(span, *[self.build(c) for c in item.children])

    def span_of(self, token: Token) -> Span:
        return Span(self.source, token.start_pos or 0, token.end_pos or 0)

    # Values

    def on_name(self, span: Span, name: Name) -> Node:
        return name

    def on_number(self, span: Span, digits: Token) -> Node:
        return nodes.Literal(span, number(digits, span))

    def on_truth(self, span: Span, word: Token) -> Node:
        return nodes.Literal(span, word.lower() == "yes")

    def on_none(self, span: Span) -> Node:
        return nodes.Literal(span, None)

    def on_text(self, _: Span, token: Token) -> nodes.Text:
        span = self.span_of(token)
        parts: list[str | Node] = []
        inside = token[1:-1]
        for found in re.finditer(r"\\.|\{\{|\}\}|\{[^{}]*\}|[{}]|[^\\{}]+", inside):
            piece = found[0]
            where = Span(self.source, span.start + 1 + found.start(), span.start + 1 + found.end())
            if piece in ("{", "}"):
                hint = f"values go in pairs of braces; write {piece * 2} for the brace itself"
                raise problem(Code.SYNTAX, f"this `{piece}` has no partner", where, hint)
            if piece in ("{{", "}}"):
                parts.append(piece[0])
            elif piece[0] == "{":
                parts.append(self.parse_inner(Span(self.source, where.start + 1, where.end - 1)))
            else:
                parts.append(unquoted(f'"{piece}"'))
        return nodes.Text(span, tuple(parts))

    def on_dice(self, span: Span, *parts: Node | Token) -> Node:
        token = next(part for part in parts if isinstance(part, Token))
        found = _DICE.fullmatch(token)
        assert found
        first, last = parts[0], parts[-1]
        if isinstance(first, Node) and found[1]:
            raise problem(
                Code.DUPLICATE, "the number of dice is given twice", span, "write `(n)d6`"
            )
        count = first if isinstance(first, Node) else self._literal(found[1] or "1", span)
        sides = last if isinstance(last, Node) else self._literal(found[2], span)
        dice = nodes.Dice(span, count, sides)
        return (
            Operation(span, Operator(found[3]), (dice, self._literal(found[4], span)))
            if found[3]
            else dice
        )

    def _literal(self, digits: str, span: Span) -> Node:
        return nodes.Literal(span, number(digits, span))

    def on_list(self, span: Span, *items: Node) -> Node:
        return Operation(span, Operator.LIST, items)

    def on_each(self, span: Span, item: Node, selection: nodes.Selection) -> Node:
        return nodes.Each(span, item, selection)

    def on_selection(
        self, span: Span, name: Name, source: Node, test: Node | None, order: nodes.Block | None
    ) -> Node:
        return nodes.Selection(span, name, source, test, order or ())

    def on_order(self, span: Span, *keys: Node) -> tuple[Node, ...]:
        return keys

    on_names = on_order

    # Operators

    def on_choice(self, span: Span, then: Node, condition: Node, otherwise: Node) -> Node:
        return Operation(span, Operator.CHOICE, (condition, then, otherwise))

    def on_disjunction(self, span: Span, *operands: Node) -> Node:
        return Operation(span, Operator.OR, operands)

    def on_conjunction(self, span: Span, *operands: Node) -> Node:
        return Operation(span, Operator.AND, operands)

    def on_not(self, span: Span, operand: Node) -> Node:
        return Operation(span, Operator.NOT, (operand,))

    def on_binary(self, span: Span, left: Node, operator: str, right: Node) -> Node:
        return Operation(span, Operator(operator), (left, right))

    def on_signed(self, span: Span, sign: str, operand: Node) -> Node:
        return Operation(span, Operator.NEGATE, (operand,)) if sign == "-" else operand

    def on_is(self, span: Span, value: Node, negated: str | None, name: Name | None = None) -> Node:
        if name is None:
            return Operation(
                span,
                Operator.UNEQUAL if negated else Operator.EQUAL,
                (value, nodes.Literal(span, None)),
            )
        test = nodes.Is(span, value, name)
        return Operation(span, Operator.NOT, (test,)) if negated else test

    def on_attribute(self, span: Span, owner: Node, name: Name) -> Node:
        return nodes.Attribute(span, owner, name)

    def on_index(self, span: Span, items: Node, position: Node) -> Node:
        return Operation(span, Operator.INDEX, (items, position))

    def on_call(self, span: Span, name: Name, *arguments: nodes.Argument) -> Node:
        return nodes.Call(span, name, arguments)

    def on_argument(self, span: Span, name: Name | None, value: Node) -> Node:
        return nodes.Argument(span, name, value)

    def on_all(self, span: Span, kind: Name) -> Node:
        return nodes.All(span, kind)

    def on_can(self, span: Span, call: nodes.Call) -> Node:
        return nodes.Can(span, call)

    def on_copy(self, span: Span, original: Node, name: Node) -> Node:
        return nodes.Copy(span, original, name)

    def on_create(self, span: Span, call: nodes.Call, name: Node) -> Node:
        return nodes.Create(span, call, name)

    # Rolls

    def on_roll(self, span: Span, word: str, dice: Node, *options: tuple[str, Any]) -> Node:
        if len(dict(options)) < len(options):
            raise problem(Code.DUPLICATE, "this roll says the same thing twice", span)
        return replace(nodes.Roll(span, dice, word == "faces"), **dict(options))

    def on_keep(self, span: Span, end: str, count: Node) -> tuple[str, Any]:
        return "keep", nodes.Keep(span, end == "highest", count)

    def on_exploding(self, span: Span) -> tuple[str, Any]:
        return "exploding", True

    def on_through(self, span: Span, table: Name) -> tuple[str, Any]:
        return "through", table

    def on_counting(self, span: Span, threshold: Node, beyond: str) -> tuple[str, Any]:
        return "counting", nodes.Counting(span, beyond == "more", threshold)

    def on_label(self, span: Span, text: Token) -> tuple[str, Any]:
        return "label", self.on_text(span, text)


class StatementBuilder(ExpressionBuilder):
    def on_description(self, span: Span, text: Token) -> Node:
        return Description(span, unquoted(text))

    def on_block(self, span: Span, *statements: Node) -> nodes.Block:
        return statements

    def plain(self, block: nodes.Block) -> nodes.Block:
        """Refuse text that stands alone where no description belongs."""
        for statement in block:
            if isinstance(statement, Description):
                hint = "put `say` before it to show it in play, or `#` to make it a comment"
                raise problem(Code.SYNTAX, "this text does nothing", statement.span, hint)
        return block

    def on_if(self, span: Span, *parts: Any) -> Node:
        branches = zip(parts[0::2], map(self.plain, parts[1::2]), strict=False)
        return nodes.If(span, tuple(branches), self.plain(parts[-1]) if len(parts) % 2 else ())

    def on_for(self, span: Span, selection: nodes.Selection, body: nodes.Block) -> Node:
        return nodes.For(span, selection, self.plain(body))

    def on_let(self, span: Span, name: Name, type_: nodes.TypeName | None, value: Node) -> Node:
        return nodes.Let(span, name, type_, value)

    def on_assign(self, span: Span, target: Node, operator: str, value: Node) -> Node:
        return nodes.Assign(span, target, Change(operator[0]), value)

    def on_add(self, span: Span, value: Node, target: Node) -> Node:
        return nodes.Assign(span, target, Change.ADD_ITEM, value)

    def on_remove(self, span: Span, value: Node, target: Node) -> Node:
        return nodes.Assign(span, target, Change.REMOVE_ITEM, value)

    def on_perform(self, span: Span, call: nodes.Call) -> Node:
        return call

    def on_say(self, span: Span, value: Node) -> Node:
        return nodes.Simple(span, Opener.SAY, value)

    def on_discard(self, span: Span, value: Node) -> Node:
        return nodes.Simple(span, Opener.DISCARD, value)

    def on_return(self, span: Span, value: Node) -> Node:
        return nodes.Simple(span, Opener.RETURN, value)

    def on_victory(self, span: Span, value: Node) -> Node:
        return nodes.Simple(span, Opener.VICTORY, value)

    def on_stop(self, span: Span) -> Node:
        return nodes.Simple(span, Opener.STOP)

    def on_draw(self, span: Span) -> Node:
        return nodes.Simple(span, Opener.DRAW)

    def on_require(self, span: Span, condition: Node, message: Token | None) -> Node:
        return nodes.Require(span, condition, self.on_text(span, message) if message else None)

    def on_given(self, span: Span, name: Name, call: nodes.Call) -> Node:
        return nodes.Given(span, name, call)

    def on_expect(self, span: Span, value: Node) -> Node:
        return nodes.Simple(span, Opener.EXPECT, value)

    def on_expect_refusal(self, span: Span, call: nodes.Call, by: tuple[Name, ...] | None) -> Node:
        return nodes.ExpectRefusal(span, call, by or ())

    def on_expect_outcome(self, span: Span, verdict: nodes.Simple | None = None) -> Node:
        return nodes.ExpectOutcome(span, verdict)

    def on_scripted(self, span: Span, statement: Node, *rolls: Fraction | tuple[int, ...]) -> Node:
        return nodes.Scripted(span, statement, rolls)

    def on_called_value(self, span: Span, value: Fraction) -> Fraction:
        return value

    def on_called_faces(self, span: Span, *faces: Token) -> tuple[int, ...]:
        if not all(face.isdigit() for face in faces):
            raise problem(Code.SYNTAX, "the faces of dice are whole numbers", span)
        return tuple(int(number(face, span)) for face in faces)

    def on_amount(self, span: Span, sign: str | None, top: Token, bottom: Token | None) -> Fraction:
        divisor = number(bottom or "1", span)
        if not divisor:
            raise problem(Code.SYNTAX, "this divides by zero", span)
        return number(top, span) / divisor * (-1 if sign == "-" else 1)
