"""`keep` on mixed dice, against every way that the dice can fall."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from playing import played

from pennon.interpreter.values.chances import weights_of
from pennon.interpreter.values.dice import Throw, read_dice


def chances(weights):
    return {value: Fraction(ways, sum(weights.values())) for value, ways in weights.items()}


@pytest.mark.parametrize("highest", [True, False])
@pytest.mark.parametrize("keep", range(6))
def test_the_chances_are_those_of_plain_enumeration(keep, highest):
    falls = product(*(range(1, sides + 1) for sides in (4, 4, 6, 3)))
    counted = Counter(sum(sorted(faces, reverse=highest)[:keep]) for faces in falls)
    throw = Throw(read_dice("2d4+1d6+1d3"), (keep, highest))
    assert chances(weights_of(throw)) == chances(counted)


def test_the_better_of_two_exploding_dice():
    """Both are under 4 with chance 3/8 of 3/6."""
    found = chances(weights_of(Throw(read_dice("1d8+1d6"), (1, True), exploding=True)))
    assert sum(chance for value, chance in found.items() if value >= 4) == 1 - Fraction(9, 48)


def test_mixed_dice_are_kept_in_a_rule(write):
    rules = """
        kind unit:
            n: number = 0
        action go(u: unit):
            u.n = roll (1d8 + 1d6) keep highest 1
    """
    write("game.rules", rules)
    battle = played(scenario=write("game.yaml", "rules: game.rules\nsides: {red: {a: {}}}"))
    for called, kept in (("3+5", 5), ("8+6", 8), ("7", 7)):
        assert battle.run(f"go a rolled {called}").ok
        assert battle.state()["pieces"]["a"]["n"] == kept
    assert "1 to 8" in battle.run("go a rolled 9").error


@pytest.mark.parametrize(
    ("dice", "called", "meant"), [("1d10", "0", 10), ("2d10", "0+4", 10), ("1d100", "0", 100)]
)
def test_a_nought_on_a_real_die_is_explained(dice, called, meant):
    assert f"type {meant}" in played().run(f"damage dogs {dice} rolled {called}").error
