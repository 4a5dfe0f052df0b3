"""Lowers the sequence of play: how play goes on from one phase to the next, and where it rests."""

from dataclasses import replace

from ...values.conditions import Edge
from ..program import sequence as turn
from ..program.declarations import Routine
from ..program.sequence import Phase, Stage, TurnLoop
from . import functions, moves, until_turn
from .helpers import (
    Code,
    call,
    equal,
    has_left,
    is_among,
    is_some,
    length,
    less,
    list_of,
    parts,
    plus,
)
from .layout import BATTLE, WORK
from .operations import (
    NO,
    NOTHING,
    YES,
    Bind,
    Both,
    Break,
    Do,
    Either,
    Invoke,
    Literal,
    Select,
    SourceMark,
    Value,
    apply,
)
from .primitives import Primitive
from .triggers import is_unsettled
from .turn_state import (
    end_phase,
    get,
    is_under_way,
    negation,
    phase_is,
    put,
    put_stage,
    same,
    sequence_of,
    side_of,
    stage_is,
)
from pennon.grammar import limits

_EMPTY = Literal(())
_MOST_GONE = 20


def settle(code: Code) -> None:
    with code.when(is_unsettled(code.scope)):
        code.steps.append(Do(Invoke(functions.Settle(), [])))


def _peek(code: Code, routine: Routine, piece: Value = NOTHING) -> Value:
    """`code.look`, but quicker: it never starts a trace."""
    code.charge(code.layout.costs.of_routine(routine))
    untraced = replace(code.scope, traced=False)
    return code.let(untraced.invoke(functions.Body(routine), [piece] if routine.parameters else []))


def is_decided(code: Code) -> Value:
    """Only a simulation may keep the verdict: elsewhere, the command may yet be taken back."""
    if not (outcome := code.program.outcome):
        return NO
    return is_some(Invoke(functions.Judge(), []) if code.scope.simulating else _peek(code, outcome))


def advance(code: Code) -> None:
    """Goes on until someone has a decision to make, or the battle is over. At rest it does nothing.

    Each phase has a budget of its own. It gives yes if it stopped because nobody could act.
    """
    sequence = sequence_of(code)
    with code.when(stage_is(code, Stage.OFF)):
        code.leave(NO)
    left, is_idle = code.let(WORK), code.let(NO)
    for loop in sequence.loops if sequence.loose else ():
        with code.when(Either([phase_is(code, it) for it in loop.phases])):
            code.run(_keep_order, loop)
    last_round = code.let(plus(get(code, turn.ROUND), limits.IDLE_ROUNDS - 1))
    with code.repeat_while(YES):
        code.refill()
        settle(code)
        with code.when(is_decided(code)):
            code.steps.append(Break())
        with code.when(stage_is(code, Stage.ROUND_OVER)):
            if sequence.waits_between_rounds:
                code.steps.append(Break())
            else:
                with code.unless(less(get(code, turn.ROUND), last_round)):
                    code.assign(is_idle, YES)
                    code.steps.append(Break())
        with code.when(call(_step)):
            code.steps.append(Break())
    _keep_round(code)
    code.steps.append(Bind(WORK, left))
    code.leave(is_idle)


def _reads_turn(code: Code, routine: Routine) -> bool:
    return any(it.field in turn.READABLE for it in code.layout.effects.reads(routine))


def _keep_round(code: Code) -> None:
    """Where a tactic plays, a game that counts its own rounds is believed."""
    clock = code.program.clocks.get("round")
    if clock and not (code.program.plays_by_sequence or _reads_turn(code, clock.routine)):
        put(code, turn.ROUND, code.let(apply(Primitive.FLOOR, _peek(code, clock.routine))))


def start(code: Code) -> None:
    """As a position is opened."""
    sequence = sequence_of(code)
    is_new = code.let(stage_is(code, Stage.NEW_ROUND))
    is_idle = code.let(call(advance))
    if not sequence.loose:
        with code.when(is_new, is_idle):
            code.steps.append(SourceMark(sequence.span, sequence.as_routine))
            title = f"nobody can act in the first {limits.IDLE_ROUNDS} rounds"
            code.fail(Literal(title), "a phase is passed over if the constraints allow it no move")


def _step(code: Code) -> None:
    """Gives yes if play rests where it is."""
    sequence = sequence_of(code)
    for phase in sequence.phases:
        with code.when(is_under_way(code, phase)):
            with code.when(call(_waits_for_move if phase.actions else _keep_books, phase)):
                code.leave(stage_is(code, Stage.UNDER_WAY))
            put_stage(code, Stage.PHASE_OVER)
            code.leave(NO)
    with code.when(stage_is(code, Stage.PHASE_OVER)):
        for phase in sequence.phases:
            with code.when(phase_is(code, phase)):
                _go_on_from(code, phase)
                code.leave(NO)
    with code.when(stage_is(code, Stage.NEW_ROUND)):
        _arrive_at(code, sequence.phases[0])
    with code.otherwise():
        code.run(new_round)
    code.leave(NO)


def new_round(code: Code) -> None:
    sequence = sequence_of(code)
    until_turn.count_down(code, None)
    put(code, turn.ROUND, plus(get(code, turn.ROUND), 1))
    put(code, turn.PHASE, Literal(sequence.names[0]))
    put_stage(code, Stage.NEW_ROUND)
    for phase in (it for it in sequence.phases if it.once_each):
        put(code, phase.acted, _EMPTY)


def _go_on_from(code: Code, phase: Phase) -> None:
    following = sequence_of(code).after(phase)
    if not phase.loop:
        _arrive_at(code, following)
    elif following and following.loop is phase.loop:
        with code.when(_is_here(get(code, turn.SUBJECT))):
            code.run(enter, following)
            code.leave(NO)
    if phase.loop:
        until_turn.count_down(code, Edge.END)
        code.run(next_turn, phase.loop)


def _arrive_at(code: Code, phase: Phase | None) -> None:
    """From outside its loop, if it has one. None is the end of the round."""
    sequence = sequence_of(code)
    if phase is None:
        put_stage(code, Stage.ROUND_OVER)
        code.run(_set_actor, NOTHING)
        if sequence.waits_between_rounds:
            put(code, turn.PHASE, Literal(sequence.names[0]))
    elif phase.loop:
        code.run(_set_actor, NOTHING)
        line_up(code, code.evaluate(phase.loop.order))
        code.run(next_turn, phase.loop)
    else:
        code.run(enter, phase)


# Phases


def enter(code: Code, phase: Phase) -> None:
    put(code, turn.PHASE, Literal(phase.name))
    put_stage(code, Stage.UNDER_WAY)
    if not phase.loop:
        put(code, turn.MOVED, NO)
    elif _reads_whose_turn(code, phase):
        code.run(_set_actor, get(code, turn.SUBJECT))
    if phase.once_each and not (phase.loop and phase.loop.alternating):
        # In a loose sequence, a turn that is half played may have been put off.
        is_needed = apply(Primitive.HAS_ITEMS, get(code, turn.DELAYED))
        with code.unless(is_needed if phase.loop and sequence_of(code).loose else NO):
            put(code, phase.acted, _EMPTY)
    code.run(_set_actor, call(actor_in, phase, get(code, turn.SUBJECT)))


def _reads_whose_turn(code: Code, phase: Phase) -> bool:
    """Such a WHO is worked out only as the phase begins. Any other is after each command too."""
    reads = code.layout.effects.reads(phase.routine) if phase.actions else ()
    return any(it.field in (turn.SIDE, turn.PIECE) for it in reads)


def actor_in(code: Code, phase: Phase, subject: Value) -> None:
    """Who the phase would belong to in this one's turn; none if it is passed over."""
    if not phase.actions:
        code.leave(subject if phase.loop else BATTLE)
        return
    with code.when(_qualifies(code, phase.loop, subject)):
        actor = _peek(code, phase.routine, subject)
        code.leave(Select(_is_here(actor), actor, NOTHING))


def _set_actor(code: Code, actor: Value) -> None:
    is_piece = Both([is_some(actor), is_among(actor, code.program.piece.family)])
    has_side = Both([is_some(actor), negation(same(actor, BATTLE))])
    put(code, turn.ACTOR, actor)
    put(code, turn.PIECE, code.let(Select(is_piece, actor, NOTHING)))
    put(code, turn.SIDE, code.let(Select(has_side, side_of(code, actor), NOTHING)))


def _waits_for_move(code: Code, phase: Phase) -> None:
    subject, actor = get(code, turn.SUBJECT), get(code, turn.ACTOR)
    if _reads_whose_turn(code, phase):
        with code.unless(_qualifies(code, phase.loop, subject)):
            code.leave(NO)
    else:
        now = code.let(call(actor_in, phase, subject))
        with code.unless(same(now, actor)):
            code.run(_set_actor, now)
            settle(code)
    with code.unless(_is_here(actor)):
        code.leave(NO)
    if phase.until:
        with code.when(_peek(code, phase.until, subject)):
            code.leave(NO)
    code.leave(call(moves.has_move, tuple(phase.actions), phase))


def _keep_books(code: Code, phase: Phase) -> None:
    """A loose sequence waits for the table instead."""
    with code.when(_is_here(get(code, turn.SUBJECT)) if phase.loop else YES):
        if sequence_of(code).loose and phase.routine.body:
            code.leave(YES)
        else:
            code.run(_run_bookkeeping, phase)
    code.leave(NO)


def _run_bookkeeping(code: Code, phase: Phase) -> None:
    mark, subject = code.let(code.scope.mark()), code.let(get(code, turn.SUBJECT))
    code.evaluate(phase.routine, subject)
    code.steps += code.scope.note(phase.routine, mark, [subject] if phase.loop else [])


def done(code: Code) -> None:
    """The command. Where a loose sequence waits at some bookkeeping, that is run."""
    sequence = sequence_of(code)
    with code.when(stage_is(code, Stage.ROUND_OVER)):
        code.run(new_round)
        if sequence.waits_between_rounds:
            settle(code)
            code.run(enter, sequence.phases[0])
    for phase in (it for it in sequence.phases if sequence.loose and not it.actions):
        with code.when(is_under_way(code, phase)):
            code.run(_run_bookkeeping, phase)
    end_phase(code)
    code.run(advance)


# The turns of a loop


def _is_here(piece: Value) -> Value:
    return Both([is_some(piece), negation(has_left(piece))])


def _qualifies(code: Code, loop: TurnLoop | None, subject: Value) -> Value:
    if not loop:
        return YES
    return Both(
        [_is_here(subject), call(_passes, loop, subject)] if loop.test else [_is_here(subject)]
    )


def _passes(code: Code, loop: TurnLoop, subject: Value) -> None:
    assert loop.test
    code.leave(_peek(code, loop.test, subject))


def line_up(code: Code, order: Value) -> None:
    put(code, turn.LINE, order)
    put(code, turn.BEGUN, Literal(0))
    put(code, turn.DELAYED, _EMPTY)
    put(code, turn.BUSY, NO)


def _keep_order(code: Code, loop: TurnLoop) -> None:
    """In a loose sequence, those yet to move are in the order that the loop would give them now.

    While a turn is put off the line stands, and newcomers join its end. It stands for good once
    many of its turns have been those of pieces now gone, or newcomers could keep it from ending.
    """
    line, begun, subject = (get(code, it) for it in (turn.LINE, turn.BEGUN, turn.SUBJECT))
    if _reads_turn(code, loop.order):
        return
    with code.unless(Either([stage_is(code, Stage.UNDER_WAY), stage_is(code, Stage.PHASE_OVER)])):
        code.leave()
    code.refill()
    settle(code)
    rest, stays = code.let(_peek(code, loop.order)), code.let(begun)
    with code.when(less(plus(length(rest), _MOST_GONE), begun)):
        code.leave()
    is_untouched = Both([is_under_way(code, loop.phases[0]), negation(get(code, turn.MOVED))])
    with code.when(apply(Primitive.HAS_ITEMS, get(code, turn.DELAYED))):
        code.assign(stays, length(line))
    with code.otherwise(), code.when(is_untouched, apply(Primitive.CONTAINS, subject, rest)):
        code.assign(stays, plus(begun, -1))
    head, place = code.new_list(), code.let(Literal(0))
    with code.repeat_while(less(place, stays)):
        code.append(head, each := code.let(apply(Primitive.PART, line, place)))
        code.assign(rest, apply(Primitive.WITHOUT, rest, each))
        code.assign(place, plus(place, 1))
    put(code, turn.LINE, code.let(apply(Primitive.JOIN, apply(Primitive.FINISH, head), rest)))
    is_here = Both([apply(Primitive.HAS_ITEMS, rest), same(parts(rest, 1)[0], subject)])
    with code.when(less(stays, begun), negation(is_here)):
        put(code, turn.BEGUN, stays)
        code.run(next_turn, loop)


def next_turn(code: Code, loop: TurnLoop) -> None:
    """One that alternates starts again from its head, until nobody has moved."""
    is_waiting = less(get(code, turn.BEGUN), length(get(code, turn.LINE)))
    with code.repeat_while(YES):
        with code.unless(is_waiting):
            with code.unless(get(code, turn.BUSY) if loop.alternating else NO):
                code.steps.append(Break())
            line_up(code, get(code, turn.LINE))
        subject = take_next(code)
        if code.program.times_turns:
            with code.unless(is_some(apply(Primitive.ROW_NAMED, get(code, turn.DELAYED), subject))):
                until_turn.count_down(code, Edge.START)
                settle(code)
        with code.when(_qualifies(code, loop, subject)):
            with (
                code.each(get(code, turn.DELAYED)) as pair,
                code.when(same(parts(pair, 1)[0], subject)),
            ):
                for phase in loop.phases:
                    with code.when(equal(parts(pair, 2)[1], Literal(phase.name))):
                        code.run(resume, phase)
                        code.leave()
            code.run(enter, loop.phases[0])
            code.leave()
        until_turn.count_down(code, Edge.END)
    _arrive_at(code, sequence_of(code).after(loop.phases[-1]))


def take_next(code: Code) -> Value:
    """Makes it the turn of the next in line."""
    subject = code.let(apply(Primitive.PART, get(code, turn.LINE), get(code, turn.BEGUN)))
    put(code, turn.BEGUN, plus(get(code, turn.BEGUN), 1))
    put(code, turn.SUBJECT, subject)
    put(code, turn.MOVED, NO)
    return subject


def resume(code: Code, phase: Phase) -> None:
    """Enters a phase for one who may have put this turn off, and who now no longer has."""
    code.run(enter, phase)
    others = code.new_list()
    with code.each(get(code, turn.DELAYED)) as pair:
        with code.unless(same(parts(pair, 1)[0], get(code, turn.SUBJECT))):
            code.append(others, pair)
    put(code, turn.DELAYED, code.let(apply(Primitive.FINISH, others)))


def put_off(code: Code) -> None:
    """The one whose turn it is becomes the next in line, and will carry on from this phase."""
    pair = list_of(get(code, turn.SUBJECT), get(code, turn.PHASE))
    put(code, turn.DELAYED, code.let(apply(Primitive.JOIN, get(code, turn.DELAYED), list_of(pair))))
    put(code, turn.BEGUN, plus(get(code, turn.BEGUN), -1))


def move_in_line(code: Code, old: Value, new: Value) -> None:
    """Places are counted from 0."""
    line = get(code, turn.LINE)
    moved = code.let(apply(Primitive.PART, line, old))
    marked = code.let(apply(Primitive.WITH_ITEM, line, plus(old, 1), BATTLE))
    rest = code.let(apply(Primitive.WITHOUT, marked, BATTLE))
    put(code, turn.LINE, code.let(apply(Primitive.INSERT, rest, new, moved)))


def delay(code: Code, loop: TurnLoop, place: Value) -> None:
    """The command. `place` is where in the line the one whose turn it is goes."""
    code.run(put_off)
    code.run(move_in_line, get(code, turn.BEGUN), place)
    code.run(next_turn, loop)
    code.run(advance)
