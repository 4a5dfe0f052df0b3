"""`pennon balance`, on games of one roll, so that each chance can be read off the rules."""

import json

import pytest

from pennon.interpreter.api.studies.balance import Finding, balance
from pennon.interpreter.api.studies.study import RunOptions, load_situation

GAME = """
kind unit:
    men: whole number = 10
    skill: number = 1
    might: number = men * 2
    blade: dice = 1d6
    derived twice = men * 2
    require men >= 1 else "A unit needs men."
kind side:
    luck: number = 0
kind battle:
    fog: number = 0
    winner: optional side = none
outcome:
    if battle.winner != none:
        victory battle.winner
tactic:
    fight(first(all unit))
action fight(u: unit):
    battle.winner = u.side if roll 1d100 <= percent(u) else last(all side)
"""


@pytest.fixture
def game(write):
    """Red wins so many battles in a hundred."""

    def make(percent, ours="{}"):
        write("game.rules", f"{GAME}define percent(u: unit) = {percent}\n")
        return write(
            "game.yaml", f"rules: game.rules\nsides: {{red: {{A: {ours}}}, blue: {{B: {{}}}}}}"
        )

    return make


@pytest.fixture
def balanced(pennon, game):
    def run(percent, field="A.men", *options, ours="{}", as_json=True):
        json_option = ["--json"] if as_json else []
        done = pennon("balance", game(percent, ours), field, "--seed", 1, *json_option, *options)
        assert done.status == 0, done.err
        return json.loads(done.out) if as_json else " ".join(done.out.split())

    return run


def about(share):
    return pytest.approx(share, abs=0.015)


def test_it_finds_the_value_and_a_default_follows_it(balanced):
    found = balanced("u.might")
    assert (found["value"], found["wins"], found["finding"]) == (25, about(0.5), "met")
    assert found["interval"][0] < 0.5 < found["interval"][1]
    assert (found["field"], found["side"], found["target"]) == ("A.men", "red", 0.5)
    for point in found["curve"]:
        assert point["wins"] == pytest.approx(point["value"] / 50, abs=0.06)
    values = [point["value"] for point in found["curve"]]
    assert values == sorted(values) and found["refused"] == [0]


def test_a_given_field_that_play_never_changes_stays_as_it_is(balanced):
    assert balanced("u.might + u.men", ours="{might: 20}")["value"] == 30


def test_a_field_that_no_battle_reads_has_no_effect(balanced):
    found = balanced("u.might", "A.skill", ours="{might: 30}")
    assert (found["value"], found["wins"], found["finding"]) == (1, about(0.3), "no effect")


@pytest.mark.parametrize(
    ("percent", "field", "options", "value"),
    [
        ("u.might", "a.MEN", ["--to", "70%"], 35),
        ("u.might", "A.men", ["--side", "blue", "--to", "70"], 15),
        ("100 - u.men * 2", "A.men", [], 25),
        ("u.men * 25", "A.men", [], 2),
        ("80 + u.skill * 10", "A.skill", [], -3),
        ("u.skill * 20", "A.skill", [], 2.5),
        ("u.skill * 200", "A.skill", [], 0.25),
        ("u.side.luck * 5", "red.luck", [], 10),
        ("90 - battle.fog * 10", "battle.fog", ["--side", "red"], 4),
        ("max(0, u.men - 3000) * 10", "A.men", [], 3005),
    ],
)
def test_the_answer_is_what_the_rules_give(balanced, percent, field, options, value):
    found = balanced(percent, field, *options)
    assert (found["value"], found["finding"]) == (value, "met")


def test_a_number_given_as_dice_is_replaced(balanced):
    assert balanced("u.might", ours="{men: 3d6}")["value"] == 25


def test_a_gentle_slope_is_followed_closely(balanced):
    assert balanced("u.men / 40")["value"] == pytest.approx(2020, abs=60)


def test_a_step_gives_its_nearer_side(balanced):
    found = balanced("20 if u.men < 17 else 60")
    assert (found["value"], found["wins"], found["finding"]) == (17, about(0.6), "step")
    assert balanced("45 if u.men < 17 else 90")["value"] == 16
    assert "from 0.0% at 16 to 100.0% at 17" in balanced("0 if u.men < 17 else 100", as_json=False)


def test_a_step_in_any_number_goes_by_whole_ones(balanced):
    found = balanced("floor(u.skill) * 15", "A.skill")
    assert (found["value"], found["wins"], found["finding"]) == (3, about(0.45), "step")
    assert all(isinstance(point["value"], int) for point in found["curve"])


def test_a_curve_that_turns_back_gives_the_nearest_crossing_and_names_the_other(balanced):
    hill = "90 - 10 * abs(u.men - 12)"
    assert balanced(hill, ours="{men: 11}")["value"] == 8
    assert balanced(hill, ours="{men: 13}")["value"] == 16
    assert "also passes 50% between" in balanced(hill, ours="{men: 13}", as_json=False)


def test_a_true_crossing_is_preferred_to_a_nearer_step(balanced):
    found = balanced("0 if u.men < 9 else 130 - u.men * 5")
    assert (found["value"], found["finding"]) == (16, "met")


def test_a_narrow_peak_near_the_start_is_found(balanced):
    assert balanced("50 if u.men == 13 else 5")["value"] == 13


def test_a_target_out_of_reach_gives_the_nearest_and_says_so(balanced):
    found = balanced("min(30, u.men * 2)")
    assert (found["wins"], found["finding"]) == (about(0.3), "out of reach")
    assert found["value"] >= 15
    assert balanced("40 - 3 * abs(u.men - 33)")["value"] == 33
    assert "No value tried from 1 to" in balanced("60 + u.men * 5", as_json=False)


def test_a_value_at_which_a_rule_fails_is_left_out_and_named(balanced):
    found = balanced("200 / u.skill", "A.skill")
    assert (found["value"], found["failed"]) == (4, [0])
    assert "fails at 0: this divides by zero" in balanced("200 / u.skill", "A.skill", as_json=False)


def test_a_rule_that_fails_as_the_scenario_stands_is_an_error(pennon, game):
    for options in ([], ["-n", 100]):
        done = pennon("balance", game("5 / (u.men - 10)"), "A.men", "--seed", 1, *options)
        assert done.status == 1 and "divides by zero" in done.err
        assert "battle 1 of seed 1" in done.err


def test_the_seed_settles_it_whatever_the_engine_and_jobs(balanced):
    ways = (["--engine", "python", "--jobs", 1], ["--jobs", 2])
    one, other = (balanced("u.might", "A.men", "-n", 600, *way) | {"engine": ""} for way in ways)
    assert one == other


def test_the_chart_marks_the_target_the_answer_and_the_scenario(pennon, game):
    out = pennon("balance", game("0 if u.men < 17 else 100", "{men: 10}"), "A.men").out
    rows = {line.split()[0]: line for line in out.splitlines() if "┊" in line}
    assert rows["10"].endswith("as it is") and "█" not in rows["10"]
    assert rows["16"].endswith("answer") and "█" * 15 + "┊" + "█" * 15 in rows["17"]


def test_ctrl_c_gives_the_curve_so_far(game):
    def interrupt(fought):
        if fought > 4000:
            raise KeyboardInterrupt

    found = balance(load_situation(game("u.might")), "A.men", RunOptions(1, on_progress=interrupt))
    assert (found.interrupted, found.finding, found.answer.value) == (True, Finding.UNSETTLED, 10)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["men"], 1, "name a piece and a field"),
        (["C.men"], 1, "there is no piece `C`"),
        (["A.man"], 1, "did you mean `men`"),
        (["A.twice"], 1, "`twice` is worked out from other fields"),
        (["A.blade"], 1, "only a stored number"),
        (["A.men", "--side", "green"], 1, "there is no side `green`"),
        (["battle.fog"], 1, "add --side"),
        (["A.men", "--to", "0.7"], 2, "write 70% or 0.7%"),
        *((["A.men", f"--to={it}"], 2, "above 0 and below 100") for it in (0, 100, -5, "nan")),
    ],
)
def test_bad_input(pennon, game, arguments, status, message):
    done = pennon("balance", game("u.might"), *arguments)
    assert (done.status, done.out) == (status, "") and message in done.err


def test_it_needs_a_scenario_and_a_tactic(pennon, write):
    assert "needs a scenario" in pennon("balance", "lord-baba.battle", "thieves.count").err
    write("idle.rules", "kind unit:\n    men: number = 1\n")
    scenario = write("idle.yaml", "rules: idle.rules\nsides: {red: {A: {}}}")
    assert "has no `tactic`" in pennon("balance", scenario, "A.men").err
