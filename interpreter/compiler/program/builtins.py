"""The formulas that every game has."""

from enum import StrEnum


class Builtin(StrEnum):
    FLOOR = "floor"
    CEIL = "ceil"
    ROUND = "round"
    ABS = "abs"
    MIN = "min"
    MAX = "max"
    SUM = "sum"
    LENGTH = "length"
    FIRST = "first"
    LAST = "last"
    ANY = "any"
    ALL = "all"
    SORTED = "sorted"
    REVERSED = "reversed"
    TIMES = "times"
    AVERAGE = "average"
    FOLLOWING = "following"


BUILTINS: dict[str, str] = {
    Builtin.FLOOR: "a number rounded down",
    Builtin.CEIL: "a number rounded up",
    Builtin.ROUND: "the nearest whole number; halves go away from zero",
    Builtin.ABS: "a number without its sign",
    Builtin.MIN: "the lowest of some numbers, or of a list",
    Builtin.MAX: "the highest of some numbers, or of a list",
    Builtin.SUM: "a list of numbers added up",
    Builtin.LENGTH: "how many items a list has",
    Builtin.FIRST: "a list's first item",
    Builtin.LAST: "a list's last item",
    Builtin.ANY: "whether any item of a list is yes",
    Builtin.ALL: "whether every item of a list is yes",
    Builtin.SORTED: "numbers from lowest to highest, or pieces in file order",
    Builtin.REVERSED: "a list back to front",
    Builtin.TIMES: "so many lots of some dice, as one pool",
    Builtin.AVERAGE: "what some dice roll on average",
    Builtin.FOLLOWING: "the next word of its set, and the first after the last",
}
