"""Real dice: every form of `rolled`, and `dice ask` through a pipe."""

import pytest
from playing import objects, piece, played, shown, typed


def values(result):
    return [(roll.label, roll.value) for roll in result.rolls]


def test_values_go_to_the_rolls_in_order_triggered_ones_included():
    result = played().run("attack spears thieves rolled 15 6 8")
    assert values(result) == [("to hit", 15), ("damage", 6), ("morale", 8)]


@pytest.mark.parametrize(
    "calls",
    ["15 4+4 7", "15 8 3+4", "15,8,7", "damage=8 15 7", 'morale=7 "to hit"=15 8', "to-hit=15 8 7"],
)
def test_totals_faces_and_labels_say_the_same(calls):
    battle = played(f"attack dogs thieves rolled {calls}")
    assert piece(battle, "thieves")["hp"] == 140 - 8 * 4
    assert piece(battle, "thieves")["status"] == "steady"


def test_a_value_is_the_sum_before_the_modifier():
    assert piece(played("attack ranger thieves rolled 15 6 7"), "thieves")["hp"] == 140 - (6 + 1)


def test_a_question_mark_and_values_left_off_are_rolled_by_pennon():
    skipped = played().run("attack spears thieves rolled 20 ? 12")
    left_off = played().run("attack spears thieves rolled 20")
    assert values(skipped)[:2] == values(left_off)[:2]
    assert values(skipped)[2] == ("morale", 12)
    assert [roll.label for roll in left_off.rolls] == ["to hit", "damage", "morale"]


def test_values_left_over_are_reported(pennon):
    assert played().run("attack spears thieves rolled 2 6 ? morale=3").unused == [6, "morale=3"]
    assert "Not used: 6" in shown(pennon, "attack spears thieves rolled 2 6")


@pytest.mark.parametrize(
    ("calls", "cause"),
    [
        ("15 7", "7 cannot be rolled on 1d6"),
        ("0", "0 cannot be rolled on 1d20"),
        ("15 2.5", "2.5 cannot be rolled on 1d6"),
        ("15 3+3", "2 faces cannot be 1d6"),
        ("15 6 7+1", "a d6 cannot show 7"),
        ("15 six", "`six` is not something that dice can show"),
    ],
)
def test_an_impossible_value_changes_nothing(calls, cause):
    battle = played()
    assert cause in battle.run(f"attack spears thieves rolled {calls}").error
    assert battle.state() == played().state()
    assert battle.run("attack spears thieves") == played().run("attack spears thieves")


def test_a_command_that_fails_part_way_tells_none_of_its_story(pennon):
    run = pennon("play", stdin="attack spears thieves rolled 15 6 13")
    assert run.out.endswith("> attack spears thieves rolled 15 6 13\n")
    assert "13 cannot be rolled on 2d6, for morale" in run.err


def test_a_pool_takes_its_successes():
    battle = played(scenario="magnus")
    assert "cannot be rolled" in battle.run("attack first magnus rolled 99").error
    assert values(battle.run("attack first magnus rolled 0")) == [("attack", 0)]


def test_dice_stand_for_a_number_and_are_rolled_for_each_piece():
    battle = played("damage captain,ranger 2d6+1 rolled 3 4+5")
    assert [piece(battle, name)["hp"] for name in ("captain", "ranger")] == [18 - 4, 14 - 10]


@pytest.mark.parametrize(
    ("command", "line"),
    [
        (
            "dogs thieves rolled 3",
            "dogs, to hit 1d20 = 3: 3 + 2 (to_hit) ≥ 12 (armour_to_beat) → no",
        ),
        ("spears thieves rolled 3", "spears, to hit 1d20 = 3: 3 ≥ 12 (armour_to_beat) → no"),
        (
            "spears thieves -4 rolled 15",
            "spears, to hit 1d20 = 15: 15 − 4 (bonus) ≥ 12 (armour_to_beat) → no",
        ),
        ("spears thieves rolled 1", "spears, to hit 1d20 = 1: exactly 1"),
        ("ranger thieves rolled 15 2", "ranger, damage 1d6 = 2: (2 + 1) × 1 (scale) = 3"),
        ("dogs thieves rolled 15 1+3 7", "dogs, damage 2d4 = 4 (1+3): 4 × 4 (scale) = 16"),
    ],
)
def test_each_roll_is_shown_with_what_was_added_to_it(pennon, command, line):
    assert line in shown(pennon, f"attack {command}")


def test_a_limit_is_shown_when_it_bites(pennon):
    lines = shown(pennon, "set dogs.damage 1d4-3", "attack dogs thieves rolled 20 1 7")
    assert lines[:2] == [
        "dogs, to hit 1d20 = 20: exactly 20",
        "dogs, damage 1d4 = 1: max(1, 1 − 3) × 4 (scale) = 4",
    ]


def test_asking_names_each_roll_and_skips_those_already_given(pennon):
    lines = typed("attack dogs thieves rolled 15", "3 4", "11")
    run = pennon("play", "--dice", "ask", "--json", stdin=lines)
    assert run.err.splitlines() == [
        "  dogs, damage 2d4? ",
        "  thieves, morale 2d6 (needs 9 or less)? ",
    ]
    assert [roll["value"] for roll in objects(run)[0]["rolls"]] == [15, 7, 11]


def test_asking_one_side_leaves_the_other_to_pennon(pennon):
    lines = typed("dice ask party", "attack thieves dogs", "attack spears thieves", "2")
    run = pennon("play", "--json", "--seed", 1, stdin=lines)
    assert (run.status, run.err) == (0, "  spears, to hit 1d20 (needs 12 or more)? \n")
    assert objects(run)[-1]["rolls"] == [{"label": "to hit", "dice": "1d20", "value": 2}]


def test_input_that_ends_at_a_question_cancels_the_command(pennon):
    run = pennon("play", "--dice", "ask", "--json", stdin=typed("attack dogs thieves", "15"))
    (result,) = objects(run)
    assert (run.status, result["ok"]) == (1, False)
    assert result["state"]["pieces"]["dogs"]["actions_left"] == 1
