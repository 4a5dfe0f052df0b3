"""Tests in English, and the lists that are picked out by tests."""

from __future__ import annotations

from collections.abc import Sequence

from ...grammar.diagnostics import a
from ...interpreter.explain.arithmetic import unwrapped
from ...interpreter.program.legacy import Op
from ...interpreter.program.types import NONE, PieceOf, Words
from .document import series, spoken, term
from .phrases import Phrases

_COMPARISONS = {
    "==": ("is", "is not"),
    "!=": ("is not", "is"),
    "<": ("is less than", "is at least"),
    "<=": ("is at most", "is more than"),
    ">": ("is more than", "is at most"),
    ">=": ("is at least", "is less than"),
    "in": ("is among", "is not among"),
}
# English says "the unit is broken", but not "the unit is mail".
_STATES = ("status", "state", "condition")


class Conditions(Phrases):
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
            order = [self._order(unwrapped(key)) for key in keys]
        phrase += f" {series(clauses)}" if clauses else ""
        return phrase + (f" ({', then '.join(order)})" if order else "")

    def _order(self, key: Op) -> str:
        end, key = ("highest", key.args[0]) if key.code == "negate" else ("lowest", key)
        return f"{end} {self.closed(key, 3).removeprefix('its ').removeprefix('the ')} first"

    def _each(self, op: Op) -> str:
        selection, item = op.args[0], unwrapped(op.args[1])
        with self.names.looping(selection.ref):
            every = self.selection(selection, "every")
            if item.code == "local" and item.ref is selection.ref:
                return every
            return f"{self.closed(item)}, for {every}"

    # Tests

    def test(self, op: Op, holds: bool = True) -> str:
        op = unwrapped(op)
        is_ = "is" if holds else "is not"
        match op.code:
            case "not":
                return self.test(op.args[0], not holds)
            case "and" | "or":
                word = "and" if (op.code == "and") == holds else "or"
                *most, last = (self._joined_test(it, holds) for it in op.args)
                # A comma tells this "and" from any within the clauses.
                comma = "," if any(" and " in it for it in (*most, last)) else ""
                return f"{', '.join(most)}{comma} {word} {last}"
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
            ours, theirs = _fields_of_one(left), _fields_of_one(right)
            if ours and theirs and ours[1] == theirs[1] and not self.names.subject:
                have = "have" if verb == "is" else "do not have"
                both = series(map(self.closed, (ours[0], theirs[0])))
                return f"{both} {have} the same {series(map(term, ours[1]))}"
            if right.code == "list" and not right.args:
                return f"{self.closed(left)} {verb} empty"
            if right.type == NONE and left.code == "local":
                return f"{self.closed(left)} {'does not exist' if verb == 'is' else 'exists'}"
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


def _fields_of_one(op: Op) -> tuple[Op, list[str]] | None:
    """The owner and the names, if it is a field, or a list of fields of the same variable."""
    reads = [unwrapped(it) for it in op.args] if op.code == "list" else [op]
    if not reads or any(it.code not in ("field", "derived") for it in reads):
        return None
    owners = [unwrapped(it.args[0]) for it in reads]
    if any(it.code != "local" or it.ref is not owners[0].ref for it in owners):
        return None
    return owners[0], [it.ref.name for it in reads]
