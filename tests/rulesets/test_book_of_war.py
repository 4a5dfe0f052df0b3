"""Book of War, against values worked out from its rules."""

from fractions import Fraction
from functools import cache
from math import comb

import pytest
from fighting import deploy, exactly, is_near, run, value

LIGHT = {"light": "count: 12, armour: 4"}
MEDIUM = {"medium": "count: 10, armour: 5, move: 9"}


def hits(dice, chance):
    return {n: comb(dice, n) * chance**n * (1 - chance) ** (dice - n) for n in range(dice + 1)}


def holds(left, lost):
    throws = [a + b for a in range(1, 7) for b in range(1, 7)]
    return Fraction(sum(it + 1 + left // lost >= 9 for it in throws), 36)


@cache
def red_wins(red, blue):
    """With red to strike, and with blue to strike. A round in which nobody falls starts over."""
    ours = hits(min(red, 5, blue + 2), Fraction(2, 6))
    theirs = hits(min(blue, 5, red + 2), Fraction(3, 6))
    by_striking = sum(
        p if n >= blue else p * (1 - holds(blue - n, n) * (1 - red_wins(red, blue - n)[1]))
        for n, p in ours.items()
        if n
    )
    when_struck = sum(
        p * holds(red - n, n) * red_wins(red - n, blue)[0] for n, p in theirs.items() if 0 < n < red
    )
    first = (by_striking + ours[0] * when_struck) / (1 - ours[0] * theirs[0])
    return first, when_struck + theirs[0] * first


def test_a_front_rank_of_five_hits_medium_foot_on_fives():
    odds = exactly(deploy("book-of-war", LIGHT, MEDIUM), "melee light medium", "medium.figures")
    assert odds == {10 - n: p for n, p in hits(5, Fraction(1, 3)).items()}
    assert odds[9] == Fraction(80, 243)


def test_ten_who_lose_two_rout_on_three_or_less():
    shaken = {"medium": "count: 10, figures: 8, lost_this_turn: 2, armour: 5"}
    odds = exactly(deploy("book-of-war", LIGHT, shaken), "end_turn", "medium.routed")
    assert odds[True] == Fraction(1, 12)


def test_light_foot_beat_medium_foot_a_little_under_half_the_time():
    chance = float(red_wins(12, 10)[0])
    assert chance == pytest.approx(0.46134, abs=1e-5)
    wins = deploy("book-of-war", LIGHT, MEDIUM).simulate(10_000, seed=1).wins
    assert is_near(wins["red"], chance, 10_000)


@pytest.mark.parametrize(
    ("weather", "fields", "speed"),
    [
        ("sunny", "keywords: [mounted]", 12),
        ("sunny", "ground: woods", 6),
        ("rainy", "ground: marsh", 2),
        ("rainy", "keywords: [mounted]", 3),
    ],
)
def test_bad_going_slows_mounts_twice_over(weather, fields, speed):
    red = {"light": f"count: 1, armour: 4, position: 30, {fields}"}
    battle = deploy("book-of-war", red, MEDIUM, weather=weather)
    assert not battle.run(f"advance light medium {speed + 1}").ok
    run(battle, "advance light medium")
    assert value(battle, "light.position") == 30 - speed


def test_archers_who_move_shoot_half_their_dice_and_long_range_and_rain_cost_one_each():
    archers = {"archers": "count: 4, armour: 4, rate: 2, range: 15"}
    orcs = {"orcs": "count: 9, armour: 4, position: 12"}
    battle = deploy("book-of-war", archers, orcs, weather="rainy")
    run(battle, "advance archers orcs 3")
    odds = exactly(battle, "shoot archers orcs", "orcs.lost_this_turn")
    assert odds == hits(4, Fraction(1, 6))


def test_pikes_meet_only_the_first_to_reach_them_and_only_when_dry():
    horse = "count: 3, armour: 6, health: 2, position: 5"
    red, pikes = {"van": horse, "rear": horse}, {"block": "count: 10, armour: 4, keywords: [pikes]"}
    battle = deploy("book-of-war", red, pikes)
    run(battle, "advance van block rolled 1 4")  # 4 + 2 health + 2 left for 1 lost is short of 9.
    assert value(battle, "van.figures") == 2 and value(battle, "van.routed")
    battle.run("undo")
    run(battle, "advance van block rolled 0")
    run(battle, "advance rear block")
    run(deploy("book-of-war", red, pikes, weather="rainy"), "advance van block")
