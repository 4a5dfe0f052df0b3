"""Turns lark's trees into syntax nodes that know their places, from the leaves up.

A rule's builder is given its span and its finished children. It is the function that is marked
`@builds("RULE")`; or else the class of that name in `nodes.py`, as `AskWhich` is for `ask_which`. A
rule with neither is one that keeps its tokens, as `!sign` does, and it gives them as text.
"""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from lark import Lark, Token, Tree

from . import limits, nodes
from .diagnostics import Code, problem
from .source import Span

ParseInner = Callable[[Span], nodes.Expression]
Builder = TypeVar("Builder", bound=Callable[..., object])
Line = TypeVar("Line", bound=nodes.Node)

_NODES = {it.__name__.lower(): it for it in nodes.Node.__subclasses__()}
_TEXT_PIECE = re.compile(r"\\.|\{\{|\}\}|\{[^{}]*\}|[{}]|[^\\{}]+")


class PlacedTree(Tree[Token]):
    """`extent` is the tree's own text; `start_pos` and `end_pos` take in brackets around it."""

    extent: tuple[int, int] = (0, 0)
    start_pos = end_pos = -1


def _placing(build: Callable[[list[Any]], Any]) -> Callable[[list[Any]], Any]:
    def build_and_place(children: list[Any]) -> Any:
        extent = children[0].start_pos, children[-1].end_pos
        tree = build(children)
        if isinstance(tree, PlacedTree):
            if tree.end_pos < 0:
                tree.extent = extent
            tree.start_pos, tree.end_pos = extent
        return tree

    return build_and_place


def track_positions(parser: Lark) -> None:
    """The parser must have been made with `tree_class=PlacedTree`, and have no empty rule.

    Lark's own `propagate_positions` does this too, but takes as long as all the rest of parsing.
    Lark has no public way to wrap its callbacks, so `pyproject.toml` pins its version.
    """
    state = parser.parse_interactive("", start="part").parser_state
    callbacks: dict[Any, Any] = state.parse_conf.callbacks  # Keyed by rule, whatever lark declares.
    for rule in parser.rules:
        passes_through = rule.options.expand1 and not rule.alias and len(rule.expansion) == 1
        if not passes_through or rule.expansion[0].is_term:
            callbacks[rule] = _placing(callbacks[rule])


class Builders:
    """The function for each grammar rule, gathered by using this as a decorator."""

    def __init__(self, *others: "Builders") -> None:
        self._by_rule: dict[str, Callable[..., object]] = {}
        for other in others:
            self._by_rule.update(other._by_rule)

    def __call__(self, *rules: str, given_the_rule: bool = False) -> Callable[[Builder], Builder]:
        """One that builds several rules may be `given_the_rule`, as its first argument."""

        def register(builder: Builder) -> Builder:
            for rule in rules:
                self._by_rule[rule] = partial(builder, rule) if given_the_rule else builder
            return builder

        return register

    def builder(self, rule: str) -> Callable[..., object] | None:
        return self._by_rule.get(rule) or _NODES.get(rule.replace("_", ""))

    def build(self, tree: Tree[Token] | Token, origin: Span, parse_inner: ParseInner) -> object:
        """The tree's positions count from the start of `origin`."""
        source, shift = origin.source, origin.start

        def built(item: Tree[Token] | Token | None) -> object:
            if isinstance(item, PlacedTree):
                span = Span(source, item.extent[0] + shift, item.extent[1] + shift)
                return (self.builder(item.data) or _words)(span, *map(built, item.children))
            if not isinstance(item, Token):
                return None
            span = Span(source, (item.start_pos or 0) + shift, (item.end_pos or 0) + shift)
            if item.type == "NAME":
                return nodes.Name(span, str(item))
            return Quoted(span, parse_inner) if item.type == "STRING" else str(item)

        return built(tree)


def _words(span: Span, *words: Any) -> str:
    return " ".join(words).lower()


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


class Description(nodes.Node):
    text: str


Lines = tuple[nodes.Statement | Description, ...]


def without_text(lines: Sequence[Line | Description]) -> tuple[Line, ...]:
    """Refuse text that stands alone where no description belongs."""
    kept = []
    for line in lines:
        if isinstance(line, Description):
            hint = "put `say` before it to show it in play, or `#` to make it a comment"
            raise problem(Code.SYNTAX, "this text does nothing", line.span, hint)
        kept.append(line)
    return tuple(kept)


def described(lines: Sequence[Line | Description]) -> tuple[str, tuple[Line, ...]]:
    """The strings that open a block, and the rest of it."""
    opening = takewhile(lambda line: isinstance(line, Description), lines)
    texts = [line.text for line in opening if isinstance(line, Description)]
    return " ".join(texts), without_text(lines[len(texts) :])
