"""Lowers the listing of legal moves. A constraint is tested once its arguments are known."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from ..program import sequence as turn
from ..program import tree
from ..program.declarations import Local, Routine
from ..program.effects import callees
from ..program.parameters import ValueSource, value_source
from ..program.sequence import Phase
from ..program.types import PieceOf, Words
from ..program.walking import walk
from . import boards, functions
from .calls import formula
from .functions import CallContext
from .helpers import Code, has_left, is_among, list_of
from .operations import NO, NOTHING, YES, After, Both, Literal, Select, Step, Value, Variable, apply
from .primitives import Primitive
from .turn_state import get, may_make, negation

_SMALL = 20


class _Test(NamedTuple):
    """Part of a routine, or with no `part` the whole of a constraint.

    It can be made once so many arguments are `known`.
    """

    routine: Routine
    part: tree.Expression | None
    known: int


def _conjuncts(test: tree.Expression) -> list[tree.Expression]:
    if isinstance(test, tree.And):
        return [part for operand in test.operands for part in _conjuncts(operand)]
    return [test]


def _passes_all_on(call: tree.Call, routine: Routine) -> bool:
    given = [it.local if isinstance(it, tree.ReadLocal) else None for it in call.arguments]
    return call.usual and given == routine.parameters


def _parts_of(constraint: Routine) -> Iterator[tuple[Routine, tree.Expression | None]]:
    """Its opening requirements, with those of a `usual()` among them; and then all, if need be."""
    for line in constraint.body:
        if isinstance(line, tree.Require):
            yield from ((constraint, it) for it in _conjuncts(line.test))
        elif isinstance(line, tree.Perform) and _passes_all_on(line.call, constraint):
            yield from _parts_of(line.call.routine)
        else:
            yield constraint, None
            return


def _parts(
    action: Routine, wanted: Routine | None
) -> Iterator[tuple[Routine, tree.Expression | None]]:
    for constraint in (it for it in action.constraints if not it.holds_to_choices):
        yield from _parts_of(constraint)
    if wanted:
        yield from ((wanted, it) for it in _conjuncts(wanted.expression))


def _tests(code: Code, action: Routine, wanted: Routine | None) -> list[_Test]:
    """One that may fail waits for all those before it, since it may take them for granted."""
    tests: list[_Test] = []
    for routine, part in _parts(action, wanted):
        nodes = [part] if part else routine.body
        read = {it.local for it in walk(*nodes) if isinstance(it, tree.ReadLocal)}
        known = max((n for n, it in enumerate(routine.parameters, 1) if it in read), default=0)
        if code.layout.effects.of(*nodes):
            chosen = [n for n, it in enumerate(action.parameters, 1) if it.choices]
            known = max([known, *chosen, *(it.known for it in tests)])
        tests.append(_Test(routine, part, known))
    return tests


def _passes(code: Code, test: _Test, values: Sequence[Value]) -> Value:
    if test.part is None:
        padded = [*values, *[NOTHING] * (len(test.routine.parameters) - len(values))]
        return code.scope.invoke(functions.Body(test.routine, CallContext.TESTING), padded)
    steps: list[Step] = []
    return After(steps, code.scope.within(test.routine.parameters, values, steps).value(test.part))


def value_of(code: Code, routine: Routine, values: Sequence[Value]) -> Variable:
    code.charge(code.layout.costs.of_routine(routine))
    return code.let(formula(code.scope, routine, [*values]))


def _hoist(code: Code, routine: Routine, part: tree.Expression | None, known: int) -> None:
    """A call that needs only so many arguments is made once, however many moves start with them."""
    last, given = routine.parameters[known - 1 : known], {*routine.parameters[:known]}
    for node in walk(part) if part else ():
        if isinstance(node, tree.Call | tree.ReadDerived):
            read = {it.local for it in walk(node) if isinstance(it, tree.ReadLocal)}
            if {*last} <= read <= given and not code.layout.is_small(callees(node)[0], _SMALL):
                code.scope.hoisted[node] = code.let(NOTHING)


def _candidates(code: Code, parameter: Local, phase: Phase | None, earlier: list[Value]) -> Value:
    type_ = parameter.type
    if parameter.choices:
        return value_of(code, parameter.choices, earlier)
    if not isinstance(type_, PieceOf):
        return Literal(type_.words if isinstance(type_, Words) else (True, False))
    pieces: Value = boards.every(code.layout, type_.kind)
    are_pieces = phase and {*phase.actor_kind.lineage} & {*type_.kind.lineage}
    if are_pieces and not earlier:  # Only the actor's own can be in turn.
        actor = get(code, turn.ACTOR)
        is_here = Both([is_among(actor, type_.kind.family), negation(has_left(actor))])
        pieces = Select(is_here, list_of(actor), Literal(()))
    return code.let(apply(Primitive.JOIN, pieces, Literal((None,))) if type_.optional else pieces)


@contextmanager
def each_move(
    code: Code,
    action: Routine,
    phase: Phase | None,
    wanted: Routine | None = None,
    roughly: bool = False,
    owner: Value | None = None,
    key: Routine | None = None,
) -> Iterator[list[Value]]:
    """The arguments of each legal move that is `wanted`; with a phase, of each that is in turn.

    `roughly` stops at a parameter that a person may fill in, and gives each start that might do.
    Without it, the action must have no open parameter. The budget starts afresh for each piece.
    With an `owner`, they are only those that begin with that piece or side.
    A `key` is a formula of the arguments that the caller will work out in place for each.
    """
    code.scope.traced = False
    tests, values, layout = _tests(code, action, wanted), list[Value](), code.layout
    work = 5 + sum(map(layout.costs.of_routine, filter(None, (*action.constraints, wanted))))
    with ExitStack() as blocks:
        for parameter in (*action.parameters, None):
            due = [_passes(code, it, values) for it in tests if it.known == len(values)]
            if phase and len(values) == 1:
                due.insert(0, may_make(code, phase, action, get(code, turn.ACTOR), values[0]))
            blocks.enter_context(code.when(*due or [YES]))
            if len(values) <= 1:
                code.refill()
            if not parameter:
                break
            source = value_source(parameter, layout.effects)
            for test in (it for it in tests if it.known > len(values)):
                _hoist(code, test.routine, test.part, len(values))
            if key:
                _hoist(code, key, key.expression, len(values))
            if source in (ValueSource.CHOICES, ValueSource.TYPE):
                candidates = _candidates(code, parameter, phase, values)
                if owner and not values:
                    is_one: Value = apply(Primitive.CONTAINS, owner, candidates)
                    if isinstance(parameter.type, PieceOf) and not parameter.choices:
                        is_one = is_among(owner, parameter.type.kind.family)
                    candidates = Select(is_one, list_of(owner), Literal(()))
                values.append(blocks.enter_context(code.each(candidates)))
                code.charge(work)
            elif roughly:
                break
            else:
                assert parameter.default
                values.append(value_of(code, parameter.default, values))
        yield values


def has_move(code: Code, actions: tuple[Routine, ...], phase: Phase) -> None:
    """Whether any of these may be legal in the phase, which is under way."""
    for action in sorted(actions, key=lambda it: bool(it.parameters)):  # The quickest first.
        with each_move(code, action, phase, roughly=True):
            code.leave(YES)
    code.leave(NO)


def has_own_move(code: Code, action: Routine, phase: Phase, owner: Value) -> None:
    """The same, of one piece or side."""
    with each_move(code, action, phase, roughly=True, owner=owner):
        code.leave(YES)
    code.leave(NO)


def legal_moves(code: Code, actions: tuple[Routine, ...], phase: Phase | None) -> None:
    """Each is a list: the action's name, and then its arguments."""
    found = code.new_list()
    for action in actions:
        with each_move(code, action, phase) as values:
            code.append(found, list_of(Literal(action.name), *values))
    code.leave(apply(Primitive.FINISH, found))
