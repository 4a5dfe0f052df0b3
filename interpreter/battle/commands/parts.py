"""Parts of a field, as in `archers.weapons[1].shots`: reading a path, and following it."""

import re
from typing import Any

from ...compiler.program.types import ListOf, RecordOf, Type, describe
from ...engine.runtime.machine import Machine
from ...values.records import Record, with_field
from .types import Path
from pennon.grammar.diagnostics import Code, a, plural, problem
from pennon.grammar.matching import pick
from pennon.grammar.source import Span

_STEP = re.compile(r"\[([0-9]{1,9})\]|\.([^.\[\]]+)")
FIELD_AND_PATH = re.compile(rf"([^.\[\]]+)((?:{_STEP.pattern})*)")


def read_path(text: str) -> Path:
    return tuple(int(step[1]) if step[1] else step[2] for step in _STEP.finditer(text))


def path_text(field: str, path: Path) -> str:
    return field + "".join(f"[{it}]" if isinstance(it, int) else f".{it}" for it in path)


def checked_path(
    field: str, type_: Type, path: Path, span: Span | None, *, exactly: bool, stored: bool
) -> tuple[Path, Type]:
    """With its names in full, and the type at its end. `stored` rules out a derived field."""
    steps: Path = ()
    for step in path:
        if isinstance(step, int) and isinstance(type_, ListOf):
            type_ = type_.item
        elif isinstance(step, str) and isinstance(type_, RecordOf):
            record = type_.record
            step = pick(step, record.fields, f"field of {a(record.name)} called", span, exactly)
            if stored and record.fields[step].derived:
                raise problem(Code.MISPLACED, f"`{step}` is derived, so it cannot be set", span)
            type_ = record.fields[step].type
        else:
            so_far = path_text(field, steps)
            title = f"`{so_far}` is {describe(type_)}, and has no `{path_text('', (step,))}`"
            hint = f"pick an item, as in {so_far}[1]" if isinstance(type_, ListOf) else ""
            raise problem(Code.WRONG_TYPE, title, span, hint)
        steps += (step,)
    return steps, type_


def part_of(machine: Machine, whole: Any, field: str, path: Path) -> Any:
    for at, step in enumerate(path):
        if isinstance(step, str):
            member = machine.program.records[whole.shape.name].fields[step]
            formula = member.routine if member.derived else None
            whole = machine.look(formula, whole) if formula else whole.fields[step]
        elif 1 <= step <= len(whole):
            whole = whole[step - 1]
        else:
            title = f"`{path_text(field, path[:at])}` has no item {step}"
            hint = f"it has {plural(len(whole), 'item')}, counted from 1"
            raise problem(Code.BAD_VALUE, title, hint=hint)
    return whole


def with_part(whole: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    if isinstance(whole, Record):
        at = whole.shape.fields.index(path[0])
        return with_field(whole, at, with_part(whole.values[at], path[1:], value))
    at = int(path[0]) - 1
    return (*whole[:at], with_part(whole[at], path[1:], value), *whole[at + 1 :])
