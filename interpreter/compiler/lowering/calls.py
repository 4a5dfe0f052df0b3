"""Lowers calls of formulas, and tests of constraints. A simulation writes short ones in place."""

from collections.abc import Sequence

from ..program import tree
from ..program.declarations import Routine
from ..program.effects import Effects, kind_of
from ..program.types import PieceOf
from . import functions
from .layout import ORDER
from .limit_checks import passed
from .operations import (
    YES,
    After,
    Both,
    Invoke,
    Literal,
    Load,
    Otherwise,
    Step,
    Value,
    apply,
    held,
    on_wholes,
)
from .primitives import Primitive
from .scope import Scope

_INLINE_WORK = 60


def arguments(scope: Scope, nodes: Sequence[tree.Expression], steps: list[Step]) -> list[Value]:
    """A default is given the arguments before it, so if there is one they go in `steps`."""
    if not any(isinstance(node, tree.DefaultArgument) for node in nodes):
        return [passed(scope, node) for node in nodes]
    values: list[Value] = []
    for node in nodes:
        if not isinstance(node, tree.DefaultArgument):
            value = passed(scope, node)
        elif isinstance(default := node.routine.expression, tree.Constant):
            value = Literal(default.value)
        else:
            value = scope.invoke(functions.Body(node.routine), list(values))
        values.append(held(value, steps))
    return values


def formula(scope: Scope, routine: Routine, values: Sequence[Value]) -> Value:
    if not (scope.simulating and scope.layout.is_small(routine, _INLINE_WORK)):
        return scope.invoke(functions.Body(routine), tuple(values))
    steps: list[Step] = []
    return After(steps, scope.within(routine.parameters, values, steps).value(routine.expression))


def call(scope: Scope, node: tree.Call) -> Value:
    steps: list[Step] = []
    values = arguments(scope, node.arguments, steps)
    if not (scope.naturals and Effects.ROLLS in scope.layout.effects.of_routine(node.routine)):
        return After(steps, formula(scope, node.routine, values))
    pair = held(
        Invoke(functions.Body(node.routine, functions.CallContext.TELLING_ROLLS), values), steps
    )
    steps += scope.gather(apply(Primitive.PART, pair, Literal(1)))
    return After(steps, apply(Primitive.PART, pair, Literal(0)))


def derived(scope: Scope, node: tree.ReadDerived) -> Value:
    kind, name, owner = kind_of(node.owner), node.field.name, scope.value(node.owner)
    work_out = functions.Derived(kind, name)
    if scope.simulating and not kind.is_place and (cache := scope.layout.caches.get(name)):
        steps: list[Step] = []
        owner = held(owner, steps)
        return After(steps, Otherwise(Load(owner, cache), Invoke(work_out, [owner])))
    routines = kind.formulas(name)
    if len(routines) == 1:
        return formula(scope, routines[0], [owner])
    return scope.invoke(work_out, [owner])


def are_present(action: Routine, values: Sequence[Value]) -> list[Value]:
    """Tests that the pieces an action is given are still in the battle."""
    return [
        on_wholes(Primitive.AT_LEAST, Load(value, ORDER), Literal(0))
        for local, value in zip(action.parameters, values, strict=True)
        if isinstance(local.type, PieceOf) and not local.type.optional
    ]


def can(scope: Scope, node: tree.Can) -> Value:
    steps: list[Step] = []
    action, layout = node.action, scope.layout
    values = arguments(scope, node.arguments, steps)
    lines = [line for constraint in action.constraints for line in constraint.body]
    requires = [line for line in lines if isinstance(line, tree.Require)]
    short = layout.costs.of(lines) < 4 * _INLINE_WORK and len(requires) == len(lines)
    if not (scope.simulating and short):
        return After(steps, scope.invoke(functions.Allows(action), values))
    values = [held(value, steps) for value in values]
    may_have_left = layout.discards_unattended or not scope.in_tactic
    tests = are_present(action, values) if may_have_left else []
    parameters = [local for constraint in action.constraints for local in constraint.parameters]
    inner = scope.within(parameters, values * len(action.constraints), steps)
    tests += [inner.value(line.test) for line in requires]
    return After(steps, Both(tests) if tests else YES)
