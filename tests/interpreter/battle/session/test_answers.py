"""The questions that rules ask."""

from fractions import Fraction
from pathlib import Path

import pytest
from playing import EXAMPLES, objects, piece, played, typed

from pennon.interpreter import Battle, PennonError, replay

STORM = EXAMPLES / "storm.yaml"
VOLLEY = "shoot archers bow watch rolled 4 5"  # Five losses, or two for the watch's one luck.


def storm(*commands, **options):
    return played(*commands, scenario=STORM, **options)


def watch(battle):
    return piece(battle, "watch")["ranks"], piece(battle, "watch")["luck"]


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr("pennon.repl.prompt.lines.at_terminal", lambda: True)


@pytest.mark.parametrize(
    ("command", "after"),
    [
        (VOLLEY, ([3, 5], 0)),
        (f"{VOLLEY} answered no", ([0, 5], 1)),
        (f"{VOLLEY} answered ? 2", ([5, 3], 0)),
        ("shoot archers bow watch answered N, 2 rolled 4 5", ([5, 0], 1)),
    ],
)
def test_answers_go_in_order_and_the_rest_are_defaults(command, after):
    battle = storm(command, record="a.battle")
    assert watch(battle) == watch(replay("a.battle")) == after


def test_the_result_lists_answers_and_those_left_over():
    result = storm().run(f"{VOLLEY} answered no, 2, maybe")
    assert result.answers == [
        {"question": "Spend luck to halve 5?", "value": False},
        {"question": "Which rank takes the losses?", "value": 2},
    ]
    assert result.unused == ["maybe"]
    assert storm().run("shoot archers bow#1 watch rolled 0 answered no").unused == ["no"]


@pytest.mark.parametrize(
    ("answers", "hint"), [("yse", "did you mean `yes`?"), ("1", "`yes` and `no`"), ("y 3", "`2`")]
)
def test_an_answer_that_is_no_choice_changes_nothing(answers, hint):
    battle = storm()
    assert hint in battle.run(f"{VOLLEY} answered {answers}").error
    assert battle.state() == storm().state()


def test_amend_and_what_if_keep_answers_though_the_numbers_differ(write):
    battle = storm(f"{VOLLEY} answered no, 2", record="a.battle")
    write("low.rules", "replace table shelter(ground) -> saves:\n    otherwise -> 2\n")
    assert watch(replay("a.battle", rules=["low.rules"])) == ([5, 0], 1)
    battle.run("amend 1 shoot archers bow watch rolled 4 4")
    assert watch(battle) == watch(replay("a.battle")) == ([5, 1], 1)
    battle.run("undo 2")
    assert watch(battle) == ([5, 5], 1)


@pytest.mark.parametrize(
    ("old", "new"), [('= "2"', '= "3"'), ('  answer "watch" "Which', "  say ")]
)
def test_replay_checks_the_answers(old, new):
    storm(f"{VOLLEY} answered no, 2", record="a.battle").close()
    Path("b.battle").write_text(Path("a.battle").read_text().replace(old, new))
    with pytest.raises(PennonError, match="no answer that fits"):
        replay("b.battle")


def test_odds_honour_answers():
    assert storm().odds(f"{VOLLEY} answered no", "watch.luck").distribution == {1: Fraction(1)}
    assert storm().odds(VOLLEY, "watch.luck").distribution == {0: Fraction(1)}


def test_a_terminal_asks_until_it_has_a_choice(pennon, terminal):
    run = pennon("play", STORM, "--json", stdin=typed(VOLLEY, "perhaps", "no", ""))
    assert [it["value"] for it in objects(run)[0]["answers"]] == [False, 1]
    assert run.err.count("yes, no [yes]?") == 2 and "`perhaps` is no answer" in run.err


def test_auto_asks_nothing(pennon, terminal):
    run = pennon("play", STORM, "--json", "--seed", 1, stdin=typed("auto"))
    assert objects(run)[0]["ok"] and objects(run)[0]["answers"] and "]?" not in run.err


def test_the_opening_may_ask(pennon, terminal, write):
    write("g.rules", """
        kind man:
            leads: yes or no = no
        trigger muster at start:
            say "Form up."
            let m = ask first(all side) "Who leads?" from all man
            m.leads = yes
        """)  # fmt: skip
    write("g.yaml", "rules: g.rules\nsides: {red: {Al: {}, Bo: {}}}")
    run = pennon("play", "g.yaml", "--record", "a.battle", stdin=typed("b"))
    assert run.out.startswith("Form up.") and run.out.count("Form up.") == 1
    write("more.rules", "extend kind man:\n    hp: number = 1\n")
    for battle in (replay("a.battle"), replay("a.battle", rules=["more.rules"])):
        assert piece(battle, "Bo")["leads"]
    assert piece(Battle.load("g.yaml"), "Al")["leads"]


def test_answered_and_with_are_still_text_in_a_game_that_asks_nothing():
    battle = played("split spears 3 they answered yes with morale -2", record="a.battle")
    assert "they answered yes with morale -2" in replay("a.battle").state()["pieces"]
    assert battle.run("next answered yes").unused == ["yes"]


def test_a_roll_is_shown_before_the_question_about_it(pennon, terminal, write):
    write("g.rules", """
        kind man:
            score: number = 0
        action try(m: man):
            let die = roll 1d6 as "luck"
            m.score = 6 if ask m "Cheat?" default die < 3 else die
        """)  # fmt: skip
    write("g.yaml", "rules: g.rules\nsides: {red: {Al: {}}}")
    run = pennon("play", "g.yaml", stdin=typed("dice ask", "try al", 2))
    assert "luck 1d6 = 2" in run.out and "luck 1d6? " in run.err and "[yes]?" in run.err


def test_a_roll_is_not_told_again_with_each_question(pennon, terminal):
    assert pennon("play", STORM, stdin=typed(VOLLEY, "no", "2")).out.count("losses 2d3 = 5") == 1
