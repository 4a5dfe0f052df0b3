"""Newcomers join a loose sequence's loop, but cannot keep a round from ending."""

from playing import played

GAME = """
kind battle:
    made: whole number = 0
kind unit:
    hp: number = 1
action wait(u: unit): u.hp += 1
loose sequence:
    for u in all unit:
        breeding:
            battle.made += 1
            let heir = create unit(side: u.side) as "heir {battle.made}"
            discard u
        acting: u may wait
outcome:
    if turn.round > 2: draw
"""


def test_each_turn_brings_another(write):
    write("g.rules", GAME)
    battle = played(scenario=write("g.yaml", "rules: g.rules\nsides: {red: {a: {}}}"))
    assert battle.simulate(1).draws == 1
    assert battle.run("auto to end").ok and battle.outcome == "draw"
