"""`why` tells what really ran, with the place of every rule."""

import re
from pathlib import Path
from typing import get_args

from playing import LORD_BABA, MAGNUS, shown, typed

from pennon.interpreter.battle import explain
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.sources import library
from pennon.interpreter.host.disk import DISK

PLACE = re.compile(r" ([\w.-]*):(\d+)$")


def why(pennon, *commands, **options):
    """The tree's lines, without their guides and places."""
    return [PLACE.sub("", line).lstrip("│├└ ") for line in shown(pennon, *commands, **options)]


def test_it_shows_each_constraint_roll_row_and_trigger_in_order(pennon):
    lines = why(pennon, *LORD_BABA[:5], "why")
    expected = [
        "action attack(dogs, thieves, 0)",
        "constraint able_to_act: met",
        "roll dogs, to hit 1d20 = 10, by hand",
        "table scale_for(8) = 4, row 6-10 -> 4",
        "thieves.hp: 74 → 58",
        "trigger half_lost(thieves)",
        "when u.alive * 2 <= u.count",
        "11 ≤ 7 (morale) + 2 (leadership) + 0 (bonus) → no",
        "thieves.status: steady → broken",
    ]
    assert [line for line in lines if line in expected] == expected


def test_each_rule_is_at_the_line_given(pennon):
    source = library.locate(DISK, "skirmish", "rule file").read_text(encoding="utf-8").splitlines()
    rules = [
        (found[1], int(found[2]))
        for line in shown(pennon, *LORD_BABA, "why")
        if (found := re.match(r"[│├└ ]*((?:action|step|define|trigger) \w+).*rules:(\d+)$", line))
    ]
    assert len(rules) > 8
    assert all(source[line - 1].startswith(rule) for rule, line in rules)


def test_a_test_on_a_roll_is_shown_though_a_variable_holds_it(pennon):
    lines = why(pennon, *MAGNUS[:3], "why", scenario="magnus")
    assert any(re.fullmatch(r"6 \(\w+\) > 8 \(dv\) → no", line) for line in lines)


def test_a_derived_value_goes_down_to_stored_fields(pennon):
    assert why(pennon, *LORD_BABA, "why thieves.scale") == [
        "thieves.scale = 5",
        "table scale_for(16) = 5, row 11-20 -> 5",
        "thieves.alive = 16",
        "ceil(53 (hp) ÷ 3.5 (member_hp)) = 16",
        "thieves.hp = 53 (stored)",
        "thieves.member_hp = 3.5",
        "thieves.hp_each = 3.5 (stored)",
    ]


def test_a_stored_value_names_the_command_and_rule_that_changed_it(pennon):
    assert why(pennon, *LORD_BABA[:6], "why thieves.status")[:4] == [
        "thieves.status = broken (stored)",
        "changed from steady by command 5, attack dogs thieves",
        "trigger half_lost",
        "step check_morale",
    ]


def test_an_undone_change_is_forgotten(pennon):
    lines = why(pennon, "set dogs.ac 3", "undo", "why dogs.ac")
    assert lines[1] == "unchanged since the opening of the battle"


def test_a_past_result_is_not_recomputed(pennon):
    hit = "attack spears thieves rolled 15 6 8"
    later = why(pennon, hit, "set spears.hp 1 quietly", "use minimum-damage", "why 1")
    assert later[1:] == why(pennon, hit, "why")[1:]
    assert "spears.scale = 6" in later


def test_a_refusal_is_explained(pennon):
    lines = typed("attack spears thieves rolled 2", "attack spears thieves", "why")
    told = pennon("play", stdin=lines).out.rpartition("> why\n")[2]
    assert "constraint able_to_act: refuses" in told
    assert "spears.actions_left = 0 (stored)" in told


def test_it_follows_the_last_command_that_stands(pennon):
    assert why(pennon, "why") == ["Nothing has happened yet."]
    assert why(pennon, "next", "note dusk", "why") == ["No rule ran for `note dusk`."]
    assert why(pennon, "next", "note dusk", "undo", "status", "why")[0] == "Behind `next`:"


def test_a_house_rule_is_cited_in_its_own_file(pennon):
    lines = shown(pennon, LORD_BABA[2], "why", options=["--rules", "m20"])
    places = [PLACE.search(line)[1] for line in lines if "define damage_dealt" in line]
    assert places == ["m20.rules", "skirmish.rules"]


def test_the_tree_fits_80_columns(pennon):
    told = pennon("play", "magnus", stdin=typed(*MAGNUS[:6], "why")).out.rpartition("> why\n")[2]
    assert 70 < max(map(len, told.splitlines())) <= 80


def test_a_new_statement_is_explained_with_no_change_here():
    """They are all told through the notes that lowering leaves."""
    source = "".join(it.read_text("utf-8") for it in Path(explain.__file__).parent.glob("*.py"))
    named = set(re.findall(r"\btree\.(\w+)", source))
    assert named and not named & {it.__name__ for it in get_args(tree.Statement)}
