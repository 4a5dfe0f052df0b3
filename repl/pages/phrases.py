"""Values in English. Sums keep their signs, and brackets keep every meaning single."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ...interpreter.explain.arithmetic import unwrapped
from ...interpreter.program.declarations import Routine
from ...interpreter.program.legacy import Op, RollForm
from ...interpreter.program.types import TEXT, TRUTH, ListOf, RowOf, Words
from ...interpreter.values.plain import text_of
from .document import series, spoken, term
from .naming import Names

_SUMS = {"+": ("+", 1), "-": ("−", 1), "*": ("×", 2), "/": ("÷", 2), "%": ("modulo", 2)}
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
_TESTS = ("==", "!=", "<", "<=", ">", ">=", "in", "and", "or", "not", "is", "can")
# These run on to the right, so a reader could not tell where they end within something larger.
_OPEN_ENDED = (*_TESTS, "choice", "each", "builtin", "create", "copy")


def _value_text(value: object, type_: object) -> str:
    if type_ == TEXT:
        return f"“{value}”"
    return spoken(text_of(value)) if isinstance(type_, Words) else text_of(value)


class Phrases(ABC):
    """Puts one routine's expressions into words. `cited` gathers the rules that they name."""

    def __init__(self, routine: Routine) -> None:
        self.names = Names(routine)
        self.cited: list[Routine] = []
        # Within a kind, its own fields need no owner: "count × member hp".
        self._within_kind = routine.sort in ("default", "derived")

    def cite(self, routine: Routine) -> str:
        self.cited.append(routine)
        return term(routine.name)

    @abstractmethod
    def test(self, op: Op, holds: bool = True) -> str:
        """A clause that is true when the test is, or with `holds` False, when it is not."""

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
        return _value_text(op.ref, op.type)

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
        if op.ref == "length" and op.args[0].code == "all":
            kind = op.args[0].ref
            return f"the number of {spoken(kind.name)}{' pieces' if kind.parent else 's'}"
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
        return op.span.one_line
