"""Stepping through a recorded battle on the page."""

from itertools import count
from pathlib import Path

import pytest

from pennon.grammar.diagnostics import PennonError
from pennon.repl.web.bridge import replay
from pennon.repl.web.bridge.calls import as_data

DUEL = """ruleset "Duel":
    language 1
kind knight:
    hp: number = 500
define bonus = 0
action strike(a: knight, b: knight):
    b.hp -= bonus + roll 1d6 as "blow"
"""
BLOWS = [1 + number % 6 for number in range(60)]
KEYS = count()


@pytest.fixture(autouse=True)
def recorded(pennon, write):
    write("duel.rules", DUEL)
    write("duel.yaml", "rules: duel.rules\nsides: {red: {Kay: {}}, blue: {Bors: {}}}")
    commands = "".join(f"strike Kay Bors rolled {it}\n" for it in BLOWS) + "undo\n"
    assert pennon("play", "duel.yaml", "--record", "duel.battle", stdin=commands).status == 0


def wanted(file="duel.battle", rules=()):
    return {"file": file, "rules": list(rules), "key": next(KEYS)}


def hp(status):
    return status["sides"][1]["pieces"][0]["fields"]["hp"]


def text_of(blocks):
    return "\n".join("".join(run for run, _ in line) for it in blocks for line in it["lines"])


def test_steps_in_any_order_show_the_battle_as_it_was():
    duel = wanted()
    assert len(replay.outline(duel)["commands"]) == 61
    for number in (60, 0, 1, 35, *range(34, 0, -1), 59):
        step = as_data(replay.step(duel, number))
        assert hp(step["status"]) == 500 - sum(BLOWS[:number])
        if number:
            assert hp(step["before"]) - hp(step["status"]) == BLOWS[number - 1]
            assert f"rolled {BLOWS[number - 1]}" in text_of(step["why"])
    assert hp(as_data(replay.step(duel, 61))["status"]) == 500 - sum(BLOWS[:59])


def test_a_branch_replays_on_the_command_line(pennon):
    Path("branch.battle").write_text(replay.branch(wanted(), 3))
    run = pennon("replay", "branch.battle")
    assert "Verified: 3 commands" in run.out
    assert "494" in run.out


def test_a_what_if_is_stepped_through_beside_what_was(write):
    write("keen.rules", 'ruleset "Keen":\n    extends "duel"\nreplace define bonus = 2\n')
    keen = wanted(rules=["keen.rules"])
    outline = replay.outline(keen)
    assert [it["differs"] for it in outline["commands"]] == [True] * 59
    assert "differently at command 1" in text_of(outline["what_if"])
    step = as_data(replay.step(keen, 2))
    assert hp(step["status"]) == 500 - 3 - 4
    assert "497" in text_of(step["was"])


@pytest.mark.parametrize(("rule", "blows"), [("keen", [3, 3, 3]), ("frail", [2, 4, 2])])
def test_a_what_if_follows_changes_of_rules(rule, blows, pennon, write):
    heading = 'ruleset "{}":\n    extends "duel"\nreplace define bonus = usual + {}\n'
    write("keen.rules", heading.format("Keen", 2))
    write("frail.rules", heading.format("Frail", 1))
    strike = "strike Kay Bors rolled 1\n"
    commands = f"{strike}use keen.rules\n{strike}unuse keen\nreload\n{strike}"
    assert pennon("play", "duel.yaml", "--record", "changed.battle", stdin=commands).status == 0
    changed = wanted("changed.battle", [f"{rule}.rules"])
    assert replay.outline(changed)["faults"] == []
    steps = [as_data(replay.step(changed, number)) for number in (1, 3, 6)]
    assert [hp(it["before"]) - hp(it["status"]) for it in steps] == blows
    write("branch.battle", replay.branch(changed, 6))
    assert "Verified: 6 commands" in pennon("replay", "branch.battle").out


@pytest.mark.parametrize(
    ("new", "message"), [("nonsense", "is damaged"), ("= Bors: hp 497 -> 1", "does not reproduce")]
)
def test_a_damaged_file_shows_what_is_sound(new, message):
    file = Path("duel.battle")
    file.write_text(file.read_text().replace("= Bors: hp 497 -> 494", new))
    outline = replay.outline(duel := wanted())
    assert len(outline["commands"]) == 2
    assert message in text_of(as_data(outline["faults"]))
    assert hp(as_data(replay.step(duel, 2))["status"]) == 497


def test_a_refusal_keeps_its_place_and_every_number_is_the_logs(pennon, write):
    rule = 'constraint truce on strike:\n    require a.name == "Kay" else "Not Bors."\n'
    write("truce.rules", f'ruleset "Truce":\n    extends "duel"\n{rule}')
    kay, bors = "strike Kay Bors rolled 2\n", "strike Bors Kay rolled 1\n"
    pennon("play", "duel.yaml", "--record", "both.battle", stdin=f"{kay}{kay}undo\n{bors}{kay}")
    plain = replay.outline(wanted("both.battle"))["commands"]
    assert [it["number"] for it in plain] == [1, None, None, 2, 3]
    outline = replay.outline(truce := wanted("both.battle", ["truce.rules"]))
    listed = [(it["number"], it["differs"], it["refused"]) for it in outline["commands"]]
    assert listed == [(1, False, False), (2, True, True), (3, False, False)]
    assert "differently at command 2" in text_of(outline["what_if"])
    refusal, last = (as_data(replay.step(truce, it)) for it in (2, 3))
    assert "Not Bors." in text_of(refusal["working"]) and "499" in text_of(refusal["was"])
    assert refusal["status"] == refusal["before"] and hp(last["status"]) == 500 - 2 - 2
    write("branch.battle", replay.branch(truce, 3))
    assert "Verified: 2 commands" in pennon("replay", "branch.battle").out


def test_what_is_no_battle_is_refused():
    with pytest.raises(PennonError, match="not a recorded battle"):
        replay.outline(wanted("duel.yaml"))


def test_a_shipped_battle_branches_with_its_rules_still_shipped():
    assert 'rules "skirmish.rules" shipped' in replay.branch(wanted("lord-baba", ["m20"]), 1)
