"""Turns values into the 64 bits that the module holds, and back. `runtime.values` has the form."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Sequence
from copy import copy
from typing import cast

from ....compiler.lowering.layout import BoardSlot
from ....compiler.program.declarations import Kind, Program
from ....values.dice import Dice
from ....values.fault import Fault
from ....values.lists import in_order
from ....values.numbers import Ratio, ratio
from ....values.plain import Value
from ....values.records import Record, Shape
from ...runtime.piece import check_name
from ...runtime.places import Place, Places
from .runtime import values
from .runtime.memory_layout import IMAGE, LASTING
from pennon.grammar.text import fold

_HALF = 1 << 31


class DoesNotFit(Exception):
    """The module cannot hold this, so Python must fight the battles that need it."""


class Encoded(int):
    """The bits of a value, which are not to be taken for a number."""


def _is_a_name(text: str) -> bool:
    try:
        check_name(text)
    except Fault:
        return False
    return True


def packed(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}q", *words)


class Codec:
    """`data` is what belongs at `LASTING`. It only grows."""

    def __init__(self, program: Program) -> None:
        self.data = bytearray()
        # The kinds come first, so that a family is a run of numbers.
        self._descriptors: list[object] = list(program.all_kinds)
        self._numbers: dict[object, int] = {kind: n for n, kind in enumerate(program.all_kinds)}
        self._made: dict[str | Dice | Place | Places, int] = {}
        self._meanings: dict[int, str | Dice | Places] = {}
        self._keys: dict[str | Dice, int] = {}  # Shared by all spellings of a name, or of dice.

    def fork(self) -> Codec:
        """One that starts from here, and goes its own way."""
        other = copy(self)
        vars(other).update({name: copy(held) for name, held in vars(self).items()})
        return other

    def encode(self, value: object) -> Encoded:
        return Encoded(self._bits(value))

    def _bits(self, value: object) -> int:
        match value:
            case Encoded():
                return value
            case None:
                return values.NONE
            case bool():
                return values.YES if value else values.NO
            case int() | Ratio():
                if not (-_HALF <= value.numerator < _HALF and value.denominator < _HALF):
                    raise DoesNotFit
                return value.numerator << 32 | (value.denominator - 1) << 1
            case str() | Dice():
                return self._made.get(value) or self._make(value)
            case Places():
                return self._made.get(value) or self._board(value)
            case Place():
                return self._made[value]
            case Record():
                return self._items(value.values, values.RECORD, self.number_of(value.shape))
            case tuple() | list():
                return self._items(value, values.LIST, len(value))
        return self.descriptor(value)

    def descriptor(self, part: object) -> Encoded:
        """A part of the program, which the module only ever hands back."""
        return Encoded(self.number_of(part) << 32 | values.DESCRIPTOR)

    def number_of(self, part: object) -> int:
        if part not in self._numbers:
            self._numbers[part] = len(self._descriptors)
            self._descriptors.append(part)
        return self._numbers[part]

    def _put(self, data: bytes, tag: int) -> int:
        address = LASTING + len(self.data)
        if address + len(data) > IMAGE:
            raise DoesNotFit
        self.data += data
        return address << 32 | tag

    def _items(self, items: Iterable[object], tag: int, second_word: int) -> int:
        words = [self._bits(item) for item in items]
        return self._put(packed([second_word << 32 | len(words), *words]), tag)

    def _board(self, board: Places) -> int:
        """A place is the address of its slots. They refer to each other, so room is made first."""
        size, start = 8 * len(BoardSlot.OF_PLACE), len(self.data)
        first = self._put(bytes(size * len(board.places)), values.PIECE)
        self._made |= {it: first + (size * it.order << 32) for it in board.places}
        slots = (getattr(place, slot) for place in board.places for slot in BoardSlot.OF_PLACE)
        words = packed([self._bits(it) for it in slots])
        self.data[start : start + len(words)] = words
        tables = packed([self._bits(getattr(board, slot)) for slot in BoardSlot.OF_BOARD])
        self._made[board] = bits = self._put(tables, values.PIECE)
        self._meanings[bits] = board
        return bits

    def _make(self, value: str | Dice) -> int:
        if isinstance(value, Dice):
            numbers = [value.plus, *(number for group in value.groups for number in group)]
            key = self._keys.setdefault(in_order(value), len(self._keys))
            bits = self._items(numbers, values.DICE, key)
        else:
            key = self._keys.setdefault(fold(value), len(self._keys))
            bits = self._put(packed([_is_a_name(value) << 32 | len(value), key]), values.TEXT)
        self._made[value], self._meanings[bits] = bits, value
        return bits

    def decode(self, bits: int, memory: memoryview) -> object:
        """A piece is none. The runtime puts its name or its kind in its place, where it matters."""
        payload, tag = bits >> 32, bits & values.LOW
        if tag % 2 == 0:
            return ratio(payload, tag // 2 + 1)
        if tag in (values.TEXT, values.DICE):
            return self._meanings[bits]
        if tag == values.TRUTH:
            return bool(payload)
        if tag == values.DESCRIPTOR:
            return self._descriptors[payload]
        if tag not in (values.LIST, values.RECORD):
            return self._meanings.get(bits)  # A board, perhaps.
        count, shape = struct.unpack_from("<II", memory, payload)
        words = struct.unpack_from(f"<{count}q", memory, payload + 8)
        items = tuple(self.decode(word, memory) for word in words)
        if tag == values.LIST:
            return items
        return Record(cast(Shape, self._descriptors[shape]), cast(tuple[Value, ...], items))

    def kind(self, number: int) -> Kind:
        return cast(Kind, self._descriptors[number])
