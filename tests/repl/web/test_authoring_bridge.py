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
    mud["recorded_as"] = "mud"
    assert as_data(authoring.in_force())[-1] == mud
    battle.give("use mud.rules")
    assert as_data(authoring.in_force())[-1] == mud | {"edited": False}
    Path("mud.rules").unlink()
    battle.give("unuse mud.rules")
    assert len(authoring.in_force()) == 2
    battle.close()


DUEL = """ruleset "Duel":
    language 1
kind knight:
    hp: number = 500
    show hp
define blow = 1
action strike(a: knight, b: knight):
    b.hp -= blow
"""


def times(factor, base="duel"):
    return f'ruleset "Times":\n    extends "{base}"\nreplace define blow = usual * {factor}\n'


@pytest.fixture
def duel(write):
    write("duel.rules", DUEL)
    write("double.rules", times(2))
    write("duel.yaml", "rules: duel\nsides: {red: {Kay: {}}, blue: {Bors: {}}}")
    battle.start("duel.yaml", ["double.rules"], "a.battle")
    yield
    battle.close()


def is_done(line):
    return battle.give(line)["entries"][-1]["ok"]


def blow():
    replies = battle.give("status"), battle.give("strike Kay Bors")
    before, after = (it["standing"]["status"].sides[1].pieces[0].fields["hp"] for it in replies)
    return before - after


def test_a_renamed_rule_stays_in_force_once_and_its_old_name_is_anothers(duel, write, pennon):
    write("top.rules", times(5, "double"))
    assert is_done("use top.rules")
    battle.close()
    write("top.rules", authoring.following_rename("double.rules", "heavy.rules")["top.rules"])
    Path("double.rules").rename("heavy.rules")
    write("double.rules", times(7))
    battle.resume("a.battle", {"double.rules": "heavy.rules", "top.rules": "top.rules"})
    rule = authoring.in_force()[1]
    assert (rule.name, rule.recorded_as, rule.edited) == ("heavy.rules", "double", False)
    assert not is_done("use heavy.rules")
    assert is_done("use top.rules") and blow() == 2 * 5
    write("heavy.rules", times(3))
    assert authoring.in_force()[1].edited
    assert is_done("use heavy.rules") and blow() == 3 * 5
    battle.close()
    assert "Verified" in pennon("replay", "a.battle").out


def test_a_copy_of_a_rule_in_force_is_not_put_in_force_beside_it(duel, write):
    write("copy.rules", times(2))
    assert not is_done("use copy.rules")
    assert blow() == 2


@pytest.mark.parametrize("slip", ["", "define ( oops\n"])
@pytest.mark.parametrize(
    ("file", "expected"), [("duel", 10 * 2 * 5), ("double", 3 * 5), ("top", 2 * 7)]
)
def test_one_files_changes_go_in_alone(file, expected, slip, duel, write):
    write("top.rules", times(5, "double"))
    assert is_done("use top.rules")
    edits = {"duel": DUEL.replace("= 1\n", "= 10\n"), "double": times(3), "top": times(7, "double")}
    for name, text in edits.items():
        write(f"{name}.rules", text if name == file else text + slip)
    assert is_done(f"use {file}.rules") and blow() == expected
    assert [it.recorded_as for it in authoring.in_force() if not it.edited] == [file]


def test_a_rule_that_would_discard_an_edited_one_is_refused(duel, write):
    write("double.rules", times(3))
    write("flat.rules", 'ruleset "Flat":\n    extends "duel"\nreplace define blow = 9\n')
    assert not is_done("use flat.rules")
    assert blow() == 2
