"""Checks rolls, and the making of pieces."""

from __future__ import annotations

from collections.abc import Iterable

from ...grammar import nodes
from ...grammar.diagnostics import a, listing
from ...grammar.matching import find
from ..program.declarations import Local
from ..program.legacy import Op, RollForm, const, make
from ..program.tables import Table
from ..program.types import (
    BROKEN,
    DICE,
    NONE,
    NOTHING,
    NUMBER,
    TEXT,
    WHOLE,
    ListOf,
    PieceOf,
    Type,
    holds_pieces,
    is_number,
)
from .calls import Calls


def _has_modifier(dice: Op) -> bool:
    if dice.code == "const":
        return dice.type == DICE and bool(dice.ref.plus)
    return dice.code in ("+", "-") and any(is_number(it.type) for it in dice.args)


def _is_one_piece(type_: Type) -> bool:
    return isinstance(type_, PieceOf) and not type_.optional


def _pieces_among(ops: Iterable[Op]) -> list[Local]:
    return list(
        dict.fromkeys(op.ref for op in ops if op.code == "local" and _is_one_piece(op.type))
    )


class Rolls(Calls):
    def on_Roll(self, node: nodes.Roll, expected: Type | None) -> Op:
        dice, absent = self._rolled(node), const(None, NONE, node.span)
        keep = self.fitted(node.keep[1], WHOLE, "the number to keep") if node.keep else absent
        threshold = (
            self.fitted(node.counting[1], NUMBER, "the face to count") if node.counting else absent
        )
        label = (
            self.expression(node.label) if node.label else const(self.routine.name, TEXT, node.span)
        )
        table = self._face_table(node.through) if node.through else None
        if sum(map(bool, (node.faces, node.through, node.counting))) > 1:
            return self.error(
                "a roll is read in only one way",
                node.span,
                "choose `faces`, `through` or `counting`",
            )
        form = RollForm(
            node.faces, node.keep[0] if node.keep else "", node.exploding, table,
            node.counting[0] if node.counting else "",
        )  # fmt: skip
        whole = dice.code == "dice" or (
            dice.code == "const" and dice.type == DICE and isinstance(dice.ref.plus, int)
        )
        type_: Type = WHOLE if whole and (table is None or table.type == WHOLE) else NUMBER
        type_ = ListOf(WHOLE) if node.faces else type_
        roller = self._roller(label, dice)
        who = make("local", node.span, roller.type, ref=roller) if roller else absent
        return make("roll", node.span, type_, dice, keep, threshold, label, who, ref=form)

    def _rolled(self, node: nodes.Roll) -> Op:
        dice = self.expression(node.dice, DICE)
        if dice.code == "const" and is_number(dice.type):
            hint = "dice are written `2d6`, or `(n)d6` for n of them"
            return self.error("what is rolled must be dice, and this is a number", dice.span, hint)
        dice = self.fit(dice, DICE, "what is rolled")
        if (node.counting or node.through) and _has_modifier(dice):
            hint = "to help each die, change the face to count; else add it after the roll"
            self.warn("this modifier is added to the count, and not to each die", dice.span, hint)
        return dice

    def _roller(self, label: Op, dice: Op) -> Local | None:
        """Whose roll this is, for the prompt to say.

        It is a piece that the label names, or the only one that the dice depend on; failing those,
        the nearest loop's piece, or the first in sight.
        """
        in_label = _pieces_among(label.args if label.code == "text" else ())
        in_dice = _pieces_among(dice.walk())
        if in_label or len(in_dice) == 1:
            return (in_label or in_dice)[0]
        pieces = [it for it in self.variables.values() if _is_one_piece(it.type)]
        if looped := [it for it in pieces if self.loops and it not in self.routine.parameters]:
            return looped[-1]
        acting = next((it.type for it in self.routine.parameters if holds_pieces(it.type)), None)
        return None if isinstance(acting, ListOf) else next(iter(pieces), None)

    def _face_table(self, name: nodes.Name) -> Table | None:
        table = find(self.program.tables, name.text)
        if table is None:
            title, hint = f"there is no table `{name.text}`", "declare it with `table`"
            self.report.unknown(title, name, self.program.tables, hint)
        elif len(table.keys) != 1 or not all(
            is_number(t) or t in (BROKEN, NOTHING) for t in (*table.key_types, table.type)
        ):
            hint = f"to look up the total, write `{table.name}(roll ...)`"
            self.error("dice go through a table from one number to one number", name.span, hint)
        return table

    # New pieces

    def on_Copy(self, node: nodes.Copy, expected: Type | None) -> Op:
        self.may_change("make a piece", node.span)
        original = self.fitted(node.original, PieceOf(self.program.piece), "what is copied")
        return make(
            "copy", node.span, original.type, original, self.fitted(node.name, TEXT, "a name")
        )

    def on_Create(self, node: nodes.Create, expected: Type | None) -> Op:
        self.may_change("make a piece", node.span)
        call = node.call
        if not (kind := self.kind_named(call.name)):
            return self.unchecked(call)
        if kind.name not in self.program.playable_kinds:
            hint = f"the kinds of piece are {listing(self.program.playable_kinds)}"
            return self.error(f"there can be no new {kind.name}", call.name.span, hint)
        stored = {field.name: field for field in kind.stored}
        given: dict[str, Op] = {}
        for argument in call.arguments:
            field = find(kind.fields, argument.name.text) if argument.name else None
            if argument.name is None:
                self.error("say which field this is for", argument.span, "as in `count: 10`")
            elif field is None:
                self.report.unknown(
                    f"{a(kind.name)} has no `{argument.name.text}`", argument.name, stored
                )
            elif field.name not in stored or field.name in given:
                why = "is given twice" if field.name in given else "cannot be given"
                self.error(f"`{field.name}` {why}", argument.name.span)
            else:
                given[field.name] = self.fitted(argument.value, field.declared, f"`{field.name}`")
        missing = [
            name for name, field in stored.items() if name not in given and not field.routine
        ]
        if missing and len(given) == len(call.arguments):
            hint = f"there is no default, so add `{missing[0]}: ...`"
            self.error(f"{a(kind.name)} needs {listing(missing)}", call.span, hint)
        name = self.fitted(node.name, TEXT, "a name")
        return make(
            "create", node.span, PieceOf(kind), name, *given.values(), ref=(kind, tuple(given))
        )
