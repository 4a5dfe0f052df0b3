"""What the modules of lowering share while they work on one function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..program import tree
from ..program.declarations import Local, Routine, Sort
from .functions import Allows, Body, CallContext, Derived, Untraced
from .layout import LOG, Layout
from .mode import Mode
from .notes import Note
from .operations import (
    After,
    Bind,
    Invoke,
    Literal,
    Otherwise,
    Step,
    Value,
    Variable,
    apply,
    do,
    held,
)
from .primitives import Primitive, Service


@dataclass
class Scope:
    """`lower` is `expressions.lower`, for the modules that it calls."""

    layout: Layout
    mode: Mode
    lower: Callable[[Scope, tree.Expression], Value]
    traced: bool
    routine: Routine | None = None
    manner: CallContext = CallContext.PLAIN
    locals: dict[Local, Value] = field(default_factory=dict)
    old: Value | None = None  # What an `OldValue` stands for here,
    old_part: Value | None = None  # and an `OldPart`.
    hoisted: dict[tree.Expression, Variable] = field(default_factory=dict)  # Each none until known.
    depth: int = 0  # How many bodies have been written out in place, one within another.
    naturals: Variable | None = None  # Where natural rolls are being gathered, for `.naturals`.

    @property
    def simulating(self) -> bool:
        return self.mode is Mode.SIMULATION

    @property
    def in_tactic(self) -> bool:
        return self.manner in (CallContext.TACTIC, CallContext.CHOOSING)

    @property
    def in_example(self) -> bool:
        return self.routine is not None and self.routine.sort is Sort.EXAMPLE

    @property
    def tactic_pauses(self) -> bool:
        """Whether it hands each action over, to be carried out as an ordinary command."""
        return self.manner is CallContext.TACTIC and not self.simulating

    def value(self, node: tree.Expression) -> Value:
        if not (known := self.hoisted.get(node)):
            return self.lower(self, node)
        return Otherwise(known, After([Bind(known, self.lower(self, node))], known))

    def values(self, nodes: Iterable[tree.Expression]) -> list[Value]:
        return [*map(self.value, nodes)]

    def invoke(self, function: Body | Allows | Derived, values: Sequence[Value]) -> Value:
        """What is called from lines that keep no trace keeps none."""
        is_untraced = self.mode is Mode.TABLE and not self.traced
        return Invoke(Untraced(function) if is_untraced else function, tuple(values))

    def variable(self, local: Local) -> Variable:
        variable = self.locals.setdefault(local, Variable())
        assert isinstance(variable, Variable)
        return variable

    def within(
        self, parameters: Sequence[Local], arguments: Sequence[Value], steps: list[Step]
    ) -> Scope:
        """A scope for another routine's lines, written in place with these arguments."""
        given: dict[Local, Value] = {}
        for local, argument in zip(parameters, arguments, strict=False):
            if local.reassigned:
                steps.append(Bind(own := Variable(), argument))
                given[local] = own
            else:
                given[local] = held(argument, steps)
        return replace(self, locals=given, depth=self.depth + 1)

    def gather(self, rolls: Value) -> list[Step]:
        seen = self.naturals
        return [Bind(seen, apply(Primitive.JOIN, seen, rolls))] if seen else []

    # The trace. A note takes in all that has been noted since its mark.

    def mark(self) -> Value:
        return apply(Primitive.LENGTH, LOG) if self.traced else Literal(0)

    def noted(self, site: tree.Expression | Note, value: Value, mark: Value | None = None) -> Value:
        if not self.traced:
            return value
        return apply(Service.NOTE, Literal(site), mark or self.mark(), value)

    def note(self, site: Routine, mark: Value, values: Sequence[Value]) -> list[Step]:
        given = apply(Primitive.MAKE_LIST, *values)
        return [do(Service.NOTE, Literal(site), mark, given)] if self.traced else []

    def forget_since(self, mark: Value) -> list[Step]:
        return [do(Service.FORGET, mark)] if self.traced else []
