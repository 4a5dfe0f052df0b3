"""Reads what a scenario gives for a field, as a value of that field's type."""

from __future__ import annotations

from typing import TypeAlias

from ...compiler.program.declarations import Field, Kind, Program, RecordType
from ...compiler.program.types import TEXT, ListOf, PieceOf, RecordOf, Type, describe
from ...engine.runtime.snapshot import Ref
from ...values import plain
from ...values.records import Record, record_of
from .typed_values import read_simple
from .yaml_nodes import (
    Mapping,
    Pairs,
    Scalar,
    Value,
    as_items,
    as_mapping,
    as_scalar,
    is_blank,
    too_many_values,
)
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, a, listing, problem, suggest
from pennon.grammar.matching import find
from pennon.grammar.source import Span
from pennon.grammar.text import fold

# A value as a snapshot holds it, with pieces by name.
Given: TypeAlias = "plain.Value | Ref | tuple[Given, ...]"


def refuse_derived(field: Field, key: Scalar) -> None:
    if field.derived:
        title, hint = (
            f"`{field.name}` is derived, so it cannot be given",
            "give what it derives from",
        )
        raise PennonError(
            Diagnostic(Code.MISPLACED, title, key.span, hint, field.span, "its formula")
        )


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

    def __init__(self, troops: Pairs, program: Program) -> None:
        self.troops, self.program = troops, program
        # An old battle holds its scenario beside its rules.
        self.edition = min(layer.edition for layer in program.stack)
        self.cast: dict[tuple[str, str], tuple[str, Kind]] = {}
        self.used_as: dict[str, RecordType] = {}  # Troops that records have been `like`.
        self.count = 0

    def _count(self, values: int, span: Span) -> None:
        """`like` copies values as an alias does, so it has the same limit."""
        self.count += values
        if self.count > limits.YAML_VALUES:
            raise too_many_values(span)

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

    def flattened(self, value: Value, what: str, like_may_be_field: bool) -> Pairs:
        """Its own lines over those of the troops it is `like`."""
        pairs, seen = dict(as_mapping(value, what).pairs), set[str]()
        while self._is_like(pairs, like_may_be_field):
            like = as_scalar(pairs.pop("like")[1], "`like`")
            _, inherited = self._troop(like, "list them under `troops:`, or `include` a file")
            if fold(like.text) in seen:
                title = "these troops are `like` each other in a circle"
                raise problem(Code.CIRCULAR, title, like.span)
            if len(seen) >= limits.YAML_NESTING:
                title = f"this is past the limit of {limits.YAML_NESTING} troops `like` each other"
                raise problem(Code.LIMIT, title, like.span)
            seen.add(fold(like.text))
            pairs = inherited | pairs
        self._count(len(pairs), value.span)
        return pairs

    def value(self, value: Value, type_: Type, what: str) -> Given:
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
        text = scalar.text if type_ == TEXT else scalar.text.strip()
        return read_simple(text, type_, what, scalar.span, True, self.edition)

    def _record_lines(self, value: Value, record: RecordType, what: str) -> Pairs:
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

    def _record(self, value: Value, record: RecordType, what: str) -> Record:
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

    def _reference(self, value: Value, type_: PieceOf, what: str) -> Ref | None:
        if type_.optional and is_blank(value):
            return None
        scalar = as_scalar(value, what)
        group = "piece" if type_.kind.is_a(self.program.piece) else type_.kind.name
        name, kind = self.cast.get((group, fold(scalar.text)), ("", None))
        if kind is None and type_.optional and scalar.text.lower() in ("none", "null", "~"):
            return None
        if kind is None:
            known = [name for (among, _), (name, _) in self.cast.items() if among == group]
            title = f"there is no {group} `{scalar.text}`"
            raise problem(Code.UNKNOWN_NAME, title, scalar.span, suggest(scalar.text, known))
        if not kind.is_a(type_.kind):
            title = f"{what} must be {describe(type_)}, and {name} is {a(kind.name)}"
            raise problem(Code.WRONG_TYPE, title, scalar.span)
        return Ref(group, name)
