"""Reads the words of a command as values, and writes values back as words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ...grammar.command import Item, Word, quoted
from ...grammar.diagnostics import Code, a, problem
from ...grammar.matching import matching, pick
from ...grammar.text import fold, plain_signs
from ..battle.dice import Call
from ..program.declarations import Kind
from ..program.types import TEXT, ListOf, PieceOf, Type, describe, is_number
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..scenarios.typed_values import read_simple
from ..values.dice import Dice, read_dice
from ..values.fault import Fault
from ..values.numbers import read_number
from ..values.plain import text_of


class ToRoll(NamedTuple):
    """Dice that were typed where a number belongs."""

    dice: Dice


def written(value: Any) -> str:
    """A value as an argument that reads back as exactly that value."""
    if isinstance(value, ToRoll):
        return str(value.dice)
    if type(value) is tuple:
        return ",".join(map(written, value)) or "none"
    return quoted(text_of(value)) if isinstance(value, Piece | str) else text_of(value)


def read_call(item: Item) -> Call:
    """One value after `rolled`: `15`, `3+5`, `damage=6` or `?`."""
    label, _, text = item.text.rpartition("=")
    text = re.sub(r" *\+ *", "+", plain_signs(text).strip())
    if text == "?":
        return Call(None, label)
    if re.fullmatch(r"[0-9]{1,9}(\+[0-9]{1,9})+", text):
        return Call(tuple(map(int, text.split("+"))), label)
    try:
        value = read_number(text)
    except Fault as fault:
        raise problem(Code.USAGE, fault.title, item.span) from None
    if value is None:
        hint = "give a total (8), the faces (3+5), a label (damage=6), or ? to leave it to Pennon"
        raise problem(
            Code.USAGE, f"`{item.text[:40]}` is not something that dice can show", item.span, hint
        )
    return Call(value, label)


def read_calls(word: Word) -> list[Call]:
    """Commas part one roll from the next, except in brackets: `[6, 4, 1]` is faces."""
    if word.bracketed:
        return [read_call(word.whole._replace(text="+".join(it.text for it in word.listed)))]
    return [read_call(item) for item in word.items]


def pieces_in(arguments: Iterable[Any]) -> Iterator[Piece]:
    flat = (item for value in arguments for item in (value if type(value) is tuple else (value,)))
    return (item for item in flat if isinstance(item, Piece))


class Reader:
    """Names are forgiving, unless `exactly`: a recorded command must not find another piece."""

    def __init__(self, machine: Machine, exactly: bool = False) -> None:
        self.machine, self.exactly = machine, exactly

    def piece(self, item: Item, kind: Kind, what: str = "this") -> Piece:
        machine = self.machine
        is_piece = kind.is_a(machine.program.piece)
        piece = machine.by_key.get(fold(item.text)) if is_piece else None
        if piece is None:
            among = {it.name: it for it in machine.of_kind(kind)}
            if is_piece and not matching(item.text, among, self.exactly):
                among = {it.name: it for it in machine.pieces}
            piece = among[
                pick(item.text, among, "piece" if is_piece else kind.name, item.span, self.exactly)
            ]
        if not piece.kind.is_a(kind):
            raise problem(
                Code.USAGE,
                f"{what} must be {a(kind.name)}, and {piece.name} is {a(piece.kind.name)}",
                item.span,
            )
        return piece

    def anyone(self, item: Item, having: str = "") -> Piece:
        """A piece, a side or the battle. A field tells a side from a piece of the same name."""
        everyone = self.machine.everyone()
        same = [it for it in reversed(everyone) if it.key == fold(item.text)]
        if same:
            return next((it for it in same if matching(having, it.kind.fields)), same[0])
        pieces = {it.name: it for it in self.machine.pieces}
        among = (
            pieces
            if matching(item.text, pieces, self.exactly)
            else {it.name: it for it in everyone}
        )
        return among[pick(item.text, among, "piece", item.span, self.exactly)]

    def field(self, item: Item) -> tuple[Piece, str]:
        """`PIECE.FIELD`."""
        owner, dot, name = item.text.rpartition(".")
        if not (owner and dot and name):
            raise problem(
                Code.USAGE,
                "name a piece and a field, with a dot between",
                item.span,
                "as in PIECE.FIELD",
            )
        piece = self.anyone(item._replace(text=owner), name)
        return piece, pick(
            name, piece.kind.fields, f"field of {piece.name} called", item.span, self.exactly
        )

    def value(self, word: Word, type_: Type, what: str) -> Any:
        if isinstance(type_, ListOf):
            if isinstance(type_.item, ListOf):
                raise problem(Code.USAGE, "a list of lists cannot be typed", word.whole.span)
            items = () if word.whole.says("none") else word.listed
            return tuple(self._one(item, type_.item, f"an item of {what}") for item in items)
        item = word.whole
        if is_number(type_) and "d" in item.text.lower():
            try:
                if dice := read_dice(item.text):
                    return ToRoll(dice)
            except Fault as fault:
                raise problem(Code.USAGE, fault.title, item.span, fault.hint) from None
        if len(word.items) > 1 and not (is_number(type_) or type_ == TEXT):
            raise problem(Code.USAGE, f"{what} is {describe(type_)}, not a list", item.span)
        return self._one(item, type_, what)

    def _one(self, item: Item, type_: Type, what: str) -> Any:
        if isinstance(type_, PieceOf):
            return (
                None if type_.optional and item.says("none") else self.piece(item, type_.kind, what)
            )
        return read_simple(item.text, type_, what, item.span, self.exactly)
