"""Puts a position into a game's module, has it fight, and reads what came of that."""

import struct
import sys
from collections.abc import Iterator
from typing import NamedTuple

from ....values.fault import Fault
from .codec import DoesNotFit, packed
from .host_calls import answer
from .module import GameModule
from .runner import Module
from .runtime import memory_layout, values
from .runtime.memory_layout import Query, Setting

if sys.platform == "emscripten":
    from .in_browser import BrowserModule as _Module
else:
    from .in_wasmtime import WasmtimeModule as _Module

_MOST_KEY_WORDS = 624


class TallyRow(NamedTuple):
    """As `battles._count` keeps it. For numbers, `value` is 0 over their denominator."""

    name: int
    column: int
    value: int
    battles: int
    numerators: int

    @property
    def denominator(self) -> int:
        """It is 0 for what is no number."""
        return 0 if self.value % 2 else self.value // 2 + 1


def compiled(game: GameModule) -> Module:
    return _Module(game.text)


class Instance:
    """One thread's copy of the module."""

    def __init__(self, game: GameModule, module: Module) -> None:
        self.game, self.codec = game, game.codec.fork()
        self._written = 0  # How much of the codec's data is in memory.
        running = module.instantiate()
        self.read, self._write, self._fight = running.read, running.write, running.fight
        for setting, bits in game.settings.items():
            self.set(setting, bits)

    def set(self, setting: Setting, bits: int) -> None:
        self._write(setting, packed([bits]))

    def _get(self, setting: Setting) -> int:
        return int.from_bytes(self.read(setting, 8), "little")

    def _write_new_data(self) -> None:
        self._write(memory_layout.LASTING + self._written, self.codec.data[self._written :])
        self._written = len(self.codec.data)

    @property
    def is_crowded(self) -> bool:
        """Nothing that it learns is ever dropped, so in the end it must be replaced."""
        return (
            4 * self._get(Setting.MEMO_USED) > memory_layout.MEMO_ROWS
            or 2 * self._get(Setting.MEMO_KEYS_USED)
            > memory_layout.LASTING - memory_layout.MEMO_KEYS
            or 2 * len(self.codec.data) > memory_layout.IMAGE - memory_layout.LASTING
        )

    def decode(self, bits: int) -> object:
        copies = bytearray()
        bits = self._copy(bits, copies)
        return self.codec.decode(bits, memoryview(copies))

    def _copy(self, bits: int, copies: bytearray) -> int:
        """The same value, with its lists and records in `copies`: a browser shares no memory."""
        address, tag = bits >> 32, bits & values.LOW
        if tag not in (values.LIST, values.RECORD):
            return bits
        (head,) = self.read(address, 8).cast("q")
        items = self.read(address + 8, 8 * (head & values.LOW)).cast("q")
        data = packed([head, *(self._copy(item, copies) for item in items)])
        copies += data
        return (len(copies) - len(data)) << 32 | tag

    def _answer(self, query: int, first: int, second: int) -> int:
        try:
            result = answer(self.game, Query(query), self.decode(first), self.decode(second))
            bits = self.codec.encode(result)
        except (Fault, ZeroDivisionError, DoesNotFit):
            return values.UNSET
        self._write_new_data()
        return int(bits)

    def start_from(self, image: bytes, first: tuple[str, object] | None, mid_round: bool) -> None:
        """`first` is an action to begin each battle with, and its arguments."""
        entry, arguments = (self.game.actions[first[0]], first[1]) if first else (None, None)
        self._start(image, entry, arguments, mid_round)

    def start_search(self, image: bytes, given: object, play_outs: int) -> None:
        """With an empty tree. `given` is for `searching.descend`."""
        most = (memory_layout.TREE_END - memory_layout.TREE) // memory_layout.TREE_ROW_SIZE
        rows = min(most, 8 << play_outs.bit_length())
        self._write(memory_layout.TREE, bytes(rows * memory_layout.TREE_ROW_SIZE))
        self.set(Setting.TREE_ROWS, rows)
        self.set(Setting.TREE_USED, 0)
        self._start(image, self.game.descent, given, False)

    @property
    def effort(self) -> int:
        """Of the last `fight`."""
        return self._get(Setting.EFFORT)

    def _start(self, image: bytes, entry: int | None, arguments: object, mid_round: bool) -> None:
        self.set(Setting.FIRST_ROUND, self.codec.encode(self.game.rounds.get(mid_round)))
        self.set(Setting.FIRST_ACTION, self.codec.encode(entry))
        self.set(Setting.FIRST_ARGUMENTS, self.codec.encode(arguments))
        self._write(memory_layout.USED, bytes(8 * len(self.game.layout.action_numbers)))
        self._write(memory_layout.IMAGE, image)
        self.set(Setting.IMAGE_SIZE, len(image))

    def fight(self, seeds: range, rounds: int, with_pieces: bool) -> tuple[int, bool]:
        """Gives how many of the battles were finished, and whether the next one trapped."""
        words = max(1, -(-seeds[0].bit_length() // 32))
        if words > _MOST_KEY_WORDS or seeds[0] < 0:
            return 0, True
        # The runtime counts in the low 64 bits alone, and with keys of one length.
        low = seeds[0] % 2**64
        count = min(
            seeds.stop - seeds.start, memory_layout.MOST_BATTLES, 2 ** min(64, 32 * words) - low
        )
        for n in range(2, words):
            word = (seeds[0] >> 32 * n & values.LOW).to_bytes(4, "little")
            self._write(
                memory_layout.KEYS + 4 * memory_layout.LANES * n, word * memory_layout.LANES
            )
        self._write_new_data()
        signed = low - 2**64 if low >= 2**63 else low
        self._fight(self._answer, signed, words, count, rounds, int(with_pieces))
        fought = self._get(Setting.FOUGHT)
        return fought, fought < count

    def stop(self) -> None:
        """From any thread. The module traps as its next round begins."""
        self.set(Setting.STOPPED, 1)

    def actions_used(self) -> frozenset[str]:
        numbers = self.game.layout.action_numbers
        used = self.read(memory_layout.USED, 8 * len(numbers))
        return frozenset(name for name, n in numbers.items() if used[8 * n])

    def results(self, count: int) -> tuple[list[int], list[int], list[int]]:
        """Of each battle: the bits of its outcome, its rounds, and the bits of the formula."""
        words = self.read(memory_layout.RESULTS, memory_layout.RESULT_SIZE * count).cast("q")
        return words[0::3].tolist(), words[1::3].tolist(), words[2::3].tolist()

    def tally(self) -> Iterator[TallyRow]:
        rows = self.read(
            memory_layout.TALLY, memory_layout.TALLY_ROW_SIZE * self._get(Setting.TALLY_USED)
        )
        return map(TallyRow._make, struct.iter_unpack("<5q8x", rows))
