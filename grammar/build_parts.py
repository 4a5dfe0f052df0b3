"""Builds the syntax nodes of top-level parts."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from . import nodes
from .building import Builders, Description, Lines, Quoted, described
from .diagnostics import Code, problem
from .nodes import Expression, Header, Key, KeyForm, Name, Node, PartSort, Rule, Verb
from .source import Span

builds = Builders()

LANGUAGE = 1

Names = tuple[Name, ...]
Parameters = tuple[nodes.Parameter, ...]
_Member = nodes.Member | Description


def _formula(value: Expression) -> nodes.Block:
    return (nodes.Simple(value.span, nodes.Opener.RETURN, value),)


def _as_name(item: Name | Quoted) -> Name:
    return item if isinstance(item, Name) else item.as_name()


def _plain(text: Quoted | None) -> str:
    return text.plain if text else ""


# The heading


@builds("header")
def _header(span: Span, title: Quoted, *lines: Node) -> Node:
    settings = [line for line in lines if isinstance(line, Header)]
    return Header(
        span,
        title.plain,
        " ".join(line.text for line in lines if isinstance(line, Description)),
        tuple(name for line in settings for name in line.extends),
        next((line.from_start for line in settings if line.from_start), None),
    )


@builds("extends")
def _extends(span: Span, *names: Name | Quoted) -> Node:
    return Header(span, extends=tuple(map(_as_name, names)))


@builds("from_start")
def _from_start(span: Span) -> Node:
    return Header(span, from_start=span)


@builds("language")
def _language(span: Span, version: str) -> Node:
    if version != str(LANGUAGE):
        title = f"this file is in language {version[:20]}, and this Pennon knows {LANGUAGE}"
        raise problem(Code.NEWER_VERSION, title, span, "a newer Pennon may read it")
    return Header(span)


# House rules


@builds("replacement")
def _replacement(span: Span, declaration: nodes.Declaration) -> Node:
    return replace(declaration, span=span, verb=Verb.REPLACE)


@builds("original_replacement")
def _original_replacement(span: Span, rule: Rule) -> Node:
    return replace(rule, span=span, verb=Verb.REPLACE, replaces_original=True)


@builds("constraint_replacement")
def _constraint_replacement(span: Span, name: Name, body: Lines) -> Node:
    return replace(_rule(span, PartSort.CONSTRAINT, name, body), verb=Verb.REPLACE)


@builds("constraint_extension")
def _constraint_extension(span: Span, name: Name, on: Names) -> Node:
    return Rule(span, PartSort.CONSTRAINT, name, verb=Verb.EXTEND, on=on)


@builds("extension")
def _extension(span: Span, declaration: nodes.Declaration) -> Node:
    return replace(declaration, span=span, verb=Verb.EXTEND)


@builds("removal")
def _removal(span: Span, sort: str, name: Name | Quoted | None) -> Node:
    if (name is None) != (sort in ("board", "outcome", "tactic", "headline", "sequence")):
        raise problem(Code.SYNTAX, f"write `remove {sort}{'' if name else ' NAME'}`", span)
    return nodes.Declaration(
        span, PartSort(sort), _as_name(name or Name(span, sort)), verb=Verb.REMOVE
    )


# Kinds, records and words


@builds("board")
def _board(span: Span, *words: Name) -> Node:
    name = Name(span._replace(end=span.start + len("board")), "board")
    written = words[0].span._replace(end=words[-1].span.end)
    shape = Name(written, " ".join(it.text.lower() for it in words))
    return nodes.Board(span, PartSort.BOARD, name, shape=shape)


@builds("kind")
def _kind(span: Span, role: str | None, name: Name, parent: Name | None, *items: _Member) -> Node:
    members: tuple[nodes.Member, ...]
    description, members = described(items)
    kind = nodes.Kind(span, PartSort.KIND, name, description, parent=parent, members=members)
    return replace(kind, role=nodes.Role(role)) if role else kind


@builds("record")
def _record(span: Span, name: Name, *items: _Member) -> Node:
    members: tuple[nodes.Member, ...]
    description, members = described(items)
    return nodes.Record(span, PartSort.RECORD, name, description, members=members)


@builds("field")
def _field(
    span: Span,
    verb: str | None,
    secret: str | None,
    name: Name,
    type_: nodes.TypeName,
    default: Expression | None,
    text: Quoted | None,
) -> Node:
    return nodes.Field(
        span, Verb(verb or ""), name, type_, default, None, _plain(text), bool(secret)
    )


@builds("derived")
def _derived(
    span: Span, verb: str | None, name: Name, value: Expression, text: Quoted | None
) -> Node:
    return nodes.Field(span, Verb(verb or ""), name, None, None, _formula(value), _plain(text))


@builds("derived_block")
def _derived_block(span: Span, verb: str | None, name: Name, block: Lines) -> Node:
    body: tuple[nodes.Statement, ...]
    description, body = described(block)
    return nodes.Field(span, Verb(verb or ""), name, None, None, body, description)


@builds("show")
def _show(span: Span, verb: str | None, names: Names) -> Node:
    return nodes.Show(span, Verb(verb or ""), names)


@builds("more_words")
def _more_words(span: Span, name: Name, *lines: Node) -> Node:
    return nodes.MoreWords(span, name, tuple(i for i in lines if isinstance(i, nodes.WordLine)))


@builds("member_removal")
def _member_removal(span: Span, name: Name) -> Node:
    return nodes.Field(span, Verb.REMOVE, name)


@builds("words")
def _words(span: Span, name: Name, *items: nodes.WordLine | Description) -> Node:
    lines: tuple[nodes.WordLine, ...]
    description, lines = described(items)
    return nodes.Words(span, PartSort.WORDS, name, description, lines=lines)


@builds("word_line")
def _word_line(span: Span, verb: str | None, words: Names) -> Node:
    return nodes.WordLine(span, Verb(verb or ""), words)


@builds(*(f"{form.name.lower()}_type" for form in nodes.TypeForm), given_the_rule=True)
def _type(rule: str, span: Span, part: nodes.TypeName | Name | Names = ()) -> Node:
    form = nodes.TypeForm[rule.removesuffix("_type").upper()]
    if isinstance(part, nodes.TypeName):
        return nodes.TypeName(span, form, item=part)
    return nodes.TypeName(span, form, (part,) if isinstance(part, Name) else part)


# Clocks and conditions


@builds("clock")
def _clock(
    span: Span, name: Name, plural: Name | None, time: Expression, text: Quoted | None
) -> Node:
    return nodes.Clock(span, PartSort.CLOCK, name, _plain(text), body=_formula(time), plural=plural)


@builds("condition")
def _condition(span: Span, name: Name, *items: nodes.Modifier | Description) -> Node:
    lines: tuple[nodes.Modifier, ...]
    description, lines = described(items)
    return nodes.Condition(span, PartSort.CONDITION, name, description, lines=lines)


@builds("modifier")
def _modifier(span: Span, verb: str | None, field: Name, operator: str, value: Expression) -> Node:
    return nodes.Modifier(span, Verb(verb or ""), field, nodes.Change(operator[0]), value)


@builds("modifier_removal")
def _modifier_removal(span: Span, field: Name) -> Node:
    return nodes.Modifier(span, Verb.REMOVE, field)


# Tables


@builds("table")
def _table(
    span: Span, name: Name, columns: tuple[Names, Names] | None, *items: nodes.Row | Description
) -> Node:
    rows: tuple[nodes.Row, ...]
    description, rows = described(items)
    keys, results = columns or ((), ())
    return nodes.Table(span, PartSort.TABLE, name, description, Verb.NONE, keys, results, rows)


@builds("columns")
def _columns(span: Span, keys: Names, results: Names | None) -> tuple[Names, Names]:
    return keys, results or ()


@builds("row")
def _row(span: Span, verb: str | None, keys: tuple[Key, ...], *results: Expression) -> Node:
    return nodes.Row(span, Verb(verb or ""), keys, results)


@builds("row_removal")
def _row_removal(span: Span, keys: tuple[Key, ...]) -> Node:
    return nodes.Row(span, Verb.REMOVE, keys, ())


@builds("exact_key")
def _exact_key(span: Span, value: Fraction) -> Node:
    return Key(span, KeyForm.RANGE, value, value)


@builds("range_key")
def _range_key(span: Span, low: Fraction, high: Fraction) -> Node:
    if low > high:
        hint = "put the smaller number first"
        raise problem(Code.SYNTAX, "this range runs backwards", span, hint)
    return Key(span, KeyForm.RANGE, low, high)


@builds("open_key")
def _open_key(span: Span, value: Fraction, beyond: str = "more") -> Node:
    low, high = (value, None) if beyond == "more" else (None, value)
    return Key(span, KeyForm.RANGE, low, high)


@builds("over_key")
def _over_key(span: Span, value: Fraction) -> Node:
    return Key(span, KeyForm.RANGE, low=value, over=True)


@builds("under_key")
def _under_key(span: Span, value: Fraction) -> Node:
    return Key(span, KeyForm.RANGE, high=value, under=True)


@builds("between_key")
def _between_key(span: Span, one: Key, other: Key) -> Node:
    lower, upper = (one, other) if other.low is None else (other, one)
    if lower.low is None or upper.high is None:
        hint = "give one end from each side, as in `over 1 and under 2`"
        raise problem(Code.SYNTAX, "these two ends face the same way", span, hint)
    if lower.low > upper.high or (lower.low == upper.high and (lower.over or upper.under)):
        hint = "for the numbers outside a range, write `or`"
        raise problem(Code.SYNTAX, "no number is in this range", span, hint)
    return Key(span, KeyForm.RANGE, lower.low, upper.high, over=lower.over, under=upper.under)


@builds("either_key")
def _either_key(span: Span, *options: Key) -> Node:
    return Key(span, KeyForm.EITHER, options=options)


@builds("word_key")
def _word_key(span: Span, word: Name | Quoted | nodes.Literal) -> Node:
    if isinstance(word, nodes.Literal):
        return Key(span, KeyForm.YES_OR_NO, word="yes" if word.value else "no")
    form = KeyForm.WORD if isinstance(word, Name) else KeyForm.TEXT
    return Key(span, form, word=_as_name(word).text)


@builds("otherwise_key")
def _otherwise_key(span: Span) -> Node:
    return Key(span, KeyForm.OTHERWISE)


@builds("each_key")
def _each_key(span: Span, stride: Fraction | None = None) -> Node:
    return Key(span, KeyForm.EACH, stride)


# Rules with a body


class _Timing(NamedTuple):
    moment: nodes.Moment
    on: Names = ()
    condition: Expression | None = None


def _rule(
    span: Span, sort: PartSort, name: Name, block: Lines, given: Parameters | None = None
) -> Rule:
    body: nodes.Block
    description, body = described(block)
    return Rule(span, sort, name, description, body=body, parameters=given or ())


@builds("define")
def _define(
    span: Span,
    name: Name,
    given: Parameters | None,
    body: Expression | Lines,
    text: Quoted | None = None,
) -> Node:
    return _rule(span, PartSort.DEFINE, name, _as_lines(body, text), given)


def _as_lines(body: Expression | Lines, text: Quoted | None) -> Lines:
    if isinstance(body, tuple):
        return body
    return (Description(body.span, _plain(text)), *_formula(body))


@builds("procedure")
def _procedure(span: Span, sort: str, name: Name, given: Parameters | None, body: Lines) -> Node:
    return _rule(span, PartSort(sort), name, body, given)


@builds("referee_action")
def _referee_action(span: Span, name: Name, given: Parameters | None, body: Lines) -> Node:
    return replace(_rule(span, PartSort.ACTION, name, body, given), referee=True)


@builds("constraint")
def _constraint(span: Span, name: Name, on: Names, body: Lines) -> Node:
    return replace(_rule(span, PartSort.CONSTRAINT, name, body), on=on)


@builds("trigger")
def _trigger(
    span: Span,
    name: Name,
    given: Parameters | None,
    once: str | None,
    timing: _Timing,
    ahead_of: Name | None,
    body: Lines,
) -> Node:
    rule = _rule(span, PartSort.TRIGGER, name, body, given)
    moment, on, condition = timing
    return replace(
        rule, moment=moment, on=on, condition=condition, once=bool(once), ahead_of=ahead_of
    )


@builds("when")
def _when(span: Span, condition: Expression) -> _Timing:
    return _Timing(nodes.Moment.WHEN, condition=condition)


@builds("hook")
def _hook(span: Span, moment: str, on: Names, condition: Expression | None) -> _Timing:
    return _Timing(nodes.Moment(moment), on, condition)


@builds("at")
def _at(span: Span, occasion: str) -> _Timing:
    return _Timing(nodes.Moment(occasion))


@builds("whole_game")
def _whole_game(span: Span, sort: str, body: Lines) -> Node:
    word = Span(span.source, span.start, span.start + len(sort))
    return _rule(span, PartSort(sort), Name(word, sort), body)


@builds("headline")
def _headline(span: Span, body: Expression | Lines, text: Quoted | None = None) -> Node:
    return _whole_game(span, "headline", _as_lines(body, text))


@builds("example")
def _example(span: Span, title: Quoted, scenario: Quoted | None, body: Lines) -> Node:
    rule = _rule(span, PartSort.EXAMPLE, title.as_name(), body)
    return replace(rule, scenario=scenario.as_name() if scenario else None)
