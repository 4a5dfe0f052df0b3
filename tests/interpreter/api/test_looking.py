"""The commands that only look give their answers as data, in Python and in JSON alike."""

from fractions import Fraction
from pathlib import Path

import pytest
from playing import objects, played, typed

from pennon.interpreter import replay

ATTACK = "attack spears thieves rolled 15 6 8"
LOOKS = [
    "status", "show thieves", "options", "options party", "log", "why", "why thieves.hp", "rules",
    "rules attack", "help", "help attack", "odds 2d6", "simulate 3", "eval 1 + 1", "roll 1d6",
]  # fmt: skip


@pytest.mark.parametrize("command", LOOKS)
def test_a_look_has_data_and_changes_nothing(command):
    battle = played(ATTACK)
    result = battle.run(command)
    assert result.ok and isinstance(result.data, dict)
    assert battle.run("auto") == played(ATTACK).run("auto")


def test_json_has_the_same_keys_and_keeps_the_text(pennon):
    attack, *looks = objects(pennon("play", "--seed", 1, "--json", stdin=typed(ATTACK, *LOOKS)))
    battle = played(ATTACK)
    assert attack["data"] is None and all(look["said"] for look in looks)
    assert [list(it["data"]) for it in looks] == [list(battle.run(it).data) for it in LOOKS]


def test_the_answers():
    battle = played(ATTACK)
    thieves = battle.run("status").data["sides"][1]["pieces"][-1]
    assert (thieves["name"], thieves["fields"]["hp"]) == ("thieves", 140 - 36)
    assert battle.run("log").data["commands"][0]["command"] == "attack spears thieves"
    able_to = battle.run("options").data["pieces"]
    assert "attack" in able_to["swords"] and "attack" not in able_to["spears"]
    assert battle.run("eval thieves.hp / 3").data == {"value": Fraction(104, 3)}


def test_a_mistake_in_a_look_is_a_result():
    result = played().run("show nobody")
    assert (result.ok, result.data) == (False, None) and "no piece `nobody`" in result.error


def test_a_shortened_verb_must_fit_only_one_command(write):
    write("a.rules", 'kind man\naction shout(a: man):\n    say "Ho!"\n')
    battle = played(scenario=write("a.yaml", "rules: a.rules\nsides: {red: {a: {}}}"))
    assert "could be `shout` or `show`" in battle.run("sho a").error
    assert battle.run("shou a").said == ["Ho!"] and battle.run("show a").data["kind"] == "man"


def test_odds_and_simulation():
    battle = played()
    odds = battle.odds("attack spears thieves", of="thieves.hp < 140")
    assert odds.exact and odds.distribution == {True: Fraction(9, 20), False: Fraction(11, 20)}
    simulation = battle.simulate(20, seed=3)
    assert simulation.battles == 20 and simulation.wins == battle.simulate(20, seed=3).wins
    assert battle.state() == played().state()


@pytest.mark.parametrize("command", ["status", "note on"])
def test_word_of_an_editors_save_comes_with_the_next_result(command):
    with played(ATTACK, record="a.battle") as battle:
        Path("a.battle").write_text("saved over", encoding="utf-8")
        assert any("another program" in note for note in battle.run(command).notes)
        assert replay("a.battle").state() == battle.state()
