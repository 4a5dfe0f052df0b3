"""Checks a scenario against a ruleset's kinds, and makes its opening position."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...compiler.program.declarations import Field, Kind, Program, RecordType
from ...compiler.program.types import DICE, RecordOf, holds_pieces, is_number
from ...engine.runtime.piece import check_name
from ...engine.runtime.snapshot import PieceState, Ref, Snapshot
from ...values.conditions import ActiveCondition, ConditionSpec
from ...values.fault import faults_at
from .maps import MapReader
from .scenario import SURVIVORS, Scenario, field_names
from .starting_conditions import read_conditions
from .value_codec import Given, ValueReader, lacking, record_field, refuse_derived
from .yaml_nodes import Mapping, Pairs, Scalar, Yaml, as_items, as_mapping, as_scalar, is_blank
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, a, problem, suggest
from pennon.grammar.editions import Edition
from pennon.grammar.matching import matching, pick
from pennon.grammar.text import fold

EXTRAS = ("conditions", "notes")  # Any piece may have these, unless they are fields of its kind.
_LOOKS_LIKE_DICE = re.compile(r"[dD][0-9]")
_MOST_ERRORS = 200


class _Listed(NamedTuple):
    name: Scalar
    kind: Kind
    pairs: Pairs
    side: str | None = None


def could_be_a_sides_line(name: str, program: Program) -> bool:
    """A piece that is so called may be listed under another key, with its `name` inside."""
    return fold(name) in (*EXTRAS, *map(fold, program.side.fields))


def _laid_over(under: Yaml, over: Yaml, depth: int) -> Yaml:
    if not (depth and isinstance(under, Mapping) and isinstance(over, Mapping)):
        return under if is_blank(over) else over
    both = {
        key: (name, _laid_over(under.pairs[key][1], it, depth - 1) if key in under.pairs else it)
        for key, (name, it) in over.pairs.items()
    }
    return Mapping(over.span, under.pairs | both)


class Deployment:
    """Collects the errors that it meets, until `finish`."""

    def __init__(
        self, scenario: Scenario, program: Program, edition: Edition | None = None
    ) -> None:
        self.scenario, self.program = scenario, program
        self.reader = ValueReader(scenario.troops_for(program), program, edition)
        self.errors: dict[Diagnostic, None] = {}
        self.misfits: dict[str, list[str]] = {}  # By field, the survivors that go without it.
        self.slips = 0
        self.is_opening = False
        self.fields = {
            kind: {fold(n): f for n, f in kind.fields.items()} for kind in program.kinds_with_fields
        }
        self._any_field = field_names(program)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except PennonError as error:
            self.errors.update(dict.fromkeys(error.diagnostics))
            self.slips += 1  # One slip in some troops comes up for each piece that is like them.
            if self.slips >= _MOST_ERRORS or self.reader.count > limits.YAML_VALUES:
                self.finish()

    def finish(self) -> None:
        if self.errors:
            raise PennonError(*sorted(self.errors, key=lambda d: d.span.start if d.span else 0))

    def flattened(self, value: Yaml, what: str) -> Pairs:
        """A piece's own lines over those of the troops it is `like`."""
        pairs = self.reader.flattened(value, what, "like" in self._any_field)
        if "kind" in pairs and isinstance(written := pairs["kind"][1], Scalar):
            for name in matching(written.text, self.program.playable_kinds, True)[:1]:
                self._refit(pairs, as_mapping(value, what).pairs, self.program.playable_kinds[name])
        return pairs

    def _refit(self, pairs: Pairs, own: Pairs, kind: Kind) -> None:
        """What its troops give, and this kind lacks, is renamed or dropped as `kinds` says."""
        for old, new in self.scenario.kinds.get(fold(kind.name), {}).items():
            if fold(old) in pairs.keys() - own.keys() - self.fields[kind].keys():
                key, given = pairs.pop(fold(old))
                if new != "none":
                    pairs.setdefault(fold(new), (Scalar(key.span, new), given))

    def kind_of(self, name: Scalar, pairs: Pairs) -> Kind:
        """A game may have a field called `kind`; its value then tells which is meant."""
        kinds = self.program.playable_kinds
        if "kind" in pairs:
            value = pairs["kind"][1]
            names_one = isinstance(value, Scalar) and matching(value.text, kinds, True)
            if names_one or "kind" not in self._any_field:
                written = as_scalar(pairs.pop("kind")[1], "`kind`")
                return kinds[pick(written.text, kinds, "kind", written.span, True)]
        if self.program.main is None:
            title = "these rules have no kind of piece"
            raise problem(Code.MISSING, title, name.span, "declare one with `kind`")
        return self.program.main

    def enter(self, group: str, name: Scalar, kind: Kind) -> None:
        with faults_at(name.span):
            check_name(name.text)
        if (group, name.text) == ("side", "draw"):
            hint = "that is the outcome with no winner"
            raise problem(Code.BAD_VALUE, "a side cannot be called `draw`", name.span, hint)
        self.reader.cast[group, fold(name.text)] = name.text, kind

    def _hint_for_unknown(self, kind: Kind, key: Scalar) -> str:
        if ":" in key.text:
            return "put a space after the colon"
        if key.span.source.text.startswith((",", "}"), key.span.end):
            return 'within `{...}` a comma ends a value: put text that has one in "quotes"'
        for other in self.program.playable_kinds.values():
            if kind.parent and fold(key.text) in self.fields[other]:
                return f"{a(other.name)} has: add `kind: {other.name}`"
        stored = [it.name for it in kind.stored]
        return suggest(key.text, [*stored, *EXTRAS], suggest(key.text, stored))

    def field(self, kind: Kind, key: Scalar) -> Field:
        field = kind.fields.get(key.text) or self.fields[kind].get(fold(key.text))
        if field is None:
            title = f"{a(kind.name)} has no `{key.text}`"
            raise problem(Code.UNKNOWN_NAME, title, key.span, self._hint_for_unknown(kind, key))
        refuse_derived(field, key)
        if field.built_in:
            source = "the map" if kind.is_place else "where the piece is listed"
            title = f"`{field.name}` comes from {source}"
            raise problem(Code.MISPLACED, title, key.span, "delete this")
        return field

    def field_value(self, value: Yaml, field: Field) -> Given:
        """Dice may stand for a number: they are rolled as the piece arrives."""
        rolled = isinstance(value, Scalar) and _LOOKS_LIKE_DICE.search(value.text)
        type_ = DICE if rolled and is_number(field.declared) else field.declared
        return self.reader.value(value, type_, f"`{field.name}`")

    def _extras(
        self, kind: Kind, pairs: Pairs
    ) -> tuple[Pairs, str, tuple[ActiveCondition, ...], tuple[ConditionSpec, ...]]:
        """The lines that give fields, the notes, and the conditions held and to be given."""
        extras = {it: pairs[it][1] for it in EXTRAS if it in pairs and it not in self.fields[kind]}
        notes, held, gifts = "", tuple[ActiveCondition, ...](), tuple[ConditionSpec, ...]()
        with self.collecting():
            notes = " ".join(as_scalar(it, "`notes`").text for it in as_items(extras.get("notes")))
            held, gifts = read_conditions(extras.get("conditions"), kind, self.program)
        return {key: pair for key, pair in pairs.items() if key not in extras}, notes, held, gifts

    def _fits(self, owner: Scalar, kind: Kind, key: Scalar, value: Yaml) -> bool:
        """What a survivor brings may have no place under these rules, or on this map."""
        try:
            if key.span.source.name.endswith(SURVIVORS):
                self.field_value(value, self.field(kind, key))
        except PennonError:
            self.misfits.setdefault(key.text, []).append(owner.text)
            return False
        return True

    def _sides(self) -> Pairs:
        """The scenario's own lines go over those of any survivors."""
        root, survivors = self.scenario.root, self.scenario.survivors
        for key, (side, _) in root.under("carry").items():
            if key not in survivors:
                raise problem(Code.MISPLACED, "this scenario cannot `carry` here", side.span)
        sides = dict(root.under("sides"))
        for key, (side, members) in survivors.items():
            sides[key] = (
                (sides[key][0], _laid_over(members, sides[key][1], 2))
                if key in sides
                else (side, members)
            )
        return sides

    def entry(self, name: Scalar, kind: Kind, pairs: Pairs, side: str | None = None) -> PieceState:
        values: dict[str, Given] = {"side": Ref("side", side)} if side else {}
        pairs, notes, held, gifts = self._extras(kind, pairs)
        if held and not self.is_opening:
            title = f"a new piece cannot already hold `{held[0].name}`"
            raise problem(Code.MISPLACED, title, name.span, "`give` it afterwards")
        known = 0
        pairs = {it: pair for it, pair in pairs.items() if self._fits(name, kind, *pair)}
        for key, value in pairs.values():
            with self.collecting():
                field = self.field(kind, key)
                known += 1
                values[field.name] = None  # A bad value is not a missing one too.
                values[field.name] = self.field_value(value, field)
        missing = [it.name for it in kind.stored if not it.routine and it.name not in values]
        if missing and known == len(pairs):  # Or else it may only be misspelt.
            self.errors[lacking(name.text, kind.name, missing, name.span).diagnostics[0]] = None
        return PieceState(name.text, kind.name, values, {}, None, name.span, held, notes, gifts)

    def _slips(self, pairs: Pairs, sort: Kind | RecordType) -> list[PennonError]:
        """What is wrong with troops, if they are for that sort of piece or record."""
        slips = []
        for folded, (key, value) in pairs.items():
            try:
                if isinstance(sort, RecordType):
                    field = record_field(sort, key)
                    self.reader.value(value, field.declared, f"`{field.name}`")
                    continue
                anywhere = (it[folded] for it in self.fields.values() if folded in it)
                field = (
                    self.fields[sort].get(folded) or next(anywhere, None) or self.field(sort, key)
                )
                if not field.derived and not holds_pieces(field.declared):
                    self.field_value(value, field)
            except PennonError as error:
                slips.append(error)
        return slips

    def slips_in(self, name: Scalar, troops: Yaml) -> list[PennonError]:
        """Those that nothing has used are taken for whatever they come nearest to."""
        pairs = self.flattened(troops, f"`{name.text}`")
        if record := self.reader.used_as.get(fold(name.text)):
            return self._slips(pairs, record)
        as_records = (self._slips(pairs, it) for it in self.program.records.values())
        try:
            kind = self.kind_of(name, own := dict(pairs))
            slips = self._slips(self._extras(kind, own)[0], kind)
        except PennonError as error:
            slips = [error]
        return min([slips, *as_records], key=len) if slips else []

    def check_troops(self, *others: tuple[Scalar, Yaml]) -> None:
        """The scenario's own and any `others`, then `finish`. A slip in the unused is still one."""
        for name, troops in (*(self.reader.troops[it] for it in self.scenario.own_troops), *others):
            with self.collecting():
                if slips := self.slips_in(name, troops):
                    raise PennonError(*(it for slip in slips for it in slip.diagnostics))
        self.finish()

    def _is_the_sides_own(self, key: str, value: Yaml) -> bool:
        """Whether a line under a side is about that side, and is not one of its pieces."""
        if value.span.source.name.endswith(SURVIVORS) and not isinstance(value, Mapping):
            return True  # Even if these rules lack it.
        field = self.fields[self.program.side].get(key)
        if isinstance(value, Mapping):
            return field is not None and isinstance(field.declared, RecordOf)
        return field is not None or (key in EXTRAS and not is_blank(value))

    def _enlist(self, name: Scalar, value: Yaml, side: str, pieces: dict[str, _Listed]) -> None:
        if isinstance(value, Mapping) and isinstance(own := value.get("name"), Scalar):
            lines = {key: pair for key, pair in value.pairs.items() if key != "name"}
            if could_be_a_sides_line(own.text, self.program):
                name, value = own, Mapping(value.span, lines)
        if first := pieces.get(fold(name.text)):
            title, hint = f"there are two pieces called `{name.text}`", "rename one"
            raise problem(Code.DUPLICATE, title, name.span, hint, first.name.span, "the first")
        pairs = self.flattened(value, f"the piece `{name.text}`")
        self.enter("piece", name, kind := self.kind_of(name, pairs))
        pieces[fold(name.text)] = _Listed(name, kind, pairs, side)

    def opening(self) -> Snapshot:
        root, program, self.is_opening = self.scenario.root, self.program, True
        if is_blank(root.get("sides")) and is_blank(root.get("carry")):
            span, hint = self.scenario.source.whole_line(1), "list each side's pieces under it"
            raise problem(Code.MISSING, "this scenario has no `sides`", span, hint)
        self.reader.cast["battle", "battle"] = "battle", program.battle
        map_reader = MapReader(self)
        self.reader.board = map_reader.board
        sides: list[_Listed] = []
        pieces: dict[str, _Listed] = {}
        for side, members in self._sides().values():
            if len(sides) >= limits.SIDES_OF_A_BATTLE:
                raise limits.exceeded(limits.SIDES_OF_A_BATTLE, "sides", side.span)
            self.enter("side", side, program.side)
            own: Pairs = {}
            sides.append(_Listed(side, program.side, own))
            for key, (name, value) in as_mapping(members, f"the side `{side.text}`").pairs.items():
                if self._is_the_sides_own(key, value):
                    own[key] = name, value
                elif len(pieces) >= limits.PIECES:
                    raise limits.exceeded(limits.PIECES, "pieces", name.span)
                else:
                    with self.collecting():
                        self._enlist(name, value, side.text, pieces)
        battle = Scalar((root.get("battle") or root).span, "battle")
        opening = Snapshot(
            self.entry(battle, program.battle, root.under("battle")),
            tuple(self.entry(*side) for side in sides),
            tuple(self.entry(*piece) for piece in pieces.values()),
            map=map_reader.map(),
        )
        self.check_troops()
        return opening


def deploy(scenario: Scenario, program: Program) -> Snapshot:
    return Deployment(scenario, program).opening()
