"""The bearer of a condition gets as many turns under it as were given."""

import pytest
from fighting import deploy, run, value

HERO = "kind: character, hp: 9"
SQUAD = "count: 1, toughness: 4, save: 4"
# A piece; what opens round 1; what uses up its turn; and what then leads to its next.
GAMES = {
    "skirmish": (HERO, ["next rolled 2 1"], ["shoot a b rolled 1"], ["next rolled 2 1"]),
    "mobs": ("hp_each: 9, ac: 9", [], ["pass a"], ["next"]),
    "book-of-war": ("count: 1, armour: 4", [], ["end_turn"], ["end_turn"]),
    "buckets": (SQUAD, [], ["next"] * 3, ["next"] * 7),
}
HEX = """condition hexed
referee action hex(target: piece, n: number):
    give hexed to target for n rounds"""


@pytest.mark.parametrize("give", ["give hexed to a for {} rounds", "hex a {}"])
@pytest.mark.parametrize("has_acted", [False, True])
@pytest.mark.parametrize("rounds", [1, 2])
@pytest.mark.parametrize("game", GAMES)
def test_turns_under_a_condition(game, rounds, has_acted, give):
    piece, opening, turn, onward = GAMES[game]
    battle = deploy(game, {"a": piece}, {"b": piece}, house_rule=HEX)
    for command in [*opening, *(turn * has_acted), give.format(rounds), *(onward * has_acted)]:
        run(battle, command)
    under = []
    for _ in range(3):
        under.append(value(battle, "a has hexed"))
        for command in turn + onward:
            run(battle, command)
    assert under == [True] * rounds + [False] * (3 - rounds)


def test_deployment_takes_none_of_a_conditions_time():
    battle = deploy("skirmish", {"a": f"{HERO}, conditions: [blessed for 1 round]"}, {"b": HERO})
    run(battle, "give cover to b for 1 round")
    run(battle, "next rolled 1 1")
    assert set(battle.state()["conditions"]) == {"a", "b"}
    run(battle, "next rolled 1 1")
    assert not battle.state()["conditions"]


@pytest.mark.parametrize(
    ("before", "actions"),
    [
        ([], [2, 2, 2, 1]),
        (["next rolled 1 1"], [2, 2, 1, 1]),
        (["next rolled 1 1", "shoot a b rolled 1"], [0, 2, 2, 1]),
    ],
)
def test_more_actions_for_two_rounds_are_had_in_two_rounds(before, actions):
    battle, had = deploy("skirmish", {"a": HERO}, {"b": HERO}), []
    for command in [*before, "give quick to a for 2 rounds with actions +1"]:
        run(battle, command)
    for _ in actions:
        had.append(value(battle, "a.actions_left"))
        run(battle, "next rolled 1 1")
    assert had == actions
