"""Turns lark's trees into syntax nodes, from the leaves up.

A function marked `@builds("RULE")` is given that rule's span and its finished children.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple, TypeVar

from lark import Token, Tree

from . import limits, nodes
from .diagnostics import Code, problem
from .positions import PlacedTree
from .source import Source, Span

ParseInner = Callable[[Span], nodes.Expression]
Builder = TypeVar("Builder", bound=Callable[..., object])

_TEXT_PIECE = re.compile(r"\\.|\{\{|\}\}|\{[^{}]*\}|[{}]|[^\\{}]+")


class Builders:
    """The function for each grammar rule, gathered by using this as a decorator."""

    def __init__(self, *others: "Builders") -> None:
        self.by_rule: dict[str, Callable[..., object]] = {}
        for other in others:
            self.by_rule.update(other.by_rule)

    def __call__(self, *rules: str) -> Callable[[Builder], Builder]:
        def register(builder: Builder) -> Builder:
            self.by_rule.update(dict.fromkeys(rules, builder))
            return builder

        return register

    def build(
        self, item: Tree[Token] | Token | None, source: Source, parse_inner: ParseInner
    ) -> object:
        if isinstance(item, PlacedTree):
            children = [self.build(child, source, parse_inner) for child in item.children]
            return self.by_rule[item.data](Span(source, *item.extent), *children)
        if not isinstance(item, Token):
            return None
        span = Span(source, item.start_pos or 0, item.end_pos or 0)
        if item.type == "NAME":
            return nodes.Name(span, str(item))
        return Quoted(span, parse_inner) if item.type == "STRING" else str(item)


builds = Builders()


@builds(
    "sort", "role", "replacing", "extending", "removing", "sign", "beyond", "procedure_sort",
    "once", "around", "occasion", "whole_game_sort", "assigner", "comparer", "negated",
    "through_to", "multiplier", "thrower", "end", "keeper",
)  # fmt: skip
def _keywords(span: Span, *words: str) -> str:
    return " ".join(words).lower()


@builds("order", "names", "keys", "parameters", "block")
def _sequence(span: Span, *items: nodes.Node) -> tuple[nodes.Node, ...]:
    return items


def number(digits: str, span: Span) -> Fraction:
    if len(digits) > limits.DIGITS:
        raise problem(Code.LIMIT, f"this number is past the limit of {limits.DIGITS} digits", span)
    return Fraction(digits)


def _unescaped(text: str) -> str:
    return re.sub(r'\\(["\\\u201c\u201d])', r"\1", text)


class Quoted(NamedTuple):
    """A string, which only its place shows to be a description, a name, or text with values."""

    span: Span
    parse_inner: ParseInner

    @property
    def plain(self) -> str:
        return _unescaped(self.span.text[1:-1])

    def as_name(self) -> nodes.Name:
        return nodes.Name(self.span, self.plain)

    def as_text(self) -> nodes.Text:
        source, start, end = self.span
        pieces = _TEXT_PIECE.finditer(source.text, start + 1, end - 1)
        return nodes.Text(self.span, tuple(self._part(Span(source, *it.span())) for it in pieces))

    def _part(self, span: Span) -> str | nodes.Expression:
        piece = span.text
        if piece in ("{", "}"):
            hint = f"values go in pairs of braces; write {piece}{piece} for the brace itself"
            raise problem(Code.SYNTAX, f"this `{piece}` has no partner", span, hint)
        if piece in ("{{", "}}"):
            return piece[0]
        if piece[0] == "{":
            return self.parse_inner(Span(span.source, span.start + 1, span.end - 1))
        return _unescaped(piece)
