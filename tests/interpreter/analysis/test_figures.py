"""What a simulation says of pieces that come and go, and how honest its comparisons are."""

import csv
import json
import multiprocessing
from statistics import fmean

import pytest

from pennon.interpreter import PennonError
from pennon.interpreter.api.studies import simulation, study

GAME = """
kind unit:
    hp: number = 3
    derived share = 12 / hp
    show hp, share
kind battle:
    over: yes or no = no
outcome:
    if battle.over:
        victory first(all side)
tactic:
    fight(first(all unit))
action fight(a: unit):
    battle.over = yes
"""


@pytest.fixture
def simulated(pennon, write):
    def run(more, battles=1000, output="--json", sides="{red: {A: {}}, blue: {B: {}}}"):
        write("game.rules", GAME + more)
        write("game.yaml", f"rules: game.rules\nsides: {sides}")
        done = pennon("simulate", "game.yaml", "-n", battles, "--seed", 1, "--jobs", 1, output)
        assert done.status == 0, done.err
        return json.loads(done.out) if output == "--json" else done.out

    return run


def about(share):
    return pytest.approx(share, abs=0.05)


def test_a_field_that_fails_blanks_only_its_own_cell(simulated):
    pieces = simulated("    a.hp = 0", 10)["pieces"]
    assert pieces["A"] == {"gone": 0, "means": {"hp": 0}, "shares": {}, "failed": {"share": 1}}
    assert pieces["B"] == {"gone": 0, "means": {"hp": 3, "share": 4}, "shares": {}}


def test_a_field_that_sometimes_fails_says_how_often(simulated):
    piece = simulated("    a.hp = 0 if roll 1d4 == 1 else 2")["pieces"]["A"]
    assert piece["means"]["share"] == 6 and piece["failed"]["share"] == about(1 / 4)


def test_pieces_that_the_opening_may_make_are_listed_and_have_not_left(simulated):
    more = """
trigger reserves at start:
    if roll 1d4 == 1:
        create unit(side: "red", hp: 1) as "R"
    else:
        create unit(side: "red", hp: 2) as "Q"
"""
    r, q = map(simulated(more)["pieces"].get, "RQ")
    assert (r["gone"], r["means"]["hp"], q["gone"], q["means"]["hp"]) == (0, 1, 0, 2)
    assert r["absent"] == about(3 / 4) and r["absent"] + q["absent"] == pytest.approx(1)


def test_a_piece_that_the_opening_may_discard_is_gone(simulated):
    more = "trigger plague at start:\n    if roll 1d4 > 1:\n        discard last(all unit)"
    piece = simulated(more)["pieces"]["B"]
    assert piece["gone"] == about(3 / 4) and "absent" not in piece


def test_a_piece_made_in_play_is_listed(simulated):
    more = '    if roll 1d4 == 1:\n        create unit(side: "red", hp: 6) as "Wolf"'
    wolf = simulated(more)["pieces"]["Wolf"]
    assert (wolf["gone"], wolf["means"]["hp"], wolf["absent"]) == (0, 6, about(3 / 4))


def test_a_piece_made_and_discarded_in_one_action_is_gone(simulated):
    more = '    if roll 1d4 == 1:\n        create unit(side: "red") as "Wisp"\n'
    more += '        discard first([u for u in all unit where u.name == "Wisp"])'
    wisp = simulated(more)["pieces"]["Wisp"]
    assert wisp["gone"] == about(1 / 4) and wisp["gone"] + wisp["absent"] == pytest.approx(1)


def test_a_tactic_that_uses_a_gone_piece_is_placed(pennon, write):
    tactic = "let a = first(all unit)\n    drop(a)\n    fight(a)"
    rules = GAME.replace("fight(first(all unit))", tactic) + "action drop(a: unit):\n    discard a"
    write("game.rules", rules)
    write("game.yaml", "rules: game.rules\nsides: {red: {A: {}}}")
    run = pennon("simulate", "game.yaml", "-n", 1, "--jobs", 1)
    table = pennon("play", "game.yaml", stdin="auto\n")
    assert run.status == 1 and "A is not in the battle" in run.err
    assert run.err.startswith(table.err) and table.err


def test_a_recorded_battle_can_be_fought_on_under_a_house_rule(pennon):
    assert pennon("play", "the-ford", "--record", "a.battle", stdin="next\n").status == 0
    common = "simulate", "a.battle", "--rules", "minimum-damage", "--seed", 1, "--json"
    winner = json.loads(pennon(*common, "--battle", 1).out)["outcome"]
    assert json.loads(pennon(*common, "-n", 1, "--jobs", 1).out)["wins"][winner] == 1


def test_an_opening_that_sometimes_fails_names_the_battle(pennon, write):
    write(
        "game.rules", GAME + "trigger omen at start:\n    first(all unit).hp = 1 / (roll 1d6 - 6)"
    )
    write("game.yaml", "rules: game.rules\nsides: {red: {A: {}}}")
    run = pennon("simulate", "game.yaml", "-n", 200, "--seed", 1, "--jobs", 1)
    assert run.status == 1 and "`omen`" in run.err and "--seed 1 --battle" in run.err


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("name", ["a;=1+1", "a; @x", 'a;"=1', "a,+1", "-a;-b"])
def test_no_cell_is_a_formula_whatever_the_separator(simulated, name, separator):
    text = simulated("", 2, "--csv", f"{{'{name}': {{'{name}': {{}}}}}}")
    parsed = [cell for row in csv.reader(text.splitlines(), delimiter=separator) for cell in row]
    cut = [cell for line in text.splitlines() for cell in line.split(separator)]
    assert not [cell for cell in parsed + cut if cell.lstrip(' "').startswith(tuple("=+-@"))]
    assert name.replace("'", "") in [
        row[0].replace("'", "") for row in csv.reader(text.splitlines())
    ]


TOSS = """
kind battle:
    winner: optional side = none
kind pile:
    count: whole number
define needed() = 50
action toss():
    for p in all pile:
        for i in 1..p.count:
            let _wasted = roll 1d6
    battle.winner = first(all side) if roll 1d100 <= needed() else last(all side)
outcome:
    if battle.winner != none:
        victory battle.winner
tactic:
    toss()
"""


@pytest.fixture
def toss(write):
    def write_game(rules=TOSS):
        write("toss.rules", rules)
        return write("toss.yaml", "rules: toss.rules\nsides: {us: {a: {count: 12}}, them: {}}")

    return write_game


def test_a_comparison_pairs_its_battles(pennon, toss, write):
    write("edge.rules", 'extends "toss.rules"\nreplace define needed() = 52')
    run = pennon("compare", toss(), "edge.rules", "-n", 2500, "--seed", 1, "--jobs", 1, "--json")
    change = json.loads(run.out)["variants"][1]["differences"]["us"]
    low, high = change["interval"]
    # Only 2 pairs in 100 differ: 1.96 x the root of 0.02 x 0.98 / 2,500 is 0.0055 either way.
    # Unpaired, it would be 0.028, and the change would pass for noise.
    assert low < 0.02 < high and (high - low) / 2 == pytest.approx(0.0055, abs=0.001)
    assert not change["noise"]


def test_the_best_of_equal_splits_is_not_flattered(pennon, toss):
    # The first unit's size picks which die decides, so each split has luck of its own.
    scenario = toss(TOSS.replace("in all pile", "in [first(all pile)]"))
    figures = []
    for seed in range(60):
        arguments = "a", "--max-units", 2, "-n", 400, "--seed", seed, "--jobs", 1, "--json"
        found = json.loads(pennon("optimize", scenario, *arguments).out)
        assert found["battles"] <= 400
        figures.append(found["best"][1]["wins"])
    # The best of four, on the 32 battles that chose it, would average 0.59.
    # The standard error of this mean is 0.016 at most.
    assert fmean(figures) == pytest.approx(0.5, abs=0.04)


def test_a_split_that_is_slightly_worse_on_the_same_dice_is_no_tie(pennon, toss):
    scenario = toss(TOSS.replace("= 50", "= 50 + first(all pile).count"))
    arguments = "a", "--max-units", 2, "-n", 15_000, "--seed", 1, "--jobs", 1, "--json"
    best = json.loads(pennon("optimize", scenario, *arguments).out)["best"][1]
    assert (best["split"], best["ties"]) == ([6, 6], [])


def test_the_public_result_needs_no_other_process(toss, pennon, monkeypatch):
    monkeypatch.delattr(multiprocessing, "Process")
    result = simulation.simulation_result(study.load_situation(toss()), 40, 3)
    printed = json.loads(
        pennon("simulate", toss(), "-n", 40, "--seed", 3, "--jobs", 1, "--json").out
    )
    assert list(vars(result)) == list(printed) and result.wins == printed["wins"]


@pytest.mark.parametrize(("battles", "seed"), [(0, 1), (2.5, 1), (10, -1), (10, "1")])
def test_the_public_result_checks_its_arguments(toss, battles, seed):
    with pytest.raises(PennonError, match="must be a whole number"):
        simulation.simulation_result(study.load_situation(toss()), battles, seed)


@pytest.mark.parametrize(
    "call",
    [
        "odds more.yaml toss",
        "simulate more.yaml -n 2 --jobs 1",
        "simulate more.yaml --battle 1",
        "compare more.yaml edge.rules -n 2 --jobs 1",
        "optimize more.yaml a --max-units 1 -n 100 --jobs 1",
    ],
)
def test_a_scenarios_warning_is_given_once(pennon, toss, write, call):
    write("edge.rules", 'extends "toss.rules"\nreplace define needed() = 52')
    write("old.yaml", "troops: {few: {count: 2}}\nsides: {lost: {b: {count: 1}}}")
    toss()
    write(
        "more.yaml", "rules: toss.rules\ninclude: old.yaml\nsides: {us: {a: {like: few}}, them: {}}"
    )
    run = pennon(*call.split())
    assert run.status == 0 and run.err.count("warning:") == 1 and "old.yaml" in run.err
