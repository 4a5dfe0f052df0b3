"""A round of every shipped tactic fits its allowance of work in a crowded battle."""

import pytest
from fighting import deploy, value

BAND = "count: 10, hp_each: 40"
ARMS = "weapons: [{name: gun, range: 24, skill: 3, strength: 4}]"
AXE = "multiattack: [{name: axe, damage: 1d6, type: slashing}]"
GAMES = {
    "skirmish/full": ([BAND, f"{BAND}, mounted: yes", "kind: character, hp: 90, spells: 1"], 1),
    "mobs": ([f"{BAND}, ac: 12, {AXE}"], 2),
    "buckets": ([f"count: 50, toughness: 4, save: 4, position: AT, {ARMS}"], 2),
    "book-of-war": (["count: 50, armour: 5, position: AT"], 2),
}


@pytest.mark.parametrize("game", GAMES)
def test_two_hundred_pieces_play_a_round(game):
    troops, round_ = GAMES[game]
    red, blue = (
        {f"{side}{n}x": troops[n % len(troops)].replace("AT", at) for n in range(100)}
        for side, at in (("red", "0"), ("blue", "20"))
    )
    battle = deploy(game, red, blue)
    result = battle.run("auto")
    assert result.ok, result.error
    assert value(battle, "battle.round") == round_
    assert battle.run("status").data["headline"].startswith(f"Round {round_}")
