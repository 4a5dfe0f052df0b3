"""Records, conditions, notes and dice in a scenario, and how `export` writes them."""

from pathlib import Path

import pytest
import yaml

from pennon.interpreter import Battle

GAME = """
    ruleset "Camp":
        language 1
    clock day, days = battle.day
    record rune:
        power: whole number = 1
    record weapon:
        name: text
        count: whole number = 1
        damage: dice = 1d6
        runes: list of rune = []
        derived worth = count * average(damage)
    kind battle:
        day: whole number = 1
    kind side:
        banner: rune = rune()
    kind band:
        size: whole number = 5
        aim: number = 0
        weapons: list of weapon = []
    condition blessed:
        aim += 1
    action next():
        battle.day += 1
"""


@pytest.fixture
def camp(write):
    def scenario(band, troops="bow: {count: 4, damage: 1d8}", side=""):
        write("camp.rules", GAME)
        text = (
            f"rules: camp.rules\ntroops: {{{troops}}}\nsides:\n  red: {{a: {{{band}}}, {side}}}\n"
        )
        return write("camp.yaml", text)

    return scenario


def band(battle):
    return battle.state()["pieces"]["a"]


@pytest.mark.parametrize(
    "given, name, count, damage",
    [
        ("{name: axe, COUNT: 2}", "axe", 2, "1d6"),
        ("{like: BOW, count: 2}", "bow", 2, "1d8"),
        ("{like: bow, name: yew}", "yew", 4, "1d8"),
        ("bow", "bow", 4, "1d8"),
        ("longbow", "longbow", 4, "1d10"),
    ],
)
def test_each_way_to_give_a_record(camp, given, name, count, damage):
    troops = "bow: {count: 4, damage: 1d8}, longbow: {like: bow, damage: 1d10}"
    battle = Battle.load(camp(f"weapons: [{given}]", troops))
    assert band(battle)["weapons"] == [
        {"name": name, "count": count, "damage": damage, "runes": []}
    ]


@pytest.mark.parametrize(
    "line, title, hint",
    [
        ("weapons: [{name: a, cuont: 2}]", "a weapon has no `cuont`", "did you mean `count`?"),
        ("weapons: [{count: 2}]", "this weapon needs `name`", "has no default"),
        ("weapons: [bwo]", "no troops called `bwo`", "did you mean `bow`?"),
        ("weapons: [{name: a, worth: 2}]", "`worth` is derived", ""),
        ("weapons: [[bow]]", "must be a weapon", ""),
        ("weapons: [{name: a, runes: [{power: x}]}]", "`power` must be a whole number", ""),
        ("conditions: [blesed]", "no condition `blesed`", "did you mean `blessed`?"),
        ("conditions: [blessed for 2 dyas]", "no clock `dyas`", "did you mean `days`?"),
        ("conditions: [blessed for 0 days]", "not a length of time", ""),
        ("conditions: [blessed with aim +2]", "the rules say what `blessed` does", ""),
        ("conditions: [cover with aims +2]", "no `aims`", "did you mean `aim`?"),
        ("conditions: [cover with aim +1, sise +2]", "`sise", ""),
        ("conditions: [cover with aim /0]", "divides by zero", ""),
        ("conditions: [blessed, Blessed]", "given twice", ""),
        ("note: hello", "a band has no `note`", "did you mean `notes`?"),
    ],
)
def test_a_slip_has_a_place_and_a_hint(pennon, camp, line, title, hint):
    run = pennon("check", camp(line))
    assert run.status == 1 and "camp.yaml:4:" in run.err
    assert title in run.err and hint in run.err


def test_unused_troops_are_checked_as_what_they_are_nearest_to(pennon, camp):
    assert pennon("check", camp("", "axe: {count: 2}, scouts: {size: 2}")).status == 0
    run = pennon("check", camp("", "axe: {count: 2, damage: 1d4, runse: []}"))
    assert "a weapon has no `runse`" in run.err and "1 error" in run.err


def test_conditions_are_given_as_the_battle_opens_and_end_on_time(camp):
    battle = Battle.load(camp("conditions: [blessed for 1 day, cover with aim +2, size *2]"))
    assert (band(battle)["aim"], band(battle)["size"]) == (3, 10)
    battle.run("next")
    assert band(battle)["aim"] == 2


def test_dice_for_a_number_are_rolled_by_the_seed(camp):
    sizes = [band(Battle.load(camp("size: 1d3+10"), seed=seed))["size"] for seed in range(20)]
    assert set(sizes) == {11, 12, 13}


def test_export_keeps_records_notes_and_lasting_conditions(camp):
    given = (
        "aim: 4, notes: 'Owe: 3 gp', weapons: [{like: bow, runes: [{power: 3}, {}]}], "
        "conditions: [hasted for 9 days with size +1, blessed, bless with nothing, "
        "cover with aim *2, size -1]"
    )
    battle = Battle.load(camp(given, side="banner: {power: 7}, notes: Ours"))
    assert battle.run("export next.yaml").ok
    side = yaml.safe_load(Path("next.yaml").read_text())["sides"]["red"]
    assert (side["banner"], side["notes"]) == ({"power": 7}, "Ours")
    assert (side["a"]["aim"], side["a"]["notes"]) == (4, "Owe: 3 gp")
    assert side["a"]["conditions"][:2] == ["blessed", "bless with nothing"]
    again = band(Battle.load("next.yaml"))
    assert (again["aim"], again["size"]) == ((4 + 1) * 2, 4)
    assert again["weapons"] == band(battle)["weapons"]


def test_a_field_called_notes_or_conditions_is_the_games_own(write):
    write("own.rules", "kind band:\n    notes: number = 0\n    conditions: list of text = []\n")
    write("own.yaml", "rules: own.rules\nsides: {red: {a: {notes: 3, conditions: [a for b]}}}")
    own = band(Battle.load("own.yaml"))
    assert (own["notes"], own["conditions"]) == (3, ["a for b"])
