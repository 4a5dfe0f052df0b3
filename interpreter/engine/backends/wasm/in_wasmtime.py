"""Runs a module under wasmtime, which lets other threads go on meanwhile."""

import sys
import threading
from contextlib import suppress
from functools import cache

import wasmtime

from .codec import DoesNotFit
from .runner import Ask, Running
from .runtime import memory_layout

_fighting = threading.local()  # Its `ask` is that of the fight which this thread is in.


def address_cap() -> int | None:
    """How many bytes of addresses this process may reserve, if there is a limit."""
    if sys.platform == "win32":
        return None
    import resource

    cap, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if cap == resource.RLIM_INFINITY else cap


@cache
def _linker() -> wasmtime.Linker:
    """One callback serves every instance, since the binding's table of them has no lock."""
    config = wasmtime.Config()
    config.parallel_compilation = False  # A later fork would not survive its threads.
    if address_cap() is not None:
        # By default each memory reserves 4 GB, which saves checking every address that is used.
        config.memory_reservation = memory_layout.TREE_END
        config.memory_reservation_for_growth = 0
        config.memory_guard_size = 1 << 16
        config.memory_may_move = False
    linker, word = wasmtime.Linker(wasmtime.Engine(config)), wasmtime.ValType.i64()
    signature = wasmtime.FuncType([word] * 3, [word])
    linker.define_func("python", "ask", signature, lambda *words: _fighting.ask(*words))
    return linker


class WasmtimeModule:
    def __init__(self, text: str) -> None:
        self._linker = _linker()
        try:
            self.compiled = wasmtime.Module(self._linker.engine, text)
        except wasmtime.WasmtimeError as error:
            raise DoesNotFit from error

    def instantiate(self) -> Running:
        return _Running(self._linker, self.compiled)


class _Running:
    def __init__(self, linker: wasmtime.Linker, module: wasmtime.Module) -> None:
        self._store = store = wasmtime.Store(linker.engine)
        try:
            exports = linker.instantiate(store, module).exports(store)
        except wasmtime.WasmtimeError as error:
            raise DoesNotFit from error
        fight, memory = exports["fight"], exports["memory"]
        assert isinstance(fight, wasmtime.Func) and isinstance(memory, wasmtime.Memory)
        self._fight, self._memory = fight, memoryview(memory.get_buffer_ptr(store)).cast("B")

    def read(self, address: int, size: int) -> memoryview:
        return self._memory[address : address + size]

    def write(self, address: int, data: bytes | bytearray) -> None:
        self._memory[address : address + len(data)] = data

    def fight(self, ask: Ask, *arguments: int) -> None:
        _fighting.ask = ask
        try:
            with suppress(wasmtime.Trap):
                self._fight(self._store, *arguments)
        finally:
            del _fighting.ask
