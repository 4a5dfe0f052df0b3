"""An editor saves the battle's file during play. Neither the battle nor the edit may be lost."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pennon.grammar.diagnostics import PennonError
from pennon.interpreter import Battle, replay
from pennon.interpreter.host.recorder import Recorder

FILE, EDITED = Path("b.battle"), Path("b-edited.battle")
can_move_open_files = pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids it")

EDITS = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "utf16": lambda data: data.decode().encode("utf-16"),
    "emptied": lambda data: b"",
    "older": lambda data: data[: data.rindex(b"\n> ")],
    "same-size": lambda data: data.replace(b"> damage thieves 1", b"> damage thieves 9"),
    "added-to": lambda data: data + b"my own remarks\n",
}


def in_place(data):
    before = FILE.stat()
    FILE.write_bytes(data)
    os.utime(FILE, ns=(before.st_atime_ns, before.st_mtime_ns))


def with_backup(data):
    FILE.rename("b.battle~")
    FILE.write_bytes(data)


def by_replacing(data):
    Path("new").write_bytes(data)
    Path("new").replace(FILE)


SAVES = [
    in_place,
    pytest.param(with_backup, marks=can_move_open_files),
    pytest.param(by_replacing, marks=can_move_open_files),
]


def thieves_hp(path=FILE):
    return replay(path).state()["pieces"]["thieves"]["hp"]


@pytest.fixture
def battle():
    with Battle.load("lord-baba", seed=1, record=FILE) as battle:
        assert battle.run("damage thieves 1").ok
        yield battle


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("then_plays", [True, False])
def test_both_the_battle_and_the_edit_are_kept(battle, save, edit, then_plays):
    save(saved := EDITS[edit](FILE.read_bytes()))
    if then_plays:
        assert battle.run("damage thieves 2").ok
        assert thieves_hp() == 140 - 1 - 2
    battle.close()
    assert thieves_hp() == (137 if then_plays else 139)
    assert EDITED.read_bytes() == saved


@pytest.mark.parametrize("save", SAVES)
def test_a_save_with_no_edit_leaves_no_copy_and_the_file_locked(battle, save):
    save(FILE.read_bytes())
    assert battle.run("damage thieves 2").ok
    with pytest.raises(PennonError, match="in use"):
        Battle.resume(FILE)
    assert thieves_hp() == 137 and not EDITED.exists()


def test_each_save_is_kept_and_told_of_once():
    recorder = Recorder.create(FILE, "one\n")
    in_place(b"first")
    (warning,) = recorder.append("two\n")
    assert warning.warning and "b-edited.battle" in warning.hint
    assert recorder.append("three\n") == []
    in_place(b"second")
    assert len(recorder.close()) == 1 and recorder.close() == []
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {
        "b.battle": b"one\ntwo\nthree\n",
        "b-edited.battle": b"first",
        "b-edited-2.battle": b"second",
    }


def test_a_save_is_noticed_in_a_long_battle():
    recorder = Recorder.create(FILE, long := "line\n" * 200_000)
    FILE.write_bytes(b"x")
    assert recorder.append("last\n") and not recorder.close()
    assert FILE.read_text() == long + "last\n"


def test_a_save_while_the_battle_is_being_replayed_is_not_cut_short():
    FILE.write_bytes(b"whole\ntorn")
    recorder = Recorder.reopen(FILE)
    recorder.read()
    in_place(b"a longer text of my own")
    recorder.carry_on("whole\n")
    assert recorder.close()
    assert (FILE.read_bytes(), EDITED.read_bytes()) == (b"whole\n", b"a longer text of my own")


@can_move_open_files
def test_a_folder_that_has_gone_is_made_again():
    Path("night").mkdir()
    recorder = Recorder.create(Path("night/b.battle"), "one\n")
    Path("night").rename("day")
    assert recorder.append("two\n") and not recorder.close()
    assert Path("night/b.battle").read_text() == "one\ntwo\n"


@can_move_open_files
def test_another_battle_that_has_taken_the_name_is_left_alone(battle):
    FILE.unlink()
    with Battle.load("lord-baba", seed=1, record=FILE) as other:
        assert battle.run("damage thieves 2").ok
        assert other.run("note mine").ok
    assert (thieves_hp(), thieves_hp("b-2.battle")) == (140, 137)


def test_a_battle_that_cannot_be_put_back_says_so_and_is_put_back_later(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    recorder = Recorder.create(FILE, "one\n")
    in_place(b"mine")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(PennonError, match="no space"):
            recorder.append("two\n")
        assert "not saved" in recorder.verify()[-1].title
    recorder.append("two\n")
    recorder.close()
    assert (FILE.read_bytes(), EDITED.read_bytes()) == (b"one\ntwo\n", b"mine")


def test_a_battle_in_progress_can_be_reported(battle):
    command = [sys.executable, "-m", "pennon.repl", "report", FILE]
    run = subprocess.run(command, capture_output=True)
    assert run.returncode == 0 and b"thieves" in run.stdout


@pytest.mark.parametrize("after", [b"", b"next\n"])
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_player_is_told_on_the_next_command_or_on_quitting(after, options):
    command = [sys.executable, "-m", "pennon.repl", "play", "--record", FILE, *options]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdin.write(b"damage thieves 1\n")
        process.stdin.flush()
        assert any(
            b"thieves" in line and b"139" in line for line in iter(process.stdout.readline, b"")
        )
        in_place(b"mine")
        out, err = process.communicate(after)
    assert process.returncode == 0 and b"b-edited.battle" in out + err
    assert (thieves_hp(), EDITED.read_bytes()) == (139, b"mine")
