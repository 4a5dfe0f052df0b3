"""Lowers conditions that last until the start or the end of someone's next turn.

Such a one has a clock that always reads 0, and a time that is counted down to that: by a lot at
each such edge of a turn, and by 1 at each new round. So one whose turn never comes ends with the
next round.
"""

from ...values.conditions import ConditionSpec, Duration, Edge
from ..program import sequence as turn
from ..program.effects import CONDITIONS
from . import conditions
from .helpers import Code, call, equal, is_some, named, parts, plus
from .layout import BATTLE, DEADLINES
from .operations import NOTHING, Both, Either, Literal, Load, Select, Value, apply
from .primitives import Primitive, Service
from .turn_state import get, negation, phase_is, same, sequence_of, side_of

_A_TURN, _ROUNDS = 10, 2


def duration(code: Code, edge: Edge, piece: Value) -> None:
    """Where sides take turns, a piece's is its side's."""
    loops = sequence_of(code).loops
    by_sides = all(it.kind is code.program.side for it in loops)
    whose = code.let(side_of(code, piece) if by_sides else piece)
    in_loop = Either([phase_is(code, phase) for loop in loops for phase in loop.phases])
    is_theirs = Both([Literal(edge is Edge.END), in_loop, same(whose, get(code, turn.SUBJECT))])
    time = Select(is_theirs, Literal(_A_TURN + _ROUNDS), Literal(_ROUNDS))
    code.leave(named(Duration, apply(Service.TEXT, Literal(edge.value), whose), time))


def count_down(code: Code, edge: Edge | None) -> None:
    """At that edge of the present turn; or, with none, at a new round."""
    if code.program.times_turns:
        with code.when(apply(Primitive.HAS_ITEMS, Load(BATTLE, DEADLINES))):
            code.run(_count_down, edge)


def _count_down(code: Code, edge: Edge | None) -> None:
    subject, clocks = get(code, turn.SUBJECT), Literal(("", *code.program.clocks))
    wanted = code.let(apply(Service.TEXT, Literal(edge.value), subject)) if edge else None
    with (
        code.each(code.everyone) as piece,
        code.each(Load(piece, code.layout.fields[CONDITIONS])) as condition,
    ):
        name, end = parts(condition, 2)
        clock, time = parts(end, 2)
        is_due = (
            equal(clock, wanted) if wanted else negation(apply(Primitive.CONTAINS, clock, clocks))
        )
        with code.when(is_some(end), is_due):
            left = named(Duration, clock, plus(time, -_A_TURN if edge else -1))
            code.let(
                call(
                    conditions.renew, piece, named(ConditionSpec, name, left, Literal(())), NOTHING
                )
            )
