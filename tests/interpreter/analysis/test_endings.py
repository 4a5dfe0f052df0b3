"""`simulate --of` and `--rounds`, scenarios as variants, and the actions that go unused."""

import json

import pytest

GAME = """
kind unit:
    hp: number = 3
    show hp
outcome:
    if last(all unit).hp <= 0:
        victory first(all side)
tactic:
    strike(last(all unit))
action strike(u: unit):
    if roll 1d2 == 1:
        bleed(u)
action bleed(u: unit):
    u.hp -= 1
action parry(u: unit):
    u.hp += 1
referee action mend(u: unit):
    u.hp = 3
"""


@pytest.fixture
def study(pennon, write):
    write("game.rules", GAME)
    write("game.yaml", "rules: game.rules\nsides: {red: {A: {}}, blue: {B: {}}}")
    return lambda command, *more: pennon(command, "game.yaml", "--seed", 1, "--jobs", 1, *more)


def data(run):
    assert run.status == 0, run.err
    return json.loads(run.out)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_formula_after_some_rounds(study, engine):
    options = ["--of", "B.hp", "--rounds", 3, "-n", 4000, "--engine", engine, "--json"]
    found = data(study("simulate", *options))
    three_coins = {"0": 1 / 8, "1": 3 / 8, "2": 3 / 8, "3": 1 / 8}
    assert found["distribution"] == pytest.approx(three_coins, abs=0.025)
    assert list(found["distribution"]) == list(three_coins)
    assert found["wins"]["red"] == found["distribution"]["0"]
    assert found["unfinished"] == pytest.approx(1 - found["wins"]["red"])
    assert (found["rounds"]["max"], found["engine"], found["refought"]) == (3, engine, 0)


def test_the_formula_is_in_the_table_and_the_csv(study):
    assert "B.hp: about 0.00 on average" in study("simulate", "--of", "B.hp", "-n", 10).out
    assert "battle,value yes,1.0,," in study("simulate", "--of", "A.hp == 3", "--csv").out
    assert "unfinished after 1 round." in study("simulate", "--rounds", 1, "-n", 10).out
    assert "distribution" not in data(study("simulate", "-n", 10, "--json"))


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--of", "B.hq"], 1, "a unit has no `hq`"),
        (["--of", ""], 1, "error"),
        (["--of", "1 / B.hp"], 1, "divides by zero"),
        (["--rounds", 0], 2, "from 1 to 200"),
        (["--rounds", 2, "--battle", 1], 2, "cannot go with --rounds"),
        (["--of", "B.hp", "--record", "b.battle"], 2, "cannot go with --of"),
    ],
)
def test_bad_input(study, options, status, message):
    done = study("simulate", "-n", 10, *options)
    assert (done.status, done.out) == (status, "") and message in done.err


def test_unused_actions_are_named_but_not_the_referees(study):
    assert data(study("simulate", "-n", 20, "--json"))["unused_actions"] == ["parry"]
    assert "The tactic never used `parry`, so" in study("simulate", "-n", 20).out


def test_a_house_rules_unused_action_is_named_with_its_row(study, write):
    rule = 'ruleset "Feints":\n    extends "game.rules"\naction feint(u: unit):\n    u.hp = 0\n'
    write("feints.rules", rule)
    variants = data(study("compare", "feints", "-n", 20, "--json"))["variants"]
    assert [it["unused_actions"] for it in variants] == [["parry"], ["parry", "feint"]]
    assert "never used `feint` in the row “feints”" in study("compare", "feints", "-n", 20).out


def test_a_variant_may_be_a_scenario_with_or_without_house_rules(study, write):
    write("frail.yaml", "rules: game.rules\nsides: {red: {A: {}}, blue: {B: {hp: 1}}}")
    write(
        "sure.rules",
        'ruleset "Sure":\n    extends "game.rules"\nreplace tactic:\n    bleed(last(all unit))\n',
    )
    names = ["frail.yaml", "frail", "sure,frail.yaml", "sure"]
    variants = data(study("compare", *names, "-n", 2000, "--json"))["variants"]
    assert [it["rules"] for it in variants] == ["as it is", *names]
    # Each point of damage takes two rounds on average, or one if it is sure.
    assert [it["rounds"]["mean"] for it in variants] == pytest.approx([6, 2, 2, 1, 3], abs=0.2)


def test_a_scenario_with_other_sides_shows_them(study, write):
    write("other.yaml", "rules: game.rules\nsides: {green: {A: {}}, blue: {B: {}}}")
    green = study("compare", "other.yaml", "-n", 20).out.split("green wins")[1].splitlines()
    assert green[1].split() == ["as", "it", "is", "it", "has", "no", "such", "side"]
    assert green[2].split() == ["other.yaml", "100.0%"]
    other = data(study("compare", "other.yaml", "-n", 20, "--json"))["variants"][1]
    assert list(other["differences"]) == ["blue"]


def test_bad_variants(study):
    assert "there is no scenario `lost.yaml`" in study("compare", "lost.yaml").err
    assert "a variant has one scenario" in study("compare", "game.yaml,the-ford").err
