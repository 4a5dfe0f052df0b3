"""Pieces as values, and any value as text or as plain data."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ...grammar import limits
from .dice import Dice
from .fault import Fault
from .numbers import Ratio, number_text

if TYPE_CHECKING:
    from ..program.declarations import Kind

Plain = int | Fraction | bool | str | None | list["Plain"]


class Piece:
    """A piece, a side or the battle. Each machine's subclass adds a slot for every field.

    `key` is its name, folded. `order` is its place in file order, or -1 once it has left.
    """

    __slots__ = ("key", "kind", "name", "order", "origin")
    kind: Kind
    name: str
    key: str
    order: int
    origin: Piece | None


def text_of(value: Any) -> str:
    """A value as it reads in a sentence."""
    if type(value) in (str, int):
        return str(value)
    if isinstance(value, Piece):
        return value.name
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction):
        return number_text(value)
    if value is None:
        return "none"
    if type(value) in (tuple, list):
        return ", ".join(
            f"[{text_of(i)}]" if type(i) in (tuple, list) else text_of(i) for i in value
        )
    return str(value)


def brief(value: Any, most: int = 60) -> str:
    """A value as it reads in a formula or a table cell."""
    if type(value) in (tuple, list):
        text = "[" + ", ".join(brief(item, most) for item in value[:most]) + "]"
    else:
        text = text_of(value)
    return text if len(text) <= most else text[: most - 1] + "…"


def joined_text(*parts: Any) -> str:
    text = ""
    for part in parts:
        text += text_of(part)
        if len(text) > limits.TEXT_LENGTH:
            raise Fault(f"a text has grown past the limit of {limits.TEXT_LENGTH:,} characters")
    return text


def plain(value: Any) -> Plain:
    """Pieces and dice become text, lists become lists, and numbers stay exact."""
    if isinstance(value, Piece | Dice):
        return text_of(value)
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, Ratio):
        return Fraction(value.numerator, value.denominator)
    result: Plain = value
    return result
