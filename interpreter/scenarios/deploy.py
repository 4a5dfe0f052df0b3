"""Checks a scenario against a ruleset's kinds, and makes its opening position."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

from ...grammar import limits
from ...grammar.diagnostics import Code, Diagnostic, PennonError, a, listing, problem, suggest
from ...grammar.matching import matching, pick
from ...grammar.source import Span
from ...grammar.text import fold
from ..program.declarations import Field, Kind, Program
from ..program.types import TEXT, ListOf, PieceOf, Type, describe, holds_pieces
from ..runtime.piece import check_name
from ..runtime.snapshot import Entry, Ref, Snapshot
from ..values import plain
from ..values.fault import Fault
from .scenario import Scenario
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

# A value as a snapshot holds it, with pieces by name.
_Given: TypeAlias = "plain.Value | Ref | tuple[_Given, ...]"

_MOST_ERRORS = 200


class _Listed(NamedTuple):
    name: Scalar
    kind: Kind
    pairs: Pairs
    side: str | None = None


class Deployment:
    """`cast` holds the name and kind of each piece and side that a field may refer to."""

    def __init__(self, scenario: Scenario, program: Program) -> None:
        self.scenario, self.program = scenario, program
        self.cast: dict[tuple[str, str], tuple[str, Kind]] = {}
        self.errors: dict[Diagnostic, None] = {}
        self.slips = self.values = 0
        self.troop_names = [name.text for name, _ in scenario.troops.values()]
        self.fields = {
            kind: {fold(n): f for n, f in kind.fields.items()} for kind in program.all_kinds
        }

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except PennonError as error:
            self.errors.update(dict.fromkeys(error.diagnostics))
            self.slips += 1  # One slip in some troops comes up for each piece that is like them.
            if self.slips >= _MOST_ERRORS or self.values > limits.YAML_VALUES:
                self.finish()

    def _count(self, values: int, span: Span) -> None:
        """`like` copies values as an alias does, so it has the same limit."""
        self.values += values
        if self.values > limits.YAML_VALUES:
            raise too_many_values(span)

    def finish(self) -> None:
        if self.errors:
            raise PennonError(*sorted(self.errors, key=lambda d: d.span.start if d.span else 0))

    def _is_field(self, key: str, value: Value, names: list[str]) -> bool:
        """A game may have a field called `kind` or `like`; its value then tells which is meant."""
        used = any(key in fields for fields in self.fields.values())
        return used and not (isinstance(value, Scalar) and matching(value.text, names, True))

    def flattened(self, value: Value, what: str) -> Pairs:
        """A piece's own lines over those of the troops it is `like`."""
        pairs = dict(as_mapping(value, what).pairs)
        troops, names, seen = self.scenario.troops, self.troop_names, set[str]()
        while "like" in pairs and not self._is_field("like", pairs["like"][1], names):
            like = as_scalar(pairs.pop("like")[1], "`like`")
            if (key := fold(like.text)) not in troops:
                hint = suggest(like.text, names) or "list them under `troops:`, or `include` a file"
                raise problem(
                    Code.UNKNOWN_NAME, f"there are no troops called `{like.text}`", like.span, hint
                )
            if key in seen:
                raise problem(
                    Code.CIRCULAR, "these troops are `like` each other in a circle", like.span
                )
            if len(seen) >= limits.YAML_NESTING:
                title = f"this is past the limit of {limits.YAML_NESTING} troops `like` each other"
                raise problem(Code.LIMIT, title, like.span)
            seen.add(key)
            pairs = {**as_mapping(troops[key][1], f"`{like.text}`").pairs, **pairs}
        self._count(len(pairs), value.span)
        return pairs

    def kind_of(self, name: Scalar, pairs: Pairs) -> Kind:
        kinds = self.program.playable_kinds
        if "kind" in pairs and not self._is_field("kind", pairs["kind"][1], list(kinds)):
            written = as_scalar(pairs.pop("kind")[1], "`kind`")
            return kinds[pick(written.text, kinds, "kind", written.span, True)]
        if self.program.main is None:
            raise problem(
                Code.MISSING,
                "these rules have no kind of piece",
                name.span,
                "declare one with `kind`",
            )
        return self.program.main

    def enter(self, group: str, name: Scalar, kind: Kind) -> None:
        try:
            check_name(name.text)
        except Fault as fault:
            raise problem(Code.BAD_VALUE, fault.title, name.span, fault.hint) from None
        if (group, name.text) == ("side", "draw"):
            raise problem(
                Code.BAD_VALUE,
                "a side cannot be called `draw`",
                name.span,
                "that is the outcome with no winner",
            )
        self.cast[group, fold(name.text)] = name.text, kind

    def _hint_for_unknown(self, kind: Kind, key: Scalar) -> str:
        if ":" in key.text:
            return "put a space after the colon"
        for other in self.program.playable_kinds.values():
            if kind.parent and fold(key.text) in self.fields[other]:
                return f"{a(other.name)} has: add `kind: {other.name}`"
        return suggest(key.text, [it.name for it in kind.stored])

    def field(self, kind: Kind, key: Scalar) -> Field:
        field = kind.fields.get(key.text) or self.fields[kind].get(fold(key.text))
        if field is None:
            title = f"{a(kind.name)} has no `{key.text}`"
            raise problem(Code.UNKNOWN_NAME, title, key.span, self._hint_for_unknown(kind, key))
        if field.derived:
            title = f"`{field.name}` is derived, so it cannot be given"
            raise PennonError(
                Diagnostic(
                    Code.MISPLACED,
                    title,
                    key.span,
                    "give what it derives from",
                    field.span,
                    "its formula",
                )
            )
        if field.built_in:
            raise problem(
                Code.MISPLACED,
                f"`{field.name}` comes from where the piece is listed",
                key.span,
                "delete this",
            )
        return field

    def entry(self, name: Scalar, kind: Kind, pairs: Pairs, side: str | None = None) -> Entry:
        values: dict[str, _Given] = {"side": Ref("side", side)} if side else {}
        known = 0
        for key, value in pairs.values():
            with self.collecting():
                field = self.field(kind, key)
                known += 1
                values[field.name] = None  # A bad value is not a missing one too.
                values[field.name] = self.value(value, field.declared, f"`{field.name}`")
        missing = [it.name for it in kind.stored if not it.routine and it.name not in values]
        if missing and known == len(pairs):  # Or else it may only be misspelt.
            hint = f"{a(kind.name)} has no default for {'it' if len(missing) == 1 else 'them'}"
            self.errors[
                Diagnostic(Code.MISSING, f"{name.text} needs {listing(missing)}", name.span, hint)
            ] = None
        return Entry(name.text, kind.name, values, span=name.span)

    def value(self, value: Value, type_: Type, what: str) -> _Given:
        if isinstance(type_, ListOf):
            items = as_items(value)
            if isinstance(value, Scalar) and "," in value.text and not value.quoted:
                raise problem(
                    Code.BAD_VALUE, f"{what} is a list", value.span, f"write [{value.text}]"
                )
            self._count(len(items), value.span)
            return tuple(self.value(item, type_.item, f"an item of {what}") for item in items)
        if isinstance(type_, PieceOf):
            return self._reference(value, type_, what)
        scalar = as_scalar(value, what)
        return read_simple(
            scalar.text if type_ == TEXT else scalar.text.strip(), type_, what, scalar.span, True
        )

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
            raise problem(
                Code.UNKNOWN_NAME,
                f"there is no {group} `{scalar.text}`",
                scalar.span,
                suggest(scalar.text, known),
            )
        if not kind.is_a(type_.kind):
            raise problem(
                Code.WRONG_TYPE,
                f"{what} must be {describe(type_)}, and {name} is {a(kind.name)}",
                scalar.span,
            )
        return Ref(group, name)

    def check_own_troops(self) -> None:
        """A slip in troops that nobody uses yet is still a slip."""
        known = {key: field for fields in self.fields.values() for key, field in fields.items()}
        for name, troop in self.scenario.own_troops.values():
            with self.collecting():
                pairs = self.flattened(troop, f"`{name.text}`")
                kind = self.kind_of(name, pairs)
                for folded, (key, value) in pairs.items():
                    with self.collecting():
                        field = (
                            self.fields[kind].get(folded)
                            or known.get(folded)
                            or self.field(kind, key)
                        )
                        if not field.derived and not holds_pieces(field.declared):
                            self.value(value, field.declared, f"`{field.name}`")

    def _enlist(self, name: Scalar, value: Value, side: str, pieces: dict[str, _Listed]) -> None:
        if first := pieces.get(fold(name.text)):
            title = f"there are two pieces called `{name.text}`"
            raise PennonError(
                Diagnostic(
                    Code.DUPLICATE, title, name.span, "rename one", first.name.span, "the first"
                )
            )
        pairs = self.flattened(value, f"the piece `{name.text}`")
        self.enter("piece", name, kind := self.kind_of(name, pairs))
        pieces[fold(name.text)] = _Listed(name, kind, pairs, side)

    def opening(self) -> Snapshot:
        root, program = self.scenario.root, self.program
        listed = root.get("sides")
        if listed is None or is_blank(listed):
            raise problem(
                Code.MISSING,
                "this scenario has no `sides`",
                self.scenario.source.whole_line(1),
                "list each side's pieces under it",
            )
        self.cast["battle", "battle"] = "battle", program.battle
        sides: list[_Listed] = []
        pieces: dict[str, _Listed] = {}
        for side, members in as_mapping(listed, "`sides`").pairs.values():
            if len(sides) >= limits.SIDES_OF_A_BATTLE:
                raise problem(
                    Code.LIMIT,
                    f"this is past the limit of {limits.SIDES_OF_A_BATTLE} sides",
                    side.span,
                )
            self.enter("side", side, program.side)
            own: Pairs = {}
            sides.append(_Listed(side, program.side, own))
            for key, (name, value) in as_mapping(members, f"the side `{side.text}`").pairs.items():
                if key in self.fields[program.side] and not isinstance(value, Mapping):
                    own[key] = name, value
                elif len(pieces) >= limits.PIECES:
                    raise problem(
                        Code.LIMIT, f"this is past the limit of {limits.PIECES:,} pieces", name.span
                    )
                else:
                    with self.collecting():
                        self._enlist(name, value, side.text, pieces)
        self.check_own_troops()
        battle = root.get("battle") or Mapping(root.span, {})
        opening = Snapshot(
            self.entry(
                Scalar(battle.span, "battle"), program.battle, as_mapping(battle, "`battle`").pairs
            ),
            tuple(self.entry(*side) for side in sides),
            tuple(self.entry(*piece) for piece in pieces.values()),
        )
        self.finish()
        return opening


def deploy(scenario: Scenario, program: Program) -> Snapshot:
    return Deployment(scenario, program).opening()
