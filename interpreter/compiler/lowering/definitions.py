"""The way in: gives the definition of any function of a program, in a mode."""

from dataclasses import replace
from typing import assert_never

from ..program import tree
from ..program.declarations import Kind, Local, Routine
from ..program.types import PieceOf
from ..program.walking import walk
from . import calls, commands, expressions, functions, records, triggers, writes
from .functions import CallContext, Function
from .helpers import define_helper
from .layout import Layout, Slot
from .mode import Mode
from .operations import (
    NO,
    YES,
    Bind,
    Charge,
    Definition,
    Literal,
    Loop,
    Put,
    Return,
    Step,
    Variable,
    apply,
    held,
    unless,
    when,
)
from .primitives import Primitive
from .scope import Scope
from .statements import block


def define(layout: Layout, mode: Mode, function: Function) -> Definition:
    scope = Scope(layout, mode, expressions.lower, traced=mode is Mode.TABLE)
    if isinstance(function, functions.Untraced):
        scope.traced, function = False, function.function
    if isinstance(function, functions.Body | functions.Hook | functions.Call):
        scope.routine, scope.manner = function.routine, function.manner
    match function:
        case functions.Body():
            return _body(scope, function.routine)
        case functions.Hook():
            return triggers.hook(scope, function.routine)
        case functions.Call():
            return commands.call(scope, function.routine)
        case functions.Allows():
            return _allows(replace(scope, manner=CallContext.TESTING), function.action)
        case functions.Perform():
            return commands.perform(scope, function.action, function.cleared, function.advances)
        case functions.Command():
            return commands.command(scope, function.action, function.cleared)
        case functions.Settle():
            return triggers.settle(scope)
        case functions.Judge():
            return commands.judge(scope)
        case functions.Scan():
            return triggers.scan(scope, function.watch)
        case functions.Rearm():
            return triggers.rearm(scope)
        case functions.Uphold():
            return triggers.uphold(scope, function.watch)
        case functions.Setter():
            return writes.setter(scope, function.field)
        case functions.Derived():
            return _derived(scope, function.kind, function.field)
        case functions.Builder():
            return records.builder(scope, function.record, function.given)
        case functions.ReadFields():
            return _reader(scope, function.kind, function.fields)
        case functions.Restorer():
            return _restorer(function.slots)
        case functions.Helper():
            return define_helper(scope, function)
        case _:
            assert_never(function)


def _body(scope: Scope, routine: Routine) -> Definition:
    parameters = [scope.variable(local) for local in routine.parameters]
    steps: list[Step] = []
    if scope.manner is CallContext.TELLING_ROLLS:
        scope.naturals = Variable()
        steps.append(Bind(scope.naturals, apply(Primitive.MAKE_LIST)))
    steps += block(scope, routine.body)
    if scope.manner is CallContext.TESTING:
        steps.append(Return(YES))
    return Definition(parameters, steps, routine, scope.tactic_pauses or scope.in_example)


def _allows(scope: Scope, action: Routine) -> Definition:
    parameters = [Variable() for _ in action.parameters]
    steps: list[Step] = [unless(it, Return(NO)) for it in calls.are_present(action, parameters)]
    for constraint in action.constraints:
        stops = any(isinstance(node, tree.Stop) for node in walk(*constraint.body))
        if scope.simulating and not stops:
            steps += block(scope.within(constraint.parameters, parameters, steps), constraint.body)
        else:
            test = scope.invoke(functions.Body(constraint, CallContext.TESTING), parameters)
            steps.append(unless(test, Return(NO)))
    return Definition(parameters, [*steps, Return(YES)], action)


def _derived(scope: Scope, kind: Kind, name: str) -> Definition:
    piece, versions = Variable(), kind.versions(name)
    cache = scope.layout.caches.get(name) if scope.simulating else None
    steps: list[Step] = []
    for version in versions:
        assert version.routine
        arm: list[Step] = []
        value = held(calls.formula(scope, version.routine, [piece]), arm)
        arm += [Put(piece, cache, value), Return(value)] if cache else [Return(value)]
        heirs = frozenset(heir for heir in kind.family if heir.fields[name] is version)
        is_heir = apply(Primitive.IS_AMONG_KINDS, piece, Literal(heirs))
        steps += arm if version is versions[-1] else [when(is_heir, *arm)]
    return Definition([piece], steps)


def _reader(scope: Scope, kind: Kind, names: tuple[str, ...]) -> Definition:
    local = Local("piece", PieceOf(kind), kind.span)
    piece = tree.ReadLocal(kind.span, local.type, local)
    reads = [
        (tree.ReadDerived if field.derived else tree.ReadField)(
            field.span, field.type, piece, field
        )
        for field in (kind.fields[name] for name in names)
    ]
    row = apply(Primitive.MAKE_LIST, *scope.values(reads))
    charge = Charge(Literal(scope.layout.costs.of(reads)))
    return Definition([scope.variable(local)], [charge, Return(row)])


def _restorer(slots: tuple[Slot, ...]) -> Definition:
    rows, row, piece = Variable(), Variable(), Variable()
    values = [apply(Primitive.PART, row, Literal(n)) for n in range(len(slots) + 1)]
    puts = [Put(piece, slot, value) for slot, value in zip(slots, values[1:], strict=True)]
    return Definition([rows], [Loop(row, rows, [Bind(piece, values[0]), *puts])])
