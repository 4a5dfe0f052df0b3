"""House rules that ship under their game, and whose file a name means."""

import json
import shutil
from pathlib import Path

import pytest

from pennon.interpreter import Battle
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


def test_a_users_file_wins_over_a_newer_name_only(pennon, write):
    write("skirmish/fog.rules", adding("fog", 2))
    write("m20.rules", adding("mine"))
    assert fields(Battle.load("the-ford", rules=["skirmish/fog", "m20"])) == {"fog": 2}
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
