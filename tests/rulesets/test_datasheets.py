"""Buckets of dice: one attack with each sort of weapon, against chances worked out by hand."""

from fractions import Fraction as F

import pytest
from playing import piece, played

SIDES = """
rules: buckets
battle: {phase: shooting}
sides:
  red:
    gun: {count: 1, toughness: 4, save: 4+,
          weapons: [{name: g, range: 24", skill: 4+, strength: 4, WEAPON}]}
  blue:
    foe: {count: 1, toughness: 4, save: 5+, position: 9, UNIT}
"""
HIT = WOUND = F(1, 2)
UNSAVED = F(2, 3)


@pytest.mark.parametrize(
    ("weapon", "unit", "chance"),
    [
        ("", "", HIT * WOUND * UNSAVED),
        ("reroll_hits: yes", "", F(3, 4) * WOUND * UNSAVED),
        ("reroll_wounds: ones", "", HIT * F(7, 12) * UNSAVED),
        ("reroll_wounds: failures", "", HIT * F(3, 4) * UNSAVED),
        ("wounds_on: 2+", "", HIT * F(5, 6) * UNSAVED),
        ("mortal: yes", "", HIT * WOUND),
        ("devastating: yes", "", HIT * (F(1, 6) + F(2, 6) * UNSAVED)),
        ("", "ignores: 5+", HIT * WOUND * UNSAVED * F(2, 3)),
    ],
)
def test_the_chance_of_a_kill(write, weapon, unit, chance):
    scenario = write("s.yaml", SIDES.replace("WEAPON", weapon).replace("UNIT", unit))
    assert (
        played(scenario=scenario).odds("shoot gun foe", of="foe.models").distribution[0] == chance
    )


def test_a_sheet_is_read_as_it_is_printed(write):
    write("t.csv", 'name,count,toughness,save,move\nPikemen,10,3,5+,"8"""')
    sides = "sides: {a: {p: {like: Pikemen}}}"
    pikes = piece(played(scenario=write("s.yaml", f"rules: buckets\ninclude: t.csv\n{sides}")), "p")
    assert (pikes["save"], pikes["move"]) == (5, 8)
