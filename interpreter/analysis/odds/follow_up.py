"""The bookkeeping that follows a phase's last move, where it has no bearing on the odds asked for.

The next player's draw would multiply the paths of an attack by thousands.
"""

from ...compiler.lowering.layout import layout_of
from ...compiler.program.declarations import Routine, Sort
from ...compiler.program.effects import Effects, effects_in, with_attached, written_by
from ..position import Position


def can_be_left_out(position: Position, action: Routine, question: Routine | None) -> bool:
    """With no `question`, the odds are of all that the action itself can change."""
    program = position.program
    effects = effects_in(program)
    books = [it for it in program.routines if it.sort is Sort.PHASE]
    done = effects.of(*(line for it in books for line in it.body))
    if Effects.ROLLS not in done or done & (Effects.CREATES | Effects.DISCARDS):
        return False
    if program.conditions or position.snapshot.has_conditions:  # Time may run out for one.
        return False
    changed = written_by(*books) | {*layout_of(program).turn_fields}
    watching = {Sort.CONDITION, Sort.OUTCOME, Sort.REQUIRE, *(() if question else [Sort.DERIVED])}
    readers = [it for it in program.routines if it.sort in watching]
    if question:
        readers.append(question)
    elif changed & written_by(*with_attached(action), *(it.routine for it in program.triggers)):
        return False
    return changed.isdisjoint(it.field for reader in readers for it in effects.reads(reader))
