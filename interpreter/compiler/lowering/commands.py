"""Lowers the running of an action: the one account of it, for every mode."""

from __future__ import annotations

from collections.abc import Sequence

from ..program.declarations import Routine, Sort
from . import following, functions, helpers, turns
from .costs import COMMAND_SHARE
from .layout import BATTLE, BUDGET, VERDICT, VERDICT_WORK, WORK
from .operations import (
    NOTHING,
    Arm,
    Bind,
    Branch,
    Charge,
    Definition,
    Do,
    Invoke,
    Literal,
    Load,
    Put,
    Return,
    SourceMark,
    Step,
    Steps,
    Value,
    Variable,
    apply,
    do,
    held,
    on_wholes,
    unless,
    when,
)
from .primitives import Primitive, Service
from .scope import Scope
from .statements import run_body
from .triggers import is_unsettled, noted_whatever_happens
from .turn_state import is_followed
from pennon.grammar import limits

_OUT_OF_DATE = apply(Primitive.SAME, Load(BATTLE, VERDICT_WORK), NOTHING)


def call(scope: Scope, routine: Routine) -> Definition:
    parameters = [Variable() for _ in routine.parameters]
    steps = [SourceMark(routine.span), *_call(scope, routine, parameters, cleared=False)]
    return Definition(parameters, steps, routine, scope.tactic_pauses)


def _call(
    scope: Scope, routine: Routine, values: Sequence[Value], cleared: bool, once_allowed: Steps = ()
) -> list[Step]:
    def hooks(routines: list[Routine]) -> list[Step]:
        named = (functions.Hook(it, scope.manner) for it in routines)
        return [Do(Invoke(hook, values, scope.tactic_pauses)) for hook in named]

    steps: list[Step] = []
    if routine.sort is Sort.ACTION and not cleared and (routine.constraints or values):
        enforce = do(Service.ENFORCE, Literal(routine), apply(Primitive.MAKE_LIST, *values))
        # Only a refusal needs its reasons gathered, and nothing is forced in a simulation.
        allowed = Invoke(functions.Allows(routine), values)
        steps.append(unless(allowed, enforce) if scope.simulating else enforce)
    steps += [*once_allowed, *hooks(routine.before)]
    return [*steps, Do(run_body(scope, routine, values)), *hooks(routine.after)]


def perform(scope: Scope, action: Routine, cleared: bool, advances: bool) -> Definition:
    parameters = [Variable() for _ in action.parameters]
    charge = Charge(Literal(scope.layout.costs.of_command(action)))
    return Definition(parameters, [charge, *_perform(scope, action, parameters, cleared, advances)])


def _perform(
    scope: Scope, action: Routine, values: Sequence[Value], cleared: bool, advances: bool = True
) -> list[Step]:
    steps: list[Step] = []
    mark = held(scope.mark(), steps)
    sequence = scope.layout.program.sequence if is_followed(scope) else None
    first, counting = values[0] if values else NOTHING, list[Step]()
    if scope.layout.searching:
        steps.append(do(Service.ROLL_FOR, first))
    if sequence and sequence.naming(action):
        counting.append(Do(helpers.call(following.take_move, action, first)))
        if not (cleared or sequence.loose):
            refuse = do(Service.REFUSE_OUT_OF_TURN, Literal(action), first)
            steps.append(unless(helpers.call(following.allows, action, first), refuse))
    run = [
        SourceMark(action.span, action),
        *_call(scope, action, values, cleared, counting),
        SourceMark(None),
    ]
    steps += noted_whatever_happens(run, scope.note(action, mark, values))
    if not scope.simulating:
        steps.append(do(Service.END_FORCE))
    steps.append(when(is_unsettled(scope), Do(Invoke(functions.Settle(), []))))
    return [*steps, Do(helpers.call(turns.advance))] if sequence and advances else steps


def judge(scope: Scope) -> Definition:
    """A verdict that still stands is not worked out again, but it is paid for again."""
    outcome, before = scope.layout.program.outcome, Variable()
    if outcome is None:
        return Definition([], [])
    work_out: list[Step] = [
        Bind(before, WORK),
        Charge(Literal(scope.layout.costs.of_routine(outcome))),
        Put(BATTLE, VERDICT, Invoke(functions.Body(outcome), [])),
        Put(BATTLE, VERDICT_WORK, on_wholes(Primitive.SUBTRACT, before, WORK)),
    ]
    choice = Branch([Arm(_OUT_OF_DATE, work_out)], [Charge(Load(BATTLE, VERDICT_WORK))])
    return Definition([], [choice, Return(Load(BATTLE, VERDICT))])


def command(scope: Scope, action: Routine, cleared: bool) -> Definition:
    """What `Machine.tactic_round` and its caller do between them, for a tactic that runs on."""
    parameters = [Variable() for _ in action.parameters]
    left, budget, unspent, verdict = Variable(), Variable(), Variable(), Variable()
    cost, overworked = scope.layout.costs.of_command(action), do(Service.FAIL_OVERWORKED)
    steps: list[Step] = [Bind(left, WORK), Bind(budget, BUDGET)]
    steps.append(Bind(WORK, on_wholes(Primitive.SUBTRACT, budget, Literal(cost))))
    if cost > limits.WORK:
        steps.append(Charge(Literal(0)))
    steps += _perform(scope, action, parameters, cleared)
    judge_again: list[Step] = [
        Bind(verdict, Invoke(functions.Judge(), [])),
        when(apply(Primitive.NOT_SAME, verdict, NOTHING), do(Service.DECIDE, verdict)),
        Bind(unspent, WORK),
    ]
    # A verdict that still stands can only be that the battle goes on.
    pay_again: list[Step] = [
        Bind(unspent, on_wholes(Primitive.SUBTRACT, WORK, Load(BATTLE, VERDICT_WORK))),
        when(on_wholes(Primitive.LESS, unspent, Literal(0)), overworked),
    ]
    done = on_wholes(Primitive.SUBTRACT, budget, unspent)
    share = apply(Primitive.FLOOR_DIVIDE, done, Literal(COMMAND_SHARE))
    steps += [
        Branch([Arm(_OUT_OF_DATE, judge_again)], pay_again),
        Bind(WORK, on_wholes(Primitive.SUBTRACT, left, share)),
        when(on_wholes(Primitive.MORE, BUDGET, budget), do(Service.ALLOW_FOR_NEW_PIECES)),
        when(on_wholes(Primitive.LESS, WORK, Literal(0)), overworked),
    ]
    return Definition(parameters, steps)
