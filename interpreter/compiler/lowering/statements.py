"""Lowers statements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from ..program import tree
from ..program.declarations import Routine, Sort
from ..program.effects import with_attached
from ..program.parameters import preferences_over
from ..program.walking import always_ends, selection_parts, unnarrowed, walk
from . import (
    calls,
    choosing,
    conditions,
    functions,
    helpers,
    loops,
    notes,
    pieces,
    rolls,
    turn_state,
    writes,
)
from .functions import CallContext
from .layout import DRAW, USED
from .limit_checks import kept, shown
from .operations import (
    NO,
    NOTHING,
    YES,
    After,
    Arm,
    Bind,
    Branch,
    Do,
    Invoke,
    Literal,
    Pause,
    Return,
    SourceMark,
    Step,
    Value,
    apply,
    do,
    held,
    unless,
    when,
)
from .primitives import Primitive, Service
from .scope import Scope

_INLINE_NODES = 60
_INLINE_DEPTH = 2
_NEVER_INLINED = (tree.Ending, tree.For, tree.Each, tree.Require)


def block(scope: Scope, body: tree.Block, known: tree.Expression | None = None) -> list[Step]:
    """`known` is a test that has only just passed."""
    steps: list[Step] = []
    for node in body:
        steps += [SourceMark(node.span), *_statement(scope, node, known)]
        known = None
    return steps


def _bound(scope: Scope, node: tree.Let | tree.Assign) -> Step:
    note = notes.Binding(node.span, node.local, node.value)
    return Bind(scope.variable(node.local), scope.noted(note, kept(scope, node.value)))


def _statement(scope: Scope, node: tree.Statement, known: tree.Expression | None) -> list[Step]:
    match node:
        case tree.Let():
            return rolls.keeping_natural(scope, node.local, lambda inner: _bound(inner, node))
        case tree.Assign():
            return [_bound(scope, node)]
        case tree.Store():
            return writes.store(scope, node)
        case tree.Perform():
            return _perform(scope, node.call, known)
        case tree.If():
            arms = [
                Arm(scope.value(test), block(scope, body, test), test.span)
                for test, body in node.branches
            ]
            return [Branch(arms, block(scope, node.otherwise))]
        case tree.For():
            return [SourceMark(node.selection.span), *_for(scope, node)]
        case tree.Say():
            text = shown(scope, node.value, wanted=scope.traced)
            speech = Literal(notes.Speech(node.span, node.value))
            return [do(Service.SAY, speech, scope.mark(), text) if scope.traced else Do(text)]
        case tree.Discard():
            cause = Literal((scope.routine, node))
            return [Do(helpers.call(pieces.discard, scope.value(node.piece), cause))]
        case tree.Give():
            return [_give(scope, node)]
        case tree.Take():
            name, cause = Literal(node.condition.name), Literal((scope.routine, node))
            taken = helpers.call(conditions.take, scope.value(node.piece), name, cause)
            remark = notes.Remark(node.span, node.piece, f"no longer {node.condition.name}")
            return [Do(scope.noted(remark, taken))]
        case tree.EndPhase():
            return [Do(helpers.call(turn_state.end_phase))]
        case tree.Require():
            return _require(scope, node)
        case tree.Return() if scope.naturals:
            return [Return(apply(Primitive.MAKE_LIST, scope.value(node.value), scope.naturals))]
        case tree.Return():
            return [Return(scope.value(node.value))]
        case tree.Stop():
            return [Return(YES if scope.manner is CallContext.TESTING else NOTHING)]
        case tree.Victory():
            return [Return(scope.value(node.side))]
        case tree.Draw():
            return [Return(Literal(DRAW))]
        case tree.ExampleLine():
            return [
                Pause(node, scope.values(node.answers)),
                *block(scope, (node.statement,)),
                Pause(None, []),
            ]
        case tree.Expect():
            return [Pause(node, [scope.value(node.test)])]
        case tree.ExpectOutcome():
            return [Pause(node, [scope.value(node.outcome)])]
        case tree.ExpectRefusal():
            steps: list[Step] = []
            values = calls.arguments(scope, node.can.arguments, steps)
            return [*steps, Pause(node, values)]
        case tree.Broken():
            raise AssertionError("a program with mistakes is never lowered")
        case _:
            assert_never(node)


def _for(scope: Scope, node: tree.For) -> list[Step]:
    """A loop runs over the items as they were when it began, picking them first only if it must."""
    layout, selection, test = scope.layout, node.selection, node.selection.test
    at_most_once = always_ends(node.body) and layout.effects.is_quiet(*selection_parts(selection))
    if at_most_once and selection.keys:
        steps, found = loops.find_first(scope, selection, 0)
        return [*steps, when(found, *block(scope, node.body, test))]
    work = layout.costs.of_turn(node.body, scope.in_tactic)
    steady = (
        test is None
        or at_most_once
        or (not scope.in_example and layout.is_steady(test, scope.in_tactic))
    )
    if steady and not selection.keys:
        return loops.each_in_turn(scope, selection, block(scope, node.body, test), work)
    return loops.each_once_picked(scope, selection, block(scope, node.body), work)


def _give(scope: Scope, node: tree.Give) -> Step:
    timed_by = node.lasting.clock if node.lasting else None
    remark = notes.Remark(node.span, node.piece, node.condition.name, timed_by, node.condition)
    return Do(scope.noted(remark, conditions.given(scope, node)))


def _require(scope: Scope, node: tree.Require) -> list[Step]:
    if scope.manner is CallContext.TESTING:
        return loops.leave_unless(scope, node.test, Return(NO))
    failure: list[Step] = []
    mark = held(scope.mark(), failure)
    failure.append(do(Service.REFUSE, Literal((scope.routine, node)), scope.value(node.message)))
    failure += scope.forget_since(mark)
    if node.relied_on and scope.routine and scope.routine.sort is Sort.CONSTRAINT:
        failure.append(Return(NOTHING))
    note = notes.Requirement(node.span, node.test)
    return [unless(scope.noted(note, scope.value(node.test)), *failure)]


# Calls on a line of their own


def _perform(scope: Scope, call: tree.Call, known: tree.Expression | None) -> list[Step]:
    routine, steps = call.routine, list[Step]()
    mark = held(scope.mark(), steps)
    values = calls.arguments(scope, call.arguments, steps)
    is_command = routine.sort is Sort.ACTION and not call.usual
    if call.usual and scope.manner is CallContext.TESTING:
        return [
            *steps,
            unless(Invoke(functions.Body(routine, CallContext.TESTING), values), Return(NO)),
        ]
    if call.usual and routine.sort is Sort.OUTCOME:
        verdict = held(Invoke(functions.Body(routine), []), steps)
        return [*steps, when(apply(Primitive.NOT_SAME, verdict, NOTHING), Return(verdict))]
    if scope.manner is CallContext.CHOOSING:
        return [*steps, *_choosing(scope, call, values)]
    if is_command and scope.in_example:
        return [*steps, Pause(routine, values)]
    if is_command and scope.in_tactic:
        return [*steps, *_tactics_command(scope, call, values, known)]
    if is_command or (not call.usual and (routine.before or routine.after)):
        run: Value = Invoke(functions.Call(routine, scope.manner), values, scope.tactic_pauses)
    else:
        run = run_body(scope, routine, values)
    return [*steps, Do(scope.noted(call, run, mark))]


def _tactics_command(
    scope: Scope, call: tree.Call, values: Sequence[Value], known: tree.Expression | None
) -> list[Step]:
    """The call; or the move that a `prefer` line puts in its place."""

    def command(action: Routine, given: Sequence[Value], is_as_written: bool) -> Step:
        if scope.tactic_pauses:
            return Pause(action, given)
        cleared = is_as_written and _is_cleared(scope, call, known)
        return Do(Invoke(functions.Command(action, cleared), given))

    if not (lines := preferences_over(scope.layout.program, call.routine)):
        return [command(call.routine, values, True)]
    steps: list[Step] = []
    values = [held(value, steps) for value in values]
    move = held(helpers.call(choosing.preferred_to, call.routine, values[0]), steps)
    arms = [Arm(apply(Primitive.SAME, move, NOTHING), [command(call.routine, values, True)])]
    for action in dict.fromkeys(it.action for it in lines):
        name, *given = helpers.parts(move, 1 + len(action.parameters))
        arms.append(Arm(helpers.equal(name, Literal(action.name)), [command(action, given, False)]))
    return [*steps, Branch(arms, [])]


def _choosing(scope: Scope, call: tree.Call, values: Sequence[Value]) -> list[Step]:
    """Leaves with the move, if this is an action that is in turn or a step that comes to one."""
    code, routine = helpers.Code(scope), call.routine
    values = [held(value, code.steps) for value in values]
    if routine.sort is Sort.ACTION:
        first = values[0] if values else NOTHING
        with code.when(turn_state.is_due(code, routine, first)):
            if preferences_over(code.program, routine):
                instead = code.let(helpers.call(choosing.preferred_to, routine, first))
                with code.when(helpers.is_some(instead)):
                    code.leave(instead)
            code.leave(helpers.list_of(Literal(routine.name), *values))
        return code.steps
    for each in [routine] if call.usual else with_attached(routine):
        function = (functions.Body if each is routine else functions.Hook)(each, scope.manner)
        with code.when(helpers.is_some(move := code.let(Invoke(function, values)))):
            code.leave(move)
    return code.steps


def run_body(scope: Scope, routine: Routine, values: Sequence[Value]) -> Value:
    """A call of an action's or a step's own lines; or, if they are few, the lines themselves."""
    call = Invoke(functions.Body(routine, scope.manner), values, scope.tactic_pauses)
    if not scope.simulating:
        return call
    steps: list[Step] = []
    if routine.sort is Sort.ACTION and routine.name in scope.layout.action_numbers:
        number = Literal(scope.layout.action_numbers[routine.name])
        steps.append(do(Primitive.MARK_USED, USED, number))
    if scope.depth >= _INLINE_DEPTH or not _is_short(routine):
        return After(steps, call)
    steps += block(scope.within(routine.parameters, values, steps), routine.body)
    return After(steps, NOTHING)


def _is_short(routine: Routine) -> bool:
    nodes = list(walk(*routine.body))
    return len(nodes) < _INLINE_NODES and not any(isinstance(it, _NEVER_INLINED) for it in nodes)


def _is_cleared(scope: Scope, call: tree.Call, known: tree.Expression | None) -> bool:
    """Whether a `can` has just passed this very call, so that to test it again is needless."""
    layout = scope.layout
    if known is None or not layout.effects.is_quiet(known):
        return False
    tests = known.operands if isinstance(known, tree.And) else (known,)
    return all(map(layout.costs.is_fixed, call.routine.constraints)) and any(
        isinstance(test, tree.Can)
        and test.action is call.routine
        and all(map(_is_same_argument, test.arguments, call.arguments))
        for test in tests
    )


def _is_same_argument(one: tree.Expression, other: tree.Expression) -> bool:
    one, other = unnarrowed(one), unnarrowed(other)
    if isinstance(one, tree.ReadLocal) and isinstance(other, tree.ReadLocal):
        return one.local is other.local
    return isinstance(one, tree.DefaultArgument) and isinstance(other, tree.DefaultArgument)
