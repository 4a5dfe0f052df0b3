"""Lowers how the computer plays a sequence: one decision, and a battle made of them.

A move is a list of the action's name and its arguments, and none stands for `done`.
"""

from ..program import sequence as turn
from ..program import tree
from ..program.declarations import Local, Routine
from ..program.parameters import open_parameter, preferences_over
from ..program.sequence import Phase, Preference, Stage
from ..program.types import DICE, TEXT, WHOLE
from . import functions, moves, turns
from .functions import CallContext
from .helpers import Code, call, equal, is_some, length, less, list_of, parts, plus
from .layout import BUDGET, RANDOM, WORK
from .operations import (
    NOTHING,
    YES,
    Bind,
    Break,
    Do,
    Either,
    Invoke,
    Literal,
    Select,
    SourceMark,
    Value,
    Variable,
    apply,
)
from .primitives import Primitive, Service
from .turn_state import get, is_under_way, negation, sequence_of, stage_is
from pennon.grammar import limits


def round_in_hand(code: Code) -> None:
    """The next, if play stands between two."""
    number = get(code, turn.ROUND)
    code.leave(Select(stage_is(code, Stage.ROUND_OVER), plus(number, 1), number))


def choose(code: Code, made: Value) -> None:
    """The computer's move. It has `made` so many already in this round."""
    for phase in (it for it in sequence_of(code).phases if it.actions):
        with code.when(is_under_way(code, phase)):
            code.steps.append(SourceMark(phase.span, phase.routine))
            each = apply(Primitive.MULTIPLY, length(code.pieces), Literal(limits.MOVES_A_PIECE))
            with code.when(less(plus(each, limits.MOVES), made)):
                hint = (
                    "end it with `once each`, `until`, a constraint, or a `where` on the `prefer`"
                )
                code.fail(Literal("the computer goes on moving, and the round never ends"), hint)
            _choose_in(code, phase)


def _choose_in(code: Code, phase: Phase) -> None:
    if advisers(code, phase):
        with code.each(call(advised, phase)) as move:
            code.leave(move)
    _at_random(code, phase)


def advisers(code: Code, phase: Phase) -> list[Value]:
    """Each gives a move, or none."""
    program = code.program
    lines = [it for it in sequence_of(code).preferences if it.action in phase.actions]
    found = [call(_preferred, it, phase, NOTHING) for it in lines if program.plays_by_sequence]
    return [*found, call(_first_of_tactic, program.tactic)] if program.tactic else found


def advised(code: Code, phase: Phase) -> None:
    """A list of the move that the game gives; which is empty if it leaves that to chance."""
    asked = advisers(code, phase)
    for each in asked:
        with code.when(is_some(move := code.let(each))):
            code.leave(list_of(move))
    may_pass = not phase.must or not code.program.plays_by_sequence
    code.leave(Literal((None,) if asked and may_pass else ()))


def listed_moves(code: Code, phase: Phase) -> Variable:
    """The legal ones, but for those of actions that have an open parameter."""
    listable = (it for it in phase.actions if not open_parameter(it, code.layout.effects))
    return code.let(call(moves.legal_moves, tuple(listable), phase))


def preferred_to(code: Code, action: Routine, owner: Value) -> None:
    """The move to play in place of one that the tactic is about to give this piece; or none."""
    left, move = code.let(WORK), code.let(NOTHING)
    for line in preferences_over(code.program, action):
        with code.when(is_some(owner), negation(is_some(move))):
            code.assign(move, call(_preferred, line, None, owner))
    code.steps.append(Bind(WORK, left))
    code.leave(move)


def _preferred(code: Code, line: Preference, phase: Phase | None, owner: Value) -> None:
    """The first of those with the lowest key: in turn in the phase, or with none, the owner's."""
    best, least = code.let(NOTHING), code.let(NOTHING)
    whose = None if phase else owner
    with moves.each_move(code, line.action, phase, line.test, owner=whose, key=line.key) as values:
        move = list_of(Literal(line.action.name), *values)
        if line.key:
            code.charge(code.layout.costs.of_routine(line.key))
            key = code.let(
                code.scope.within(line.key.parameters, values, code.steps).value(
                    line.key.expression
                )
            )
            with code.when(Either([negation(is_some(best)), less(key, least)])):
                code.assign(best, move)
                code.assign(least, key)
        else:
            code.leave(move)
    code.leave(best)


def _first_of_tactic(code: Code, tactic: Routine) -> None:
    """The first action that it calls in turn. It has the budget of a round to find that."""
    count = length(code.pieces)
    pairs = apply(Primitive.MULTIPLY, count, Literal(limits.ROUND_WORK_A_PAIR))
    more = apply(Primitive.MULTIPLY, count, plus(pairs, limits.ROUND_WORK_A_PIECE))
    code.steps.append(Bind(WORK, apply(Primitive.ADD, BUDGET, more)))
    code.leave(Invoke(functions.Body(tactic, CallContext.CHOOSING), []))


def _at_random(code: Code, phase: Phase) -> None:
    """Among the legal moves, and `done` if that is allowed."""
    for action in phase.actions:
        if parameter := open_parameter(action, code.layout.effects):
            with code.when(call(moves.has_move, (action,), phase)):
                title = f"the computer cannot choose the `{parameter.name}` of `{action.name}`"
                hint = "list its choices with `in`, give it a default, or `prefer` another action"
                code.fail(Literal(title), hint)
    legal = listed_moves(code, phase)
    count, at = code.let(plus(length(legal), 0 if phase.must else 1)), code.let(Literal(0))
    with code.when(less(Literal(limits.SIDES), count)):
        title = f"there are over {limits.SIDES:,} moves to choose among at random"
        code.fail(Literal(title), "say how to choose, with `prefer`")
    with code.when(less(Literal(1), count)):
        code.refill()
        code.assign(at, plus(_die(code, phase, count), -1))
    code.leave(Select(less(at, length(legal)), apply(Primitive.PART, legal, at), NOTHING))


def _die(code: Code, phase: Phase, sides: Value) -> Value:
    if code.scope.simulating:
        return plus(apply(Primitive.DIE, RANDOM, sides), 1)
    span, local = phase.span, Local("moves", WHOLE, phase.span)
    die = tree.MakeDice(
        span, DICE, tree.Constant(span, WHOLE, 1), tree.ReadLocal(span, WHOLE, local)
    )
    roll = tree.Roll(span, WHOLE, die, tree.Constant(span, TEXT, "random move"))
    return code.scope.within([local], [sides], code.steps).value(roll)


def play_out(code: Code, _: Value, most_rounds: Value) -> None:
    """Plays until the battle is decided, or for so many rounds. Gives how many it has taken."""
    first = get(code, turn.FIRST_ROUND)
    in_hand, made = code.let(first), code.let(Literal(0))
    with code.repeat_while(YES):
        code.do(Service.COLLECT_GARBAGE)
        code.refill()
        with code.when(turns.is_decided(code)):
            code.steps.append(Break())
        with code.unless(equal(now := code.let(call(round_in_hand)), in_hand)):
            code.assign(in_hand, now)
            code.assign(made, Literal(0))
        with code.unless(less(apply(Primitive.SUBTRACT, in_hand, first), most_rounds)):
            code.leave(most_rounds)
        move = code.let(call(choose, made))
        code.assign(made, plus(made, 1))
        code.refill()
        code.run(make, move)
    whole_rounds = apply(Primitive.SUBTRACT, get(code, turn.ROUND), first)
    code.leave(Select(stage_is(code, Stage.NEW_ROUND), whole_rounds, plus(whole_rounds, 1)))


def make(code: Code, move: Value) -> None:
    """A tactic may call any action, and may not have tested it."""
    program, phases = code.program, sequence_of(code).phases
    with code.unless(is_some(move)):
        code.run(turns.done)
        code.leave()
    named = dict.fromkeys(action for phase in phases for action in phase.actions)
    for action in program.actions.values() if program.tactic else named:
        name, *values = parts(move, 1 + len(action.parameters))
        with code.when(equal(name, Literal(action.name))):
            code.steps.append(Do(Invoke(functions.Perform(action, not program.tactic), values)))
            code.leave()
