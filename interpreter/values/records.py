"""Records, which are values: they never change, and are equal when their fields are."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .plain import Value


class Shape(NamedTuple):
    name: str
    fields: tuple[str, ...]


class Record(NamedTuple):
    """One from a scenario, or from other rules, may lack fields until a machine attaches it."""

    shape: Shape
    values: tuple[Value, ...]

    @property
    def fields(self) -> dict[str, Value]:
        return dict(zip(self.shape.fields, self.values, strict=True))


def record_of(name: str, fields: Mapping[str, Value]) -> Record:
    return Record(Shape(name, tuple(fields)), tuple(fields.values()))


def with_field(record: Record, position: int, value: Value) -> Record:
    values = record.values
    return Record(record.shape, (*values[:position], value, *values[position + 1 :]))
