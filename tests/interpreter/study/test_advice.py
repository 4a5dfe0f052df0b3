"""`advise`, on a game that ends with one roll against the hero's edge."""

from pathlib import Path

import pytest
from pennon.interpreter import Battle
from pennon.interpreter.api.battle import session_of
from pennon.interpreter.api.completion import Completer, place_of
from playing import shown

GAME = """
kind unit:
    edge: number = 30
    worth: number = 0
kind battle:
    winner: optional side = none
outcome:
    if battle.winner != none:
        victory battle.winner
tactic:
    decide()
action decide():
    battle.winner = first(all side) if roll 1d100 <= first(all unit).edge else last(all side)
referee action bless(u: unit):
    u.edge = 100
"""
CHARGE = """
action charge(u: unit, foe: unit):
    u.edge += foe.worth
constraint enemies on charge:
    require foe.side != u.side else "Not an enemy."
"""
SIDES = "{red: {hero: {}, page: {worth: 70}}, blue: {ogre: {worth: 40}, rat: {worth: -20}}}"


@pytest.fixture
def game(write):
    def make(actions):
        write("game.rules", GAME + actions)
        return write("game.yaml", f"rules: game.rules\nsides: {SIDES}")

    return make


@pytest.fixture
def advised(game):
    def run(actions, piece="hero"):
        result = Battle.load(game(actions), seed=1).run(f"advise {piece}")
        assert result.ok, result.error
        return result.data

    return run


def ranking(data):
    return [(it["command"], pytest.approx(it["wins"], abs=0.02)) for it in data["choices"]]


def test_each_legal_action_is_ranked_and_the_referees_are_left_out(advised):
    gamble = "action gamble(u: unit):\n    u.edge = 100 if roll 1d2 == 1 else 0\n"
    data = advised(CHARGE + gamble)
    expected = [("charge hero ogre", 0.7), ("gamble hero", 0.5), ("charge hero rat", 0.1)]
    assert ranking(data) == expected
    assert all(it["interval"][0] < it["wins"] < it["interval"][1] for it in data["choices"])
    assert not any(it["tied"] for it in data["choices"])
    assert data["without"]["wins"] == pytest.approx(0.3, abs=0.02)


def test_it_counts_the_wins_of_the_pieces_own_side(advised):
    trip = "action trip(u: unit):\n    first(all unit).edge -= 20\n"
    assert ranking(advised(trip, "rat")) == [("trip rat", 0.9)]


def test_choices_have_the_same_dice_so_that_equal_ones_tie_exactly(advised):
    alike = "".join(f"action {it}(u: unit):\n    u.edge += 50\n" for it in ("duck", "weave"))
    duck, weave, *others = advised(CHARGE + alike)["choices"]
    assert duck["wins"] == weave["wins"] and duck["tied"] and weave["tied"]
    assert [it["tied"] for it in others] == [False, False]


def test_an_action_that_ends_the_battle_is_certain(advised):
    (choice,) = advised("action slay(u: unit):\n    battle.winner = u.side\n")["choices"]
    assert choice["wins"] == 1


def test_listed_choices_are_all_tried_and_other_defaults_stand(advised):
    actions = """
action aim(u: unit, steps: number in [10, 30] = 10, bonus: number = u.edge - 20):
    u.edge += steps + bonus
"""
    assert ranking(advised(actions)) == [("aim hero 30 10", 0.7), ("aim hero 10 10", 0.5)]


def test_every_command_can_be_typed_and_the_battle_is_unchanged():
    battle = Battle.load("lord-baba", seed=1)
    before = battle.state()
    choices = battle.run("advise spears").data["choices"]
    assert battle.state() == before and "attack spears thieves" in [it["command"] for it in choices]
    for choice in choices:
        assert battle.run(choice["command"]).ok and battle.run("undo").ok


def test_it_says_what_it_assumed_and_what_it_left_out(pennon, game):
    actions = """
action pay(u: unit, coins: number):
    u.edge += coins
action slip(u: unit):
    u.edge /= u.worth
"""
    told = " ".join(shown(pennon, "advise hero", scenario=game(actions)))
    assert "assumes the game's tactic from then on" in told
    assert "pay hero 1 " in told and "`pay` was tried only with the COINS shown" in told
    assert "`slip hero` is left out" in told and "divides by zero" in told


def test_a_piece_with_nothing_to_do(pennon, game, advised):
    assert shown(pennon, "advise hero", scenario=game("")) == ["hero can take no action now."]
    assert advised("")["choices"] == []


def test_bad_input(game):
    battle = Battle.load(game(CHARGE), seed=1)
    assert "needs a piece" in battle.run("advise").error
    assert "no piece `red`" in battle.run("advise red").error
    assert battle.run("decide").ok
    assert "already decided" in battle.run("advise hero").error
    Path("game.rules").write_text(GAME.replace("tactic:\n    decide()\n", ""), encoding="utf-8")
    assert "has no `tactic`" in Battle.load("game.yaml").run("advise hero").error


def test_its_piece_is_completed(game):
    session = session_of(Battle.load(game("")))
    assert [it.text for it in Completer(session).offers(place_of(session, "advise o"))] == ["ogre"]
