"""Tables, with every form of key. Each form gives its lines and the ways to look things up."""

from conformance.generator.scope import MOODS, TEXTS, Lookup, Type, block

CELLS = {
    Type.NUMBER: ("0", "1", "2.5", "-1", "1/3", "4"),
    Type.WHOLE: ("0", "1", "2", "-3"),
    Type.TRUTH: ("yes", "no"),
    Type.MOOD: MOODS,
    Type.TEXT: TEXTS,
    Type.DICE: ("1d2", "1d4", "1d3 + 1"),
    Type.NUMBERS: ("[1, 2]", "[3]", "[0.5, 2, 2]"),
}
SUCCESSES = block("table successes(face) -> count", ["1 -> 0", "2 -> 1", "3 or more -> 2"])


def table(scope):
    return scope.one_of(FORMS, scope.fresh("table"))


def _filled(scope, name, keys, rows, total):
    results = [scope.pick(list(CELLS)) for _ in range(scope.between(1, 2))]
    columns = [f"result{n}" for n in range(len(results))]
    heading = f"table {name}({', '.join(f'key{n}' for n in range(len(keys)))})"
    lines = [f"{row} -> {', '.join(scope.pick(CELLS[it]) for it in results)}" for row in rows]
    lookups = [
        Lookup(name, keys, f".{column}" if len(columns) > 1 else "", result, total)
        for column, result in zip(columns, results, strict=True)
    ]
    return block(f"{heading} -> {', '.join(columns)}", lines), lookups


def _perhaps_total(scope, name, keys, rows):
    total = not scope.risk or scope.chance(0.5)
    return _filled(scope, name, keys, [*rows, "otherwise"] if total else rows, total)


def by_ranges(scope, name):
    edge = scope.between(2, 4)
    rows = ["0 or less", f"1-{edge}", f"{edge + 1}..6", scope.pick(["7+", "7 or more"])]
    return _filled(scope, name, (Type.WHOLE,), rows, total=True)


def by_single_numbers(scope, name):
    return _perhaps_total(scope, name, (Type.NUMBER,), ["-1", "0", "1/2", "1", "2", "2.5", "3"])


def by_words(scope, name):
    return _filled(scope, name, (Type.MOOD,), scope.shuffled(MOODS), total=True)


def by_text(scope, name):
    return _perhaps_total(scope, name, (Type.TEXT,), TEXTS)


def by_two_keys(scope, name):
    rows = ["yes, 2 or less", "yes, 3+", "no, 1-4", "otherwise, 0"]
    return _perhaps_total(scope, name, (Type.TRUTH, Type.NUMBER), rows)


def continued(scope, name):
    onward = f"each {scope.pick(['doubling', '2', '3'])} -> +{scope.between(1, 2)}"
    lines = block(f"table {name}(key) -> result", ["0 or less -> 0", "1-2 -> 1", onward])
    return lines, [Lookup(name, (Type.WHOLE,), "", Type.WHOLE, total=True)]


FORMS = (by_ranges, by_single_numbers, by_words, by_text, by_two_keys, continued)
