"""Conditions, questions and records are named in the story, in `why`, in blame and in reports."""

import re

import pytest
from playing import EXAMPLES, shown, typed

from pennon.interpreter import Battle
from pennon.interpreter.api.play.live_battle import LiveBattle
from pennon.interpreter.battle.explain.fields import explain_field
from pennon.interpreter.battle.session.session import Session
from pennon.interpreter.battle.transcripts.carrying import load_scenario
from pennon.interpreter.host.disk import DISK

STORM = EXAMPLES / "storm.yaml"
DUEL = """
ruleset "Duel":
    "Two fighters."
clock round, rounds = battle.round
kind battle:
    round: whole number = 1
kind fighter:
    to_hit: number = 0
    ac: number = 12
    damage: dice = 1d6
    derived skill = to_hit + 1
    derived guard = max(0, ac)
condition blessed:
    to_hit += 1
    ac += 2
    damage += 1
condition enlarged:
    damage += 1d4
define edge(n: number) = 3 - n
action bless(f: fighter):
    give blessed to f for 1 round
action enlarge(f: fighter):
    give enlarged to f
action test(f: fighter):
    let bonus = f.to_hit
    let result = %s
    say "{result}, with {bonus}"
"""
HOUSE = 'ruleset "House":\n    extends "storm.rules"\n\n'


@pytest.mark.parametrize(
    ("to_hit", "formula", "working"),
    [
        (2, "roll 1d20 + f.to_hit", "4 + 2 (to_hit) + 1 (blessed) = 7"),
        (0, "roll 1d20 + f.to_hit", "4 + 1 (blessed) = 5"),
        (-1, "roll 1d20 + f.to_hit", "4 − 1 (to_hit) + 1 (blessed) = 4"),
        (2, "roll 1d20 - f.to_hit", "4 − (2 (to_hit) + 1 (blessed)) = 1"),
        (2, "roll 1d20 * f.to_hit", "4 × (2 (to_hit) + 1 (blessed)) = 12"),
        (2, "roll 1d20 + bonus", "4 + 2 (bonus) + 1 (blessed) = 7"),
        (2, "roll 1d20 + f.skill", "4 + 3 (skill) + 1 (blessed) = 8"),
        (2, "roll 1d20 + edge(bonus)", "4 + 1 (edge) − 1 (blessed) = 4"),
        (2, "roll 1d20 >= f.ac", "4 ≥ 12 (ac) + 2 (blessed) → no"),
        (2, "roll 1d20 >= f.guard", "4 ≥ 14 (guard, with blessed) → no"),
        (2, "roll f.damage", "4 + 1 (blessed) = 5"),
    ],
)
def test_a_condition_is_named_in_the_sum(pennon, write, to_hit, formula, working):
    write("duel.rules", DUEL % formula)
    write("duel.yaml", f"rules: duel.rules\nsides:\n  red:\n    ann: {{to_hit: {to_hit}}}")
    lines = shown(pennon, "bless ann", "test ann rolled 4", scenario="duel.yaml")
    assert lines[0].endswith(f" = 4: {working}")


def test_a_condition_that_changes_the_dice_is_named_with_them(pennon, write):
    write("duel.rules", DUEL % "roll f.damage")
    write("duel.yaml", "rules: duel.rules\nsides:\n  red:\n    ann: {}")
    lines = shown(pennon, "enlarge ann", "test ann rolled 7", scenario="duel.yaml")
    assert lines[0].endswith("1d6+1d4 = 7, with enlarged")


def test_a_condition_that_the_rules_lack_is_named_too(pennon, write):
    write("duel.rules", DUEL % "roll 1d20 + bonus")
    ann = '{to_hit: 2, conditions: ["cover with to_hit -3"]}'
    write("duel.yaml", f"rules: duel.rules\nsides:\n  red:\n    ann: {ann}")
    lines = shown(pennon, "test ann rolled 4", scenario="duel.yaml")
    assert lines[0].endswith("4 + 2 (bonus) − 3 (cover) = 3")


@pytest.fixture
def storm(pennon, write):
    for path in (STORM, STORM.with_suffix(".rules")):
        write(path.name, path.read_text(encoding="utf-8"))

    def last(*commands):
        lines = shown(pennon, *commands, scenario=STORM.name)
        return [re.sub(r" \S*:\d+$", "", line).lstrip("│├└ ") for line in lines]

    return last


def test_the_story_tells_dice_options_questions_and_conditions(storm):
    lines = storm("shoot archers bow watch rolled 4 5")
    assert "to hit 6d6 = 4, rerolling 1" in lines[0]
    assert [line for line in lines if line.startswith("watch: ")][:3] == [
        "watch: Spend luck to halve 5? yes (by default)",
        "watch: Which rank takes the losses? 1 (by default)",
        "watch: pinned for 1 round.",
    ]
    lines = storm("bless watch", "storm archers watch rolled 6 2")
    assert "watch: no longer blessed." in lines
    assert "archers, losses 3d4 = 2, dropping the lowest 1" in lines
    assert not any("no longer" in line for line in storm("storm archers watch rolled 6 2"))


def test_a_test_that_owes_nothing_to_a_roll_is_not_hung_on_it(storm):
    lines = storm("set watch.luck 0", "shoot archers bow watch rolled 4 5")
    assert lines[1] == "watch, losses 2d3 = 5"
    assert not any("> 0" in line for line in lines)


def test_why_names_the_part_that_changed_and_the_default_that_was_taken(storm):
    lines = storm("shoot archers bow watch rolled 4 5", "why")
    assert "archers.weapons[1].shots: 3 → 2" in lines
    assert "watch.ranks[1]: 5 → 3" in lines
    assert "5 (losses) ≥ 4 → yes" in lines
    lines = storm("shoot archers bow watch rolled 4 5", "why archers.weapons")
    assert lines[1].startswith("weapons[1].shots changed from 3 to 2 by command 1")


def test_why_a_field_names_its_conditions_and_what_ended_them(storm):
    assert storm("bless watch", "why watch.nerve")[:2] == [
        "watch.nerve = 8 (stored)",
        "+ 1 (blessed), 2 rounds left",
    ]
    assert storm("bless watch", *["next"] * 6, "why watch.nerve")[1:] == [
        "changed from 8 by command 7, next",
        "blessed ran out at round 3",
    ]
    lines = storm("bless watch", "storm archers watch rolled 6 2", "why watch.nerve")
    assert lines[2:] == ["action storm", "take blessed from target"]
    lines = storm("bless watch", "take blessed from watch", "why watch.nerve")
    assert lines[2:] == ["blessed was taken away"]


def test_why_goes_into_a_record():
    session = Session(*load_scenario(DISK, STORM, []), 1)
    Battle(LiveBattle(session)).run("shoot archers bow watch rolled 0")
    Battle(LiveBattle(session)).run("shoot archers sling watch rolled 0")

    def why(*path):
        reason = explain_field(session.played, session.machine.pieces[0], "weapons", path)
        return reason.text, reason.because[0].text

    assert why(1, "shots") == (
        "archers.weapons[1].shots = 2 (stored)",
        "changed from 3 by command 1, shoot archers bow watch",
    )
    assert why(1, "needs")[1] == "unchanged since the opening of the battle"
    assert why(1, "worth") == ("archers.weapons[1].worth = 12", "6 (bearers) × 2 = 12")


def test_a_scoring_roll_says_what_each_face_is_worth(storm):
    line = storm("bless archers", "shoot archers bow watch rolled 0")[0]
    assert "rerolling 1, scoring 1 for 3–5 and 2 for 6, with blessed" in line


def test_an_answer_that_was_given_is_not_called_the_default(storm):
    lines = storm("shoot archers bow watch rolled 4 5 answered no 2")
    assert "watch: Spend luck to halve 5? no" in lines


def test_a_one_off_modifier_is_named(pennon):
    lines = shown(pennon, 'attack spears thieves with "to hit" +2 rolled 3')
    assert "3 + 2 (one-off)" in " ".join(lines)


def test_a_renamed_piece_has_one_career(pennon):
    commands = typed("shoot archers bow watch rolled 4 5", "rename watch guard")
    assert pennon("play", STORM, "--record", "b.battle", stdin=commands).status == 0
    text = pennon("report", "b.battle").out
    assert "| guard | **survived** | 8 |" in text
    assert not re.search(r"\| watch \||rename", text)


@pytest.fixture
def battle(pennon, write):
    commands = ["bless archers", "mend watch", "shoot archers bow watch rolled 4 5"]
    commands += ["shoot archers sling watch rolled 3", *["next"] * 6]
    write("storm.rules", STORM.with_suffix(".rules").read_text(encoding="utf-8"))
    mend = write("mend.rules", HOUSE + "referee action mend(c: company):\n    c.luck += 1\n")
    options = ["--rules", mend, "--seed", 1, "--record", "wall.battle"]
    assert pennon("play", STORM, *options, stdin=typed(*commands, "set watch.aim 2")).status == 0
    return "wall.battle"


@pytest.mark.parametrize(
    ("house_rule", "blamed"),
    [
        ("replace condition blessed:\n    aim += 2\n    nerve += 1", "condition `blessed`"),
        ("replace clock round, rounds = battle.round * 2", "clock `round`"),
        ("extend record weapon:\n    replace damage: dice = 2", "default of `damage`"),
        (
            "replace step thin(c: company, losses: whole number):\n"
            '    c.ranks[ask c "Which?" from [2, 1]] -= losses',
            "asks “Which?” and takes 2, not 1",
        ),
    ],
)
def test_a_what_if_blames_what_was_changed(pennon, write, battle, house_rule, blamed):
    run = pennon("replay", battle, "--rules", write("other.rules", f"{HOUSE}{house_rule}\n"))
    assert blamed in " ".join(run.out.split()), run.err


def test_the_report_has_answers_and_conditions_but_no_corrections(pennon, battle):
    text = pennon("report", battle).out
    assert "- watch: Spend luck to halve 5? yes (by default)" in text
    assert "| archers | blessed | 1 | 10 |\n| watch | pinned | 3 | 7 |" in text
    assert "- archers: no longer blessed." in text
    assert not re.search("mend|set watch", text)
    assert "Left out: 2 corrections by the referee." in text


def test_why_tells_the_choices_of_an_action_from_its_requirements(pennon):
    lines = shown(pennon, "shoot archers bow watch", "why", scenario=EXAMPLES / "storm.yaml")
    assert sum("the choices of shoot: met" in line for line in lines) == 1
    assert sum("constraint shoot: met" in line for line in lines) == 1
