"""Reads the commands that change the pieces: the game's actions, `set`, `add` and the like."""

from __future__ import annotations

import re
from collections.abc import Sequence as Several

from ...grammar.command import Item, Word, with_sums_joined, words_of
from ...grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from ...grammar.source import Source, Span
from ...grammar.text import fold, plain_signs
from ..program import tree
from ..program.declarations import Field, Routine
from ..program.types import DICE, NUMBER, TEXT, ListOf, PieceOf, describe, is_number
from ..runtime.piece import Piece
from ..runtime.snapshot import detached, group_of, ref_to
from ..scenarios.deploy import Deployment
from ..scenarios.shipped_troops import with_shipped_troops
from ..scenarios.yaml_nodes import Mapping, Pairs, Scalar, Sequence, Value, as_scalar
from ..values.plain import Value as RuleValue
from .arguments import Reader, usage
from .called import read_calls
from .types import Act, AddPiece, Argument, Assigner, Calls, Note, RemovePieces, SetField

_CHANGE_BY = re.compile(r"\.[\w-]+?( *([-+\u2212]=) *)")
_PLAIN_NUMBER = re.compile(r"[-+\u2212]?[0-9.,]+(/[0-9]+)?")
_SET_USAGE = "set PIECE.FIELD VALUE [quietly]; `+= 2` or `-= 1d6` changes a number"


def _words_and_calls(rest: Span) -> tuple[list[Word], Calls]:
    words = with_sums_joined(words_of(rest.source, rest.start))
    at = next((n for n, word in enumerate(words) if word.whole.says("rolled")), len(words))
    return words[:at], read_calls(words[at + 1 :])


def _across(words: Several[Word]) -> Span:
    return words[0].whole.span._replace(end=words[-1].whole.span.end)


# Actions


def _fitted_to(action: Routine, words: list[Word]) -> list[Word]:
    """At most a word for each parameter. Text at the end takes all the words that are left."""
    parameters = action.parameters
    if len(words) <= len(parameters):
        return words
    if not parameters or parameters[-1].type != TEXT:
        hint = f"{usage(action)}; dice come after `rolled`, and a name with spaces takes quotes"
        span = words[len(parameters)].whole.span
        raise problem(Code.USAGE, f"`{action.name}` has no use for this", span, hint)
    last = words[len(parameters) - 1 :]
    text = Item(" ".join(word.whole.text for word in last), _across(last))
    return [*words[: len(parameters) - 1], Word((text,))]


def read_action(action: Routine, rest: Span, reader: Reader) -> Act:
    words, calls = _words_and_calls(rest)
    words = _fitted_to(action, words)
    values: list[Argument] = []
    repeated: int | None = None
    for at, (parameter, word) in enumerate(zip(action.parameters, words, strict=False)):
        what, type_ = f"`{parameter.name}`", parameter.type
        if not (isinstance(type_, PieceOf) and len(word.items) > 1):
            values.append(reader.value(word, type_, what))
            continue
        if repeated is not None:
            raise problem(Code.USAGE, "only one piece in a command can be a list", word.whole.span)
        repeated = at
        values.append(tuple(ref_to(reader.piece(it, type_.kind, what)) for it in word.listed))
    if missing := [it.name for it in action.parameters[len(words) :] if not it.default]:
        title = f"`{action.name}` needs its {listing(missing)}"
        raise problem(Code.MISSING, title, rest._replace(start=rest.end), usage(action))
    return Act(action.name, tuple(values), repeated, calls=calls)


def _as_typed(value: Argument) -> Argument:
    """A command is one line, and holds no tabs."""
    if type(value) is tuple:
        return tuple(map(_as_typed, value))
    return re.sub("[\t\n]", " ", value) if isinstance(value, str) else value


def act_of(action: Routine, arguments: Several[RuleValue]) -> Act:
    """The command that someone would give for this call: one that can be recorded."""
    values = list(arguments)
    while values and (default := action.parameters[len(values) - 1].default):
        usual = default.expression
        if not isinstance(usual, tree.Constant) or usual.value != values[-1]:
            break
        values.pop()
    for parameter in action.parameters[: len(values)]:
        if isinstance(parameter.type, ListOf) and isinstance(parameter.type.item, ListOf):
            title = f"`{action.name}` takes a list of lists, which a command cannot hold"
            raise problem(Code.USAGE, title, parameter.span)
    return Act(action.name, tuple(_as_typed(detached(value)) for value in values))


# `set`


def _stored_field(item: Item, reader: Reader) -> tuple[Piece, Field]:
    piece, name = reader.field(item)
    field = piece.kind.fields[name]
    if field.derived and field.routine:
        reads = reader.machine.effects.reads(field.routine)
        sources = listing(sorted({read.field for read in reads if read.field})) or "its formula"
        title = f"`{name}` is derived from {sources}, so it cannot be set"
        hint = "set one of those"
        raise PennonError(
            Diagnostic(Code.MISPLACED, title, item.span, hint, field.span, "its formula")
        )
    if name == "name":
        raise problem(Code.MISPLACED, "a name cannot change", item.span)
    return piece, field


def _amount(item: Item, field: Field, assigner: Assigner, reader: Reader) -> Argument:
    """What follows `+=` or `-=`."""
    what = f"a change to `{field.name}`"
    if not (is_number(field.declared) or field.declared == DICE):
        title = f"`{assigner}` changes a number, and `{field.name}` is {describe(field.declared)}"
        raise problem(Code.WRONG_TYPE, title, item.span, "give the whole of its new value")
    if field.declared != DICE and not _PLAIN_NUMBER.fullmatch(item.text):
        return reader.worked_out(item, what)
    type_ = NUMBER if field.declared == DICE and assigner is Assigner.LOSES else field.declared
    return reader.literal(item, type_, what)


def _read_change_by(rest: Span, sign: re.Match[str], reader: Reader) -> SetField:
    source, assigner = rest.source, Assigner(plain_signs(sign[2]))
    target = words_of(Source(source.name, source.text[: sign.start(1)]), rest.start)
    words, calls = _words_and_calls(rest._replace(start=sign.end()))
    if quietly := len(words) > 1 and words[-1].whole.says("quietly"):
        words.pop()
    if len(target) != 1 or not words:
        raise problem(Code.USAGE, "`set` takes a field and a value", rest, _SET_USAGE)
    piece, field = _stored_field(target[0].whole, reader)
    amount = _amount(Item(_across(words).text, _across(words)), field, assigner, reader)
    return SetField(ref_to(piece), field.name, amount, assigner, quietly, calls=calls)


def _change_sign(rest: Span) -> re.Match[str] | None:
    """The `+=` or `-=` that follows the field, whether or not there are spaces around it."""
    first = words_of(rest.source, rest.start)[:1]
    unquoted_from = max(map(first[0].whole.span.text.rfind, "\"\u201d\u2019'")) if first else 0
    sign = _CHANGE_BY.search(rest.source.text, rest.start + max(0, unquoted_from))
    return sign if sign and sign.start() < first[0].whole.span.end else None


def read_set(rest: Span, reader: Reader) -> SetField:
    if sign := _change_sign(rest):
        return _read_change_by(rest, sign, reader)
    words, calls = _words_and_calls(rest)
    if quietly := len(words) > 2 and words[-1].whole.says("quietly"):
        words.pop()
    if is_explicit := len(words) == 3 and words[1].whole.says("=", "to"):
        del words[1]
    if len(words) != 2:
        raise problem(Code.USAGE, "`set` takes a field and a value", rest, _SET_USAGE)
    piece, field = _stored_field(words[0].whole, reader)
    value = reader.value(words[1], field.declared, f"`{field.name}`")
    has_sign = plain_signs(words[1].whole.text).startswith(("+", "-"))
    signed = has_sign and not (is_explicit or reader.exactly)
    return SetField(ref_to(piece), field.name, value, Assigner.BECOMES, quietly, signed, calls)


# `add`, `remove` and `note`


def _settings(words: list[Word]) -> Pairs:
    """`count=12`, `count: 12` or `like wolves`, as a scenario would give them."""
    lines: Pairs = {}
    items = [(item, bool(n)) for word in words for n, item in enumerate(word.items)][::-1]
    while items:
        item, _ = items.pop()
        key, text = (*re.split("[=:]", item.text, maxsplit=1), "")[:2]
        if not text and not (item.quoted and key != item.text):
            if not items:
                hint = "write FIELD=VALUE; a name with spaces takes quotes or hyphens"
                raise problem(Code.MISSING, f"`{key}` needs a value", item.span, hint)
            text = items.pop()[0].text
        values = [Scalar(item.span, text, True)]
        while items and items[-1][1] and not re.search("[=:]", items[-1][0].text):
            more = items.pop()[0]
            values.append(Scalar(more.span, more.text, True))
        if fold(key) in lines:
            raise problem(Code.DUPLICATE, f"`{key}` is given twice", item.span)
        value = values[0] if len(values) == 1 else Sequence(item.span, tuple(values))
        lines[fold(key)] = Scalar(item.span, key), value
    return lines


def _texts(key: Scalar, value: Value) -> tuple[str, ...]:
    items = value.items if isinstance(value, Sequence) else (value,)
    return tuple(as_scalar(item, f"`{key.text}`").text for item in items)


def read_add(rest: Span, reader: Reader) -> AddPiece:
    machine, (words, calls) = reader.machine, _words_and_calls(rest)
    if len(words) > 2 and words[1].whole.says("to"):
        del words[1]
    if len(words) < 2:
        hint = "add NAME SIDE [like TROOPS] [FIELD=VALUE ...]"
        raise problem(Code.USAGE, "`add` takes a name and a side", rest, hint)
    name = Scalar(words[0].whole.span, words[0].whole.text)
    side = reader.piece(words[1].whole, machine.program.side)
    lines = _settings(words[2:])
    if reader.files:  # Their fields are spelt out, so that the record needs no other file.
        lines = with_shipped_troops(reader.files, reader.scenario, machine.program, lines)
    deployment = Deployment(reader.scenario, machine.program)
    deployment.cast = {(group_of(it), it.key): (it.name, it.kind) for it in machine.everyone()}
    pairs = deployment.flattened(Mapping(rest, lines), "the new piece")
    kind = deployment.kind_of(name, pairs)
    entry = deployment.entry(name, kind, pairs, side.name)
    deployment.finish()
    settings = tuple((key.text, _texts(key, value)) for key, value in lines.values())
    values = tuple(entry.values.items())
    return AddPiece(entry.name, ref_to(side), kind.name, values, settings, calls)


def read_remove(rest: Span, reader: Reader) -> RemovePieces:
    words, calls = _words_and_calls(rest)
    if len(words) != 1:
        title = "`remove` takes a piece, or several with commas"
        raise problem(Code.USAGE, title, rest, "remove PIECE")
    kind = reader.machine.program.piece
    return RemovePieces(tuple(ref_to(reader.piece(it, kind)) for it in words[0].items), calls)


def read_note(rest: Span, reader: Reader) -> Note:
    if not rest.text:
        raise problem(Code.MISSING, "a note needs some text", rest)
    return Note(rest.text)
