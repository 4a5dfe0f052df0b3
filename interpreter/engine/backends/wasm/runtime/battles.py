"""Fights battles one after another, and tallies how they end."""

from . import dice, garbage
from .intrinsics import (
    clear_bytes,
    copy_bytes,
    enter,
    give_up,
    has_drawn,
    inline,
    load,
    load_half,
    seed_twisters,
    store,
    store_half,
    use_twister,
)
from .lists import append, join, start
from .memo import mixed
from .memory_layout import (
    DRAWN,
    DRAWN_STREAMS,
    FRACTIONS_END,
    IMAGE,
    KEYS,
    LANES,
    LIVE,
    RESULT_SIZE,
    RESULTS,
    TALLY,
    TALLY_INDEX,
    TALLY_PLACES,
    TALLY_ROW_SIZE,
    TALLY_ROWS,
    USED,
    Cell,
    KindRow,
    OpeningRow,
    Setting,
    Slot,
)
from .pieces import everyone, index, of_kind
from .values import NONE, PIECE, is_compound, is_yes, item, length, payload, set_slot, slot, tag
from .wholes import whole
from pennon.grammar import limits

ENTERED, STAYED = -2, -1  # Columns of the tally, before those of a piece's fields.


def fight(low_key: int, key_length: int, count: int, rounds: int, with_pieces: int) -> None:
    """A battle's seed is `low_key` plus its number from 0, below the words that are in `KEYS`."""
    store(Setting.FOUGHT, 0)
    store(Setting.TALLY_USED, 0)
    store(Setting.EFFORT, 0)
    clear_bytes(TALLY_INDEX, 4 * TALLY_PLACES)
    for number in range(count):
        _seed(low_key + number, number % LANES, key_length)
        _begin()
        result = RESULTS + RESULT_SIZE * number
        played = _play(rounds)
        store(result + 8, played)
        verdict = slot(load(Cell.BATTLE), Slot.VERDICT)
        store(result, slot(verdict, Slot.NAME) if tag(verdict) == PIECE else verdict)
        store(result + 16, _formula(played))
        if with_pieces:
            _tally(number + 1)
        store(Setting.FOUGHT, number + 1)


def _seed(key: int, lane: int, key_length: int) -> None:
    """Twisters are seeded for several battles at once. A search has other dice."""
    store(Setting.NEXT_FRACTION, FRACTIONS_END)
    if load(Setting.TREE_ROWS):
        store(Setting.LUCK, mixed(0, mixed(0, key + 1)))
        clear_bytes(DRAWN, 4 * DRAWN_STREAMS)
        return
    if lane == 0:
        for each in range(LANES):
            store_half(KEYS + 4 * each, key + each)
            store_half(KEYS + 4 * (LANES + each), key + each >> 32)
        seed_twisters(key_length)
    use_twister(lane)


def _begin() -> None:
    """An opening that rolls no dice is played once, and come back to."""
    copy_bytes(LIVE, IMAGE, load(Setting.IMAGE_SIZE))
    opening = load(Cell.OPENING)
    if opening != NONE:
        _open(opening)
        if not has_drawn() and load(Cell.HEAP) - LIVE <= LIVE - IMAGE:
            store(Cell.OPENING, NONE)
            store(Setting.IMAGE_SIZE, load(Cell.HEAP) - LIVE)
            copy_bytes(IMAGE, LIVE, load(Setting.IMAGE_SIZE))


def _open(opening: int) -> None:
    index()
    store(Cell.WORK, load(Cell.BUDGET))
    rolls = item(opening, OpeningRow.ROLLS)
    for at in range(length(rolls)):
        roll = item(rolls, at)
        set_slot(item(roll, 0), payload(item(roll, 1)), dice.plain(item(roll, 2), NONE))
    pieces = everyone()
    for at in range(length(pieces)):
        enter(load(Setting.START_CLOCKS), item(pieces, at), NONE)
    enter(load(Setting.MEET_THE_RULES), pieces, NONE)
    gifts = item(opening, OpeningRow.GIFTS)
    for at in range(length(gifts)):
        gift = item(gifts, at)
        enter(item(gift, 0), item(gift, 1), item(gift, 2))
    enter(load(Setting.SETTLE), NONE, NONE)
    if is_yes(item(opening, OpeningRow.FIRES_STARTERS)):
        enter(load(Setting.FIRE_AT_START), NONE, NONE)
        enter(load(Setting.SETTLE), NONE, NONE)
    if load(Setting.START_TURNS) != NONE:
        enter(load(Setting.START_TURNS), NONE, NONE)
    enter(load(Setting.JUDGE), NONE, NONE)
    store(Cell.ENTERED, join(load(Cell.PIECES), load(Cell.ENTERED)))  # In the order to list them.


def _play(most_rounds: int) -> int:
    """Gives the number of rounds that were begun."""
    store(Cell.DECIDED, slot(load(Cell.BATTLE), Slot.VERDICT) != NONE)
    # A search must learn whose it is, even where the battle is over.
    if load(Setting.FIRST_ACTION) != NONE and (load(Setting.TREE_ROWS) or not load(Cell.DECIDED)):
        _start_round()
        enter(load(Setting.FIRST_ACTION), NONE, load(Setting.FIRST_ARGUMENTS))
    if load(Setting.PLAY_OUT) != NONE and not load(Cell.DECIDED):
        _start_round()
        return payload(enter(load(Setting.PLAY_OUT), NONE, whole(most_rounds)))
    rounds = 0
    while rounds < most_rounds and not load(Cell.DECIDED):
        rounds += 1
        _start_round()
        garbage.collect()
        enter(load(Setting.TACTIC if rounds > 1 else Setting.FIRST_ROUND), NONE, NONE)
    return rounds


@inline
def _start_round() -> None:
    if load(Setting.STOPPED):
        give_up()
    store(Cell.WORK, load(Cell.BUDGET))
    store(Cell.ALLOWED_FOR, 0)
    allow_for_new_pieces()


def allow_for_new_pieces() -> None:
    """As `Meter.allow_for`, up to what a whole number holds. Past that, Python takes over."""
    pieces = length(load(Cell.PIECES))
    more = pieces - load(Cell.ALLOWED_FOR)
    if more > 0:
        each = limits.ROUND_WORK_A_PIECE + limits.ROUND_WORK_A_PAIR * (2 * pieces - more)
        work = payload(load(Cell.WORK)) + each * more
        store(Cell.WORK, whole(0x7FFF_FFFF if work >> 31 > 0 else work))
        store(Cell.ALLOWED_FOR, pieces)


@inline
def mark_used(_: int, action: int) -> None:
    store(USED + 8 * payload(action), True)


@inline
def decide(verdict: int) -> None:
    """Each function of the tactic looks at this after each call, and returns at once."""
    store(Cell.DECIDED, True)


def _formula(rounds: int) -> int:
    """What would be lost with the heap is left to Python."""
    if load(Setting.FORMULA) == NONE:
        return NONE
    store(Cell.WORK, load(Cell.BUDGET))
    value = enter(load(Setting.FORMULA), NONE, whole(rounds))
    if is_compound(value):
        give_up()
    return slot(value, Slot.NAME) if tag(value) == PIECE else value


# The tally


def _tally(stamp: int) -> None:
    """All that may trap is done first, so that a battle is counted whole or not at all."""
    pieces = load(Cell.PIECES)
    entered = load(Cell.ENTERED)
    rows = start()
    cells = length(entered)
    for at in range(length(pieces)):
        store(Cell.WORK, load(Cell.BUDGET))
        row = enter(of_kind(item(pieces, at), KindRow.READER), item(pieces, at), NONE)
        rows = append(rows, row)
        cells += 1 + length(row)
    if load(Setting.TALLY_USED) + cells > TALLY_ROWS:
        give_up()
    for at in range(length(entered)):
        _count(slot(item(entered, at), Slot.NAME), ENTERED, NONE, stamp)
    for at in range(length(pieces)):
        name = slot(item(pieces, at), Slot.NAME)
        kind = payload(slot(item(pieces, at), Slot.KIND)) << 32
        _count(name, STAYED, NONE, stamp)
        for column in range(length(item(rows, at))):
            _count(name, kind + column, item(item(rows, at), column), stamp)


@inline
def _count(name: int, column: int, value: int, stamp: int) -> None:
    """A row is the name, the column, the value, the count, a sum, and the last battle it was in.

    Numbers share a row if they have the same denominator, and their numerators are summed.
    """
    sort = value if value & 1 else tag(value)
    place = mixed(mixed(0, name) + column, sort) >> 44
    row = load_half(_index_entry(place))
    if not (row and _is_row_for(row, name, column, sort)):
        row = _row_for(place, name, column, sort)
    if load(row + 40) != stamp:
        store(row + 24, load(row + 24) + 1)
        store(row + 32, load(row + 32) + payload(value))
        store(row + 40, stamp)


@inline
def _index_entry(place: int) -> int:
    return TALLY_INDEX + 4 * (place & TALLY_PLACES - 1)


@inline
def _is_row_for(row: int, name: int, column: int, sort: int) -> bool:
    return load(row + 16) == sort and load(row + 8) == column and load(row) == name


def _row_for(place: int, name: int, column: int, sort: int) -> int:
    """Looks on from this place in the index, and adds the row if it is not there."""
    while load_half(_index_entry(place)):
        row = load_half(_index_entry(place))
        if _is_row_for(row, name, column, sort):
            return row
        place += 1
    row = TALLY + TALLY_ROW_SIZE * load(Setting.TALLY_USED)
    store(Setting.TALLY_USED, load(Setting.TALLY_USED) + 1)
    store_half(_index_entry(place), row)
    clear_bytes(row, TALLY_ROW_SIZE)
    store(row, name)
    store(row + 8, column)
    store(row + 16, sort)
    return row
