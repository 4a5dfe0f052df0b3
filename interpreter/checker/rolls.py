"""Checks rolls."""

from collections.abc import Iterable

from ...grammar import nodes
from ...grammar.diagnostics import Code
from ...grammar.matching import find
from ..program import tree
from ..program.declarations import Local
from ..program.tables import Table
from ..program.tree import Expression, Node
from ..program.types import (
    BROKEN,
    DICE,
    NOTHING,
    NUMBER,
    TEXT,
    WHOLE,
    ListOf,
    Type,
    holds_pieces,
    is_number,
)
from ..program.walking import walk
from .constants import dice_in, number_in
from .facts import is_one_piece
from .fitting import fit, fitted
from .hints import HOW_TO_WRITE_DICE
from .scope import Scope


def check_roll(scope: Scope, node: nodes.Roll) -> Expression:
    dice, keep, counting = _rolled(scope, node), _keep(scope, node), _counting(scope, node)
    label = _label(scope, node)
    table = _face_table(scope, node.through) if node.through else None
    readings = [it for it in (node.faces, node.through, node.counting) if it]
    if len(readings) > 1:
        hint = "choose `faces`, `through` or `counting`"
        return scope.error(Code.CONFLICT, "a roll is read in only one way", node.span, hint)
    roller = _roller(scope, label, dice)
    return tree.Roll(
        node.span,
        ListOf(WHOLE) if node.faces else _type_of_total(dice, table),
        dice,
        label,
        roller=tree.ReadLocal(node.span, roller.type, roller) if roller else None,
        listed=node.faces,
        keep=keep,
        exploding=node.exploding,
        through=table,
        counting=counting,
    )


def _rolled(scope: Scope, node: nodes.Roll) -> Expression:
    dice = scope.expression(node.dice, DICE)
    if number_in(dice) is not None:
        title = "what is rolled must be dice, and this is a number"
        return scope.error(Code.WRONG_TYPE, title, dice.span, HOW_TO_WRITE_DICE)
    dice = fit(scope, dice, DICE, "what is rolled")
    if (node.counting or node.through) and _has_modifier(dice):
        title = "this modifier is added to the count, and not to each die"
        hint = "to help each die, change the face to count; else add it after the roll"
        scope.report.warn(Code.SURPRISING, title, dice.span, hint)
    return dice


def _keep(scope: Scope, node: nodes.Roll) -> tree.Keep | None:
    if node.keep is None:
        return None
    number = fitted(scope, node.keep.number, WHOLE, "the number to keep")
    return tree.Keep(node.keep.highest, number)


def _counting(scope: Scope, node: nodes.Roll) -> tree.Counting | None:
    if node.counting is None:
        return None
    face = fitted(scope, node.counting.face, NUMBER, "the face to count")
    return tree.Counting(node.counting.or_more, face)


def _label(scope: Scope, node: nodes.Roll) -> Expression:
    if node.label:
        return scope.expression(node.label)
    return tree.Constant(node.span, TEXT, scope.routine.name)


def _has_modifier(dice: Expression) -> bool:
    if written := dice_in(dice):
        return bool(written.plus)
    return isinstance(dice, tree.Binary) and any(
        is_number(term.type) for term in (dice.left, dice.right)
    )


def _type_of_total(dice: Expression, table: Table | None) -> Type:
    written = dice_in(dice)
    whole = isinstance(written.plus, int) if written else isinstance(dice, tree.MakeDice)
    return WHOLE if whole and (table is None or table.type == WHOLE) else NUMBER


def _face_table(scope: Scope, name: nodes.Name) -> Table | None:
    table = find(scope.program.tables, name.text)
    if table is None:
        title, hint = f"there is no table `{name.text}`", "declare it with `table`"
        scope.report.unknown(title, name, scope.program.tables, hint)
        return None
    scope.mention(name, table)
    columns = (*table.key_types, table.type)
    if len(table.keys) != 1 or not all(is_number(it) or it in (BROKEN, NOTHING) for it in columns):
        title = "dice go through a table from one number to one number"
        hint = f"to look up the total, write `{table.name}(roll ...)`"
        scope.error(Code.WRONG_TYPE, title, name.span, hint)
    return table


def _roller(scope: Scope, label: Expression, dice: Expression) -> Local | None:
    """Whose roll this is, for the prompt to say.

    It is a piece that the label names, or the only one that the dice depend on; failing those,
    the nearest loop's piece, or the first in sight.
    """
    if isinstance(label, tree.JoinText) and (in_label := _pieces_among(label.parts)):
        return in_label[0]
    if len(in_dice := _pieces_among(walk(dice))) == 1:
        return in_dice[0]
    parameters = scope.routine.parameters
    pieces = [it for it in scope.variables.values() if is_one_piece(it.type)]
    if scope.loops and (looped := [it for it in pieces if it not in parameters]):
        return looped[-1]
    acting = next((it.type for it in parameters if holds_pieces(it.type)), None)
    return None if isinstance(acting, ListOf) else next(iter(pieces), None)


def _pieces_among(values: Iterable[Node]) -> list[Local]:
    reads = (it for it in values if isinstance(it, tree.ReadLocal))
    return list(dict.fromkeys(read.local for read in reads if is_one_piece(read.type)))
