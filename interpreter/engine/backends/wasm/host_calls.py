"""What the module may ask of Python, which is all that it can reach: pure functions of values."""

from typing import Any, assert_never

from ....compiler.program import tree
from ....compiler.program.declarations import Kind
from ....compiler.program.types import Type
from ....values.conditions import Alteration, Modification, Modifier, wearing_off
from ....values.dice import Dice, add_dice, average, make_dice, repeat_dice
from ....values.plain import joined_text
from ...runtime.checks import fit, suited
from ...runtime.piece import Piece
from ...runtime.rolling import throw_of, work_of
from .module import GameModule, row
from .runtime.memory_layout import Query, ThrowRow


def answer(game: GameModule, query: Query, first: Any, second: Any) -> object:
    """It raises `Fault` to have the battle left to Python."""
    match query:
        case Query.LOOK_UP:
            return first.answers[second]
        case Query.TEXT:
            return joined_text(*first)
        case Query.COMPARE_TEXTS:
            return (first > second) - (first < second)
        case Query.MAKE_DICE:
            return make_dice(first, second)
        case Query.ADD_DICE:
            return add_dice(first, second)
        case Query.REPEAT_DICE:
            return repeat_dice(first, second)
        case Query.AVERAGE:
            return average(first)
        case Query.MOST_SIDES:
            return first.most_sides
        case Query.THROW:
            return _throw(first, *second)
        case Query.FIT:
            return _fits(first, second)
        case Query.FIT_FIELD:
            kind, field = second
            return _fits(first, kind.fields[field].declared)
        case Query.IS_SIDE:
            return first.kind is game.layout.program.side
        case Query.WEARING_OFF:
            return wearing_off(first)
        case Query.MODIFY:
            return _modifier(*first).applied_to(second)
        case Query.CARRIED:
            modifier, before, after = first
            return Modification(_modifier(*modifier), before, after).carried(*second)
        case Query.SUITED:
            return suited(first, *second)
        case Query.PLACE_NAMED:
            return first.named(second)
        case Query.BEARING:
            return first.geometry.bearing(second)
        case _:
            assert_never(query)


def _modifier(field: str, alteration: str, operand: Any) -> Modifier:
    return Modifier(field, Alteration(alteration), operand)


def _fits(value: object, type_: Type) -> bool:
    fit(_with_stand_ins(value), type_, "")
    return True


def _with_stand_ins(value: object) -> object:
    """A kind stands for a piece of that kind."""
    if isinstance(value, Kind):
        piece = Piece()
        piece.name, piece.kind = value.name, value
        return piece
    return tuple(map(_with_stand_ins, value)) if type(value) is tuple else value


def _throw(node: tree.Roll, dice: Dice, *options: Any) -> list[object]:
    throw = throw_of(node, dice, *options)
    return row({
        ThrowRow.WORK: work_of(node, dice) if dice.how_many else 0,
        ThrowRow.KEEP: throw.keep[0] if throw.keep else None,
        ThrowRow.HIGHEST: bool(throw.keep and throw.keep[1]),
        ThrowRow.EXPLODING: throw.exploding,
        ThrowRow.FIRST_REROLLED: throw.rerolled.start,
        ThrowRow.LAST_REROLLED: throw.rerolled.stop - 1,
        ThrowRow.SCORES: throw.scores,
        ThrowRow.LISTED: throw.listed,
    })  # fmt: skip
