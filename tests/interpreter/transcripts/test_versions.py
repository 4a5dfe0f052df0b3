"""A battle is kept in the oldest format that can hold it."""

import shutil
from pathlib import Path

import pytest
from pennon.interpreter import Battle, replay
from pennon.interpreter.host.recorder import Recorder
from playing import ROOT, piece

GAME = """
kind man:
    hp: number = 5
    record: list of number = [1]
action hit(a: man):
    a.hp -= roll 1d6 as "blow"
"""


def version(path="a.battle", encoding="utf-8"):
    return int(Path(path).read_text(encoding=encoding).splitlines()[0].split()[-1])


@pytest.fixture
def start(write):
    def start(rules="", fields=""):
        write("g.rules", GAME + rules)
        write("g.yaml", f"rules: g.rules\nsides: {{red: {{a: {{{fields}}}}}}}")
        return Battle.load("g.yaml", record="a.battle")

    return start


def test_what_needs_nothing_new_stays_in_format_1(start):
    battle = start("define average(x: number) = x\ndefine f() = average(2)\n")
    for command in ("hit a rolled 3", "set a.hp 1d6", "add b red hp=1", "amend 1 hit a", "undo"):
        assert battle.run(command).ok
    assert not battle.run("give x to nobody").ok and version() == 1


@pytest.mark.parametrize(
    "command",
    ["give x to a", "rename a b", "hit a with blow +1", "hit a answered yes", "set a.hp += 1",
     "set a.record[1] 2", "add b red hp=1d6", "add b red notes=x", "hit a rolled [3]",
     "amend 1 take x from a", "use new.rules"],
)  # fmt: skip
def test_a_new_command_raises_the_format(start, write, command):
    write("new.rules", "extend kind man:\n    x: number = 0\ncondition sleepy:\n    hp -= 1\n")
    battle = start()
    assert battle.run("hit a").ok and battle.run(command).ok and version() == 2
    assert replay("a.battle").state() == battle.state() and not battle.close()


@pytest.mark.parametrize(
    ("rules", "fields"),
    [
        ('extend kind man:\n    warn if hp > 9: "Hale."\n', ""),
        ("action f(a: man):\n    a.record[1] = 2\n", ""),
        ("define f() = roll 2d6 reroll 1\n", ""),
        ("define f() = average(1d6)\n", ""),
        ("referee action f(a: man):\n    a.hp = 1\n", ""),
        ('headline = "x"\n', ""),
        ("", "hp: 1d6"),
        ("", "notes: Tall"),
    ],
)
def test_new_rules_and_scenarios_start_in_format_2(start, rules, fields):
    start(rules, fields)
    assert version() == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_format_1_file_gains_a_format_2_entry(encoding):
    text = (ROOT / "tests/fixtures/format-1.battle").read_text(encoding="utf-8")
    Path("a.battle").write_text(text, encoding=encoding)
    with Battle.resume("a.battle") as battle:
        assert battle.run("note still old").ok and version(encoding=encoding) == 1
        assert battle.run("give wary to battle").ok
    assert version(encoding=encoding) == 2 and replay("a.battle").state() == battle.state()


def test_a_crash_between_the_heading_and_the_entry_leaves_a_sound_file(start, monkeypatch):
    battle = start()
    battle.run("hit a rolled 3")
    monkeypatch.setattr(Recorder, "append", lambda *_: shutil.copy("a.battle", "b.battle") and [])
    battle.run("rename a b")
    assert version("b.battle") == 2 and piece(replay("b.battle"), "a")["hp"] == 2


def test_the_frozen_format_2_battle_reproduces(pennon):
    """The fixture is frozen. If this fails, mend the code or start a new format."""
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
