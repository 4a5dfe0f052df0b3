"""Reads and writes the fields that say where play stands, for the helpers of a sequence."""

from ..program import sequence as turn
from ..program.declarations import Routine
from ..program.parameters import owner_type
from ..program.sequence import Phase, SequenceOfPlay, Stage
from ..program.types import ListOf
from .helpers import Code, call, equal, is_among, is_some
from .layout import BATTLE
from .operations import NO, NOTHING, YES, Both, Either, Literal, Load, Select, Value, apply
from .primitives import Primitive
from .scope import Scope
from .writes import write


def sequence_of(code: Code) -> SequenceOfPlay:
    assert code.program.sequence
    return code.program.sequence


def is_followed(scope: Scope) -> bool:
    layout = scope.layout
    return bool(layout.program.sequence) and (layout.simulates_turns or not scope.simulating)


def get(code: Code, field: str) -> Value:
    return Load(BATTLE, code.layout.fields[field])


def put(code: Code, field: str, value: Value) -> None:
    if code.scope.simulating:
        code.steps += write(code.scope, code.program.battle, BATTLE, field, value)
    else:
        code.store(BATTLE, field, value, NOTHING)


def put_stage(code: Code, stage: Stage) -> None:
    put(code, turn.STAGE, Literal(stage.value))


def stage_is(code: Code, stage: Stage) -> Value:
    return equal(get(code, turn.STAGE), Literal(stage.value))


def phase_is(code: Code, phase: Phase) -> Value:
    return equal(get(code, turn.PHASE), Literal(phase.name))


def is_under_way(code: Code, phase: Phase) -> Value:
    return Both([stage_is(code, Stage.UNDER_WAY), phase_is(code, phase)])


def end_phase(code: Code) -> None:
    if is_followed(code.scope):
        with code.when(stage_is(code, Stage.UNDER_WAY)):
            put_stage(code, Stage.PHASE_OVER)


def same(left: Value, right: Value) -> Value:
    return apply(Primitive.SAME, left, right)


def negation(test: Value) -> Value:
    return apply(Primitive.NOT, test)


def side_of(code: Code, actor: Value) -> Value:
    """A piece's side. A side, or the battle, stands for itself."""
    side = Load(actor, code.layout.fields["side"])
    return Select(is_among(actor, code.program.piece.family), side, actor)


def is_theirs(code: Code, action: Routine, actor: Value, first: Value) -> Value:
    """Whether a move that begins with this argument belongs to the actor, who is not none."""
    return _of_every_owner(code, action, None, actor, first)


def may_make(code: Code, phase: Phase, action: Routine, actor: Value, first: Value) -> Value:
    """Whether it is theirs, and has no piece that has had its go. Bookkeeping is anyone's."""
    return _of_every_owner(code, action, phase, actor, first) if phase.actions else YES


def _of_every_owner(
    code: Code, action: Routine, phase: Phase | None, actor: Value, first: Value
) -> Value:
    if action.parameters and isinstance(action.parameters[0].type, ListOf):
        return call(_of_list, action, phase, actor, first)
    return _of_owner(code, action, phase, actor, first)


def _of_list(code: Code, action: Routine, phase: Phase | None, actor: Value, owners: Value) -> None:
    with code.each(owners) as owner, code.unless(_of_owner(code, action, phase, actor, owner)):
        code.leave(NO)
    code.leave(YES)


def _of_owner(
    code: Code, action: Routine, phase: Phase | None, actor: Value, owner: Value
) -> Value:
    if not (type_ := owner_type(action)):
        return YES
    if type_.kind is code.program.side:
        belongs = [same(owner, side_of(code, actor))]
    else:
        belongs = [same(Load(owner, code.layout.fields["side"]), actor), same(owner, actor)]
    tests: list[Value] = [Either([*belongs, same(actor, BATTLE)])]
    if phase and phase.once_each:
        tests.append(negation(apply(Primitive.CONTAINS, owner, get(code, phase.acted))))
    return Either([same(owner, NOTHING), Both(tests)]) if type_.optional else Both(tests)


def is_in_turn(code: Code, phase: Phase, action: Routine, first: Value) -> Value:
    actor = get(code, turn.ACTOR)
    theirs = may_make(code, phase, action, actor, first)
    return Both([is_under_way(code, phase), is_some(actor), theirs])


def is_due(code: Code, action: Routine, first: Value) -> Value:
    """Whether it is for the computer to play now: in turn; or free, and of the side in turn."""
    sequence, actor = sequence_of(code), get(code, turn.ACTOR)
    if phases := sequence.naming(action):
        return Either([is_in_turn(code, phase, action, first) for phase in phases])
    if sequence.loose and not owner_type(action):
        return NO
    return is_theirs(code, action, code.let(side_of(code, actor)), first)


def turn_allows(code: Code, action: Routine, first: Value) -> Value:
    """A loose sequence allows anything, and any sequence an action that no phase names."""
    sequence = sequence_of(code)
    if sequence.loose or not (phases := sequence.naming(action)):
        return YES
    in_turn = [is_in_turn(code, phase, action, first) for phase in phases]
    return Either([*in_turn, stage_is(code, Stage.OFF)])
