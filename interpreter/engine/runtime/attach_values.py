"""Makes a value that belongs to no machine, such as one from a scenario, into one of this."""

from typing import Any

from ...compiler.lowering import functions
from ...values.fault import Fault
from ...values.records import Record
from .checks import fit
from .snapshot import Ref
from .state import State
from pennon.grammar.diagnostics import a


def attached(state: State, value: object) -> Any:
    if isinstance(value, Ref):
        return state.find(value)
    if isinstance(value, Record):
        return _completed(state, value)
    return tuple(attached(state, item) for item in value) if type(value) is tuple else value


def _completed(state: State, record: Record) -> Any:
    """Fields that these rules lack are dropped, and those that it lacks take their defaults."""
    name, fields = record.shape.name, record.fields
    if (declared := state.program.records.get(name)) is None:
        raise Fault(f"these rules have no record `{name}`")
    given = {}
    for field in declared.stored:
        if field.name in fields:
            value = attached(state, fields[field.name])
            given[field.name] = fit(value, field.declared, f"the `{field.name}` of {a(name)}")
        elif field.routine is None:
            raise Fault(f"{a(name)} must be given its `{field.name}`")
    return state.code.function(functions.Builder(declared, tuple(given)))(*given.values())
