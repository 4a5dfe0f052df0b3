"""Buckets of dice, against values worked out from its rules."""

from collections import Counter
from fractions import Fraction

import pytest
from fighting import deploy, exactly, run, value

from pennon.interpreter import Battle

RIFLE = (
    "{name: rifle, bearers: 4, range: 24, attacks: 2, skill: 3, strength: 4, ap: 1, "
    "reroll_ones: yes, sustained: 1}"
)
CANNON = (
    "{name: cannon, bearers: 1, range: 36, attacks: 1d3, skill: 4, strength: 8, ap: 2, damage: 1d3}"
)
AXE = "{name: axe, skill: 3, strength: 5}"


def outpost(count, *weapons, phase="shooting", gap=20):
    troopers = f"count: {count}, toughness: 4, save: 3, weapons: [{', '.join(weapons)}]"
    brutes = f"count: 8, toughness: 5, save: 4, wounds: 2, position: {gap}, weapons: [{AXE}]"
    return deploy("buckets", {"troopers": troopers}, {"brutes": brutes}, phase=phase)


def struck(states, blows, lands, damages):
    """The chance of each (dead, hurt) after a random number of blows, taken one at a time."""
    total = Counter()
    for count in range(max(blows) + 1):
        after = Counter()
        for (dead, hurt), p in states.items():
            total[dead, hurt] += p * blows.get(count, 0)
            after[dead, hurt] += p * (1 - lands)
            for it in damages:
                after[(dead + 1, 0) if hurt + it >= 2 else (dead, hurt + it)] += (
                    p * lands / len(damages)
                )
        states = after
    return total


def brutes_left(rifle_shots, cannon):
    states, face = {(0, 0): Fraction(1)}, Fraction(7, 36)  # Of any but 1, with ones rolled again.
    for _ in range(rifle_shots):
        states = struck(states, {0: 1 - 4 * face, 1: 3 * face, 2: face}, Fraction(2 * 4, 36), [1])
    if cannon:
        shots = dict.fromkeys((1, 2, 3), Fraction(1, 3))
        states = struck(states, shots, Fraction(3 * 4 * 5, 216), [1, 2, 3])
    left = Counter()
    for (dead, _), p in states.items():
        left[max(0, 8 - dead)] += p
    return dict(+left)


@pytest.mark.parametrize(
    ("count", "weapons", "rifle_shots", "unharmed"),
    [
        (1, [CANNON], 0, 484 / 729),
        (2, [RIFLE], 4, 3570022938365 / 4518872583696),
        (5, [RIFLE, CANNON, AXE], 8, 0.27298),
    ],
    ids=["cannon", "two rifles", "whole unit"],
)
def test_a_volley(count, weapons, rifle_shots, unharmed):
    odds = exactly(outpost(count, *weapons), "shoot troopers brutes", "brutes.models")
    assert odds == brutes_left(rifle_shots, CANNON in weapons)
    assert float(odds[8]) == pytest.approx(unharmed, abs=1e-5)


@pytest.mark.parametrize(
    ("strength", "needs"), [(2, 6), (3, 5), (4, 5), (5, 4), (6, 3), (9, 3), (10, 2)]
)
def test_wounding_toughness_five(strength, needs):
    battle = outpost(1, f"{{name: gun, range: 24, skill: 1, strength: {strength}, ap: 3}}")
    odds = exactly(battle, "shoot troopers brutes", "brutes.hurt")
    assert odds[1] == Fraction(5, 6) * Fraction(7 - needs, 6)


def test_a_lethal_six_wounds_at_once_and_its_extra_hit_rolls():
    gun = "{name: gun, range: 24, skill: 3, strength: 4, lethal: yes, sustained: 1}"
    result = run(outpost(3, gun), "shoot troopers brutes rolled [6,3,2] 0 1")
    assert [roll.dice for roll in result.rolls] == ["3d6", "2d6", "1d6"]


def test_twenty_lethal_shots_have_exact_odds():
    """A six does harm half the time. Any other hit, its extra one too, does so one time in six."""
    gun = "{name: gun, range: 24, attacks: 2, skill: 3, strength: 4, lethal: yes, sustained: 1}"
    harmless = Fraction(2, 6) + Fraction(3, 6) * Fraction(5, 6) + Fraction(1, 12) * Fraction(5, 6)
    odds = exactly(outpost(10, gun), "shoot troopers brutes", "2 * brutes.models - brutes.hurt")
    assert odds[16] == harmless**20


def test_chargers_fight_first_and_then_both_sides_fight():
    battle = outpost(1, AXE, phase="charge", gap=7)
    run(battle, "charge troopers brutes rolled 7")
    run(battle, "next")
    assert "Chargers first" in battle.run("fight brutes troopers").error
    run(battle, "fight troopers brutes rolled 0")
    assert battle.run("fight troopers brutes").refused_by == ["able"]
    run(battle, "fight brutes troopers rolled 0")


def test_a_unit_under_half_strength_may_be_too_shocked_to_charge():
    battle = outpost(1, AXE, phase="fight", gap=7)
    run(battle, "set brutes.models 3")
    for command in ("next rolled 6", "next", "next", "next"):
        run(battle, command)
    assert "shocked" in battle.run("charge brutes troopers").error


def test_five_rounds_end_in_a_draw():
    battle = outpost(1, AXE, phase="command", gap=500)
    assert battle.run("auto to end").ok and battle.outcome == "draw"
    assert value(battle, "troopers.position") == 5 * 6
    run(battle, "export next.yaml")
    assert Battle.load("next.yaml").outcome is None


def test_with_no_enemy_left_a_move_is_refused():
    battle = outpost(1, AXE, phase="movement")
    run(battle, "set brutes.models 0")
    assert "able" in battle.run("move troopers brutes").refused_by


def one_shot(weapon, save=7):
    """It wounds on 4 or more."""
    gun = f"{{name: gun, range: 24, strength: 4, {weapon}}}"
    shooter = f"count: 1, toughness: 4, save: 3, weapons: [{gun}]"
    target = f"count: 5, toughness: 4, save: {save}, position: 12"
    return deploy("buckets", {"a": shooter}, {"b": target}, phase="shooting")


def mean_slain(battle, modifier):
    odds = exactly(battle, f"shoot a b with {modifier}", "5 - b.models")
    return sum(slain * chance for slain, chance in odds.items())


@pytest.mark.parametrize("lethal", ["no", "yes"])
@pytest.mark.parametrize(
    ("skill", "modifier", "plain_hits"),
    [
        (4, "+1", [3, 4, 5]),
        (4, "-1", [5]),
        (4, "penalty 3", []),
        (2, "bonus 1", [2, 3, 4, 5]),
        (7, "+2", [5]),
        (1, "-2", [3, 4, 5]),
    ],
)
def test_a_modifier_neither_makes_nor_spoils_a_six_or_a_one(skill, modifier, plain_hits, lethal):
    battle = one_shot(f"skill: {skill}, sustained: 2, lethal: {lethal}")
    from_a_six = 1 + Fraction(2, 2) if lethal == "yes" else Fraction(3, 2)
    expected = (Fraction(len(plain_hits), 2) + from_a_six) / 6
    assert mean_slain(battle, f"to hit {modifier}") == expected


@pytest.mark.parametrize("lethal", ["no", "yes"])
@pytest.mark.parametrize(("modifier", "plain_hits"), [("+1", 3), ("-1", 1)])
def test_only_natural_ones_are_rolled_again(modifier, plain_hits, lethal):
    battle = one_shot(f"skill: 4, reroll_ones: yes, lethal: {lethal}")
    wounds = Fraction(plain_hits, 2) + (1 if lethal == "yes" else Fraction(1, 2))
    assert mean_slain(battle, f"to hit {modifier}") == Fraction(7, 36) * wounds


@pytest.mark.parametrize(
    ("save", "ap", "modifier", "fails"),
    [(2, 0, "bonus 2", 1), (4, 3, "bonus 1", 5), (4, 4, "bonus 1", 6), (1, 0, "penalty 2", 2)],
)
def test_a_modified_save_fails_on_a_natural_one(save, ap, modifier, fails):
    battle = one_shot(f"skill: 4, ap: {ap}", save)
    assert mean_slain(battle, f"failed saves {modifier}") == Fraction(fails, 2 * 2 * 6)


@pytest.mark.parametrize(("lethal", "to_wound"), [("no", "4d6"), ("yes", "3d6")])
def test_real_dice_keep_their_natural_faces(lethal, to_wound):
    battle = one_shot(f"attacks: 4, skill: 2, sustained: 1, lethal: {lethal}")
    result = battle.run("shoot a b with to hit +1 rolled [6,5,2,1]")
    assert result.rolls[1].dice == to_wound


def test_the_rulebook_says_which_face_is_natural(pennon):
    assert "or natural *face* is 1" in pennon("rulebook", "buckets").out
