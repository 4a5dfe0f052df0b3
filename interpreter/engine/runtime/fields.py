"""Fields as they are shown to people."""

from typing import Any

from ...compiler.program.declarations import Kind
from ...compiler.program.types import TRUTH, Words, is_number
from ...values.fault import Fault
from .machine import Machine
from .piece import Piece
from pennon.grammar.diagnostics import PennonError


def readable(machine: Machine, piece: Piece, name: str) -> Any:
    """A field's value; None if its formula fails, which only a rule that needs it should mind."""
    try:
        return machine.read(piece, name)
    except (Fault, ZeroDivisionError, PennonError):
        return None


def shown_fields(kind: Kind) -> list[str]:
    """What the rules `show` of a kind; or, if they do not say, its first few fields."""
    if kind.shown or not kind.parent:
        return kind.shown
    return [field.name for field in kind.stored if not field.built_in][:5]


def survives(machine: Machine, piece: Piece) -> bool:
    """A kind says who is a survivor with a yes-or-no field called `survives`."""
    return "survives" not in piece.kind.fields or readable(machine, piece, "survives") is not False


def tallied_fields(kind: Kind) -> tuple[str, ...]:
    """Those of the shown fields that many battles can be summed up by."""
    types = {name: kind.fields[name].type for name in shown_fields(kind)}
    return tuple(
        name for name, it in types.items() if is_number(it) or it == TRUTH or isinstance(it, Words)
    )


def has_arrived(machine: Machine, piece: Piece) -> bool:
    """While its `arrived` is no, a piece is kept from the other sides' view."""
    return "arrived" not in piece.kind.fields or readable(machine, piece, "arrived") is not False
