"""Parses rule files and expressions. Lark's trees and exceptions never leave this package."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from lark import Lark, Token, UnexpectedToken
from lark.lexer import Lexer

from . import build_bodies, build_parts, build_sequence, limits, nodes
from .building import Builders, PlacedTree, track_positions
from .caches import kept_tree, private_folder
from .diagnostics import Code, Diagnostic, PennonError, problem
from .keywords import Readings
from .lexer import Lexeme, lexemes_of, line_lexemes, parts
from .source import Source, Span
from .syntax_errors import explain

GRAMMAR = Path(__file__).with_name("rules.lark")
BUILDERS = Builders(build_bodies.builds, build_parts.builds, build_sequence.builds)
_MOST_ERRORS = 200
_EXAMPLE = re.compile(r'example ("[^"\\]+"):')
_NESTS = {"binary", "not", "signed", "choice", "block", "call", "list", "each", "index", "roll"}
_NESTS |= {"attribute", "conjunction", "disjunction", "list_type", "dice", "copy", "create"}
_NESTS |= {"ask_whether", "ask_which"}


@dataclass(frozen=True)
class RuleFile:
    """`unsure` holds the names in parts that did not parse, which later errors should not blame."""

    source: Source
    header: nodes.Header
    declarations: tuple[nodes.Declaration, ...]
    errors: tuple[Diagnostic, ...]
    unsure: frozenset[str]


class _FedByHand(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *_: object) -> Iterator[Token]:
        return iter(())


def build_parser(**options: bool | str) -> Lark:
    return Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer=_FedByHand,
        start=["part", "lone_expression"],
        tree_class=PlacedTree,
        **options,
    )


@cache
def loaded_parser() -> tuple[Lark, Readings]:
    folder = private_folder()
    try:
        parser = build_parser(cache=str(folder / "grammar.cache") if folder else False)
    except OSError:
        parser = build_parser()
    track_positions(parser)
    return parser, Readings(parser)


def _tree(source: Source, lexemes: list[Lexeme], start: str) -> PlacedTree:
    parser, readings = loaded_parser()
    state = parser.parse_interactive("", start=start).parser_state
    for at in range(len(lexemes) + 1):
        before = tuple(state.state_stack)
        try:
            if at == len(lexemes):
                tree: PlacedTree = state.feed_token(Token("$END", ""), True)
                break
            _, text, begin, end = lexemes[at]
            terminal = readings.choose(before, lexemes, at)
            state.feed_token(Token(terminal, text, begin, 0, 0, 0, 0, end))
        except UnexpectedToken:
            raise PennonError(explain(source, lexemes, at, readings, before)) from None
        if len(before) > 8 * limits.NESTING:
            raise _too_deep(Span(source, begin, end))
    _limit_depth(tree, source)
    return tree


def _too_deep(span: Span) -> PennonError:
    title = f"this is past the limit of {limits.NESTING} levels of nesting"
    return problem(Code.LIMIT, title, span, "give some of it a name with `let` or `define`")


def _limit_depth(root: PlacedTree, source: Source) -> None:
    waiting = [(root, 0)]
    while waiting:
        tree, depth = waiting.pop()
        depth += tree.data in _NESTS
        if depth > limits.NESTING:
            raise _too_deep(Span(source, *tree.extent))
        waiting += [(child, depth) for child in tree.children if isinstance(child, PlacedTree)]


def parse_expression(span: Span, depth: int = 0) -> nodes.Expression:
    """Parse a formula that stands alone: one typed at the prompt, or between braces in text."""
    if depth > 3:
        raise _too_deep(span)
    lexemes = line_lexemes(span)
    if not lexemes:
        raise problem(Code.SYNTAX, "a value is missing here", span)
    lexemes.append(Lexeme("_NL", "", lexemes[-1].end, lexemes[-1].end))
    tree = _tree(span.source, lexemes, "lone_expression").children[0]
    node = BUILDERS.build(
        tree, span._replace(start=0), lambda inner: parse_expression(inner, depth + 1)
    )
    assert isinstance(node, nodes.Expression)
    return node


def part_tree(source: Source, lexemes: list[Lexeme]) -> PlacedTree:
    """A part by the grammar's own rules, which tell the formatter what each token is for."""
    return _tree(source, lexemes, "part")


@lru_cache(maxsize=4096)
def _tree_alone(text: str) -> PlacedTree | None:
    """It is kept, since an editor has the same parts read at every keystroke."""
    source = Source("", text)
    lexemes = lexemes_of(Span(source, 0, len(text)))
    return part_tree(source, lexemes) if lexemes else None


def _parse_part(part: Span) -> nodes.Header | nodes.Declaration | None:
    try:
        tree = _tree_alone(part.text)
    except PennonError:
        part_tree(part.source, lexemes_of(part))  # This raises it again, with its true place.
        raise
    node = tree and BUILDERS.build(tree, part, parse_expression)
    assert isinstance(node, nodes.Header | nodes.Declaration | None)
    return node


def _names_declared(part: Span) -> list[str]:
    words = re.findall(r"\w+", part.text.casefold())
    declares_many = {"kind", "record", "words", "table"} & set(words[:3])
    return words if declares_many else words[:3] + re.findall(r"\w+", part.text.split("\n")[0])


def _unread_example(part: Span) -> nodes.Rule | None:
    if not (heading := _EXAMPLE.match(part.text)):
        return None
    title = Span(part.source, part.start + heading.start(1), part.start + heading.end(1))
    return nodes.Rule(part, nodes.PartSort.EXAMPLE, nodes.Name(title, title.text[1:-1]))


def example_body(example: nodes.Rule) -> nodes.Block:
    """Its statements, which a `sound` file leaves unread until now."""
    if example.body:
        return example.body
    read = _parse_part(example.span)
    assert isinstance(read, nodes.Rule)
    return read.body


def parse(source: Source, sound: bool = False) -> RuleFile:
    """Parse a whole file, with at most one syntax error for each of its parts.

    In a file that is known to be `sound`, examples are left for `example_body`: play needs none.
    """
    return _cached(source, sound)


@lru_cache(maxsize=64)
def _cached(source: Source, sound: bool) -> RuleFile:
    return kept_tree(source, lambda: _parse(source, sound)) if sound else _parse(source, sound)


def _parse(source: Source, sound: bool) -> RuleFile:
    header = nodes.Header(source.whole_line(1))
    declarations: list[nodes.Declaration] = []
    errors: list[Diagnostic] = []
    unsure: set[str] = set()
    for part in parts(source):
        try:
            node = (sound and _unread_example(part)) or _parse_part(part)
            if isinstance(node, nodes.Header):
                header = _merged(header, node)
            elif node:
                declarations.append(node)
        except PennonError as error:
            errors += error.diagnostics
            unsure.update(_names_declared(part))
            if len(errors) >= _MOST_ERRORS:
                errors.append(
                    Diagnostic(Code.LIMIT, f"stopped reading after {_MOST_ERRORS} errors", part)
                )
                break
    return RuleFile(source, header, tuple(declarations), tuple(errors), frozenset(unsure))


def _merged(header: nodes.Header, more: nodes.Header) -> nodes.Header:
    if header.title and more.title:
        title = "a file has only one `ruleset` heading"
        clash = more.span, "delete this one", header.span, "the first"
        raise PennonError(Diagnostic(Code.DUPLICATE, title, *clash))
    return replace(more if more.title else header, extends=header.extends + more.extends)
