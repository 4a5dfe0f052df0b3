"""A command's changes come from what it wrote, and must take in all that follows from that."""

from pathlib import Path

import pytest
from playing import played


@pytest.fixture
def changes(write):
    write(
        "band.rules",
        """
        kind battle:
            wind: number = 0
            derived men = length(all man)
            show men
        kind man:
            hp: number = 5
            chief: optional man = none
            derived nerve = hp + (chief.hp if chief is not none else 0)
            derived reach = 10 + battle.wind
            show nerve, reach
        """,
    )
    write("band.yaml", "rules: band.rules\nsides: {red: {a: {}, b: {chief: a}, c: {}}}")

    def of_last(*commands):
        played(*commands, scenario="band.yaml", record="a.battle").close()
        entry = Path("a.battle").read_text(encoding="utf-8").rpartition("\n> ")[2]
        return [line.strip() for line in entry.splitlines() if line.strip()[0] in "=+-"]

    return of_last


def test_a_field_derived_from_another_piece(changes):
    assert changes("set a.hp 3") == ["= a: hp 5 -> 3, nerve 5 -> 3", "= b: nerve 10 -> 8"]


def test_a_field_derived_from_the_battle(changes):
    reach = [f"= {name}: reach 10 -> 12" for name in "abc"]
    assert changes("set battle.wind 2") == ["= the battle: wind 0 -> 2", *reach]


def test_a_field_derived_from_who_is_there(changes):
    lines = ["- a", "= the battle: men 3 -> 2", "= b: chief a -> none, nerve 10 -> 5"]
    assert changes("remove a") == lines


def test_undo_gives_only_the_net_change(changes):
    commands = "set c.hp 1", "add d red", "set c.hp 5", "set b.hp 6", "undo 4"
    assert changes(*commands) == [
        "- d",
        "= the battle: men 4 -> 3",
        "= b: hp 6 -> 5, nerve 11 -> 10",
    ]


def test_a_new_piece_under_an_old_name_counts_as_a_change(changes):
    assert changes("remove c", "add c red hp=2", "undo 2") == ["= c: hp 2 -> 5, nerve 2 -> 5"]
