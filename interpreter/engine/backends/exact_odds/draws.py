"""Rewrites steps so that each draw, which is a roll or a call that rolls, is a step of its own.

Its operands are worked out before it. So paths can be merged just ahead of a draw, by when all
that only served to work out its operands has been forgotten.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import assert_never

from ....compiler.lowering import operations as op
from ....compiler.lowering.layout import Global
from ....compiler.lowering.operations import Bind, Literal, Step, Steps, Value, Variable, apply
from ....compiler.lowering.primitives import Primitive, Service

Rolls = Callable[[object], bool]
DRAWS = (Service.ROLL, Service.PICK)

# These change their first operand, so they must be given that very thing and no copy.
_IN_PLACE = (Primitive.APPEND, Primitive.ENQUEUE, Primitive.DEQUEUE, Primitive.MARK_USED)


def with_draws_apart(steps: Steps, rolls: Rolls) -> Steps:
    """Whatever rolls is then a `Bind` of a draw; or a branch or loop with those among its steps."""
    return _Unnester(rolls).steps(steps)


class _Unnester:
    """Steps that must come first are added to `laid`."""

    def __init__(self, rolls: Rolls) -> None:
        self._rolls = rolls

    def steps(self, steps: Steps) -> Steps:
        laid: list[Step] = []
        for step in steps:
            last = self._step(step, laid) if self._rolls(step) else step
            laid.append(last)
        return laid

    def _step(self, step: Step, laid: list[Step]) -> Step:
        match step:
            case Bind() | op.Do() | op.Return():
                return replace(step, value=self._value(step.value, laid))
            case op.Put():
                value, piece = self._operands([step.value, step.piece], laid)
                return op.Put(piece, step.slot, value)
            case op.Charge():
                return op.Charge(self._value(step.work, laid))
            case op.Branch():
                return self._branch(step, laid)
            case op.Loop():
                return op.Loop(step.variable, self._value(step.items, laid), self.steps(step.steps))
            case op.Repeat():
                return op.Repeat(self.steps(step.steps))
            case (
                op.SourceMark()
                | op.Break()
                | op.Continue()
                | op.Finally()
                | op.Attempt()
                | op.Pause()
            ):
                raise AssertionError("this does not roll in anything that odds merge")
            case _:
                assert_never(step)

    def _branch(self, branch: op.Branch, laid: list[Step]) -> Step:
        first, *later = branch.arms
        if first.span and self._rolls(first.test):
            laid.append(op.SourceMark(first.span))
        arms = [op.Arm(self._value(first.test, laid), self.steps(first.steps), first.span)]
        for at, arm in enumerate(later):
            if self._rolls(arm.test):
                return op.Branch(arms, self.steps([op.Branch(later[at:], branch.otherwise)]))
            arms.append(arm._replace(steps=self.steps(arm.steps)))
        return op.Branch(arms, self.steps(branch.otherwise))

    def _value(self, value: Value, laid: list[Step]) -> Value:
        """What is left of it, which does not roll."""
        if not self._rolls(value):
            return value
        match value:
            case Literal() | Variable() | Global():
                return value
            case op.After():
                laid += self.steps(value.steps)
                return self._value(value.value, laid)
            case op.Load():
                return op.Load(self._value(value.piece, laid), value.slot)
            case op.Apply() if value.operation in _IN_PLACE and not self._rolls(value.operands[0]):
                changed, *others = value.operands
                return replace(value, operands=[changed, *self._operands(others, laid)])
            case op.Apply():
                rest = replace(value, operands=self._operands(value.operands, laid))
                return op.held(rest, laid) if value.operation in DRAWS else rest
            case op.Invoke():
                call = replace(value, arguments=self._operands(value.arguments, laid))
                return op.held(call, laid)
            case op.Select() | op.Both() | op.Either() | op.Otherwise():
                laid += self.steps(_as_branches(value, result := Variable()))
                return result
            case _:
                assert_never(value)

    def _operands(self, operands: Sequence[Value], laid: list[Step]) -> list[Value]:
        return [op.held(self._value(it, laid), laid) for it in operands]


def _as_branches(value: op.Select | op.Both | op.Either | op.Otherwise, result: Variable) -> Steps:
    match value:
        case op.Select():
            then = op.Arm(value.test, [Bind(result, value.then)])
            return [op.Branch([then], [Bind(result, value.otherwise)])]
        case op.Both() | op.Either():
            first, *later = (Bind(result, test) for test in value.tests)
            go_on = op.when if isinstance(value, op.Both) else op.unless
            return [first, *(go_on(result, it) for it in later)]
        case op.Otherwise():
            is_none = apply(Primitive.SAME, result, op.NOTHING)
            return [Bind(result, value.first), op.when(is_none, Bind(result, value.second))]
        case _:
            assert_never(value)
