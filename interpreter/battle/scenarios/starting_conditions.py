"""The conditions that a piece starts with, in the words that follow `give` at the prompt.

One that it already holds, whose changes are in its fields, is a mapping that says what they were.
"""

import re
from difflib import get_close_matches

from ...compiler.program import types
from ...compiler.program.declarations import Field, Kind, Program
from ...engine.runtime.piece import check_name
from ...values import conditions
from ...values.conditions import ActiveCondition, Alteration, ConditionSpec, Modification, Modifier
from ...values.fault import faults_at
from ...values.numbers import read_number
from ...values.plain import text_of
from .value_codec import read_simple
from .yaml_nodes import Mapping, Scalar, Yaml, as_items, as_mapping, as_scalar
from pennon.grammar.command import Item
from pennon.grammar.diagnostics import Code, a, problem, suggest
from pennon.grammar.editions import Edition
from pennon.grammar.matching import matching, pick
from pennon.grammar.source import Span
from pennon.grammar.text import fold, plain_signs

_CHANGE = re.compile(r"(\w+) ?([-+*/]=?|=) ?(.*)")
_NEXT_CHANGE = re.compile(r", ?(?=\w+ ?[-+*/=])")
_USAGE = "write it like `blessed for 3 rounds` or `cover with ac +2, save -1`"
_NO_CHANGES = "nothing"


def _duration(text: str, span: Span, program: Program) -> conditions.Duration:
    amount, _, unit = text.partition(" ")
    time = read_number(amount)
    if time is None or time <= 0 or not unit:
        raise problem(Code.BAD_VALUE, f"`{text}` is not a length of time", span, _USAGE)
    clocks = {word: it.name for it in program.clocks.values() for word in (it.name, it.plural)}
    if not clocks:
        raise problem(Code.UNKNOWN_NAME, "these rules have no clock", span, f"delete `for {text}`")
    return conditions.Duration(clocks[pick(unit, clocks, "clock", span, True)], time)


def _modifier(text: str, span: Span, kind: Kind, program: Program) -> Modifier:
    if not (change := _CHANGE.fullmatch(plain_signs(text))):
        raise problem(Code.SYNTAX, f"`{text}` is not a change to a field", span, _USAGE)
    fields = {it.name: it for it in kind.stored if not it.built_in}
    if not (found := matching(change[1], fields, True)):
        title = f"{a(kind.name)} has no `{change[1]}` to change"
        raise problem(Code.UNKNOWN_NAME, title, span, suggest(change[1], fields))
    alteration, operand = Alteration(change[2].removesuffix("=") + "="), text[change.start(3) :]
    edition = min(layer.edition for layer in program.stack)
    return read_modifier(fields[found[0]], alteration, Item(operand, span), True, edition)


def read_modifier(
    field: Field, alteration: Alteration, operand: Item, exactly: bool, edition: Edition
) -> Modifier:
    """One change that a condition makes, at the prompt or in a scenario."""
    name, type_, span = field.name, field.declared, operand.span
    scales = alteration in (Alteration.MULTIPLY, Alteration.DIVIDE)
    if field.derived:
        raise problem(Code.MISPLACED, f"`{name}` is derived", span, "change what it derives from")
    if not isinstance(type_, types.Basic | types.Words):
        title = f"a condition cannot change `{name}`, which is {types.describe(type_)}"
        raise problem(Code.WRONG_TYPE, title, span)
    adds_dice = type_ == types.DICE and not scales
    if not (alteration is Alteration.SET or types.is_number(type_) or adds_dice):
        title = f"`{name}` is {types.describe(type_)}, so `{alteration[0]}` cannot change it"
        raise problem(Code.WRONG_TYPE, title, span, f"write {name} = VALUE")
    type_ = types.NUMBER if scales else type_
    value = read_simple(operand.text, type_, f"a change to `{name}`", span, exactly, edition)
    if alteration is Alteration.DIVIDE and value == 0:
        raise problem(Code.BAD_VALUE, "this divides by zero", span)
    return Modifier(name, alteration, value)


def _misspelt(name: str, program: Program) -> list[str]:
    return get_close_matches(name.casefold(), program.conditions, n=1, cutoff=0.8)


def _gift(item: Scalar, kind: Kind, program: Program) -> ConditionSpec:
    start, _, changes = " ".join(item.text.split()).partition(" with ")
    name, _, time = start.partition(" for ")
    with faults_at(item.span):
        check_name(name)
        duration = _duration(time, item.span, program) if time else None
    if declared := matching(name, program.conditions, True):
        if changes:
            title, hint = f"the rules say what `{name}` does", "delete `with ...`, or rename this"
            raise problem(Code.CONFLICT, title, item.span, hint)
        return ConditionSpec(declared[0], duration)
    is_current = min(layer.edition for layer in program.stack) > Edition.RELEASE_1
    if is_current and matching(name.partition(" until ")[0], program.conditions, True):
        hint = "give it `for` a time; or at the table, or in a rule, `until` a turn"
        raise problem(Code.MISPLACED, "a scenario cannot say `until`", item.span, hint)
    if "," in name:
        raise problem(Code.BAD_VALUE, "`conditions` is a list", item.span, f"write [{item.text}]")
    if re.search(r"[+=*]|[- ][0-9]| (for|with)$", name):
        raise problem(Code.SYNTAX, f"`{name}` is not the name of a condition", item.span, _USAGE)
    if not changes and (meant := _misspelt(name, program)):
        hint = f"did you mean `{meant[0]}`? If it is your own, add `with {_NO_CHANGES}`"
        raise problem(Code.UNKNOWN_NAME, f"there is no condition `{name}`", item.span, hint)
    listed = _NEXT_CHANGE.split(changes) if changes not in ("", _NO_CHANGES) else []
    return ConditionSpec(
        name, duration, tuple(_modifier(it, item.span, kind, program) for it in listed)
    )


def _modification(value: Yaml, kind: Kind, program: Program) -> Modification:
    pairs, keys = as_mapping(value, "a change").pairs, ("change", "from", "to")
    if pairs.keys() != set(keys):
        hint = "write it like {change: hp = 30, from: 12, to: 30}"
        raise problem(Code.SYNTAX, "this takes `change`, `from` and `to`", value.span, hint)
    change, *ends = (as_scalar(pairs[key][1], f"`{key}`") for key in keys)
    modifier = _modifier(change.text, change.span, kind, program)
    type_, what = kind.fields[modifier.field].declared, f"`{modifier.field}`"
    before, after = (read_simple(it.text, type_, what, it.span, True) for it in ends)
    return Modification(modifier, before, after)


def _held(value: Mapping, kind: Kind, program: Program) -> ActiveCondition:
    if "name" not in value.pairs or value.pairs.keys() - {"name", "made", "for"}:
        title = "a condition in `{...}` takes a `name`, the changes that it has `made`, and `for`"
        raise problem(Code.SYNTAX, title, value.span, f"or else {_USAGE}")
    name = as_scalar(value.pairs["name"][1], "`name`")
    with faults_at(name.span):
        check_name(name.text.removesuffix(conditions.WEARING_OFF))
    made = tuple(_modification(it, kind, program) for it in as_items(value.get("made")))
    time = as_scalar(value.pairs["for"][1], "`for`") if "for" in value.pairs else None
    left = _duration(time.text, time.span, program) if time else None
    declared = matching(name.text, program.conditions, True)
    return ActiveCondition(declared[0] if declared else name.text, left, made)


def read_conditions(
    value: Yaml | None, kind: Kind, program: Program
) -> tuple[tuple[ActiveCondition, ...], tuple[ConditionSpec, ...]]:
    """Those that are already held, and those to be given."""
    held: list[ActiveCondition] = []
    items: list[Scalar] = []
    names: set[str] = set()

    def note(name: str, span: Span) -> None:
        if fold(name) in names and not name.endswith(conditions.WEARING_OFF):
            raise problem(Code.DUPLICATE, f"`{name}` is given twice", span, "delete one")
        names.add(fold(name))

    for listed in as_items(value):
        if isinstance(listed, Mapping):
            held.append(_held(listed, kind, program))
            note(held[-1].name, listed.span)
            continue
        item = as_scalar(listed, "a condition")
        is_change = _CHANGE.fullmatch(item.text) and " with " not in item.text
        names_field = fold(re.split(r"\W", item.text)[0]) in map(fold, kind.fields)
        if items and " with " in items[-1].text and is_change and names_field:
            before = items.pop()  # In `[...]`, YAML has taken the comma for its own.
            item = Scalar(before.span._replace(end=item.span.end), f"{before.text}, {item.text}")
        items.append(item)
    gifts = tuple(_gift(item, kind, program) for item in items)
    for gift, item in zip(gifts, items, strict=True):
        note(gift.name, item.span)
    return tuple(held), gifts


def modifier_text(modifier: Modifier) -> str:
    return f"{modifier.field} {modifier.alteration} {text_of(modifier.operand)}"


def gift_text(held: ActiveCondition, program: Program) -> str:
    """What gives that condition again, for good."""
    if held.name in program.conditions:
        return held.name
    changes = ", ".join(modifier_text(it.modifier) for it in held.modifications)
    if changes or _misspelt(held.name, program):
        return f"{held.name} with {changes or _NO_CHANGES}"
    return held.name
