"""A value as text and back, by its type: in YAML, and as a word of a command.

What is written here reads back as the same value. A new type whose value is one word needs a row
in `_SPELLINGS`, and a `__str__` that the row can read.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from ...compiler.program import types
from ...compiler.program.declarations import Field, Kind, Program, RecordType
from ...compiler.program.types import ListOf, PieceOf, RecordOf, Type, describe
from ...engine.runtime.snapshot import Ref
from ...values import plain
from ...values.boards import Board
from ...values.dice import Dice, fixed_dice, read_dice
from ...values.fault import Fault, faults_at
from ...values.numbers import read_number
from ...values.records import Record, record_of
from . import yaml_nodes
from .yaml_nodes import Mapping, Pairs, Scalar, Yaml, as_items, as_mapping, as_scalar, is_blank
from pennon.grammar import limits
from pennon.grammar.command import quoted
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, a, listing, problem, suggest
from pennon.grammar.editions import Edition
from pennon.grammar.matching import find, matching, pick
from pennon.grammar.source import Span
from pennon.grammar.text import fold

# A value as a snapshot holds it, with pieces by name.
Given: TypeAlias = "plain.Value | Ref | tuple[Given, ...]"

_AS_ON_A_DATASHEET = re.compile(r'([0-9.]+)(?:\+\+?|["\u2033\u201d])')  # A roll's need, or inches.


# Reading one word


class _Spelling(NamedTuple):
    """`read` gives None for a text that is no such value."""

    read: Callable[[str, Edition], plain.Value]
    hint: str = ""


def _whole(text: str, edition: Edition) -> int | None:
    return number if isinstance(number := read_number(text), int) else None


def _dice(text: str, edition: Edition) -> Dice | None:
    number = read_number(text)
    return read_dice(text, edition) if number is None else fixed_dice(number)


TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_SPELLINGS: dict[Type, _Spelling] = {
    types.TEXT: _Spelling(lambda text, _: text),
    types.TRUTH: _Spelling(lambda text, _: TRUTHS.get(text.lower())),
    types.NUMBER: _Spelling(lambda text, _: read_number(text)),
    types.WHOLE: _Spelling(_whole),
    types.DICE: _Spelling(_dice, "write them like 2d6 or 1d8+1"),
}


def read_simple(
    text: str, type_: Type, what: str, span: Span, exactly: bool, edition: Edition = Edition.CURRENT
) -> plain.Value:
    """A value that has no parts, and is not a piece."""
    if isinstance(type_, types.Words):
        if not matching(text, type_.words, exactly):
            hint = suggest(text, type_.words)
            raise problem(Code.BAD_VALUE, f"{what} cannot be `{text[:40]}`", span, hint)
        return pick(text, type_.words, "word", span, exactly)
    if type_ == types.TEXT and len(text) > limits.TEXT_LENGTH:
        raise limits.exceeded(limits.TEXT_LENGTH, "characters", span)
    read, hint = _SPELLINGS.get(type_) or _Spelling(lambda *_: None)
    try:  # `faults_at` would add a third to the time of every value of a scenario.
        if (value := read(text, edition)) is not None:
            return value
    except Fault as fault:
        raise problem(Code.BAD_VALUE, fault.title, span, fault.hint) from None
    if re.search(r"[0-9][, '][0-9]", text):
        hint = "write decimals with a point (4.5), and thousands with no comma or space"
    title = f"{what} must be {describe(type_)}, and this is `{text[:40]}`"
    raise problem(Code.BAD_VALUE, title, span, hint)


# Reading YAML


def refuse_derived(field: Field, key: Scalar) -> None:
    if field.derived:
        title = f"`{field.name}` is derived, so it cannot be given"
        hint = "give what it derives from"
        raise problem(Code.MISPLACED, title, key.span, hint, field.span, "its formula")


def lacking(who: str, sort: str, missing: list[str], span: Span) -> PennonError:
    hint = f"{a(sort)} has no default for {'it' if len(missing) == 1 else 'them'}"
    return problem(Code.MISSING, f"{who} needs {listing(missing)}", span, hint)


def record_field(record: RecordType, key: Scalar) -> Field:
    alike = (it for name, it in record.fields.items() if fold(name) == fold(key.text))
    if (field := record.fields.get(key.text) or next(alike, None)) is None:
        hint = suggest(key.text, record.shape.fields)
        hint = "put a space after the colon" if ":" in key.text else hint
        raise problem(Code.UNKNOWN_NAME, f"{a(record.name)} has no `{key.text}`", key.span, hint)
    refuse_derived(field, key)
    return field


class ValueReader:
    """`cast` holds the name and kind of each piece and side that a field may refer to.

    A record comes out with only the fields that are given, for `Machine.attach` to complete.
    """

    def __init__(
        self,
        troops: Pairs,
        program: Program,
        edition: Edition | None = None,
        board: Board | None = None,
    ) -> None:
        self.troops, self.program = troops, program
        # An old battle holds its scenario beside its rules.
        self.edition = edition or min(layer.edition for layer in program.stack)
        self.cast: dict[tuple[str, str], tuple[str, Kind]] = {}
        self.used_as: dict[str, RecordType] = {}  # Troops that records have been `like`.
        self.count = 0
        self.board = board

    def _count(self, values: int, span: Span) -> None:
        """`like` copies values as an alias does, so it has the same limit."""
        self.count += values
        if self.count > limits.YAML_VALUES:
            raise limits.exceeded(limits.YAML_VALUES, "values a file", span)

    def _troop(self, like: Scalar, otherwise: str) -> tuple[Scalar, Pairs]:
        if fold(like.text) not in self.troops:
            hint = suggest(like.text, [name.text for name, _ in self.troops.values()], otherwise)
            title = f"there are no troops called `{like.text}`"
            raise problem(Code.UNKNOWN_NAME, title, like.span, hint)
        name, troop = self.troops[fold(like.text)]
        return name, as_mapping(troop, f"`{like.text}`").pairs

    def _is_like(self, pairs: Pairs, may_be_field: bool) -> bool:
        """A game may have a field called `like`; its value then tells which is meant."""
        if "like" not in pairs or not may_be_field:
            return "like" in pairs
        like = pairs["like"][1]
        return isinstance(like, Scalar) and fold(like.text) in self.troops

    def flattened(self, value: Yaml, what: str, like_may_be_field: bool) -> Pairs:
        """Its own lines over those of the troops it is `like`."""
        pairs, seen = dict(as_mapping(value, what).pairs), set[str]()
        while self._is_like(pairs, like_may_be_field):
            like = as_scalar(pairs.pop("like")[1], "`like`")
            _, inherited = self._troop(like, "list them under `troops:`, or `include` a file")
            if fold(like.text) in seen:
                title = "these troops are `like` each other in a circle"
                raise problem(Code.CIRCULAR, title, like.span)
            if len(seen) >= limits.YAML_NESTING:
                raise limits.exceeded(limits.YAML_NESTING, "troops `like` each other", like.span)
            seen.add(fold(like.text))
            pairs = inherited | pairs
        self._count(len(pairs), value.span)
        return pairs

    def value(self, value: Yaml, type_: Type, what: str) -> Given:
        if isinstance(type_, ListOf):
            items = as_items(value)
            if isinstance(value, Scalar) and "," in value.text and not value.quoted:
                hint = f"write [{value.text}]"
                raise problem(Code.BAD_VALUE, f"{what} is a list", value.span, hint)
            self._count(len(items), value.span)
            return tuple(self.value(item, type_.item, f"an item of {what}") for item in items)
        if isinstance(type_, PieceOf):
            return self._reference(value, type_, what)
        if isinstance(type_, RecordOf):
            return self._record(value, type_.record, what)
        scalar = as_scalar(value, what)
        text = scalar.text if type_ == types.TEXT else scalar.text.strip()
        if types.is_number(type_) and (printed := _AS_ON_A_DATASHEET.fullmatch(text)):
            text = printed[1]
        return read_simple(text, type_, what, scalar.span, True, self.edition)

    def _record_lines(self, value: Yaml, record: RecordType, what: str) -> Pairs:
        """A bare name stands for `{like: NAME}`, and the troops that it is like give it theirs."""
        if isinstance(value, Scalar) and not is_blank(value):
            if record.shape.fields == ("name",) and fold(value.text) not in self.troops:
                return {"name": (Scalar(value.span, "name"), value)}
            example = f"{{{record.shape.fields[0]}: ...}}" if record.stored else "{}"
            self._troop(value, f"list it under `troops:`, or write {a(record.name)} as {example}")
            value = Mapping(value.span, {"like": (Scalar(value.span, "like"), value)})
        if not isinstance(value, Mapping):
            hint = "write {FIELD: VALUE, ...}, or the name of some troops"
            raise problem(Code.WRONG_TYPE, f"{what} must be {a(record.name)}", value.span, hint)
        may_be_field = find(record.fields, "like") is not None
        pairs = self.flattened(value, what, may_be_field)
        if self._is_like(value.pairs, may_be_field):
            name, own = self._troop(as_scalar(value.pairs["like"][1], "`like`"), "")
            self.used_as[fold(name.text)] = record
            if "name" in record.shape.fields and "name" not in own | value.pairs:
                pairs["name"] = Scalar(name.span, "name"), name
        return pairs

    def _record(self, value: Yaml, record: RecordType, what: str) -> Record:
        fields: dict[str, Given] = {}
        errors: list[Diagnostic] = []
        for key, item in self._record_lines(value, record, what).values():
            try:
                field = record_field(record, key)
                fields[field.name] = self.value(item, field.declared, f"`{field.name}`")
            except PennonError as error:
                errors += error.diagnostics
        if errors:
            raise PennonError(*errors)
        if missing := [it.name for it in record.stored if not it.routine and it.name not in fields]:
            raise lacking(f"this {record.name}", record.name, missing, value.span)
        in_order = {name: fields[name] for name in record.shape.fields if name in fields}
        return record_of(record.name, in_order)

    def _place(self, name: Scalar) -> Ref:
        """Troops are checked by themselves too, where there is no map."""
        if self.board is None:
            return Ref("place", name.text)
        with faults_at(name.span):
            return Ref("place", self.board.names[self.board.number_of(name.text)])

    def _reference(self, value: Yaml, type_: PieceOf, what: str) -> Ref | None:
        if type_.optional and is_blank(value):
            return None
        scalar = as_scalar(value, what)
        is_none = type_.optional and scalar.text.lower() in ("none", "null", "~")
        if type_.kind.is_place:
            return None if is_none else self._place(scalar)
        group = "piece" if type_.kind.is_a(self.program.piece) else type_.kind.name
        name, kind = self.cast.get((group, fold(scalar.text)), ("", None))
        if kind is None and is_none:
            return None
        if kind is None:
            known = [name for (among, _), (name, _) in self.cast.items() if among == group]
            title = f"there is no {group} `{scalar.text}`"
            raise problem(Code.UNKNOWN_NAME, title, scalar.span, suggest(scalar.text, known))
        if not kind.is_a(type_.kind):
            title = f"{what} must be {describe(type_)}, and {name} is {a(kind.name)}"
            raise problem(Code.WRONG_TYPE, title, scalar.span)
        return Ref(group, name)


# Writing

_BARE = re.compile(r"-?\w(?:[\w.+/-]| (?=\w))*")
# Pennon takes any scalar for text, but other readers of YAML would not take these.
_NOT_TEXT = re.compile(r"(?i)(?![0-9]+d[0-9])[-0-9].*|y|n|yes|no|on|off|true|false|null")
# A command has no `\"`, and an opening curly quote would pass for a straight one.
_ESCAPED = re.compile(r'["\\\x00-\x1f\u2018\u201c\u201e]')
_WIDTH = 100


class Block(list[str]):
    """Lines that are written as they stand."""


def written(value: object) -> str:
    """A value, or some YAML that was read, as one word of a command."""
    match value:
        case Record() | Mapping():
            return yaml_line(value)
        case Ref(name=text) | Scalar(text=text) | str(text):
            return quoted(text)
        case yaml_nodes.Sequence():
            return ",".join(map(written, value.items)) or "[]"
    if value == (None,):
        return "[none]"  # Without its brackets it is the empty list.
    if type(value) is tuple:
        return ",".join(map(written, value)) or "none"
    return plain.text_of(value)


def _scalar(text: str, is_text: bool) -> str:
    if _BARE.fullmatch(text) and not (is_text and _NOT_TEXT.fullmatch(text)):
        return text
    return '"' + _ESCAPED.sub(lambda it: f"\\u{ord(it[0]):04X}", text) + '"'


def yaml_line(value: object) -> str:
    """A value, some YAML that was read, or a dict or list of those. A command can hold it too."""
    match value:
        case str(text) | Ref(name=text) | plain.Named(name=text):
            return _scalar(text, is_text=True)
        case Scalar():
            return "" if is_blank(value) else _scalar(value.text, value.quoted)
        case yaml_nodes.Sequence():
            return yaml_line(value.items)
        case Mapping():
            return yaml_line(dict(value.pairs.values()))
        case Record():
            return yaml_line(value.fields)
        case dict():
            pairs = (f"{yaml_line(key)}: {yaml_line(it)}" for key, it in value.items())
            return "{" + ", ".join(pairs) + "}"
        case list() | tuple() if type(value) in (list, tuple):  # Dice are a sort of tuple too.
            return "[" + ", ".join(map(yaml_line, value)) + "]"
    return _scalar(plain.text_of(value), is_text=False)


def yaml_lines(lines: dict[str, object], indent: str = "") -> Iterator[str]:
    """A line a key. What is too long for one, or holds a dict, gets a line for each part."""
    for key, value in lines.items():
        start = f"{indent}{yaml_line(key)}:"
        is_long = len(line := f"{start} {yaml_line(value)}") > _WIDTH and bool(value)
        if isinstance(value, Block):
            yield from (f"{start} |", *(f"{indent}  {it}" for it in value))
        elif isinstance(value, dict) and (is_long or dict in map(type, value.values())):
            yield from (start, *yaml_lines(value, f"{indent}  "))
        elif isinstance(value, list) and is_long:
            yield from (start, *(f"{indent}  - {yaml_line(it)}" for it in value))
        else:
            yield line
