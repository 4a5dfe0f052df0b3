"""The lowered program: a few operations, in which every call, check and charge is spelt out.

A back end translates these one for one, and decides nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...values import plain
from ...values.records import Shape
from ..program import tree
from ..program.declarations import Kind, Routine, Trigger
from ..program.tables import Table
from ..program.types import Type
from .functions import Function
from .layout import Global, Slot
from .notes import Note
from .primitives import Primitive, Service
from pennon.grammar.frozen import Frozen
from pennon.grammar.source import Span

# What made a write: the rule and its line, if any.
Cause = tuple[Routine | None, tree.Statement] | None
# A part of the checked program, which an operation may be given to say what it is about.
Descriptor = (
    tree.Node | Note | Routine | Trigger | Kind | frozenset[Kind] | Shape | Table | Type | Cause
)


# Values


class Literal(Frozen):
    value: plain.Value | Descriptor | type


class Variable(Frozen):
    """Belongs to one run of one function."""


class Load(Frozen):
    piece: Value
    slot: Slot


class Apply(Frozen):
    """`to_wholes` promises that every operand is a whole number, which may allow quicker code."""

    operation: Primitive | Service
    operands: Sequence[Value]
    to_wholes: bool = False


class Invoke(Frozen):
    """`pauses` says that the function may `Pause`."""

    function: Function
    arguments: Sequence[Value]
    pauses: bool = False


class Select(Frozen):
    test: Value
    then: Value
    otherwise: Value


class Both(Frozen):
    """Stops at the first test that fails."""

    tests: Sequence[Value]


class Either(Frozen):
    """Stops at the first test that holds."""

    tests: Sequence[Value]


class Otherwise(Frozen):
    """The first value; or, if that is none, the second."""

    first: Value
    second: Value


class After(Frozen):
    """The steps, and then the value."""

    steps: Steps
    value: Value


Value = (
    Literal | Variable | Global | Load | Apply | Invoke | Select | Both | Either | Otherwise | After
)


# Steps


class SourceMark(Frozen):
    """Says where the steps that follow come from; and, if not the function's own, which rule."""

    span: Span | None
    routine: Routine | None = None


class Bind(Frozen):
    target: Variable | Global
    value: Value


class Put(Frozen):
    piece: Value
    slot: Slot
    value: Value


class Do(Frozen):
    value: Value


class Charge(Frozen):
    """Takes this from the work that is left, and fails if that goes below 0."""

    work: Value


class Arm(NamedTuple):
    test: Value
    steps: Steps
    span: Span | None = None


class Branch(Frozen):
    arms: Sequence[Arm]
    otherwise: Steps = ()


class Loop(Frozen):
    variable: Variable
    items: Value
    steps: Steps


class Repeat(Frozen):
    """Goes round until a `Break`."""

    steps: Steps


class Break(Frozen):
    pass


class Continue(Frozen):
    pass


class Return(Frozen):
    value: Value


class Finally(Frozen):
    """`cleanup` runs even after a fault. Only a trace needs this."""

    steps: Steps
    cleanup: Steps


class Attempt(Frozen):
    """A fault ends these steps, and no more. A back end may instead leave the battle to another."""

    steps: Steps


class Pause(Frozen):
    """Hands a subject and some values to the caller, which carries the function on when ready."""

    subject: Descriptor
    values: Sequence[Value]


Step = (
    SourceMark | Bind | Put | Do | Charge | Branch | Loop | Repeat | Break | Continue | Return
    | Finally | Attempt | Pause
)  # fmt: skip
Steps = Sequence[Step]


class Definition(Frozen):
    """`routine` is the rule that a fault here is in. Running off the end gives none."""

    parameters: Sequence[Variable]
    steps: Steps
    routine: Routine | None = None
    pauses: bool = False


NOTHING, YES, NO = Literal(None), Literal(True), Literal(False)


def apply(operation: Primitive | Service, *operands: Value) -> Apply:
    return Apply(operation, operands)


def on_wholes(operation: Primitive, *operands: Value) -> Apply:
    return Apply(operation, operands, to_wholes=True)


def do(operation: Primitive | Service, *operands: Value) -> Do:
    return Do(Apply(operation, operands))


def when(test: Value, *steps: Step) -> Branch:
    return Branch([Arm(test, steps)])


def unless(test: Value, *steps: Step) -> Branch:
    return when(apply(Primitive.NOT, test), *steps)


def held(value: Value, steps: list[Step]) -> Value:
    """A value that can be used twice. What it takes to work it out is added to `steps`."""
    if isinstance(value, After):
        steps += value.steps
        return held(value.value, steps)
    if isinstance(value, Literal | Variable):
        return value
    steps.append(Bind(variable := Variable(), value))
    return variable
