"""Reads `give` and `take`. A condition that the rules lack is made up on the spot."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...compiler.program.declarations import Clock
from ...compiler.program.types import NUMBER
from ...engine.runtime.conditions import names_held
from ...engine.runtime.piece import Piece, check_name
from ...engine.runtime.snapshot import ref_to
from ...values.conditions import Alteration, Modifier
from ...values.fault import faults_at
from ...values.numbers import Number
from ..scenarios.starting_conditions import read_modifier
from .arguments import CommandReader
from .clauses import across, phrases, with_clauses
from .types import GiveCondition, Lasting, TakeCondition
from pennon.grammar.command import Item, Word
from pennon.grammar.diagnostics import Code, closest, listing, problem, suggest
from pennon.grammar.matching import matching, pick
from pennon.grammar.source import Span
from pennon.grammar.text import plain_signs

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


def _lasting(keyword: Word, words: list[Word], reader: CommandReader) -> Lasting:
    if len(words) != 2:
        span = across([keyword, *words])
        raise problem(Code.USAGE, "`for` takes a number and a clock", span, _GIVE)
    clock = _clock(words[1].whole, reader)
    time = 1 if words[0].whole.says("a", "an") else reader.value(words[0], NUMBER, "the time")
    if isinstance(time, Number) and time <= 0:
        raise problem(Code.BAD_VALUE, "the time must be more than 0", words[0].whole.span)
    return Lasting(time, clock.name)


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
def read_give(rest: Span, reader: CommandReader, words: list[Word]) -> GiveCondition:
    item, pieces, words = _parts(words, rest, "to", _GIVE, reader)
    machine, lasting, modifiers = reader.machine, None, list[Modifier]()
    known = matching(item.text, machine.program.conditions, True)
    same = known or matching(item.text, names_held(machine, machine.everyone()), True)
    name = same[0] if same else item.text
    while words:
        keyword, *words = words
        end = next((n for n, it in enumerate(words) if it.whole.says("for", "with")), len(words))
        if keyword.whole.says("for") and not lasting:
            lasting = _lasting(keyword, words[:end], reader)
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
    return GiveCondition(name, tuple(map(ref_to, pieces)), lasting, tuple(modifiers))


@with_clauses(least=3)
def read_take(rest: Span, reader: CommandReader, words: list[Word]) -> TakeCondition:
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
    return TakeCondition(name, tuple(map(ref_to, pieces)))
