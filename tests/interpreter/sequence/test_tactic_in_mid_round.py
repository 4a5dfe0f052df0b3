"""A game with only a tactic, whose round opens with `next`, is asked about in mid-round."""

import pytest
from playing import played

GAME = """
kind battle:
    round: whole number = 0
kind unit:
    shots: whole number = 0
    acted: yes or no = no
action next():
    battle.round += 1
    for u in all unit: u.acted = no
action shoot(u: unit):
    require not u.acted
    u.acted = yes
    u.shots += 1
outcome:
    if battle.round == 2: victory first([u for u in all unit by -u.shots, u.name == "a"]).side
tactic:
    next()
    for u in all unit where can shoot(u): shoot(u)
"""
UNGUARDED = GAME.replace("    require not u.acted\n", "")


@pytest.fixture
def after(write):
    def play(*commands, rules=GAME):
        write("game.rules", rules)
        sides = "sides: {red: {a: {}}, blue: {b: {}}}"
        return played(*commands, scenario=write("game.yaml", f"rules: game.rules\n{sides}"))

    return play


def shots(battle):
    state = battle.state()
    return state["battle"]["round"], [it["shots"] for it in state["pieces"].values()]


def test_the_rest_of_the_round_is_played(after):
    """Blue wins a tie, so it loses only if its shot is thrown away."""
    battle = after("next", "shoot a")
    assert battle.simulate(5).wins == {"red": 0, "blue": 1}
    assert battle.odds("auto", of="b.shots + 10 * battle.round").distribution == {11: 1}
    assert after().odds("next; shoot a; auto", of="battle.round").distribution == {1: 1}
    assert battle.run("auto").ok and shots(battle) == (1, [1, 1])


def test_the_python_engine_plays_it_too(pennon, after):
    after().run("quit")
    pennon("play", "game.yaml", "--record", "b.battle", stdin="next\nshoot a")
    assert '"blue": 1' in pennon("simulate", "b.battle", "-n3", "--engine=python", "--json").out


@pytest.mark.parametrize("rules", [GAME, UNGUARDED])
def test_a_round_that_is_only_opened_is_played_and_one_that_is_over_is_not(after, rules):
    assert shots(after("next", "auto", rules=rules)) == (1, [1, 1])
    assert shots(after("next", "shoot b", "shoot a", "auto", rules=rules)) == (2, [1, 1])


def test_it_is_refused_where_a_piece_might_act_twice(after):
    battle = after("next", "shoot a", rules=UNGUARDED)
    for command in ("auto", "simulate", "advise b", "odds auto"):
        assert "half played" in battle.run(command).error
    assert battle.run("odds shoot b").ok
