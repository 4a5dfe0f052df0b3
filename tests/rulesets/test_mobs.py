"""Mobs, against values worked out from its rules."""

from fractions import Fraction

import pytest
from fighting import deploy, exactly, run, value

SWORD = "{name: sword, bonus: 7, damage: 2d6+4, type: slashing}"
FIREBALL = "{name: fireball, damage: 8d6, type: fire, save: dex, dc: 15}"
CLAWS = "{name: claws, bonus: 4, damage: 2d4+2, type: slashing, inflicts: paralysed, rounds: 2}"
CHAMPION = (
    "hp_each: 70, ac: 18, saves: [{name: con, bonus: 5}], initiative: 20, "
    f"multiattack: [{SWORD}, {SWORD}], spells: [{FIREBALL}]"
)


def crypt(ghouls=4, more=""):
    undead = f"count: {ghouls}, hp_each: 22, ac: 12, dex: 2, multiattack: [{CLAWS}], {more}"
    return deploy("mobs", {"champion": CHAMPION}, {"ghouls": undead})


def test_two_sword_strokes_kill_a_ghoul():
    """Each misses on 4 faces, deals 2d6 + 4 on 15 and 4d6 + 4 on one. Together they need 22."""
    odds = exactly(crypt(), "attack champion ghouls", "ghouls.alive < 4")
    assert odds[True] == Fraction(29182033, 74649600)


def test_a_fireball_kills_four_ghouls():
    """8d6 of 44 kills them all; 22 to 43 does if all four fail, as 12 faces in 20 do."""
    odds = exactly(crypt(), "blast champion ghouls fireball 4", "ghouls.alive")
    assert odds[0] == Fraction(6888053, 58320000)


def test_four_ghouls_hit_once_and_paralyse_on_four_or_less():
    battle = crypt()
    assert exactly(battle, "attack ghouls champion", "champion.hp") == {70 - 7: 1}
    assert exactly(battle, "attack ghouls champion", "champion has paralysed")[True] == Fraction(
        1, 5
    )


def test_a_roll_is_the_mages_though_its_label_has_those_letters(pennon):
    out = pennon("play", "the-crypt", stdin="blast mage ghouls fireball rolled 29").out
    assert "  mage, damage 8d6 = 29" in out


def test_advantage_is_worth_five_on_the_table():
    battle = crypt(more="pack_tactics: yes")  # Needing 9 and not 14, one in two hits.
    run(battle, "attack ghouls champion rolled 20 20")
    assert value(battle, "champion.hp") == 70 - 2 * 7


def test_a_mob_too_small_for_the_table_rolls():
    battle = crypt(ghouls=2)
    run(battle, "attack ghouls champion rolled 13 20 5 [4,4] 20")
    assert value(battle, "champion.hp") == 70 - (5 + 2 + 8)


def test_a_save_at_the_end_of_a_turn_ends_paralysis():
    battle = crypt()
    run(battle, "attack ghouls champion rolled 4")
    assert battle.run("attack champion ghouls").refused_by == ["free"]
    run(battle, "pass champion rolled 5")
    assert value(battle, "not champion has paralysed and champion.afflictions == []")


@pytest.mark.parametrize("has_acted", [False, True])
def test_paralysis_lasts_for_two_of_the_victims_turns(has_acted):
    battle = crypt()
    if has_acted:
        run(battle, "pass champion")
    run(battle, "attack ghouls champion rolled 1")
    if has_acted:
        run(battle, "next")
    for _ in range(2):
        run(battle, "pass champion rolled 1")
        run(battle, "next")
    run(battle, "dodge champion")


def test_a_blast_inflicts_its_condition():
    web = "{name: web, damage: 1d4, type: cold, inflicts: restrained, save: dex, dc: 15}"
    mage = {"mage": f"hp_each: 9, ac: 9, spells: [{web}]"}
    battle = deploy("mobs", mage, {"ogre": "hp_each: 30, ac: 9"})
    run(battle, "blast mage ogre web rolled 4 2 14")
    assert value(battle, "ogre has restrained and ogre.hp == 26")


def test_a_dodge_lasts_until_the_dodgers_next_turn():
    battle = crypt(ghouls=1)
    run(battle, "dodge champion")
    run(battle, "next")
    assert run(battle, "attack ghouls champion rolled 2").rolls[0].dice == "2d20"
    run(battle, "pass champion")
    assert not value(battle, "champion has dodging")


@pytest.mark.parametrize(
    ("defence", "members"),
    [
        ("immune: [fire]", [22, 22, 22, 22]),
        ("resists: [fire]", [22 - 10, 22 - 5, 22, 22]),
        ("vulnerable: [fire]", [22 - 20, 22, 22]),
    ],
)
def test_a_spell_is_cast_once_at_those_caught(defence, members):
    battle = crypt(more=defence)
    run(battle, "blast champion ghouls fireball 2 rolled 21 12 13")
    assert value(battle, "ghouls.members") == members
    run(battle, "next")
    assert not battle.run("blast champion ghouls fireball 2").ok


def test_the_tactic_cures_a_friend_who_is_down_to_half():
    priest = "hp_each: 9, ac: 9, cures: [{name: balm, heals: 4}, {name: balm, heals: 4}]"
    friends = {"priest": priest, "guard": "hp_each: 12, ac: 9, members: [6]"}
    battle = deploy("mobs", friends, {"ogre": "hp_each: 30, ac: 9"})
    for _ in range(2):
        run(battle, "auto")
    assert value(battle, "guard.hp == 10 and length(priest.cures) == 1")
