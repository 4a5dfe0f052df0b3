"""Rolls dice, drawing the same random numbers in the same order as `values.dice.Throw` does.

Dice are laid out as a list: the modifier, and then how many and how many sides, for each sort.
"""

from .....compiler.lowering.costs import FREE_DICE, PLAIN_DIE
from .intrinsics import (
    draw_fractions,
    fraction_of,
    inline,
    load,
    load_half,
    store,
    store_fraction,
    store_half,
)
from .lists import append, backwards, in_order, sort_pairs, start, total
from .memo import answer, mixed, pair
from .memory_layout import (
    DRAWN,
    DRAWN_STREAMS,
    FRACTIONS,
    FRACTIONS_END,
    Cell,
    Query,
    Setting,
    ThrowRow,
)
from .numbers import add
from .values import NONE, ONE, PIECE, is_yes, item, length, payload, spend, tag
from .wholes import whole
from pennon.grammar import limits


@inline
def random_below(sides: int) -> int:
    """`int(random() * sides)`. The fractions are drawn some way ahead, which is much quicker."""
    address = load(Setting.NEXT_FRACTION)
    if address == FRACTIONS_END:
        address = _more_fractions(sides)
    store(Setting.NEXT_FRACTION, address + 8)
    return fraction_of(address, sides)


def _more_fractions(sides: int) -> int:
    """Gives the address of the first.

    In a search, each mover has a stream of its own for each size of die. So a piece has the same
    luck whatever the others have done, and two moves can be told apart in far fewer play-outs.
    """
    if not load(Setting.TREE_ROWS):
        draw_fractions(FRACTIONS)
        return FRACTIONS
    stream = mixed(sides, load(Cell.MOVER)) >> 40 & DRAWN_STREAMS - 1
    drawn = load_half(DRAWN + 4 * stream) + 1
    store_half(DRAWN + 4 * stream, drawn)
    bits = mixed(0, mixed(0, load(Setting.LUCK) + drawn * DRAWN_STREAMS + stream))
    store_fraction(FRACTIONS_END - 8, mixed(0, bits))
    return FRACTIONS_END - 8


@inline
def roll_for(mover: int) -> None:
    store(Cell.MOVER, mover if tag(mover) == PIECE else 0)


@inline
def die(random: int, sides: int) -> int:
    return random_below(payload(sides)) << 32


def any_position(random: int, items: int) -> int:
    return random_below(length(items)) << 32


@inline
def plain(dice: int, random: int) -> int:
    """One die is by far the commonest."""
    if length(dice) == 3 and item(dice, 1) == ONE:
        faces = random_below(payload(item(dice, 2))) + 1
    else:
        faces = _sum_of_faces(dice)
    return add(whole(faces), item(dice, 0))


def _sum_of_faces(dice: int) -> int:
    result = 0
    for sort in range(length(dice) // 2):
        count = payload(item(dice, 2 * sort + 1))
        if count > FREE_DICE:
            spend(PLAIN_DIE * count)
        for _ in range(count):
            result += random_below(payload(item(dice, 2 * sort + 2))) + 1
    return result


def _with_one_more(faces: int, sides: int, throw: int) -> int:
    """Add the face of one die to a list, and those of the dice that it sets off."""
    face = random_below(sides) + 1
    first = payload(item(throw, ThrowRow.FIRST_REROLLED))
    if first <= face and face <= payload(item(throw, ThrowRow.LAST_REROLLED)):
        face = random_below(sides) + 1
    faces = append(faces, face << 32)
    for _ in range(limits.EXPLOSIONS if is_yes(item(throw, ThrowRow.EXPLODING)) else 0):
        if face != sides:
            break
        face = random_below(sides) + 1
        faces = append(faces, face << 32)
    return faces


def _faces(dice: int, throw: int) -> int:
    """Those that are kept."""
    keep = item(throw, ThrowRow.KEEP)
    faces = start()
    chains = start()
    for sort in range(length(dice) // 2):
        sides = payload(item(dice, 2 * sort + 2))
        for _ in range(payload(item(dice, 2 * sort + 1))):
            if keep == NONE:
                faces = _with_one_more(faces, sides, throw)
            else:
                chain = _with_one_more(start(), sides, throw)
                rank = -total(chain) if is_yes(item(throw, ThrowRow.HIGHEST)) else total(chain)
                chains = append(chains, pair(rank, chain))
    chains = sort_pairs(chains)
    for at in range(payload(keep) if payload(keep) < length(chains) else length(chains)):
        chain = item(item(chains, at), 1)
        for link in range(length(chain)):
            faces = append(faces, item(chain, link))
    return faces


def roll(node: int, dice: int, options: int) -> int:
    throw = answer(Query.THROW, node, options)
    spend(payload(item(throw, ThrowRow.WORK)))
    faces = _faces(dice, throw)
    if is_yes(item(throw, ThrowRow.LISTED)):
        return backwards(in_order(faces))
    scores = item(throw, ThrowRow.SCORES)
    result = item(dice, 0)
    for at in range(length(faces)):
        face = item(faces, at)
        result = add(result, face if scores == NONE else item(scores, payload(face) - 1))
    return result
