"""Finds where to draw zones, so that their distances on paper are near to those in links."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from random import Random

from pennon.interpreter.api.play.board import Zone
from pennon.interpreter.values.boards import Zones

_PASSES, _MOST_TRIES, _PAIRS_IN_ALL = 20, 8, 2000
_CLEARANCE = 1.35  # Between centres, in widths of a zone.

Pair = tuple[int, int, int]  # Two zones, and how far apart they should be.


def _settled(count: int, pairs: list[Pair], random: Random) -> list[complex]:
    """Each pair in turn is moved towards its distance, by less with each pass."""
    points = [complex(random.random(), random.random()) for _ in range(count)]
    longest = max(apart for _, _, apart in pairs)
    for done in range(_PASSES):
        rate = longest**2 * (0.05 / longest**2) ** (done / (_PASSES - 1))
        random.shuffle(pairs)
        for one, other, apart in pairs:
            gap = points[one] - points[other] or 1e-6
            shift = gap * (1 - apart / abs(gap)) * min(1, rate / apart**2) / 2
            points[one] -= shift
            points[other] += shift
    return points


@lru_cache(maxsize=4)
def _centres(names: tuple[str, ...], links: tuple[tuple[int, int], ...]) -> list[complex]:
    board, random = Zones(names, links), Random(1)
    unlinked = max(2, *(it or 0 for it in board.distances)) * 2 // 3 + 1
    pairs = [(*it, board.distance(*it) or unlinked) for it in combinations(range(len(names)), 2)]
    if not pairs:
        return [0]
    tries = min(_MOST_TRIES, 1 + _PAIRS_IN_ALL // len(pairs))
    points = min(
        (_settled(len(names), pairs, random) for _ in range(tries)),
        key=lambda it: sum((abs(it[a] - it[b]) / apart - 1) ** 2 for a, b, apart in pairs),
    )
    # The longest gap is turned to lie across the page, and the shortest is made clear.
    gaps = sorted((points[other] - points[one] for one, other, _ in pairs), key=abs)
    turn = abs(gaps[-1]) / gaps[-1] * _CLEARANCE / max(abs(gaps[0]), 0.1)
    return [it * turn for it in points]


def zone_centres(zones: Sequence[Zone]) -> list[complex]:
    """The same links always give the same picture."""
    numbers = {it.name: number for number, it in enumerate(zones)}
    links = ((numbers[it.name], numbers[other]) for it in zones for other in it.next_to)
    return _centres(tuple(numbers), tuple(links))
