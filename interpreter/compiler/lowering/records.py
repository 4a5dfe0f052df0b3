"""Lowers records, and changes to a part of a record or a list."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

from ..program import tree
from ..program.declarations import Field, RecordType
from ..program.types import is_number
from . import calls, functions
from .limit_checks import bounded, kept, measured
from .operations import (
    NOTHING,
    After,
    Bind,
    Definition,
    Invoke,
    Literal,
    Return,
    Step,
    Value,
    Variable,
    apply,
    held,
)
from .primitives import Primitive
from .scope import Scope


def _position(field: Field) -> Literal:
    return Literal(field.owner.stored.index(field))


def member(scope: Scope, node: tree.ReadMember) -> Value:
    record, field = scope.value(node.record), node.field
    if field.derived and field.routine:
        return calls.formula(scope, field.routine, [record])
    return apply(Primitive.FIELD, record, _position(field))


def make(scope: Scope, node: tree.MakeRecord) -> Value:
    builder = functions.Builder(node.record, tuple(field.name for field in node.fields))
    return measured(Invoke(builder, [kept(scope, value) for value in node.values]), node.type)


def builder(scope: Scope, record: RecordType, given: Sequence[str]) -> Definition:
    """Each default is worked out after those that it reads, from the record so far."""
    parameters, result = {name: Variable() for name in given}, Variable()
    values = apply(Primitive.MAKE_LIST, *(parameters.get(it.name, NOTHING) for it in record.stored))
    steps: list[Step] = [Bind(result, apply(Primitive.MAKE_RECORD, Literal(record.shape), values))]
    for field in _defaults_in_order(scope, record, given):
        assert field.routine
        value: Value = Invoke(functions.Body(field.routine), [result])
        value = bounded(value, field.declared) if is_number(field.declared) else value
        steps.append(Bind(result, apply(Primitive.WITH_FIELD, result, _position(field), value)))
    return Definition(list(parameters.values()), [*steps, Return(result)])


def _defaults_in_order(scope: Scope, record: RecordType, given: Sequence[str]) -> list[Field]:
    needs = {
        field: [
            it for it in record.stored if it in scope.layout.effects.members_read(field.routine)
        ]
        for field in record.stored
        if field.routine and field.name not in given
    }
    return [field for field in TopologicalSorter(needs).static_order() if field in needs]


def _is_unshared(scope: Scope, whole: tree.Expression) -> bool:
    field = whole.field if scope.simulating and isinstance(whole, tree.OldValue) else None
    return field is not None and field.name not in scope.layout.shared_fields


def update(scope: Scope, node: tree.Update) -> Value:
    """Goes down the path, and then builds each container afresh on the way back up."""
    steps: list[Step] = []
    part = held(scope.value(node.whole), steps)
    trail: list[tuple[Primitive, Value, Value]] = []
    for step in node.path:
        if isinstance(step, Field):
            trail.append((Primitive.WITH_FIELD, part, _position(step)))
            part = held(apply(Primitive.FIELD, part, _position(step)), steps)
        else:
            position = held(scope.value(step), steps)
            is_own = not trail and _is_unshared(scope, node.whole)
            rebuild = Primitive.WITH_OWN_ITEM if is_own else Primitive.WITH_ITEM
            trail.append((rebuild, part, position))
            part = held(apply(Primitive.ITEM, part, position), steps)
    value = kept(replace(scope, old_part=part), node.value)
    for rebuild, container, position in reversed(trail):
        value = apply(rebuild, container, position, value)
    return After(steps, measured(value, node.type))
