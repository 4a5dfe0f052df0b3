"""Lowers rolls. A simulation draws plain dice on the spot; any other roll goes to the machine."""

from collections.abc import Callable
from dataclasses import replace

from ...values.dice import Dice
from ..program import tree
from ..program.declarations import Local
from ..program.types import ListOf
from .costs import FREE_DICE
from .layout import RANDOM
from .limit_checks import kept, measured, shown
from .operations import (
    NOTHING,
    After,
    Apply,
    Bind,
    Charge,
    Do,
    Literal,
    Loop,
    Step,
    Value,
    apply,
    do,
    held,
    on_wholes,
    unless,
)
from .primitives import Primitive, Service
from .scope import Scope


def roll(scope: Scope, node: tree.Roll) -> Value:
    if not scope.naturals or node.listed:
        return _roll(scope, node)
    steps: list[Step] = []
    rolled = held(_roll(scope, node), steps)
    steps += scope.gather(apply(Primitive.MAKE_LIST, _natural(scope, rolled)))
    return After(steps, rolled)


def _roll(scope: Scope, node: tree.Roll) -> Value:
    if scope.simulating and node.is_plain:
        return _drawn(scope, node)
    steps: list[Step] = []
    mark, dice = held(scope.mark(), steps), held(scope.value(node.dice), steps)
    options = [
        scope.value(node.reroll.face) if node.reroll else NOTHING,
        scope.value(node.keep.number) if node.keep else NOTHING,
        scope.value(node.counting.face) if node.counting else NOTHING,
    ]
    names = [_label(scope, node.label), scope.value(node.roller) if node.roller else NOTHING]
    each: Value = Literal(0)
    if node.scoring and node.scoring.face.natural and not scope.simulating:
        options, names = [held(it, steps) for it in options], [held(it, steps) for it in names]
        each = held(apply(Service.ADDED_TO_EACH, *names), steps)
    scores = _scores(scope, node.scoring, dice, each) if node.scoring else NOTHING
    return After(steps, apply(Service.ROLL, Literal(node), mark, dice, *options, scores, *names))


def pick(scope: Scope, node: tree.Pick) -> Value:
    steps: list[Step] = []
    mark = held(scope.mark(), steps)
    items = held(measured(scope.value(node.items), node.items.type), steps)
    label = held(_label(scope, node.label), steps)
    empty = Literal("there is nothing left to pick from"), Literal("test the list's `length` first")
    steps.append(unless(apply(Primitive.HAS_ITEMS, items), do(Primitive.FAIL, *empty)))
    if scope.simulating:
        position = apply(Primitive.ANY_POSITION, RANDOM, items)
        return After(steps, apply(Primitive.PART, items, position))
    roller = scope.value(node.roller) if node.roller else NOTHING
    return After(steps, apply(Service.PICK, Literal(node), mark, items, label, roller))


def _natural(scope: Scope, rolled: Value) -> Value:
    """It comes straight after the roll. A simulation has no one-off modifiers."""
    return rolled if scope.simulating else apply(Service.NATURAL, rolled)


def keeping_natural(scope: Scope, local: Local, bind: Callable[[Scope], Step]) -> list[Step]:
    """A `let`, and its `natural` or its `naturals` if a rule reads them."""
    if not local.natural:
        return [bind(scope)]
    natural, rolled = scope.variable(local.natural), scope.variable(local)
    if local.natural.type == local.type:
        drop = [] if scope.simulating else [do(Service.DROP_ONE_OFF)]  # A call may not roll.
        steps = [*drop, bind(scope), Bind(natural, _natural(scope, rolled))]
        if isinstance(local.type, ListOf) and not scope.simulating:
            steps.append(Bind(rolled, apply(Service.UNBOUNDED, rolled)))
        return steps
    start = Bind(natural, apply(Primitive.MAKE_LIST))
    return [start, bind(replace(scope, naturals=natural)), *scope.gather(natural)]


def _scores(scope: Scope, scoring: tree.Scoring, dice: Value, each: Value) -> Value:
    """What each face is worth. A formula that reads `face.natural` has `each` added to `face`."""
    steps: list[Step] = []
    mark, scores = held(scope.mark(), steps), held(apply(Primitive.START_LIST), steps)
    sides = held(apply(Primitive.MOST_SIDES, dice), steps)
    work = Literal(2 + scope.layout.costs.of([scoring.formula]))
    face = fallen = scope.variable(scoring.face)
    score: list[Step] = []
    if scoring.face.natural:
        fallen = scope.variable(scoring.face.natural)
        score.append(Bind(face, on_wholes(Primitive.ADD, fallen, each)))
    score.append(do(Primitive.APPEND, scores, kept(scope, scoring.formula)))
    steps += [
        Charge(on_wholes(Primitive.MULTIPLY, sides, work)),
        Loop(fallen, apply(Primitive.COUNT_TO, sides), score),
    ]
    listed = apply(Primitive.FINISH, scores)
    return After(steps, apply(Service.NOTE_SCORES, mark, listed) if scope.traced else listed)


def _label(scope: Scope, label: tree.Expression) -> Value:
    if isinstance(label, tree.Constant):
        return scope.value(label)
    return shown(scope, label, wanted=not scope.simulating)


def _drawn(scope: Scope, node: tree.Roll) -> Value:
    steps: list[Step] = []
    dice = scope.value(node.dice)
    if not isinstance(node.label, tree.Constant):
        dice = held(dice, steps)
        steps.append(Do(_label(scope, node.label)))
    known = dice.value if isinstance(dice, Literal) else None
    if not isinstance(known, Dice) or known.how_many > FREE_DICE:
        return After(steps, apply(Service.THROW, dice, RANDOM))
    total: Value = Literal(known.plus + known.how_many)
    for count, sides in known.groups:
        for _ in range(count):
            die = apply(Primitive.DIE, RANDOM, Literal(sides))
            total = Apply(Primitive.ADD, (total, die), to_wholes=type(known.plus) is int)
    return After(steps, total)
