"""Undoes what ended conditions did: each field becomes what it would have been without them.

No undoing breaks a kind's requirement, which would refuse every command from then on. It waits
until it can be made; or, if what the condition lent has been spent, it goes as far as it may.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from ...compiler.lowering.layout import Layout
from ...compiler.lowering.mode import Mode
from ...compiler.lowering.operations import Cause
from ...compiler.program.declarations import Kind, Routine
from ...compiler.program.effects import Effects, Read
from ...compiler.program.types import WHOLE, Type
from ...values.conditions import ActiveCondition, Alteration, Modification
from ...values.dice import Dice, add_dice, subtract_dice
from ...values.fault import Fault
from ...values.numbers import Number, Ratio, floor
from ...values.plain import Value, brief
from .checks import conforms
from .piece import Piece
from .state import State
from .trace import NARRATION
from pennon.grammar.editions import Edition

_Test = tuple[Routine, Piece]


class _Link(NamedTuple):
    """A modification, with the condition that made it and that one's place among those held."""

    place: int
    held: ActiveCondition
    made: Modification

    @property
    def field(self) -> str:
        return self.made.modifier.field


def wear_off(
    state: State, piece: Piece, held: Sequence[ActiveCondition], cause: Cause
) -> tuple[ActiveCondition, ...]:
    """Undoes all that it can of the conditions that are over, and gives what is then held."""
    chain = [_Link(n, it, made) for n, it in enumerate(held) for made in it.modifications]
    ending = [at for at in reversed(range(len(chain))) if chain[at].held.is_over]
    is_old = state.edition is Edition.RELEASE_1
    # Together first, since a requirement may hold between two of the fields.
    if is_old or not _undo_if_lawful(state, piece, chain, ending, cause):
        for at in ending:
            if _undo_if_lawful(state, piece, chain, [at], cause):
                continue
            if is_old or _is_spent(state, piece, chain, chain[at].field):
                _go_part_way(state, piece, chain, at, cause)
    left = (
        ActiveCondition(it.name, it.end, tuple(link.made for link in chain if link.place == n))
        for n, it in enumerate(held)
    )
    return tuple(it for it in left if it.modifications or not it.is_over)


# A field without one modification


def suited(value: Value, type_: Type, otherwise: Value) -> Value:
    """Half of 8 was whole, but half of 7 is not. And the rules may have changed the type since."""
    value = floor(value) if type_ == WHOLE and isinstance(value, Ratio) else value
    return value if conforms(value, type_) else otherwise


def line_to_rework(layout: Layout, kind: Kind, name: str, field: str) -> int | None:
    """The place of a condition's one line for a field, if it is like `ac = max(ac, 16)`."""
    condition, effects = layout.program.conditions.get(name), layout.effects
    lines = condition.lines.get(kind, []) if condition else []
    match [(n, it.operand) for n, it in enumerate(lines) if it.field == field]:
        case [(n, formula)] if Read(field, formula.parameters[0]) in effects.reads(formula):
            return None if effects.of_routine(formula) & Effects.NOTICEABLE else n
    return None


def _made_again(state: State, piece: Piece, link: _Link, before: Value, cause: Cause) -> _Link:
    modifier, name = link.made.modifier, link.held.name
    if (at := line_to_rework(state.layout, piece.kind, name, link.field)) is not None:
        line = state.program.conditions[name].lines[piece.kind][at]
        state.store(piece, link.field, before, cause)
        with suppress(Fault, ZeroDivisionError):
            operand = state.look(line.operand, piece)
            if line.alteration is not Alteration.DIVIDE or operand:
                modifier = modifier._replace(alteration=line.alteration, operand=operand)
        state.meter.spend(0)  # To run out of work is no fault of the formula's.
    after = suited(modifier.applied_to(before), piece.kind.fields[link.field].declared, before)
    return link._replace(made=Modification(modifier, before, after))


def _undo(state: State, piece: Piece, chain: list[_Link], at: int, cause: Cause) -> Value:
    """Takes a link out of the chain, remakes those after it, and gives the field's new value."""
    ending = chain.pop(at).made
    field = ending.modifier.field
    now, type_ = state.stored(piece, field), piece.kind.fields[field].declared
    later = [n for n in range(at, len(chain)) if chain[n].field == field]
    if state.edition is Edition.RELEASE_1:
        value, anew = _as_in_release_1(now, type_, ending, [chain[n].made for n in later])
        for n, made in zip(later, anew, strict=True):
            chain[n] = chain[n]._replace(made=made)
        return value
    old, onto = ending.after, ending.before
    for n in later:
        _, was, after = chain[n].made
        if (before := suited(ending.carried(old, was, onto), type_, was)) != was:
            chain[n] = _made_again(state, piece, chain[n], before, cause)
        old, onto = after, chain[n].made.after
    return suited(ending.carried(old, now, onto), type_, now)


def _as_in_release_1(
    now: Value, type_: Type, ending: Modification, on_top: list[Modification]
) -> tuple[Value, list[Modification]]:
    def undone(value: Value, made: Modification) -> Value:
        modifier, before, after = made
        if value == after or not isinstance(value, Dice):
            return made.undone_in(value)
        if modifier.alteration is Alteration.SET:
            return value
        return subtract_dice(add_dice(value, cast(Dice, before)), cast(Dice, after))

    plainly, anew = (undone(now, ending), on_top), []
    if all(it.modifier.alteration in (Alteration.ADD, Alteration.SUBTRACT) for it in on_top):
        return plainly
    for made in (*reversed(on_top), ending):
        now = undone(now, made)
    for made in on_top:
        anew.append(Modification(made.modifier, now, made.modifier.applied_to(now)))
        if not conforms(now := anew[-1].after, type_):
            return plainly
    return now, anew


# Requirements


def _undo_if_lawful(
    state: State, piece: Piece, chain: list[_Link], ending: Sequence[int], cause: Cause
) -> bool:
    """If it is not, the piece, the chain and the journal are left as they were."""
    fields, trial, mark = [chain[at].field for at in ending], [*chain], len(state.journal)
    met = [test for field in fields for test in _tests_met(state, piece, field)]
    olds, fits = [state.stored(piece, field) for field in fields], True
    for at, field in zip(ending, fields, strict=True):
        value = _undo(state, piece, trial, at, cause)
        if fits := fits and conforms(value, piece.kind.fields[field].declared):
            state.store(piece, field, value, cause)
    if fits and all(_meets(state, *test) for test in met):
        chain[:] = trial
        return True
    for field, old in zip(fields, olds, strict=True):
        state.store(piece, field, old, cause)
    del state.journal[mark:]
    return False


def bound_up_with(layout: Layout, field: str) -> set[str]:
    """The fields that share a requirement with it."""
    reads = (watch.own | watch.shared for watch in layout.requires)
    return {name for names in reads if field in names for name in names}


def _is_spent(state: State, piece: Piece, chain: list[_Link], field: str) -> bool:
    """Something else has changed the field, and no condition that is yet to end is in the way."""
    last = next(it.made for it in reversed(chain) if it.field == field)
    lasting = {it.field for it in chain if not it.held.is_over}
    has_changed = bool(state.stored(piece, field) != last.after)
    return has_changed and not lasting & bound_up_with(state.layout, field)


def _go_part_way(state: State, piece: Piece, chain: list[_Link], at: int, cause: Cause) -> None:
    """A number goes to the last whole number that is lawful. Anything else stays."""
    field = chain[at].field
    good = now = state.stored(piece, field)
    bad = wanted = _undo(state, piece, [*chain], at, cause)
    del chain[at]
    if state.edition is Edition.CURRENT and isinstance(good, Number) and isinstance(bad, Number):
        met = _tests_met(state, piece, field)
        while (middle := max(floor(good + bad) // 2, floor(min(good, bad)) + 1)) < max(good, bad):
            state.store(piece, field, middle, cause)
            good, bad = (middle, bad) if all(_meets(state, *it) for it in met) else (good, middle)
        state.store(piece, field, good, cause)
    went = f"{'stays' if good == now else 'stops'} at {brief(good)}"
    narrate(state, f"{piece.name}: {field} {went}, since it cannot be {brief(wanted)}.")


def _tests_met(state: State, piece: Piece, field: str) -> list[_Test]:
    tests = [
        (watch.routine, each)
        for watch in state.layout.requires
        for each in (state.of_kind(watch.kind) if field in watch.shared else [piece])
        if field in watch.own | watch.shared and each.kind.is_a(watch.kind)
    ]
    return [test for test in tests if _meets(state, *test)]


def _meets(state: State, requirement: Routine, piece: Piece) -> bool:
    try:
        return bool(state.look(requirement.test_alone, piece))
    except (Fault, ZeroDivisionError):
        state.meter.spend(0)  # To run out of work is no fault of the requirement's.
        return False


def narrate(state: State, text: str) -> None:
    if state.mode is Mode.TABLE:
        state.said.append(text)
        state.log.extend((NARRATION, len(state.log), text))
