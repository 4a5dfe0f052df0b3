"""Pieces as values, and any value as text or as plain data."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TypeGuard, cast

from .dice import Dice
from .fault import Fault
from .numbers import Ratio, number_text
from .records import Record
from pennon.grammar import limits

Plain = int | Fraction | bool | str | None | list["Plain"] | dict[str, "Plain"]


class Named:
    """A piece, a side or the battle, as far as a value needs to know it."""

    __slots__ = ("name",)
    name: str


# A word is text, a list is a tuple, and a whole number is always an `int`.
Value = int | Ratio | bool | str | Dice | Record | Named | None | tuple["Value", ...]


def _is_list(value: object) -> TypeGuard[Sequence[object]]:
    return type(value) in (tuple, list)  # Dice are a sort of tuple too.


def text_of(value: object) -> str:
    """A value as it reads in a sentence."""
    if type(value) in (str, int):
        return str(value)
    if isinstance(value, Named):
        return value.name
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Fraction):
        return number_text(value)
    if value is None:
        return "none"
    if isinstance(value, Record | dict):
        return _record_text(value.fields if isinstance(value, Record) else value)
    if _is_list(value):
        return ", ".join(f"[{text_of(it)}]" if _is_list(it) else text_of(it) for it in value)
    return str(value)


def _record_text(fields: Mapping[str, object]) -> str:
    """A record goes by its name, if it has one."""
    if "name" in fields:
        return text_of(fields["name"])
    shown = (f"{name}: {brief(value, limits.TEXT_LENGTH)}" for name, value in fields.items())
    return "{" + ", ".join(shown) + "}"


def brief(value: object, most: int = 60) -> str:
    """A value as it reads in a formula or a table cell."""
    if _is_list(value):
        text = "[" + ", ".join(brief(item, most) for item in value[:most]) + "]"
    else:
        text = text_of(value)
    return text if len(text) <= most else text[: most - 1] + "…"


def joined_text(*parts: object) -> str:
    text = ""
    for part in parts:
        text += text_of(part)
        if len(text) > limits.TEXT_LENGTH:
            raise Fault(f"a text has grown past the limit of {limits.TEXT_LENGTH:,} characters")
    return text


def plain(value: object) -> Plain:
    """Pieces and dice become text, lists become lists, records dicts, and numbers stay exact."""
    if isinstance(value, Named | Dice):
        return text_of(value)
    if isinstance(value, Record):
        return {name: plain(item) for name, item in value.fields.items()}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, Ratio):
        return Fraction(value.numerator, value.denominator)
    return cast(Plain, value)
