"""Savage battles, against values worked out from its rules."""

from collections import Counter
from fractions import Fraction
from functools import cache

import pytest
from fighting import deploy, exactly, is_near, run, value

from pennon.interpreter import Battle


@cache
def trait(sides):
    """The better of a trait die and a wild die, each of which aces at most 20 times."""

    def acing(sides):
        return {
            sides * aces + face: Fraction(1, sides ** (aces + 1))
            for aces in range(21)
            for face in range(1, sides + (aces == 20))
        }

    best = Counter()
    for main, p in acing(sides).items():
        for wild, q in acing(6).items():
            best[max(main, wild)] += p * q
    return best


@cache
def losses(lead):
    """The chance of each (legion's, militia's) loss of tokens."""
    found = Counter()
    for legion, p in trait(6).items():
        for militia, q in trait(10).items():
            margin = legion + lead - militia
            lost = (1, 1) if margin == 0 else (0, 2) if abs(margin) >= 4 else (1, 2)
            found[lost if margin >= 0 else lost[::-1]] += float(p) * float(q)
    return found


def holding(tokens, lost, sides, bonus, bennies):
    """The chance that an army fights on, by the bennies that it has left."""
    if not lost or tokens <= 0:
        return {} if lost else {bennies: 1}
    passes = float(sum(p for it, p in trait(sides).items() if it > 1 and it + bonus >= 4))
    again = 1 - passes - float(trait(sides)[1])
    return {bennies - spent: passes * again**spent for spent in range(bennies + 1)}


@cache
def winners(legion, militia, bennies):
    empire = rebels = 0
    for (x, y), p in losses(legion - militia).items():
        ours = sum(holding(legion - x, x, 6, legion - x - 10, 0).values())
        theirs = holding(militia - y, y, 8, militia - y - 7 + 2, bennies)
        empire += p * ours * (1 - sum(theirs.values()))
        rebels += p * (1 - ours) * sum(theirs.values())
        for left, q in theirs.items() if ours else ():
            later = winners(legion - x, militia - y, left)
            empire, rebels = empire + p * ours * q * later[0], rebels + p * ours * q * later[1]
    return empire, rebels


@pytest.mark.parametrize(("needs", "chance"), [(4, Fraction(13, 16)), (8, Fraction(71, 288))])
def test_a_d8_and_a_wild_die(needs, chance):
    test = 'action test(a: army): a.edge = trait(a, a.spirit, "test")'
    armies = {"legion": "troops: 1"}, {"militia": "troops: 1, spirit: 1d8"}
    battle = deploy("savage-battles", *armies, house_rule=test)
    assert exactly(battle, "test militia", f"militia.edge >= {needs}")[True] == chance


def test_the_legion_wins_the_first_round_by_a_raise_a_third_of_the_time():
    assert losses(3)[0, 2] == pytest.approx(0.334039, abs=1e-6)
    odds = Battle.load("the-redoubt", seed=1).odds("clash", of="legion.tokens == 10")
    assert odds.exact
    assert float(odds.distribution[True]) == pytest.approx(losses(3)[0, 2], abs=1e-9)


def test_the_redoubt_usually_holds():
    empire, rebels = winners(10, 7, 2)
    assert (empire, rebels) == pytest.approx((0.280125, 0.650599), abs=1e-6)
    wins = Battle.load("the-redoubt").simulate(10_000, seed=1).wins
    assert is_near(wins["empire"], empire, 10_000) and is_near(wins["rebels"], rebels, 10_000)


def test_a_benny_on_battle_keeps_the_better_roll_unless_it_is_a_double_one():
    battle = Battle.load("the-redoubt")
    run(battle, "clash rolled 4 7 2 9 9 answered yes, no")  # 4 + 3 for tokens ties with 7.
    assert value(battle, "[legion.tokens, militia.tokens, militia.bennies]") == [9, 6, 1]
    battle.run("undo")
    run(battle, "clash rolled 4 7 1 9 answered yes")
    assert value(battle, "[legion.tokens, militia.tokens, militia.bennies]") == [10, 5, 1]


@pytest.mark.parametrize(("confirmation", "status"), [(1, "routed"), (2, "retreated")])
def test_a_commander_who_is_no_wild_card_confirms_a_critical_failure(confirmation, status):
    battle = deploy("savage-battles", {"a": "troops: 9"}, {"b": "troops: 9, wild_card: no"})
    result = run(battle, f"clash rolled 8 2 1 {confirmation}")
    assert [roll.dice for roll in result.rolls] == ["2d6", "1d6", "1d6", "1d6"]
    assert value(battle, "b.status") == status and battle.outcome == "red"


def test_no_benny_is_offered_after_a_double_one():
    battle = Battle.load("the-redoubt")
    run(battle, "clash rolled 2 1 1")
    assert value(battle, "militia.bennies") == 2 and value(battle, "militia.status") == "routed"


def test_a_third_army_is_refused():
    battle = deploy("savage-battles", {"a": "troops: 9"}, {"b": "troops: 9", "c": "troops: 9"})
    assert "two armies" in battle.run("clash").error
