"""Finding a name from part of it."""

import pytest
from playing import piece, played

from pennon.grammar.matching import matching

NAMES = ["Gnoll (Red)", "Gnoll [blue]", "orc/goblin", "“Mad” Meg", "Baba's", "'Tiny'", "Orcs #2"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("red", "Gnoll (Red)"),
        ("gnoll-red", "Gnoll (Red)"),
        ("(red", "Gnoll (Red)"),
        ("BLU", "Gnoll [blue]"),
        ("gob", "orc/goblin"),
        ("mad", "“Mad” Meg"),
        ("tiny", "'Tiny'"),
        ("2", "Orcs #2"),
    ],
)
def test_punctuation_does_not_hide_a_word(typed, name):
    assert matching(typed, NAMES) == [name]
    assert matching(typed, NAMES, exactly=True) == []


def test_a_command_finds_a_piece_by_a_word_in_brackets():
    battle = played('add "Gnoll (Red)" outlaws kind=character hp=9', "damage red 2")
    assert piece(battle, "Gnoll (Red)")["hp"] == 7


def test_the_middle_of_a_word_is_not_found():
    assert matching("ed", NAMES) == matching("s", NAMES) == []


def test_a_plain_match_wins():
    assert matching("red", [*NAMES, "redcaps"]) == ["redcaps"]
