"""Exact odds of rolls within formulas, of an opening's idle dice, and of a refused tactic."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from pennon.interpreter import Battle, PennonError

RULES = """\
kind mob:
    n: number = 0
    speed: number = 2
    initiative: number = roll 1d20 + speed
    derived late = initiative < 8
define bump(m: mob) = m.n + roll 1d2
action grow(m: mob):
    m.n += roll 1d2
action short(m: mob):
    m.n = 1 if roll 1d3 == 1 and roll 1d3 > 1 or roll 1d3 == 3 else 10 * roll 1d3
action arms(m: mob):
    if m.n > 0:
        m.n = -1
    else if roll 1d3 == 1:
        m.n = 1
    else if roll 1d3 + roll 1d3 > 4:
        m.n = 2
    else:
        m.n = roll 1d3 * 10
action nest(m: mob):
    for i in 1..roll 1d2:
        grow(m)
        m.n = m.n * bump(m)
action many(m: mob):
    let dice = faces 8d6
    dice = [f for f in dice where f > 1] + faces (length([f for f in dice where f == 1]))d6
    m.n = roll (length([f for f in dice where f > 2]))d6 counting 5 or more
action oppose(m: mob):
    m.n = roll (1d6 + 1d8) exploding keep highest 1 - roll 3d4 keep lowest 2
action flee(m: mob):
    if roll 1d4 == 1:
        discard m
action hurry(m: mob):
    m.n = 1 if m.late else 0
tactic:
    for m in all mob:
        grow(m)
        rest(m)
action rest(m: mob):
    require m.n > 1 else "Not tired."
outcome:
    if all mob == []: draw
"""


@pytest.fixture
def scenario(tmp_path):
    def write(mobs, rules=RULES):
        (tmp_path / "g.rules").write_text(rules, encoding="utf-8")
        (tmp_path / "s.yaml").write_text(
            f"rules: g.rules\nsides: {{red: {mobs}}}", encoding="utf-8"
        )
        return str(tmp_path / "s.yaml")

    return write


def over_all_faces(sides, count, result):
    ways = Counter(result(*it) for it in product(range(1, sides + 1), repeat=count))
    return {value: Fraction(n, sides**count) for value, n in ways.items()}


def of_die(die):
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def short(a, b, c, d):
    return 1 if (a == 1 and b > 1) or c == 3 else 10 * d


def arms(a, b, c, d):
    return 1 if a == 1 else 2 if b + c > 4 else 10 * d


def nest(turns, *faces):
    n = 0
    for added, bumped in (faces[:2], faces[2:])[:turns]:
        n = (n + added) * (n + added + bumped)
    return n


def many():
    return of_die(8 @ icepool.d6.reroll([1], depth=1).map(lambda it: (it > 2) @ (icepool.d6 > 4)))


def oppose():
    best = icepool.highest(icepool.d6.explode(depth=20), icepool.d8.explode(depth=20))
    return of_die(best - icepool.d4.lowest(3, 2))


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("short", lambda: over_all_faces(3, 4, short)),
        ("arms", lambda: over_all_faces(3, 4, arms)),
        ("nest", lambda: over_all_faces(2, 5, nest)),
        ("many", many),
        ("oppose", oppose),
    ],
)
def test_a_roll_counts_wherever_it_stands(scenario, action, expected):
    odds = Battle.load(scenario("{a: {}}"), seed=1).odds(f"{action} a", "a.n")
    assert odds.exact
    assert odds.distribution == expected()


SIX = "{a: {speed: 5}, b: {}, c: {}, d: {}, e: {}, f: {}}"


def odds_of(pennon, *arguments):
    return json.loads(pennon("odds", *arguments, "--json").out)


def fractions(chances):
    return {value: Fraction(chance) for value, chance in chances.items()}


def test_opening_dice_that_nothing_reads_do_not_stop_odds_being_exact(pennon, scenario):
    odds = odds_of(pennon, scenario(SIX), "flee a")
    assert odds["exact"]
    stays = {str(face + 5): Fraction(3, 4) / 20 for face in range(1, 21)}
    assert fractions(odds["distributions"]["a.initiative"]) == stays | {"gone": Fraction(1, 4)}
    assert fractions(odds["distributions"]["f.initiative"]) == {
        str(face + 2): Fraction(1, 20) for face in range(1, 21)
    }
    one = odds_of(pennon, scenario(SIX), "grow a", "--of=a.n")
    assert (one["exact"], one["distribution"]) == (True, {"1": "1/2", "2": "1/2"})


@pytest.mark.parametrize(
    ("more", "command", "formula"),
    [
        ("", "hurry a", "a.n"),
        ("", "grow a", "1 if a.late else 0"),
        ("", "set a.n += 1 if a.late else 0", "a.n"),
        ("trigger t(m: mob) at start: m.n = 1 if m.late else 0", "flee b", "a.n"),
        ("trigger t after grow: m.n = 1 if m.late else 0", "grow a", "a.n"),
    ],
)
def test_opening_dice_that_something_reads_are_weighed(pennon, scenario, more, command, formula):
    path = scenario("{a: {}, b: {initiative: 1}}", f"{RULES}{more}\n")
    assert odds_of(pennon, path, command, "--of", formula)["distribution"] == {
        "0": "3/4",
        "1": "1/4",
    }


def test_a_refused_action_of_the_tactic_is_its_fault(scenario):
    battle = Battle.load(scenario("{a: {}}"), seed=1)
    with pytest.raises(PennonError, match=r"the tactic called `rest`, which .* refused") as odds:
        battle.odds("auto")
    with pytest.raises(PennonError) as simulated:
        battle.simulate(50, seed=1)
    assert str(odds.value) in str(simulated.value)
