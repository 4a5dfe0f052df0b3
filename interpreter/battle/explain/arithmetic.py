"""A sum with its values filled in, written out from the trace. Nothing is worked out again."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import reduce
from typing import assert_never

from ...compiler.program import tree
from ...compiler.program.builtins import Builtin
from ...compiler.program.declarations import Local
from ...compiler.program.tree import Operator, Relation
from ...compiler.program.types import RowOf, is_number
from ...compiler.program.walking import as_written
from ...engine.runtime.trace import Event, Site
from ...values.dice import Roll, called_text
from ...values.numbers import Number, Ratio
from ...values.plain import brief
from .conditions import Shares
from .traces import has_roll, operand, operands, total_of

Sum = tree.Binary | tree.Compare | tree.Negate | tree.CallBuiltin

# Each sign, and how tightly it binds.
_OPERATORS = {
    Operator.ADD: ("+", 1),
    Operator.SUBTRACT: ("−", 1),
    Operator.MULTIPLY: ("×", 2),
    Operator.DIVIDE: ("÷", 2),
    Operator.REMAINDER: ("%", 2),
}
_RELATIONS = {
    Relation.EQUAL: "=",
    Relation.UNEQUAL: "≠",
    Relation.LESS: "<",
    Relation.AT_MOST: "≤",
    Relation.MORE: ">",
    Relation.AT_LEAST: "≥",
}
_TIGHTEST = 3
_FUNCTIONS = (Builtin.MIN, Builtin.MAX, Builtin.FLOOR, Builtin.CEIL, Builtin.ROUND, Builtin.ABS)
_EQUALITIES = (Relation.EQUAL, Relation.UNEQUAL)


def as_sum(event: Event) -> Sum | None:
    """Its site, if that does arithmetic on numbers or compares them."""
    site = event.site
    if not isinstance(site, Sum):
        return None
    if isinstance(site, tree.CallBuiltin) and site.builtin not in _FUNCTIONS:
        return None
    first = site.children[0]
    return (
        site if isinstance(first, tree.Expression) and is_number(as_written(first).type) else None
    )


def is_mismatch(event: Event) -> bool:
    """A test for one special value that found some other: not worth a line."""
    site = event.site
    if not isinstance(site, tree.Compare) or site.relation not in _EQUALITIES:
        return False
    return bool(event.value) != (site.relation is Relation.EQUAL)


@dataclass(frozen=True)
class SumWriter:
    """The `rolled` variables hold what dice gave, and go unnamed.

    A factor of 1 that has no name is left out. If `terse`, so is whatever else made no difference:
    a modifier of 0, or a fixed limit that was not reached. A condition's part is always named.
    """

    shares: Shares
    rolled: Collection[Local] = ()
    terse: bool = False

    def equation(self, event: Event) -> str:
        """Such as `6 × 6 (scale) = 36`; or nothing, if it would say only that 6 is 6."""
        shown = self._shortened(event)
        if shown is None or not self._takes_a_step(shown):
            return ""
        sign = "→" if isinstance(event.value, bool) else "="
        return f"{self._term(shown)} {sign} {brief(total_of(event))}"

    def exact_match(self, event: Event) -> str:
        """`20 = 20 → yes` would read as a success, whatever the rule makes of that value."""
        site = event.site
        if not isinstance(site, tree.Compare) or site.relation not in _EQUALITIES:
            return ""
        left, right = map(self._term, operands(event))
        return f"exactly {left}" if left == right else ""

    def _takes_a_step(self, event: Event) -> bool:
        if isinstance(event.value, Roll):
            return len(self._roll_addends(event)) > 1
        if isinstance(event.site, tree.Negate):
            inner = self._shortened(operand(event, event.site.operand))
            return inner is not None and (self._takes_a_step(inner) or bool(self._name(inner)))
        return as_sum(event) is not None

    def _term(self, event: Event | None, binding: int = 0) -> str:
        if (event := self._shortened(event)) is None:
            return "…"
        if (site := as_sum(event)) is None:
            first, *more = self._addends(event)
            text = reduce(_plus, more, first)
            return f"({text})" if more and binding > 1 else text
        parts = operands(event)
        match site:
            case tree.CallBuiltin():
                return f"{site.builtin}({', '.join(map(self._term, parts))})"
            case tree.Negate():
                return "−" + self._term(parts[0], _TIGHTEST)
            case tree.Compare():
                sign, own = _RELATIONS[site.relation], 0
            case tree.Binary():
                sign, own = _OPERATORS[site.operator]
            case _:
                assert_never(site)
        if sign == "+" and not _is_remainder(parts[1]):
            # Only a sum that its author bracketed keeps its brackets here.
            right = self._shortened(parts[1])
            tightness = own + 1 if right and as_sum(right) else own
            text = _plus(self._term(parts[0], own), self._term(right, tightness))
        else:
            text = f"{self._term(parts[0], own)} {sign} {self._term(parts[1], own + 1)}"
        return f"({text})" if own < binding else text

    def _addends(self, event: Event) -> list[str]:
        """A value, less what conditions add to it; and then what each adds."""
        if isinstance(event.value, Roll):
            return self._roll_addends(event)
        value, parts = total_of(event), self.shares.of(event)
        added = {name: amount for name, amount in parts.items() if amount}
        mixed_in = [f"with {name}" for name, amount in parts.items() if amount is None]
        note = ", ".join(filter(None, (self._name(event), *mixed_in)))
        if not (added and isinstance(value, int | Ratio)):
            return [_named(value, note)]
        own = value - sum(added.values())
        shown = [_named(own, note)] if own or mixed_in or not self.terse else []
        return [*shown, *(_named(amount, name) for name, amount in added.items())]

    def _roll_addends(self, event: Event) -> list[str]:
        site, roll = event.site, event.value
        if not isinstance(site, tree.Roll):
            return [roll.picked.name]
        parts = self.shares.of(operand(event, site.dice))
        added: dict[str, Number] = {name: amount for name, amount in parts.items() if amount}
        amounts = {"": roll.dice.plus - sum(added.values()), **added, "one-off": roll.modifier}
        return [called_text(roll.value), *(_named(n, name) for name, n in amounts.items() if n)]

    def _name(self, event: Event) -> str:
        return "" if self._is_rolled(event) else _name_of(event.site)

    def _is_rolled(self, event: Event) -> bool:
        return isinstance(event.site, tree.ReadLocal) and event.site.local in self.rolled

    def _shortened(self, event: Event | None) -> Event | None:
        """The part of it that is worth showing: of a choice, the side that was chosen."""
        while event:
            site = event.site
            if isinstance(site, tree.Choice) and (test := operand(event, site.test)):
                event = operand(event, site.then if test.value else site.otherwise)
            elif kept := self._only_operand_that_counts(event):
                event = kept
            else:
                break
        return event

    def _only_operand_that_counts(self, event: Event) -> Event | None:
        site = as_sum(event)
        if not isinstance(site, tree.Binary | tree.CallBuiltin) or len(site.children) != 2:
            return None
        left, right = operands(event)
        if left is None or right is None:
            return None
        for kept, other in ((left, right), (right, left)):
            if has_roll(other) or self._is_rolled(other) or self.shares.of(other):
                continue
            if isinstance(site, tree.CallBuiltin):
                is_fixed = isinstance(other.site, tree.Constant)
                idle = self.terse and is_fixed and total_of(kept) == event.value
            else:
                idle = self._changes_nothing(site.operator, other, other is right)
            if idle:
                return kept
        return None

    def _changes_nothing(self, operator: Operator, event: Event, on_right: bool) -> bool:
        if operator is Operator.ADD or (operator is Operator.SUBTRACT and on_right):
            return self.terse and total_of(event) == 0
        if operator is Operator.MULTIPLY or (operator is Operator.DIVIDE and on_right):
            shown = self._shortened(event) or event
            return event.value == 1 and not as_sum(shown) and not self._name(shown)
        return False


def _is_remainder(event: Event | None) -> bool:
    site = event.site if event else None
    return isinstance(site, tree.Binary) and site.operator is Operator.REMAINDER


def _named(value: object, name: str) -> str:
    return f"{brief(value)} ({name})" if name else brief(value)


def _plus(left: str, right: str) -> str:
    return f"{left} − {right[1:]}" if right.startswith("-") else f"{left} + {right}"


def _name_of(site: Site) -> str:
    """What goes in brackets after a value, to say where it came from."""
    match site:
        case tree.ReadLocal():
            return site.local.name
        case tree.ReadField() | tree.ReadDerived() | tree.ReadMember() | tree.OldValue():
            return site.field.name
        case tree.Lookup():
            return site.table.name
        case tree.ReadColumn():
            assert isinstance(site.row.type, RowOf)
            return site.row.type.table.results[site.position]
        case tree.Call():
            return "usual" if site.usual else site.routine.name
    return ""
