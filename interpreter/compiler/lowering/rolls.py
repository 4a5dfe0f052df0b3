"""Lowers rolls. A simulation draws plain dice on the spot; any other roll goes to the machine."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...values.dice import Dice
from ..program import tree
from ..program.declarations import Local
from .costs import FREE_DICE
from .layout import RANDOM
from .limit_checks import kept, shown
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
    options = (
        scope.value(node.reroll.face) if node.reroll else NOTHING,
        scope.value(node.keep.number) if node.keep else NOTHING,
        scope.value(node.counting.face) if node.counting else NOTHING,
        _scores(scope, node.scoring, dice) if node.scoring else NOTHING,
        _label(scope, node.label),
        scope.value(node.roller) if node.roller else NOTHING,
    )
    return After(steps, apply(Service.ROLL, Literal(node), mark, dice, *options))


def _natural(scope: Scope, rolled: Value) -> Value:
    """It comes straight after the roll. A simulation has no one-off modifiers."""
    return rolled if scope.simulating else apply(Service.NATURAL, rolled)


def keeping_natural(scope: Scope, local: Local, bind: Callable[[Scope], Step]) -> list[Step]:
    """A `let`, and its `natural` or its `naturals` if a rule reads them."""
    if not local.natural:
        return [bind(scope)]
    natural = scope.variable(local.natural)
    if local.natural.type == local.type:
        drop = [] if scope.simulating else [do(Service.DROP_ONE_OFF)]  # A call may not roll.
        return [*drop, bind(scope), Bind(natural, _natural(scope, scope.variable(local)))]
    start = Bind(natural, apply(Primitive.MAKE_LIST))
    return [start, bind(replace(scope, naturals=natural)), *scope.gather(natural)]


def _scores(scope: Scope, scoring: tree.Scoring, dice: Value) -> Value:
    """What each face is worth."""
    steps: list[Step] = []
    mark, scores = held(scope.mark(), steps), held(apply(Primitive.START_LIST), steps)
    sides = held(apply(Primitive.MOST_SIDES, dice), steps)
    work = Literal(2 + scope.layout.costs.of([scoring.formula]))
    score = do(Primitive.APPEND, scores, kept(scope, scoring.formula))
    steps += [
        Charge(on_wholes(Primitive.MULTIPLY, sides, work)),
        Loop(scope.variable(scoring.face), apply(Primitive.COUNT_TO, sides), [score]),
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
