"""Reads the words of a command as values, and writes values back as words."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import cast

from ...grammar.command import DICE_TERM, Item, Word, quoted
from ...grammar.diagnostics import Code, a, problem
from ...grammar.matching import matching, pick
from ...grammar.source import Span
from ...grammar.text import fold
from ..program.declarations import Kind, Routine
from ..program.types import TEXT, ListOf, PieceOf, Type, describe, is_number
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import Ref, ref_to
from ..scenarios.scenario import Scenario
from ..scenarios.typed_values import read_simple
from ..sources.files import Files
from ..values.dice import read_dice
from ..values.fault import Fault
from ..values.plain import text_of
from .formulas import formula
from .types import Argument, Formula, ToRoll


def written(value: Argument) -> str:
    """A value as an argument that reads back as exactly that value."""
    match value:
        case ToRoll(dice):
            return str(dice)
        case Formula(text) | Ref(name=text) | str(text):
            return quoted(text)
    if type(value) is tuple:
        return ",".join(map(written, value)) or "none"
    return text_of(value)


def usage(action: Routine) -> str:
    names = [f"[{p.name.upper()}]" if p.default else p.name.upper() for p in action.parameters]
    return " ".join([action.name, *names])


def find_piece(
    machine: Machine, name: str, kind: Kind, what: str, span: Span | None, exactly: bool
) -> Piece:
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


@dataclass(frozen=True)
class Reader:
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
        """A piece, a side or the battle. A field tells a side from a piece of the same name."""
        machine, key = self.machine, fold(item.text)
        candidates = (machine.by_key.get(key), *machine.sides, machine.battle)
        if same := [it for it in candidates if it and it.key == key]:
            return next((it for it in same if matching(having, it.kind.fields)), same[0])
        among = {it.name: it for it in machine.pieces}
        if not matching(item.text, among, self.exactly):
            among = {it.name: it for it in machine.everyone()}
        return among[pick(item.text, among, "piece", item.span, self.exactly)]

    def field(self, item: Item) -> tuple[Piece, str]:
        """`PIECE.FIELD`."""
        owner, dot, name = item.text.rpartition(".")
        if not (owner and dot and name):
            title = "name a piece and a field, with a dot between"
            raise problem(Code.USAGE, title, item.span, "as in PIECE.FIELD")
        piece = self.anyone(item._replace(text=owner), name)
        what = f"field of {piece.name} called"
        return piece, pick(name, piece.kind.fields, what, item.span, self.exactly)

    def value(self, word: Word, type_: Type, what: str) -> Argument:
        if isinstance(type_, ListOf):
            if isinstance(type_.item, ListOf):
                raise problem(Code.USAGE, "a list of lists cannot be typed", word.whole.span)
            items = () if word.whole.says("none") else word.listed
            return tuple(self._one(item, type_.item, f"an item of {what}") for item in items)
        if len(word.items) > 1 and not (is_number(type_) or type_ == TEXT):
            title = f"{what} is {describe(type_)}, not a list"
            raise problem(Code.WRONG_TYPE, title, word.whole.span)
        return self._one(word.whole, type_, what)

    def worked_out(self, item: Item, what: str) -> ToRoll | Formula:
        """A number that is given as dice, or as a formula."""
        try:
            if dice := read_dice(item.text):
                return ToRoll(dice)
        except Fault as fault:
            raise problem(Code.BAD_VALUE, fault.title, item.span, fault.hint) from None
        if not is_number(result := formula(self.machine, item.text).result):
            title = f"{what} must be a number, and this is {describe(result)}"
            raise problem(Code.WRONG_TYPE, title, item.span)
        return Formula(item.text)

    def _one(self, item: Item, type_: Type, what: str) -> Argument:
        if isinstance(type_, PieceOf):
            if type_.optional and item.says("none"):
                return None
            return ref_to(self.piece(item, type_.kind, what))
        if is_number(type_) and DICE_TERM.search(item.text):
            return self.worked_out(item, what)
        return self.literal(item, type_, what)

    def literal(self, item: Item, type_: Type, what: str) -> Argument:
        """A number, dice, yes or no, a word or text."""
        return cast(Argument, read_simple(item.text, type_, what, item.span, self.exactly))
