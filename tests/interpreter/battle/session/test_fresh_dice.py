"""No roll shares its random number with another, and none is stuck on one."""

import pytest
from playing import played

from pennon.interpreter import Battle, replay

RULES = """
    kind man:
        hp: number = 50
        ac: number = 21
    action strike(b: man, bonus: number = 0):
        if roll 1d20 as "to hit" + bonus >= b.ac:
            b.hp -= roll 1d20 as "damage"
    action wait():
        say "Nothing stirs."
    tactic:
        if roll 1d6 >= 4:
            wait()
    """
SEEDS = range(12)


@pytest.fixture
def duel(write):
    write("duel.rules", RULES)
    return write("duel.yaml", "rules: duel.rules\nsides: {red: {a: {}}}")


def values(result):
    assert result.ok, result.error
    return [roll.value for roll in result.rolls]


def seldom_alike(pairs):
    """Two d20 match one time in twenty, and always if one number is behind both."""
    return sum(first == second for first, second in pairs) <= len(pairs) // 3


def after(scenario, seed, *commands):
    battle = Battle.load(scenario, seed=seed)
    return [values(battle.run(command)) for command in commands]


def test_a_roll_that_amend_adds_is_independent_of_the_one_it_keeps(duel):
    rolls = [after(duel, seed, "strike a", "amend 1 strike a 20") for seed in SEEDS]
    assert all(miss == hit[:1] for miss, hit in rolls)
    assert seldom_alike([hit for _, hit in rolls])


def test_a_command_that_amend_makes_roll_is_independent_of_later_ones(duel):
    assert seldom_alike([after(duel, s, "wait", "strike a", "amend 1 strike a")[2] for s in SEEDS])


def test_play_after_amend_does_not_repeat_a_kept_roll(duel):
    commands = "strike a", "strike a", "amend 1 wait", "strike a"
    rolls = [after(duel, seed, *commands) for seed in SEEDS]
    assert seldom_alike([(it[1][0], it[3][0]) for it in rolls])


def test_an_undone_amend_rolls_the_same_again(duel):
    rolls = after(duel, 1, "strike a", "amend 1 strike a 20", "undo", "amend 1 strike a 20")
    assert rolls[1] == rolls[3]


def test_a_roll_that_a_what_if_adds_is_independent_of_the_one_it_keeps(duel, write):
    write("bare.rules", 'extends "duel.rules"\nextend kind man:\n    replace ac: number = 0\n')
    pairs = []
    for seed in SEEDS:
        with Battle.load(duel, seed=seed, record=f"{seed}.battle") as battle:
            battle.run("strike a")
        replay(
            f"{seed}.battle", rules="bare.rules", on_command=lambda it, _: pairs.append(values(it))
        )
    assert len(pairs) == len(SEEDS) and seldom_alike(pairs)


def test_roll_is_fresh_in_each_sitting_of_a_battle(duel):
    def rolls(battle):
        with battle:
            return tuple(values(battle.run("roll 1d1000"))[0] for _ in range(4))

    first = rolls(played(scenario=duel, record="a.battle"))
    assert first == rolls(played(scenario=duel))
    assert len({first, rolls(Battle.resume("a.battle")), rolls(Battle.resume("a.battle"))}) == 3


def test_a_tactic_that_did_nothing_rolls_afresh(duel):
    battle = played(scenario=duel)
    assert 35 <= sum(bool(battle.run("auto").said) for _ in range(100)) <= 65
