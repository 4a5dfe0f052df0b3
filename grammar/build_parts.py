"""Turns lark's trees for top-level parts into syntax nodes."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from lark import Token

from . import nodes
from .build_expressions import Description, StatementBuilder, unquoted
from .diagnostics import Code, problem
from .nodes import (
    Block,
    Declaration,
    Header,
    Key,
    KeyForm,
    Moment,
    Name,
    Node,
    Opener,
    PartSort,
    Role,
    Rule,
    TypeForm,
    TypeName,
    Verb,
)
from .source import Span

LANGUAGE = 1

Names = tuple[Name, ...]
Parameters = tuple[nodes.Parameter, ...]


def _described(items: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """Split off the strings that open a block."""
    count = next((n for n, it in enumerate(items) if not isinstance(it, Description)), len(items))
    return " ".join(item.text for item in items[:count]), items[count:]


def _formula(value: Node) -> Block:
    return (nodes.Simple(value.span, Opener.RETURN, value),)


class PartBuilder(StatementBuilder):
    def _as_name(self, item: Name | Token) -> Name:
        return item if isinstance(item, Name) else Name(self.span_of(item), unquoted(item))

    # The heading

    def on_header(self, span: Span, title: Token, *lines: Node) -> Node:
        settings = [line for line in lines if isinstance(line, Header)]
        return Header(
            span,
            unquoted(title),
            " ".join(line.text for line in lines if isinstance(line, Description)),
            tuple(name for line in settings for name in line.extends),
            next((line.from_start for line in settings if line.from_start), None),
        )

    def on_extends(self, span: Span, *names: Name | Token) -> Node:
        return Header(span, extends=tuple(map(self._as_name, names)))

    def on_from_start(self, span: Span) -> Node:
        return Header(span, from_start=span)

    def on_language(self, span: Span, version: Token) -> Node:
        if version != str(LANGUAGE):
            title = f"this file is in language {version[:20]}, and this Pennon knows {LANGUAGE}"
            raise problem(Code.NEWER_VERSION, title, span, "a newer Pennon may read it")
        return Header(span)

    # House rules

    def on_replacement(self, span: Span, declaration: Declaration) -> Node:
        return replace(declaration, span=span, verb=Verb.REPLACE)

    def on_extension(self, span: Span, declaration: Declaration) -> Node:
        return replace(declaration, span=span, verb=Verb.EXTEND)

    def on_removal(self, span: Span, sort: str, name: Name | Token | None) -> Node:
        if (name is None) != (sort in ("outcome", "tactic")):
            raise problem(Code.SYNTAX, f"write `remove {sort}{'' if name else ' NAME'}`", span)
        return Declaration(
            span, PartSort(sort), self._as_name(name or Name(span, sort)), verb=Verb.REMOVE
        )

    # Kinds and words

    def on_kind(self, span: Span, role: str | None, name: Name, parent: Name, *items: Node) -> Node:
        description, members = _described(items)
        return nodes.Kind(
            span,
            PartSort.KIND,
            name,
            description,
            Verb.NONE,
            Role(role) if role else None,
            parent,
            self.plain(members),
        )

    def on_field(
        self, span: Span, verb: str, name: Name, type_: TypeName, default: Node, text: Token | None
    ) -> Node:
        return nodes.Field(
            span, Verb(verb or ""), name, type_, default, None, unquoted(text or '""')
        )

    def on_derived(
        self, span: Span, verb: str, name: Name, value: Node, text: Token | None
    ) -> Node:
        return nodes.Field(
            span, Verb(verb or ""), name, None, None, _formula(value), unquoted(text or '""')
        )

    def on_derived_block(self, span: Span, verb: str | None, name: Name, block: Block) -> Node:
        description, body = _described(block)
        return nodes.Field(span, Verb(verb or ""), name, None, None, self.plain(body), description)

    def on_show(self, span: Span, verb: str | None, names: Names) -> Node:
        return nodes.Show(span, Verb(verb or ""), names)

    def on_warn(self, span: Span, condition: Node, message: Token) -> Node:
        return nodes.Warn(span, condition, self.on_text(span, message))

    def on_more_words(self, span: Span, name: Name, *lines: Node) -> Node:
        return nodes.MoreWords(span, name, tuple(i for i in lines if isinstance(i, nodes.WordLine)))

    def on_member_removal(self, span: Span, name: Name) -> Node:
        return nodes.Field(span, Verb.REMOVE, name)

    def on_words(self, span: Span, name: Name, *items: Node) -> Node:
        description, lines = _described(items)
        self.plain(lines)
        return nodes.Words(span, PartSort.WORDS, name, description, lines=lines)

    def on_word_line(self, span: Span, verb: str | None, words: Names) -> Node:
        return nodes.WordLine(span, Verb(verb or ""), words)

    def on_named_type(self, span: Span, name: Name) -> Node:
        return TypeName(span, TypeForm.NAMED, (name,))

    def on_whole_type(self, span: Span) -> Node:
        return TypeName(span, TypeForm.WHOLE)

    def on_yes_no_type(self, span: Span) -> Node:
        return TypeName(span, TypeForm.YES_OR_NO)

    def on_one_of_type(self, span: Span, words: Names) -> Node:
        return TypeName(span, TypeForm.ONE_OF, words)

    def on_list_type(self, span: Span, item: TypeName) -> Node:
        return TypeName(span, TypeForm.LIST, item=item)

    def on_optional_type(self, span: Span, name: Name) -> Node:
        return TypeName(span, TypeForm.OPTIONAL, (name,))

    # Tables

    def on_table(self, span: Span, name: Name, columns: tuple[Names, Names], *items: Node) -> Node:
        description, rows = _described(items)
        self.plain(rows)
        keys, results = columns or ((), ())
        return nodes.Table(span, PartSort.TABLE, name, description, Verb.NONE, keys, results, rows)

    def on_columns(self, span: Span, keys: Names, results: Names | None) -> tuple[Names, Names]:
        return keys, results or ()

    def on_row(self, span: Span, verb: str | None, keys: tuple[Key, ...], *results: Node) -> Node:
        return nodes.Row(span, Verb(verb or ""), keys, results)

    def on_row_removal(self, span: Span, keys: tuple[Key, ...]) -> Node:
        return nodes.Row(span, Verb.REMOVE, keys, ())

    def on_keys(self, span: Span, *keys: Key) -> tuple[Key, ...]:
        return keys

    def on_exact_key(self, span: Span, value: Fraction) -> Node:
        return Key(span, KeyForm.RANGE, value, value)

    def on_range_key(self, span: Span, low: Fraction, high: Fraction) -> Node:
        if low > high:
            raise problem(
                Code.SYNTAX, "this range runs backwards", span, "put the smaller number first"
            )
        return Key(span, KeyForm.RANGE, low, high)

    def on_open_key(self, span: Span, value: Fraction, beyond: str = "more") -> Node:
        return (
            Key(span, KeyForm.RANGE, value, None)
            if beyond == "more"
            else Key(span, KeyForm.RANGE, None, value)
        )

    def on_word_key(self, span: Span, word: Name | Token | nodes.Literal) -> Node:
        if isinstance(word, nodes.Literal):
            return Key(span, KeyForm.YES_OR_NO, word="yes" if word.value else "no")
        return Key(
            span,
            KeyForm.WORD if isinstance(word, Name) else KeyForm.TEXT,
            word=self._as_name(word).text,
        )

    def on_otherwise_key(self, span: Span) -> Node:
        return Key(span, KeyForm.OTHERWISE)

    def on_each_key(self, span: Span, stride: Fraction | None = None) -> Node:
        return Key(span, KeyForm.EACH, stride)

    # Rules with a body

    def _rule(self, span: Span, sort: str, name: Name, block: Block, **more: Any) -> Rule:
        description, body = _described(block)
        return Rule(span, PartSort(sort), name, description, body=self.plain(body), **more)

    def on_define(
        self,
        span: Span,
        name: Name,
        given: Parameters,
        body: Node | Block,
        text: Token | None = None,
    ) -> Node:
        if isinstance(body, Node):
            body = (Description(span, unquoted(text or '""')), *_formula(body))
        return self._rule(span, "define", name, body, parameters=given or ())

    def on_procedure(
        self, span: Span, sort: str, name: Name, given: Parameters, body: Block
    ) -> Node:
        return self._rule(span, sort, name, body, parameters=given or ())

    def on_constraint(self, span: Span, name: Name, on: Names, body: Block) -> Node:
        return self._rule(span, "constraint", name, body, on=on)

    def on_trigger(
        self,
        span: Span,
        name: Name,
        given: Parameters,
        once: str,
        when: dict[str, Any],
        ahead_of: Name | None,
        body: Block,
    ) -> Node:
        return self._rule(
            span,
            "trigger",
            name,
            body,
            parameters=given or (),
            once=bool(once),
            ahead_of=ahead_of,
            **when,
        )

    def on_when(self, span: Span, condition: Node) -> dict[str, Any]:
        return {"moment": Moment.WHEN, "condition": condition}

    def on_hook(self, span: Span, moment: str, on: Names, condition: Node | None) -> dict[str, Any]:
        return {"moment": Moment(moment), "on": on, "condition": condition}

    def on_at(self, span: Span, occasion: str) -> dict[str, Any]:
        return {"moment": Moment(occasion)}

    def on_whole_game(self, span: Span, sort: str, body: Block) -> Node:
        word = Span(self.source, span.start, span.start + len(sort))
        return self._rule(span, sort, Name(word, sort), body)

    def on_example(self, span: Span, title: Token, body: Block) -> Node:
        return self._rule(span, "example", self._as_name(title), body)

    def on_parameters(self, span: Span, *parameters: nodes.Parameter) -> Parameters:
        return parameters

    def on_parameter(self, span: Span, name: Name, type_: TypeName, default: Node | None) -> Node:
        return nodes.Parameter(span, name, type_, default)
