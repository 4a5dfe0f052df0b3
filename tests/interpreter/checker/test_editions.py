"""What a rule means today, in odds; and what the same text meant in an old battle."""

from dataclasses import replace

import pytest
from pennon.grammar.editions import Edition
from pennon.interpreter.battle.examples import run_examples
from pennon.interpreter.checker.check import check
from pennon.interpreter.host.disk import DISK
from pennon.interpreter.sources.layers import with_rules

GAME = """
kind band:
    pool: dice = 3d6 + 1
    derived worth = 1
kind chief is band:
    replace derived worth = 10
define mixed(n: whole number) = 1 if (n)d4 + 1d6 == 1d6 + 1d4 else 0
define hits(b: band) = roll b.pool counting 5 or more
"""
OLD = """
extends "game.rules"
extend kind band:
    replace derived worth = 2 * usual()
define short = roll 2d6 scoring face - 1
example "as it was played":
    given c = chief(side: "red")
    expect mixed(1) == 0 and 1d4 + 1d6 not in [1d6 + 1d4] and c.worth == 10
    expect hits(c) == 2 + 1 and short == 7 - 1 rolled 2, 7
"""


def test_an_old_battles_text_keeps_its_meaning(write):
    write("game.rules", GAME)
    stack = with_rules(DISK, (), [write("old.rules", OLD)])
    program = check(tuple(replace(it, edition=Edition.RELEASE_1) for it in stack))
    assert [it.verdict for it in run_examples(program)] == ["passed"]


@pytest.fixture
def odds(write, pennon):
    write("game.rules", GAME)
    write("s.yaml", "rules: game.rules\nsides: {red: {ann: {}}}")
    return lambda formula: pennon("odds", "s.yaml", "--of", formula)


def test_odds_find_dice_equal_in_any_order(odds):
    assert "yes  25" in odds("mixed(1d4) == 1").out


def test_odds_refuse_a_pool_with_a_modifier(odds):
    assert "and this is 3d6+1" in odds("hits(ann)").err
