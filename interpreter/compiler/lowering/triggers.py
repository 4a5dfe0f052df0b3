"""Lowers triggers, and the requirements of kinds: when each is looked at, and what that costs."""

from ..program import tree
from ..program.declarations import Routine
from . import conditions, functions, pieces
from .helpers import call, has_left, remember
from .layout import ARMED, BATTLE, DEADLINES, DEPARTED, FIRINGS, HOLDING, SPENT, Slot, Watch
from .operations import (
    NOTHING,
    Arm,
    Bind,
    Both,
    Branch,
    Break,
    Charge,
    Continue,
    Definition,
    Do,
    Either,
    Finally,
    Invoke,
    Literal,
    Load,
    Loop,
    Repeat,
    Return,
    Select,
    SourceMark,
    Step,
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
from .statements import block

_FREE_WORK = 2_000  # A condition that costs no more is paid for by the write that queued it.
_TIME_MATTERS = apply(Primitive.HAS_ITEMS, Load(BATTLE, DEADLINES))


def _remember(scope: Scope, piece: Value, memory: Slot, state: int) -> Step:
    return remember(scope, piece, memory, Literal(state))


def _remembers(piece: Value, memory: Slot, state: int) -> Value:
    return apply(Primitive.EQUAL, Load(piece, memory), Literal(state))


def _waiting(watch: Watch) -> Value:
    return apply(Primitive.HAS_ITEMS, watch.queue)


def hook(scope: Scope, routine: Routine) -> Definition:
    parameters = [scope.variable(local) for local in routine.parameters]
    test, body = routine.split_hook()
    steps: list[Step] = [SourceMark(routine.span)]
    mark = held(scope.mark(), steps)
    if memory := scope.layout.memories.get(routine.name):
        steps.append(when(_remembers(BATTLE, memory, SPENT), Return(NOTHING)))
    if test:
        leave = [*scope.forget_since(mark), Return(NOTHING)]
        steps += [SourceMark(test.span), unless(scope.value(test), *leave)]
    if memory:
        steps.append(_remember(scope, BATTLE, memory, SPENT))
    steps += noted_whatever_happens(block(scope, body), scope.note(routine, mark, []))
    return Definition(parameters, steps, routine, scope.tactic_pauses)


def noted_whatever_happens(steps: list[Step], note: list[Step]) -> list[Step]:
    return [Finally(steps, note)] if note else steps


def is_unsettled(scope: Scope) -> Value:
    tests = [apply(Primitive.HAS_ITEMS, DEPARTED), *map(_waiting, scope.layout.watches)]
    return Either([*tests, _TIME_MATTERS] if scope.layout.ends_conditions else tests)


def settle(scope: Scope) -> Definition:
    count, fired, previous = Variable(), Variable(), Variable()
    none_fired = apply(Primitive.SAME, fired, NOTHING)
    turn: list[Step] = [when(apply(Primitive.HAS_ITEMS, DEPARTED), Do(call(pieces.sweep)))]
    turn += [when(_TIME_MATTERS, Do(call(conditions.end_expired))), Bind(fired, NOTHING)]
    for watch in scope.layout.triggers:
        scan = Bind(fired, Invoke(functions.Scan(watch), []))
        turn.append(when(Both([_waiting(watch), none_fired]), scan))
    turn += [
        when(none_fired, Break()),
        Bind(count, on_wholes(Primitive.ADD, count, Literal(1))),
        when(on_wholes(Primitive.MORE, count, FIRINGS), do(Service.FAIL_RUNAWAY, previous, fired)),
        Bind(previous, fired),
    ]
    steps: list[Step] = [Bind(count, Literal(0)), Bind(previous, NOTHING), Repeat(turn)]
    for watch in scope.layout.requires:
        steps.append(when(_waiting(watch), Do(Invoke(functions.Uphold(watch), []))))
    return Definition([], steps)


def _for_each_due(scope: Scope, watch: Watch, piece: Variable, body: list[Step]) -> list[Step]:
    """Goes through the watch's queue in file order, taking each piece out as it is reached."""
    queue, work = watch.queue, scope.layout.costs.of_routine(watch.routine)
    length = apply(Primitive.LENGTH, queue)
    steps: list[Step] = [SourceMark(watch.routine.span)]
    if work > _FREE_WORK:
        steps.append(Charge(on_wholes(Primitive.MULTIPLY, length, Literal(work))))
    several = Either([on_wholes(Primitive.MORE, length, Literal(1)), _wants_everyone(watch)])
    in_order = apply(Service.DUE, queue, scope.layout.rosters[watch.kind], Literal(work + 5))
    alone = apply(Primitive.MAKE_LIST, apply(Primitive.TAKE_ONLY, queue))
    turn = [do(Primitive.DEQUEUE, queue, piece), when(has_left(piece), Continue()), *body]
    return [*steps, Loop(piece, Select(several, in_order, alone), turn)]


def _wants_everyone(watch: Watch) -> Value:
    return apply(Primitive.CONTAINS, NOTHING, watch.queue)


def _about(scope: Scope, watch: Watch, piece: Variable) -> Scope:
    return scope.within(watch.routine.parameters, [piece], [])


def scan(scope: Scope, watch: Watch) -> Definition:
    trigger, piece = watch.trigger, Variable()
    assert trigger
    memory = scope.layout.memories[trigger.name]
    subject = [piece] if watch.routine.parameters else []
    body: list[Step] = [when(_remembers(piece, memory, SPENT), Continue())]
    mark = held(scope.mark(), body)
    fire = [
        _remember(scope, piece, memory, SPENT if trigger.once else HOLDING),
        Do(Invoke(functions.Rearm(), [])),
        Charge(Literal(scope.layout.costs.of_routine(trigger.routine))),
        Do(Invoke(functions.Body(trigger.routine), subject)),
        *scope.note(trigger.routine, mark, subject),
        Return(Literal(trigger)),
    ]
    holds = _about(scope, watch, piece).value(watch.routine.expression)
    rearm = when(_remembers(piece, memory, HOLDING), _remember(scope, piece, memory, ARMED))
    body.append(Branch([Arm(holds, [when(_remembers(piece, memory, ARMED), *fire)])], [rearm]))
    body += scope.forget_since(mark)
    return Definition([], _for_each_due(scope, watch, piece, body), watch.routine)


def rearm(scope: Scope) -> Definition:
    watches = [it for it in scope.layout.triggers if it.trigger and not it.trigger.once]
    return Definition([], [when(_waiting(it), *_rearm_one(scope, it)) for it in watches])


def _rearm_one(scope: Scope, watch: Watch) -> list[Step]:
    assert watch.trigger
    memory, piece = scope.layout.memories[watch.trigger.name], Variable()
    steps: list[Step] = [SourceMark(watch.routine.span, watch.routine)]
    everyone = scope.layout.rosters[watch.kind]
    waiting = held(Select(_wants_everyone(watch), everyone, watch.queue), steps)
    look: list[Step] = [Charge(Literal(scope.layout.costs.of_routine(watch.routine)))]
    mark = held(scope.mark(), look)
    holds = _about(scope, watch, piece).value(watch.routine.expression)
    look += [unless(holds, _remember(scope, piece, memory, ARMED)), *scope.forget_since(mark)]
    holding = Both([_remembers(piece, memory, HOLDING), apply(Primitive.NOT, has_left(piece))])
    steps.append(Charge(apply(Primitive.LENGTH, waiting)))
    return [*steps, Loop(piece, waiting, [when(holding, *look)])]


def uphold(scope: Scope, watch: Watch) -> Definition:
    line, piece = watch.routine.body[0], Variable()
    assert isinstance(line, tree.Require)
    inner, body = _about(scope, watch, piece), list[Step]()
    mark = held(scope.mark(), body)
    refuse = do(Service.REFUSE_PIECE, Literal(watch.routine), piece, inner.value(line.message))
    body += [unless(inner.value(line.test), refuse), *scope.forget_since(mark)]
    return Definition([], _for_each_due(scope, watch, piece, body), watch.routine)
