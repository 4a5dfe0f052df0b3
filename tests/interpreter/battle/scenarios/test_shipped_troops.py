"""`add ... like=` reaches the troops that ship, where the scenario has none of that name."""

import pytest
from playing import piece, played

from pennon.interpreter import Battle, replay

WOLVES = "add pack outlaws like=wolves count=6"


def test_they_are_added_and_replay_from_the_record_alone():
    with played(f"{WOLVES} morale=9", record="a.battle") as battle:
        pack = piece(battle, "pack")
    assert (pack["hp"], pack["ac"], pack["move"], pack["morale"]) == (6 * 9, 12, 180, 9)
    assert piece(replay("a.battle"), "pack") == pack


def test_the_scenario_s_own_troops_win(write):
    write("s.yaml", "rules: skirmish\ntroops: {Wolves: {hp_each: 1}}\nsides: {outlaws: {}}")
    assert piece(played(WOLVES, scenario="s.yaml"), "pack")["hp"] == 6


def test_they_are_refused_by_a_game_that_lacks_their_fields(examples):
    error = Battle.load(examples / "raid.yaml").run("add pack north like=wolves count=6").error
    assert "do not fit these rules" in error


@pytest.mark.parametrize(("more", "ok"), [("", False), (" ac=7", True)])
def test_a_field_that_a_house_rule_has_changed_must_be_given(write, more, ok):
    write("s.yaml", "rules: [skirmish, descending-ac]\nsides: {outlaws: {}}")
    result = Battle.load("s.yaml").run(f"{WOLVES} thac0=18{more}")
    assert result.ok == ok and (ok or "add ac=VALUE" in result.error)
