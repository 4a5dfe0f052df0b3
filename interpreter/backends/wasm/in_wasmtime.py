"""Runs a module under wasmtime, which lets other threads go on meanwhile."""

from __future__ import annotations

import threading
from contextlib import suppress
from functools import cache

import wasmtime

from .codec import DoesNotFit
from .runner import Ask, Running
from .runtime import places

_creating = threading.Lock()  # The binding keeps its callbacks in one table, for all threads.


@cache
def _engine() -> wasmtime.Engine:
    """By default it would reserve gigabytes, and start threads that a later fork cannot survive."""
    config = wasmtime.Config()
    config.memory_reservation = places.END
    config.memory_reservation_for_growth = 0
    config.memory_guard_size = 1 << 16
    config.memory_may_move = False
    # The rules can neither compute an address nor read a clock, so they have no use for Spectre.
    config.cranelift_flag_set("enable_heap_access_spectre_mitigation", "false")
    config.parallel_compilation = False
    return wasmtime.Engine(config)


class WasmtimeModule:
    def __init__(self, text: str) -> None:
        try:
            self.compiled = wasmtime.Module(_engine(), text)
        except wasmtime.WasmtimeError as error:
            raise DoesNotFit from error

    def instantiate(self, ask: Ask) -> Running:
        return _Running(self.compiled, ask)


class _Running:
    def __init__(self, module: wasmtime.Module, ask: Ask) -> None:
        word = wasmtime.ValType.i64()
        with _creating:
            self._store = store = wasmtime.Store(_engine())
            imported = wasmtime.Func(store, wasmtime.FuncType([word] * 3, [word]), ask)
            try:
                exports = wasmtime.Instance(store, module, [imported]).exports(store)
            except wasmtime.WasmtimeError as error:
                raise DoesNotFit from error
        fight, memory = exports["fight"], exports["memory"]
        assert isinstance(fight, wasmtime.Func) and isinstance(memory, wasmtime.Memory)
        self._fight, self._memory = fight, memoryview(memory.get_buffer_ptr(store)).cast("B")

    def read(self, address: int, size: int) -> memoryview:
        return self._memory[address : address + size]

    def write(self, address: int, data: bytes | bytearray) -> None:
        self._memory[address : address + len(data)] = data

    def fight(self, seed: int, key_words: int, count: int, rounds: int, with_pieces: int) -> None:
        with suppress(wasmtime.Trap):
            self._fight(self._store, seed, key_words, count, rounds, with_pieces)
