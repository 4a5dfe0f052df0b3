"""Reads the commands that change the pieces: the game's actions, `set`, `give` and the like."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...compiler.program import tree
from ...compiler.program.declarations import Clock, Local, Routine
from ...compiler.program.types import DICE, NUMBER, TEXT, ListOf, PieceOf, describe, is_number
from ...engine.runtime.conditions import names_held
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece, check_name
from ...engine.runtime.snapshot import Ref, detached, ref_to
from ...values.conditions import Alteration, Edge, Modifier
from ...values.fault import faults_at
from ...values.numbers import Number
from ...values.plain import Value, text_of
from ...values.records import Record
from ..scenarios.starting_conditions import read_modifier
from . import types
from .arguments import CommandReader, FieldPart, usage
from .clauses import across, phrases, read_with_clauses, with_clauses
from .notation import with_dice_joined
from .parts import part_of, path_text
from .records import Nearby, by_name, choices_of, pieces_in, record_type_in, with_records
from .types import Act, Argument, Assigner, Formula, SetField, ToRoll, is_list
from pennon.grammar.command import Item, Word, words_of
from pennon.grammar.diagnostics import Code, PennonError, closest, listing, problem, suggest
from pennon.grammar.matching import matching, pick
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


# `remove` and `rename`


@with_clauses(least=1)
def read_remove(rest: Span, reader: CommandReader, words: list[Word]) -> types.RemovePieces:
    if len(words) != 1:
        title = "`remove` takes a piece, or several with commas"
        raise problem(Code.USAGE, title, rest, "remove PIECE")
    kind = reader.machine.program.piece
    return types.RemovePieces(tuple(ref_to(reader.piece(it, kind)) for it in words[0].items))


def _require_sequence(rest: Span, reader: CommandReader, verb: str) -> None:
    if not reader.machine.program.sequence:
        title = f"`{verb}` moves the turn on, and these rules have no `sequence`"
        raise problem(Code.USAGE, title, Span(rest.source, 0, rest.end))


@with_clauses(least=0)
def read_done(rest: Span, reader: CommandReader, words: list[Word]) -> types.EndPhase:
    _require_sequence(rest, reader, "done")
    if words:
        raise problem(Code.USAGE, "`done` takes nothing after it", rest)
    return types.EndPhase()


@with_clauses(least=0)
def read_delay(rest: Span, reader: CommandReader, words: list[Word]) -> types.Delay:
    _require_sequence(rest, reader, "delay")
    if not words:
        return types.Delay()
    if len(words) != 2 or not words[0].whole.says("after"):
        title = "`delay` is for the one whose turn it is"
        raise problem(Code.USAGE, title, rest, "`delay`, or `delay after PIECE`")
    return types.Delay(ref_to(reader.anyone(words[1].whole)))


@with_clauses(least=2)
def read_rename(rest: Span, reader: CommandReader, words: list[Word]) -> types.RenamePiece:
    if len(words) > 2 and words[1].whole.says("to", "as"):
        del words[1]
    if len(words) < 2:
        raise problem(Code.USAGE, "`rename` takes a piece and a name", rest, "rename PIECE NAME")
    piece = reader.piece(words[0].whole, reader.machine.program.piece)
    return types.RenamePiece(ref_to(piece), " ".join(word.whole.text for word in words[1:]))


# `give` and `take`. A condition that the rules lack is made up on the spot.

_GIVE = "give CONDITION to PIECE [for 3 rounds] [with FIELD +2, FIELD = VALUE]"
_MODIFIER = re.compile(r"(.+?) *(=|[-+*/]=|[-+*/](?= *d?[0-9.])) *(.*)")
_SIGNS = {it.value[0]: it for it in Alteration}


def _parts(
    words: list[Word], rest: Span, joiner: str, usage: str, reader: CommandReader
) -> tuple[Item, list[Piece], list[Word]]:
    """The condition's name, who it is for, and the words that are left."""
    at = next((n for n, it in enumerate(words[1:-1], 1) if it.whole.says(joiner)), None)
    if at is None:
        raise problem(Code.USAGE, f"this takes a condition, `{joiner}`, and a piece", rest, usage)
    if len(names := phrases(words[:at])) > 1:
        raise problem(Code.USAGE, "this takes one condition at a time", across(words[:at]))
    with faults_at(names[0].span):
        check_name(names[0].text)
    if not (owners := words[at + 1].listed):
        raise problem(Code.MISSING, "this needs a piece", words[at + 1].whole.span, usage)
    return names[0], [*dict.fromkeys(map(reader.anyone, owners))], words[at + 2 :]


def _clock(item: Item, reader: CommandReader) -> Clock:
    clocks = reader.machine.program.clocks.values()
    units = {name: clock for clock in clocks for name in (clock.plural, clock.name)}
    found = {units[name].name: units[name] for name in matching(item.text, units, reader.exactly)}
    if len(found) != 1:
        hint = suggest(item.text, units) or "these rules have none; without `for`, `take` ends it"
        raise problem(Code.UNKNOWN_NAME, f"there is no clock `{item.text[:40]}`", item.span, hint)
    return found.popitem()[1]


def _lasting(keyword: Word, words: list[Word], reader: CommandReader) -> types.Lasting:
    if len(words) != 2:
        span = across([keyword, *words])
        raise problem(Code.USAGE, "`for` takes a number and a clock", span, _GIVE)
    clock = _clock(words[1].whole, reader)
    time = 1 if words[0].whole.says("a", "an") else reader.value(words[0], NUMBER, "the time")
    if isinstance(time, Number) and time <= 0:
        raise problem(Code.BAD_VALUE, "the time must be more than 0", words[0].whole.span)
    return types.Lasting(time, clock.name)


def _next_turn(
    keyword: Word, words: list[Word], bearers: list[Piece], reader: CommandReader
) -> types.NextTurn:
    program, span = reader.machine.program, across([keyword, *words])
    said = [it.whole.text.lower() for it in words if not it.whole.says("the")]
    edge, is_named = Edge.__members__.get("".join(said[:1]).upper()), said[4:-1] == ["of"]
    if not edge or said[1:4] != ["of", "next", "turn"] or not (is_named or len(said) == 4):
        raise problem(
            Code.USAGE, "this is `until start of next turn [of PIECE]`, or `until end ...`", span
        )
    if not program.times_turns:
        raise problem(Code.MISPLACED, "these rules keep to no order of turns", span, "use `for`")
    if not (is_named or all(it.kind.parent for it in bearers)):
        raise problem(Code.MISSING, "say which piece's turn", span, "add `of` and a piece")
    whose = reader.piece(words[-1].whole, program.piece) if is_named else None
    return types.NextTurn(edge, ref_to(whose) if whose else None)


def _modifier(phrase: Item, pieces: Sequence[Piece], reader: CommandReader) -> Modifier:
    if not (found := _MODIFIER.fullmatch(plain_signs(phrase.text))):
        hint = "write FIELD +2, FIELD -1, FIELD *2, FIELD /2 or FIELD = VALUE"
        raise problem(Code.USAGE, "this does not say how a field changes", phrase.span, hint)
    fields = [field for it in pieces for field in it.kind.fields.values()]
    who = listing((it.name for it in pieces), "or").replace("`", "")
    names = dict.fromkeys(it.name for it in fields if not it.built_in)
    name = pick(found[1], names, f"field of {who} called", phrase.span, reader.exactly)
    alteration, operand = _SIGNS[found[2][0]], Item(found[3], phrase.span)
    # Kinds may differ in what the field is, and the change must suit each.
    how = alteration, operand, reader.exactly, reader.machine.edition
    changes = [read_modifier(it, *how) for it in fields if it.name == name]
    return changes[0]


@with_clauses(least=3, keywords=["answered"])
def read_give(rest: Span, reader: CommandReader, words: list[Word]) -> types.GiveCondition:
    item, pieces, words = _parts(words, rest, "to", _GIVE, reader)
    machine, lasting, until, modifiers = reader.machine, None, None, list[Modifier]()
    known = matching(item.text, machine.program.conditions, True)
    same = known or matching(item.text, names_held(machine, machine.everyone()), True)
    name = same[0] if same else item.text
    while words:
        keyword, *words = words
        end = next(
            (n for n, it in enumerate(words) if it.whole.says("for", "until", "with")), len(words)
        )
        if keyword.whole.says("for") and not (lasting or until):
            lasting = _lasting(keyword, words[:end], reader)
        elif keyword.whole.says("until") and not (lasting or until):
            until = _next_turn(keyword, words[:end], pieces, reader)
        elif not (keyword.whole.says("with") and end):
            raise problem(Code.USAGE, "`give` has no use for this", keyword.whole.span, _GIVE)
        elif known:
            title = f"the rules say what `{name}` does, so it takes no `with`"
            hint, place = "make up another name", machine.program.conditions[name].span
            raise problem(Code.CONFLICT, title, keyword.whole.span, hint, place, "here")
        else:
            modifiers += [_modifier(it, pieces, reader) for it in phrases(words[:end])]
        words = words[end:]
    if not (same or modifiers or item.quoted or reader.exactly):
        declared = machine.program.conditions
        if near := next(iter(matching(name, declared)), None) or closest(name, declared):
            hint = f'did you mean `{near}`? To make one up, put it in quotes: "{name}"'
            raise problem(Code.UNKNOWN_NAME, f"the rules have no `{name}`", item.span, hint)
    return types.GiveCondition(name, tuple(map(ref_to, pieces)), lasting, tuple(modifiers), until)


@with_clauses(least=3)
def read_take(rest: Span, reader: CommandReader, words: list[Word]) -> types.TakeCondition:
    usage = "take CONDITION from PIECE"
    item, pieces, words = _parts(words, rest, "from", usage, reader)
    if words:
        raise problem(Code.USAGE, "`take` has no use for this", across(words), usage)
    name, held = item.text, names_held(reader.machine, pieces)
    if same := matching(name, dict.fromkeys([*held, *reader.machine.program.conditions]), True):
        name = same[0]
    elif matching(name, held, reader.exactly):
        name = pick(name, held, "condition", item.span)
    elif not reader.exactly and closest(name, held):
        title = f"there is no `{name}` to take"
        raise problem(Code.UNKNOWN_NAME, title, item.span, suggest(name, held))
    return types.TakeCondition(name, tuple(map(ref_to, pieces)))
