"""What a rule means today, in odds and both engines; and what it meant in an old battle."""

from dataclasses import replace
from pathlib import Path

import pytest
from conformance.native import summary

from pennon.grammar.editions import Edition
from pennon.interpreter.analysis.simulation.engine import Batch, EngineName
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.battle.session.examples import run_examples
from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK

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


def test_an_old_battles_loop_tests_can_as_it_comes_to_each_piece(write):
    path = Path(__file__).parents[3] / "language" / "order_loop_picks_by_can_first.rules"
    stack = with_rules(DISK, (), [write("old.rules", path.read_text().replace("== 2", "== 1"))])
    program = check(tuple(replace(it, edition=Edition.RELEASE_1) for it in stack))
    assert [it.verdict for it in run_examples(program)] == ["passed"]


def test_a_formula_that_was_typed_in_an_old_battle_still_replays(write, pennon):
    write("game.rules", "kind band:\n    hp: number = 1\n")
    write("s.yaml", "rules: game.rules\nsides: {red: {ann: {}}}")
    line = "set ann.hp -= (roll 1d6 reroll 1)"
    assert pennon("play", "s.yaml", "--record", "a.battle", stdin=f"{line} rolled 4\n").status == 0
    idle = Path("a.battle").read_text().replace("reroll 1", "reroll 9")
    assert "never rerolls" in pennon("replay", write("new.battle", idle)).err
    run = pennon("replay", write("old.battle", idle.replace("battle 3", "battle 2", 1)))
    assert run.status == 0 and "hp 1 → -3" in run.out


@pytest.fixture
def odds(write, pennon):
    write("game.rules", GAME)
    write("s.yaml", "rules: game.rules\nsides: {red: {ann: {}}}")
    return lambda formula: pennon("odds", "s.yaml", "--of", formula)


def test_odds_find_dice_equal_in_any_order(odds):
    assert "yes  25" in odds("mixed(1d4) == 1").out


def test_odds_refuse_a_pool_with_a_modifier(odds):
    assert "and this is 3d6+1" in odds("hits(ann)").err


NATIVE = """
record blade:
    edge: dice
kind unit:
    n: whole number = 0
    few: dice = 3
    pool: dice = 3d6 + 1
    rack: list of dice = [1d8, 1d4 + 1d6]
    derived tired = n > 0
kind wall:
    derived n = 0
condition keen: n += 1
action go(u: unit):
    {}
outcome:
    if first(all unit).tired: draw
tactic:
    go(first(all unit))
"""


def on_both_engines(write, lines):
    """The values of `ann.n` after a round, and how many battles Python had to fight."""
    write("game.rules", NATIVE.format(lines.replace("; ", "\n    ")))
    write("s.yaml", "rules: game.rules\nsides: {red: {ann: {}, keep: {kind: wall}}}")
    position = replace(load_situation("s.yaml").position, rounds=1, of="ann.n")
    batch = Batch(position, 1, range(1, 5))
    native, refought = summary(batch, EngineName.NATIVE)
    assert native == summary(batch, EngineName.PYTHON)[0]
    return set(native[-2]), refought


@pytest.mark.parametrize(
    "lines",
    [
        "u.n = 1 if u.rack[2] == 1d6 + 1d4 and u.rack[2] != 1d6 + 1d4 + 1 else 2",
        "u.n = 1 if 1d6 + 1d4 in u.rack and 2d6 not in u.rack else 2",
        "u.n = 1 if [blade(edge: u.rack[2])] == [blade(edge: 1d6 + 1d4)] else 2",
        "remove 1d6 + 1d4 from u.rack; u.n = length(u.rack)",
    ],
)
def test_both_engines_find_dice_equal_in_any_order(write, lines):
    assert on_both_engines(write, lines) == ({1}, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("u.n = floor(roll u.pool counting 5 or more)", "and this is 3d6+1"),
        ("u.n = floor(roll u.few counting 5 or more)", "a pool needs dice"),
        ("give keen to first(all wall)", "cannot be given to a wall"),
    ],
)
@pytest.mark.parametrize("engine", ["native", "python"])
def test_both_engines_refuse_alike(write, pennon, line, cause, engine):
    write("game.rules", NATIVE.format(line))
    write("s.yaml", "rules: game.rules\nsides: {red: {ann: {}, keep: {kind: wall}}}")
    run = pennon("simulate", "s.yaml", "-n", 2, "--jobs", 1, "--engine", engine)
    assert run.status == 1 and cause in run.err.partition("error:")[2]
