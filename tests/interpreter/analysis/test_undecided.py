"""Battles that nobody wins: they are no part of what is fair, and each study shows them."""

import json

import pytest
from playing import shown

from pennon.interpreter import Battle

GAME = """
kind unit:
    skill: whole number = 10
    count: whole number = 4
kind battle:
    fate: whole number = 0
    winner: optional side = none
action fight():
    if battle.fate == 0:
        battle.fate = roll 1d100
    if battle.fate > {stuck} + {drawn}:
        battle.winner = first(all side) if roll 1d20 <= first(all unit).skill else last(all side)
action train(u: unit):
    u.skill += 5
outcome:
    if battle.fate > 0 and battle.fate <= {drawn}:
        draw
    if battle.winner != none:
        victory battle.winner
tactic:
    fight()
"""


@pytest.fixture
def game(write):
    def make(stuck, drawn):
        write("game.rules", GAME.format(stuck=stuck, drawn=drawn))
        return write("game.yaml", "rules: game.rules\nsides: {red: {A: {skill: 4}}, blue: {B: {}}}")

    return make


@pytest.fixture
def asked(pennon):
    def run(*arguments):
        text, data = (pennon(*arguments, "--seed", 1, "--jobs", 1, *it) for it in ([], ["--json"]))
        assert text.status == 0, text.err
        return " ".join(text.out.split()), json.loads(data.out)

    return run


def shares(data):
    return pytest.approx([data["wins"], data["draws"], data["unfinished"]], abs=0.03)


@pytest.mark.parametrize(("stuck", "drawn"), [(40, 0), (0, 40), (30, 20)])
def test_fair_is_even_among_decided_battles(game, asked, stuck, drawn):
    text, found = asked("balance", game(stuck, drawn), "A.skill", "-n", 4000)
    assert (found["value"], found["finding"]) == (10, "met")
    assert found["decided"]["wins"] == pytest.approx(0.5, abs=0.03)
    assert shares(found) == [(100 - stuck - drawn) / 200, drawn / 100, stuck / 100]
    assert "of decided battles" in text
    assert ("% unfinished" in text, "% draws" in text) == (stuck > 0, drawn > 0)


def test_a_value_at_which_no_battle_ends_is_not_fair(game, asked):
    scenario = game("(100 if first(all unit).skill < 9 else 0)", 0)
    _, found = asked("balance", scenario, "A.skill", "-n", 2000)
    assert (found["value"], found["finding"]) == (10, "met")
    assert all((it["decided"] is None) == (it["value"] < 9) for it in found["curve"])


def test_optimize_shows_them(game, asked):
    text, found = asked("optimize", game(30, 20), "A", "--max-units", 1, "-n", 3000)
    assert shares(found["best"][0]) == [0.5 * 4 / 20, 0.2, 0.3]
    assert "draws unfinished" in text


def test_advise_shows_them(game, pennon):
    scenario = game(30, 20)
    data = Battle.load(scenario, seed=1).run("advise A").data
    assert shares(data["choices"][0]) == [0.5 * 9 / 20, 0.2, 0.3]
    assert shares(data["without"]) == [0.5 * 4 / 20, 0.2, 0.3]
    assert "draws unfinished" in " ".join(
        " ".join(shown(pennon, "advise A", scenario=scenario)).split()
    )


def test_if_no_battle_ends_that_is_the_answer(game, asked, pennon):
    scenario, ending = game(100, 0), "each is unfinished after 200 rounds."
    text, found = asked("balance", scenario, "A.skill", "-n", 20)
    assert text.startswith("No battle is decided at any A.skill") and ending in text
    assert (found["finding"], found["unfinished"]) == ("undecided", 1)
    text, _ = asked("optimize", scenario, "A", "--max-units", 2, "-n", 200)
    assert text.startswith("No battle is decided, however") and ending in text
    told = " ".join(shown(pennon, "advise A", scenario=scenario))
    assert told.startswith("No battle is decided, whatever A does") and "train" not in told
    assert "each is a draw." in asked("balance", game(0, 100), "A.skill", "-n", 20)[0]
