"""Compiles each function when it is first called, and links it to one battle's memory."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from traceback import walk_tb
from types import CodeType
from typing import Any, NamedTuple

from ....compiler.lowering.definitions import define
from ....compiler.lowering.functions import Function
from ....compiler.lowering.layout import Layout
from ....compiler.lowering.mode import Mode
from ....compiler.lowering.primitives import Service
from ....compiler.program.declarations import Routine
from ...runtime.backend import Frame, Memory
from .templates import HELPERS
from .translator import Numbering, Translation, translate
from pennon.grammar.diagnostics import Code, problem


class _Compiled(NamedTuple):
    code: CodeType
    translation: Translation
    routine: Routine | None


class PythonBackend:
    """The functions of one program in one mode, shared by all its machines."""

    def __init__(self, layout: Layout, mode: Mode) -> None:
        self.layout, self.mode = layout, mode
        self.numbering = Numbering()
        self.by_name: dict[str, _Compiled] = {}

    def compiled(self, function: Function) -> _Compiled:
        name = self.numbering.function(function)
        if name not in self.by_name:
            self.by_name[name] = self._compile(name, function)
        return self.by_name[name]

    def _compile(self, name: str, function: Function) -> _Compiled:
        definition = define(self.layout, self.mode, function)
        try:
            translation = translate(name, definition, self.numbering)
            code = compile(translation.source, "<rules>", "exec")
        except (IndentationError, MemoryError, RecursionError):
            span = definition.routine.span if definition.routine else None
            hint = "give some of it a name with `let`"
            raise problem(Code.LIMIT, "this is past the limit on nesting", span, hint) from None
        return _Compiled(code, translation, definition.routine)

    def link(self, memory: Memory, services: Mapping[Service, Callable[..., object]]) -> _Linked:
        memory.update(HELPERS, **{service.name: call for service, call in services.items()})
        return _Linked(self, memory)


class _Linked:
    """The battle's memory is the generated code's globals, and so its whole world."""

    def __init__(self, backend: PythonBackend, memory: Memory) -> None:
        self._backend, self._memory = backend, memory
        self._functions: dict[Function, Callable[..., Any]] = {}

    def function(self, function: Function) -> Callable[..., Any]:
        return self._functions.get(function) or self._load(function)

    def _load(self, function: Function) -> Callable[..., Any]:
        compiled = self._backend.compiled(function)
        self._memory.update(compiled.translation.constants)
        for name, callee in compiled.translation.functions.items():
            self._memory.setdefault(name, self._stand_in(callee))
        exec(compiled.code, self._memory)
        self._functions[function] = self._memory[self._backend.numbering.function(function)]
        return self._functions[function]

    def _stand_in(self, function: Function) -> Callable[..., Any]:
        return lambda *arguments: self.function(function)(*arguments)

    def trail(self, error: BaseException) -> list[Frame]:
        frames = []
        for frame, line in walk_tb(error.__traceback__):
            compiled = self._backend.by_name.get(frame.f_code.co_name)
            if compiled and frame.f_globals is self._memory:
                place = compiled.translation.places[line - 1]
                if routine := place.routine or compiled.routine:
                    frames.append(Frame(routine, place.span or routine.span))
        return frames
