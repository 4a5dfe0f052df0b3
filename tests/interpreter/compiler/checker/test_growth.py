"""House rules over records, conditions, clocks and headlines, and over a game that has grown."""

import pytest

from pennon.grammar.diagnostics import PennonError
from pennon.interpreter.battle.session.examples import run_examples
from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK

GAME = """
    clock round, rounds = battle.round
    headline = "Round {battle.round}, {battle.weather}{omen}"
    define omen = ""

    kind battle:
        round: whole number = 1
        weather: one of sun, rain = sun

    record blade:
        name: text
        edge: number = 1
        grip: one of plain, wire = plain
        derived worth = edge * 10

    kind fencer:
        hp: number = 20
        luck: number = 0

    condition blessed:
        "Heartened."
        hp += 1
        luck += 1

    define harm(n: number, bonus: number = 0) = n + bonus
    define swing(n: number, echo: number = n * 10) = n + echo
    define gamble(n: number, die: number = roll 1d6) = n + die

    action hit(f: fencer, n: number = 1, twice: yes or no = no):
        f.hp -= harm(n) * (2 if twice else 1)

    action lunge(f: fencer, reach: number in [1, 2] = 1):
        f.hp -= harm(reach, bonus: 3)

    constraint near on lunge:
        require reach <= f.hp

    referee action heal(f: fencer):
        f.hp += 1
"""


@pytest.fixture
def under(own_folder, write):
    write("duel.rules", GAME)

    def checked(*texts):
        files = [write(f"{n}.rules", f'extends "duel.rules"\n{it}\n') for n, it in enumerate(texts)]
        return check(with_rules(DISK, (), files))

    return checked


@pytest.mark.parametrize(
    ("rule", "lines"),
    [
        ("extend record blade:\n  rust: number = edge + 1", ['expect blade(name: "x").rust == 2']),
        (
            "extend record blade:\n  replace derived worth = usual() + 1\n  extend grip: gold",
            ['expect blade(name: "x", grip: gold).worth == 11'],
        ),
        ("replace record blade:\n  n: number", ["expect blade(n: 2).n == 2"]),
        (
            "extend condition blessed:\n  replace hp *= 2\n  remove luck",
            ["give blessed to f", "expect f.hp == 40 and f.luck == 0"],
        ),
        ("extend condition blessed: hp += 2", ["give blessed to f", "expect f.hp == 23"]),
        ("replace condition blessed", ["give blessed to f", "expect f.hp == 20 and f has blessed"]),
        (
            "replace clock round = usual() * 2",
            ["give blessed to f for 2 rounds", "battle.round = 2", "expect not f has blessed"],
        ),
        # `lunge` gives `harm` a bonus of 3, which these house rules have never heard of.
        ("replace define harm(n: number) = usual() * 2", ["lunge(f)", "expect f.hp == 12"]),
        ("replace define harm(x: number) = usual(x + 1)", ["lunge(f)", "expect f.hp == 15"]),
        ("replace define harm(n: number) = usual(n, 7)", ["lunge(f)", "expect f.hp == 12"]),
        (
            "replace define harm(n: number):\n  let bonus = 5\n  return usual(n) + bonus",
            ["lunge(f)", "expect f.hp == 11"],
        ),
        (
            "replace define harm(n: number) = usual() + 1\n"
            "replace define harm(n: number) = usual() * 2",
            ["lunge(f)", "expect f.hp == 10"],
        ),
        (
            "replace action hit(f: fencer):\n  usual()\n  f.luck += 1",
            ["hit(f, 3, yes)", "expect f.hp == 14 and f.luck == 1"],
        ),
        (
            "replace action lunge(f: fencer):\n  usual()",
            ["expect not can lunge(f, 3)", "lunge(f, 2)", "expect f.hp == 15"],
        ),
        # Where nothing gives the parameter, its default belongs to each call of `usual`.
        ("replace define swing(n: number) = usual(n + 1)", ["expect swing(1) == 22"]),
        ("replace define gamble(n: number) = n", ["expect gamble(1) == 1"]),
        (
            "replace define gamble(n: number) = usual(n) + usual(n)",
            ["expect gamble(1) == 9 rolled 3, 4"],
        ),
    ],
)
def test_a_house_rule_does_what_it_says(under, rule, lines):
    example = "\n  ".join(['example "it":', 'given f = fencer(side: "red")', *lines])
    results = run_examples(under(f"{rule}\n{example}"))
    assert [it.diagnostics for it in results] == [()]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("remove record blade\ndefine b(x: blade) = 1", "there is no type or kind `blade`"),
        ("extend record blade:\n  remove edge", "`edge` means nothing here"),
        (
            "remove clock round\nstep s(f: fencer): give blessed to f for 1 round",
            "no clock `round`",
        ),
        ("remove condition blessed\ndefine b(f: fencer) = f has blessed", "no condition `blessed`"),
        ("extend kind blade:\n  n: number", "`blade` is a record, not a kind"),
        ("replace define harm(n: number) = n + bonus", "write it in to use it"),
        ("replace headline = battle.wether", "did you mean `weather`?"),
    ],
)
def test_a_wrong_house_rule_is_told_why(under, rule, message):
    with pytest.raises(PennonError) as caught:
        under(rule)
    assert message in str(caught.value)


def test_the_prompt_can_give_what_a_replaced_action_inherits(under):
    hit = under("replace action hit(f: fencer):\n  usual()").actions["hit"]
    assert [it.name for it in hit.parameters] == ["f", "n", "twice"]


def test_a_replacement_keeps_what_it_does_not_say(under):
    program = under("replace action heal(f: fencer): f.hp += 2\nreplace condition blessed: hp += 5")
    assert [it.name for it in program.actions.values() if it.referee] == ["heal"]
    assert program.conditions["blessed"].description == "Heartened."


@pytest.mark.parametrize(
    "rule",
    [
        "remove headline",
        "extend kind battle:\n  remove weather",
        'replace define omen = "{roll 1d6}"',
    ],
)
def test_a_headline_gives_way_to_a_house_rule(under, rule):
    program = under(rule)
    assert program.headline is None
    assert program.warnings == []


def test_a_headline_can_be_added_to(under):
    assert under('replace headline = usual() + "!"', "define other = 1").headline


@pytest.mark.parametrize(
    "user",
    [
        "extend condition blessed: hp += harm(1)",
        "replace clock round = harm(1)",
        "extend record blade:\n  derived bite = harm(1)",
        'replace headline = "{harm(1)}"',
        "action aim(n: number in [harm(1)]): say n",
    ],
)
def test_a_change_is_not_idle_if_any_sort_of_formula_reaches_it(under, user):
    change = "replace define harm(n: number, bonus: number = 0) = 2"
    cut_off = "remove action hit\nremove action lunge\nremove constraint near"
    warnings = under(change, cut_off).warnings  # One for each action that called it.
    assert ["nothing calls `harm`" in it.title for it in warnings] == [True, True]
    assert under(change, f"{cut_off}\n{user}").warnings == []


def test_a_clock_may_read_a_field_that_is_no_number(write):
    game = "kind battle:\n    night: yes or no = no\nclock watch = 1 if battle.night else 0"
    write("watch.rules", game + "\nkind unit")
    write("house.rules", "extend kind unit:\n    n: number = 0")
    assert "watch" in check(with_rules(DISK, (), ["watch.rules", "house.rules"])).clocks
