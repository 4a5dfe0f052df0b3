"""Undoes ended conditions as the first release did, for the battles that were played on it.

Each change is undone alone, the last first. One that would break a requirement stays for good.
"""

from collections.abc import Sequence
from typing import cast

from ...compiler.lowering.operations import Cause
from ...compiler.lowering.undoing import are_met, tests_met
from ...compiler.program.types import Type
from ...values.conditions import ActiveCondition, Alteration, Modification
from ...values.dice import Dice, add_dice, subtract_dice
from ...values.plain import Value
from .checks import conforms
from .conditions import tell_stopped
from .piece import Piece
from .state import State


def wear_off(
    state: State, piece: Piece, held: Sequence[ActiveCondition], cause: Cause
) -> tuple[ActiveCondition, ...]:
    chain = {(n, at): made for n, it in enumerate(held) for at, made in enumerate(it.modifications)}
    for link in [it for it in reversed(chain) if held[it[0]].is_over]:
        ending = chain.pop(link)
        field, mark = ending.modifier.field, len(state.journal)
        now, type_ = state.stored(piece, field), piece.kind.fields[field].declared
        later = [it for it in chain if it > link and chain[it].modifier.field == field]
        met = state.run(tests_met, piece, field)
        value, anew = _without(ending, [chain[it] for it in later], now, type_)
        if conforms(value, type_):
            state.store(piece, field, value, cause)
            if state.run(are_met, met):
                chain.update(zip(later, anew, strict=True))
                continue
        state.store(piece, field, now, cause)
        del state.journal[mark:]
        tell_stopped(state, piece, field, now, value)
    return tuple(
        it._replace(modifications=tuple(made for (place, _), made in chain.items() if place == n))
        for n, it in enumerate(held)
        if not it.is_over
    )


def _undone(value: Value, made: Modification) -> Value:
    modifier, before, after = made
    if value == after or not isinstance(value, Dice):
        return made.undone_in(value)
    if modifier.alteration is Alteration.SET:
        return value
    return subtract_dice(add_dice(value, cast(Dice, before)), cast(Dice, after))


def _without(
    ending: Modification, on_top: list[Modification], now: Value, type_: Type
) -> tuple[Value, list[Modification]]:
    """The field's value, and the later modifications as they are then."""
    plainly, anew = (_undone(now, ending), on_top), []
    if all(it.modifier.alteration in (Alteration.ADD, Alteration.SUBTRACT) for it in on_top):
        return plainly
    for made in (*reversed(on_top), ending):
        now = _undone(now, made)
    for made in on_top:
        anew.append(Modification(made.modifier, now, made.modifier.applied_to(now)))
        if not conforms(now := anew[-1].after, type_):
            return plainly
    return now, anew
