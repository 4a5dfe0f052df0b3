"""What to write for the functions that people bring from spreadsheets and programming."""

from pennon.grammar.lexer import NO_POWERS, NO_ROOTS

# Those that we have under another name.
ALIASES = {
    "len": "length", "count": "length", "counta": "length", "size": "length", "ceiling": "ceil",
    "roundup": "ceil", "int": "floor", "trunc": "floor", "rounddown": "floor", "fabs": "abs",
    "sort": "sorted", "reverse": "reversed", "minimum": "min", "maximum": "max",
}  # fmt: skip
_ADVICE = {
    "pow power exp square": NO_POWERS,
    "sqrt cbrt root hypot": NO_ROOTS,
    "sin cos tan asin acos atan atan2 radians degrees": (
        "numbers are exact, so there is no trigonometry: list the values in a `table`"
    ),
    "log ln log2 log10": "there are no logarithms: use a `table`, with `each doubling`",
    "rand random randint randbetween randrange rnd": "roll dice, as in `roll 1d100`",
    "choice sample shuffle": "to pick at random, write `items[roll 1d(length(items))]`",
    "mod rem remainder": "write `a % b`",
    "div quotient": "write `floor(a / b)`",
    "mean avg": "write `sum(items) / length(items)`; for dice, `average(2d6)`",
    "median large small": "pick from the list in order, as in `sorted(items)[2]`",
    "clamp clip": "write `max(low, min(x, high))`",
    "sign sgn": "write `1 if x > 0 else -1 if x < 0 else 0`",
    "product fact factorial": "multiply with `*`; for a list, use `*=` in a `for`",
    "iif ifs switch": "a choice is written `1 if TEST else 0`",
    "choose index": "write `items[n]`, which counts from 1",
    "lookup vlookup hlookup xlookup": "declare a `table`, and call it by its name",
    "countif countifs": "write `length([x for x in items where TEST])`",
    "sumif sumifs sumproduct": "write `sum([VALUE for x in items where TEST])`",
    "filter map": "write `[VALUE for x in items where TEST]`",
    "range": "write `1..n`, which takes in both ends",
    "str concat concatenate format": 'put values in text with braces, as in "{n} left"',
    "contains includes": "write `x in items`",
}
ADVICE = {name: advice for names, advice in _ADVICE.items() for name in names.split()}
# Ours of the same name take one value.
WITH_MORE_VALUES = {
    "round": "for two decimal places, write `round(x * 100) / 100`",
    "floor": "for a multiple of 5, write `5 * floor(x / 5)`",
    "ceil": "for a multiple of 5, write `5 * ceil(x / 5)`",
    "sum": "give it a list, as in `sum([a, b])`",
    "any": "give it a list, as in `any([a, b])`",
    "all": "give it a list, as in `all([a, b])`",
    "average": "it takes dice; for numbers, write `(a + b) / 2`",
}
