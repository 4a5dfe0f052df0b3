"""The helpers that generated code calls, as far as they need no machine."""

from __future__ import annotations

import math
from operator import attrgetter, itemgetter
from typing import Any, NoReturn

from ...grammar import limits
from ..program import types
from ..program.legacy import Op, RollForm
from ..program.types import Type, describe
from ..values import numbers
from ..values.dice import Dice, Throw, add_dice, make_dice
from ..values.fault import Fault
from ..values.numbers import Number, Ratio
from ..values.plain import brief
from .piece import Piece

DRAW = "draw"
COUNTS = [tuple(range(1, n + 1)) for n in range(16)]
_PYTHON_TYPES: dict[Type, tuple[type, ...]] = {
    types.NUMBER: (int, Ratio),
    types.WHOLE: (int,),
    types.TRUTH: (bool,),
    types.TEXT: (str,),
    types.DICE: (Dice,),
}

file_order = attrgetter("order")


def conforms(value: Any, type_: Type) -> bool:
    match type_:
        case types.Words():
            return value in type_.words
        case types.PieceOf():
            return (
                value.kind.is_a(type_.kind)
                if isinstance(value, Piece)
                else value is None and type_.optional
            )
        case types.ListOf():
            return type(value) is tuple and all(conforms(item, type_.item) for item in value)
    return type(value) in _PYTHON_TYPES.get(type_, ())


def fit(value: Any, type_: Type, what: str) -> Any:
    if not conforms(value, type_):
        hint = "round it with `floor`, `ceil` or `round`" * (
            type_ == types.WHOLE and isinstance(value, Ratio)
        )
        raise Fault(f"{what} must be {describe(type_)}, and would be {brief(value)}", hint)
    return value


def fit_field(piece: Piece, name: str, value: Any) -> None:
    fit(value, piece.kind.fields[name].declared, f"the `{name}` of {piece.name}")


def stale(op: Op, value: Piece | None) -> NoReturn:
    raise Fault(f"`{op.span.text}` is {brief(value)} here, and must be {describe(op.type)}")


def empty(name: str) -> NoReturn:
    raise Fault(f"an empty list has no `{name}`", "test its `length` first")


def too_big() -> NoReturn:
    raise numbers.too_big()


def too_long() -> Fault:
    return Fault(f"a list has grown past the limit of {limits.LIST_LENGTH:,} items")


def between(low: Number, high: Number) -> range:
    if high - low >= limits.LIST_LENGTH:
        raise too_long()
    return range(numbers.ceil(low), numbers.floor(high) + 1)


def item_at(items: tuple[Any, ...], position: int) -> Any:
    if not 1 <= position <= len(items):
        raise Fault(f"there is no item {position} in a list of {len(items)}", "lists count from 1")
    return items[position - 1]


def without(items: tuple[Any, ...], item: Any) -> tuple[Any, ...]:
    if item not in items:
        return items
    at = items.index(item)
    return items[:at] + items[at + 1 :]


def throw_of(form: RollForm, dice: Dice, keep: int | None, threshold: Number | None) -> Throw:
    sides = max(sides for _, sides in dice.groups)
    if form.exploding and any(sides == 1 for _, sides in dice.groups):
        raise Fault(f"a d1 always explodes, past the limit of {limits.EXPLOSIONS} times a die")
    if keep is not None and len(dice.groups) > 1:
        raise Fault(f"`keep` needs dice of one sort, and these are {dice.bare}")
    scores: tuple[Number, ...] | None = None
    if form.through:
        scores = tuple(form.through.face_value(face) for face in range(1, sides + 1))
    elif threshold is not None:
        counts = (
            face >= threshold if form.counting == "more" else face <= threshold
            for face in range(1, sides + 1)
        )
        scores = tuple(map(int, counts))
    kept = None if keep is None else (max(0, keep), form.keep == "highest")
    return Throw(dice, kept, form.exploding, scores, form.listed)


HELPERS: dict[str, Any] = {
    "__builtins__": {},
    "BIG": numbers.BOUND,
    "SMALL": -numbers.BOUND,
    "DRAW": DRAW,
    "COUNTS": COUNTS,
    "file_order": file_order,
    "sort_key": itemgetter(0),
    "whole": math.floor,  # Quicker than `int`.
    **{
        helper.__name__: helper
        for helper in (
            abs, all, any, int, len, max, min, range, sorted, sum, tuple, type,
            numbers.divide, numbers.floor, numbers.ceil, numbers.nearest, make_dice, add_dice,
            fit, fit_field, stale, empty, too_big, between, item_at, without,
        )
    },
}  # fmt: skip
