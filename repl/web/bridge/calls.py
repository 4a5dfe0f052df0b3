"""The one door from the page into Python: JSON in, and JSON out."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable
from fractions import Fraction
from importlib import import_module

from ....grammar.diagnostics import Code, PennonError, problem
from ....interpreter.values.numbers import number_text
from .blocks import problem_blocks

gc.set_threshold(20_000)  # Loading makes many objects and little garbage.


def _json(value: object) -> str:
    def exact(number: object) -> str:
        assert isinstance(number, Fraction), f"{type(number)} is not plain data"
        return number_text(number)

    return json.dumps(value, default=exact)


def call(name: str, arguments: str, on_progress: Callable[[float], object] | None = None) -> str:
    """`name` is `MODULE.FUNCTION`. Gives its `value`, or else the `problems` that stopped it."""
    module_name, _, function = name.partition(".")
    module = import_module(f"{__package__}.{module_name}")
    assert function in module.__all__, f"there is no call `{name}`"
    given = json.loads(arguments) | ({"on_progress": on_progress} if on_progress else {})
    try:
        return _json({"value": getattr(module, function)(**given)})
    except PennonError as error:
        diagnostics = error.diagnostics
    except MemoryError:
        diagnostics = problem(Code.LIMIT, "the browser has run out of memory").diagnostics
    return _json({"problems": problem_blocks(diagnostics)})
