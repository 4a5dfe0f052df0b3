"""A table's index finds the row that reading the rows in turn would."""

from fractions import Fraction
from itertools import product

from playing import played

TABLE = """
    kind unit
    words ground: open, wood, hill
    table cover(ground, range) -> save:
        open, 2 or less      -> 1
        open, 2.5-4          -> 2
        wood, otherwise      -> 3
        otherwise, 4+        -> 4
        otherwise, otherwise -> 5
"""


def by_reading(ground, distance):
    if ground == "open" and (distance <= 2 or 2.5 <= distance <= 4):
        return 1 if distance <= 2 else 2
    if ground == "wood":
        return 3
    return 4 if distance >= 4 else 5


def test_the_row_with_the_fewest_otherwises_wins_and_then_the_first(write):
    write("game.rules", TABLE)
    battle = played(scenario=write("game.yaml", "rules: game.rules\nsides: {red: {a: {}}}"))
    for ground, quarters in product(("open", "wood", "hill"), range(-1, 20)):
        said = battle.run(f"eval cover({ground}, {quarters}/4)").said
        assert said == [str(by_reading(ground, Fraction(quarters, 4)))]
