"""Turns types and sets of words, as a file writes them, into types."""

from collections.abc import Sequence
from typing import assert_never

from ..program import types
from ..program.declarations import Program
from ..program.types import BROKEN, ListOf, PieceOf, RecordOf, Type, Words
from ..sources.report import Report
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.matching import find
from pennon.grammar.nodes import TypeForm
from pennon.grammar.source import Span

_BASIC = {"number": types.NUMBER, "text": types.TEXT, "dice": types.DICE}
_FOREIGN = {
    "int": "whole number", "integer": "whole number", "float": "number", "decimal": "number",
    "bool": "yes or no", "boolean": "yes or no", "flag": "yes or no",
    "str": "text", "string": "text",
}  # fmt: skip
_FOREIGN_AND_UNFINISHED = {"word": "one of ...", "list": "list of ..."}


def resolve(syntax: nodes.TypeName, program: Program, report: Report) -> Type:
    match syntax.form:
        case TypeForm.NAMED | TypeForm.OPTIONAL:
            return _named(syntax, program, report)
        case TypeForm.WHOLE:
            return types.WHOLE
        case TypeForm.YES_OR_NO:
            return types.TRUTH
        case TypeForm.ONE_OF:
            line = nodes.WordLine(syntax.span, nodes.Verb.NONE, syntax.names)
            return register(program, with_words(Words(()), [line], report))
        case TypeForm.LIST:
            assert syntax.item
            return list_of(resolve(syntax.item, program, report), syntax.span, report)
        case _:
            assert_never(syntax.form)


def _named(syntax: nodes.TypeName, program: Program, report: Report) -> Type:
    name, optional = syntax.names[0], syntax.form == TypeForm.OPTIONAL
    built_in = {"battle": program.battle, "side": program.side, "piece": program.piece}
    if kind := find(program.kinds, name.text) or find(built_in, name.text):
        return PieceOf(kind, optional)
    records = {it.name: RecordOf(it) for it in program.records.values()}
    named: dict[str, Type] = {**program.word_sets, **records}
    type_ = find(named, name.text) or find(_BASIC, name.text)
    if type_ is None:
        _report_unknown(name, program, report)
    elif optional:
        title = "only a piece can be optional"
        report.error(Code.WRONG_TYPE, title, syntax.span, "give it a default instead")
    else:
        return type_
    return BROKEN


def _report_unknown(name: nodes.Name, program: Program, report: Report) -> None:
    title = f"there is no type or kind `{name.text}`"
    if ours := _FOREIGN.get(name.text.lower()):
        report.error(Code.UNKNOWN_NAME, title, name.span, f"write `{ours}`", ours)
    elif ours := _FOREIGN_AND_UNFINISHED.get(name.text.lower()):
        report.error(Code.UNKNOWN_NAME, title, name.span, f"write `{ours}`")
    else:
        known = [*_BASIC, "whole number", "yes or no", *program.kinds, *program.word_sets]
        report.unknown(title, name, [*known, *program.records])


def list_of(item: Type, span: Span, report: Report) -> Type:
    if types.list_depth(item) >= limits.NESTED_LISTS:
        title = f"this is past the limit of {limits.NESTED_LISTS} lists within lists"
        report.error(Code.LIMIT, title, span)
        return BROKEN
    return BROKEN if item == BROKEN else ListOf(item)


def with_words(start: Words, lines: Sequence[nodes.WordLine], report: Report) -> Words:
    """The set, once these lines have added and removed their words."""
    words = {word: word for word in start.words}
    for line in lines:
        for word in line.words:
            old = find(words, word.text) if line.verb else words.get(word.text)
            if line.verb and old:
                del words[old]
            elif line.verb:
                report.unknown(f"there is no word `{word.text}` to remove", word, words)
            elif old:
                title = f"the word `{word.text}` is there already"
                report.error(Code.DUPLICATE, title, word.span, "take this one out")
            else:
                words[word.text] = word.text
    if lines and not words:
        report.error(Code.MISSING, "this leaves no words at all", lines[-1].span)
        return start
    return start._replace(words=tuple(words))


def register(program: Program, words: Words) -> Words:
    """Make the set known under each of its words."""
    for word in words.words:
        sets = program.words.setdefault(word, [])
        if words not in sets[-20:]:
            sets.append(words)
    return words


def check_name(name: nodes.Name, report: Report) -> None:
    if name.text.lower() == "none":
        title = "only a word can be called `none`"
        report.error(Code.CONFLICT, title, name.span, "choose another name")
