"""Every line of working tells the reader something, and no name changes what is told."""

import re

import pytest
from playing import shown

GAME = """
    kind man:
        hp: number = 50
        skill: number = 3
        weight: number = 1
        derived twice = hp * 2
    table wounds_for(die) -> wounds:
        1-3 -> 0
        4-5 -> 1
        6   -> 6
    define same(n: number) = n
    action go(a: man):
"""


@pytest.fixture
def told(pennon, write):
    """What the last command prints, in a game whose one action has these lines."""

    def run(lines, *commands, name="a"):
        write("game.rules", GAME + "".join(f"        {line}\n" for line in lines))
        write("s.yaml", f"rules: game.rules\nsides: {{red: {{{name}: {{}}}}}}\n")
        return shown(pennon, *commands, scenario="s.yaml")

    return run


@pytest.mark.parametrize("name", ["harald", "rollo", "roll_call", "defined", "table"])
def test_a_name_does_not_change_what_why_tells(told, name):
    lines = told(['say "{a.twice}"'], f"go {name}", "why", name=name)
    assert len(lines) == 3
    assert "“100”" in lines[2]


@pytest.mark.parametrize(
    "line", ['say "{wounds_for(roll 1d6)}"', "a.weight = wounds_for(roll 1d6)"]
)
def test_why_loses_no_roll(told, line):
    assert any("1d6 = 4, by hand" in it for it in told([line], "go a rolled 4", "why"))


@pytest.mark.parametrize(
    "formula",
    [
        "same(die) * 1",
        "1 * same(die)",
        "same(die) / 1",
        "same(die) * (2 if die == 6 else 1)",
        "same(die) + 0",
        "same(die) - (a.skill - 3)",
        "max(1, same(die))",
        "min(same(die), 9) * 1 + 0",
        "-die",
    ],
)
def test_a_sum_that_does_nothing_has_no_line(told, formula):
    lines = told(
        ['let die = roll 1d6 as "die"', f"let n = {formula}", 'say "{n}"'], "go a rolled 4"
    )
    assert lines[0] == "a, die 1d6 = 4"
    assert len(lines) == 2


@pytest.mark.parametrize(
    ("formula", "working"),
    [
        ("same(die) * (2 if die == 6 else 1)", "6 (same) × 2 = 12"),
        ("die * a.weight", "6 × 1 (weight) = 6"),
        ("1 / die * 3", "1 ÷ 6 × 3 = 0.5"),
        ("(die + a.skill) * 1", "6 + 3 (skill) = 9"),
        ("max(7, same(die))", "max(7, 6 (same)) = 7"),
        ("die + -7 % 3", "6 + -7 % 3 = 8"),
        ("die + length([1, 2])", "6 + 2 = 8"),
    ],
)
def test_a_sum_that_does_something_is_shown(told, formula, working):
    lines = told(["let die = roll 1d6", f"let n = {formula}", 'say "{n}"'], "go a rolled 6")
    assert any(line.replace("−7", "-7").endswith(working) for line in lines), lines


@pytest.mark.parametrize("formula", ["usual(a, b) * 1", "max(0, usual(a, b))", "usual(a, b) + 0"])
def test_a_house_rule_that_changes_nothing_adds_no_working(pennon, write, formula):
    write("same.rules", f"replace define damage_dealt(a: combatant, b: combatant) = {formula}")
    hit = "attack spears thieves rolled 15 6 8"
    assert shown(pennon, hit, options=["--rules", "same.rules"]) == shown(pennon, hit)


def test_why_has_no_line_for_a_bare_factor_of_one(told):
    rule = ["let die = roll 1d6", "a.hp = same(die) * (2 if die == 6 else 1)"]
    assert not any("×" in line for line in told(rule, "go a rolled 4", "why"))
    assert any("6 (same) × 2 = 12" in line for line in told(rule, "go a rolled 6", "why"))


@pytest.mark.parametrize(
    ("roll", "faces", "text"),
    [
        ("2d6 counting 4 or more", "5+1", "2d6 = 1 (5 1), counting 4 or more"),
        ("2d6 counting 1 or less", "1+1", "2d6 = 2 (1 1), counting 1 or less"),
        ("2d6 counting a.skill + 2 or more", "5+4", "2d6 = 1 (5 4), counting 5 or more"),
        ("2d6 through wounds_for", "6+6", "2d6 = 12 (6 6)"),
        ("2d6", "2+3", "2d6 = 5 (2+3)"),
    ],
)
def test_a_roll_shows_its_faces_and_the_number_needed(told, roll, faces, text):
    rule = [f'a.hp -= roll {roll} as "shot"']
    assert text in told(rule, f"go a rolled {faces}")[0]
    assert any(text in line for line in told(rule, f"go a rolled {faces}", "why"))


def test_one_die_shows_its_face(told):
    rule = ["for n in 1..60:", "    let hits = roll 1d6 counting 4 or more"]
    shape = r"1d6 = (\d) \(face (\d)\), counting 4 or more"
    seen = set(re.findall(shape, "\n".join(told(rule, "go a"))))
    assert seen == {("0", "1"), ("0", "2"), ("0", "3"), ("1", "4"), ("1", "5"), ("1", "6")}


def test_one_die_read_from_a_table_shows_its_face(told):
    rule = ["for n in 1..60:", "    let hits = roll 1d6 through wounds_for"]
    seen = set(re.findall(r"1d6 = (\d) \(face (\d)\)", "\n".join(told(rule, "go a"))))
    assert seen == {("0", "1"), ("0", "2"), ("0", "3"), ("1", "4"), ("1", "5"), ("6", "6")}
