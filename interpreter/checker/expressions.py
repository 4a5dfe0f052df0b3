"""Checks operators and lists."""

from __future__ import annotations

from ...grammar import limits, nodes
from ...grammar.diagnostics import a, listing
from ..program import types
from ..program.legacy import Op, broken, const, make
from ..program.types import (
    BROKEN,
    DICE,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    WHOLE,
    ListOf,
    PieceOf,
    Type,
    Words,
    describe,
    is_number,
)
from ..values.dice import Dice, add_dice
from ..values.fault import Fault
from ..values.numbers import divide
from .constants import typed_number
from .facts import facts_from, unnarrowed
from .kinds import limited_list
from .names import Names
from .scope import as_dice

EMPTY_LIST = "say what it will hold, as in `let found: list of number = []`"


class Expressions(Names):
    # Lists

    def on_All(self, node: nodes.All, expected: Type | None) -> Op:
        kind = self.kind_named(node.kind)
        return (
            make("all", node.span, ListOf(PieceOf(kind)), ref=kind) if kind else broken(node.span)
        )

    def selection(self, node: nodes.Selection) -> Op:
        """Leaves the variable, and what the test shows about it, in scope."""
        source = self.expression(node.source)
        item = source.type.item if isinstance(source.type, ListOf) else BROKEN
        if item == BROKEN != source.type:
            hint = f"to count, write `1..{source.span.text}`" if is_number(source.type) else ""
            self.error(f"this must be a list, and it is {describe(source.type)}", source.span, hint)
        if item == NOTHING:
            self.error("this list is always empty", source.span, EMPTY_LIST)
        if self.loops >= limits.NESTED_LOOPS:
            self.error(
                f"this is past the limit of {limits.NESTED_LOOPS} loops within loops", node.span
            )
        local = self.declare(node.variable, BROKEN if item == NOTHING else item)
        self.loops += 1
        test = self.test(node.condition) if node.condition else const(True, TRUTH, node.span)
        self.facts.update(facts_from(test, True))
        keys = [self.ordered(self.expression(key)) for key in node.order]
        self.loops -= 1
        return make("selection", node.span, source.type, source, test, *keys, ref=local)

    def on_Each(self, node: nodes.Each, expected: Type | None) -> Op:
        with self.nested():
            selection = self.selection(node.selection)
            self.loops += 1
            item = self.expression(
                node.item, expected.item if isinstance(expected, ListOf) else None
            )
            self.loops -= 1
        return make("each", node.span, limited_list(item.type, node, self.report), selection, item)

    def ordered(self, op: Op, among: Type | None = None) -> Op:
        """A value as something to sort or compare by. Words go in the order they were declared."""
        type_ = among or op.type
        if isinstance(type_, Words):
            sets = [type_] if type_.declared else self.program.words.get(type_.words[0], [])
            if order := next((it for it in reversed(sets) if types.fits(type_, it)), None):
                return make("rank", op.span, WHOLE, op, ref=order.words)
        if is_number(type_) or type_ in (BROKEN, TRUTH, TEXT):
            return op
        hint = self.repair(op, NUMBER) or "use numbers, text, or the words of one set"
        return self.error(f"{describe(type_)} has no order", op.span, hint)

    # Operators

    def test(self, node: nodes.Node) -> Op:
        return self.fitted(node, TRUTH, "a condition")

    def on_Operation(self, node: nodes.Operation, expected: Type | None) -> Op:
        operator, operands, span = node.operator, node.operands, node.span
        match operator:
            case "and" | "or":
                tests = []
                with self.nested():
                    for operand in operands:
                        tests.append(self.test(operand))
                        self.facts.update(facts_from(tests[-1], operator == "and"))
                return make(operator, span, TRUTH, *tests)
            case "not":
                return make("not", span, TRUTH, self.test(operands[0]))
            case "if":
                return self._choice(node, expected)
            case "list":
                wanted = expected.item if isinstance(expected, ListOf) else None
                wanted = wanted or self.words_among(operands)
                items = [self.expression(operand, wanted) for operand in operands]
                if isinstance(wanted, PieceOf) and wanted.kind is self.program.side:
                    items = [self.fit(op, wanted, "") if op.type == TEXT else op for op in items]
                return make(
                    "list", span, limited_list(self.common(items), node, self.report), *items
                )
            case "negate":
                value = self.fitted(operands[0], NUMBER, "what follows a minus")
                if value.code == "const" and value.type != BROKEN:
                    return const(-value.ref, value.type, span)
                return make("negate", span, value.type, value)
            case "index":
                return self._index(node)
            case "..":
                ends = [self.fitted(operand, NUMBER, "each end of a range") for operand in operands]
                return make("..", span, ListOf(WHOLE), *ends)
            case "in" | "not in":
                test = self._membership(node)
                return test if operator == "in" else make("not", span, TRUTH, test)
            case "==" | "!=":
                return self._equality(operator, node, *self._pair(*operands))
            case "<" | "<=" | ">" | ">=":
                return self._ordering(node)
        left = self.expression(operands[0], expected if isinstance(expected, ListOf) else None)
        right = self.expression(operands[1], left.type if isinstance(left.type, ListOf) else None)
        return self.arithmetic(operator, node, left, right)

    def _choice(self, node: nodes.Operation, expected: Type | None) -> Op:
        test, options = self.test(node.operands[0]), node.operands[1:]
        expected = (
            expected if isinstance(expected, Words) else self.words_among(options) or expected
        )
        branches = []
        for option, holds in zip(options, (True, False), strict=True):
            with self.nested(facts_from(test, holds)):
                branches.append(self.expression(option, expected))
        if any(it.type == DICE for it in branches):
            branches = [as_dice(it) for it in branches]
        sorts = {Words if isinstance(it.type, Words) else it.type for it in branches}
        type_ = TEXT if sorts == {TEXT, Words} else self.common(branches)
        return make("choice", node.span, type_, test, *branches)

    def common(self, values: list[Op]) -> Type:
        type_: Type = NOTHING
        for value in values:
            joined = types.join(type_, value.type)
            if joined is None:
                title = f"this is {describe(value.type)}, where the others are {describe(type_)}"
                hint = self.repair(value, type_) or "they must all be one sort of value"
                return self.error(title, value.span, hint).type
            type_ = joined
        return type_

    def _index(self, node: nodes.Operation) -> Op:
        items = self.expression(node.operands[0])
        position = self.fitted(node.operands[1], WHOLE, "a position in a list")
        if not isinstance(items.type, ListOf) or items.type.item == NOTHING:
            title = f"{describe(items.type)} has no numbered items"
            return items if items.type == BROKEN else self.error(title, items.span)
        if position.code == "const" and position.type == WHOLE and position.ref < 1:
            self.warn("lists are counted from 1", position.span, "use `first` or `last`")
        return make("index", node.span, items.type.item, items, position)

    def _pair(self, left: nodes.Node, right: nodes.Node) -> tuple[Op, Op]:
        """Each side of a comparison helps to say what a name on the other side means."""
        if self._needs_context(left, right):
            second = self.expression(right)
            return self.expression(left, second.type), second
        first = self.expression(left)
        return first, self.expression(right, first.type)

    def _needs_context(self, node: nodes.Node, other: nodes.Node) -> bool:
        if not isinstance(node, nodes.Name):
            return isinstance(node, nodes.Literal) and node.value is None
        beside_a_word = isinstance(other, nodes.Name) and other.text in self.program.words
        return not self.names_a_value(node.text) or (
            node.text in self.program.words and not beside_a_word
        )

    def _comparable(self, left: Type, right: Type) -> bool:
        if isinstance(left, Words) and isinstance(right, Words):
            if not set(left.words).isdisjoint(right.words):
                return True
            joint, sets = Words(left.words + right.words), self.program.words.get(left.words[0], [])
            loose = not (left.declared or right.declared)
            return loose and any(types.fits(joint, words) for words in sets)
        return types.join(left, right) is not None

    def _equality(self, operator: str, node: nodes.Node, left: Op, right: Op) -> Op:
        side = PieceOf(self.program.side)
        if {left.type, right.type} != {side, TEXT}:
            left, right = unnarrowed(left), unnarrowed(right)
        if {left.type, right.type} == {side, TEXT}:
            name = self.program.side.fields["name"]
            left, right = (
                self.read_field(op, name, op.span) if op.type == side else op
                for op in (left, right)
            )
        if not self._comparable(left.type, right.type):
            title = f"{describe(left.type)} is never equal to {describe(right.type)}"
            hint = self.repair(right, left.type) or self.repair(left, right.type)
            return self.error(title, node.span, hint or "compare two values of one sort")
        return make(operator, node.span, TRUTH, left, right)

    def on_Is(self, node: nodes.Is, expected: Type | None) -> Op:
        value = unnarrowed(self.expression(node.value))
        compared = node.name.text in self.variables and node.name.text not in self.program.kinds
        if compared or not isinstance(value.type, PieceOf):
            return self._equality("==", node, value, self.expression(node.name, value.type))
        if not (kind := self.kind_named(node.name)):
            return broken(node.span)
        if not (kind.is_a(value.type.kind) or value.type.kind.is_a(kind)):
            hint = f"it can be {listing((it.name for it in value.type.kind.family), 'or')}"
            return self.error(f"{describe(value.type)} is never {a(kind.name)}", node.span, hint)
        return make("is", node.span, TRUTH, value, ref=kind)

    def _ordering(self, node: nodes.Operation) -> Op:
        pair = self._pair(*node.operands)
        among = types.join(pair[0].type, pair[1].type)
        if isinstance(among, Words):
            if not self._comparable(pair[0].type, pair[1].type):
                return self._equality(node.operator, node, *pair)
            first = self.ordered(pair[0], among)
            if first.type == BROKEN:
                return first
            return make(node.operator, node.span, TRUTH, first, self.ordered(pair[1], among))
        if among in (BROKEN, TEXT):
            return make(node.operator, node.span, TRUTH, *pair)
        what = f"each side of `{node.operator}`"
        return make(node.operator, node.span, TRUTH, *(self.fit(op, NUMBER, what) for op in pair))

    def _membership(self, node: nodes.Operation) -> Op:
        left, right = node.operands
        if isinstance(left, nodes.Name) and not isinstance(right, nodes.Operation):
            items = self.expression(right)
            item = self.expression(
                left, items.type.item if isinstance(items.type, ListOf) else None
            )
        else:
            item = self.expression(left)
            items = self.expression(right, ListOf(item.type))
        if not isinstance(items.type, ListOf):
            title = f"`in` needs a list, and this is {describe(items.type)}"
            return items if items.type == BROKEN else self.error(title, items.span)
        for member in (
            items.args if items.code == "list" else [make("", items.span, items.type.item)]
        ):
            if not self._comparable(item.type, member.type):
                title = f"{describe(item.type)} is never equal to {describe(member.type)}"
                return self.error(title, member.span, self.repair(member, item.type))
        return make("in", node.span, TRUTH, unnarrowed(item), items)

    def arithmetic(self, operator: str, node: nodes.Node, left: Op, right: Op) -> Op:
        both, span = (left.type, right.type), node.span
        if BROKEN in both:
            return broken(span, left, right)
        if operator == "+" and both == (TEXT, TEXT):
            return make("text", span, TEXT, left, right)
        if operator == "+" and TEXT in both and not isinstance(left.type, ListOf):
            other = right if left.type == TEXT else left
            hint = f'put it inside the text, in braces: "... {{{other.span.text}}}"'
            return self.error(f"{describe(other.type)} cannot be joined to text", other.span, hint)
        if operator == "-" and isinstance(left.type, ListOf):
            hint = "write `remove ITEM from LIST`, or pick with `[x for x in ... where ...]`"
            return self.error("nothing can be subtracted from a list", span, hint)
        if operator == "+" and isinstance(left.type, ListOf):
            if not isinstance(right.type, ListOf):
                return self.error(
                    "only a list can be joined to a list",
                    right.span,
                    f"write `[{right.span.text}]`",
                )
            return make("+", span, self.common([left, right]), left, right)
        if DICE in both and all(t == DICE or is_number(t) for t in both):
            if operator == "+" or (operator == "-" and right.type != DICE):
                return self._folded(make(operator, span, DICE, left, right))
        left, right = (self.fit(op, NUMBER, f"each side of `{operator}`") for op in (left, right))
        if BROKEN in (left.type, right.type):
            return broken(span, left, right)
        if operator in "/%" and right.code == "const" and right.ref == 0:
            self.warn("this divides by zero", span, "a command that reaches it will fail")
            return make(operator, span, NUMBER, left, right)
        whole = left.type == right.type == WHOLE and operator != "/"
        return self._folded(make(operator, span, WHOLE if whole else NUMBER, left, right))

    def _folded(self, op: Op) -> Op:
        """`1d6 + 1` and `1/3` are single values to a reader, so they are made so here."""
        left, right = op.args
        try:
            if left.code == right.code == "const" and op.type == DICE:
                dice: Dice = add_dice(left.ref, right.ref if op.code == "+" else -right.ref)
                return const(dice, DICE, op.span)
            if (
                left.code == right.code == "const"
                and op.code == "/"
                and left.type == right.type == WHOLE
            ):
                return const(*typed_number(divide(left.ref, right.ref)), op.span)
        except Fault as fault:
            return self.error(fault.title, op.span, fault.hint)
        return op
