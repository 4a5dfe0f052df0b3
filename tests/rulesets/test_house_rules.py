"""The house rules named under their games, against values worked out from their manual."""

import pytest
import yaml
from playing import piece, played

from pennon.interpreter import Battle

OWN = [
    "weapons",
    "criticals",
    "magic",
    "regeneration",
    "charges",
    "reinforcements",
    "shields",
    "recovery",
]
BITE = "attack troll lancers rolled 10 4 2 20 5 6"
OWN_HITS = "replace define hits(attacker: combatant, target: combatant, bonus: number)"
ROUND_3 = ("next", "next", "next")


def sortie(*commands, **options):
    battle = played(scenario="sortie", **options)
    for command in commands:
        result = battle.run(command)
        assert result.ok and not result.unused, result.error
    return battle


def headline(battle):
    return battle.run("status").data["headline"]


@pytest.mark.parametrize(
    "name", [*(f"skirmish/{it}" for it in (*OWN, "blows", "full")), "rule-of-five/stunts"]
)
def test_each_passes_its_examples_alone(pennon, name):
    run = pennon("check", name)
    assert (run.status, run.err) == (0, "")


def test_claw_claw_bite():
    lancers = piece(sortie(BITE), "lancers")
    assert (lancers["hp"], lancers["status"]) == (76, "steady")


@pytest.mark.parametrize(
    "change",
    [
        "give rage to troll with damage +2",
        "set troll.damage 3d6",
        "give weak to bowmen with damage = 1",
    ],
)
def test_damage_that_weapons_would_override_cannot_be_changed(change):
    result = sortie().run(change)
    assert not result.ok and "damage_bonus" in str(result.error)


def test_a_bonus_to_damage_counts_for_every_blow_while_it_lasts():
    claws = "attack troll aldric rolled 15 1 15 2 15 3"
    battle = sortie("next", "give rage to troll for 1 round with damage_bonus +2", claws)
    assert piece(battle, "Aldric")["hp"] == 24 - (3 + 4 + 5)
    assert battle.run("next").ok and battle.run(claws).ok
    assert piece(battle, "Aldric")["hp"] == 12 - (1 + 2 + 3)


def test_a_piece_whose_damage_has_changed_can_still_be_armed():
    battle = sortie(
        "set orcs.damage 1d10",
        "attack orcs aldric rolled 19 1",
        "set orcs.weapons [{name: axe, damage: 1d12+1}]",
        "force attack orcs aldric rolled 19 1",
    )
    assert piece(battle, "Aldric")["hp"] == 24 - 1 * 6 - 2 * 6


def test_a_blessing_turns_a_miss_into_a_hit():
    attack = "attack lancers orcs rolled 10"
    assert piece(sortie(attack), "orcs")["hp"] == 180
    assert piece(sortie("bless mirelle lancers", f"{attack} 3 5"), "orcs")["hp"] == 168


def test_the_troll_regenerates():
    assert piece(sortie("damage troll 10", "next"), "troll")["hp"] == 23


@pytest.mark.parametrize(
    ("answer", "expected"), [("", (24, 16, "steady")), (" answered no", (0, 17, "down"))]
)
def test_aldric_is_asked_about_his_shield(answer, expected):
    aldric = piece(sortie(f"damage aldric 30{answer}"), "Aldric")
    assert (aldric["hp"], aldric["ac"], aldric["status"]) == expected


@pytest.mark.parametrize(
    "command",
    [
        "attack lancers wolves", "charge lancers wolves", "shoot bowmen wolves",
        "hold mirelle wolves", "firestorm mirelle orcs,wolves 3", "engage aldric wolves",
        "attack wolves lancers", "engage wolves lancers", "brace wolves", "damage wolves 1",
        "disengage wolves",
    ],
)  # fmt: skip
def test_the_wolves_take_no_part_until_round_3(command):
    battle = sortie("next", "next")
    assert battle.run(command).refused_by
    battle.run("next")
    assert battle.run(command).ok


def test_a_side_with_only_latecomers_is_not_beaten():
    battle = sortie("withdraw orcs", "withdraw troll")
    assert battle.outcome is None
    battle.run("auto to end")
    assert battle.outcome and battle.state()["battle"]["round"] >= 3


def test_the_bowmen_have_two_volleys():
    volley = "shoot bowmen troll rolled 2"
    battle = sortie(volley, "next", volley, "next")
    assert battle.run("shoot bowmen troll").refused_by == ["something_to_shoot"]
    assert "sword, longbow (shots 0)" in str(battle.run("status").data)


@pytest.mark.parametrize("rules", [(), ("skirmish/criticals",)])
@pytest.mark.parametrize(
    ("rolled", "modifier", "plain", "critical"),
    [("18 3", "+2", 3, 3), ("20 3", "-15", 3, 6), ("1", "+15", 0, 0), ("19", "-9", 0, 0)],
)
def test_a_one_off_modifier_makes_no_natural_roll(rules, rolled, modifier, plain, critical):
    attack = f'attack mage "Lord Baba" rolled {rolled} with "to hit" {modifier}'
    battle = played('leave "Lord Baba"', attack, rules=rules)
    assert piece(battle, "Lord Baba")["hp"] == 27 - (critical if rules else plain)


def test_the_odds_know_a_natural_roll_from_a_modified_one():
    odds = played().odds('attack spears thieves with "to hit" +30', of="thieves.hp < 140")
    assert odds.exact and odds.distribution[True] * 20 == 19


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("hits", "rolled", "dealt"),
    [
        ('roll 1d20 as "to hit" >= 5', "20 3", 6),
        ('roll 1d20 as "to hit" >= 5', "5 3", 3),
        ('roll 1d20 as "to hit" >= 5', '19 3 with "to hit" +1', 3),
        ("roll 1d20 <= 5", "20", 0),
        ("usual(attacker, target, roll 1d4)", "2 20 3", 6),
        ("usual() or usual()", "2 20 3", 6),
        ("usual() and roll 1d6 > 1", "20 2 3", 6),
        ("yes", "3", 3),
    ],
)
def test_criticals_stack_with_a_users_own_hits(write, order, hits, rolled, dealt):
    own = f"{OWN_HITS} = {hits}"
    write("mine.rules", f'ruleset "Mine":\n    extends "skirmish"\n{own}\n')
    rules = ["mine.rules", "skirmish/criticals"][::order]
    battle = played('leave "Lord Baba"', f'attack mage "Lord Baba" rolled {rolled}', rules=rules)
    assert piece(battle, "Lord Baba")["hp"] == 27 - dealt


def test_the_odds_of_a_critical_hit_under_a_users_own_hits(write):
    own = f"{OWN_HITS} = usual() or usual()"
    write("mine.rules", f'ruleset "Mine":\n    extends "skirmish/criticals"\n{own}\n')
    battle = played('leave "Lord Baba"', rules=["mine.rules"])
    odds = battle.odds('attack mage "Lord Baba"', of='"Lord Baba".hp == 27 - 8')
    # A 20 at once, or after one of the 14 faces that miss; and then a 4 on the d4.
    assert odds.exact and odds.distribution[True] * 20 * 20 * 4 == 20 + 14


def test_a_held_piece_neither_acts_nor_meets_a_charge():
    battle = sortie("brace orcs", "hold mirelle orcs rolled 2", "next")
    assert battle.run("attack orcs lancers").refused_by == ["able_to_act"]
    assert "orcs" not in headline(battle)
    assert [it.label for it in battle.run("charge lancers orcs rolled 2").rolls] == ["to hit"]


def test_a_braced_troll_meets_a_charge_with_all_its_weapons_doubled():
    battle = sortie("brace troll", "charge lancers troll rolled 15 1 15 2 15 1 15 3")
    assert piece(battle, "lancers")["hp"] == 90 - 2 * (1 + 2 + 1)
    assert piece(battle, "troll")["hp"] == 30 - 2 * 3 * 4


def exported(battle):
    assert battle.run("export after.yaml").ok
    return Battle.load("after.yaml").state()["pieces"]


def test_only_the_winners_recover():
    losses = (
        "damage aldric 30 answered no",
        "damage lancers 27 rolled 2",
        "damage orcs 18 rolled 2",
    )
    undecided = exported(sortie(*losses))
    assert "Aldric" not in undecided and undecided["lancers"]["count"] == 7
    battle = sortie(*losses, *ROUND_3, "withdraw orcs", "withdraw troll", "withdraw wolves")
    assert battle.run("export won.yaml").ok
    won = Battle.load("won.yaml").state()["pieces"]
    assert (won["Aldric"]["hp"], won["Aldric"]["status"]) == (1, "steady")
    assert (won["lancers"]["count"], won["lancers"]["hp"]) == (8, 72)
    assert (won["orcs"]["count"], won["wolves"]["arrives"]) == (36, 0)


def test_the_tactic_uses_what_the_rules_add():
    used = set()
    for seed in range(6):
        battle = Battle.load("sortie", seed=seed)
        battle.run("set mirelle.spells 9")
        battle.run("auto to end")
        used |= {it["command"].split()[0] for it in battle.run("log 500").data["commands"]}
    assert {"shoot", "charge", "brace", "bless", "hold", "firestorm", "haste"} <= used


def test_the_status_of_skirmish_says_who_has_yet_to_act():
    battle = sortie("next rolled 2 5", "attack orcs lancers rolled 2")
    turn = battle.run("status").data["turn"]
    assert (turn["side"], turn["ready"], turn["waiting"]) == ("horde", ["troll"], ["castle"])
    assert headline(battle) == "Round 1. Due in round 3: wolves."


def test_the_status_of_rule_of_five_says_who_is_ready():
    turn = played("attack first Magnus rolled 0", scenario="magnus").run("status").data["turn"]
    assert [turn["piece"], *turn["waiting"]] == ["second", "third", "fourth", "fifth", "Magnus"]


@pytest.mark.parametrize(
    ("scenario", "give", "wait", "name", "field", "usual"),
    [
        ("lord-baba", "for 1 round with ac +2", "next", "spears", "ac", 13),
        ("magnus", "for 3 ticks with soak +2", "wait 3", "Magnus", "soak", 3),
    ],
)
def test_both_games_time_a_condition(scenario, give, wait, name, field, usual):
    battle = played("next", f"give cover to {name} {give}", scenario=scenario)
    assert piece(battle, name)[field] == usual + 2
    battle.run(wait)
    assert piece(battle, name)[field] == usual


@pytest.mark.parametrize(
    "text",
    [
        "clock round, rounds = 2 * battle.round",
        "define headline() = 3\ndefine natural(n: number) = n\nstep land_blow():\n    say 1",
        "replace define turn_order() = [s for s in all side by roll 1d6]",
        "extend kind combatant:\n    replace damage: number = 3\n"
        "replace define damage_dealt(a: combatant, t: combatant, times: number = 2) = a.damage",
    ],
)
def test_a_house_rule_keeps_its_own_names_and_shapes(write, text):
    write("mine.rules", f'ruleset "Mine":\n    extends "skirmish"\n{text}\n')
    sides = {side: {f"{side}s": {"count": 5, "hp_each": 4}} for side in ("red", "blue")}
    write("mine.yaml", yaml.safe_dump({"rules": "mine.rules", "sides": sides}))
    assert played("auto to end", scenario="mine.yaml").outcome


def test_a_stunt_stacks_with_wound_penalties():
    rules = ["wound-penalties", "rule-of-five/stunts"]
    for stack in (rules, rules[::-1]):
        battle = played("damage magnus 2", scenario="magnus", rules=stack)
        assert battle.run("attack magnus first 1 3").rolls[0].dice == f"{8 - 1 + 3}d10"
