"""Changing a field by an amount, and the notes that a surprising `set` or `add` gets."""

from fractions import Fraction
from pathlib import Path

import pytest
from playing import piece, played

from pennon.interpreter import Battle, replay


@pytest.mark.parametrize(
    ("change", "field", "value"),
    [
        ("thieves.ac += 2", "ac", 14),
        ("thieves.ac-=1", "ac", 11),
        ("thieves.ac +=-3", "ac", 9),
        ('"thieves".ac += 1/2', "ac", Fraction(25, 2)),
        ("thieves.hp -= 1d6 + dogs.to_hit quietly rolled 3", "hp", 135),
        ("thieves.hp -= thieves.hp / 4", "hp", 105),
        ('thieves.move -= max(10, "Lord Baba".move * 0)', "move", 110),
        ("thieves.damage += 1d4", "damage", "1d6+1d4"),
    ],
)
def test_a_change_by_an_amount_is_recorded_so_that_it_replays(change, field, value):
    played(f"set {change}", record="a.battle").close()
    assert piece(replay("a.battle"), "thieves")[field] == value


def test_an_amended_battle_works_the_change_out_again():
    battle = played("set thieves.ac 15", "set thieves.ac += 2", "amend 1 set thieves.ac 11")
    assert piece(battle, "thieves")["ac"] == 13


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ("thieves.status += 1", "`+=` changes a number"),
        ("thieves.count += 1d1/2", "must be a whole number"),
        ("thieves.ac += thieves.status", "must be a number"),
        ("thieves.ac -= 1 / (dogs.ac - dogs.ac)", "divides by zero"),
        ("thieves.alive += 1", "is derived"),
        ("thieves.ac +=", "takes a field and a value"),
    ],
)
def test_a_bad_change_is_an_error_and_changes_nothing(change, error):
    battle = played()
    assert error in battle.run(f"set {change}").error
    assert battle.state() == played().state()


@pytest.mark.parametrize(("typed", "advice"), [("+3", "+= 3"), ("-3", "-= 3")])
def test_a_bare_sign_is_refused_with_both_spellings(typed, advice):
    error = played().run(f"set dogs.to_hit {typed}").error
    assert f"`set dogs.to_hit {advice}` or `set dogs.to_hit = {int(typed)}`" in error


@pytest.mark.parametrize("typed", ["+3", "-3"])
def test_unless_both_come_to_the_same(typed):
    battle = played("set dogs.to_hit 0", f"set dogs.to_hit {typed}", record="a.battle")
    assert piece(battle, "dogs")["to_hit"] == int(typed)
    assert replay("a.battle").state() == battle.state()


def test_a_name_in_use_is_refused_with_one_that_is_free():
    add = "add {} outlaws count=1 hp_each=1".format
    assert '"gob 2" is free' in played(add("gob")).run(add("gob")).error
    assert '"gob 3" is free' in played(add("gob"), add('"gob 2"')).run(add('"gob 2"')).error


@pytest.mark.parametrize(
    ("typed", "advice", "dice"),
    [("+1", "+= 1", "2d4+1"), ("-1", "-= 1", "2d4-1"), ("+1d4", "+= 1d4", "3d4")],
)
def test_so_is_a_sign_on_dice(typed, advice, dice):
    assert f"`set dogs.damage {advice}`" in played().run(f"set dogs.damage {typed}").error
    assert piece(played(f"set dogs.damage {advice}"), "dogs")["damage"] == dice


@pytest.mark.parametrize("command", ["dogs.to_hit 3", "dogs.to_hit = -3", "thieves.count 40"])
def test_a_plain_set_gets_no_note(command):
    assert played().run(f"set {command}").notes == []


def test_a_field_whose_default_came_from_this_one_is_named():
    battle = played()
    assert any("`set thieves.hp 175`" in note for note in battle.run("set thieves.count 50").notes)
    assert piece(battle, "thieves")["hp"] == 140


def test_a_kinds_warning_is_shown():
    notes = played().run("set thieves.hp 20").notes
    assert any("it has 6 of 40 members" in note for note in notes)


def test_add_reaches_shipped_troops_and_records_their_fields():
    played("add wolves outlaws like=wolves count=6", record="a.battle").close()
    assert "> add wolves outlaws hp_each=9" in Path("a.battle").read_text(encoding="utf-8")
    assert piece(replay("a.battle"), "wolves")["hp"] == 6 * 9


def test_a_field_that_remembers_the_start_is_not_told_to_follow():
    assert Battle.load("the-ford").run("set reeve.hp 3").notes == []
