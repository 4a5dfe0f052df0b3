"""`replay --step`."""

import pytest
from playing import LORD_BABA, played, stands_as, typed

from pennon.interpreter import replay


def walk(pennon, *lines, options=()):
    return pennon("replay", "lord-baba", "--step", *options, stdin=typed(*lines))


@pytest.mark.parametrize(
    ("moves", "place", "hp"),
    [
        ([], 0, 140),
        (["", "next", "n"], 3, 104),
        (["next 4"], 4, 74),
        (["goto 5", "back"], 4, 74),
        (["end", "back 2"], 5, 58),
        (["end", "goto 0"], 0, 140),
        (["back"], 0, 140),
        (["end", "next"], 7, 53),
    ],
)
def test_it_walks_forward_and_back(pennon, moves, place, hp):
    run = walk(pennon, *moves, "eval thieves.hp")
    assert (run.status, run.out.splitlines()[-2:]) == (0, [f"{place}/7> eval thieves.hp", str(hp)])


def test_why_explains_the_command_just_reached(pennon):
    assert "trigger half_lost(thieves)" in walk(pennon, "end", "goto 5", "why").out


@pytest.mark.parametrize("command", ["damage thieves 5", "undo", "auto", "use minimum-damage"])
def test_nothing_changes_the_recorded_battle(pennon, command):
    run = walk(pennon, "goto 3", command, "eval thieves.hp")
    assert (run.status, run.out.splitlines()[-1]) == (1, "104")
    assert "`branch` starts a live one" in run.err


def test_a_branch_is_a_live_battle_with_the_past_behind_it(pennon):
    run = walk(pennon, "goto 5", "branch other.battle", "undo", "damage mage 2")
    assert run.status == 0, run.err
    assert stands_as(replay("other.battle"), played(*LORD_BABA[:4], "damage mage 2"))


def test_a_branch_overwrites_nothing(pennon, write, tmp_path):
    run = walk(pennon, f"branch {write('other.battle', 'mine')}", "next")
    assert "already exists" in run.err and "1> transfer" in run.out
    assert (tmp_path / "other.battle").read_text() == "mine"


def test_a_what_if_can_be_walked(pennon):
    run = walk(pennon, "goto 3", "eval thieves.status", options=["--rules", "m20"])
    assert run.out.splitlines()[-1] == "destroyed"
