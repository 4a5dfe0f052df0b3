"""Checks values written out, names and fields. What is expected settles what a name means."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ...grammar import nodes
from ...grammar.diagnostics import a, listing, suggest
from ...grammar.matching import find
from ...grammar.source import Span
from ..program.declarations import Field
from ..program.legacy import Op, broken, const, make
from ..program.types import (
    BROKEN,
    DICE,
    NONE,
    NUMBER,
    TEXT,
    TRUTH,
    ListOf,
    PieceOf,
    RowOf,
    Type,
    Words,
    describe,
)
from ..values.dice import make_dice
from ..values.fault import Fault
from ..values.numbers import exact
from .constants import typed_number
from .facts import unnarrowed
from .hints import test_first
from .scope import Scope

_FOREIGN_VALUES = {"true": "write `yes`", "false": "write `no`", "null": "write `none`"}


def _word(word: str, span: Span) -> Op:
    return const(word, Words((word,), declared=False), span)


class Names(Scope):
    def on_Literal(self, node: nodes.Literal, expected: Type | None) -> Op:
        if isinstance(node.value, Fraction):
            return const(*typed_number(exact(node.value)), node.span)
        if node.value is None and isinstance(expected, Words) and "none" in expected.words:
            return _word("none", node.span)
        return const(node.value, NONE if node.value is None else TRUTH, node.span)

    def on_Text(self, node: nodes.Text, expected: Type | None) -> Op:
        parts = [
            const(part, TEXT, node.span) if isinstance(part, str) else self.shown(part)
            for part in node.parts
        ]
        if all(isinstance(part, str) for part in node.parts):
            return const("".join(part.ref for part in parts), TEXT, node.span)
        return make("text", node.span, TEXT, *parts)

    def shown(self, node: nodes.Node) -> Op:
        """A value that is to be put into words."""
        value = unnarrowed(self.expression(node))
        if isinstance(value.type, RowOf):
            return self.error("a whole row cannot be shown", value.span, self.repair(value, TEXT))
        return value

    def on_Dice(self, node: nodes.Dice, expected: Type | None) -> Op:
        count = self.fitted(node.count, NUMBER, "the number of dice")
        sides = self.fitted(node.sides, NUMBER, "the number of sides")
        if BROKEN in (count.type, sides.type):
            return broken(node.span)
        if count.code == sides.code == "const":
            try:
                return const(make_dice(count.ref, sides.ref), DICE, node.span)
            except Fault as fault:
                return self.error(fault.title, node.span, fault.hint or "dice look like `2d6`")
        return make("dice", node.span, DICE, count, sides)

    # Names

    def on_Name(self, node: nodes.Name, expected: Type | None) -> Op:
        name, span = node.text, node.span
        if isinstance(expected, Words) and not self._holds_one_of(name, expected):
            if word := find({word: word for word in expected.words}, name):
                return _word(word, span)
        if value := self._value_named(node) or self.piece(name, span, True):
            return value
        if sets := find(self.program.words, name):
            return _word(find({word: word for word in sets[0].words}, name) or name, span)
        return self.piece(name, span, False) or self._unknown(node, expected)

    def _own_field(self, name: str) -> Field | None:
        """Within a kind, its fields go by their bare names."""
        own = self.variables.get("self")
        if own is None or not isinstance(own.type, PieceOf):
            return None
        fields = own.type.kind.fields
        return fields.get(name) if name in self.program.words else find(fields, name)

    def _holds_one_of(self, name: str, expected: Words) -> bool:
        """Whether a variable or stored field of this name could be meant, in place of the word."""
        local, field = self.variables.get(name), self._own_field(name)
        type_ = local.type if local else field.declared if field else None
        return isinstance(type_, Words) and not set(type_.words).isdisjoint(expected.words)

    def names_a_value(self, name: str) -> bool:
        return bool(name in self.variables or self._own_field(name) or name in self.program.defines)

    def words_among(self, operands: Sequence[nodes.Node]) -> Words | None:
        """Beside a name that can only be a word, a name that could be either is a word too."""
        for node in operands:
            if isinstance(node, nodes.Name) and not self.names_a_value(node.text):
                if sets := self.program.words.get(node.text):
                    words = dict.fromkeys(word for it in sets for word in it.words)
                    return Words(tuple(words), declared=False)
        return None

    def _value_named(self, node: nodes.Name) -> Op | None:
        name, span = node.text, node.span
        if local := self.variables.get(name):
            return make("local", span, local.type, ref=local)
        if field := self._own_field(name):
            if field.routine is not self.routine or name not in self.program.defines:
                return self.read_field(self.expression(nodes.Name(span, "self")), field, span)
        if name.lower() == "battle":
            return make("battle", span, PieceOf(self.program.battle))
        define = find(self.program.defines, name)
        if (define and all(p.default for p in define.parameters)) or name == "usual":
            return self.expression(nodes.Call(span, node, ()))
        if name not in self.program.words and (local := find(self.variables, name)):
            return make("local", span, local.type, ref=local)
        return None

    def _unknown(self, node: nodes.Name, expected: Type | None) -> Op:
        name, title = node.text, f"`{node.text}` means nothing here"
        if expected == BROKEN:
            return broken(node.span)
        if hint := self.found_elsewhere(name):
            return self.error(title, node.span, hint)
        if isinstance(expected, Words):
            kin = [] if expected.declared else self.program.words.get(expected.words[0], [])
            choices = [word for words in (expected, *kin) for word in words.words]
            title, hint = f"there is no word `{name}` here", suggest(name, choices)
            self.report.unknown(title, node, [*choices, *self.variables], hint)
            return broken(node.span)
        known = [*self.variables, "battle", *self.piece_names]
        if (own := self.variables.get("self")) and isinstance(own.type, PieceOf):
            known += own.type.kind.fields
        hint = f"the names here are {listing(known)}"
        if expected in (TEXT, PieceOf(self.program.side)):
            hint = f'text goes in quotes: "{name}"'
        self.report.unknown(title, node, [*known, *self.program.defines, *self.program.words], hint)
        return broken(node.span)

    def found_elsewhere(self, name: str) -> str:
        """A hint for a name that does exist, but not in this place or this form."""
        program = self.program
        if name in self.ended:
            return "it ended with its block; start it with `let` before the block"
        if self.attached_to and name in self.rival_parameters:
            given = listing(it.name for it in self.attached_to.parameters) or "nothing"
            return f"`{self.attached_to.name}` has no `{name}`; it takes {given}"
        for local in self.variables.values():
            if isinstance(local.type, PieceOf) and name in local.type.kind.fields:
                return f"did you mean `{local.name}.{name}`?"
        if name in program.battle.fields:
            return f"did you mean `battle.{name}`?"
        if name in program.defines or name in program.tables:
            return f"it needs something to work on: `{name}(...)`"
        if name == "outcome" and self.routine.sort == "example":
            return "write `expect victory SIDE`, `expect draw` or `expect no outcome`"
        if name in program.kinds:
            return f"it is a kind; `all {name}` lists them"
        return _FOREIGN_VALUES.get(name.lower(), "")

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
                return make("column", node.span, table.result_types[at], owner, ref=at)
            self.report.unknown(f"`{table.name}` has no result `{name.text}`", name, table.results)
        elif isinstance(type_, PieceOf):
            return self._field_of(owner, type_, node)
        elif type_ != BROKEN:
            hint = "only pieces, sides and the battle have fields"
            if isinstance(type_, ListOf):
                hint = "pick one with `first`, count them with `length`, or loop with `for`"
            self.error(f"{describe(type_)} has no `{name.text}`", name.span, hint)
        return broken(node.span)

    def _field_of(self, owner: Op, type_: PieceOf, node: nodes.Attribute) -> Op:
        kind, name = type_.kind, node.name
        if type_.optional:
            self.error(f"`{owner.span.text}` may be none", owner.span, test_first(owner, "!= none"))
        if field := find(kind.fields, name.text):
            read = self.read_field(owner, field, node.span)
            if owner.code == "narrow" and self.routine.sort in ("constraint", "action"):
                return self._without_narrowing(read) or read
            return read
        title = f"{a(kind.name)} has no `{name.text}`"
        if child := next((child for child in kind.family if name.text in child.fields), None):
            hint = f"only {a(child.name)} has; {test_first(owner, f'is {child.name}')}"
            return self.error(title, name.span, hint)
        hint = ""
        if define := self.program.defines.get(name.text):
            hint = f"it is a formula: write `{define.name}({owner.span.text})`"
        elif all(field.built_in for field in kind.fields.values()):
            hint = f"declare it under `kind {kind.name}:`"
        self.report.unknown(title, name, kind.fields, hint)
        return broken(node.span)

    def _without_narrowing(self, read: Op) -> Op | None:
        """A requirement that does not need `u is hero` is still tested when that one fails."""
        owner = unnarrowed(read.args[0])
        assert isinstance(owner.type, PieceOf)
        if owner.type.optional or not (field := owner.type.kind.fields.get(read.ref.name)):
            return None
        wider = self.read_field(owner, field, read.span)
        return wider if wider.type == read.type else None
