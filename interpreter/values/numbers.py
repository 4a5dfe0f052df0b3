"""Exact numbers. A whole number is always an `int`, and any other is a `Ratio`.

`Ratio` exists because `fractions.Fraction` is several times slower, never turns back into an
`int`, and has no size limit. Fractions are what the public API hands out.
"""

from __future__ import annotations

import re
from fractions import Fraction
from math import gcd
from typing import NoReturn

from .fault import Fault
from pennon.grammar import limits
from pennon.grammar.text import plain_signs

BOUND: int = 10**limits.DIGITS
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]+|/0*[1-9][0-9]*)?|\.[0-9]+)")


def fail_too_large() -> NoReturn:
    raise Fault(f"a number has grown past the limit of {limits.DIGITS} digits")


class Ratio:
    """In lowest terms, with a denominator above 1. Make one with `ratio`."""

    __slots__ = ("denominator", "numerator")
    numerator: int
    denominator: int

    def __add__(self, other: Number) -> Number:
        if other.__class__ is int:
            result = Ratio()
            result.denominator = denominator = self.denominator
            result.numerator = self.numerator + other * denominator
            return result
        top = self.numerator * other.denominator + other.numerator * self.denominator
        return ratio(top, self.denominator * other.denominator)

    def __sub__(self, other: Number) -> Number:
        if other.__class__ is int:
            result = Ratio()
            result.denominator = denominator = self.denominator
            result.numerator = self.numerator - other * denominator
            return result
        top = self.numerator * other.denominator - other.numerator * self.denominator
        return ratio(top, self.denominator * other.denominator)

    def __rsub__(self, other: int) -> Number:
        return -self + other

    def __mul__(self, other: Number) -> Number:
        return ratio(self.numerator * other.numerator, self.denominator * other.denominator)

    __radd__ = __add__
    __rmul__ = __mul__

    def __mod__(self, other: Number) -> Number:
        return self - other * floor(divide(self, other))

    def __rmod__(self, other: int) -> Number:
        return other - self * floor(divide(other, self))

    def __neg__(self) -> Ratio:
        result = Ratio()
        result.numerator, result.denominator = -self.numerator, self.denominator
        return result

    def __abs__(self) -> Ratio:
        return self if self.numerator > 0 else -self

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Ratio)
            and self.numerator == other.numerator
            and self.denominator == other.denominator
        )

    def __hash__(self) -> int:
        return hash((self.numerator, self.denominator))

    def __lt__(self, other: Number) -> bool:
        return self.numerator * other.denominator < other.numerator * self.denominator

    def __le__(self, other: Number) -> bool:
        return self.numerator * other.denominator <= other.numerator * self.denominator

    def __gt__(self, other: Number) -> bool:
        return self.numerator * other.denominator > other.numerator * self.denominator

    def __ge__(self, other: Number) -> bool:
        return self.numerator * other.denominator >= other.numerator * self.denominator

    def __repr__(self) -> str:
        return number_text(self)


Number = int | Ratio


def ratio(top: int, bottom: int) -> Number:
    """`top` over a positive `bottom`, exactly."""
    common = gcd(top, bottom)
    if common == bottom:
        return top // bottom
    result = Ratio()
    result.numerator = top // common
    result.denominator = bottom = bottom // common
    if bottom > BOUND:
        fail_too_large()
    return result


def divide(left: Number, right: Number) -> Number:
    top, bottom = left.numerator * right.denominator, left.denominator * right.numerator
    if not bottom:
        raise ZeroDivisionError
    return ratio(top, bottom) if bottom > 0 else ratio(-top, -bottom)


def quotient(left: Number, right: Number) -> Number:
    """`divide` with no limit on digits, for a value that is about to be rounded."""
    top, bottom = left.numerator * right.denominator, left.denominator * right.numerator
    fraction = Fraction(top, bottom)
    if fraction.denominator == 1:
        return fraction.numerator
    result = Ratio()
    result.numerator, result.denominator = fraction.numerator, fraction.denominator
    return result


def floor(value: Number) -> int:
    return value.numerator // value.denominator


def ceil(value: Number) -> int:
    return -(-value.numerator // value.denominator)


def nearest(value: Number) -> int:
    """Halves go away from zero."""
    size = (2 * abs(value.numerator) + value.denominator) // (2 * value.denominator)
    return size if value.numerator > 0 else -size


def exact(value: Fraction) -> Number:
    return ratio(value.numerator, value.denominator)


def read_number(text: str) -> Number | None:
    """A plain decimal or fraction; None for anything else."""
    text = plain_signs(text).strip()
    if not _NUMBER.fullmatch(text):
        return None
    if len(text) > limits.DIGITS + 2:
        raise Fault(f"this number is past the limit of {limits.DIGITS} digits")
    return exact(Fraction(text))


def number_text(value: Number | Fraction) -> str:
    """A decimal if one holds the number exactly, else a fraction."""
    top, bottom = value.numerator, value.denominator
    if bottom == 1:
        return str(top)
    places = bottom.bit_length()
    if 10**places % bottom:
        return f"{top}/{bottom}"
    digits = str(abs(top) * 10**places // bottom).zfill(places + 1)
    sign = "-" if top < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:]}".rstrip("0")
