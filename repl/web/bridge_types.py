"""The bridge's calls as TypeScript types, so that `tsc` finds what a change in Python breaks."""

from __future__ import annotations

import inspect
import json
import pkgutil
from collections.abc import Iterator, Mapping, Sequence
from enum import EnumType
from fractions import Fraction
from importlib import import_module
from types import NoneType, UnionType
from typing import (
    Any,
    ForwardRef,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from . import bridge
from .bridge.blocks import Block
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.values.plain import Plain

_SCALARS = {
    NoneType: "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    bytes: "string",
    Fraction: "string",
}


def _hints(owner: object) -> dict[str, Any]:
    return get_type_hints(owner, localns={"Plain": Plain}, include_extras=True)


class Declarations:
    """Each class that is met is declared once, under its own name."""

    def __init__(self) -> None:
        self.classes: dict[str, type] = {}
        self.lines = [f"export type Plain = {self.type_of(Plain)};"]

    def type_of(self, hint: Any) -> str:
        origin, parts = get_origin(hint), get_args(hint)
        if hint in _SCALARS:
            return _SCALARS[hint]
        if hint in ("Plain", ForwardRef("Plain")):
            return "Plain"
        if origin is Literal:
            return " | ".join(map(json.dumps, parts))
        if isinstance(hint, EnumType):
            return " | ".join(map(json.dumps, hint))
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(map(self.type_of, parts)))
        if origin in (list, Sequence) or (origin is tuple and ... in parts):
            return f"Array<{self.type_of(parts[0])}>"
        if origin is tuple:
            return f"[{', '.join(map(self.type_of, parts))}]"
        if origin in (dict, Mapping):
            return f"{{ [key: {self.type_of(parts[0])}]: {self.type_of(parts[1])} }}"
        if not (isinstance(hint, type) and hint is not Any and _hints(hint)):
            raise TypeError(f"{hint} has no type on the page: use a TypedDict or a NamedTuple")
        return self._declared(Block if hint is Diagnostic else hint)

    def object_of(self, hints: Mapping[str, Any]) -> str:
        def member(name: str, hint: Any) -> str:
            if get_origin(hint) is NotRequired:
                name, [hint] = f"{name}?", get_args(hint)
            return f"{name}: {self.type_of(hint)};"

        return f"{{ {' '.join(member(*it) for it in hints.items())} }}"

    def _declared(self, cls: type) -> str:
        name = cls.__name__
        if name not in self.classes:
            self.classes[name] = cls
            self.lines.append(f"export interface {name} {self.object_of(_hints(cls))}")
        if (other := self.classes[name]) is not cls:
            raise TypeError(f"{cls.__module__} and {other.__module__} both have a `{name}`")
        return name


def _calls(declared: Declarations) -> Iterator[str]:
    """Every argument is required, even one with a default, so that `tsc` misses no renaming."""
    for found in pkgutil.iter_modules(bridge.__path__):
        module = import_module(f"{bridge.__name__}.{found.name}")
        for name in getattr(module, "__all__", ()):
            hints = _hints(function := getattr(module, name))
            names = (it for it in inspect.signature(function).parameters if it != "on_progress")
            given = declared.object_of({it: hints[it] for it in names})
            result = declared.type_of(hints["return"])
            yield f'  "{found.name}.{name}": {{ given: {given}; result: {result} }};'


def bridge_types() -> str:
    declared = Declarations()
    calls = ["export interface Calls {", *_calls(declared), "}"]
    return "\n".join(["// Written by bridge_types.py at each build.", *declared.lines, *calls, ""])
