"""The one door from the page into Python: JSON in, and JSON out."""

import gc
import json
from base64 import b64encode
from collections.abc import Callable
from fractions import Fraction
from importlib import import_module
from typing import Any

from .blocks import problem_block
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem
from pennon.interpreter.values.numbers import number_text

gc.set_threshold(20_000)  # Loading makes many objects and little garbage.


def as_data(value: Any) -> Any:
    """A NamedTuple or a dataclass becomes an object, and a number that is not whole exact text.

    Bytes go in base 64, and a diagnostic as the block that draws it.
    """
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Diagnostic):
        return problem_block(value)
    if isinstance(value, (list, tuple)) and not hasattr(value, "_asdict"):
        return [as_data(it) for it in value]
    if not isinstance(value, dict):
        if isinstance(value, Fraction):
            return number_text(value)
        value = value._asdict() if hasattr(value, "_asdict") else vars(value)
    return {key: as_data(it) for key, it in value.items()}


def _stoppable(on_progress: Callable[[float], object]) -> Callable[[float], None]:
    """The page answers True to stop a study, which then gives what it has, as at Ctrl-C."""

    def tell(done: float) -> None:
        if on_progress(done) is True:
            raise KeyboardInterrupt

    return tell


def call(name: str, arguments: str, on_progress: Callable[[float], object] | None = None) -> str:
    """`name` is `MODULE.FUNCTION`. Gives its `value`, or else the `problems` that stopped it."""
    module_name, _, function = name.partition(".")
    module = import_module(f"{__package__}.{module_name}")
    if function not in module.__all__:
        raise LookupError(f"there is no call `{name}`")
    given = json.loads(arguments)
    if on_progress:
        given["on_progress"] = _stoppable(on_progress)
    try:
        return json.dumps({"value": as_data(getattr(module, function)(**given))})
    except PennonError as error:
        diagnostics = error.diagnostics
    except KeyboardInterrupt:
        diagnostics = problem(Code.CANCELLED, "it was stopped before it had an answer").diagnostics
    except MemoryError:
        diagnostics = problem(Code.LIMIT, "the browser has run out of memory").diagnostics
    return json.dumps({"problems": as_data(diagnostics)})
