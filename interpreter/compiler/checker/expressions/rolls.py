"""Checks dice, and rolls of them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from ....values.dice import DIGIT_DICE, digits_fault, make_dice
from ....values.fault import Fault
from ....values.numbers import Number
from ....values.pools import IN_A_POOL, INSTEAD_OF_A_MODIFIER
from ...program import tree, types
from ...program.builtins import Builtin
from ...program.declarations import Local, Sort
from ...program.tables import Table
from ...program.tree import Expression, Node
from ...program.types import BROKEN, DICE, NOTHING, NUMBER, TEXT, WHOLE, Type, is_number
from ...program.walking import walk
from ...sources.layers import edition_at
from ...sources.report import Report
from ..coercion import HOW_TO_WRITE_DICE, fit, fitted
from ..narrowing import is_one_piece
from ..scope import Scope, broken
from .constants import dice_in, number_in
from pennon.grammar import limits, nodes
from pennon.grammar.diagnostics import Code
from pennon.grammar.editions import Edition
from pennon.grammar.matching import find

_SUM_GOES_ON = re.compile(r"\s*[-+*/%]")
_TEST_GOES_ON = re.compile(r"\s*[<>]")


def check_roll(scope: Scope, node: nodes.Roll) -> Expression:
    dice, keep, counting = _rolled(scope, node), _keep(scope, node), _counting(scope, node)
    reroll = _reroll(scope, node.reroll, dice) if node.reroll else None
    scoring = _scoring(scope, node.scoring) if node.scoring else None
    label = _label(scope, node)
    table = _face_table(scope, node.through) if node.through else None
    readings = [it for it in (node.faces, node.through, node.counting, node.scoring) if it]
    if len(readings) > 1:
        hint = "choose `faces`, `through`, `counting` or `scoring`"
        return scope.error(Code.CONFLICT, "a roll is read in only one way", node.span, hint)
    roller = _roller(scope, label, dice)
    return tree.Roll(
        node.span,
        types.ListOf(WHOLE) if node.faces else _type_of_total(dice, table, scoring),
        dice,
        label,
        roller=tree.ReadLocal(node.span, roller.type, roller) if roller else None,
        listed=node.faces,
        keep=keep,
        exploding=node.exploding,
        through=table,
        counting=counting,
        reroll=reroll,
        scoring=scoring,
        edition=scope.report.edition_at(node.span),
    )


def check_pick(scope: Scope, node: nodes.Pick, expected: Type | None) -> Expression:
    items = scope.expression(node.items, types.ListOf(expected) if expected else None)
    label, type_ = _label(scope, node), items.type
    if type_ == types.ListOf(NOTHING):
        title, hint = "there is nothing to pick from", "put the items in the list"
    elif not isinstance(type_, types.ListOf):
        title = f"`pick` needs a list, and this is {types.describe(type_)}"
        hint = "put a list that is worked out in brackets, as in `pick from (1..6)`"
    elif isinstance(type_.item, types.RowOf):
        title, hint = "a whole row has no name", "pick one of the table's keys, and look it up"
    else:
        roller = _roller(scope, label, items)
        whose = tree.ReadLocal(node.span, roller.type, roller) if roller else None
        return tree.Pick(node.span, type_.item, items, label, whose)
    if type_ != BROKEN:
        scope.error(Code.WRONG_TYPE, title, items.span, hint)
    return broken(node.span, items, label)


def _rolled(scope: Scope, node: nodes.Roll) -> Expression:
    dice = scope.expression(node.dice, DICE)
    if number_in(dice) is not None:
        title = "what is rolled must be dice, and this is a number"
        return scope.error(Code.WRONG_TYPE, title, dice.span, HOW_TO_WRITE_DICE)
    dice = fit(scope, dice, DICE, "what is rolled")
    if (node.counting or node.through or node.scoring) and _has_modifier(dice):
        scope.report.refuse(Code.SURPRISING, IN_A_POOL, dice.span, INSTEAD_OF_A_MODIFIER)
    elif node.faces and _has_modifier(dice):
        hint = "take it out; to add it to each die, write `[f + 1 for f in faces 3d6]`"
        scope.report.refuse(Code.NO_EFFECT, "`faces` has no use for a modifier", dice.span, hint)
    return dice


def _keep(scope: Scope, node: nodes.Roll) -> tree.Keep | None:
    if node.keep is None:
        return None
    what = "the number to drop" if node.keep.drops else "the number to keep"
    return tree.Keep(
        node.keep.highest, fitted(scope, node.keep.number, WHOLE, what), node.keep.drops
    )


def _reroll(scope: Scope, node: nodes.Reroll, dice: Expression) -> tree.Reroll:
    relation = tree.Relation(node.relation)
    wanted = WHOLE if relation is tree.Relation.EQUAL else NUMBER
    face = fitted(scope, node.face, wanted, "the face to reroll")
    number, sizes = number_in(face), _known_sizes(dice)
    if number is None:
        return tree.Reroll(relation, face)
    low = 1 if relation is tree.Relation.AT_MOST else number
    high = limits.SIDES if relation is tree.Relation.AT_LEAST else number
    if covered := [sides for sides in sizes or [limits.SIDES] if low <= 1 and high >= sides]:
        title = f"this rerolls every face of {f'a d{covered[0]}' if sizes else 'the dice'}"
        scope.error(Code.BAD_VALUE, title, node.span, "leave at least one face to stand")
    elif high < 1 or (sizes and low > max(sizes)):
        hint = "name a face that the dice can show"
        scope.report.refuse(Code.NO_EFFECT, "this never rerolls anything", node.span, hint)
    return tree.Reroll(relation, face)


def faces_joined_by_or(scope: Scope, node: nodes.Operation) -> Expression | None:
    """`reroll 1 or 2` reads as a roll `or` a number, which is not what is wrong with it."""
    for left, right in pairwise(node.operands):
        rerolls = (it.reroll for it in left.walk() if isinstance(it, nodes.Roll) and it.reroll)
        last = next((it for it in rerolls if it.span.end == left.span.end), None)
        if last and isinstance(right, nodes.Literal) and not isinstance(right.value, bool):
            title = "`reroll` takes one face, or all those beyond it"
            hint = "write `reroll 2 or less`, or `reroll 5 or more`"
            return scope.error(Code.WRONG_TYPE, title, last.span._replace(end=right.span.end), hint)
    return None


def _known_sizes(dice: Expression) -> list[Number]:
    """How many sides each sort of die has; or nothing, if only play can show."""
    if written := dice_in(dice):
        return [sides for count, sides in written.groups if count]
    sides = number_in(dice.sides) if isinstance(dice, tree.MakeDice) else None
    return [] if sides is None else [sides]


def _scoring(scope: Scope, node: nodes.Expression) -> tree.Scoring:
    with scope.nested(), scope.looping():
        scope.variables["face"] = face = Local(
            "face", WHOLE, node.span._replace(end=node.span.start)
        )
        scope.holding_rolls.add(face)
        formula = fitted(scope, node, NUMBER, "what a die scores")
    scope.ended.discard("face")
    if _seems_to_go_on(node):
        title = "it is not clear where the score of each die ends"
        hint = "write `scoring (face - 1)` for each die, or `scoring (face) - 1` for the total"
        scope.report.refuse(Code.SURPRISING, title, node.span, hint)
    return tree.Scoring(face, formula)


def _seems_to_go_on(score: nodes.Expression) -> bool:
    """With no brackets, a score ends at the first operator."""
    text, start, end = score.span.source.text, score.span.start, score.span.end
    if not text[:start].rstrip().lower().endswith("scoring") or text[start] == "(":
        return False
    is_tested = isinstance(score, nodes.Name) and _TEST_GOES_ON.match(text, end)
    return bool(is_tested or _SUM_GOES_ON.match(text, end))


def _counting(scope: Scope, node: nodes.Roll) -> tree.Counting | None:
    if node.counting is None:
        return None
    face = fitted(scope, node.counting.face, NUMBER, "the face to count")
    return tree.Counting(node.counting.or_more, face)


def _label(scope: Scope, node: nodes.Roll | nodes.Pick) -> Expression:
    if node.label:
        return scope.expression(node.label)
    return tree.Constant(node.span, TEXT, scope.routine.name)


def _has_modifier(dice: Expression) -> bool:
    if written := dice_in(dice):
        return bool(written.plus)
    terms = (dice.left, dice.right) if isinstance(dice, tree.Binary) else ()
    return any(is_number(term.type) or _has_modifier(term) for term in terms)


def _type_of_total(dice: Expression, table: Table | None, scoring: tree.Scoring | None) -> Type:
    score = table.type if table else scoring.formula.type if scoring else WHOLE
    return WHOLE if score == WHOLE and _has_whole_modifier(dice) else NUMBER


def _has_whole_modifier(dice: Expression) -> bool:
    """Dice that come from a field or a formula may have any modifier."""
    if written := dice_in(dice):
        return isinstance(written.plus, int)
    match dice:
        case tree.Binary(type=types.DICE):
            return _has_whole_modifier(dice.left) and _has_whole_modifier(dice.right)
        case tree.Choice():
            return _has_whole_modifier(dice.then) and _has_whole_modifier(dice.otherwise)
        case tree.CallBuiltin(builtin=Builtin.TIMES):
            return _has_whole_modifier(dice.arguments[1])
    return dice.type == WHOLE or isinstance(dice, tree.MakeDice)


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
    in_dice = _pieces_among(walk(dice))
    if edition_at(scope.report.stack, dice.span) > Edition.RELEASE_1:  # Not a list's own variable.
        in_dice = [it for it in in_dice if it in scope.variables.values()]
    if len(in_dice) == 1:
        return in_dice[0]
    parameters = scope.routine.parameters
    pieces = [it for it in scope.variables.values() if is_one_piece(it.type)]
    if scope.loops and (looped := [it for it in pieces if it not in parameters]):
        return looped[-1]
    acting = next((it.type for it in parameters if types.holds_pieces(it.type)), None)
    return None if isinstance(acting, types.ListOf) else next(iter(pieces), None)


def _pieces_among(values: Iterable[Node]) -> list[Local]:
    reads = (it for it in values if isinstance(it, tree.ReadLocal))
    return list(dict.fromkeys(read.local for read in reads if is_one_piece(read.type)))


def refuse_digit_dice(report: Report, node: nodes.Node) -> None:
    found = isinstance(node, nodes.Dice) and DIGIT_DICE.match(node.span.text)
    if found and edition_at(report.stack, node.span) > Edition.RELEASE_1:
        fault = digits_fault(found[1])
        report.error(Code.BAD_VALUE, fault.title, node.span, fault.hint)


def check_dice(scope: Scope, node: nodes.Dice) -> Expression:
    if scope.routine.sort is not Sort.FORMULA:  # The prompt has put its dice in plain words.
        refuse_digit_dice(scope.report, node)
    count = fitted(scope, node.count, NUMBER, "the number of dice")
    sides = fitted(scope, node.sides, NUMBER, "the number of sides")
    if BROKEN in (count.type, sides.type):
        return broken(node.span)
    known_count, known_sides = number_in(count), number_in(sides)
    if known_count is None or known_sides is None:
        return tree.MakeDice(node.span, DICE, count, sides)
    try:
        return tree.Constant(node.span, DICE, make_dice(known_count, known_sides))
    except Fault as fault:
        hint = fault.hint or "dice look like `2d6`"
        return scope.error(Code.BAD_VALUE, fault.title, node.span, hint)
