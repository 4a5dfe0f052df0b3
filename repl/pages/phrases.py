"""Expressions in English. Sums keep their signs, and brackets keep every meaning single."""

from __future__ import annotations

from collections.abc import Sequence

from ...grammar.diagnostics import a
from ...interpreter.checker.program import Op, RollForm, Routine
from ...interpreter.checker.types import NONE, TEXT, TRUTH, ListOf, PieceOf, RowOf, Words
from ...interpreter.play.working import unwrapped
from ...interpreter.values.plain import text_of
from .document import series, spoken, term
from .naming import Names

_SUMS = {"+": ("+", 1), "-": ("−", 1), "*": ("×", 2), "/": ("÷", 2), "%": ("modulo", 2)}
_COMPARISONS = {
    "==": ("is", "is not"),
    "!=": ("is not", "is"),
    "<": ("is less than", "is at least"),
    "<=": ("is at most", "is more than"),
    ">": ("is more than", "is at most"),
    ">=": ("is at least", "is less than"),
    "in": ("is among", "is not among"),
}
_BUILTINS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded to the nearest",
    "abs": "{}, without its sign",
    "sorted": "{}, in order",
    "reversed": "{}, back to front",
    "min": "the lowest of {}",
    "max": "the highest of {}",
    "sum": "the total of {}",
    "length": "the number in {}",
    "first": "the first of {}",
    "last": "the last of {}",
}
# English says "the unit is broken", but not "the unit is mail".
_STATES = ("status", "state", "condition")
_TESTS = (*_COMPARISONS, "and", "or", "not", "is", "can")
# These run on to the right, so a reader could not tell where they end within something larger.
_OPEN_ENDED = (*_TESTS, "choice", "each", "builtin", "create", "copy")


def value_text(value: object, type_: object) -> str:
    if type_ == TEXT:
        return f"“{value}”"
    return spoken(text_of(value)) if isinstance(type_, Words) else text_of(value)


class Phrases:
    """Puts one routine's expressions into words. `cited` gathers the rules that they name."""

    def __init__(self, routine: Routine) -> None:
        self.names = Names(routine)
        self.cited: list[Routine] = []
        # Within a kind, its own fields need no owner: "count × member hp".
        self._within_kind = routine.sort in ("default", "derived")

    def cite(self, routine: Routine) -> str:
        self.cited.append(routine)
        return term(routine.name)

    # Values

    def value(self, op: Op) -> str:
        op = unwrapped(op)
        if op.code in _TESTS or (op.code == "builtin" and op.type == TRUTH):
            return f"whether {self.test(op)}"
        if op.code in _SUMS:
            return self._sum(op)
        phrase: str = getattr(self, f"_{op.code}", self._other)(op)
        return phrase

    def closed(self, op: Op, binding: int = 0) -> str:
        """A value that is part of a larger one."""
        op = unwrapped(op)
        plain = op.code == "builtin" and op.ref in ("length", "first", "last", "sum")
        loose = op.code in _SUMS and _SUMS[op.code][1] < binding
        many = op.code in ("call", "usual") and len(op.args) > 1 and binding
        bracketed = loose or many or (op.code in _OPEN_ENDED and not plain)
        return f"({self.value(op)})" if bracketed else self.value(op)

    def given(self, arguments: Sequence[Op]) -> str:
        told = series(self.closed(it, 1) for it in arguments if it.code != "default")
        return f" for {told}" if told else ""

    def _sum(self, op: Op) -> str:
        sign, binding = _SUMS[op.code]
        sign = "together with" if isinstance(op.type, ListOf) else sign
        return f"{self.closed(op.args[0], binding)} {sign} {self.closed(op.args[1], binding + 1)}"

    def _const(self, op: Op) -> str:
        return value_text(op.ref, op.type)

    def _local(self, op: Op) -> str:
        return self.names.of(op.ref)

    def field_of(self, owner: Op, name: str) -> str:
        owner = unwrapped(owner)
        if owner.code == "local":
            if owner.ref.name == "self" and self._within_kind and not self.names.subject:
                return term(name)
            return f"{self.names.owning(owner.ref)} {term(name)}"
        if owner.code in ("battle", "field", "derived"):
            return f"{self.value(owner)}’s {term(name)}"
        return f"the {term(name)} of {self.closed(owner)}"

    def _field(self, op: Op) -> str:
        return self.field_of(op.args[0], op.ref.name)

    _derived = _field

    def _call(self, op: Op) -> str:
        name = self.cite(op.ref)
        if op.code == "usual":
            return f"the usual {name}{self.given(op.args)}"
        if op.args and op.ref.name.endswith(("_of", "_for", "_in")):
            return f"the {name}{self.given(op.args).removeprefix(' for')}"
        return f"the {name}{self.given(op.args)}"

    _usual = _call

    def _lookup(self, op: Op) -> str:
        result = "row" if isinstance(op.type, RowOf) else term(op.ref.results[0])
        return f"the {result}{self.given(op.args)} in the {term(op.ref.name)} table"

    def _column(self, op: Op) -> str:
        row = op.args[0]
        assert isinstance(row.type, RowOf)
        return self.field_of(row, row.type.table.results[op.ref])

    def _choice(self, op: Op) -> str:
        test, then, otherwise = op.args
        return f"{self.closed(then)} if {self.test(test)}, otherwise {self.value(otherwise)}"

    def _builtin(self, op: Op) -> str:
        wording = _BUILTINS[op.ref]
        if len(op.args) == 2:
            wording = wording.replace("est of", "er of")
        binding = 3 if wording.startswith("the") else 0
        return wording.format(series(self.closed(it, binding) for it in op.args))

    def _roll(self, op: Op) -> str:
        form: RollForm = op.ref
        dice, keep, threshold = op.args[:3]
        manner = ["exploding"] * form.exploding
        if form.keep:
            manner.append(f"keeping the {form.keep} {self.closed(keep)}")
        if form.through:
            manner.append(f"each die read from the {term(form.through.name)} table")
        if form.counting:
            manner.append(
                f"counting the dice that show {self.closed(threshold)} or {form.counting}"
            )
        if form.listed:
            manner.append("each die apart, highest first")
        return f"a roll of {self.closed(dice, 3)}" + (f" ({', '.join(manner)})" if manner else "")

    def _dice(self, op: Op) -> str:
        count, sides = map(unwrapped, op.args)
        die = f"d{sides.ref}" if sides.code == "const" else f"dice of {self.closed(sides)} sides"
        if count.code == "const":
            return f"{count.ref} {die}"
        return f"as many {die} as {self.closed(count, 3)}"

    def _text(self, op: Op) -> str:
        def part(it: Op) -> str:
            return it.ref if it.code == "const" and it.type == TEXT else f"[{self.value(it)}]"

        return f"“{''.join(map(part, op.args))}”"

    def _create(self, op: Op) -> str:
        kind, fields = op.ref
        pairs = zip(fields, op.args[1:], strict=True)
        given = series(f"{term(name)} set to {self.closed(value)}" for name, value in pairs)
        return f"a new {spoken(kind.name)} named {self.closed(op.args[0])}, with {given}"

    def _other(self, op: Op) -> str:
        parts = [self.closed(it, 3) for it in op.args]
        match op.code:
            case "battle":
                return "the battle"
            case "all":
                return f"every {spoken(op.ref.name)}"
            case "list":
                return f"[{', '.join(parts)}]" if parts else "none"
            case "negate":
                return f"−{parts[0]}"
            case "..":
                return f"the numbers from {parts[0]} to {parts[1]}"
            case "index":
                return f"item {parts[1]} of {parts[0]}"
            case "side_named":
                return f"the side {parts[0]}"
            case "copy":
                return f"a copy of {parts[0]} named {parts[1]}"
        return " ".join(op.span.text.split())

    # Lists

    def selection(self, op: Op, quantifier: str, also: Op | None = None) -> str:
        """Such as "each band whose side is …". Call it while the variable is `looping`."""
        source, test, *keys = op.args
        local = op.ref
        noun = spoken(local.type.kind.name) if isinstance(local.type, PieceOf) else "item"
        phrase = a(noun) if quantifier == "a" else f"{quantifier} {noun}"
        if not self.names.of(local).startswith("that "):
            phrase += f" {self.names.of(local)}"
        if source.code != "all":
            phrase += f" among {self.closed(source, 3)}"
        tests = [it for whole in (test, also) if whole for it in _conjuncts(whole)]
        with self.names.about(local):
            clauses = [_relative(self._joined_test(it, True, len(tests) == 1)) for it in tests]
            order = [f"lowest {self.closed(key).removeprefix('its ')} first" for key in keys]
        phrase += f" {series(clauses)}" if clauses else ""
        return phrase + (f" ({', then '.join(order)})" if order else "")

    def _each(self, op: Op) -> str:
        selection, item = op.args[0], unwrapped(op.args[1])
        with self.names.looping(selection.ref):
            every = self.selection(selection, "every")
            if item.code == "local" and item.ref is selection.ref:
                return every
            return f"{self.closed(item)}, for {every}"

    # Tests

    def test(self, op: Op, holds: bool = True) -> str:
        """A clause that is true when the test is, or with `holds` False, when it is not."""
        op = unwrapped(op)
        is_ = "is" if holds else "is not"
        match op.code:
            case "not":
                return self.test(op.args[0], not holds)
            case "and" | "or":
                word = "and" if (op.code == "and") == holds else "or"
                return series((self._joined_test(it, holds) for it in op.args), word)
            case "is":
                return f"{self.closed(op.args[0])} {is_} {a(spoken(op.ref.name))}"
            case "can":
                return f"{self.cite(op.ref)} {is_} allowed{self.given(op.args)}"
            case "field":
                return f"{self.closed(op.args[0])} {is_} marked {term(op.ref.name)}"
            case "derived":
                counts = "counts" if holds else "does not count"
                return f"{self.closed(op.args[0])} {counts} as {term(op.ref.name)}"
            case "call" | "usual":
                name = "the usual " * (op.code == "usual") + self.cite(op.ref)
                return f"{name} {is_} true{self.given(op.args)}"
            case "builtin" if op.ref in ("any", "all"):
                return self._quantified(op, holds)
            case code if code in _COMPARISONS:
                return self._comparison(op, holds)
        return f"{self.closed(op)} {is_} true"

    def _comparison(self, op: Op, holds: bool) -> str:
        left, right = map(unwrapped, op.args)
        verb = _COMPARISONS[op.code][not holds]
        if op.code in ("==", "!="):
            if right.code == "list" and not right.args:
                return f"{self.closed(left)} {verb} empty"
            if right.type == NONE:
                return f"{self.closed(left)} {'is not set' if verb == 'is' else 'is set'}"
            is_state = left.code in ("field", "derived") and left.ref.name in _STATES
            if is_state and right.code == "const" and isinstance(right.type, Words):
                left = left.args[0]
        return f"{self.closed(left)} {verb} {self.closed(right)}"

    def _joined_test(self, op: Op, holds: bool, alone: bool = False) -> str:
        inner = op
        while inner.code == "not":
            inner = inner.args[0]
        clause = self.test(op, holds)
        runs_on = inner.code in ("and", "or") or (inner.code == "builtin" and not alone)
        return f"({clause})" if runs_on else clause

    def _quantified(self, op: Op, holds: bool) -> str:
        items = unwrapped(op.args[0])
        if items.code != "each":
            amount = {"any": ("any", "none"), "all": ("each", "not each")}[op.ref][not holds]
            return f"{amount} of {self.closed(items)} is true"
        selection, item = items.args
        with self.names.looping(selection.ref):
            if op.ref == "any":
                return f"there is {self.selection(selection, 'a' if holds else 'no', item)}"
            every = self.selection(selection, "every" if holds else "some")
            return f"for {every}, {self.test(item, holds)}"


def _conjuncts(test: Op) -> Sequence[Op]:
    if test.code == "const" and test.ref is True:
        return ()
    return test.args if test.code == "and" else (test,)


def _relative(clause: str) -> str:
    for opening, relative in (("its ", "whose "), ("it ", "that ")):
        if clause.startswith(opening):
            return relative + clause.removeprefix(opening)
    return f"for which {clause}"
