"""House rules that ship under their game, and whose file a name means."""

import json
import shutil
from pathlib import Path

import pytest

from pennon.interpreter import Battle
from pennon.interpreter.api.files import add_files, file_info
from pennon.interpreter.compiler.sources import library


def adding(field, default=1):
    heading = f'ruleset "{field}":\n    extends "skirmish"\n'
    return f"{heading}extend kind battle:\n    {field}: number = {default}\n"


@pytest.fixture(autouse=True)
def shelves(monkeypatch, tmp_path_factory):
    root = tmp_path_factory.mktemp("shipped").resolve() / "rulesets"
    shutil.copytree(library.ROOT, root)
    (folder := root / "house-rules" / "skirmish").mkdir(exist_ok=True)
    (folder / "fog.rules").write_text(adding("fog"))
    (folder / "mud.rules").write_text(adding("mud"))
    both = 'ruleset "Weather":\n    extends "skirmish/fog", "skirmish/mud"\n'
    (folder / "weather.rules").write_text(both)
    shutil.copy(root / "scenarios" / "the-ford.yaml", root / "scenarios" / "newer.yaml")
    monkeypatch.setattr(library, "ROOT", root)


def fields(battle):
    return {name: value for name, value in battle.state()["battle"].items() if name != "round"}


def test_a_users_file_of_the_same_stem_is_another_rule(write):
    battle = Battle.load("the-ford", rules=["skirmish/fog", write("fog.rules", adding("mine"))])
    assert fields(battle) == {"fog": 1, "mine": 1}
    assert battle.run("export next.yaml").ok
    assert "[skirmish, skirmish/fog, fog.rules]" in Path("next.yaml").read_text()
    assert battle.run("unuse fog").ok and fields(battle) == {"fog": 1}
    assert battle.run("unuse fog").ok and fields(battle) == {}


def test_a_bundle_goes_with_all_that_only_it_brought():
    battle = Battle.load("the-ford", rules=["skirmish/mud", "Skirmish\\Weather", "minimum-damage"])
    assert "builds on" in battle.run("unuse skirmish/fog").error
    assert battle.run("unuse minimum-damage").ok and battle.run("unuse skirmish/weather").ok
    assert fields(battle) == {"mud": 1}


def test_a_users_file_wins_over_any_name_that_ships(pennon, write):
    write("skirmish/fog.rules", adding("fog", 2))
    write("m20.rules", adding("mine"))
    assert fields(Battle.load("the-ford", rules=["skirmish/fog", "m20"])) == {"fog": 2, "mine": 1}
    write("newer.yaml", "rules: skirmish\nsides: {red: {mine: {count: 1, hp_each: 1}}}")
    assert list(Battle.load("newer").state()["pieces"]) == ["mine"]
    write("newer.rules", adding("mine"))
    assert "newer.rules: ok" in pennon("check", "newer").out


def test_the_name_is_listed_suggested_and_copied(pennon):
    assert "  skirmish/fog" in pennon("list").out
    assert "did you mean `skirmish/fog`?" in pennon("check", "the-ford", "--rules", "fog").err
    assert "skirmish/fog.rules: ok" in pennon("check", "skirmish/fog").out
    assert pennon("new", "skirmish/fog").status == 0
    assert Path("my-fog.rules").read_text() == adding("fog")


def test_the_name_survives_in_a_transcript(pennon, write):
    rules = ("--rules", "skirmish/fog", "--rules", write("fog.rules", adding("mine")))
    assert pennon("play", "the-ford", *rules, "--record", "a.battle", stdin="next\n").status == 0
    (library.ROOT / "house-rules" / "skirmish" / "fog.rules").write_text(adding("mist"))
    run = pennon("play", "a.battle", "--json", stdin="reload\n")
    battle = json.loads(run.out.splitlines()[-1])["state"]["battle"]
    assert battle.keys() == {"round", "mist", "mine"}
    assert pennon("replay", "a.battle").status == 0


def test_a_file_of_conditions_alone_is_a_house_rule(write):
    battle = Battle.load("the-ford")
    write("dazed.rules", "condition dazed:\n    ac -= 1\n")
    assert battle.run("use dazed.rules").ok and battle.run("next").ok


MINE = "rules: skirmish\nsides: {red: {mine: {count: 1, hp_each: 1}}}"


def test_what_ships_builds_only_on_what_ships(write):
    write("skirmish.rules", "kind token:\n    worth: number = 1\n")
    write("skirmish/fog.rules", adding("mine"))
    battle = Battle.load("the-ford", rules=["skirmish/weather"])
    assert fields(battle) == {"fog": 1, "mud": 1}


def test_a_house_rule_may_have_the_name_of_its_game(pennon, write):
    write("skirmish.rules", adding("mine"))
    assert fields(Battle.load(write("a.yaml", MINE))) == {"mine": 1}
    battle = Battle.load("the-ford", rules=["skirmish", "skirmish/fog"])
    assert fields(battle) == {"mine": 1, "fog": 1}
    assert battle.run("unuse skirmish").ok and fields(battle) == {"fog": 1}
    assert "skirmish.rules: ok" in pennon("check", "skirmish").out


def test_an_edited_copy_of_a_game_takes_the_house_rules_that_ship(pennon, write):
    assert pennon("new", "skirmish", "skirmish.rules").status == 0
    with open("skirmish.rules", "a", encoding="utf-8") as file:
        file.write("extend kind battle:\n    mine: number = 1\n")
    assert fields(Battle.load(write("a.yaml", MINE), rules=["skirmish/fog"])) == {
        "mine": 1,
        "fog": 1,
    }


def test_a_scenario_may_have_the_name_of_its_game_or_troops(pennon, write):
    write("skirmish.yaml", MINE)
    assert list(Battle.load("skirmish").state()["pieces"]) == ["mine"]
    assert "skirmish.yaml: ok; 1 piece;" in pennon("check", "skirmish").out
    orcs = "sides: {a: {b: {like: orcs, count: 1}}}"
    write("old-school.yaml", f"rules: skirmish\ninclude: old-school\n{orcs}")
    assert list(Battle.load("old-school").state()["pieces"]) == ["b"]


def test_a_folder_or_a_file_of_another_sort_hides_nothing(pennon, write):
    write("skirmish/a.yaml", MINE)
    assert pennon("play", "the-ford", "--record", "m20", stdin="next\n").status == 0
    assert pennon("check", write("a.yaml", MINE), "skirmish", "--rules", "m20").status == 0


def test_an_export_keeps_the_rules_that_it_was_played_by(write):
    battle = Battle.load("the-ford", rules=["skirmish/fog"])
    write("skirmish.rules", adding("mine"))
    assert battle.run("export next.yaml").ok
    assert fields(Battle.load("next")) == {"fog": 1}
    battle = Battle.load("the-ford", rules=["skirmish"])
    assert battle.run("export last.yaml").ok
    assert fields(Battle.load("last")) == {"mine": 1}


@pytest.mark.parametrize(("rules", "own"), [((), set()), (("--rules", "skirmish"), {"ours"})])
def test_a_recorded_battle_reloads_the_files_that_it_had(pennon, write, rules, own):
    write("skirmish.rules", adding("mine"))
    record = ("--record", "magnus.battle")
    assert pennon("play", "the-ford", *rules, *record, stdin="use skirmish/fog\n").status == 0
    write("skirmish.rules", adding("ours"))
    run = pennon("play", "magnus.battle", "--json", stdin="reload\nnext\n")
    assert json.loads(run.out.splitlines()[-1])["state"]["battle"].keys() == {"round", "fog", *own}
    run = pennon("replay", "magnus")
    assert run.status == 0 and "Verified: 3 commands" in run.out


def test_the_page_is_given_names_that_find_what_ships(write):
    write("skirmish.rules", adding("mine"))
    found = file_info.describe_file(write("a.yaml", MINE))
    assert found.rules == [(library.ROOT / "games/skirmish.rules").as_posix(), "skirmish.rules"]
    assert add_files.following_rename("skirmish.rules", "b.rules").keys() == {"a.yaml"}
    [arrival], errors = add_files.admit({"m20.rules": adding("new").encode()})
    assert (arrival.file.name, arrival.uses, errors) == ("m20.rules", ["skirmish.rules"], [])
