"""A recorded battle replays anywhere, survives accidents, and is never more than data."""

import csv
import errno
import io
import json
import os
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from playing import ROOT

from pennon.interpreter import Battle, PennonError, replay
from pennon.interpreter.battle.transcripts.reading import read_transcript
from pennon.interpreter.compiler.sources import library
from pennon.interpreter.host.disk import DISK

FIXTURES = ROOT / "tests" / "fixtures"
FILE = Path("a.battle")
COMMANDS = ["attack raiders guards rolled 15 4", "note déjà vu", "attack guards raiders", "next"]


@pytest.fixture
def states(examples):
    """Records a battle in `FILE`, from files that are then deleted. Gives each state on the way."""
    shutil.copytree(examples, "mine")
    with Battle.load("mine/raid.yaml", seed=1, record=FILE) as battle:
        found = [battle.state()]
        for command in COMMANDS:
            assert battle.run(command).ok
            found.append(battle.state())
    shutil.rmtree("mine")
    return found


def text():
    return FILE.read_text(encoding="utf-8")


def alter(old, new):
    """Change the file, and give the number of the line that changed."""
    before = text()
    FILE.write_text(before.replace(old, new, 1), encoding="utf-8")
    return before[: before.index(old)].count("\n") + 1


# Replay


def test_a_battle_replays_after_its_files_have_gone(states):
    seen = []
    replay(FILE, on_command=lambda result, battle: seen.append((result.command, battle.state())))
    assert seen == list(zip(COMMANDS, states[1:], strict=True))


def test_carrying_on_writes_what_an_unbroken_battle_would(examples):
    commands = [*COMMANDS, "undo 2", "redo", f"use {examples}/veterans.rules", "unuse veterans"]
    commands += ["auto", "undo", "attack herders raiders"]
    with Battle.load(examples / "raid.yaml", seed=1, record="whole.battle") as battle:
        results = [battle.run(command).ok for command in commands]
    Battle.load(examples / "raid.yaml", seed=1, record=FILE).close()
    for command, ok in zip(commands, results, strict=True):
        with Battle.resume(FILE) as battle:
            assert battle.run(command).ok == ok
    assert text() == Path("whole.battle").read_text(encoding="utf-8")


def test_two_rule_files_may_share_a_name(examples, write):
    for folder, grit in (("ours", 1), ("theirs", 2)):
        write(f"{folder}/house.rules", f"extend kind band:\n\t{folder}: number = {grit}")
    rules = ["ours/house.rules", "theirs/house.rules"]
    with Battle.load(examples / "raid.yaml", rules=rules, record=FILE) as battle:
        assert battle.run("reload").ok
    guards = replay(FILE).state()["pieces"]["guards"]
    assert (guards["ours"], guards["theirs"]) == (1, 2)


def test_format_1_stays_readable():
    """The fixture is frozen. If this fails, mend the code or start a new format."""
    outcomes = []
    battle = replay(
        FIXTURES / "format-1.battle", on_command=lambda result, _: outcomes.append(result.outcome)
    )
    state = battle.state()
    assert outcomes == [None] * (len(outcomes) - 3) + ["north", None, "north"]
    assert state["battle"] == {"round": 1, "sky": "rain"}
    assert state["sides"]["north"] == {"coin": 8, "cry": 'For "Ås", on!'}
    assert [(name, piece["standing"]) for name, piece in state["pieces"].items()] == [
        ("raiders", 13), ("scouts", 4), ("Old Ulf", 1), ("the levy", 11), ("late comers", 0),
    ]  # fmt: skip
    assert state["pieces"]["scouts"]["grit"] == Fraction(15, 2)


@pytest.mark.parametrize("name", library.shelf(DISK, "battles"))
def test_the_battles_that_ship_reproduce(pennon, name):
    run = pennon("replay", name)
    assert run.status == 0 and "all as recorded" in run.out


def test_neither_recording_nor_replay_depends_on_hash_order(pennon):
    for seed in "12":
        subprocess.run(
            [sys.executable, "-m", "pennon.repl", "play", "--seed", "3", "--record", seed],
            input=b"auto\nauto\n",
            capture_output=True,
            env=os.environ | {"PYTHONHASHSEED": seed},
            check=True,
        )
    assert Path("1").read_bytes() == Path("2").read_bytes()
    assert pennon("replay", "1").status == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1d20 = 15", "1d20 = 14", "it gives 15 for to hit, and the recorded roll is 14"),
        ("1d20 = 15", "1d20 = 21", "21"),
        ("1d20 = 15", "1d12 = 15", "needs a roll of 1d20"),
        ("standing 10 -> 6", "standing 10 -> 9", "the record has"),
        ("- guard.absorbs", "+ guard.absorbs", "command 1, `attack raiders guards"),
        ("vu\n", 'vu\n  roll "luck" 1d6 = 1\n', "the roll recorded for luck is never made"),
        ("vu\n", "vu\n  outcome north\n", "the outcome is `none`, not `north`"),
        ("{count: 20", "{count: 21", "the battle's opening does not reproduce"),
    ],
)
def test_an_alteration_is_found(states, pennon, old, new, cause):
    alter(old, new)
    run = pennon("replay", FILE)
    assert run.status == 1
    assert "does not reproduce" in run.err and cause in run.err


def test_wording_is_not_verified(states):
    alter("say guards lose", "say the guards bravely lose")
    assert replay(FILE).state() == states[-1]


def test_a_newer_format_says_so(states, pennon):
    alter(text().splitlines()[0], "pennon battle 4")
    before = text()
    for command in ("replay", "play"):
        run = pennon(command, FILE)
        assert run.status == 1 and "format 4, newer than" in run.err
    assert text() == before


# Accidents


def test_a_file_cut_at_any_byte_keeps_each_finished_entry(states):
    data = FILE.read_bytes()
    opening = data.index(b"\n  end\n") + len(b"\n  end")
    for size in range(opening, len(data) + 1):
        transcript = read_transcript(cut := data[:size], "cut")
        assert len(transcript.entries) == cut.count(b"\n  end")
        assert not transcript.damage
        assert bool(transcript.torn) != cut.rstrip().endswith(b"\n  end")


@pytest.mark.parametrize(
    "tail", [b"\n> attack her", b"\n> note \xc3", b"\n> next\n  en", bytes(99)]
)
def test_a_torn_entry_is_dropped_with_a_notice(states, pennon, tail):
    whole = FILE.read_bytes()
    FILE.write_bytes(whole + tail)
    assert "never finished" in pennon("replay", FILE).err
    assert FILE.read_bytes() == whole + tail
    run = pennon("play", FILE, stdin="note on\n")
    assert run.status == 0 and "never finished" in run.err
    assert FILE.read_bytes() == whole + b"\n> note on\n  end\n"


@pytest.mark.parametrize(("size", "cause"), [(0, "is empty"), (400, "opening is incomplete")])
def test_a_torn_opening_is_named(states, pennon, size, cause):
    os.truncate(FILE, size)
    assert cause in pennon("play", FILE).err


@pytest.mark.parametrize("damage", ["@@@", "\0\0\0", "  roll nonsense"])
def test_damage_is_reported_by_line_and_what_precedes_it_recovered(states, pennon, damage):
    line = alter("> attack guards raiders\n", f"> attack guards raiders\n{damage}\n") + 1
    damaged = text()
    for command in ("replay", "play"):
        run = pennon(command, FILE)
        assert run.status == 1
        assert "damaged" in run.err and f"a.battle:{line}:" in run.err
        assert "2 commands before that can be recovered" in run.err
    assert pennon("play", FILE, "--record", "new.battle").status == 0
    assert replay("new.battle").state() == states[2]
    assert text() == damaged


def test_a_battle_is_never_overwritten(states, pennon):
    before = text()
    run = pennon("play", "--record", FILE)
    assert run.status == 1 and "already exists" in run.err
    assert text() == before


def test_a_second_process_is_refused(states):
    with Battle.resume(FILE) as battle:
        second = subprocess.run(
            [sys.executable, "-m", "pennon.repl", "play", FILE], input=b"next", capture_output=True
        )
        assert second.returncode == 1 and b"in use by another Pennon" in second.stderr
        assert battle.run("note mine").ok
    with Battle.resume(FILE) as battle:
        assert battle.state() == states[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size to set")
@pytest.mark.parametrize("command", ["attack herders raiders", "undo", "use veterans.rules"])
def test_a_full_disk_leaves_the_file_and_the_battle_whole(states, examples, command):
    import resource

    shutil.copytree(examples, ".", dirs_exist_ok=True)
    whole, usual = FILE.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with Battle.resume(FILE) as battle:
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole) + 5, usual[1]))
        try:
            result = battle.run(command)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        assert "cannot write to `a.battle`" in result.error
        assert (FILE.read_bytes(), battle.state()) == (whole, states[-1])
        assert battle.run(command).ok
    assert replay(FILE).state() == battle.state()


def failing_with(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_disk_that_is_full_from_the_start_leaves_no_file(pennon, examples, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing_with(errno.ENOSPC))
    run = pennon("play", examples / "raid.yaml", "--record", FILE, stdin="next")
    assert (run.status, run.out) == (1, "") and "no space left" in run.err
    assert not FILE.exists()


def test_a_read_only_disk_is_reported_before_any_command(states, pennon, monkeypatch):
    monkeypatch.setattr("pennon.interpreter.host.recorder.FileIO", failing_with(errno.EROFS))
    run = pennon("play", FILE, stdin="next")
    assert (run.status, run.out) == (1, "")
    assert "read-only" in run.err and "--record NEW.battle" in run.err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows protects an open file itself")
def test_a_file_deleted_in_play_is_noticed(states):
    with Battle.resume(FILE) as battle:
        before = text()
        FILE.unlink()
        assert battle.run("note on").ok
    assert text() == before + "\n> note on\n  end\n"


# A stranger's file


@pytest.mark.parametrize(
    "command",
    ["use {}/veterans.rules", "reload", "export out.yaml", "amend 1 use {}/veterans.rules"],
)
def test_a_transcript_cannot_read_or_write_a_file(states, pennon, examples, command):
    alter("> note déjà vu", f"> {command.format(examples)}")
    run = pennon("replay", FILE)
    assert run.status == 1 and "command 2" in run.err
    assert os.listdir() == [FILE.name]


def test_paths_in_a_transcript_are_only_names(states, pennon, write):
    write("private.rules", "not for strangers")
    alter('rules "raid.rules"', 'rules "./private.rules" shipped')
    alter("| rules: raid.rules", "| rules: private.rules\n  | include: private.rules")
    run = pennon("play", FILE, stdin="reload\nrules\n")
    assert "not for strangers" not in run.out + run.err + text()
    assert replay(FILE).state() == states[-1]


ODD_NAMES = [
    "end", "> next", "| x", "[bold red]orcs[/]", "[/oops]", "=1+1", "@SUM(A1)", "<b>&co",
    "a\\\\n> next", "{0}%s", "'); 1/0 #", "__class__", "rolled", "a,b", "a.b", ":skull:",
]  # fmt: skip


@pytest.fixture
def odd_scenario(write, examples):
    quoted = [name.replace("'", "''") for name in ODD_NAMES]
    pieces = "".join(f"    '{name}': {{count: 3}}\n" for name in quoted)
    rules = (examples / "raid.rules").as_posix()
    return write(
        "odd.yaml", f"rules: {rules}\nsides:\n  '=A1':\n{pieces}  '-1+1': {{x: {{count: 99}}}}"
    )


def test_names_are_only_text(odd_scenario, pennon):
    commands = [f'force attack "{name}" x rolled 1' for name in ODD_NAMES]
    run = pennon("play", odd_scenario, "--record", FILE, stdin="\n".join(commands))
    assert (run.status, run.err) == (0, "")
    said = []
    replay(FILE, on_command=lambda result, _: said.extend(result.said))
    assert said == [f"{name} miss x." for name in ODD_NAMES]
    assert all(line in run.out for line in said)


def test_names_are_not_spreadsheet_formulas(odd_scenario, pennon):
    run = pennon("simulate", odd_scenario, "-n", 2, "--jobs", 1, "--csv")
    cells = [cell for row in csv.reader(io.StringIO(run.out)) for cell in row]
    assert any("=A1" in cell for cell in cells)
    assert [cell for cell in cells if cell.startswith(("=", "@", "+", "-"))] == []


@pytest.mark.parametrize(
    "character", ["\n", "\r", "\x0b", "\x85", "\u2028", "\x1b", "\x9b", "\u202e"]
)
def test_a_note_cannot_forge_an_entry_or_an_escape(states, character):
    before = text()
    with Battle.resume(FILE) as battle:
        assert not battle.run(f"note a{character}  end{character}> next").ok
    assert text() == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("déjà", "\x1b[2J"),
        ("{target} lose", "\x1b]0;x\x07"),
        ('rules "raid', 'rules "\\u001b[2J'),
        ('roll "to hit"', 'roll "\\u001b[2J"'),
        ("pennon battle", "\x1b[2J"),
    ],
)
def test_an_escape_in_a_transcript_is_refused_and_not_shown(states, pennon, old, new):
    alter(old, new)
    run = pennon("replay", FILE)
    assert run.status == 1 and "\x1b" not in run.out + run.err


def test_say_text_cannot_forge_an_entry(write):
    write(
        "game.rules",
        """
        kind unit:
            n: number = 0
        action go():
            say "end"
            say ""
            say "\\n  end\\n\\n> go"
        """,
    )
    write("fight.yaml", "rules: game.rules\nsides: {north: {a: {}}}")
    with Battle.load("fight.yaml", record=FILE) as battle:
        assert len(battle.run("go").said) == 3
    assert [entry.command for entry in read_transcript(FILE.read_bytes(), "a").entries] == [
        "",
        "go",
    ]


@pytest.mark.parametrize("name", ["__class__", "__import__", "lambda", "W", "order", "key", "ﬁ"])
def test_names_and_text_do_not_reach_generated_code(write, pennon, name):
    write(
        "game.rules",
        f"""
        kind unit:
            {name}: number = 1
            fi: number = 10
        define {name}_of({name}: unit) = {name}.{name} + {name}.fi
        action go(u: unit):
            let {name} = {name}_of(u) + roll 1d1 as "'); 1/0 #"
            u.{name} = {name}
            say "'\\"); 1/0 # {{{name}}} %s {{{{0}}}}"
        outcome:
            for u in all unit where u.{name} == 12:
                victory u.side
        tactic:
            go(first(all unit))
        """,
    )
    write("fight.yaml", "rules: game.rules\nsides: {north: {a: {}}}")
    assert Battle.load("fight.yaml").run("go a").said == ["'\"); 1/0 # 12 %s {0}"]
    run = pennon("simulate", "fight.yaml", "-n", 2, "--jobs", 1, "--json")
    assert json.loads(run.out)["wins"] == {"north": 1}


@pytest.mark.skipif(sys.platform != "linux", reason="the cache's place is set as on Linux")
def test_the_grammar_is_not_cached_where_others_can_write(tmp_path, monkeypatch):
    from pennon.grammar.caches import private_folder

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert private_folder() == tmp_path / "pennon"
    (tmp_path / "pennon").chmod(0o777)
    assert private_folder() is None


def test_a_folder_is_not_a_battle():
    FILE.mkdir()
    with pytest.raises(PennonError, match="there is no battle"):
        replay(FILE)


def test_a_word_known_only_to_an_example_still_replays(write):
    rules = """
        kind unit:
            mood: one of calm, wild = calm
        table temper(die) -> mood:
            1 -> calm
            2 -> wild
            3 -> mild
        example "three is mild":
            expect temper(3) == mild
    """
    write("moods.rules", rules)
    scenario = write("moods.yaml", "rules: moods.rules\nsides: {a: {b: {}}}")
    with Battle.load(scenario, record="moods.battle") as battle:
        assert battle.run("set b.mood wild").ok
    assert replay("moods.battle").state()["pieces"]["b"]["mood"] == "wild"
