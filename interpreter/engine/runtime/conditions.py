"""Gives conditions to pieces, takes them away, and ends those whose time is up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...compiler.lowering.costs import WORK_A_CONDITION
from ...compiler.lowering.layout import DEADLINES
from ...compiler.lowering.operations import Cause
from ...compiler.program.effects import CONDITIONS
from ...values.conditions import (
    WEARING_OFF,
    ActiveCondition,
    ConditionSpec,
    Duration,
    Modification,
    Modifier,
)
from ...values.fault import Fault, NotInBattle
from ...values.numbers import BOUND, Number, Ratio, fail_too_large
from ...values.plain import Value, brief
from . import undoing
from .checks import fit_field
from .piece import Piece
from .state import State
from .trace import MODIFIED
from pennon.grammar import limits
from pennon.grammar.diagnostics import suggest

_WAITING = Duration("", 1)  # Among the deadlines while anything wears off. Its clock stays at 0.


def held_by(state: State, piece: Piece) -> tuple[ActiveCondition, ...]:
    held: tuple[ActiveCondition, ...] = state.stored(piece, CONDITIONS)
    return held


def names_held(state: State, pieces: Iterable[Piece]) -> list[str]:
    return list(dict.fromkeys(held.name for piece in pieces for held in held_by(state, piece)))


def _reading(state: State, clock: str) -> Number:
    clocks = state.program.clocks
    if clock not in clocks:
        raise Fault(f"there is no clock `{clock}`", suggest(clock, clocks))
    time: Number = state.look(clocks[clock].routine)
    return time


def with_time_left(state: State, piece: Piece) -> tuple[ActiveCondition, ...]:
    def left(end: Duration) -> Duration:
        return Duration(end.clock, end.time - _reading(state, end.clock))

    with state.meter.apart():
        return tuple(it._replace(end=it.end and left(it.end)) for it in held_by(state, piece))


def _end_of(state: State, duration: Duration | None) -> Duration | None:
    """When it will be over. The battle is told, so that nothing is looked at before then."""
    if duration is None:
        return None
    end = Duration(duration.clock, _reading(state, duration.clock) + duration.time)
    _set_deadlines(state, (*state.battle.deadlines, end))
    return end


def _set_deadlines(state: State, ends: Iterable[Duration]) -> None:
    earliest: dict[str, Duration] = {}
    for end in ends:
        earliest[end.clock] = min(end, earliest.get(end.clock, end))
    if (deadlines := tuple(earliest.values())) != state.battle.deadlines:
        state.put(state.battle, DEADLINES, deadlines)


def restore(state: State, piece: Piece, conditions: Sequence[ActiveCondition]) -> None:
    """Start the clocks of conditions that come from a snapshot, perhaps of other rules."""
    stored = {field.name for field in piece.kind.stored}
    restored = []
    for name, left, modifications in conditions:
        if left and left.clock not in state.program.clocks:
            state.notes.append(
                f"With no `{left.clock}` clock, {piece.name} stays {name} until it is taken."
            )
            left = None
        kept = tuple(it for it in modifications if it.modifier.field in stored)
        restored.append(ActiveCondition(name, _end_of(state, left), kept))
    setattr(piece, state.layout.fields[CONDITIONS], tuple(restored))
    if any(it.is_over for it in restored):
        _set_deadlines(state, (*state.battle.deadlines, _WAITING))


# Giving


def give_in_rules(
    state: State, piece: Piece, name: str, clock: str | None, time: Number, cause: Cause
) -> Number:
    give(state, piece, ConditionSpec(name, Duration(clock, time) if clock else None), cause)
    return time


def give(state: State, piece: Piece, gift: ConditionSpec, cause: Cause = None) -> None:
    """To give one again restarts its time. It does not stack, but new modifiers replace the old."""
    if piece.order < 0:
        raise NotInBattle(piece.name)
    if gift.modifiers:
        take(state, piece, gift.name, cause)
    held, end = held_by(state, piece), _end_of(state, gift.duration)
    state.meter.spend(WORK_A_CONDITION * len(held))
    if any(it.name == gift.name for it in held):
        held = tuple(it._replace(end=end) if it.name == gift.name else it for it in held)
    elif len(held) >= limits.CONDITIONS:
        raise Fault(f"this is past the limit of {limits.CONDITIONS} conditions a piece")
    else:
        held += (ActiveCondition(gift.name, end, _modify(state, piece, gift, cause)),)
    state.store(piece, CONDITIONS, held, cause)


def _modifiers(state: State, piece: Piece, gift: ConditionSpec) -> list[Modifier]:
    """All are worked out before any is applied."""
    if condition := state.program.conditions.get(gift.name):
        if why := condition.unfit.get(piece.kind):
            raise Fault(why, f"see {condition.span.place}")
        lines = condition.lines.get(piece.kind, ())
        return [
            Modifier(it.field, it.alteration, state.evaluate(it.operand, piece)) for it in lines
        ]
    stored = {field.name for field in piece.kind.stored}
    return [modifier for modifier in gift.modifiers if modifier.field in stored]


def _modify(
    state: State, piece: Piece, gift: ConditionSpec, cause: Cause
) -> tuple[Modification, ...]:
    made = []
    for modifier in _modifiers(state, piece, gift):
        before = state.stored(piece, modifier.field)
        after = modifier.applied_to(before)
        if isinstance(after, int | Ratio) and not -BOUND < after.numerator < BOUND:
            fail_too_large()
        _fit(piece, modifier.field, after, made_up=bool(gift.modifiers))
        state.store(piece, modifier.field, after, cause)
        made.append(Modification(modifier, before, after))
    return tuple(made)


def _fit(piece: Piece, field: str, value: Value, made_up: bool) -> None:
    """One that is made up has no formula to round with, so the usual advice is no use."""
    try:
        fit_field(piece, field, value)
    except Fault as fault:
        if made_up and isinstance(value, Ratio):
            whole = value.numerator // value.denominator
            raise Fault(fault.title, f"give the value, as in `with {field} = {whole}`") from None
        raise


# Ending


def take(state: State, piece: Piece, name: str, cause: Cause = None) -> bool:
    """Says whether the piece had it."""
    held = held_by(state, piece)
    state.meter.spend(WORK_A_CONDITION * len(held))
    at = next((n for n, it in enumerate(held) if it.name == name), None)
    if at is None:
        return False
    state.store(piece, CONDITIONS, (*held[:at], *held[at + 1 :]), cause)
    over = ActiveCondition(
        name.removesuffix(WEARING_OFF) + WEARING_OFF, None, held[at].modifications
    )
    held = undoing.wear_off(state, piece, (*held[:at], over, *held[at + 1 :]), cause)
    state.store(piece, CONDITIONS, held, cause)
    waiting = (it for left in held if left.name == over.name for it in left.modifications)
    for field in dict.fromkeys(it.modifier.field for it in waiting):
        stays = f"{field} stays at {brief(state.stored(piece, field))}"
        undoing.narrate(state, f"{piece.name}: {stays} until the rules let it go back.")
        _set_deadlines(state, (*state.battle.deadlines, _WAITING))
    return True


def end_expired(state: State) -> None:
    """To end one condition may move the clock of another."""
    while _end_those_due(state) or (_WAITING in state.battle.deadlines and _try_again(state)):
        pass


def _try_again(state: State) -> bool:
    """Says whether any more has worn off."""
    state.meter.spend(len(state.pieces))
    waiting = [it for it in state.everyone() if any(held.is_over for held in held_by(state, it))]
    if not waiting:
        _set_deadlines(state, (it for it in state.battle.deadlines if it != _WAITING))
    for piece in waiting:
        held = held_by(state, piece)
        if (left := undoing.wear_off(state, piece, held, None)) != held:
            state.store(piece, CONDITIONS, left, None)
            return True
    return False


def _end_those_due(state: State) -> bool:
    deadlines = state.battle.deadlines
    now = {it.clock: _reading(state, it.clock) if it.clock else 0 for it in deadlines}
    if all(now[it.clock] < it.time for it in deadlines):
        return False
    state.meter.spend(5 * len(state.pieces))
    ends = []
    for piece in state.everyone():
        for name, end, _ in held_by(state, piece):
            if end and now[end.clock] >= end.time:
                undoing.narrate(state, f"{piece.name}: no longer {name.replace('_', ' ')}.")
                take(state, piece, name)
            elif end:
                ends.append(end)
    _set_deadlines(state, (*ends, *{_WAITING}.intersection(state.battle.deadlines)))
    return True


# The trace


def note_modifiers(state: State, piece: Piece, field: str) -> None:
    """Within the reading of a field: each condition that has a part in it, and what it did."""
    for held in held_by(state, piece):
        for modification in held.modifications:
            if modification.modifier.field == field:
                state.note(MODIFIED, len(state.log), (held.name, modification))
