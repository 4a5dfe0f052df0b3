"""Lowers what a move does to the sequence of play. A loose one goes where the move belongs."""

from __future__ import annotations

from ..program import sequence as turn
from ..program.declarations import Routine
from ..program.parameters import owner_type
from ..program.sequence import Phase, Stage
from ..program.types import ListOf
from . import turns
from .helpers import Code, call, is_some, length, less, list_of, plus
from .layout import BATTLE, WORK
from .operations import NO, NOTHING, YES, Bind, Both, Either, Literal, Select, Value, apply
from .primitives import Primitive
from .turn_state import (
    get,
    is_in_turn,
    is_theirs,
    negation,
    phase_is,
    put,
    put_stage,
    same,
    sequence_of,
    stage_is,
    turn_allows,
)


def allows(code: Code, action: Routine, first: Value) -> None:
    code.leave(turn_allows(code, action, first))


def take_move(code: Code, action: Routine, first: Value) -> None:
    """Counts a move that is in turn. Any other was forced, or is out of the ordinary."""
    sequence = sequence_of(code)
    phases = sequence.naming(action)
    if sequence.loose:
        in_turn = [is_in_turn(code, phase, action, first) for phase in phases]
        with code.unless(Either([*in_turn, stage_is(code, Stage.OFF)])):
            left = code.let(WORK)
            code.run(_seek, action, first)
            code.steps.append(Bind(WORK, left))
    for phase in phases:
        with code.when(is_in_turn(code, phase, action, first)):
            _count(code, phase, action, first)
            code.leave()


def _count(code: Code, phase: Phase, action: Routine, first: Value) -> None:
    put(code, turn.MOVED, YES)
    if phase.loop and phase.loop.alternating and phase.actions:
        put(code, turn.BUSY, YES)
    if phase.once_each and owner_type(action):
        owners = first if isinstance(action.parameters[0].type, ListOf) else list_of(first)
        put(code, phase.acted, code.let(apply(Primitive.JOIN, get(code, phase.acted), owners)))
    if phase.must or not phase.actions:
        put_stage(code, Stage.PHASE_OVER)


def _seek(code: Code, action: Routine, first: Value) -> None:
    """Looks later in this round, then in the turns of those who wait, then in the next round.

    It never passes a phase that is the referee's to type.
    """
    sequence = sequence_of(code)
    every, phases = sequence.phases, sequence.naming(action)
    place = apply(Primitive.POSITION, Literal(sequence.names), get(code, turn.PHASE))
    at = code.let(Select(stage_is(code, Stage.ROUND_OVER), Literal(len(every)), place))

    def is_before(phase: Phase) -> Value:
        return less(at, Literal(every.index(phase)))

    def is_past(phase: Phase) -> Value:
        return less(Literal(every.index(phase)), at)

    def has_typed(some: list[Phase]) -> list[Value]:
        return [YES, *(is_past(it) for it in some if it.is_referees)]

    def is_first_to_type(phase: Phase, among: list[Phase]) -> bool:
        return not any(it.is_referees for it in among[: among.index(phase)])

    for phase in phases:
        with code.when(is_before(phase), *has_typed(every[: every.index(phase)])):
            with code.when(is_before(phase.loop.phases[0]) if phase.loop else YES):
                with code.when(call(_go_to, phase, action, first, NO)):
                    code.leave()
            with code.otherwise():
                with code.when(call(_would_take, phase, action, get(code, turn.SUBJECT), first)):
                    code.run(turns.enter, phase)
                    code.leave()
    for phase in phases:
        if (loop := phase.loop) and is_first_to_type(phase, loop.phases):
            within = negation(is_before(loop.phases[0])), negation(is_past(loop.phases[-1]))
            with code.when(*within, *has_typed(loop.phases)):
                with code.when(call(_change_turn, phase, action, first)):
                    code.leave()
    for phase in (it for it in phases if is_first_to_type(it, every)):
        is_due = YES if phase.is_referees else _round_is_spent(code, action, first)
        with code.when(*has_typed(every), is_due):
            with code.when(call(_go_to, phase, action, first, YES)):
                code.leave()


def _round_is_spent(code: Code, action: Routine, first: Value) -> Value:
    """Whether the last turn of the round has begun, and this move is someone else's."""
    phases, actor = sequence_of(code).phases, get(code, turn.ACTOR)
    in_loop = Either([NO, *(phase_is(code, it) for it in phases if it.loop)])
    is_bookkeeping = Either([NO, *(phase_is(code, it) for it in phases if not it.actions)])
    has_more = less(get(code, turn.BEGUN), length(get(code, turn.LINE)))
    is_own = [is_some(actor), negation(same(actor, BATTLE)), is_theirs(code, action, actor, first)]
    is_last = [negation(Both([in_loop, has_more])), Either([get(code, turn.MOVED), is_bookkeeping])]
    return Either([stage_is(code, Stage.ROUND_OVER), Both([*is_last, negation(Both(is_own))])])


def _would_take(code: Code, phase: Phase, action: Routine, subject: Value, first: Value) -> None:
    """Whether the move would belong to the phase, in this one's turn."""
    actor = code.let(call(turns.actor_in, phase, subject))
    is_theirs_too = is_theirs(code, action, actor, first) if phase.actions else YES
    code.leave(Both([is_some(actor), is_theirs_too]))


def _first_taker(
    code: Code, phase: Phase, action: Routine, line: Value, start: Value, first: Value
) -> None:
    """The first place in the line, from `start`, of one whose move it would be; or none."""
    place = code.let(start)
    with code.repeat_while(less(place, length(line))):
        code.refill()
        with code.when(call(_would_take, phase, action, apply(Primitive.PART, line, place), first)):
            code.leave(place)
        code.assign(place, plus(place, 1))


def _go_to(code: Code, phase: Phase, action: Routine, first: Value, in_new_round: Value) -> None:
    """From outside its loop, if the move belongs there. Gives whether it does."""
    if phase.loop:
        order = code.look(phase.loop.order)
        place = code.let(call(_first_taker, phase, action, order, Literal(0), first))
    belongs = is_some(place) if phase.loop else call(_would_take, phase, action, NOTHING, first)
    with code.unless(belongs):
        code.leave(NO)
    with code.when(in_new_round):
        code.run(turns.new_round)
        turns.settle(code)
    if phase.loop:
        turns.line_up(code, order)
        code.run(turns.move_in_line, place, Literal(0))
        turns.take_next(code)
    code.run(turns.enter, phase)
    code.leave(YES)


def _change_turn(code: Code, phase: Phase, action: Routine, first: Value) -> None:
    """To one who is waiting, if the move is theirs. Gives whether it is.

    The one who is interrupted carries on afterwards, unless they were well into a turn of several
    phases.
    """
    assert phase.loop
    line, begun = get(code, turn.LINE), get(code, turn.BEGUN)
    place = code.let(call(_first_taker, phase, action, line, begun, first))
    with code.unless(is_some(place)):
        code.leave(NO)
    is_only = [it for it in phase.loop.phases if it.actions] == [phase]
    with code.when(
        Either([negation(get(code, turn.MOVED)), phase_is(code, phase) if is_only else NO])
    ):
        code.run(turns.put_off)
    code.run(turns.move_in_line, place, begun)
    turns.take_next(code)
    code.run(turns.resume, phase)
    code.leave(YES)
