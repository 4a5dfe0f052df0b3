"""Checks of types that only play can make."""

from typing import NoReturn, TypeVar

from ...compiler.program import tree, types
from ...compiler.program.declarations import Kind
from ...compiler.program.types import Type, describe
from ...values.dice import Dice
from ...values.fault import Fault, NotInBattle
from ...values.numbers import Ratio, floor
from ...values.plain import Value, brief
from ...values.records import Record
from .piece import Piece

T = TypeVar("T")

_PYTHON_TYPES: dict[Type, tuple[type, ...]] = {
    types.NUMBER: (int, Ratio),
    types.WHOLE: (int,),
    types.TRUTH: (bool,),
    types.TEXT: (str,),
    types.DICE: (Dice,),
}


def conforms(value: object, type_: Type) -> bool:
    match type_:
        case types.Words():
            return value in type_.words
        case types.PieceOf():
            if isinstance(value, Piece):
                return value.kind.is_a(type_.kind)
            return value is None and type_.optional
        case types.RecordOf():
            return isinstance(value, Record) and value.shape == type_.record.shape
        case types.ListOf():
            return type(value) is tuple and all(conforms(item, type_.item) for item in value)
    return type(value) in _PYTHON_TYPES.get(type_, ())


def fit(value: T, type_: Type, what: str) -> T:
    if conforms(value, type_):
        return value
    needs_rounding = type_ == types.WHOLE and isinstance(value, Ratio)
    hint = "round it with `floor`, `ceil` or `round`" if needs_rounding else ""
    raise Fault(f"{what} must be {describe(type_)}, and would be {brief(value)}", hint)


def fit_field(piece: Piece, name: str, value: object) -> None:
    fit(value, piece.kind.fields[name].declared, f"the `{name}` of {piece.name}")


def fit_made_up(piece: Piece, name: str, value: object) -> None:
    try:
        fit_field(piece, name, value)
    except Fault as fault:
        if isinstance(value, Ratio):
            hint = f"give the value, as in `with {name} = {floor(value)}`"
            raise Fault(fault.title, hint) from None
        raise


def suited(kind: Kind, name: str, value: Value) -> Value:
    """Half of 8 was whole, but half of 7 is not. And the rules may have changed the type since."""
    type_ = kind.fields[name].declared
    value = floor(value) if type_ == types.WHOLE and isinstance(value, Ratio) else value
    return value if conforms(value, type_) else None


def fail(title: str, hint: str) -> NoReturn:
    raise Fault(title, hint)


def fail_absent(piece: Piece) -> NoReturn:
    raise NotInBattle(piece.name)


def fail_stale(node: tree.Narrow, value: Piece | None) -> NoReturn:
    raise Fault(f"`{node.span.text}` is {brief(value)} here, and must be {describe(node.type)}")
