"""Exact odds, held against the games' known values, icepool and plain enumeration."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pennon.interpreter import Battle
from pennon.interpreter.values.chances import weights_of
from pennon.interpreter.values.dice import Throw, make_dice, read_dice


@pytest.fixture
def odds(pennon):
    def distribution(scenario, command, question, *more):
        run = pennon("odds", scenario, command, "--of", question, "--json", *more)
        assert run.status == 0, run.err
        answer = json.loads(run.out)
        assert answer["exact"] is True
        return {value: Fraction(chance) for value, chance in answer["distribution"].items()}

    return distribution


def chances(throw):
    weights = weights_of(throw)
    return {value: Fraction(ways, sum(weights.values())) for value, ways in weights.items()}


def from_icepool(die):
    return {value: p for value, p in zip(die.outcomes(), die.probabilities(), strict=True) if p}


@st.composite
def throws(draw, most_dice, most_sides, exploding=False):
    count, sides = draw(st.integers(1, most_dice)), draw(st.integers(2, most_sides))
    keep = draw(st.none() | st.tuples(st.integers(0, count + 1), st.booleans()))
    scores = draw(st.none() | st.tuples(*[st.integers(-2, 3)] * sides))
    listed = not scores and not exploding and draw(st.booleans())
    return Throw(make_dice(count, sides), keep, exploding, scores, listed)


@given(throws(4, 6))
def test_any_roll_agrees_with_plain_enumeration(throw):
    ((count, sides),) = throw.dice.groups
    found = Counter()
    for faces in product(range(1, sides + 1), repeat=count):
        kept = sorted(faces, reverse=throw.keep[1])[: throw.keep[0]] if throw.keep else faces
        if throw.listed:
            found[tuple(sorted(kept, reverse=True))] += 1
        else:
            found[sum(throw.scores[face - 1] if throw.scores else face for face in kept)] += 1
    assert chances(throw) == {value: Fraction(n, sides**count) for value, n in found.items()}


@given(st.integers(1, 12), st.integers(2, 12), st.integers(1, 12), st.booleans())
def test_sums_pools_and_keeps_agree_with_icepool(count, sides, number, highest):
    dice, die = make_dice(count, sides), icepool.d(sides)
    assert chances(Throw(dice)) == from_icepool(count @ die)
    scores = tuple(int(face >= number) for face in range(1, sides + 1))
    assert chances(Throw(dice, scores=scores)) == from_icepool(count @ icepool.Die(scores))
    keep = min(number, count)
    kept = die.pool(count).highest(keep) if highest else die.pool(count).lowest(keep)
    assert chances(Throw(dice, (keep, highest))) == from_icepool(kept.sum())


@given(st.integers(1, 3), st.integers(2, 6))
def test_exploding_dice_agree_with_icepool(count, sides):
    die = icepool.d(sides).explode(depth=20)
    assert chances(Throw(make_dice(count, sides), exploding=True)) == from_icepool(count @ die)
    best = Throw(make_dice(count, sides), (1, True), exploding=True)
    assert chances(best) == from_icepool(die.highest(count))


def test_mixed_dice_agree_with_icepool():
    assert chances(Throw(read_dice("2d6+1d4"))) == from_icepool(2 @ icepool.d6 + icepool.d4)


@pytest.mark.parametrize(
    ("played", "command", "target", "dice", "dv", "percent"),
    [
        (2, "attack first magnus", "magnus", 12, 8, "14.26"),
        (3, "attack magnus first", "first", 16, 3, "96.29"),
        (7, "attack fourth magnus", "magnus", 9, 6, "16.03"),
    ],
)
def test_magnus_hit_chances(pennon, examples, played, command, target, dice, dv, percent):
    with Battle.load("magnus", record="so-far.battle") as battle:
        for line in (examples / "magnus.commands").read_text().splitlines()[:played]:
            assert battle.run(line).ok
    # With the damage given, the target loses a level exactly when it is hit.
    pool = dice @ icepool.Die([0] * 6 + [1] * 3 + [2])
    hit = (pool > dv).probability(True)
    assert f"{float(hit) * 100:.2f}" == percent
    question = f"{target}.levels < 7"
    run = pennon("odds", "so-far.battle", f"{command} rolled damage=1", "--of", question, "--json")
    assert Fraction(json.loads(run.out)["distribution"]["yes"]) == hit


def test_triggered_rolls_are_included(odds):
    # Spears hit on 12+. Any hit costs a member; 6 x 1d6 never reaches half. Morale is 7 + 2.
    broken = Fraction(9, 20) * Fraction(6, 36)
    found = odds("lord-baba", "attack spears thieves", "thieves.status")
    assert found == {"steady": 1 - broken, "broken": broken}


def test_values_are_written_as_decimals_or_fractions(odds):
    assert odds("lord-baba", "", "roll 1d2 / 3 + spears.hp") == {
        "677/6": Fraction(1, 2),
        "679/6": Fraction(1, 2),
    }
    assert odds("lord-baba", "damage spears 1", "spears.hp") == {"111.5": 1}


def test_dice_typed_as_an_argument_branch_too(odds):
    assert odds("lord-baba", "damage captain 1d3", "captain.hp") == dict.fromkeys(
        ("15", "16", "17"), Fraction(1, 3)
    )


def test_rolls_at_the_start_are_part_of_the_odds(odds, examples):
    found = odds(
        examples / "raid.yaml", "next", "battle.sky", "--rules", examples / "warlords.rules"
    )
    assert found == {"sun": Fraction(1, 2), "cloud": Fraction(1, 3), "rain": Fraction(1, 6)}


def test_a_summary_has_just_what_can_change(pennon):
    found = json.loads(pennon("odds", "lord-baba", "shoot dogs thieves", "--json").out)
    assert set(found["distributions"]) == {
        "dogs.actions_left", "thieves.hp", "thieves.alive", "thieves.status",
    }  # fmt: skip
    assert found["distributions"]["thieves.hp"]["140"] == "9/20"
    # 11 hits in 20, each for 4 x 2d4.
    assert "129.00 on average (-11.00)" in pennon("odds", "lord-baba", "shoot dogs thieves").out


def test_past_the_path_limit_it_samples_and_says_so(pennon):
    question = "first(faces 30d20) == 20"
    answer = json.loads(pennon("odds", "lord-baba", "--of", question, "--json").out)
    assert answer["exact"] is False and answer["samples"] >= 1000
    assert float(Fraction(answer["distribution"]["yes"])) == pytest.approx(1 - 0.95**30, abs=0.02)


def test_a_refused_command_has_no_odds(pennon):
    run = pennon("odds", "lord-baba", "attack spears swords")
    assert run.status == 1 and "not an enemy" in run.err


def test_looking_leaves_the_battle_and_its_dice_alone(pennon):
    def ending(commands):
        last = pennon("play", "--seed", 4, "--json", stdin=commands).out.splitlines()[-1]
        return json.loads(last)

    looks = "odds attack dogs thieves\nsimulate 5\neval roll 3d6\n"
    assert ending(looks + "attack dogs thieves") == ending("attack dogs thieves")
