"""Starters, files that go together, and the rules of the battle in hand."""

from pathlib import Path

import pytest

from pennon.interpreter.api.files.check import check_file
from pennon.interpreter.api.files.library import catalogue
from pennon.repl.web.bridge import authoring, battle
from pennon.repl.web.bridge.calls import as_data

MUD = 'ruleset "Mud":\n    "It is wet."\n    extends "skirmish"\n\ndefine depth() = 1\n'


@pytest.mark.parametrize("game", [*(it.name for it in catalogue("games")), "my game.rules"])
def test_the_starter_for_each_game_is_sound_and_has_an_example(game, write):
    write("my game.rules", authoring.starter("game"))
    text = authoring.house_rule_starter(game)
    findings = check_file(write("first.rules", text))
    assert "\nreplace " in text and "pennon " not in text
    assert (findings.diagnostics, findings.examples_changed) == ([], [])
    assert findings.examples_passed == check_file(game).examples_passed + 1


def test_the_starter_scenario_is_sound(write):
    findings = check_file(write("first.yaml", authoring.starter("scenario")))
    assert (findings.diagnostics, findings.count) == ([], 4)


def test_a_file_goes_with_the_users_own_bases_and_no_others(write):
    write("mud.rules", MUD)
    write("other.rules", MUD)
    write("rain.rules", 'ruleset "Rain":\n    extends "mud", "skirmish/criticals"\n')
    assert list(authoring.with_own_bases("rain.rules")) == ["mud.rules", "rain.rules"]


@pytest.mark.parametrize(
    ("file", "before", "mention"),
    [
        ("a.rules", 'ruleset "🐉":\n    extends "m20", {}  # mud\n', '"mud"'),
        ("a.rules", 'ruleset "A":\n    extends {}\n', '"./mud.rules"'),
        ("a.rules", 'ruleset "A":\n    extends {}\n', "mud"),
        ("a.yaml", "title: 🐉\nrules: [m20, {}]\n", "'mud.rules'"),
        ("a.yaml", "rules: {}\ninclude: mud\n", "mud"),
    ],
)
def test_only_the_files_that_name_one_follow_its_new_name(file, before, mention, write):
    write("mud.rules", MUD)
    write("mud.yaml", "title: mud\nrules: skirmish\n")
    write("broken.yaml", "rules: [mud")
    write(file, before.format(mention))
    after = before.format('"bog 2.rules"')
    assert authoring.following_rename("mud.rules", "bog 2.rules") == {file: after}


def test_the_rules_in_force_say_which_are_edited_even_after_a_resume(write):
    write("mud.rules", MUD)
    battle.start("the-ford", ["skirmish/shields", "mud.rules"], "a.battle")
    names = [(it["name"], it["edited"]) for it in as_data(authoring.in_force())]
    assert names == [("skirmish", False), ("skirmish/shields", False), ("mud.rules", False)]
    battle.close()
    write("mud.rules", MUD.replace("1", "2"))
    battle.resume("a.battle")
    mud = {"name": "mud.rules", "title": "Mud", "about": "It is wet.", "edited": True}
    assert as_data(authoring.in_force())[-1] == mud | {"rereads": False}
    battle.give("use mud.rules")
    assert as_data(authoring.in_force())[-1] == mud | {"edited": False, "rereads": True}
    Path("mud.rules").unlink()
    battle.give("unuse mud.rules")
    assert len(authoring.in_force()) == 2
    battle.close()
