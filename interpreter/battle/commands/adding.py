"""Reads `add`, whose settings are a piece's lines in a scenario."""

import re
from itertools import count

from ...compiler.program.declarations import Field
from ...compiler.program.types import TEXT, ListOf, RecordOf, Type, is_number
from ...engine.runtime.snapshot import group_of, ref_to
from ...values.dice import Dice
from ..scenarios.deploy import Deployment
from ..scenarios.shipped_troops import with_shipped_troops
from ..scenarios.value_codec import written
from ..scenarios.yaml_nodes import Mapping, Pairs, Scalar, Sequence, Yaml, as_items
from .arguments import CommandReader
from .clauses import with_clauses
from .notation import has_dice
from .records import record_type_in
from .types import AddPiece, Argument, Formula, ToRoll
from pennon.grammar.command import Item, Word, quoted
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.source import Span
from pennon.grammar.text import fold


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
        while items and items[-1][1] and not re.match("[^{]*[=:]", items[-1][0].text):
            more = items.pop()[0]
            values.append(Scalar(more.span, more.text, True))
        if fold(key) in lines:
            raise problem(Code.DUPLICATE, f"`{key}` is given twice", item.span)
        value = values[0] if len(values) == 1 else Sequence(item.span, tuple(values))
        lines[fold(key)] = Scalar(item.span, key), value
    return lines


def _fitted(value: Yaml, type_: Type, reader: CommandReader) -> Yaml:
    """As a scenario has it: a list without its brackets, and records in full."""
    if isinstance(type_, ListOf) and type_.item != TEXT:
        value = _unbracketed(value)
    if not (record := record_type_in(type_)):
        return value
    if isinstance(value, Sequence):
        return Sequence(
            value.span, tuple(_fitted(it, RecordOf(record), reader) for it in value.items)
        )
    if isinstance(value, Mapping):
        return value
    if isinstance(type_, ListOf) and (item := Item(value.text, value.span)).says("none"):
        return Sequence(item.span, ())
    return reader.record_for_new_piece(Item(value.text, value.span), record)


def _unbracketed(value: Yaml) -> Yaml:
    """A list may be typed as `[5, 5]`."""
    items = [it for it in as_items(value) if isinstance(it, Scalar)]
    if not items or not (items[0].text.startswith("[") and items[-1].text.endswith("]")):
        return value
    items[0] = Scalar(items[0].span, items[0].text[1:], True)
    items[-1] = Scalar(items[-1].span, items[-1].text[:-1], True)
    return Sequence(value.span, tuple(it for it in items if it.text))


def _to_roll(value: Argument, type_: Type) -> Argument:
    return ToRoll(value) if isinstance(value, Dice) and is_number(type_) else value


def _formula(value: Yaml, field: Field, reader: CommandReader) -> Formula | None:
    """A number that is given in players' notation, which no scenario could hold: `4d6kh3`."""
    text = ",".join(it.text for it in as_items(value) if isinstance(it, Scalar))
    is_one = isinstance(value, Scalar) or "(" in text  # Commas may be between a call's arguments.
    if not (is_number(field.declared) and is_one and has_dice(text)):
        return None
    given = reader.worked_out(Item(text, value.span), f"`{field.name}`")
    return given if isinstance(given, Formula) else None


@with_clauses(least=2)
def read_add(rest: Span, reader: CommandReader, words: list[Word]) -> AddPiece:
    machine = reader.machine
    if len(words) > 2 and words[1].whole.says("to"):
        del words[1]
    if len(words) < 2:
        hint = "add NAME SIDE [like TROOPS] [FIELD=VALUE ...]"
        raise problem(Code.USAGE, "`add` takes a name and a side", rest, hint)
    name = Scalar(words[0].whole.span, words[0].whole.text)
    side = reader.piece(words[1].whole, machine.program.side)
    if not reader.exactly and fold(name.text) in machine.by_key:
        title = f"the name {machine.by_key[fold(name.text)].name} is in use"
        stem = re.sub(" [0-9]+$", "", name.text)
        free = next(it for n in count(2) if fold(it := f"{stem} {n}") not in machine.by_key)
        raise problem(Code.DUPLICATE, title, name.span, f"{quoted(free)} is free")
    lines = _settings(words[2:])
    if reader.files:  # Their fields are spelt out, so that the record needs no other file.
        lines = with_shipped_troops(reader.files, reader.scenario, machine.program, lines)
    deployment = Deployment(reader.scenario, machine.program, machine.edition)
    deployment.reader.cast = {
        (group_of(it), it.key): (it.name, it.kind) for it in machine.everyone()
    }
    pairs = deployment.flattened(Mapping(rest, lines), "the new piece")
    kind = deployment.kind_of(name, pairs)
    formulas: dict[str, Argument] = {}
    for field in kind.stored:
        if (key := fold(field.name)) in lines and pairs.get(key) == lines[key]:
            pairs[key] = lines[key] = lines[key][0], _fitted(lines[key][1], field.declared, reader)
            if formula := _formula(lines[key][1], field, reader):
                formulas[field.name] = formula
                pairs[key] = lines[key][0], Scalar(lines[key][1].span, "1")  # To stand for it.
    entry = deployment.entry(name, kind, pairs, side.name)
    deployment.finish()
    settings = tuple(f"{'_'.join(key.text.split())}={written(it)}" for key, it in lines.values())
    plain = {name: _to_roll(it, kind.fields[name].declared) for name, it in entry.values.items()}
    values = tuple((plain | formulas).items())
    return AddPiece(entry.name, ref_to(side), kind.name, values, settings, entry.notes, entry.gifts)
