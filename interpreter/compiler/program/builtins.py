"""The formulas that every game has, each as a row of one table.

A row is enough to check a call, cost it, offer it and put it into English; `lowering/builtins.py`
says what it does. A game's own formula of the same name wins, so a new row changes no old file.
"""

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from .node import ROSTER, Effects
from .types import BROKEN, DICE, NUMBER, TRUTH, WHOLE, Basic, ListOf, Type

ANY_LIST = ListOf(BROKEN)
A_PLACE = Basic("a place")  # Stands for the type that a game's places have.


class Operand(NamedTuple):
    """`called` is what a message calls it, if there are several."""

    name: str
    type: Type
    called: str = ""


class BuiltinSpec(NamedTuple):
    """`effects`, `cost` and `reads` are as `node.py` has them."""

    gives: str
    operands: Sequence[Operand]
    result: Type | Callable[[Type], Type]  # A function is given the type of the first argument.
    english: str  # `{0}` is the first argument. One with a comma is bracketed within a sum.
    denied: str = ""  # For a test, `english` is a clause, and this is its opposite.
    effects: Effects = Effects.MAY_FAIL
    cost: int = 1
    reads: tuple[str, ...] = ()
    scans: bool = True  # It goes through any list that it is given, and so pays for a long one.
    needs_item: bool = False  # An empty list is a fault.


def _same(given: Type) -> Type:
    return given


def _item(items: Type) -> Type:
    assert isinstance(items, ListOf)
    return items.item


def _number_among(items: Type) -> Type:
    return WHOLE if items == ListOf(WHOLE) else NUMBER


_NUMBER = [Operand("number", NUMBER)]
_LIST = [Operand("items", ANY_LIST)]
_NUMBERS = [Operand("numbers", ListOf(NUMBER))]
_PLACES = [Operand("start", A_PLACE), Operand("end", A_PLACE)]
_TESTS = [Operand("tests", ListOf(TRUTH))]


class Builtin(Enum):
    """Rules call each by its name in lower case."""

    FLOOR = BuiltinSpec("a number rounded down", _NUMBER, WHOLE, "{0}, rounded down")
    CEIL = BuiltinSpec("a number rounded up", _NUMBER, WHOLE, "{0}, rounded up")
    ROUND = BuiltinSpec(
        "the nearest whole number; halves go away from zero",
        _NUMBER,
        WHOLE,
        "{0}, rounded to the nearest",
    )
    ABS = BuiltinSpec("a number without its sign", _NUMBER, _same, "{0}, without its sign")
    MIN = BuiltinSpec(
        "the lowest of some numbers, or of a list",
        _NUMBERS,
        _number_among,
        "the lowest of {0}",
        needs_item=True,
    )
    MAX = BuiltinSpec(
        "the highest of some numbers, or of a list",
        _NUMBERS,
        _number_among,
        "the highest of {0}",
        needs_item=True,
    )
    SUM = BuiltinSpec("a list of numbers added up", _NUMBERS, _number_among, "the total of {0}")
    LENGTH = BuiltinSpec(
        "how many items a list has", _LIST, WHOLE, "the number in {0}", scans=False
    )
    FIRST = BuiltinSpec(
        "a list's first item", _LIST, _item, "the first of {0}", scans=False, needs_item=True
    )
    LAST = BuiltinSpec(
        "a list's last item", _LIST, _item, "the last of {0}", scans=False, needs_item=True
    )
    ANY = BuiltinSpec(
        "whether any item of a list is yes",
        _TESTS,
        TRUTH,
        "any of {0} is true",
        denied="none of {0} is true",
    )
    ALL = BuiltinSpec(
        "whether every item of a list is yes",
        _TESTS,
        TRUTH,
        "each of {0} is true",
        denied="not each of {0} is true",
    )
    SORTED = BuiltinSpec(
        "numbers from lowest to highest, or pieces in file order",
        _NUMBERS,
        _same,
        "{0}, in order",
        reads=(ROSTER,),
    )
    REVERSED = BuiltinSpec("a list back to front", _LIST, _same, "{0}, back to front")
    TIMES = BuiltinSpec(
        "so many lots of some dice, as one pool",
        [Operand("n", WHOLE, "the number of times"), Operand("dice", DICE, "what `times` repeats")],
        DICE,
        "{0} lots of {1}",
    )
    AVERAGE = BuiltinSpec(
        "what some dice roll on average", [Operand("dice", DICE)], NUMBER, "the average of {0}"
    )
    DISTANCE = BuiltinSpec(
        "the steps from one place to another; or the inches, rounded up",
        _PLACES,
        WHOLE,
        "the distance from {0} to {1}",
        cost=4,
    )
    BEARING = BuiltinSpec(
        "the direction from one place to another, in degrees clockwise from the top",
        _PLACES,
        WHOLE,
        "the bearing from {0} to {1}",
        cost=4,
    )
    FOLLOWING = BuiltinSpec(
        "the next word of its set, and the first after the last",
        [Operand("word", BROKEN)],
        _same,
        "the next in turn after {0}",
        effects=Effects.NONE,
    )

    def __str__(self) -> str:
        return self.name.lower()

    @property
    def spec(self) -> BuiltinSpec:
        return self.value


BUILTINS = {str(it): it.spec.gives for it in Builtin}
