"""`pennon check` says ok only of what it has read and used."""

from pathlib import Path

import pytest

GAME = "kind man:\n    hp: number = 1\n"
HOUSE = 'ruleset "Mine":\n    extends "skirmish"\n'
SCENARIO = "rules: skirmish\ninclude: more.yaml\nsides: {red: {a: {count: 2, hp_each: 4}}}\n"


@pytest.mark.parametrize("rules", [(), ("skirmish",), ("m20",), ("skirmish", "m20")])
@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("broken.rules", HOUSE + "define x = 1 +\n", "broken.rules:3"),
        ("unknown.rules", HOUSE + "define x = nonsense\n", "nonsense"),
        ("failing.rules", HOUSE + 'example "sums":\n    expect 1 == 2\n', 'example "sums"'),
        ("orcs.csv", "name,hp\norc,4,5\n", "orcs.csv:2"),
        ("notes.txt", "Bring the dice.\n", "notes.txt:1"),
        ("empty.rules", "", "no rules in"),
        ("remarks.rules", "# To do\n", "no rules in"),
    ],
)
def test_a_bad_file_fails_whatever_the_rules(pennon, write, name, text, cause, rules):
    run = pennon("check", write(name, text), *(f"--rules={it}" for it in rules))
    assert run.status == 1 and ": ok" not in run.out and cause in run.err


@pytest.mark.parametrize("heading", [HOUSE, ""])
def test_a_house_rule_is_checked_over_the_game_that_is_named(pennon, write, heading):
    text = heading + "replace define leadership(u: unit) = 0\n"
    text += 'example "mine":\n    expect 1 == 1\n'
    alone = pennon("check", write("alone.rules", HOUSE + text.removeprefix(HOUSE)))
    run = pennon("check", write("mine.rules", text), "--rules", "skirmish")
    assert run.status == 0 and run.out.split(": ok")[1] == alone.out.split(": ok")[1]
    assert "changed" in run.out


def test_one_game_is_not_checked_in_place_of_another(pennon, write):
    run = pennon("check", write("game.rules", GAME), "--rules", "skirmish")
    assert (run.status, run.out) == (1, "") and "each a whole game" in run.err
    assert pennon("check", "game.rules", "--rules", "game.rules").status == 0


def test_a_scenario_s_own_game_is_not_replaced_in_silence(pennon, write):
    write("broken.rules", GAME + "define x = 1 +\n")
    write("s.yaml", "rules: broken.rules\nsides: {red: {}}")
    assert "`broken.rules` is not checked" in pennon("check", "s.yaml", "--rules", "skirmish").err


def test_a_battle_is_not_checked_with_other_rules(pennon):
    run = pennon("check", "lord-baba.battle", "--rules", "m20")
    assert run.status == 1 and "pennon replay lord-baba.battle --rules m20" in run.err


def test_the_files_that_a_troop_file_includes_are_read(pennon, write):
    run = pennon("check", write("t.yaml", "include: missing.yaml\ntroops: {a: {}}\n"))
    assert run.status == 1 and "missing.yaml" in run.err


@pytest.mark.parametrize(
    ("included", "lost"),
    [
        ("troops: {}\nsides: {blue: {b: {}}}\n", "the pieces here"),
        ("rules: skirmish\nsides: {blue: {b: {}}}\n", "the pieces here"),
        ("troops: {}\nbattle: {round: 3}\n", "the battle's fields here"),
        ("troops: {}\nrules: [skirmish, descending-ac]\n", "`descending-ac` is not in force"),
    ],
)
def test_what_include_leaves_out_is_named(pennon, write, included, lost):
    write("more.yaml", included)
    run = pennon("check", write("s.yaml", SCENARIO))
    assert run.status == 0 and run.err.count("warning:") == 1
    assert lost in run.err and "more.yaml:2" in run.err


@pytest.mark.parametrize("call", ["play s.yaml", "simulate s.yaml -n 1", "odds s.yaml --of 1"])
def test_it_is_named_wherever_a_scenario_loads(pennon, write, call):
    write("more.yaml", "troops: {}\nsides: {blue: {b: {}}}\n")
    write("s.yaml", SCENARIO)
    assert pennon(*call.split()).err.count("the pieces here are left out") == 1


def test_a_troop_file_may_name_the_rules_that_are_in_force(pennon, write):
    write("more.yaml", "title: More\nrules: skirmish\ntroops: {}\n")
    assert pennon("check", write("s.yaml", SCENARIO)).err == ""


@pytest.mark.parametrize("rules", ['side.name == "blu"', 'side == "blu"'])
def test_a_side_that_the_scenario_lacks_is_named(pennon, write, rules):
    write("g.rules", GAME + f"    derived ours = {rules}\n")
    run = pennon("check", write("s.yaml", "rules: g.rules\nsides: {blue: {a: {}}}"))
    assert run.status == 0 and "no side `blu`" in run.err


def test_wildcards_are_expanded_where_the_shell_has_not(pennon, write):
    for name in ("[old] a.rules", "[old] b.rules", "other.rules"):
        write(name, GAME)
    run = pennon("check", "[old] *.rules")
    assert [line.partition(":")[0] for line in run.out.splitlines()] == [
        "[old] a.rules",
        "[old] b.rules",
    ]
    assert pennon("check", "*.yaml").status == 1 and len(list(Path().iterdir())) == 3


@pytest.mark.parametrize("call", ["play", "rulebook skirmish", "odds lord-baba --of 1"])
def test_rules_that_a_whole_game_replaces_are_named(pennon, call):
    run = pennon(*call.split(), "--rules", "m20", "--rules", "skirmish")
    assert run.status == 1 and "`m20.rules` is not used" in run.err
    assert pennon(*call.split(), "--rules", "skirmish", "--rules", "m20").err == ""


def test_a_warning_about_the_opening_is_shown(pennon, write):
    write("g.rules", GAME + '    warn if hp > 9: "{name} is very tough."\n')
    run = pennon("check", write("s.yaml", "rules: g.rules\nsides: {red: {a: {hp: 10}}}"))
    assert run.status == 0 and "warning:" in run.err and "a is very tough." in run.err
