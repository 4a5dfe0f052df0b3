"""The table, for games unlike those that ship: opposed rolls, lists of attackers, odds tables."""

import json

import pytest
from playing import piece, played, shown

RULES = """
    kind battle:
        turn: whole number = 1
    kind army:
        size: whole number = 3
        shots: dice = 2
        tags: list of one of brave, swift = []
        show size
    table combat(odds, die) -> result:
        1/2, 1-2 -> rout
        1/2, 3   -> halt
        1/1, 1   -> halt
        1/1, 2-3 -> breach
    action duel(a: army, b: army):
        let mine = faces (a.size)d6 as "attack"
        let theirs = faces (min(2, b.size))d6 as "defence"
        for n in 1..min(length(mine), length(theirs)):
            if mine[n] > theirs[n]:
                b.size -= 1
    action fire(a: army, b: army):
        let hits = roll a.shots
        b.size -= hits - roll (hits)d6 counting 5 or more as "{b} save"
    action assault(attackers: list of army, defender: army):
        require attackers != [] and all([it.side != defender.side for it in attackers])
        say combat(1, roll 1d3 as "combat")
        defender.side = first(attackers).side
    action burst(a: army):
        say roll 2d6 exploding
    action end_turn:
        battle.turn += 1
    outcome:
        if battle.turn > 5:
            victory "Blues"
    tactic:
        duel(first(all army), last(all army))
        end_turn()
"""


@pytest.fixture
def war(write):
    write("war.rules", RULES)
    sides = "{red: {1st Foot: {}, Horse: {shots: 1}}, blue: {Guard: {}}}"
    return write("war.yaml", f"rules: war.rules\nsides: {sides}")


def test_each_roll_is_its_own_pieces_and_each_comparison_is_told(pennon, war):
    assert shown(pennon, "duel horse guard rolled [6, 6, 6] 1 + 1", scenario=war) == [
        "Horse, attack 3d6 = [6, 6, 6]",
        "Guard, defence 2d6 = [1, 1]: 6 > 1 → yes",
        "6 > 1 → yes",
        "Guard: size 3 → 1",
    ]


def test_a_roll_for_several_is_no_one_pieces(pennon, war):
    lines = shown(pennon, "assault [1st, horse] guard rolled 2", scenario=war)
    assert lines[:2] == ["combat 1d3 = 2", "breach"]


@pytest.mark.parametrize(("shooter", "hits"), [("1st", 2), ("horse", 1)])
def test_a_plain_number_stands_for_dice_and_takes_no_roll(war, shooter, hits):
    battle = played(scenario=war)
    result = battle.run(f"fire {shooter} guard rolled save=0")
    assert [(it.label, it.dice) for it in result.rolls] == [("Guard save", f"{hits}d6")]
    assert piece(battle, "Guard")["size"] == 3 - hits


@pytest.mark.parametrize(
    ("command", "field", "value"),
    [
        ("set guard.shots 3", "shots", "3"),
        ("set guard.shots d6 + 1", "shots", "1d6+1"),
        ("set guard.size 2d6 - 1 rolled 7", "size", 6),
        ("set guard.tags [brave, swift]", "tags", ["brave", "swift"]),
        ("set guard.tags [swift]", "tags", ["swift"]),
    ],
)
def test_values_are_typed_as_they_are_printed(war, command, field, value):
    assert piece(played(command, scenario=war), "Guard")[field] == value


def test_a_name_may_start_with_a_digit_in_a_formula(war):
    assert played(scenario=war).run("eval 1st.size + 1st_Foot.size + 1.5").said == ["7.5"]


def test_options_tries_each_piece_as_a_list_of_one(pennon, war):
    assert shown(pennon, "options horse", scenario=war) == ["Horse duel, fire, assault, burst"]


def test_auto_for_one_side_names_what_it_leaves(pennon, war):
    lines = shown(pennon, "auto red", scenario=war)
    assert lines[-1] == "Left for you, as no side's own: `end_turn`."


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("burst guard rolled 6+6", "2 faces cannot be 2d6 exploding"),
        ("set guard.tags bold", "an item of `tags` cannot be `bold`"),
        ("force set guard.size 1", "`force` takes an action, and this is `set`"),
        ("amend 1 undo", "`take` or `note`, and this is `undo`"),
    ],
)
def test_errors_give_the_true_cause(war, command, cause):
    assert cause in played("end_turn", scenario=war).run(command).error


def test_check_warns_of_a_side_that_the_scenario_lacks(pennon, war):
    run = pennon("check", war)
    assert run.status == 0 and "no side `Blues`" in run.err and "did you mean `blue`?" in run.err


def test_a_table_with_two_keys_prints_as_a_grid(pennon, war):
    rows = [line for line in pennon("rulebook", "war.rules").out.splitlines() if "| halt" in line]
    assert rows == ["| 1/2 | rout | rout | halt |", "| 1/1 | halt | breach | breach |"]


def test_a_captured_piece_is_charted_under_its_first_side(pennon, war):
    played("assault horse guard", scenario=war, record="a.battle").close()
    chart = pennon("report", "a.battle").out.partition("## Strength")[2].partition("## ")[0]
    assert chart.index("Horse") < chart.index("blue") < chart.index("Guard")


def test_odds_may_ask_about_a_piece_that_the_command_makes(pennon):
    run = pennon("odds", "lord-baba", "split spears 1d2 van", "--of", "van.hp", "--json")
    assert json.loads(run.out)["distribution"] == {"4.5": "1/2", "9": "1/2"}
