"""Gives conditions to pieces, takes them away, and ends those whose time is up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ...grammar import limits
from ...grammar.diagnostics import suggest
from ..lowering.costs import WORK_A_CONDITION
from ..lowering.layout import DEADLINES
from ..lowering.mode import Mode
from ..lowering.operations import Cause
from ..program.declarations import Routine
from ..program.effects import CONDITIONS
from ..program.types import Type
from ..values.conditions import ADDITIVE, Duration, Gift, Held, Modification, Modifier
from ..values.fault import Fault, NotInBattle
from ..values.numbers import BOUND, Number, Ratio, fail_too_large
from ..values.plain import Value, brief
from .checks import conforms, fit_field
from .piece import Piece
from .state import State
from .trace import MODIFIED, NARRATION


def held_by(state: State, piece: Piece) -> tuple[Held, ...]:
    held: tuple[Held, ...] = state.stored(piece, CONDITIONS)
    return held


def names_held(state: State, pieces: Iterable[Piece]) -> list[str]:
    return list(dict.fromkeys(held.name for piece in pieces for held in held_by(state, piece)))


def _reading(state: State, clock: str) -> Number:
    clocks = state.program.clocks
    if clock not in clocks:
        raise Fault(f"there is no clock `{clock}`", suggest(clock, clocks))
    time: Number = state.look(clocks[clock].routine)
    return time


def with_time_left(state: State, piece: Piece) -> tuple[Held, ...]:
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


def restore(state: State, piece: Piece, conditions: Sequence[Held]) -> None:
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
        restored.append(Held(name, _end_of(state, left), kept))
    setattr(piece, state.layout.fields[CONDITIONS], tuple(restored))


# Giving


def give_in_rules(
    state: State, piece: Piece, name: str, clock: str | None, time: Number, cause: Cause
) -> Gift:
    give(state, piece, gift := Gift(name, Duration(clock, time) if clock else None), cause)
    return gift


def give(state: State, piece: Piece, gift: Gift, cause: Cause = None) -> None:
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
        held += (Held(gift.name, end, _modify(state, piece, gift, cause)),)
    state.store(piece, CONDITIONS, held, cause)


def _modifiers(state: State, piece: Piece, gift: Gift) -> list[Modifier]:
    """All are worked out before any is applied."""
    if condition := state.program.conditions.get(gift.name):
        lines = condition.lines.get(piece.kind, ())
        return [
            Modifier(it.field, it.alteration, state.evaluate(it.operand, piece)) for it in lines
        ]
    stored = {field.name for field in piece.kind.stored}
    return [modifier for modifier in gift.modifiers if modifier.field in stored]


def _modify(state: State, piece: Piece, gift: Gift, cause: Cause) -> tuple[Modification, ...]:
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
    ending, later = held[at], held[at + 1 :]
    state.store(piece, CONDITIONS, (*held[:at], *later), cause)
    for modification in reversed(ending.modifications):
        field = modification.modifier.field
        value, later_then = _without(piece, state.stored(piece, field), modification, later)
        if _store_if_lawful(state, piece, field, value, cause):
            later = later_then
        else:
            stays = brief(state.stored(piece, field))
            _narrate(
                state, f"{piece.name}: {field} stays at {stays}, since it cannot be {brief(value)}."
            )
    state.store(piece, CONDITIONS, (*held[:at], *later), cause)
    return True


def _without(
    piece: Piece, value: Value, ending: Modification, later: tuple[Held, ...]
) -> tuple[Value, tuple[Held, ...]]:
    """The field, and the conditions that were given later, as if this had never been applied."""
    field = ending.modifier.field
    on_top = [it for held in later for it in held.modifications if it.modifier.field == field]
    value, anew = unwound(value, piece.kind.fields[field].declared, ending, on_top)
    if anew is on_top:
        return value, later
    remade = iter(anew)

    def afresh(held: Held) -> Held:
        made = (next(remade) if it.modifier.field == field else it for it in held.modifications)
        return held._replace(modifications=tuple(made))

    return value, tuple(map(afresh, later))


def unwound(
    value: Value, type_: Type, ending: Modification, on_top: Sequence[Modification]
) -> tuple[Value, Sequence[Modification]]:
    """A field's value without one modification, and those after it as they then stand."""
    plainly, anew = ending.undone_in(value), []
    if all(it.modifier.alteration in ADDITIVE for it in on_top):
        return plainly, on_top
    for modification in (*reversed(on_top), ending):
        value = modification.undone_in(value)
    for modification in on_top:
        after = modification.modifier.applied_to(value)
        if not conforms(after, type_):
            return plainly, on_top
        anew.append(Modification(modification.modifier, value, after))
        value = after
    return value, anew


def _store_if_lawful(state: State, piece: Piece, field: str, value: Value, cause: Cause) -> bool:
    """An ending that broke a kind's requirement would refuse every command from then on."""
    if not conforms(value, piece.kind.fields[field].declared):
        return False
    tests = [
        (watch.routine, each)
        for watch in state.layout.requires
        for each in (state.of_kind(watch.kind) if field in watch.shared else [piece])
        if field in watch.own | watch.shared and each.kind.is_a(watch.kind)
    ]
    met, old = [test for test in tests if _meets(state, *test)], state.stored(piece, field)
    state.store(piece, field, value, cause)
    if all(_meets(state, *test) for test in met):
        return True
    state.store(piece, field, old, cause)
    return False


def _meets(state: State, requirement: Routine, piece: Piece) -> bool:
    try:
        return bool(state.look(requirement.test_alone, piece))
    except (Fault, ZeroDivisionError):
        state.meter.spend(0)  # To run out of work is no fault of the requirement's.
        return False


def end_expired(state: State) -> None:
    """To end one condition may move the clock of another."""
    while _end_those_due(state):
        pass


def _end_those_due(state: State) -> bool:
    deadlines = state.battle.deadlines
    now = {it.clock: _reading(state, it.clock) for it in deadlines}
    if all(now[it.clock] < it.time for it in deadlines):
        return False
    state.meter.spend(5 * len(state.pieces))
    ends = []
    for piece in state.everyone():
        for name, end, _ in held_by(state, piece):
            if end and now[end.clock] >= end.time:
                _narrate(state, f"{piece.name}: no longer {name.replace('_', ' ')}.")
                take(state, piece, name)
            elif end:
                ends.append(end)
    _set_deadlines(state, ends)
    return True


# The trace


def _narrate(state: State, text: str) -> None:
    if state.mode is Mode.TABLE:
        state.said.append(text)
        state.log.extend((NARRATION, len(state.log), text))


def note_modifiers(state: State, piece: Piece, field: str) -> None:
    """Within the reading of a field: each condition that has a part in it, and what it did."""
    for held in held_by(state, piece):
        for modification in held.modifications:
            if modification.modifier.field == field:
                state.note(MODIFIED, len(state.log), (held.name, modification))
