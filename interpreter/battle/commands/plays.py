"""Reads the commands that change the pieces: the game's actions, `set`, `remove` and the like."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...compiler.program import tree
from ...compiler.program.declarations import Local, Routine
from ...compiler.program.types import DICE, NUMBER, TEXT, ListOf, PieceOf, describe, is_number
from ...engine.runtime.machine import Machine
from ...engine.runtime.snapshot import Ref, detached, ref_to
from ...values.plain import Value, text_of
from ...values.records import Record
from . import types
from .arguments import CommandReader, FieldPart, usage
from .clauses import across, read_with_clauses, with_clauses
from .notation import with_dice_joined
from .parts import part_of, path_text
from .records import Nearby, by_name, choices_of, pieces_in, record_type_in, with_records
from .types import Act, Argument, Assigner, Formula, SetField, ToRoll, is_list
from pennon.grammar.command import Item, Word, words_of
from pennon.grammar.diagnostics import Code, PennonError, listing, problem
from pennon.grammar.source import Source, Span
from pennon.grammar.text import plain_signs

_CHANGE_BY = re.compile(r"\.[\w\[\]-]+?( *([-+\u2212]=) *)")
_PLAIN_NUMBER = re.compile(r"[-+\u2212]?[0-9.,]+(/[0-9]+)?")
_SET_USAGE = "set PIECE.FIELD VALUE [quietly]; `+= 2` or `-= 1d6` changes a number"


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
    text = Item(" ".join(word.whole.text for word in last), across(last))
    return [*words[: len(parameters) - 1], Word((text,))]


def _is_taken_by(later: Sequence[Local], reader: CommandReader, word: Word) -> bool:
    with suppress(PennonError):
        for parameter in later[:1]:
            reader.value(word, parameter.type, parameter.name)
            return True
    return False


def _with_dice_joined(action: Routine, words: list[Word], reader: CommandReader) -> list[Word]:
    """The `adv` of `1d20 adv` belongs to the dice, unless the next parameter can take it."""
    for at, parameter in enumerate(action.parameters):
        if is_number(parameter.type):
            is_taken = partial(_is_taken_by, action.parameters[at + 1 :], reader)
            words = with_dice_joined(words, at, is_taken)
    return words


def stand_in(machine: Machine, value: Argument) -> Any:
    """Near enough to what it will be when the command runs, to work out choices from."""
    if type(value) is tuple:
        return tuple(stand_in(machine, item) for item in value)
    if isinstance(value, Ref):
        return machine.find(value)
    return 1 if isinstance(value, ToRoll | Formula) else value


def nearby_at(machine: Machine, action: Routine, arguments: Sequence[Any], at: int) -> Nearby:
    """Where to look for the record that one argument names. Those before it have been found."""
    choices = choices_of(machine, action.parameters[at], arguments[:at])
    return Nearby(choices, [*pieces_in(tuple(arguments))])


def read_arguments(
    action: Routine, words: Sequence[Word], reader: CommandReader
) -> tuple[list[Argument], int | None, list[Any]]:
    """The arguments, which of them is repeated, and stand-ins for those of its first run."""
    machine, values, repeated = reader.machine, list[Argument](), None
    given = list(enumerate(zip(action.parameters, words, strict=False)))
    for at, (parameter, word) in given:
        what, type_ = f"`{parameter.name}`", parameter.type
        if record_type_in(type_):
            values.append(None)  # It may be held by a piece that is named later.
        elif not (isinstance(type_, PieceOf) and len(word.items) > 1):
            values.append(reader.value(word, type_, what))
        elif repeated is not None:
            raise problem(Code.USAGE, "only one piece in a command can be a list", word.whole.span)
        else:
            repeated = at
            values.append(tuple(ref_to(reader.piece(it, type_.kind, what)) for it in word.listed))
    stand_ins = [stand_in(machine, value) for value in values]
    if repeated is not None:
        stand_ins[repeated] = stand_ins[repeated][0]
    for at, (parameter, word) in given:
        if record_type_in(parameter.type):
            nearby = nearby_at(machine, action, stand_ins, at)
            values[at] = reader.value(word, parameter.type, f"`{parameter.name}`", nearby)
            stand_ins[at] = with_records(machine, values[at], parameter.type, nearby)
    return values, repeated, stand_ins


def _act(action: Routine, rest: Span, reader: CommandReader, words: list[Word]) -> Act:
    words = _fitted_to(action, _with_dice_joined(action, words, reader))
    values, repeated, _ = read_arguments(action, words, reader)
    if missing := [it.name for it in action.parameters[len(words) :] if not it.default]:
        title = f"`{action.name}` needs its {listing(missing)}"
        raise problem(Code.MISSING, title, rest._replace(start=rest.end), usage(action))
    return Act(action.name, tuple(values), repeated)


def read_action(action: Routine, rest: Span, reader: CommandReader) -> Act:
    needed = sum(not it.default for it in action.parameters)
    return read_with_clauses(rest, reader, partial(_act, action, rest, reader), needed)


def _as_typed(value: Argument) -> Argument:
    """A command is one line, and holds no tabs."""
    if is_list(value):
        return tuple(map(_as_typed, value))
    return re.sub("[\t\n]", " ", value) if isinstance(value, str) else value


def act_of(action: Routine, arguments: Sequence[Value], machine: Machine | None = None) -> Act:
    """The command that someone would give for this call: one that can be recorded.

    Given the `machine`, a record goes by its name wherever that would find it.
    """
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
    typed = [_as_typed(detached(value)) for value in values]
    for at, value in enumerate(values):
        if machine and isinstance(value, Record):
            nearby = nearby_at(machine, action, values, at)
            typed[at] = by_name(machine, value, nearby)
    return Act(action.name, tuple(typed))


# `set`


def _stored_part(item: Item, reader: CommandReader) -> FieldPart:
    part = reader.part(item, stored=True)
    name, field = part.field, part.piece.kind.fields[part.field]
    if field.derived and field.routine:
        reads = reader.machine.effects.reads(field.routine)
        sources = listing(sorted({read.field for read in reads if read.field})) or "its formula"
        title = f"`{name}` is derived from {sources}, so it cannot be set"
        hint = "set one of those"
        raise problem(Code.MISPLACED, title, item.span, hint, field.span, "its formula")
    if name == "name":
        raise problem(Code.MISPLACED, "a name cannot be set", item.span, "`rename` changes it")
    return part


def _amount(item: Item, part: FieldPart, assigner: Assigner, reader: CommandReader) -> Argument:
    """What follows `+=` or `-=`."""
    name, type_ = path_text(part.field, part.path), part.type
    if not (is_number(type_) or type_ == DICE):
        title = f"`{assigner}` changes a number, and `{name}` is {describe(type_)}"
        raise problem(Code.WRONG_TYPE, title, item.span, "give the whole of its new value")
    if type_ != DICE and not _PLAIN_NUMBER.fullmatch(item.text):
        return reader.worked_out(item, f"a change to `{name}`")
    type_ = NUMBER if type_ == DICE and assigner is Assigner.LOSES else type_
    return reader.literal(item, type_, f"a change to `{name}`")


def _change_by(
    rest: Span, sign: re.Match[str], reader: CommandReader, words: list[Word]
) -> SetField:
    source, assigner = rest.source, Assigner(plain_signs(sign[2]))
    target = words_of(Source(source.name, source.text[: sign.start(1)]), rest.start)
    if quietly := len(words) > 1 and words[-1].whole.says("quietly"):
        words.pop()
    if len(target) != 1 or not words:
        raise problem(Code.USAGE, "`set` takes a field and a value", rest, _SET_USAGE)
    part = _stored_part(target[0].whole, reader)
    amount = _amount(Item(across(words).text, across(words)), part, assigner, reader)
    return SetField(ref_to(part.piece), part.field, amount, assigner, quietly, path=part.path)


def _change_sign(rest: Span) -> re.Match[str] | None:
    """The `+=` or `-=` that follows the field, whether or not there are spaces around it."""
    first = words_of(rest.source, rest.start)[:1]
    unquoted_from = max(map(first[0].whole.span.text.rfind, "\"\u201d\u2019'")) if first else 0
    sign = _CHANGE_BY.search(rest.source.text, rest.start + max(0, unquoted_from))
    return sign if sign and sign.start() < first[0].whole.span.end else None


def _refuse_sign(target: Item, value: Item, old: Value) -> None:
    """From 0, a change and a new value come to the same."""
    text = plain_signs(value.text)
    if text.startswith(("+", "-")) and text_of(old) != "0":
        is_sum = text[0] == "-" and re.search("[-+]", text[1:])  # The sign is its first term's.
        change = f"+= {text}" if is_sum else f"{text[0]}= {text[1:]}"
        start = f"set {target.span.text}"
        hint = f"write `{start} {change}` or `{start} = {text.removeprefix('+')}`"
        raise problem(Code.USAGE, "this could be a change, or the new value", value.span, hint)


def _assignment(rest: Span, reader: CommandReader, words: list[Word]) -> SetField:
    if quietly := len(words) > 2 and words[-1].whole.says("quietly"):
        words.pop()
    words = with_dice_joined(words, 2 if words[1:] and words[1].whole.says("=", "to") else 1)
    if is_explicit := len(words) == 3 and words[1].whole.says("=", "to"):
        del words[1]
    if len(words) != 2:
        raise problem(Code.USAGE, "`set` takes a field and a value", rest, _SET_USAGE)
    piece, field, path, type_ = _stored_part(words[0].whole, reader)
    value = reader.value(words[1], type_, f"`{path_text(field, path)}`", Nearby(pieces=[piece]))
    if not (is_explicit or reader.exactly) and (is_number(type_) or type_ == DICE):
        old = part_of(reader.machine, reader.machine.stored(piece, field), field, path)
        _refuse_sign(words[0].whole, words[1].whole, old)
    return SetField(ref_to(piece), field, value, Assigner.BECOMES, quietly, path)


def read_set(rest: Span, reader: CommandReader) -> SetField:
    if sign := _change_sign(rest):
        read = partial(_change_by, rest, sign, reader)
        return read_with_clauses(rest._replace(start=sign.end()), reader, read, 1)
    return read_with_clauses(rest, reader, partial(_assignment, rest, reader), 2)


# `remove`, `rename` and `note`


@with_clauses(least=1)
def read_remove(rest: Span, reader: CommandReader, words: list[Word]) -> types.RemovePieces:
    if len(words) != 1:
        title = "`remove` takes a piece, or several with commas"
        raise problem(Code.USAGE, title, rest, "remove PIECE")
    kind = reader.machine.program.piece
    return types.RemovePieces(tuple(ref_to(reader.piece(it, kind)) for it in words[0].items))


@with_clauses(least=2)
def read_rename(rest: Span, reader: CommandReader, words: list[Word]) -> types.RenamePiece:
    if len(words) > 2 and words[1].whole.says("to", "as"):
        del words[1]
    if len(words) < 2:
        raise problem(Code.USAGE, "`rename` takes a piece and a name", rest, "rename PIECE NAME")
    piece = reader.piece(words[0].whole, reader.machine.program.piece)
    return types.RenamePiece(ref_to(piece), " ".join(word.whole.text for word in words[1:]))


def read_note(rest: Span, reader: CommandReader) -> types.Note:
    if not rest.text:
        raise problem(Code.MISSING, "a note needs some text", rest)
    return types.Note(rest.text)
