"""Lowers rolls. A simulation draws plain dice on the spot; any other roll goes to the machine."""

from __future__ import annotations

from ..program import tree
from ..values.dice import Dice
from .costs import FREE_DICE
from .layout import RANDOM
from .operations import NOTHING, After, Do, Literal, Step, Value, apply, held
from .primitives import Primitive, Service
from .scope import Scope
from .sizes import shown


def roll(scope: Scope, node: tree.Roll) -> Value:
    if scope.simulating and node.is_plain:
        return _drawn(scope, node)
    return apply(
        Service.ROLL,
        Literal(node),
        scope.mark(),
        scope.value(node.dice),
        scope.value(node.keep.number) if node.keep else NOTHING,
        scope.value(node.counting.face) if node.counting else NOTHING,
        _label(scope, node.label),
        scope.value(node.roller) if node.roller else NOTHING,
    )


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
            total = apply(Primitive.ADD, total, apply(Primitive.DIE, RANDOM, Literal(sides)))
    return After(steps, total)
