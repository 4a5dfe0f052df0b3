"""Odds the slow way: play a command at the table with every set of faces that its dice can show.

It uses the public API alone, and shares no arithmetic with `odds`.
"""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

EXPLOSIONS = 20
IMPOSSIBLE_FACES = (99, 99)


class TooMany(Exception):
    """The ways for the dice to fall cannot all be tried."""


class CanFail(Exception):
    """With some dice, a rule fails."""


def chances(battle, command, formula, most):
    """The chance of each value of the formula afterwards, and the chance of a refusal."""
    found, refused, waiting = Counter(), Fraction(0), [((), Fraction(1))]
    for _ in range(most):
        given, chance = waiting.pop()
        result = battle.run(_with_dice(command, given))
        if not (result.ok or result.refused_by):
            raise CanFail(result.error)
        if roll := _next_roll(battle, command, given, result):
            waiting += [((*given, faces), chance * share) for faces, share in _falls(roll, most)]
        else:
            found[_value(battle, formula)] += chance
            refused += 0 if result.ok else chance
        if result.ok:
            assert battle.run("undo").ok
        if not waiting:
            return dict(found), refused
        if len(waiting) > most:
            break
    raise TooMany


def _with_dice(command, given):
    calls = (f'"{it}"' if isinstance(it, str) else str(list(it)) for it in given)
    return " ".join([command, "rolled", *calls]) if given else command


def _value(battle, formula):
    result = battle.run(f"eval {formula}")
    assert result.ok, result.error
    return result.said[-1]


def _next_roll(battle, command, given, result):
    """The first roll that was left to Pennon, if any was."""
    if not result.ok:
        # A refusal lists no rolls. If it comes before another roll, impossible faces go unread.
        if battle.run(_with_dice(command, (*given, IMPOSSIBLE_FACES))).refused_by:
            return None
        if not (result := battle.run(_with_dice(f"force {command}", given))).ok:
            raise TooMany
        assert battle.run("undo").ok
    return result.rolls[len(given)] if len(result.rolls) > len(given) else None


def _falls(roll, most):
    """Every list of faces that a roll can show, or each name that a pick can, with its chance."""
    if roll.dice == "pick":
        if not roll.label.startswith("among "):
            raise TooMany
        names = roll.label.removeprefix("among ").split(", ")
        yield from ((name, Fraction(n, len(names))) for name, n in Counter(names).items())
        return
    explosions = EXPLOSIONS if roll.label.endswith("exploding") else 0
    told = re.match(r"rerolling (\d+) to (\d+)", roll.label)
    rerolled = range(int(told[1]), int(told[2]) + 1) if told else ()
    dice = [
        _after_rerolls(_runs(int(sides), explosions), rerolled)
        for count, sides in re.findall(r"(\d+)d(\d+)", roll.dice)
        for _ in range(int(count))
    ]
    if prod(map(len, dice)) > most:
        raise TooMany
    for fall in product(*dice):
        yield sum((faces for faces, _ in fall), ()), prod(chance for _, chance in fall)


def _after_rerolls(runs, rerolled):
    """Each run may come of the first throw, if that stands, or of the second."""
    again = sum(chance for faces, chance in runs if faces[0] in rerolled)
    return [
        (faces, chance * again + (0 if faces[0] in rerolled else chance)) for faces, chance in runs
    ]


def _runs(sides, explosions):
    runs = [((face,), Fraction(1, sides)) for face in range(1, sides + 1)]
    if not explosions:
        return runs
    onward = [((sides, *faces), chance / sides) for faces, chance in _runs(sides, explosions - 1)]
    return runs[:-1] + onward
