"""In every shipped game, a piece's figures agree with each other, or the change is refused."""

import pytest
from fighting import deploy, run, value

from pennon.interpreter import Battle, PennonError


@pytest.mark.parametrize(
    ("scenario", "command"),
    [
        ("lord-baba", "set thieves.count 12"),
        ("lord-baba", "set thieves.hp_each 1"),
        ("lord-baba", "set thieves.hp 141"),
        ("magnus", "set Magnus.health 3"),
        ("pike-and-lance", "set pikemen.count 4"),
        ("the-crypt", "set ghouls.count 2"),
        ("the-crypt", "set ghouls.hp_each 5"),
        ("the-crypt", "set ghouls.members[1] 0"),
        ("the-outpost", "set brutes.count 2"),
        ("the-outpost", "set brutes.hurt 2"),
        ("the-outpost", "set brutes.invulnerable 0"),
        ("the-redoubt", "set militia.tokens 8"),
        ("sortie", "set bowmen.weapons[1].shots 3"),
    ],
)
def test_a_change_that_contradicts_another_figure_is_refused(scenario, command):
    battle = Battle.load(scenario, seed=1)
    before = battle.state()
    assert battle.run(command).refused_by and battle.state() == before


def test_a_recounted_unit_keeps_its_losses_and_checks_morale_at_its_new_half():
    battle = Battle.load("lord-baba")
    run(battle, "damage thieves 7 rolled 2")
    run(battle, "recount thieves 12")
    assert value(battle, "[thieves.alive, thieves.hp]") == [10, 35]
    run(battle, "damage thieves 14 rolled 12")
    assert value(battle, "thieves.status") == "broken"


def test_tokens_follow_troops():
    battle = Battle.load("the-redoubt")
    run(battle, "casualties militia 2")
    run(battle, "set legion.troops 3500")
    assert value(battle, "[legion.tokens, militia.tokens, militia.start_tokens]") == [5, 8, 10]


@pytest.mark.parametrize(
    ("scenario", "name", "field", "status"),
    [
        ("lord-baba", "dogs", "hp", "steady"),
        ("lord-baba", "captain", "hp", "steady"),
        ("magnus", "first", "levels", "standing"),
    ],
)
def test_a_fallen_piece_that_is_set_above_0_is_back(scenario, name, field, status):
    battle = Battle.load(scenario)
    run(battle, f"set {name}.{field} 0")
    assert value(battle, f"{name}.status") != status
    run(battle, f"set {name}.{field} 5")
    assert value(battle, f"{name}.status") == status


def test_armour_piercing_as_a_datasheet_prints_it_is_refused_with_the_spelling():
    unit = "count: 1, toughness: 4, save: 4"
    gun = "weapons: [{name: gun, skill: 3, strength: 4, ap: -2}]"
    with pytest.raises(PennonError, match="`ap: 2`"):
        deploy("buckets", {"a": f"{unit}, {gun}"}, {"b": unit})


def test_a_users_own_kind_is_hurt_healed_and_falls():
    battle = deploy(
        "skirmish",
        {"gate": "kind: structure, hp: 120"},
        {"ogres": "count: 8, hp_each: 19, actions: 2"},
        house_rule="kind structure is combatant:\n    replace actions: whole number = 0",
    )
    run(battle, "attack ogres gate rolled 15 5")
    assert value(battle, "gate.hp") == 120 - 5 * 4
    run(battle, "heal gate 500")
    assert value(battle, "gate.hp") == 120
    run(battle, "damage gate 500")
    assert value(battle, "gate.hp == 0 and ogres.engaged == []") and battle.outcome == "blue"
    run(battle, "heal gate 7")
    assert value(battle, "gate.hp") == 7 and battle.outcome is None


LEADER = """trigger leader_falls(c: character) once when c.status == down:
    for u in all unit where u.side == c.side:
        check_morale(u, 0)"""


def test_a_unit_that_has_not_arrived_checks_no_morale_whoever_asks():
    horde = {"king": "kind: character, hp: 5", "late": "count: 40, hp_each: 3, arrives: 4"}
    guards = {"guards": "count: 10, hp_each: 4"}
    battle = deploy("skirmish/reinforcements", guards, horde, house_rule=LEADER)
    run(battle, "damage king 5")
    assert value(battle, "late.status") == "steady" and battle.outcome is None


def test_a_leader_who_has_not_arrived_neither_steadies_a_unit_nor_falls_with_it():
    king = "kind: character, hp: 5, charisma_bonus: 3, within: mob, arrives: 4"
    horde = {"king": king, "mob": "count: 10, hp_each: 3"}
    battle = deploy("skirmish/reinforcements", {"guards": "count: 1, hp_each: 4"}, horde)
    run(battle, "morale mob rolled 8")
    assert value(battle, "mob.status") == "broken"
    run(battle, "damage mob 99")
    assert value(battle, "king.hp") == 5
