"""What is asked of whatever runs a game's module: wasmtime, or a browser."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

Ask = Callable[[int, int, int], int]  # The module's one import. Each number has 64 bits and a sign.


class Running(Protocol):
    """A copy of a module, with a memory of its own."""

    def read(self, address: int, size: int) -> memoryview:
        """Bytes, which hold good until the memory next changes."""

    def write(self, address: int, data: bytes | bytearray) -> None: ...

    def fight(self, seed: int, key_words: int, count: int, rounds: int, with_pieces: int) -> None:
        """Calls the module's one export. A trap just ends the call: memory says how far it got."""


class Module(Protocol):
    """It is made from WebAssembly text. That raises `DoesNotFit` for, say, too many locals."""

    def instantiate(self, ask: Ask) -> Running:
        """Raises `DoesNotFit` if there is no room for its memory."""
