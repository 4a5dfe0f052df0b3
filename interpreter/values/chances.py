"""The exact chances of each value of a roll, as whole-number weights."""

from collections import Counter
from functools import lru_cache
from math import comb, prod

from .dice import Faces, RollValue, Throw, advice_on_face
from .fault import Fault
from .numbers import Number, number_text
from pennon.grammar import limits

Weights = dict[RollValue, int]

_MOST_STEPS = 3_000_000


class TooIntricate(Exception):
    """Working out this roll exactly would take too long."""


class _Effort:
    def __init__(self) -> None:
        self.left = _MOST_STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooIntricate


def _one_die(throw: Throw, sides: int) -> list[tuple[Faces, int]]:
    """Each run of faces that one die can show, from the lowest total up, with its weight."""
    most = limits.EXPLOSIONS if throw.exploding else 0
    runs = [
        ((sides,) * bursts + (face,), sides ** (most - bursts))
        for bursts in range(most + 1)
        for face in range(1, sides + 1 if bursts == most else sides)
    ]
    if not (again := sum(face in throw.rerolled for face in range(1, sides + 1))):
        return runs
    # A face comes up at the second try, or, if it is not one to reroll, at the first.
    return [
        (faces, weight * (again if faces[0] in throw.rerolled else again + sides))
        for faces, weight in runs
    ]


def _joined(left: RollValue, right: RollValue) -> RollValue:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return tuple(sorted(left + right, reverse=True))
    assert not isinstance(left, tuple) and not isinstance(right, tuple)
    return left + right


def _totals(throw: Throw, effort: _Effort) -> Weights:
    weights: Weights = {throw.score(()): 1}
    for count, sides in throw.dice.groups:
        die: Weights = Counter()
        for faces, weight in _one_die(throw, sides):
            die[throw.score(faces)] += weight
        if count * count * len(die) > 2 * _MOST_STEPS:
            raise TooIntricate
        for _ in range(count):
            effort.spend(len(weights) * len(die))
            further: Weights = {}
            for value, weight in weights.items():
                for more, more_weight in die.items():
                    total = value + more  # type: ignore[operator]
                    further[total] = further.get(total, 0) + weight * more_weight
            weights = further
    return weights


def _kept_dice(throw: Throw, keep: int, highest: bool, effort: _Effort) -> Weights:
    """Deals the dice out to each result in turn, best first, so the first dealt are those kept.

    Of dice that tie, the sort that is written first is kept first, as it is in a real roll.
    """
    groups = throw.dice.groups
    if throw.dice.how_many > 200:
        raise TooIntricate
    results = [(n, *it) for n, (_, sides) in enumerate(groups) for it in _one_die(throw, sides)]
    results.sort(key=lambda result: sum(result[1]), reverse=highest)
    # The ways for one die of each sort to come to a result that is yet to be dealt.
    later = [sum(it[2] for it in results if it[0] == n) for n in range(len(groups))]
    keep, weights = min(keep, throw.dice.how_many), Counter[RollValue]()
    # By how many dice of each sort are yet to be dealt, and the value of those that are kept.
    states = {(tuple(count for count, _ in groups), throw.score(())): 1}
    dropped = throw.dice.how_many - keep
    for group, faces, weight in results:
        later[group] -= weight
        effort.spend(len(states) * (groups[group][0] + 1 if later[group] else 1) * 4)
        further: dict[tuple[tuple[int, ...], RollValue], int] = Counter()
        for (undealt, value), ways in states.items():
            wanted = sum(undealt) - dropped
            for more in range(0 if later[group] else undealt[group], undealt[group] + 1):
                after = (*undealt[:group], undealt[group] - more, *undealt[group + 1 :])
                kept = _joined(value, throw.score(faces * min(more, wanted)))
                ways_now = ways * comb(undealt[group], more) * weight**more
                if more < wanted:
                    further[after, kept] += ways_now
                elif ways_for_rest := prod(map(pow, later, after)):
                    weights[kept] += ways_now * ways_for_rest
        states = further
    return dict(weights)


def weights_of(throw: Throw) -> Weights:
    if not (throw.dice.how_many and (throw.keep or throw.listed)):
        return _totals(throw, _Effort())
    return _kept_dice(throw, *(throw.keep or (throw.dice.how_many, True)), _Effort())


@lru_cache(maxsize=256)
def known_weights(throw: Throw) -> Weights | None:
    try:
        return weights_of(throw)
    except TooIntricate:
        return None


def _bounds(throw: Throw) -> tuple[Number, Number]:
    """No value is outside these."""
    lows: list[tuple[Number, int]] = []
    highs: list[tuple[Number, int]] = []
    for count, sides in throw.dice.groups:
        scores = throw.scores[:sides] if throw.scores else (1, sides)
        bursts = scores[-1] * limits.EXPLOSIONS if throw.exploding else 0
        lows.append((min(scores) + min(0, bursts), count))
        highs.append((max(scores) + max(0, bursts), count))
    kept = throw.keep[0] if throw.keep else throw.dice.how_many
    return _sum_of_first(kept, sorted(lows)), _sum_of_first(kept, sorted(highs, reverse=True))


def _sum_of_first(wanted: int, repeated: list[tuple[Number, int]]) -> Number:
    total: Number = 0
    for value, count in repeated:
        total, wanted = total + value * min(count, wanted), max(0, wanted - count)
    return total


def _is_a_face(called: Number, throw: Throw) -> bool:
    return isinstance(called, int) and 1 <= called <= throw.dice.most_sides


def called_value(throw: Throw, called: RollValue) -> tuple[RollValue, Faces]:
    """Check what someone says they rolled; give its value and, if known, its faces."""
    if isinstance(called, tuple):
        return throw.read_faces(called), called
    if throw.listed:
        if throw.dice.how_many == 1 and isinstance(called, int):
            return throw.read_faces((called,)), (called,)
        raise Fault(f"this roll needs each face of {throw.dice.bare}", "give them like 6+4+1")
    low, high = _bounds(throw)
    impossible = f"{number_text(called)} cannot be rolled on {throw}"
    if not low <= called <= high:
        hint = f"it gives {number_text(low)} to {number_text(high)}"
        hint += ", before its modifier" if throw.dice.plus else ""
        if throw.scores and throw.dice.how_many == 1 and _is_a_face(called, throw):
            hint += f"; if the die shows {called}, type [{called}]"
        raise Fault(impossible, advice_on_face(called, throw.dice.most_sides) or hint)
    if not throw.scores and not isinstance(called, int):
        raise Fault(impossible)
    has_gaps = throw.scores or throw.exploding or (throw.keep and len(throw.dice.groups) > 1)
    if has_gaps and called not in (known_weights(throw) or (called,)):
        raise Fault(impossible, throw.advice or "no faces add up to that")
    return called, ()
