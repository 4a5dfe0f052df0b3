"""Where a tactic plays a loose sequence, a `prefer` line takes the place of its commands."""

import json
from fractions import Fraction
from textwrap import dedent

import pytest
from sequences import after, game

from pennon.interpreter import Battle, PennonError

TACTIC = """
    loose sequence:
        for s in all side:
            acting: s may strike, rest once each
    tactic:
        for f in all fighter where f.hp > 0: rest(f)
"""
SMITE = """
    action smite(a: fighter, b: fighter):
        require a.side != b.side
        if roll 1d4 == 4: discard b
    extend sequence:
        extend acting: smite
    prefer smite where a.speed == 3
"""


def hp(battle):
    return [it["hp"] for it in battle.state()["pieces"].values()]


def test_a_line_is_played_for_each_piece_that_it_fits():
    battle = game(TACTIC, "prefer strike where a.speed > 6 by b.speed")
    after(battle, "auto")
    assert hp(battle) == [5, 4, 5, 4]  # Ann strikes Dan, and Cat strikes Bob.


def test_the_first_line_with_a_move_wins():
    battle = game(TACTIC, "prefer rest where a.speed != 9\nprefer strike")
    after(battle, "auto")
    assert hp(battle) == [5, 5, 4, 5]


def test_a_line_that_no_command_of_the_tactics_could_reach_is_refused():
    extra = "extend sequence:\n    cheering: battle may shout\nprefer shout"
    with pytest.raises(PennonError, match="no piece a move that `shout` could replace"):
        game(TACTIC, extra)


def test_odds_and_both_engines_play_the_same_moves(pennon):
    battle = game(TACTIC, SMITE, sides="{red: {ann: {}}, blue: {dan: {speed: 3}}}")
    odds = battle.odds("auto", "length(all fighter)").distribution
    assert odds == {1: Fraction(1, 4), 2: Fraction(3, 4)}
    command = "simulate", "g.yaml", "-n", 400, "--seed", 3, "--json", "--engine"
    native, python = (json.loads(pennon(*command, it).out) for it in ("native", "python"))
    assert native["engine"] == "native" and not native["refought"]
    assert native["rounds"] == python["rounds"]
    assert native["rounds"]["mean"] == pytest.approx(4, abs=0.6)


def test_a_house_rule_gives_the_computer_a_new_action_in_skirmish(write):
    rule = """
        ruleset "Oil":
            extends "skirmish"
        action pour(actor: unit, target: unit):
            actor.actions_left -= 1
            hurt(target, 1)
        extend constraint able_to_act on pour
        extend constraint enemy_in_reach on pour
        extend sequence:
            extend acting: pour
        prefer pour by -target.hp
    """
    write("oil.rules", dedent(rule))
    foes = "{y: {count: 1, hp_each: 5}, z: {count: 1, hp_each: 8}}"
    sides = f"{{a: {{x: {{count: 2, hp_each: 9}}}}, b: {foes}}}"
    write("oil.yaml", f"rules: oil.rules\nsides: {sides}")
    battle = Battle.load("oil.yaml", seed=1)
    after(battle, "auto")
    assert hp(battle) == [16, 5, 7]
