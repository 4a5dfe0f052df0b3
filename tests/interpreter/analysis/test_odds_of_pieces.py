"""Odds where pieces come and go or share a name, where a rule fails, and where they are sampled."""

import json
import re
from fractions import Fraction

import pytest

from pennon.interpreter.api.studies import study
from pennon.interpreter.api.studies.odds import odds_result

UNIT = "kind unit:\n    hp: number = 3\n    show hp\n"
HIT = UNIT + "action hit(b: unit):\n    b.hp -= roll 1d6\n    if b.hp <= 0:\n        discard b\n"
CALL = UNIT + (
    "action call():\n    if roll 1d20 == 20:\n"
    '        create unit(side: "red", hp: roll 1d2) as "Wolf"\n'
)


@pytest.fixture
def game(write):
    def write_game(rules, sides="{red: {A: {}}, blue: {B: {}, Bob: {}}}"):
        write("game.rules", rules)
        return write("game.yaml", f"rules: game.rules\nsides: {sides}")

    return write_game


@pytest.fixture
def odds(pennon):
    def answer(*arguments):
        run = pennon("odds", *arguments, "--json")
        assert run.status == 0, run.err
        return json.loads(run.out)

    return answer


def test_a_discarded_piece_is_gone(odds, game):
    expected = {"1": "1/6", "2": "1/6", "gone": "2/3"}
    assert odds(game(HIT), "hit B")["distributions"]["B.hp"] == expected
    assert odds(game(HIT), "hit B", "--of", "B.hp")["distribution"] == expected
    assert odds(game(HIT), "remove A")["distributions"]["A.hp"] == {"gone": "1/1"}


def test_an_average_leaves_out_the_times_that_it_is_gone(pennon, game):
    assert "1.50 on average if it is there" in pennon("odds", game(HIT), "hit B").out


def test_a_word_of_the_rules_is_not_taken_for_gone(odds, game):
    rules = """
        kind unit:
            wits: one of sharp, gone = sharp
        action daze(b: unit):
            b.wits = gone
            if roll 1d4 == 1:
                discard b
    """
    assert odds(game(rules), "daze B")["distributions"]["B.wits"] == {
        "gone": "3/4",
        "(gone)": "1/4",
    }


def test_a_piece_that_may_arrive_is_otherwise_absent(odds, game):
    expected = {"1": "1/40", "2": "1/40", "absent": "19/20"}
    assert odds(game(CALL), "call")["distributions"]["Wolf.hp"] == expected
    assert odds(game(CALL), "call", "--of", "Wolf.hp")["distribution"] == expected


def test_a_newcomer_is_not_taken_for_a_piece_whose_name_starts_alike(odds, game):
    scenario = game(CALL, "{red: {Wolfgang: {}}}")
    assert odds(scenario, "call", "--of", "Wolf.hp")["distribution"]["absent"] == "19/20"
    assert odds(scenario, "call", "--of", "Wolfg.hp")["distribution"] == {"3": "1/1"}


def test_a_piece_that_never_arrives_is_an_error(pennon, game):
    run = pennon("odds", game(CALL), "call", "--of", "Bear.hp")
    assert run.status == 1 and "`Bear`" in run.err


def test_a_piece_that_only_some_openings_make_has_not_left(odds, pennon, game):
    rules = (
        HIT
        + 'trigger help at start:\n    if roll 1d4 <= 3:\n        create unit(side: "red") as "R"'
    )
    assert odds(game(rules), "hit B")["distributions"]["R.hp"] == {"3": "3/4", "absent": "1/4"}
    assert "R.hp: now" not in pennon("odds", game(rules), "hit B").out


MORALE = """
    kind battle:
        morale: number = 20
    kind side:
        morale: number = 10
    kind unit:
        morale: number = 7
        outcome: number = 0
    action scare(b: unit):
        b.morale -= roll 1d2
    action panic(b: unit):
        b.morale -= 1
        b.side.morale -= 1
        battle.morale -= 1
"""


def test_a_piece_is_not_confused_with_its_side(odds, game):
    scenario = game(MORALE, "{orcs: {orcs: {}}, blue: {B: {}}}")
    assert odds(scenario, "scare orcs")["distributions"] == {
        "orcs.morale": {"5": "1/2", "6": "1/2"}
    }
    assert odds(scenario, "panic orcs")["distributions"] == {
        "battle.morale": {"19": "1/1"},
        "side orcs.morale": {"9": "1/1"},
        "orcs.morale": {"6": "1/1"},
    }


def test_nor_with_the_battle_nor_with_the_title_that_tells_them_apart(odds, game):
    scenario = game(MORALE, "{battle: {battle: {}}, blue: {side battle: {}}}")
    assert odds(scenario, "panic battle")["distributions"] == {
        "the battle.morale": {"19": "1/1"},
        "side side battle.morale": {"9": "1/1"},
        "battle.morale": {"6": "1/1"},
    }


@pytest.mark.parametrize(
    "rules",
    [
        "define part(n: number) = 6 / n\naction hit(b: unit):\n    b.hp -= part(roll 1d6 - 3)",
        "action hit(b: unit):\n    b.hp -= roll 1d6\ntrigger moan after hit:\n    b.hp = 1 / b.hp",
        "action hit(b: unit):\n    b.hp -= roll 1d6\noutcome:\n"
        "    if 1 / first([u for u in all unit by u.hp]).hp > 9:\n        victory first(all side)",
    ],
)
@pytest.mark.parametrize("question", [(), ("--of", "A.hp")])
def test_a_rule_that_fails_on_one_path_reads_as_at_the_table(pennon, game, rules, question):
    scenario = game(UNIT + rules)
    table = pennon("play", scenario, stdin="hit B rolled 3\n")
    run = pennon("odds", scenario, "hit B", *question)
    assert run.status == 1 and "divides by zero" in run.err and "game.rules:" in run.err
    assert run.err in table.err


def test_exact_odds_have_a_budget_of_work(odds, game):
    rules = UNIT + (
        "action hit(b: unit):\n    let n = roll 1d300 + roll 1d300\n"
        "    for i in 1..50000:\n        b.hp = i + n"
    )
    answer = odds(game(rules), "hit B", "--of", "B.hp > 50000")
    assert not answer["exact"] and answer["samples"] < 1000
    assert answer["distribution"] == {"yes": "1/1"}


def test_the_work_of_reading_fields_counts_too(odds, game):
    rules = """
        kind unit:
            hp: number = 3
            derived slow = sum([i * hp for i in 1..30000])
            show hp, slow
        action hit(b: unit):
            b.hp = roll 1d9000
    """
    answer = odds(game(rules, "{x: {B: {}}}"), "hit B")
    assert not answer["exact"] and answer["samples"] < 1000


# Only 1 roll in 10^16 wounds, and there are too many lists of faces to try them all.
FLUKE = UNIT + "action hit(b: unit):\n    b.hp = 0 if last(faces 8d100) == 100 else 1"


def test_a_sample_has_a_margin(odds, game):
    # 1.96 x the square root of 1/4 / 20,000.
    assert odds(game(FLUKE), "hit B")["margin"] == pytest.approx(0.00693, abs=1e-5)


@pytest.mark.parametrize(("hp", "question"), [(3, ()), (3, ("--of", "B.hp")), (1, ())])
def test_a_sample_is_never_certain(pennon, game, hp, question):
    shown = pennon("odds", game(FLUKE, f"{{x: {{B: {{hp: {hp}}}}}}}"), "hit B", *question).out
    assert "within 0.7 points" in shown
    assert not re.search(r"certain|100\.00%|changes nothing", shown)


def rows(run):
    return dict(re.findall(r"(?m)^ +(\S.*?)  +(\S+%)", run.out))


def test_the_unlikely_tail_is_lumped_and_not_the_likely_values(pennon):
    found = rows(pennon("odds", "lord-baba", "--of", "roll 10d6 exploding counting 4 or more"))
    # No success is (1/2)^10. One is 10 x (1/2)^9 x (2/6 + 1/6 x 1/2).
    assert (found["0"], found["1"]) == ("0.10%", "0.81%")
    assert list(found) == [*map(str, range(18)), "18 or more"]


def test_a_likely_value_keeps_its_row_among_ranges(pennon, game):
    rules = UNIT + "action hit(b: unit):\n    if roll 1d2 == 1:\n        b.hp -= roll 1d100"
    found = rows(pennon("odds", game(rules), "hit B"))
    assert found["3"] == "50.00%" and found["-97 to -89"] == "4.50%"


def test_a_chance_of_refusal_is_in_the_json(odds, game):
    rules = UNIT + (
        "action fall(b: unit):\n    require b.hp > 0\n"
        "action hit(b: unit):\n    b.hp -= roll 1d4\n    fall(b)"
    )
    answer = odds(game(rules), "hit B", "--of", "B.hp")
    assert answer["refused"] == "1/2"
    assert answer["distribution"] == {"1": "1/4", "2": "1/4", "3": "1/2"}


def test_the_public_result_has_exact_values(game):
    result = odds_result(study.load_situation(game(HIT)), "hit B", "B.hp / 2")
    sixth = Fraction(1, 6)
    assert result.exact and result.distribution == {
        Fraction(1, 2): sixth,
        1: sixth,
        "gone": 4 * sixth,
    }
