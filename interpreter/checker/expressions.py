"""Checks names, fields, operators and lists."""

from __future__ import annotations

from fractions import Fraction

from ...grammar import limits, nodes
from ...grammar.diagnostics import a, listing
from ..loading.overlay import find
from ..values.dice import Dice, add_dice, make_dice
from ..values.fault import Fault
from ..values.numbers import divide, exact
from . import types
from .constants import typed_number
from .kinds import limited_list
from .program import Op, broken, const
from .scope import Scope, facts_from
from .types import (
    BROKEN,
    DICE,
    NONE,
    NOTHING,
    NUMBER,
    TEXT,
    TRUTH,
    WHOLE,
    ListOf,
    PieceOf,
    RowOf,
    Type,
    Words,
    describe,
    is_number,
)  # fmt: skip

_FOREIGN_VALUES = {"true": "write `yes`", "false": "write `no`", "null": "write `none`"}


class Expressions(Scope):
    def on_Literal(self, node: nodes.Literal, expected: Type | None) -> Op:
        if isinstance(node.value, Fraction):
            return const(*typed_number(exact(node.value)), node.span)
        return const(node.value, NONE if node.value is None else TRUTH, node.span)

    def on_Text(self, node: nodes.Text, expected: Type | None) -> Op:
        parts = [
            const(part, TEXT, node.span) if isinstance(part, str) else self.expression(part)
            for part in node.parts
        ]
        if all(isinstance(part, str) for part in node.parts):
            return const("".join(part.ref for part in parts), TEXT, node.span)
        return Op("text", node.span, TEXT, *parts)

    def on_Dice(self, node: nodes.Dice, expected: Type | None) -> Op:
        count = self.fitted(node.count, NUMBER, "the number of dice")
        sides = self.fitted(node.sides, NUMBER, "the number of sides")
        if BROKEN in (count.type, sides.type):
            return broken(node.span)
        if count.code == sides.code == "const":
            try:
                return const(make_dice(count.ref, sides.ref), DICE, node.span)
            except Fault as fault:
                return self.error(fault.title, node.span, fault.hint)
        return Op("dice", node.span, DICE, count, sides)

    # Names

    def on_Name(self, node: nodes.Name, expected: Type | None) -> Op:
        value = self._value_named(node)
        if isinstance(expected, Words) and not (value and isinstance(value.type, Words)):
            if word := find({word: word for word in expected.words}, node.text):
                return const(word, Words((word,), declared=False), node.span)
        if value := value or self.piece(node.text, node.span, True):
            return value
        if sets := find(self.program.words, node.text):
            word = find({word: word for word in sets[0].words}, node.text)
            return const(word, Words((str(word),), declared=False), node.span)
        return self.piece(node.text, node.span, False) or self._unknown(node, expected)

    def _value_named(self, node: nodes.Name) -> Op | None:
        span, own = node.span, self.variables.get("self")
        if local := self.variables.get(node.text):
            return Op("local", span, local.type, ref=local)
        if (
            own
            and isinstance(own.type, PieceOf)
            and (field := find(own.type.kind.fields, node.text))
        ):
            if field.routine is not self.routine or node.text not in self.program.defines:
                return self.read_field(self.expression(nodes.Name(span, "self")), field, span)
        if node.text.lower() == "battle":
            return Op("battle", span, PieceOf(self.program.battle))
        define = find(self.program.defines, node.text)
        if (define is not None and not define.parameters) or node.text == "usual":
            return self.expression(nodes.Call(span, node, ()))
        if node.text not in self.program.words and (local := find(self.variables, node.text)):
            return Op("local", span, local.type, ref=local)
        return None

    def _unknown(self, node: nodes.Name, expected: Type | None) -> Op:
        name, program = node.text, self.program
        if expected == BROKEN:
            return broken(node.span)
        if isinstance(expected, Words):
            title = f"there is no word `{name}` here"
            self.report.unknown(title, node, [*expected.words, *self.variables])
            return broken(node.span)
        hint = _FOREIGN_VALUES.get(name.lower(), "")
        known = [*self.variables, "battle", *self.piece_names]
        for local in self.variables.values():
            if isinstance(local.type, PieceOf) and name in local.type.kind.fields:
                hint = hint or f"did you mean `{local.name}.{name}`?"
            if isinstance(local.type, PieceOf) and local.name == "self":
                known += local.type.kind.fields
        if name in program.battle.fields:
            hint = hint or f"did you mean `battle.{name}`?"
        if name in program.defines or name in program.tables:
            hint = hint or f"it needs something to work on: `{name}(...)`"
        if hint:
            return self.error(f"`{name}` means nothing here", node.span, hint)
        fallback = 'text goes in quotes: "like this"' if expected == TEXT else ""
        fallback = fallback or f"the names here are {listing(known)}"
        self.report.unknown(
            f"`{name}` means nothing here", node, [*known, *program.words], fallback
        )
        return broken(node.span)

    def on_Attribute(self, node: nodes.Attribute, expected: Type | None) -> Op:
        owner, name = self.expression(node.owner), node.name
        owner = (owner.type == TEXT and self.quoted_piece(owner)) or owner
        type_ = owner.type
        if owner.code == "lookup" and owner.ref.results == [name.text]:
            return owner
        if isinstance(type_, RowOf):
            table = type_.table
            at = find({result: n for n, result in enumerate(table.results)}, name.text)
            if at is not None:
                return Op("column", node.span, table.result_types[at], owner, ref=at)
            self.report.unknown(f"`{table.name}` has no result `{name.text}`", name, table.results)
        elif isinstance(type_, PieceOf):
            return self._field_of(owner, type_, node)
        elif type_ != BROKEN:
            hint = "pick one with `first`, or go through them with `for`" * isinstance(
                type_, ListOf
            )
            self.error(f"{describe(type_)} has no `{name.text}`", name.span, hint)
        return broken(node.span)

    def _field_of(self, owner: Op, type_: PieceOf, node: nodes.Attribute) -> Op:
        kind, name, text = type_.kind, node.name, owner.span.text
        if type_.optional:
            return self.error(
                f"`{text}` may be none", owner.span, f"test it first: `if {text} != none:`"
            )
        if field := find(kind.fields, name.text):
            return self.read_field(owner, field, node.span)
        title = f"{a(kind.name)} has no `{name.text}`"
        if child := next((child for child in kind.family if name.text in child.fields), None):
            hint = f"only {a(child.name)} has; test it first: `if {text} is {child.name}:`"
            return self.error(title, name.span, hint)
        self.report.unknown(title, name, kind.fields)
        return broken(node.span)

    def on_Is(self, node: nodes.Is, expected: Type | None) -> Op:
        value = self.expression(node.value)
        if not isinstance(value.type, PieceOf):
            return self._equality("==", node, value, self.expression(node.name, value.type))
        if not (kind := self.kind_named(node.name)):
            return broken(node.span)
        if not (kind.is_a(value.type.kind) or value.type.kind.is_a(kind)):
            return self.error(f"{describe(value.type)} is never {a(kind.name)}", node.span)
        return Op("is", node.span, TRUTH, value, ref=kind)

    # Lists

    def on_All(self, node: nodes.All, expected: Type | None) -> Op:
        kind = self.kind_named(node.kind)
        return Op("all", node.span, ListOf(PieceOf(kind)), ref=kind) if kind else broken(node.span)

    def selection(self, node: nodes.Selection) -> Op:
        """Leaves the variable, and what the test shows about it, in scope."""
        source = self.expression(node.source)
        item = source.type.item if isinstance(source.type, ListOf) else BROKEN
        if item == BROKEN != source.type:
            hint = f"to count, write `1..{source.span.text}`" * is_number(source.type)
            self.error(f"this must be a list, and it is {describe(source.type)}", source.span, hint)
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
        return Op("selection", node.span, source.type, source, test, *keys, ref=local)

    def on_Each(self, node: nodes.Each, expected: Type | None) -> Op:
        with self.nested():
            selection = self.selection(node.selection)
            self.loops += 1
            item = self.expression(
                node.item, expected.item if isinstance(expected, ListOf) else None
            )
            self.loops -= 1
        return Op("each", node.span, limited_list(item.type, node, self.report), selection, item)

    def ordered(self, op: Op, among: Type | None = None) -> Op:
        """A value as something to sort or compare by. Words go in the order they were declared."""
        type_ = among or op.type
        if isinstance(type_, Words):
            sets = [type_] if type_.declared else self.program.words.get(type_.words[0], [])
            if order := next((it for it in reversed(sets) if types.fits(type_, it)), None):
                return Op("rank", op.span, WHOLE, op, ref=order.words)
        if is_number(type_) or type_ in (BROKEN, TRUTH, TEXT):
            return op
        return self.error(f"{describe(type_)} has no order", op.span, self.repair(op, NUMBER))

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
                return Op(operator, span, TRUTH, *tests)
            case "not":
                return Op("not", span, TRUTH, self.test(operands[0]))
            case "if":
                test, branches = self.test(operands[0]), []
                for operand, holds in zip(operands[1:], (True, False), strict=True):
                    with self.nested(facts_from(test, holds)):
                        branches.append(self.expression(operand, expected))
                wording = {TEXT, Words} == {
                    Words if isinstance(b.type, Words) else b.type for b in branches
                }
                return Op(
                    "choice", span, TEXT if wording else self.common(branches), test, *branches
                )
            case "list":
                wanted = expected.item if isinstance(expected, ListOf) else None
                items = [self.expression(operand, wanted) for operand in operands]
                return Op("list", span, limited_list(self.common(items), node, self.report), *items)
            case "negate":
                value = self.fitted(operands[0], NUMBER, "what follows a minus")
                if value.code == "const" and value.type != BROKEN:
                    return const(-value.ref, value.type, span)
                return Op("negate", span, value.type, value)
            case "index":
                return self._index(node)
            case "..":
                ends = [self.fitted(operand, NUMBER, "each end of a range") for operand in operands]
                return Op("..", span, ListOf(WHOLE), *ends)
            case "in" | "not in":
                test = self._membership(node)
                return test if operator == "in" else Op("not", span, TRUTH, test)
            case "==" | "!=":
                return self._equality(operator, node, *self._pair(*operands))
            case "<" | "<=" | ">" | ">=":
                return self._ordering(node)
        left = self.expression(operands[0], expected if isinstance(expected, ListOf) else None)
        right = self.expression(operands[1], left.type if isinstance(left.type, ListOf) else None)
        return self.arithmetic(operator, node, left, right)

    def common(self, values: list[Op]) -> Type:
        type_: Type = NOTHING
        for value in values:
            joined = types.join(type_, value.type)
            if joined is None:
                title = f"this is {describe(value.type)}, where the others are {describe(type_)}"
                return self.error(title, value.span, self.repair(value, type_)).type
            type_ = joined
        return type_

    def _index(self, node: nodes.Operation) -> Op:
        items = self.expression(node.operands[0])
        position = self.fitted(node.operands[1], WHOLE, "a position in a list")
        if not isinstance(items.type, ListOf) or items.type.item == NOTHING:
            title = f"{describe(items.type)} has no numbered items"
            return items if items.type == BROKEN else self.error(title, items.span)
        if position.code == "const" and position.type == WHOLE and position.ref < 1:
            return self.error("lists are counted from 1", position.span, "use `last` for the end")
        return Op("index", node.span, items.type.item, items, position)

    def _pair(self, left: nodes.Node, right: nodes.Node) -> tuple[Op, Op]:
        """Each side of a comparison helps to say what a name on the other side means."""
        if isinstance(left, nodes.Name) and left.text not in self.variables:
            if left.text in self.program.words or not self._value_named(left):
                second = self.expression(right)
                return self.expression(left, second.type), second
        first = self.expression(left)
        return first, self.expression(right, first.type)

    def _comparable(self, left: Type, right: Type) -> bool:
        if isinstance(left, Words) and isinstance(right, Words):
            if not set(left.words) & set(right.words):
                joint = Words(left.words + right.words)
                sets = (
                    []
                    if left.declared or right.declared
                    else self.program.words.get(left.words[0], [])
                )
                return any(types.fits(joint, words) for words in sets)
        return types.join(left, right) is not None

    def _equality(self, operator: str, node: nodes.Node, left: Op, right: Op) -> Op:
        side = PieceOf(self.program.side)
        if {left.type, right.type} == {side, TEXT}:
            name = self.program.side.fields["name"]
            left, right = (
                self.read_field(op, name, op.span) if op.type == side else op
                for op in (left, right)
            )
        if not self._comparable(left.type, right.type):
            title = f"{describe(left.type)} is never equal to {describe(right.type)}"
            return self.error(
                title, node.span, self.repair(right, left.type) or self.repair(left, right.type)
            )
        return Op(operator, node.span, TRUTH, left, right)

    def _ordering(self, node: nodes.Operation) -> Op:
        pair = self._pair(*node.operands)
        among = types.join(pair[0].type, pair[1].type)
        if isinstance(among, Words):
            return Op(node.operator, node.span, TRUTH, *(self.ordered(op, among) for op in pair))
        what = f"each side of `{node.operator}`"
        return Op(node.operator, node.span, TRUTH, *(self.fit(op, NUMBER, what) for op in pair))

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
        for member in items.args if items.code == "list" else [Op("", items.span, items.type.item)]:
            if not self._comparable(item.type, member.type):
                title = f"{describe(item.type)} is never equal to {describe(member.type)}"
                return self.error(title, member.span, self.repair(member, item.type))
        return Op("in", node.span, TRUTH, item, items)

    def arithmetic(self, operator: str, node: nodes.Node, left: Op, right: Op) -> Op:
        both, span = (left.type, right.type), node.span
        if BROKEN in both:
            return broken(span)
        if operator == "+" and (both == (TEXT, TEXT)):
            return Op("text", span, TEXT, left, right)
        if operator == "+" and isinstance(left.type, ListOf):
            if not isinstance(right.type, ListOf):
                return self.error(
                    "only a list can be joined to a list",
                    right.span,
                    f"write `[{right.span.text}]`",
                )
            return Op("+", span, self.common([left, right]), left, right)
        if DICE in both and all(t == DICE or is_number(t) for t in both):
            if operator == "+" or (operator == "-" and right.type != DICE):
                return self._folded(Op(operator, span, DICE, left, right))
        left, right = (self.fit(op, NUMBER, f"each side of `{operator}`") for op in (left, right))
        if BROKEN in (left.type, right.type):
            return broken(span)
        if operator in "/%" and right.code == "const" and right.ref == 0:
            return self.error("this divides by zero", span)
        whole = left.type == right.type == WHOLE and operator != "/"
        return self._folded(Op(operator, span, WHOLE if whole else NUMBER, left, right))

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
