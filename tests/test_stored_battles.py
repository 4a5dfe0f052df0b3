"""Stored battles keep opening. The fixtures are frozen: if one fails, mend the code."""

import shutil
from pathlib import Path

import pytest
from playing import ROOT

from pennon.interpreter import Battle, replay
from pennon.interpreter.api.public import session_of
from pennon.interpreter.battle.transcripts.writing import EntryWriter

FIXTURES = ROOT / "tests/fixtures"


@pytest.mark.parametrize("path", sorted(FIXTURES.rglob("*.battle")), ids=lambda it: it.stem)
def test_it_replays_as_it_was_played_and_can_be_carried_on(path):
    shutil.copy(path, "a.battle")
    with Battle.resume("a.battle") as battle:
        ending = battle.state()
        for command in ("note Next week.", "give wary to battle", "undo 3", "redo"):
            assert battle.run(command).ok, command
        assert battle.state() == ending
    assert Path("a.battle").read_bytes().startswith(path.read_bytes())
    again = replay("a.battle")
    Path("copy.battle").write_text(EntryWriter().all_of(session_of(again)), encoding="utf-8")
    assert again.state() == replay("copy.battle").state() == ending


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_old_file_says_once_where_the_new_format_begins(encoding):
    text = (FIXTURES / "format-1.battle").read_text(encoding="utf-8")
    Path("a.battle").write_text(text, encoding=encoding)
    for note in ("one", "two"):
        with Battle.resume("a.battle") as battle:
            assert battle.run(f"note {note}").ok
    added = Path("a.battle").read_text(encoding=encoding).removeprefix(text)
    assert added.startswith("\n> note one\n  format 3\n") and added.count("format") == 1


def test_an_entry_of_a_later_format_asks_for_an_upgrade(pennon):
    text = (FIXTURES / "format-1.battle").read_text(encoding="utf-8")
    Path("a.battle").write_text(text + "\n> note later\n  format 99\n  end\n", encoding="utf-8")
    run = pennon("replay", "a.battle")
    assert run.status == 1 and "format 99" in run.err and "upgrade Pennon" in run.err


def test_the_format_2_battle_ends_as_its_rules_say(pennon):
    shutil.copy(ROOT / "tests/fixtures/format-2.battle", "a.battle")
    battle = replay("a.battle")
    state = battle.state()
    # The watch lose 5 - 2 from the rear and 3 from the front, which then gains max(1, 2).
    assert {name: it["ranks"] for name, it in state["pieces"].items()} == {
        "archers": [8, 3], "watch": [4, 2], "The Old Guard": [3, 4],
    }  # fmt: skip
    assert [it["shots"] for it in state["pieces"]["archers"]["weapons"]] == [2, 4]
    assert state["conditions"] == {
        "archers": [{"name": "cover", "left": 1}],
        "The Old Guard": [{"name": "blessed", "left": 2}],
    }
    assert battle.run("show old").data["notes"] == "Came late"
    assert "each roll of besiegers" in pennon("play", "a.battle").out
