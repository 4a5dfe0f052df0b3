"""Gives conditions and ends them, as `runtime.conditions` does.

The tuples of `values.conditions` are lists here, with their fields in the same order.
A battle in which an undoing has to wait is left to Python.
"""

from .....compiler.lowering.costs import WORK_A_CONDITION
from .intrinsics import enter, give_up, inline, load
from .lists import append, backwards, contains, inserted, start, with_part, without
from .memo import answer, pair
from .memory_layout import Cell, FieldRow, Query, Setting, Slot
from .numbers import add, at_least, floor, floor_divide, less
from .pieces import everyone
from .values import NONE, ONE, equal, is_yes, item, length, payload, set_slot, slot, spend
from pennon.grammar import limits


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
        return inserted(deadlines, length(deadlines) << 32, end)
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
        held = inserted(held, length(held) << 32, _triple(name, end, made))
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
    ending = backwards(item(item(held, found), 2))
    held = without(held, item(held, found))
    enter(load(Setting.SET_CONDITIONS), piece, held)
    left = _undo_if_lawful(piece, ending, held, found)
    if left == NONE:
        left = held
        for at in range(length(ending)):
            held = _undo_if_lawful(piece, append(start(), item(ending, at)), left, found)
            if held == NONE:
                _go_part_way(piece, item(ending, at), left)
            else:
                left = held
    enter(load(Setting.SET_CONDITIONS), piece, left)


@inline
def _field_of(modification: int) -> int:
    return item(item(modification, 0), 0)


def _row(piece: int, modification: int) -> int:
    return answer(Query.FIELD, slot(piece, Slot.KIND), _field_of(modification))


def _stored(piece: int, modification: int) -> int:
    return slot(piece, payload(item(_row(piece, modification), FieldRow.SLOT)))


def _store(piece: int, modification: int, value: int) -> None:
    enter(item(_row(piece, modification), FieldRow.SETTER), piece, value)


def _carried(piece: int, ending: int, old: int, new: int, onto: int) -> int:
    return answer(Query.CARRIED, pair(slot(piece, Slot.KIND), ending), _triple(old, new, onto))


def _made_again(piece: int, name: int, made: int, before: int) -> int:
    kind = slot(piece, Slot.KIND)
    modifier = item(made, 0)
    line = answer(Query.LINE_TO_REWORK, pair(kind, name), _field_of(made))
    if line != NONE:
        _store(piece, made, before)
        modifier = with_part(line, 2 * ONE, enter(item(line, 2), piece, NONE))
    return _triple(modifier, before, answer(Query.MODIFIED_AGAIN, pair(kind, modifier), before))


def _undo(piece: int, ending: int, held: int, first_later: int) -> int:
    """Gives the conditions that are held, since the later ones may be worked out afresh."""
    now = _stored(piece, ending)
    old = item(ending, 2)
    onto = item(ending, 1)
    for later in range(first_later, length(held)):
        made = item(item(held, later), 2)
        for at in range(length(made)):
            link = item(made, at)
            if _field_of(link) == _field_of(ending):
                before = _carried(piece, ending, old, item(link, 1), onto)
                old = item(link, 2)
                if not equal(before, item(link, 1)):
                    link = _made_again(piece, item(item(held, later), 0), link, before)
                onto = item(link, 2)
                made = with_part(made, at << 32, link)
                held = with_part(held, later << 32, with_part(item(held, later), 2 * ONE, made))
    _store(piece, ending, _carried(piece, ending, old, now, onto))
    return held


def _undo_if_lawful(piece: int, ending: int, held: int, first_later: int) -> int:
    """Gives the conditions that are then held, or none."""
    met = start()
    olds = start()
    for at in range(length(ending)):
        met = _with_tests_met(met, piece, item(ending, at))
        olds = append(olds, _stored(piece, item(ending, at)))
    for at in range(length(ending)):
        held = _undo(piece, item(ending, at), held, first_later)
    if _are_met(met):
        return held
    for at in range(length(ending)):
        _store(piece, item(ending, at), item(olds, at))
    return NONE


def _go_part_way(piece: int, ending: int, held: int) -> None:
    good = _stored(piece, ending)
    bad = _carried(piece, ending, item(ending, 2), good, item(ending, 1))
    bound = answer(Query.BOUND_UP_WITH, slot(piece, Slot.KIND), _field_of(ending))
    if bound == NONE or equal(good, item(ending, 2)):
        give_up()
    for each in range(length(held)):
        made = item(item(held, each), 2)
        for at in range(length(made)):
            if contains(_field_of(item(made, at)), bound):
                give_up()
    met = _with_tests_met(start(), piece, ending)
    middle = _between(good, bad)
    while middle != NONE:
        _store(piece, ending, middle)
        if _are_met(met):
            good = middle
        else:
            bad = middle
        middle = _between(good, bad)
    _store(piece, ending, good)


def _between(low: int, high: int) -> int:
    """A whole number about half way, or none."""
    if less(high, low):
        return _between(high, low)
    middle = floor_divide(floor(add(low, high)), 2 * ONE)
    middle = middle if less(low, middle) else add(floor(low), ONE)
    return middle if less(middle, high) else NONE


def _are_met(tests: int) -> bool:
    for at in range(length(tests)):
        if not is_yes(enter(item(item(tests, at), 0), item(item(tests, at), 1), NONE)):
            return False
    return True


def _with_tests_met(met: int, piece: int, modification: int) -> int:
    """Each with its piece. A test concerns those on a roster; or, if it has none, just this one."""
    tests = item(_row(piece, modification), FieldRow.TESTS)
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
