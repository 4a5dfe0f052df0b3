"""The seeds, counts and percentages that a front end is given. Reading raises `ValueError`."""

import re
from typing import NamedTuple

from . import limits
from .diagnostics import Code, problem


class WholeNumber(NamedTuple):
    least: int
    most: int

    def __str__(self) -> str:
        return f"a whole number from {self.least} to {self.most:,}"

    def read(self, text: str) -> int:
        digits = re.sub("[_, ](?=[0-9]{3})|_", "", text.strip())
        if not re.fullmatch("[0-9]{1,29}", digits) or not self.least <= int(digits) <= self.most:
            raise ValueError(f"give {self}")
        return int(digits)

    def read_for(self, what: str, text: str) -> int:
        """From a form, where the error must say which box is meant."""
        try:
            return self.read(text)
        except ValueError as error:
            raise problem(Code.USAGE, f"for {what}, {error}") from None

    def check(self, name: str, value: object) -> None:
        """An argument of the Python API."""
        if type(value) is not int or not self.least <= value <= self.most:
            raise problem(Code.BAD_VALUE, f"`{name}` must be {self}")


SEED = WholeNumber(0, 2**64)
COUNT = WholeNumber(1, 10**11)
ROUNDS = WholeNumber(1, limits.ROUNDS)


def share_from(percentage: str) -> float:
    digits = (text := percentage.strip()).removesuffix("%")
    if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]{1,4})?", digits) or not float(digits):
        raise ValueError("give a percentage above 0 and below 100, such as 60")
    if float(digits) < 1 and text == digits:
        raise ValueError(f"write {float(digits) * 100:g}% or {digits}%, whichever {digits} means")
    return float(f"{digits}e-2")
