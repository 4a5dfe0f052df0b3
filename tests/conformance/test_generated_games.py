"""Some generated games, and games written by hand for what the generator seldom reaches."""

from collections import Counter

import pytest
from conformance.agreements import check_game, simulation_matches_the_table
from conformance.generator import Game, generate
from conformance.seeds import first_seed_of_commit

from pennon.interpreter import Battle

GAMES_A_TEST = 4


@pytest.mark.parametrize("first", range(0, 12, GAMES_A_TEST))
def test_generated_games_mean_the_same_however_they_are_run(first, tmp_path):
    seen = Counter()
    for seed in range(first, first + GAMES_A_TEST):
        seen += check_game(generate(seed), tmp_path / str(seed))
    # Games in which nothing happened would agree too.
    assert seen["games whose battles last, and differ"] >= 2
    assert seen["battles alike on both engines"] >= 50  # Of 100.
    assert seen["odds with several results"] >= 3
    assert seen["commands undone and redone"] >= 20


def test_games_with_a_sequence_do_too(tmp_path):
    seen = Counter()
    for seed in range(GAMES_A_TEST):
        seen += check_game(generate(seed, with_sequence=True), tmp_path / str(seed))
    assert seen["battles alike on both engines"] >= 40  # Of 100.
    assert seen["moves listed and accepted"] >= 50
    assert seen["moves unlisted and refused"] >= 50


def test_games_on_each_sort_of_board_do_too(tmp_path):
    seen = Counter()
    for seed in range(5):
        game = generate(seed, with_board=True)
        assert "reach" in game.files["game.rules"]
        seen += check_game(game, tmp_path / str(seed))
    assert seen["battles alike on both engines"] >= 60  # Of 125.
    assert seen["commands undone and redone"] >= 20


@pytest.mark.parametrize("number", range(12))
def test_the_games_of_this_commit_do_too(number, tmp_path):
    seed = first_seed_of_commit() + number
    sequence, board = number % 3 == 0, number % 4 == 0
    options = " --sequences" * sequence + " --boards" * board
    print(f"To see it again: python -m conformance --first {seed} --games 1{options}")
    assert check_game(generate(seed, sequence, board), tmp_path)["games"] == 1


def test_a_seed_always_gives_the_same_game():
    assert generate(5) == generate(5) != generate(6)


ASKING = """
kind battle:
    round: whole number = 0
kind unit:
    ready: yes or no
action next_round:
    battle.round += 1
action go(u: unit):
    u.ready = no
constraint able on go:
    require u.ready else "{u} is not ready."
outcome:
    if battle.round == 2: draw
tactic:
    next_round()
    let a = first(all unit)
    let b = last(all unit)
"""


@pytest.mark.parametrize(
    "lines",
    [
        ["if can go(a): go(b)"],
        ["if can go(first(all unit)): go(last(all unit))"],
        ["if can go(a) or can go(b): go(b)"],
        ["if not can go(b): go(b)"],
        ["for u in all unit where can go(a): go(b)"],
        ["if can go(a):", "    go(a)", "    go(a)"],
        ["if can go(a):", "    a = b", "    go(a)"],
        ["for u in [a, a] where can go(u): go(u)"],
    ],
    ids=" ".join,
)
def test_asking_can_of_one_call_does_not_excuse_another(lines, tmp_path):
    files = {
        "game.rules": ASKING + "".join(f"    {line}\n" for line in lines),
        "scenario.yaml": "rules: game.rules\nsides: {x: {ann: {ready: yes}, bob: {ready: no}}}",
    }
    game = Game(1, files, actions=[], commands=[])
    scenario = game.write(tmp_path)
    assert "is not ready." in Battle.load(scenario).run("auto").error
    assert not simulation_matches_the_table(game, scenario)["battles that end"]
