"""The tide of battle, in a game that ends with one roll against a number that commands move."""

from pathlib import Path

import pytest

from pennon.interpreter import Battle
from pennon.interpreter.api.pages import load_chronicle

GAME = """
kind unit:
    edge: number = 50
    show edge
kind battle:
    winner: optional side = none
outcome:
    if battle.winner != none:
        victory battle.winner
action decide():
    battle.winner = first(all side) if roll 1d100 <= first(all unit).edge else last(all side)
action shift(u: unit, points: number):
    u.edge += points
    say "{u} shifts by {points}."
trigger murmur after shift:
    say "A murmur."
"""
TACTIC = "tactic:\n    decide()\n"


@pytest.fixture
def fought(write):
    def record(*commands, tactic=TACTIC, red="red"):
        write("game.rules", GAME + tactic)
        write("game.yaml", f"rules: game.rules\nsides: {{'{red}': {{A: {{}}}}, blue: {{B: {{}}}}}}")
        with Battle.load("game.yaml", seed=1, record="b.battle") as battle:
            for command in commands:
                assert battle.run(command).ok
        return "b.battle"

    return record


def shifts(*amounts):
    return [f"shift A {amount}" for amount in amounts]


def test_each_chance_is_the_one_that_the_rules_give(fought):
    battle = fought(*shifts(30, 1, 99), "undo", *shifts(-61), "decide rolled 5")
    tide = load_chronicle(battle).tide
    expected = [0.5, 0.8, 0.81, 0.2, 1]
    assert [it["red"] for it in tide.chances.values()] == pytest.approx(expected, abs=0.03)
    assert all(it["red"] + it["blue"] == pytest.approx(1) for it in tide.chances.values())
    assert [(it.number, it.side) for it in tide.swings] == [(1, "red"), (3, "blue"), (4, "red")]


def test_only_the_largest_swings_are_turning_points(fought):
    tide = load_chronicle(fought(*shifts(10, -40, 50, -12, 30, -45, 25))).tide
    assert [it.number for it in tide.swings] == [2, 3, 5, 6, 7]


def test_a_swing_in_a_long_battle_is_pinned_to_its_command(fought):
    tide = load_chronicle(fought(*shifts(*[0] * 400, 40, *[0] * 200))).tide
    assert len(tide.chances) < 200 and [it.number for it in tide.swings] == [401]


def test_each_moment_is_played_under_the_rules_of_its_time(fought, write):
    rule = "replace action decide():\n    battle.winner = last(all side)\n"
    write("doom.rules", f'ruleset "Doom":\n    extends "game.rules"\n{rule}')
    tide = load_chronicle(fought(*shifts(50), "use doom.rules")).tide
    assert [tide.chances[number]["red"] for number in (1, 2)] == [1, 0]


def test_the_report_draws_it_and_is_the_same_each_time(pennon, fought):
    battle = fought(*shifts(50, -100, 0), red="<b>")
    text = pennon("report", battle).out
    assert "| 2 | shift A -100 | A shifts by -100. A murmur. | blue 0% → 100% |" in text
    assert "| 3 | shift" not in text and "█▁▁` " in text
    assert pennon("report", battle).out == text
    pennon("report", battle, "-o", "b.html")
    html = Path("b.html").read_text(encoding="utf-8")
    # The first side's edge: at the top after command 1 of 3, and then on the floor.
    assert 'L33.3 0.0L66.7 100.0L100.0 100.0"' in html
    assert '<b style="left: 66.7%; top: 100.0%">2</b>' in html and "&lt;b&gt;" in html


def test_without_a_tactic_the_turning_points_are_the_triggers(pennon, fought):
    text = pennon("report", fought(*shifts(1), tactic="")).out
    assert "tide" not in text and "| Murmur |" in text


def test_a_tactic_that_fails_still_leaves_a_report(pennon, fought):
    tactic = "tactic:\n    if 1 / first(all unit).edge > 0:\n        decide()\n"
    done = pennon("report", fought(*shifts(-50, 50), tactic=tactic))
    assert done.status == 0 and "cannot be charted: this divides by zero" in done.out
    assert "| A | present | 50 |" in done.out
