"""House rules: what each verb does, how they stack, and what a wrong one is told."""

import json

import pytest

from pennon.interpreter.compiler.checker.check import check
from pennon.interpreter.compiler.sources.layers import with_rules
from pennon.interpreter.host.disk import DISK

GAME = """
    ruleset "Duel"

    words stance: guard, lunge

    kind battle:
        log: text = ""

    kind fencer:
        hp: number = 10
        luck: number = 1
        blade: one of foil, sabre = foil
        stance: stance = guard
        derived reach = 2
        show hp, luck

    table edge(n) -> bonus:
        1-2 -> 1
        3-4 -> 2
        5+  -> 3

    define harm(n: number) = edge(n)

    action hit(f: fencer, n: number = 1):
        f.hp -= harm(n)

    constraint standing on hit:
        require f.hp > 0 else "{f} is down."

    trigger one(f: fencer) when f.hp < 10:
        battle.log += "1"

    trigger two(f: fencer) when f.hp < 10:
        battle.log += "2"

    example "a touch costs 1":
        given f = fencer(side: "x")
        hit(f)
        expect f.hp == 9
"""
SCENARIO = """
    rules: duel.rules
    sides:
      red:
        ann: {}
      blue:
        bob: {hp: 0}
"""


@pytest.fixture(autouse=True)
def duel(own_folder, write):
    write("duel.rules", GAME)
    write("duel.yaml", SCENARIO)


@pytest.fixture
def house(write):
    def write_house_rule(name, text, base="duel.rules"):
        return write(f"{name}.rules", f'ruleset "{name}":\n    extends "{base}"\n\n{text}\n')

    return write_house_rule


@pytest.fixture
def play(pennon):
    """Play the duel under some house rules, and give each command's record."""

    def run(commands, *rules):
        options = [word for name in rules for word in ("--rules", name)]
        out = pennon("play", "duel.yaml", "--json", *options, stdin=commands + "\n").out
        return [json.loads(line) for line in out.splitlines()]

    return run


def ann(record):
    return record["state"]["pieces"]["ann"]


@pytest.mark.parametrize(
    ("text", "command", "field", "value"),
    [
        ("replace define harm(n: number) = 4", "hit ann", "hp", 6),
        ("replace define harm(n: number) = usual(n + 2) * 2", "hit ann", "hp", 6),
        ("replace define harm(n: number) = usual() + 1", "hit ann 5", "hp", 6),
        ("replace action hit(f: fencer, n: number = 3):\n    usual(f, n)", "hit ann", "hp", 8),
        ("replace table edge(n) -> bonus:\n    otherwise -> 7", "hit ann", "hp", 3),
        ("extend table edge:\n    replace 3-4 -> 5", "hit ann 3", "hp", 5),
        ("extend table edge:\n    0 -> 1/2", "hit ann 0", "hp", 9.5),
        (
            "extend table edge:\n    remove 5+\n    each 2 -> +2",
            "hit ann 7",
            "hp",
            4,
        ),
        ("extend kind fencer:\n    replace hp: number = 20", "hit ann", "hp", 19),
        ("extend kind fencer:\n    fame: number = hp * 2", "hit ann", "fame", 20),
        ("extend kind fencer:\n    replace derived reach = usual() + 1", "hit ann", "reach", 3),
        ("extend kind fencer:\n    remove luck", "hit ann", "luck", None),
        ("extend kind fencer:\n    extend blade: epee", "set ann.blade epee", "blade", "epee"),
        ("extend words stance: retreat", "set ann.stance retreat", "stance", "retreat"),
        ("trigger sting after hit:\n    f.luck += n", "hit ann 4", "luck", 5),
    ],
)
def test_a_house_rule_states_only_what_differs(house, play, text, command, field, value):
    (record,) = play(command, house("variant", text))
    assert record["ok"]
    assert ann(record).get(field) == value


def test_the_game_is_left_as_it_was(house, play):
    play("hit ann", house("variant", "extend table edge:\n    replace 1-2 -> 5"))
    assert ann(play("hit ann")[0])["hp"] == 9


def test_removing_a_constraint_allows_what_it_refused(house, play):
    assert play("hit bob")[0]["refused_by"] == ["standing"]
    assert play("hit bob", house("cruel", "remove constraint standing"))[0]["ok"]


def test_removing_an_action_takes_its_constraints_with_it(house, pennon, play):
    peace = house("peace", "remove action hit")
    assert pennon("check", peace).status == 0
    assert not play("hit ann", peace)[0]["ok"]


def test_a_removed_word_is_refused(house, play):
    calm = house("calm", "extend words stance:\n    remove lunge")
    assert not play("set ann.stance lunge", calm)[0]["ok"]


def test_a_replaced_action_keeps_its_constraints(house, play):
    text = "replace action hit(f: fencer):\n    f.hp = -5"
    assert play("hit bob", house("hard", text))[0]["refused_by"] == ["standing"]


def test_usual_in_a_constraint_adds_to_it(house, play):
    text = "replace constraint standing on hit:\n    usual()\n    require n < 3"
    records = play("hit bob\nhit ann 3\nhit ann 2", house("gentle", text))
    assert [record["refused_by"] for record in records] == [["standing"], ["standing"], []]


def test_a_replacement_keeps_its_place_and_a_new_part_goes_last(house, play):
    text = (
        'trigger three(f: fencer) when f.hp < 10:\n    battle.log += "3"\n'
        'replace trigger one(f: fencer) when f.hp < 10:\n    battle.log += "A"\n    usual(f)'
    )
    assert play("hit ann", house("more", text))[0]["state"]["battle"]["log"] == "A123"


def test_house_rules_stack_in_the_order_given(house, play, pennon):
    double = house("double", "replace define harm(n: number) = usual(n) * 2")
    plus = house("plus", "replace define harm(n: number) = usual(n) + 3")
    assert ann(play("hit ann", double, plus)[0])["hp"] == 10 - (1 * 2 + 3)
    assert ann(play("hit ann", plus, double)[0])["hp"] == 10 - (1 + 3) * 2
    assert "warning" not in pennon("check", double, "--rules", plus).err


def test_a_shared_base_is_applied_once(house, play):
    house("double", "replace define harm(n: number) = usual(n) * 2")
    left = house("left", "define a() = 1", base="double.rules")
    right = house("right", "define b() = 1", base="double.rules")
    assert ann(play("hit ann", left, right)[0])["hp"] == 8


def test_a_scenario_lists_house_rules(house, write, play):
    house("double", "replace define harm(n: number) = usual(n) * 2")
    write("duel.yaml", SCENARIO.replace("duel.rules", "[duel.rules, double.rules]"))
    assert ann(play("hit ann")[0])["hp"] == 8


def test_extends_is_relative_to_the_file(house, play):
    far = house("club/far", "replace define harm(n: number) = 4", base="../duel.rules")
    assert ann(play("hit ann", far)[0])["hp"] == 6


def test_a_whole_game_replaces_what_was_there(write, house, play):
    double = house("double", "replace define harm(n: number) = usual(n) * 2")
    other = write("other.rules", GAME.replace("Duel", "Other").replace("= edge(n)", "= 7"))
    stack = with_rules(DISK, with_rules(DISK, (), [double]), [other])
    assert [layer.name for layer in stack] == ["other"]
    assert "`double.rules` is not used" in check(stack).warnings[0].title
    assert ann(play("hit ann", other)[0])["hp"] == 3


def test_an_edited_copy_of_the_game_keeps_its_house_rules(write, house, play):
    double = house("double", "replace define harm(n: number) = usual(n) * 2")
    copy = write("copy.rules", GAME.replace("= edge(n)", "= 3"))
    assert ann(play("hit ann", double, copy)[0])["hp"] == 10 - 2 * 3


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("replace define harm(n: number) = 2", "replace define harm(n: number) = 3"),
        ("extend table edge:\n    replace 1-2 -> 2", "extend table edge:\n    replace 1-2 -> 3"),
        ("extend table edge:\n    replace 1-2 -> 2", "replace table edge:\n    1+ -> 3"),
        (
            "extend table edge:\n    replace 3-4 -> 2",
            "extend table edge:\n    remove 3-4\n    3..4 -> 1",
        ),
        (
            "extend kind fencer:\n    replace luck: number = 2",
            "extend kind fencer:\n    replace luck: number = 3",
        ),
        ("replace constraint standing on hit:\n    require yes", "remove constraint standing"),
    ],
)
def test_discarding_another_replacement_is_refused_and_names_both(house, pennon, earlier, later):
    run = pennon("check", house("earlier", earlier), "--rules", house("later", later))
    assert run.status == 1
    assert "error: later.rules discards what earlier.rules did" in run.err
    assert "earlier.rules:" in run.err
    assert "later.rules:" in run.err


def test_two_house_rules_may_make_the_same_change(house, pennon):
    same = "replace define harm(n: number) = edge(n)\nextend table edge:\n    replace 5+ -> 9"
    assert pennon("check", house("earlier", same), "--rules", house("later", same)).status == 0


def test_house_rules_on_different_rows_do_not_warn(house, pennon):
    low = house("low", "extend table edge:\n    replace 3-4 -> 0")
    high = house("high", "extend table edge:\n    replace 5+ -> 9")
    assert pennon("check", low, "--rules", high)[::2] == (0, "")


def test_from_the_start_is_refused_in_mid_battle(write, play):
    text = 'ruleset "Early":\n    extends "duel.rules"\n    from the start\n'
    early = write("early.rules", text + "replace define harm(n: number) = 4\n")
    refused, after = play(f"use {early}\nhit ann")
    assert not refused["ok"]
    assert ann(after)["hp"] == 9
    assert ann(play("hit ann", early)[0])["hp"] == 6


def test_a_base_example_is_changed_and_not_failed(house, pennon):
    run = pennon("check", house("hard", "replace define harm(n: number) = 4"))
    assert run.status == 0
    assert "1 changed" in run.out


def test_a_house_rules_own_example_can_fail(house, pennon):
    run = pennon("check", house("wrong", 'example "sums":\n    expect harm(1) == 2'))
    assert run.status == 1
    assert "wrong.rules:5" in run.err


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("replace define harn(n: number) = 1", ["bad.rules:4", "did you mean `harm`?"]),
        ("remove trigger tow", ["bad.rules:4", "did you mean `two`?"]),
        ("extend kind fencr:\n    a: number = 1", ["bad.rules:4", "did you mean `fencer`?"]),
        ("extend kind fencer:\n    replace luk: number = 1", ["bad.rules:5", "`luck`"]),
        ("extend table edge:\n    replace 3-5 -> 1", ["bad.rules:5", "no row `3-5`"]),
        ("define harm(n: number) = 1", ["bad.rules:4", "duel.rules:21", "`replace`"]),
        ("extend kind fencer:\n    luck: number = 2", ["bad.rules:5", "duel.rules:10"]),
        ("replace step hit(f: fencer):\n    stop", ["bad.rules:4", "duel.rules:23"]),
        ("extend table edge:\n    4-5 -> 9", ["overlap", "bad.rules:5", "duel.rules:18"]),
        ("extend table edge:\n    -5..-2 -> 0", ["gap", "bad.rules:5", "duel.rules:17"]),
        ("extend table edge:\n    remove 3-4", ["gap", "duel.rules:17", "duel.rules:19"]),
        ("remove define harm", ["duel.rules:24", "bad.rules:4", "removed"]),
        ("extend kind fencer:\n    remove hp", ["duel.rules:24", "bad.rules:5", "removed"]),
        ("replace define harm() = 1", ["duel.rules:24", "bad.rules:4"]),
        ("replace define harm(n: number) = harm(n) + 1", ["bad.rules:4", "`usual(...)`"]),
    ],
)
def test_a_wrong_house_rule_is_given_its_place_and_cause(house, pennon, text, wanted):
    run = pennon("check", house("bad", text))
    assert run.status == 1
    assert [part for part in wanted if part not in run.err] == [], run.err


def test_a_cycle_shows_both_places(house, pennon):
    house("hen", "", base="egg.rules")
    run = pennon("check", house("egg", "", base="hen.rules"))
    assert run.status == 1
    for part in ("circle", "egg.rules:2", "hen.rules:2"):
        assert part in run.err


def test_a_missing_base_is_named_with_a_suggestion(house, pennon):
    run = pennon("check", house("lost", "", base="dual.rules"))
    assert run.status == 1
    for part in ("lost.rules:2", "dual.rules", "did you mean `duel.rules`?"):
        assert part in run.err


def test_a_house_rule_for_another_game_names_both_games(pennon):
    run = pennon("play", "duel.yaml", "--rules", "m20")
    assert run.status == 1
    for part in ("m20.rules:", "duel.rules:1", "skirmish", "Duel"):
        assert part in run.err


def test_usual_in_the_outcome_passes_on_its_verdict(house, play):
    house("knockout", 'outcome:\n    if battle.log != "":\n        victory "blue"')
    text = 'replace outcome:\n    usual()\n    if battle.log != "12":\n        draw'
    records = play("status\nhit ann", house("timed", text, base="knockout.rules"))
    assert [record["outcome"] for record in records] == ["draw", "blue"]


def fencer_under(*files):
    return check(with_rules(DISK, (), files)).kinds["fencer"]


def test_show_adds_columns_and_replace_show_starts_afresh(house):
    more = house("more", "extend kind fencer:\n    show reach")
    fresh = house("fresh", "extend kind fencer:\n    replace show reach")
    assert fencer_under(more).shown == ["hp", "luck", "reach"]
    assert fencer_under(fresh).shown == ["reach"]


def test_a_replaced_field_keeps_its_description_unless_it_brings_one(house):
    first = house("first", 'extend kind fencer:\n    replace hp: number = 5 "Wind."')
    silent = house("silent", "extend kind fencer:\n    replace hp: number = 6", first)
    second = house("second", 'extend kind fencer:\n    replace hp: number = 6 "Blood."', first)
    assert fencer_under(silent).fields["hp"].description == "Wind."
    assert fencer_under(second).fields["hp"].description == "Blood."
