"""Makes the rolls that rules ask for, and charges for them."""

from functools import lru_cache
from math import floor

from ...compiler.lowering.costs import FREE_DICE, FUSSY_DIE, PLAIN_DIE
from ...compiler.lowering.layout import RANDOM
from ...compiler.lowering.mode import Mode
from ...compiler.program import tree
from ...values import numbers
from ...values.dice import Dice, Random, Roll, RollValue, Throw
from ...values.fault import Fault
from ...values.numbers import Number
from ...values.plain import Value
from ...values.pools import check_modifier
from .piece import Piece
from .state import State
from .trace import TYPED_ROLL
from pennon.grammar import limits
from pennon.grammar.editions import Edition


def _rerolled(relation: tree.Relation, face: Number, dice: Dice) -> range:
    low = 1 if relation is tree.Relation.AT_MOST else max(1, numbers.ceil(face))
    high = dice.most_sides if relation is tree.Relation.AT_LEAST else numbers.floor(face)
    for count, sides in dice.groups:
        if count and low == 1 and high >= sides:
            hint = "leave at least one face to stand"
            raise Fault(f"this rerolls every face of a d{sides}", hint)
    return range(low, min(high, dice.most_sides) + 1)


@lru_cache(maxsize=512)
def throw_of(
    node: tree.Roll,
    dice: Dice,
    reroll: Number | None,
    keep: int | None,
    face: Number | None,
    scores: tuple[Number, ...] | None,
) -> Throw:
    if node.through and dice.how_many:
        scores = tuple(map(node.through.face_value, range(1, dice.most_sides + 1)))
    is_scored = node.counting or node.through or node.scoring
    if dice.plus and is_scored and node.edition > Edition.RELEASE_1:
        check_modifier(dice, scores)
    if not dice.how_many:
        return Throw(dice, listed=node.listed)
    if node.exploding and any(sides == 1 for _, sides in dice.groups):
        raise Fault(f"a d1 always explodes, past the limit of {limits.EXPLOSIONS} times a die")
    throw = Throw(dice, None, node.exploding, scores, node.listed)
    if node.scoring and node.scoring.face.natural:
        throw = throw._replace(scores_are_final=True)
    if node.counting and face is not None:
        throw = throw.counted(face, node.counting.or_more)
    if node.keep and keep is not None:
        kept = dice.how_many - max(0, keep) if node.keep.drops else keep
        throw = throw._replace(keep=(max(0, kept), node.keep.highest != node.keep.drops))
    if node.reroll and reroll is not None:
        throw = throw._replace(rerolled=_rerolled(node.reroll.relation, reroll, dice))
    return throw


def _plain_work(dice: Dice) -> int:
    return sum(PLAIN_DIE * count for count, _ in dice.groups if count > FREE_DICE)


def work_of(node: tree.Roll, dice: Dice) -> int:
    if node.is_plain:
        return _plain_work(dice)
    scoring = dice.most_sides if node.through or node.counting else 0
    return scoring + dice.how_many * (
        FUSSY_DIE if node.keep or node.exploding or node.reroll else PLAIN_DIE
    )


def roll(
    state: State,
    node: tree.Roll,
    mark: int,
    dice: Dice,
    reroll: Number | None,
    keep: int | None,
    face: Number | None,
    scores: tuple[Number, ...] | None,
    label: str,
    roller: Piece | None,
) -> RollValue:
    state.one_off = 0
    throw = throw_of(node, dice, reroll, keep, face, scores)
    if not dice.how_many:
        fixed: RollValue = () if node.listed else dice.plus
        return state.note(node, mark, fixed)
    state.meter.spend(work_of(node, dice))
    if state.mode is Mode.SIMULATION:
        value = throw.roll(state.memory[RANDOM.name])[0]
    else:
        made = state.dice.roll(throw, label, roller.name if roller else "")
        value, state.one_off = made.modified, made if node.listed and made.each else made.modifier
        if state.mode is Mode.TABLE:
            state.log.extend((node, mark, made))
    return value if isinstance(value, tuple) else value + dice.plus


def pick(
    state: State,
    node: tree.Pick,
    mark: int,
    items: tuple[Value, ...],
    label: str,
    roller: Piece | None,
) -> Value:
    state.one_off = 0
    positions: dict[Value, int] = {}
    scores = tuple(positions.setdefault(it, len(positions)) for it in items)
    throw = Throw(Dice(((1, len(items)),)), scores=scores, among=tuple(positions))
    made = state.dice.roll(throw, label, roller.name if roller else "")
    if state.mode is Mode.TABLE:
        state.log.extend((node, mark, made))
    assert isinstance(made.value, int)
    return throw.among[made.value]


def natural(state: State, latest: RollValue) -> RollValue:
    if isinstance(state.one_off, Roll):
        return state.one_off.value
    return latest if isinstance(latest, tuple) else latest - state.one_off


def unbounded(state: State, latest: RollValue) -> RollValue:
    made = state.one_off
    if isinstance(made, Roll) and isinstance(made.value, tuple):
        return tuple(face + made.each for face in made.value)
    return latest


def added_to_each(state: State, label: str, roller: Piece | None) -> int:
    return state.dice.added_to_each(label, roller.name if roller else "")


def draw(state: State, dice: Dice, random: Random) -> Number:
    """`roll`, for plain dice in a simulation."""
    total = 0
    for count, sides in dice.groups:
        if count > FREE_DICE:
            state.meter.spend(PLAIN_DIE * count)
        total += count
        while count:
            total += floor(random() * sides)
            count -= 1
    return total + dice.plus


def roll_for_field(state: State, dice: Dice, piece: Piece, field: str) -> Number:
    """Dice that a scenario gives in place of a number."""
    if not dice.how_many:
        return dice.plus
    if state.mode is Mode.SIMULATION:
        return draw(state, dice, state.memory[RANDOM.name])
    total = roll_for_command(state, Throw(dice), field, piece.name)
    assert not isinstance(total, tuple)
    return total + dice.plus


def roll_for_command(state: State, throw: Throw, label: str, subject: str = "") -> RollValue:
    state.meter.spend(_plain_work(throw.dice))
    made = state.dice.roll(throw, label, subject)
    state.log.extend((TYPED_ROLL, len(state.log), made))
    return made.modified
