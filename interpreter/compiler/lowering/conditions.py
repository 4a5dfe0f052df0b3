"""Lowers the giving of conditions, their taking, and the ending of those whose time is up.

A condition's name, clock and fields are data, since one may be made up in play or be left from
other rules. `values.conditions` has the forms of what a piece holds.
"""

from collections import defaultdict

from ...values.conditions import ActiveCondition, ConditionSpec, Duration, Modification, Modifier
from ..program import tree
from ..program.declarations import Condition, ConditionLine, Kind
from ..program.effects import CONDITIONS
from ..program.had_its import had_its_field
from ..program.types import NUMBER
from . import functions, undoing, until_turn
from .costs import WORK_A_CONDITION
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
    named,
    parts,
    plus,
)
from .layout import BATTLE, DEADLINES
from .limit_checks import bounded
from .operations import NO, NOTHING, YES, After, Either, Invoke, Literal, Load, Value, apply
from .pieces import read_field, write_field
from .primitives import Primitive, Service
from .scope import Scope
from pennon.grammar import limits

_DEADLINES = Load(BATTLE, DEADLINES)
# Among the deadlines while anything wears off. It has no clock, and so never comes.
_WAITING = named(Duration, Literal(""), Literal(1))
_IS_WAITING = is_some(apply(Primitive.ROW_NAMED, _DEADLINES, Literal("")))


def _held(code: Code, piece: Value) -> Value:
    return Load(piece, code.layout.fields[CONDITIONS])


def _row(rows: Value, name: Value) -> Value:
    return apply(Primitive.ROW_NAMED, rows, name)


def _replaced(rows: Value, old: Value, new: Value) -> Value:
    return apply(Primitive.WITH_ITEM, rows, plus(apply(Primitive.POSITION, rows, old), 1), new)


# Time


def read_clock(code: Code, name: Value) -> None:
    for clock in code.program.clocks.values():
        with code.when(equal(name, Literal(clock.name))):
            code.leave(code.look(clock.routine))
    code.leave(Literal(0))


def _with_deadline(code: Code, deadlines: Value, end: Value) -> None:
    """Each clock keeps only its earliest."""
    clock, time = parts(end, 2)
    known = code.let(_row(deadlines, clock))
    with code.unless(is_some(known)):
        code.leave(apply(Primitive.JOIN, deadlines, list_of(end)))
    with code.when(less(time, parts(known, 2)[1])):
        code.leave(_replaced(deadlines, known, end))
    code.leave(deadlines)


def _set_deadlines(code: Code, deadlines: Value) -> None:
    with code.unless(equal(deadlines, _DEADLINES)):
        code.remember(BATTLE, DEADLINES, deadlines)


def _end_of(code: Code, duration: Value) -> None:
    """When it will be over. The battle is told, so that nothing is looked at before then."""
    with code.when(is_some(duration)):
        clock, time = parts(duration, 2)
        end = code.let(named(Duration, clock, apply(Primitive.ADD, call(read_clock, clock), time)))
        code.run(_set_deadlines, call(_with_deadline, _DEADLINES, end))
        code.leave(end)


def start_clocks(code: Code, piece: Value) -> None:
    """In a snapshot, a condition has the time that is left."""
    started = code.new_list()
    with code.each(_held(code, piece)) as condition:
        name, left, modifications = parts(condition, 3)
        code.append(started, named(ActiveCondition, name, call(_end_of, left), modifications))
        with code.when(undoing.is_over(name)):
            code.run(_set_deadlines, call(_with_deadline, _DEADLINES, _WAITING))
    code.put(piece, code.layout.fields[CONDITIONS], apply(Primitive.FINISH, started))


# Giving


def given(scope: Scope, node: tree.Give) -> Value:
    """Its value is the time that it is given for, if any."""
    code = Code(scope)
    piece, time = code.let(scope.value(node.piece)), code.let(NOTHING)
    duration: Value = NOTHING
    if lasting := node.lasting:
        code.assign(time, scope.value(lasting.time))
        duration = named(Duration, Literal(lasting.clock.name), time)
        for kind in code.program.all_kinds:
            # The present round does not count for a piece that has had it.
            if field := had_its_field(kind, lasting.clock.name):
                (has_had,) = parts(Invoke(functions.ReadFields(kind, (field,)), [piece]), 1)
                with code.when(is_among(piece, [kind]), less(Literal(0), time), has_had):
                    code.assign(time, plus(time, 1))
    if until := node.until:
        whose = code.let(scope.value(until.whose)) if until.whose else piece
        duration = code.let(call(until_turn.duration, until.edge, whose))
    gift = named(ConditionSpec, Literal(node.condition.name), duration, Literal(()))
    code.run(give, node.condition, piece, gift, Literal((scope.routine, node)))
    return After(code.steps, time)


def give(code: Code, condition: Condition | None, piece: Value, gift: Value, cause: Value) -> None:
    """`condition` is none for one that is made up."""
    fresh = code.let(call(renew, piece, gift, cause))
    with code.when(is_some(fresh)):
        modifiers = _modifiers(code, condition, piece) if condition else parts(gift, 3)[2]
        code.run(_add, piece, gift, fresh, modifiers, cause)


def renew(code: Code, piece: Value, gift: Value, cause: Value) -> None:
    """To give one again restarts its time. It does not stack, but new modifiers replace the old.

    If it is not held, this gives it as it will be, but for its modifications.
    """
    name, duration, made_up = parts(gift, 3)
    with code.when(has_left(piece)):
        code.do(Primitive.FAIL_ABSENT, piece)
    with code.when(apply(Primitive.HAS_ITEMS, made_up)):
        code.run(take, piece, name, cause)
    held, end = code.let(_held(code, piece)), code.let(call(_end_of, duration))
    code.charge(WORK_A_CONDITION, for_each=held)
    old = code.let(_row(held, name))
    with code.when(is_some(old)):
        renewed = named(ActiveCondition, name, end, parts(old, 3)[2])
        code.store(piece, CONDITIONS, _replaced(held, old, renewed), cause)
        code.leave()
    with code.unless(less(length(held), Literal(limits.CONDITIONS))):
        code.fail(Literal(f"this is past the limit of {limits.CONDITIONS} conditions a piece"))
    code.leave(list_of(name, end))


def _modifiers(code: Code, condition: Condition, piece: Value) -> Value:
    """All are worked out before any is applied."""
    for kind, why in condition.unfit.items():
        with code.when(is_among(piece, [kind])):
            code.fail(Literal(why), f"see {condition.span.place}")
    alike: dict[tuple[ConditionLine, ...], list[Kind]] = defaultdict(list)
    for kind, its_lines in condition.lines.items():
        alike[tuple(its_lines)].append(kind)
    modifiers = code.let(Literal(()))
    for lines, kinds in alike.items():
        with code.when(is_among(piece, kinds)):
            made = [
                named(
                    Modifier,
                    Literal(line.field),
                    Literal(line.alteration),
                    code.evaluate(line.operand, piece),
                )
                for line in lines
            ]
            code.assign(modifiers, list_of(*made))
    return modifiers


def _add(
    code: Code, piece: Value, gift: Value, fresh: Value, modifiers: Value, cause: Value
) -> None:
    made = code.new_list()
    with code.each(modifiers) as modifier:
        (field,) = parts(modifier, 1)
        before = code.let(call(read_field, piece, field))
        with code.when(is_some(before)):
            after = code.let(apply(Primitive.MODIFY, modifier, before))
            with code.when(apply(Primitive.IS_NUMBER, after)):
                code.assign(after, bounded(after, NUMBER))
            with code.when(apply(Primitive.HAS_ITEMS, parts(gift, 3)[2])):
                code.do(Primitive.FIT_MADE_UP, piece, field, after)
            with code.otherwise():
                code.do(Primitive.FIT_FIELD, piece, field, after)
            code.run(write_field, piece, field, after, cause)
            code.append(made, named(Modification, modifier, before, after))
    added = named(ActiveCondition, *parts(fresh, 2), apply(Primitive.FINISH, made))
    code.store(piece, CONDITIONS, apply(Primitive.JOIN, _held(code, piece), list_of(added)), cause)


# Ending


def take(code: Code, piece: Value, name: Value, cause: Value) -> None:
    """Says whether the piece had it."""
    held = code.let(_held(code, piece))
    code.charge(WORK_A_CONDITION, for_each=held)
    taken = code.let(_row(held, name))
    with code.unless(is_some(taken)):
        code.leave(NO)
    code.store(piece, CONDITIONS, apply(Primitive.WITHOUT, held, taken), cause)
    new_name = code.let(apply(Primitive.WEARING_OFF, name))
    over = named(ActiveCondition, new_name, NOTHING, parts(taken, 3)[2])
    left = code.let(undoing.worn_off(code, piece, _replaced(held, taken, over), cause))
    code.store(piece, CONDITIONS, left, cause)
    with code.when(is_some(_row(left, new_name))):
        code.tell(Service.TELL_WAITING, piece, new_name)
        code.run(_set_deadlines, call(_with_deadline, _DEADLINES, _WAITING))
    code.leave(YES)


def end_expired(code: Code) -> None:
    """To end one condition may move the clock of another."""
    with code.repeat_while(Either([call(_end_those_due), call(_try_again)])):
        pass


def _end_those_due(code: Code) -> None:
    """Says whether any deadline had come."""
    readings, is_time = code.new_list(), code.let(NO)
    with code.each(_DEADLINES) as deadline:
        clock, time = parts(deadline, 2)
        now = code.let(call(read_clock, clock))
        code.append(readings, list_of(clock, now))
        with code.unless(less(now, time)):
            code.assign(is_time, YES)
    with code.unless(is_time):
        code.leave(NO)
    code.charge(5, for_each=code.pieces)
    deadlines = code.let(Literal(()))
    with code.each(code.everyone) as piece, code.each(_held(code, piece)) as condition:
        name, end = parts(condition, 2)
        with code.when(is_some(end)):
            clock, time = parts(end, 2)
            with code.when(less(parts(_row(readings, clock), 2)[1], time)):
                code.assign(deadlines, call(_with_deadline, deadlines, end))
            with code.otherwise():
                code.tell(Service.TELL_ENDED, piece, name)
                code.run(take, piece, name, NOTHING)
    with code.when(_IS_WAITING):
        code.assign(deadlines, call(_with_deadline, deadlines, _WAITING))
    code.run(_set_deadlines, deadlines)
    code.leave(YES)


def _try_again(code: Code) -> None:
    """Says whether any more has worn off, of what a requirement had kept."""
    with code.unless(_IS_WAITING):
        code.leave(NO)
    code.charge(1, for_each=code.pieces)
    any_waits = code.let(NO)
    with code.each(code.everyone) as piece:
        held, waits = code.let(_held(code, piece)), code.let(NO)
        with code.each(held) as condition, code.when(undoing.is_over(parts(condition, 1)[0])):
            code.assign(waits, YES)
        with code.when(waits):
            code.assign(any_waits, YES)
            left = code.let(undoing.worn_off(code, piece, held, NOTHING))
            with code.unless(equal(left, held)):
                code.store(piece, CONDITIONS, left, NOTHING)
                code.leave(YES)
    with code.unless(any_waits):
        code.run(_set_deadlines, apply(Primitive.WITHOUT, _DEADLINES, _WAITING))
    code.leave(NO)
