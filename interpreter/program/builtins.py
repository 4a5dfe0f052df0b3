"""The formulas that every game has."""

BUILTINS = {
    "floor": "a number rounded down",
    "ceil": "a number rounded up",
    "round": "the nearest whole number; halves go away from zero",
    "abs": "a number without its sign",
    "min": "the lowest of some numbers, or of a list",
    "max": "the highest of some numbers, or of a list",
    "sum": "a list of numbers added up",
    "length": "how many items a list has",
    "first": "a list's first item",
    "last": "a list's last item",
    "any": "whether any item of a list is yes",
    "all": "whether every item of a list is yes",
    "sorted": "numbers from lowest to highest, or pieces in file order",
    "reversed": "a list back to front",
}
