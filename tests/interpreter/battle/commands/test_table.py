"""What the table of commands prints, it reads back as the same command."""

from typing import get_args

import pytest
from playing import played

from pennon.grammar.command import command_source
from pennon.interpreter.api.public import session_of
from pennon.interpreter.battle.commands.registry import COMMANDS, command_text, read_command
from pennon.interpreter.battle.commands.types import Command, WhyField


@pytest.mark.parametrize(
    ("typed", "recorded"),
    [
        ("att sp,sw baba", 'attack spears,swords "Lord Baba"'),
        ("next rolled [7] damage=? 3 + 4", "next rolled [7] damage=? 3+4"),
        ("force dam thi max(1d6,1d8)", 'force damage thieves "max(1d6,1d8)"'),
        ("set thi.hp-=D6 quietly", "set thieves.hp -= 1d6 quietly"),
        ("set baba.within to none", 'set "Lord Baba".within none'),
        ("add x to par kind: character hp 4", "add x party kind=character hp=4"),
        ("remove do,ma", "remove dogs,mage"),
        ("amend 1 note so it goes", "amend 1 note so it goes"),
        ("undo 1", "undo"),
        ("use folder/mine.rules", "use mine.rules"),
    ],
)
def test_a_command_is_printed_in_full_and_reads_back(typed, recorded):
    session = session_of(played("next"))
    for text in (typed, recorded):
        command = read_command(command_source(text), session.reader())
        assert command_text(command, session.program) == recorded


def test_every_type_of_command_has_a_row():
    made = {row.makes for row in COMMANDS.values()}
    assert made | {WhyField} == set(get_args(Command))
