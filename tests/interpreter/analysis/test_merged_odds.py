"""Odds that merge equal states; and with records, conditions, questions and several commands."""

import json
from fractions import Fraction
from math import comb

import pytest
from playing import played

from pennon.interpreter import Battle, PennonError

RULES = """\
record weapon:
    name: text = "bow"
    shots: whole number = 2
condition shaken:
    alive -= 0
kind mob:
    alive: number = 12
    bow: weapon = weapon()
    lost: number = 0
define saved() = roll 1d20 > 10
action blast(m: mob):
    for i in 1..12:
        if not saved():
            m.alive -= 1
action volley(m: mob):
    m.alive = sum([1 if saved() else 0 for i in 1..8])
action press(m: mob):
    for i in 1..12:
        if saved():
            stop
        m.alive -= 1
action dare(m: mob):
    for i in 1..6:
        let passed = saved()
        require passed
    m.alive = 0
action divide(m: mob):
    blast(m)
    m.alive = 1 / m.alive
action shoot(m: mob):
    if saved():
        m.bow.shots -= 1
        give shaken to m
action offer(m: mob):
    if ask m "Yield?" default no:
        m.alive = 0
action summon(m: mob):
    if roll 1d100 == 1 and roll 1d100 == 1:
        create mob(side: m.side, alive: 1) as "orc"
trigger falter(m: mob) when m.alive < 6:
    m.lost += roll 1d2
tactic:
    for m in all mob:
        blast(m)
"""


@pytest.fixture
def battle(tmp_path):
    (tmp_path / "g.rules").write_text(RULES, encoding="utf-8")
    (tmp_path / "s.yaml").write_text("rules: g.rules\nsides: {red: {orcs: {}}}", encoding="utf-8")
    return Battle.load(tmp_path / "s.yaml", seed=1)


def exactly(battle, command, formula):
    odds = battle.odds(command, formula)
    assert odds.exact
    return odds.distribution


def heads(coins, plus=0):
    return {n + plus: Fraction(comb(coins, n), 2**coins) for n in range(coins + 1)}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("blast orcs", heads(12)),
        ("auto", heads(12)),
        ("volley orcs", heads(8)),
        ("blast orcs; blast orcs", heads(24, -12)),
        ("set orcs.alive 20; auto", heads(12, 8)),
        ("press orcs", {12 - n: Fraction(1, 2 ** min(n + 1, 12)) for n in range(13)}),
        ("offer orcs", {12: 1}),
        ("offer orcs answered yes", {0: 1}),
    ],
)
def test_many_rolls_with_few_results_are_exact(battle, command, expected):
    assert exactly(battle, command, "orcs.alive") == expected


def test_a_trigger_fires_on_just_the_paths_that_set_it_off(battle):
    falters = sum(heads(12)[n] for n in range(6))
    chances = {0: 1 - falters, 1: falters / 2, 2: falters / 2}
    assert exactly(battle, "blast orcs", "orcs.lost") == chances


def test_a_refusal_half_way_is_weighed(battle):
    assert battle.odds("dare orcs", "orcs.alive").refused == Fraction(63, 64)


def test_a_rare_fault_is_found_and_placed(battle):
    with pytest.raises(PennonError, match=r"divides by zero, in .*divide"):
        battle.odds("divide orcs")


def test_records_of_one_name_are_told_apart_and_conditions_are_given(battle):
    found = battle.run("odds shoot orcs").data["distributions"]
    assert found["orcs.bow"] == {"{name: bow, shots: 1}": "1/2", "{name: bow, shots: 2}": "1/2"}
    assert found["orcs.conditions"] == {"[shaken]": "1/2", "[]": "1/2"}
    assert exactly(battle, "shoot orcs", "orcs has shaken")[True] == Fraction(1, 2)


def test_an_answer_or_a_bare_value_that_nothing_takes_is_reported(battle):
    assert battle.run("odds shoot orcs answered yes").data["unused"] == ["yes"]
    assert battle.odds("shoot orcs rolled 1 77").unused == ["77"]
    assert battle.odds("shoot orcs rolled 1 77 77").unused == ["77", "77"]
    assert "nothing takes `rolled aim=2`" in battle.run("odds shoot orcs rolled aim=2").error


def test_a_rare_newcomer_is_not_taken_for_a_longer_name(battle):
    assert exactly(battle, "summon orcs", "orc.alive")[1] == Fraction(1, 10_000)


def test_studies_start_from_the_conditions_that_are_held():
    battle = played("give cursed to thieves with hp -139")
    assert exactly(battle, "", "thieves.hp") == {1: 1}
    assert exactly(battle, "take cursed from thieves", "thieves.hp") == {140: 1}
    doomed = battle.simulate(40, seed=1)
    assert doomed.pieces["thieves"]["means"]["hp"] <= 1


def test_dice_need_no_scenario(pennon):
    chances = json.loads(pennon("odds", "2d6+1d4", "--json").out)["distribution"]
    assert (chances["3"], chances["4"], len(chances)) == ("1/144", "1/48", 14)
