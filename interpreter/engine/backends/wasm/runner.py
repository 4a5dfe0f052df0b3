"""What is asked of whatever runs a game's module: wasmtime, or a browser."""

from collections.abc import Callable
from typing import Protocol

Ask = Callable[[int, int, int], int]  # The module's one import. Each number has 64 bits and a sign.


class Running(Protocol):
    """A copy of a module, with a memory of its own."""

    def read(self, address: int, size: int) -> memoryview:
        """Bytes, which hold good until the memory next changes."""

    def write(self, address: int, data: bytes | bytearray) -> None: ...

    def fight(self, ask: Ask, *arguments: int) -> None:
        """Calls `battles.fight`. A trap just ends the call: memory says how far it got.

        It must not keep `ask`, which leads back here by a way that no collector can follow.
        """


class Module(Protocol):
    """It is made from WebAssembly text. That raises `DoesNotFit` for, say, too many locals."""

    def instantiate(self) -> Running:
        """Raises `DoesNotFit` if there is no room for its memory."""
