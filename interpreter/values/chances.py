"""The exact chances of each value of a roll, as whole-number weights."""

from collections import Counter
from functools import lru_cache
from math import comb

from ...grammar import limits
from .dice import Called, Faces, Throw
from .fault import Fault
from .numbers import Number, number_text

Weights = dict[Called, int]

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
    return [
        ((sides,) * bursts + (face,), sides ** (most - bursts))
        for bursts in range(most + 1)
        for face in range(1, sides + (bursts == most))
    ]


def _joined(left: Called, right: Called) -> Called:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return tuple(sorted(left + right, reverse=True))
    assert not isinstance(left, tuple) and not isinstance(right, tuple)
    return left + right


def _all_dice(throw: Throw, effort: _Effort) -> Weights:
    weights: Weights = {throw.score(()): 1}
    for count, sides in throw.dice.groups:
        die: Weights = Counter()
        for faces, weight in _one_die(throw, sides):
            die[throw.score(faces)] += weight
        if throw.listed and comb(count + len(die) - 1, min(count, 64)) > limits.ODDS_PATHS:
            raise TooIntricate
        if count * count * len(die) > 2 * _MOST_STEPS:
            raise TooIntricate
        for _ in range(count):
            effort.spend(len(weights) * len(die) * (count if throw.listed else 1))
            further: Weights = {}
            for value, weight in weights.items():
                for more, more_weight in die.items():
                    total = _joined(value, more) if throw.listed else value + more  # type: ignore[operator]
                    further[total] = further.get(total, 0) + weight * more_weight
            weights = further
    return weights


def _kept_dice(throw: Throw, keep: int, highest: bool, effort: _Effort) -> Weights:
    """Deals the dice out to each result in turn, best first, so the first dealt are those kept."""
    ((count, sides),) = throw.dice.groups
    if count > 200:
        raise TooIntricate
    states: dict[tuple[int, Called], int] = {(0, throw.score(())): 1}
    for faces, weight in _one_die(throw, sides)[:: -1 if highest else 1]:
        effort.spend(len(states) * count * 4)
        further: dict[tuple[int, Called], int] = Counter()
        for (dealt, value), ways in states.items():
            for more in range(count - dealt + 1):
                kept = throw.score(faces * max(0, min(more, keep - dealt)))
                further[dealt + more, _joined(value, kept)] += (
                    ways * comb(count - dealt, more) * weight**more
                )
        states = further
    return {value: ways for (dealt, value), ways in states.items() if dealt == count}


def weights_of(throw: Throw) -> Weights:
    if throw.keep:
        return _kept_dice(throw, *throw.keep, _Effort())
    return _all_dice(throw, _Effort())


@lru_cache(maxsize=256)
def known_weights(throw: Throw) -> Weights | None:
    try:
        return weights_of(throw)
    except TooIntricate:
        return None


def _bounds(throw: Throw) -> tuple[Number, Number]:
    low: Number = 0
    high: Number = 0
    for count, sides in throw.dice.groups:
        kept = min(count, throw.keep[0]) if throw.keep else count
        scores = throw.scores[:sides] if throw.scores else (1, sides)
        bursts = scores[-1] * limits.EXPLOSIONS if throw.exploding else 0
        low += kept * (min(scores) + min(0, bursts))
        high += kept * (max(scores) + max(0, bursts))
    return low, high


def called_value(throw: Throw, called: Called) -> tuple[Called, Faces]:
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
        raise Fault(impossible, hint + (", before its modifier" if throw.dice.plus else ""))
    if not throw.scores and not isinstance(called, int):
        raise Fault(impossible)
    if (throw.scores or throw.exploding) and called not in (known_weights(throw) or (called,)):
        raise Fault(impossible, throw.advice or "no faces add up to that")
    return called, ()
