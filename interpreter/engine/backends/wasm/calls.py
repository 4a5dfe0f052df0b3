"""Finds the functions that are small or have one caller, and so may be written out in place.

Wasmtime would not do it, and a call costs as much as a short rule does.
"""

from collections import Counter
from collections.abc import Collection, Iterable

from ....compiler.lowering import operations as op
from ....compiler.lowering.definitions import define
from ....compiler.lowering.functions import Body, CallContext, Function
from ....compiler.lowering.layout import Layout
from ....compiler.lowering.mode import Mode
from ....compiler.lowering.primitives import Primitive
from ....compiler.program.declarations import Sort
from ....compiler.program.effects import Effects
from ....compiler.program.tree import Each, Reach
from ....compiler.program.types import ListOf, RecordOf
from ....compiler.program.walking import walk
from ..exact_odds.blocks import parts_of

_FAILS = op.Definition([], [op.do(Primitive.FAIL, op.Literal(""), op.Literal(""))])


class Calls:
    """Of each function that the `roots` may reach: its definition, its size, and its calls.

    One that is `left_out` only fails, which would leave the battle to Python.
    """

    def __init__(
        self, of: Layout, roots: Iterable[op.Definition], left_out: Collection[Function]
    ) -> None:
        self.layout = of
        self.definitions = dict.fromkeys(left_out, _FAILS)
        self.sizes = dict.fromkeys(left_out, 1)
        called = _called_in(_parts([root.steps for root in roots]))
        for function in called:  # It grows meanwhile.
            if function not in self.definitions:
                self.definitions[function] = define(of, Mode.SIMULATION, function)
                parts = _parts(self.definitions[function].steps)
                self.sizes[function] = len(parts)
                called += _called_in(parts)
        self.counts = Counter(called)

    def leaves_only_garbage(self, function: Function) -> bool:
        """Whether it is a formula that makes lists, and gives none."""
        if not (isinstance(function, Body) and function.manner is CallContext.PLAIN):
            return False
        routine = function.routine
        if routine.sort is not Sort.DEFINE or isinstance(routine.result, ListOf | RecordOf):
            return False
        is_harmless = not self.layout.effects.of_routine(routine) & Effects.CHANGES
        return is_harmless and any(isinstance(it, Each | Reach) for it in walk(*routine.body))


def _parts(whole: object) -> list[object]:
    parts = [whole]
    for part in parts:
        parts += parts_of(part)
    return parts


def _called_in(parts: Iterable[object]) -> list[Function]:
    return [it.function for it in parts if isinstance(it, op.Invoke)]
