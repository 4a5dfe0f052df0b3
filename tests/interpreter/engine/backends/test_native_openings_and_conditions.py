"""What the native engine does as a battle opens, and as the most awkward conditions end."""

from dataclasses import replace

import pytest
from conformance.native import ALIKE, engines_agree, summary

from pennon.interpreter import PennonError
from pennon.interpreter.analysis.simulation.engine import Batch, EngineName
from pennon.interpreter.api.studies.simulation import simulate
from pennon.interpreter.api.studies.study import RunOptions, load_situation

GAME = """
record rune:
    power: whole number = roll 1d6
record sword:
    mark: rune
kind unit:
    n: whole number = 3
    swords: list of sword = []
    require n >= 0
condition aided: n += 5
condition doubled: n *= 2
condition halved: n /= 2
condition fixed: n = 1
condition raised: n = max(n, 6)
condition tired: n -= 7
action go(u: unit):
    {lines}
outcome:
    if first(all unit).n > 100: draw
tactic:
    go(first(all unit))
"""
BATTLES = range(1, 41)


@pytest.fixture
def fight(write):
    """Gives the values that `ann.n` takes after one round, and how many battles Python fought."""

    def run(lines, ann=""):
        write("game.rules", GAME.format(lines="\n    ".join(lines.split("; "))))
        write("game.yaml", f"rules: game.rules\nsides: {{red: {{ann: {{{ann}}}}}}}")
        position = replace(load_situation("game.yaml").position, rounds=1, of="ann.n")
        batch = Batch(position, 1, BATTLES, with_pieces=True)
        native, refought = summary(batch, EngineName.NATIVE)
        assert native == summary(batch, EngineName.PYTHON)[0]
        *_, values, _ = native
        return set(values), refought

    return run


@pytest.mark.parametrize(
    ("lines", "n"),
    [
        ("give aided to u; give doubled to u; take aided from u", 3 * 2),
        ("give aided to u; give doubled to u; take aided from u; u.n += 1; take doubled from u", 4),
        ("give doubled to u; give fixed to u; take doubled from u; take fixed from u", 3),
        # Half of 3 is rounded down.
        ("give aided to u; give halved to u; u.n += 4; take aided from u", 1 + 4),
        ("give aided to u; give doubled to u; u.n -= 4; take aided from u", 3 * 2 - 4),
        ("give aided to u; give raised to u; take aided from u", 6),
        # It cannot be -3.
        ("give aided to u; u.n -= 6; take aided from u", 0),
    ],
)
def test_a_condition_that_ends_under_another_or_against_a_requirement(fight, lines, n):
    assert fight(lines) == ({n}, 0)


def test_an_undoing_that_has_to_wait_is_made_once_it_can_be(fight):
    lines = "give aided to u; give tired to u; take aided from u; take tired from u"
    assert fight(lines) == ({3}, 0)


def test_the_engines_agree_however_conditions_come_and_go(write):
    changes = ["m += 4", "m = m * m / 4", "m /= 3", "m = max(m, 3)", "d = 2d6", "d += 1d4"]
    conditions = [f"condition c{n}: {change}" for n, change in enumerate(changes)]
    turns = [
        f"    if roll 1d3 == 1: give c{n} to u for roll 1d3 rounds\n"
        f"    if roll 1d6 == 1: take c{n} from u\n"
        "    if roll 1d6 == 1: u.m = max(0, u.m - (roll 1d9) / 2)"
        for n in range(len(changes))
    ]
    lines = [
        "clock round, rounds = battle.round\nkind battle:\n    round: whole number = 1",
        "kind unit:\n    m: number = 2.5\n    d: dice = 1d6\n    require m >= 0",
        *conditions,
        "action go(u: unit):\n    battle.round += 1",
        *turns,
        "outcome:\n    if battle.round > 9: draw\ntactic:\n    go(first(all unit))",
    ]
    write("game.rules", "\n".join(lines))
    write("game.yaml", "rules: game.rules\nsides: {red: {ann: {}}}")
    position = replace(load_situation("game.yaml").position, rounds=4)
    assert engines_agree(position, 1, range(1, 301)) == {ALIKE: 300}


def test_a_made_up_condition_needs_no_clock(fight):
    assert fight("u.n += 1", 'conditions: ["cover with n *2"]') == ({7}, 0)


@pytest.mark.parametrize(("gifts", "n"), [("[]", 3), ('["cover for 2 rounds with n +4"]', 7)])
def test_a_made_up_condition_ends_under_rules_that_have_none(write, gifts, n):
    rules = """
clock round, rounds = battle.round
kind battle:
    round: whole number = 0
kind unit:
    n: whole number = 3
    total: whole number = 0
action go(u: unit):
    u.total += u.n
    battle.round += 1
outcome:
    if battle.round == 3: draw
tactic:
    go(first(all unit))
"""
    write("game.rules", rules)
    write("game.yaml", f"rules: game.rules\nsides: {{red: {{ann: {{conditions: {gifts}}}}}}}")
    position = replace(load_situation("game.yaml").position, of="ann.total")
    (*_, values, _), refought = summary(Batch(position, 1, BATTLES), EngineName.NATIVE)
    assert (set(values), refought) == ({n + n + 3}, 0)


def test_a_record_within_a_record_rolls_its_defaults_in_each_battle(fight):
    values, _ = fight("u.n = u.swords[1].mark.power", "swords: [{mark: {}}]")
    assert values == {1, 2, 3, 4, 5, 6}


def test_dice_in_a_scenario_cannot_put_a_fraction_in_a_whole_number(write):
    write("game.rules", GAME.format(lines="say u"))
    write("game.yaml", "rules: game.rules\nsides: {red: {ann: {n: 1d4+0.5}}}")
    with pytest.raises(PennonError, match="the `n` of ann must be a whole number"):
        simulate(load_situation("game.yaml"), 10, RunOptions(1, engine=EngineName.NATIVE))
