"""Reads the words of a command as values, and finds the pieces and records that they name."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import NamedTuple, cast

from ...compiler.program.declarations import Kind, RecordType, Routine
from ...compiler.program.types import TEXT, ListOf, PieceOf, RecordOf, Type, describe, is_number
from ...compiler.sources.files import Files
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import Ref, ref_to
from ...values.boards import BoardSort
from ...values.dice import DIGIT_DICE, read_dice
from ...values.fault import faults_at
from ...values.records import Record
from ..scenarios import yaml_nodes
from ..scenarios.scenario import Scenario
from ..scenarios.value_codec import ValueReader, read_simple, yaml_line
from .formulas import formula
from .notation import has_dice
from .parts import FIELD_AND_PATH, checked_path, read_path
from .records import Nearby, find_record, no_such_record, places_for
from .types import Argument, Formula, Path, RecordNamed, ToRoll
from pennon.grammar.command import Item, Word
from pennon.grammar.diagnostics import Code, PennonError, a, problem
from pennon.grammar.editions import Edition
from pennon.grammar.matching import matching, pick
from pennon.grammar.source import Source, Span
from pennon.grammar.text import fold


def usage(action: Routine) -> str:
    names = [f"[{p.name.upper()}]" if p.default else p.name.upper() for p in action.parameters]
    return " ".join([action.name, *names])


def find_piece(
    machine: Machine, name: str, kind: Kind, what: str, span: Span | None, exactly: bool
) -> Piece:
    if kind.is_place and machine.program.board is not BoardSort.ZONES:
        with faults_at(span):  # `a1` is not short for `a10`.
            return machine.find(Ref("place", name))
    is_piece = kind.is_a(machine.program.piece)
    piece = machine.by_key.get(fold(name)) if is_piece else None
    if piece is None:
        among = {it.name: it for it in machine.of_kind(kind)}
        if is_piece and not matching(name, among, exactly):
            among = {it.name: it for it in machine.pieces}
        piece = among[pick(name, among, "piece" if is_piece else kind.name, span, exactly)]
    if not piece.kind.is_a(kind):
        title = f"{what} must be {a(kind.name)}, and {piece.name} is {a(piece.kind.name)}"
        raise problem(Code.WRONG_TYPE, title, span)
    return piece


class FieldPart(NamedTuple):
    """What is at the end of a `path` within a piece's field."""

    piece: Piece
    field: str
    path: Path
    type: Type


_NOTHING_NEARBY = Nearby()


@dataclass(frozen=True)
class CommandReader:
    """The battle that a command is read in.

    Names are forgiving, unless `exactly`: a recorded command must not find another piece. Given
    `files`, it can reach the troops that ship. `before` puts the battle back, for a while, to just
    before a numbered command; it gives None if there is no such command.
    """

    machine: Machine
    scenario: Scenario
    files: Files | None = None
    exactly: bool = False
    before: Callable[[int], AbstractContextManager[Machine | None]] | None = None

    def piece(self, item: Item, kind: Kind, what: str = "this") -> Piece:
        return find_piece(self.machine, item.text, kind, what, item.span, self.exactly)

    def anyone(self, item: Item, having: str = "") -> Piece:
        """A piece, a side or the battle. A field tells namesakes apart, and admits places too."""
        machine, key = self.machine, fold(item.text)
        candidates = (machine.by_key.get(key), *machine.sides, machine.battle)
        if having and self.is_place(item.text):
            candidates += (machine.find(Ref("place", item.text)),)
        if same := [it for it in candidates if it and it.key == key]:
            return next((it for it in same if matching(having, it.kind.fields)), same[0])
        among = {it.name: it for it in machine.pieces}
        if not matching(item.text, among, self.exactly):
            among = {it.name: it for it in machine.everyone()}
        return among[pick(item.text, among, "piece", item.span, self.exactly)]

    def is_place(self, name: str) -> bool:
        board = self.machine.battle.board
        return board is not None and fold(name) in board.geometry.numbers

    def part(self, item: Item, stored: bool = False) -> FieldPart:
        """`PIECE.FIELD`, and any path within it. A piece's name may have dots of its own."""
        dots = (at for at in range(1, len(item.text)) if item.text[at] == ".")
        splits = [(at, it) for at in dots if (it := FIELD_AND_PATH.fullmatch(item.text, at + 1))]
        if not splits:
            title = "name a piece and a field, with a dot between"
            raise problem(Code.USAGE, title, item.span, "as in PIECE.FIELD")
        names = [it.name for it in self.machine.everyone()]
        owned = (it for it in splits[::-1] if matching(item.text[: it[0]], names, self.exactly))
        at, found = next(owned, splits[0])
        piece = self.anyone(item._replace(text=item.text[:at]), found[1])
        fields, what = piece.kind.fields, f"field of {piece.name} called"
        name = pick(found[1], fields, what, item.span, self.exactly)
        path = read_path(found[2])
        return FieldPart(piece, name, *checked_path(
            name, fields[name].type, path, item.span, exactly=self.exactly, stored=stored
        ))  # fmt: skip

    def value(
        self, word: Word, type_: Type, what: str, nearby: Nearby = _NOTHING_NEARBY
    ) -> Argument:
        if isinstance(type_, ListOf):
            if isinstance(type_.item, ListOf):
                raise problem(Code.USAGE, "a list of lists cannot be typed", word.whole.span)
            items = () if word.whole.says("none") else word.listed
            return tuple(
                self._one(item, type_.item, f"an item of {what}", nearby) for item in items
            )
        if len(word.items) > 1 and not (is_number(type_) or type_ == TEXT):
            title = f"{what} is {describe(type_)}, not a list"
            raise problem(Code.WRONG_TYPE, title, word.whole.span)
        return self._one(word.whole, type_, what, nearby)

    def worked_out(self, item: Item, what: str) -> ToRoll | Formula:
        """A number that is given as dice, or as a formula."""
        edition = self.machine.edition
        is_by_digit = edition > Edition.RELEASE_1 and DIGIT_DICE.search(item.text)
        with faults_at(item.span):
            if not is_by_digit and (dice := read_dice(item.text, edition)):
                return ToRoll(dice)
        if not is_number(result := formula(self.machine, item.text).result):
            title = f"{what} must be a number, and this is {describe(result)}"
            raise problem(Code.WRONG_TYPE, title, item.span)
        return Formula(item.text)

    def _one(self, item: Item, type_: Type, what: str, nearby: Nearby) -> Argument:
        if isinstance(type_, RecordOf):
            return self._record(item, type_.record, what, nearby)
        if isinstance(type_, PieceOf):
            if type_.optional and item.says("none"):
                return None
            return ref_to(self.piece(item, type_.kind, what))
        if is_number(type_) and has_dice(item.text):
            return self.worked_out(item, what)
        return self.literal(item, type_, what)

    def literal(self, item: Item, type_: Type, what: str) -> Argument:
        """A number, dice, yes or no, a word or text."""
        value = read_simple(item.text, type_, what, item.span, self.exactly, self.machine.edition)
        return cast(Argument, value)

    # Records

    def _record(self, item: Item, type_: RecordType, what: str, nearby: Nearby) -> Argument:
        if item.text.startswith("{") and not item.quoted:
            return self._record_of(yaml_nodes.read_yaml(Source("", item.text)), type_, what)
        if found := find_record(self.machine, item.text, type_, nearby, item.span, self.exactly):
            return RecordNamed(found[0])
        return self._record_of(self._like_troops(item, type_, nearby), type_, what)

    def _record_of(self, lines: yaml_nodes.Yaml, type_: RecordType, what: str) -> Record:
        reader = ValueReader(self.scenario.troops, self.machine.program, self.machine.edition)
        return cast(Record, reader.value(lines, RecordOf(type_), what))

    def troops_of(self, type_: RecordType) -> dict[str, yaml_nodes.Yaml]:
        """The names of the scenario's troops that are records of this type."""
        found: dict[str, yaml_nodes.Yaml] = {}
        for name, _ in self.scenario.troops.values():
            with suppress(PennonError):
                self._record_of(name, type_, "")
                found[name.text] = name
        return found

    def _like_troops(self, item: Item, type_: RecordType, nearby: Nearby) -> yaml_nodes.Yaml:
        if matching(item.text, troops := self.troops_of(type_), self.exactly):
            return troops[pick(item.text, troops, type_.name, item.span, self.exactly)]
        nearest = next(places_for(self.machine, type_, nearby), {})
        known = nearest if nearby.choices else [*nearest, *troops]
        raise no_such_record(item.text, type_, known, item.span)

    def record_for_new_piece(self, item: Item, type_: RecordType) -> yaml_nodes.Yaml:
        """As a scenario has it. Troops come first, since those on the table may be spent."""
        text, machine = item.text, self.machine
        if not text.startswith("{"):
            found = None
            if not matching(text, self.troops_of(type_), exactly=True):
                found = find_record(machine, text, type_, Nearby(), item.span, self.exactly)
            if found is None:
                return self._like_troops(item, type_, Nearby())
            text = yaml_line(found[1])
        return yaml_nodes.read_yaml(Source("", text))
