"""The computer plays a sequence a decision at a time, alike at the table and in both engines."""

import json
from fractions import Fraction
from functools import cache

import pytest
from playing import EXAMPLES, played
from sequences import BY_SIDE, BY_SPEED, FIGHTERS, after, game, turn

from pennon.interpreter import Battle, PennonError
from pennon.interpreter.api.public import session_of
from pennon.interpreter.engine.runtime.turns import legal_moves

PIG = str(EXAMPLES / "pig.yaml")


def log(battle):
    return [it["command"] for it in battle.run("log").data["commands"]]


@cache
def banked(pot, goal):
    """The chance of each sum that a turn of Pig banks, if it stops at the goal."""
    if pot >= goal:
        return {pot: 1.0}
    chances = {0: 1 / 6}
    for face in range(2, 7):
        for total, chance in banked(pot + face, goal).items():
            chances[total] = chances.get(total, 0) + chance / 6
    return chances


@cache
def pig_win(mine, theirs):
    """For the one about to throw. Two blank turns in a row bring the position back."""

    def scoring(one, other):
        turn = banked(0, min(20, 100 - one))
        gains = ((one + total, chance) for total, chance in turn.items() if total)
        return turn[0], sum(p * (1 if now >= 100 else 1 - pig_win(other, now)) for now, p in gains)

    (my_blank, my_wins), (their_blank, their_wins) = scoring(mine, theirs), scoring(theirs, mine)
    return (my_wins + my_blank * (1 - their_blank - their_wins)) / (1 - my_blank * their_blank)


def test_pig_at_the_table():
    battle = played("throw rolled 6", "throw rolled 5", "done", scenario=PIG)
    assert turn(battle) == (1, "throwing", "bob") and battle.state()["sides"]["ann"]["score"] == 11
    assert after(battle, "throw rolled 4", "throw rolled 1") == (2, "throwing", "ann")
    assert battle.state()["sides"]["bob"]["score"] == 0


def test_pig_agrees_with_a_separate_calculation():
    assert played(scenario=PIG).simulate(40_000).wins["ann"] == pytest.approx(
        pig_win(0, 0), abs=0.008
    )


def test_a_question_in_mid_turn_keeps_the_pot():
    battle = played("set ann.score 95", "throw rolled 5", scenario=PIG)
    assert battle.simulate(200).wins["ann"] == 1


def test_exact_odds_of_the_rest_of_a_round():
    battle = played("done", "set bob.score 96", scenario=PIG)
    # A 4 or more wins. After a 2 or a 3, anything but a 1 does.
    odds = battle.odds("auto", "bob.score >= 100")
    assert odds.exact and odds.distribution[True] == Fraction(3, 6) + Fraction(2, 6) * Fraction(
        5, 6
    )


@pytest.mark.parametrize("rules", [BY_SIDE, BY_SPEED + "prefer strike where a.hp > 2 by b.hp"])
def test_the_engines_agree_and_the_native_one_needs_no_help(pennon, rules):
    game(rules)
    runs = [
        json.loads(
            pennon("simulate", "g.yaml", "-n", 200, "--seed", 3, "--json", "--engine", it).out
        )
        for it in ("native", "python")
    ]
    assert runs[0].pop("engine") == "native" and not runs[0].pop("refought")
    assert all(runs[1][key] == runs[0][key] for key in ("wins", "rounds", "pieces"))


def test_simulation_counts_real_rounds(pennon):
    game(BY_SPEED, "prefer rest\noutcome:\n    if turn.round > 3: draw", base=FIGHTERS)
    assert json.loads(pennon("simulate", "g.yaml", "-n", 10, "--json").out)["rounds"]["mean"] == 3


def test_auto_plays_to_the_end_of_the_round_and_a_side_only_its_own_part():
    battle = game(BY_SIDE, 'prefer strike by -b.speed\nprefer rest where a.name == "bob"')
    assert after(battle, "auto blue") == (1, "resting", "red")
    assert after(battle, "auto red") == (1, "resting", "blue")
    assert log(battle) == ["rest bob", "done", "strike ann cat", "strike bob cat"]
    assert after(battle, "done", "auto") == (2, "resting", "red")


def test_a_phase_with_no_preference_is_played_at_random_with_done_among_the_moves():
    once = "sequence:\n    striking: first(all side) may strike once each\n"
    battle = game(once, sides="{red: {ann: {}}, blue: {cat: {}, dan: {}}}")
    odds = battle.odds("auto", "[cat.hp, dan.hp]").distribution
    assert odds == dict.fromkeys([(4, 5), (5, 4), (5, 5)], Fraction(1, 3))


def test_a_tactic_can_play_a_sequence_from_any_point():
    tactic = """
        tactic:
            for a in all fighter:
                for b in all fighter by -b.speed:
                    if can strike(a, b): strike(a, b)
    """
    battle = game(BY_SIDE, tactic)
    assert after(battle, "done", "strike ann dan", "auto") == (2, "resting", "red")
    assert log(battle)[2:] == ["strike bob cat", "done", "strike cat ann", "strike dan ann"]
    assert battle.simulate(20).wins["red"] in (0, 1)


def test_an_open_parameter_stops_only_the_computer():
    battle = game(
        "action march(a: fighter, far: number): a.speed = far", BY_SPEED.replace("rest", "march")
    )
    assert "takes a move" in battle.run("done").error
    assert after(battle, "march ann 2.5") == (1, "acting", "cat")
    assert "cannot choose the `far` of `march`" in battle.run("auto").error
    with pytest.raises(PennonError, match="cannot choose the `far`"):
        battle.simulate(10)


def test_a_phase_that_goes_on_for_ever_is_stopped():
    endless = """
        action grow(a: fighter): a.speed += 1
        sequence:
            growing: first(all side) may grow
        prefer grow where a.speed > 0
    """
    with pytest.raises(PennonError, match="the round never ends, in phase `growing`"):
        game(endless).simulate(10)


LAST_TO_LEAVE = """
kind unit:
    hp: number = 1
action leave(u: unit):
    discard u
sequence:
    for u in all unit:
        going: u may leave
outcome:
    if length(all unit) == 1: draw
"""


def test_a_piece_that_ends_the_battle_by_leaving_it_has_no_more_moves(write):
    write("game.rules", LAST_TO_LEAVE)
    battle = Battle.load(write("game.yaml", "rules: game.rules\nsides: {a: {x: {}}, b: {y: {}}}"))
    assert battle.run("leave x").ok and battle.outcome == "draw"
    machine = session_of(battle).machine
    assert legal_moves(machine, machine.program.actions["leave"]) == []
