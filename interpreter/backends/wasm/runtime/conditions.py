"""Gives conditions and ends them, as `runtime.conditions` does.

The tuples of `values.conditions` are lists here, with their fields in the same order.
"""

from .....grammar import limits
from ....lowering.costs import WORK_A_CONDITION
from .intrinsics import enter, give_up, inline, load
from .lists import append, inserted, start, with_part, without
from .memo import answer, pair
from .numbers import add, at_least, less
from .pieces import everyone
from .places import Cell, FieldRow, Query, Setting, Slot
from .values import NONE, ONE, is_yes, item, length, payload, set_slot, slot, spend


def _find(rows: int, name: int) -> int:
    """The position of the row that starts with this name, or -1."""
    for at in range(length(rows)):
        if item(item(rows, at), 0) == name:
            return at
    return -1


@inline
def has(conditions: int, name: int) -> bool:
    return _find(conditions, name) >= 0


def _triple(first: int, second: int, third: int) -> int:
    return append(pair(first, second), third)


def _reading(clock: int) -> int:
    return enter(answer(Query.CLOCK, clock, 0), NONE, NONE)


def _with_deadline(deadlines: int, end: int) -> int:
    at = _find(deadlines, item(end, 0))
    if at < 0:
        return inserted(deadlines, length(deadlines), end)
    sooner = less(item(end, 1), item(item(deadlines, at), 1))
    return with_part(deadlines, at << 32, end) if sooner else deadlines


def _end_of(duration: int) -> int:
    if duration == NONE:
        return NONE
    end = pair(item(duration, 0), add(_reading(item(duration, 0)), item(duration, 1)))
    battle = load(Cell.BATTLE)
    set_slot(battle, Slot.DEADLINES, _with_deadline(slot(battle, Slot.DEADLINES), end))
    return end


def start_clocks(piece: int) -> None:
    """A snapshot's conditions have the time that is left."""
    restored = start()
    for at in range(length(slot(piece, Slot.CONDITIONS))):
        held = item(slot(piece, Slot.CONDITIONS), at)
        restored = append(restored, with_part(held, ONE, _end_of(item(held, 1))))
    set_slot(piece, Slot.CONDITIONS, restored)


def give_in_rules(piece: int, name: int, clock: int, time: int, cause: int) -> None:
    give(piece, name, NONE if clock == NONE else pair(clock, time), NONE)


def give(piece: int, name: int, duration: int, modifiers: int) -> None:
    """`modifiers` is none for a condition that the rules have."""
    if modifiers != NONE:
        take(piece, name, NONE)
    held = slot(piece, Slot.CONDITIONS)
    end = _end_of(duration)
    spend(WORK_A_CONDITION * length(held))
    at = _find(held, name)
    if slot(piece, Slot.ORDER) < 0 or length(held) >= limits.CONDITIONS:
        give_up()
    if at < 0:
        made = _modify(piece, _modifiers(piece, name) if modifiers == NONE else modifiers)
        held = inserted(held, length(held), _triple(name, end, made))
    else:
        held = with_part(held, at << 32, with_part(item(held, at), ONE, end))
    enter(load(Setting.SET_CONDITIONS), piece, held)


def _modifiers(piece: int, name: int) -> int:
    """A line is a modifier with an entry in place of its operand."""
    lines = answer(Query.CONDITION_LINES, slot(piece, Slot.KIND), name)
    modifiers = start()
    for at in range(length(lines)):
        line = item(lines, at)
        modifiers = append(modifiers, with_part(line, 2 * ONE, enter(item(line, 2), piece, NONE)))
    return modifiers


def _modify(piece: int, modifiers: int) -> int:
    kind = slot(piece, Slot.KIND)
    made = start()
    for at in range(length(modifiers)):
        modifier = item(modifiers, at)
        row = answer(Query.FIELD, kind, item(modifier, 0))
        before = slot(piece, payload(item(row, FieldRow.SLOT)))
        after = answer(Query.MODIFIED, pair(kind, modifier), before)
        enter(item(row, FieldRow.SETTER), piece, after)
        made = append(made, _triple(modifier, before, after))
    return made


def take(piece: int, name: int, cause: int) -> None:
    held = slot(piece, Slot.CONDITIONS)
    spend(WORK_A_CONDITION * length(held))
    found = _find(held, name)
    if found < 0:
        return
    made = item(item(held, found), 2)
    held = without(held, item(held, found))
    enter(load(Setting.SET_CONDITIONS), piece, held)
    for at in range(length(made)):
        held = _undo(piece, item(made, length(made) - 1 - at), held, found)
    enter(load(Setting.SET_CONDITIONS), piece, held)


@inline
def _field_of(modification: int) -> int:
    return item(item(modification, 0), 0)


def _undo(piece: int, ending: int, held: int, first_later: int) -> int:
    """Gives the conditions that are held, since the later ones may be worked out afresh."""
    stack = append(start(), ending)
    for later in range(first_later, length(held)):
        made = item(item(held, later), 2)
        for at in range(length(made)):
            if _field_of(item(made, at)) == _field_of(ending):
                stack = append(stack, item(made, at))
    kind = slot(piece, Slot.KIND)
    row = answer(Query.FIELD, kind, _field_of(ending))
    now = slot(piece, payload(item(row, FieldRow.SLOT)))
    undone = answer(Query.UNMODIFIED, pair(kind, stack), now)
    if undone == NONE or not _store_if_lawful(piece, row, item(undone, 0)):
        return held
    return _remade(held, first_later, _field_of(ending), item(undone, 1))


def _remade(held: int, first_later: int, field: int, anew: int) -> int:
    used = 0
    for later in range(first_later, length(held)):
        made = item(item(held, later), 2)
        for at in range(length(made)):
            if _field_of(item(made, at)) == field:
                made = with_part(made, at << 32, item(anew, used))
                held = with_part(held, later << 32, with_part(item(held, later), 2 * ONE, made))
                used += 1
    return held


def _store_if_lawful(piece: int, row: int, value: int) -> bool:
    met = _tests_met(piece, item(row, FieldRow.TESTS))
    old = enter(item(row, FieldRow.SETTER), piece, value)
    for at in range(length(met)):
        if not is_yes(enter(item(item(met, at), 0), item(item(met, at), 1), NONE)):
            enter(item(row, FieldRow.SETTER), piece, old)
            return False
    return True


def _tests_met(piece: int, tests: int) -> int:
    """Each with its piece. A test concerns those on a roster; or, if it has none, just this one."""
    met = start()
    for at in range(length(tests)):
        test = item(item(tests, at), 0)
        roster = item(item(tests, at), 1)
        pieces = append(start(), piece) if roster == NONE else load(payload(roster))
        for each in range(length(pieces)):
            if is_yes(enter(test, item(pieces, each), NONE)):
                met = append(met, pair(test, item(pieces, each)))
    return met


def end_expired() -> None:
    again = True
    while again:
        again = _end_those_due()


def _end_those_due() -> bool:
    deadlines = slot(load(Cell.BATTLE), Slot.DEADLINES)
    now = start()
    is_time = False
    for at in range(length(deadlines)):
        now = append(now, _reading(item(item(deadlines, at), 0)))
        is_time = is_time or at_least(item(now, at), item(item(deadlines, at), 1))
    if not is_time:
        return False
    spend(5 * length(load(Cell.PIECES)))
    pieces = everyone()
    still = start()
    for order in range(length(pieces)):
        held = slot(item(pieces, order), Slot.CONDITIONS)
        for at in range(length(held)):
            end = item(item(held, at), 1)
            if end == NONE:
                continue
            if at_least(item(now, _find(deadlines, item(end, 0))), item(end, 1)):
                take(item(pieces, order), item(item(held, at), 0), NONE)
            else:
                still = _with_deadline(still, end)
    set_slot(load(Cell.BATTLE), Slot.DEADLINES, still)
    return True
