"""At the prompt every dice term is rolled, wherever it stands."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from playing import EXAMPLES, piece, played

from pennon.interpreter import replay

FORMULAS = [
    ("1d8+1d6", (8, 6), lambda a, b: a + b),
    ("2+1d6", (6,), lambda a: 2 + a),
    ("1d20-1d4", (20, 4), lambda a, b: a - b),
    ("1d6/2", (6,), lambda a: Fraction(a, 2)),
    ("-1d4 + d6 * 10", (4, 6), lambda a, b: 10 * b - a),
    ("max(1d6, 1d8)", (6, 8), max),
    ("1d4 * (1d4 + 1)", (4, 4), lambda a, b: a * (b + 1)),
    ("1d20+1d4 >= 15", (20, 4), lambda a, b: a + b >= 15),
    ("1d4 + (spears.damage + 1)", (4, 6), lambda a, b: a + b + 1),
    ("1d4 + average(1d12 + 3)", (4,), lambda a: a + Fraction(19, 2)),
    ("max(times(1, 1d6), 1d8)", (6, 8), max),
]


@pytest.mark.parametrize("verb", ["roll", "eval"])
@pytest.mark.parametrize(("formula", "dice", "work_out"), FORMULAS)
def test_each_term_is_rolled(verb, formula, dice, work_out):
    result = played().run(f"{verb} {formula}")
    assert [roll.dice for roll in result.rolls] == [f"1d{sides}" for sides in dice]
    assert result.data == {"value": work_out(*(roll.value for roll in result.rolls))}


@pytest.mark.parametrize(("formula", "dice", "work_out"), FORMULAS)
def test_odds_count_each_term(formula, dice, work_out):
    ways = Counter(work_out(*faces) for faces in product(*(range(1, n + 1) for n in dice)))
    chances = {value: Fraction(count, ways.total()) for value, count in ways.items()}
    battle = played()
    assert battle.odds(of=formula).distribution == chances
    at_the_prompt = battle.run(f"odds {formula}").data["distribution"]
    assert sorted(map(Fraction, at_the_prompt.values())) == sorted(chances.values())


def test_a_later_term_may_have_options():
    result = played().run("roll 1d8 + 4d6 keep highest 1")
    assert [roll.dice for roll in result.rolls] == ["1d8", "4d6"] and result.rolls[1].value <= 6


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("spears.damage", "1d6"),
        ("dogs.damage == 2d4", "yes"),
        ("average(1d12 + 3)", "9.5"),
        ("average(times(3, 1d6 + 1))", "13.5"),
        ("dogs.damage == times(2, 1d4)", "yes"),
    ],
)
def test_dice_that_are_wanted_as_dice_are_left_alone(formula, said):
    result = played().run(f"eval {formula}")
    assert (result.said, result.rolls) == ([said], [])


@pytest.mark.parametrize("formula", ["5", "2 + 3", "spears.hp"])
def test_a_roll_with_no_dice_is_an_error(formula):
    assert "must be dice" in played().run(f"roll {formula}").error


@pytest.mark.parametrize(
    ("amount", "damage"),
    [
        ("2d6/2 rolled 7", Fraction(7, 2)),
        ("1d6 * 2 rolled 4", 8),
        ("1d20 - 1d4 rolled 9 2", 7),
        ("max(1d6, 1d8) + 1 rolled 3 5", 6),
        ("1d4 + dogs.to_hit rolled 1", 3),
        ("times(3, 1d6 + 1) rolled 10", 13),
        ("average(2d6)", 7),
    ],
)
def test_a_formula_of_dice_stands_for_a_number_and_replays(amount, damage):
    played(f"damage thieves {amount}", record="a.battle").close()
    assert piece(replay("a.battle"), "thieves")["hp"] == 140 - damage


@pytest.fixture
def pools(write):
    write(
        "pools.rules",
        """
        kind man:
            hp: number = 5
            marks: list of number = []
        action shoot(b: man, n: whole number):
            b.hp -= roll (n)d6 counting 4 or more as "to hit"
        action ace(b: man):
            b.hp -= roll 1d6 exploding as "trait"
        """,
    )
    return write("pools.yaml", "rules: pools.rules\nsides: {red: {a: {}}}")


def test_dice_in_a_list_of_numbers_are_rolled(pools):
    assert piece(played("set a.marks 1d6,2 rolled 4", scenario=pools), "a")["marks"] == [4, 2]


@pytest.mark.parametrize(
    ("command", "hp"),
    [
        ("shoot a 1 rolled [1]", 5),
        ("shoot a 1 rolled [5]", 4),
        ("shoot a 1 rolled 1", 4),
        ("shoot a 1 rolled to-hit=[1]", 5),
        ("shoot a 2 rolled to-hit=[4, 1]", 4),
        ("shoot a 2 rolled [6 4]", 3),
        ("ace a rolled [3]", 2),
    ],
)
def test_brackets_are_faces_for_one_die_too(pools, command, hp):
    played(command, scenario=pools, record="a.battle").close()
    assert piece(replay("a.battle"), "a")["hp"] == hp


def test_a_face_given_for_successes_is_told_to_take_brackets(pools):
    battle = played(scenario=pools)
    assert "type [5]" in battle.run("shoot a 1 rolled 5").error
    assert "type [" not in battle.run("shoot a 1 rolled 7").error


def test_one_face_is_not_taken_for_the_total_of_two_dice(pools):
    assert "1 face cannot be 2d6" in played(scenario=pools).run("shoot a 2 rolled [1]").error


@pytest.mark.parametrize(
    ("command", "hp"),
    [
        ("damage thieves 4d6kh3 rolled [6, 5, 1, 4]", 140 - 15),
        ("damage thieves 1d20 adv rolled [3, 17]", 140 - 17),
        ("set thieves.hp = 1d20 dis rolled [3, 17]", 3),
        ("damage thieves d% rolled 99", 140 - 99),
    ],
)
def test_players_notation_stands_for_a_number(command, hp):
    played(command, record="a.battle")
    assert piece(replay("a.battle"), "thieves")["hp"] == hp


@pytest.mark.parametrize(
    ("command", "hp"),
    [
        ("damage thieves d66 rolled 3 5", 140 - 35),
        ("damage thieves D66+1 rolled 3 5", 140 - 36),
        ("set thieves.hp -= d66 rolled 1 2", 140 - 12),
        ("damage thieves 1d66 rolled 9", 140 - 9),
    ],
)
def test_d66_is_tens_and_units(command, hp):
    played(command, record="a.battle")
    assert piece(replay("a.battle"), "thieves")["hp"] == hp


@pytest.mark.parametrize(
    "command",
    [
        "set dogs.damage d66",
        "add x party count=2 hp_each=1 damage=d66+1",
        "give x to dogs with damage = d66",
    ],
)  # fmt: skip
def test_a_field_cannot_hold_d66(command):
    error = played().run(command).error
    assert "`1d66`" in error and "roll 1d6 * 10 + roll 1d6" in error


@pytest.mark.parametrize(
    ("line", "fields"),
    [("define luck() = roll d66", ""), ("define luck() = roll D666 + 1", ""), ("", "hp: d66")],
)
def test_nor_can_a_file(pennon, write, line, fields):
    write("g.rules", f"kind man:\n    hp: number = roll 1d66\n{line}\n")
    write("g.yaml", f"rules: g.rules\nsides: {{red: {{Al: {{{fields}}}}}}}")
    assert "could be one die, or one for each digit" in pennon("check", "g.yaml").err


def test_a_record_that_is_typed_keeps_its_dice():
    formula = 'weapon(name: "bow", bearers: 4, damage: 1d4 + 1).worth'
    assert played(scenario=EXAMPLES / "storm.yaml").run(f"eval {formula}").data == {"value": 14}


@pytest.mark.parametrize("verb", ["roll", "odds"])
def test_a_scoring_formula_may_not_roll(verb):
    assert "cannot roll dice" in played().run(f"{verb} 4d6 scoring (face + roll 1d6)").error


@pytest.mark.parametrize("verb", ["roll", "odds"])
@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ("4d6 scoring face + 1", "where the score of each die ends"),
        ("2d6 reroll 7", "never rerolls anything"),
        ("(3d6 + 1) counting 5 or more", "for each die, or for the count"),
    ],
)
def test_what_a_rule_may_not_say_is_refused(verb, dice, cause):
    assert cause in played().run(f"{verb} {dice}").error
