"""Runs a module on a browser's own WebAssembly, which `repl/web/src/engine/native.ts` lends it."""

from importlib import import_module
from typing import Protocol, cast

from .codec import DoesNotFit
from .runner import Ask, Running

_LENT_AS = "browser_webassembly"


class _Bytes(Protocol):
    """A `Uint8Array`, as Pyodide shows it."""

    def to_bytes(self) -> bytes: ...

    def assign(self, data: bytes | bytearray) -> None: ...


class _LentInstance(Protocol):
    def bytes(self, address: int, size: int) -> _Bytes: ...

    def fight(self, ask: Ask, *arguments: int) -> None: ...


class _Lent(Protocol):
    """Each gives None for what does not fit."""

    def compile(self, text: str) -> object | None: ...

    def instantiate(self, module: object) -> _LentInstance | None: ...


def lent() -> _Lent:
    """Raises `ImportError` if this browser's WebAssembly will not do."""
    return cast(_Lent, import_module(_LENT_AS))


class BrowserModule:
    def __init__(self, text: str) -> None:
        self._compiled = lent().compile(text)
        if self._compiled is None:
            raise DoesNotFit

    def instantiate(self) -> Running:
        instance = lent().instantiate(self._compiled)
        if instance is None:
            raise DoesNotFit
        return _Running(instance)


class _Running:
    def __init__(self, instance: _LentInstance) -> None:
        self._instance = instance

    def read(self, address: int, size: int) -> memoryview:
        return memoryview(self._instance.bytes(address, size).to_bytes())

    def write(self, address: int, data: bytes | bytearray) -> None:
        self._instance.bytes(address, len(data)).assign(data)

    def fight(self, ask: Ask, *arguments: int) -> None:
        # Pyodide gives a subclass of `int`, which lasts through sums and goes back as a `bigint`.
        self._instance.fight(lambda *words: ask(*map(int, words)), *arguments)
