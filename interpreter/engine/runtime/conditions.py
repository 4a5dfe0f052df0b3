"""Looks at the conditions that pieces hold, and tells the table of them. It changes none."""

from collections.abc import Iterable

from ...compiler.lowering.conditions import read_clock
from ...compiler.program.declarations import Kind, Program
from ...compiler.program.effects import CONDITIONS
from ...values.conditions import ActiveCondition, Duration, Edge, waits_for_turn
from ...values.plain import Value, brief
from .piece import Piece
from .state import State
from .trace import MODIFIED, NARRATION


def held_by(state: State, piece: Piece) -> tuple[ActiveCondition, ...]:
    held: tuple[ActiveCondition, ...] = state.stored(piece, CONDITIONS)
    return held


def names_held(state: State, pieces: Iterable[Piece]) -> list[str]:
    return list(dict.fromkeys(held.name for piece in pieces for held in held_by(state, piece)))


def with_time_left(state: State, piece: Piece) -> tuple[ActiveCondition, ...]:
    def left(end: Duration) -> Duration:
        return Duration(end.clock, end.time - state.run(read_clock, end.clock))

    with state.meter.apart():
        return tuple(it._replace(end=it.end and left(it.end)) for it in held_by(state, piece))


def can_time(program: Program, clock: str) -> bool:
    return clock in program.clocks or (program.times_turns and waits_for_turn(clock))


def kept_under(program: Program, kind: Kind, held: ActiveCondition) -> ActiveCondition:
    """One from a snapshot, without the clock or the fields that these rules lack."""
    stored = {field.name for field in kind.stored}
    left = held.end if held.end and can_time(program, held.end.clock) else None
    kept = tuple(it for it in held.modifications if it.modifier.field in stored)
    return ActiveCondition(held.name, left, kept)


# Telling the table


def _narrate(state: State, piece: Piece, text: str) -> None:
    state.said.append(f"{piece.name}: {text}.")
    state.log.extend((NARRATION, len(state.log), state.said[-1]))


def tell_ended(state: State, piece: Piece, name: str) -> None:
    _narrate(state, piece, f"no longer {name.replace('_', ' ')}")


def tell_waiting(state: State, piece: Piece, name: str) -> None:
    waiting = (it.modifications for it in held_by(state, piece) if it.name == name)
    for field in dict.fromkeys(it.modifier.field for made in waiting for it in made):
        stays = f"{field} stays at {brief(state.stored(piece, field))}"
        _narrate(state, piece, f"{stays} until the rules let it go back")


def tell_stopped(state: State, piece: Piece, field: str, was: Value, wanted: Value) -> None:
    now = state.stored(piece, field)
    went = f"{'stays' if now == was else 'stops'} at {brief(now)}"
    _narrate(state, piece, f"{field} {went}, since it cannot be {brief(wanted)}")


def note_modifiers(state: State, piece: Piece, field: str) -> None:
    """Within the reading of a field: each condition that has a part in it, and what it did."""
    for held in held_by(state, piece):
        for modification in held.modifications:
            if modification.modifier.field == field:
                state.note(MODIFIED, len(state.log), (held.name, modification))


def follow_rename(state: State, old: str, new: str) -> None:
    """A condition that waits for someone's turn knows them by name."""
    clocks = {edge + old: edge + new for edge in Edge}

    def followed(held: ActiveCondition) -> ActiveCondition:
        if held.end and held.end.clock in clocks:
            return held._replace(end=Duration(clocks[held.end.clock], held.end.time))
        return held

    for piece in state.everyone():
        before = held_by(state, piece)
        if (after := tuple(map(followed, before))) != before:
            state.put(piece, state.layout.fields[CONDITIONS], after)
