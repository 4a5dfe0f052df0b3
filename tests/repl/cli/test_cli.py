"""The command line: exit statuses, JSON, and the files that it makes."""

from pathlib import Path

import pytest
from playing import LORD_BABA, MAGNUS, objects, typed

from pennon.interpreter.compiler.sources import library
from pennon.interpreter.host.disk import DISK
from pennon.interpreter.host.user_files import home

SHIPPED = list(library.shelf(DISK, "games", "house-rules", "scenarios", "troops"))


@pytest.mark.parametrize(
    "call",
    [
        "",
        "plya",
        "--seed 1 play",
        "play --seed -1",
        "play --dice maybe",
        "play magnus --resume",
        "replay",
        "replay lord-baba --step --json",
        "simulate the-ford -n 0",
        "check",
    ],
)
def test_a_wrong_call_exits_2(pennon, call):
    run = pennon(*call.split())
    assert (run.status, run.out) == (2, "") and "usage:" in run.err


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("play lord-babba", "did you mean `lord-baba`?"),
        ("play --resume", "no battle to resume"),
        ("play --rules m2O", "m20"),
        ("play --record nowhere/a.battle", "cannot write"),
        ("replay missing.battle", "missing.battle"),
        ("check missing.rules", "missing.rules"),
        ("new skirmsh", "did you mean `skirmish`?"),
        ("rulebook skirmish -o rules.pdf", ".md or .html"),
    ],
)
def test_an_error_exits_1_on_standard_error(pennon, call, cause):
    run = pennon(*call.split())
    assert (run.status, run.out) == (1, "") and cause in run.err


def test_piped_play_carries_on_after_an_error_and_exits_1(pennon):
    run = pennon("play", "--json", stdin="atack\n\n# a comment\r\nnext")
    assert run.status == 1 and "did you mean `attack`?" in run.err
    assert [(it["command"], it["ok"]) for it in objects(run)] == [("atack", False), ("next", True)]


def test_piped_play_records_only_if_asked(pennon):
    assert pennon("play", stdin="next").status == 0
    assert not home().exists() and not list(Path().iterdir())


def test_the_json_of_lord_baba(pennon):
    run = pennon("play", "lord-baba", "--json", stdin=typed(*LORD_BABA))
    results = objects(run)
    thieves = [it["state"]["pieces"]["thieves"] for it in results]
    assert (run.status, run.err) == (0, "")
    assert [it["hp"] for it in thieves] == [140, 140, 104, 74, 58, 58, 53]
    assert [it["status"] for it in thieves[3:]] == ["steady", "broken", "broken", "routed"]
    assert (thieves[-1]["alive"], thieves[-1]["scale"], thieves[-1]["side"]) == (16, 5, "outlaws")
    assert results[1].pop("state")["sides"]["party"] == {"initiative": 5}
    assert results[1] == {
        "command": "next rolled 5 2",
        "ok": True,
        "error": None,
        "refused_by": [],
        "said": ["Round 1. Order: party, outlaws."],
        "rolls": [{"label": "initiative", "dice": "1d6", "value": n} for n in (5, 2)],
        "unused": [],
        "outcome": None,
        "notes": [],
        "data": None,
        "answers": [],
    }


def test_the_json_of_magnus(pennon):
    results = objects(pennon("play", "magnus", "--json", stdin=typed(*MAGNUS)))
    assert [results[n]["rolls"][0]["dice"] for n in (2, 3, 7)] == ["12d10", "16d10", "9d10"]
    assert [it["levels"] for it in results[3]["state"]["pieces"].values()] == [0, 1, 7, 7, 7, 7]
    assert [it["levels"] for it in results[7]["state"]["pieces"].values()] == [0, 0, 0, 7, 7, 7]


@pytest.mark.parametrize(("battle", "commands"), [("lord-baba", LORD_BABA), ("magnus", MAGNUS)])
def test_a_shipped_battle_replays_as_its_commands_play(pennon, battle, commands):
    live = pennon("play", battle, "--json", stdin=typed(*commands))
    replayed = pennon("replay", battle, "--json")
    assert (replayed.status, replayed.err) == (live.status, live.err) == (0, "")
    for recorded, played in zip(objects(replayed), objects(live), strict=True):
        # A recording holds the rules as they were, and those that ship may say and keep more.
        for name, piece in played["state"]["pieces"].items():
            fields = recorded["state"]["pieces"][name]
            played["state"]["pieces"][name] = {field: piece[field] for field in fields}
        del played["state"]["turn"]
        said = recorded.pop("said")
        assert [line for line in played.pop("said") if line in said] == said
        assert recorded == played


def test_a_number_is_text_only_if_no_decimal_holds_it(pennon):
    (result,) = objects(pennon("play", "--json", stdin="damage captain 1/3"))
    pieces = result["state"]["pieces"]
    assert (pieces["captain"]["hp"], pieces["spears"]["hp"]) == ("53/3", 112.5)


def test_an_altered_die_fails_the_replay_and_names_the_command(pennon):
    pennon("play", "--record", "a.battle", stdin=typed(*LORD_BABA))
    path = Path("a.battle")
    path.write_bytes(path.read_bytes().replace(b'"damage" 1d6 = 5', b'"damage" 1d6 = 1'))
    run = pennon("replay", path)
    assert run.status == 1 and "command 4, `attack swords thieves" in run.err


@pytest.mark.parametrize("which", ["--resume", "a.battle"])
def test_a_recorded_battle_is_carried_on(pennon, which):
    pennon("play", "magnus", "--record", "older.battle")
    pennon("play", "--record", "a.battle", stdin=typed(*LORD_BABA))
    (result,) = objects(pennon("play", which, "--json", stdin="undo"))
    assert result["state"]["pieces"]["thieves"]["hp"] == 58
    assert "Verified: 8 commands" in pennon("replay", "a.battle").out


def test_list_names_all_that_ships(pennon):
    listed = {line.split()[0] for line in pennon("list").out.splitlines() if line.strip()}
    assert {"skirmish", "m20", "the-pass", "old-school", *SHIPPED} <= listed


@pytest.mark.parametrize(
    "what", ["house-rule", "scenario", "game", "m20", "the-ford", "old-school"]
)
def test_a_new_file_passes_check_and_is_never_overwritten(pennon, what):
    assert pennon("new", what).status == 0
    (path,) = Path().iterdir()
    assert f"{path}: ok" in pennon("check", path).out
    path.write_text("mine")
    run = pennon("new", what)
    assert (run.status, path.read_text()) == (1, "mine") and "already exists" in run.err


def test_check_goes_through_every_file_and_reports_a_failed_example(pennon, write):
    text = 'ruleset "Mine":\n    extends "skirmish"\nexample "sums":\n    expect 1 + 1 == 3\n'
    run = pennon("check", write("bad.rules", text), "the-ford")
    assert run.status == 1 and 'example "sums"' in run.err and "bad.rules:4" in run.err
    assert "the-ford.yaml: ok" in run.out


@pytest.mark.parametrize("call", ["rulebook skirmish", "report lord-baba"])
def test_a_page_replaces_a_file_only_with_force(pennon, write, call):
    path = Path(write("page.md", "mine"))
    run = pennon(*call.split(), "-o", path)
    assert (run.status, path.read_text()) == (1, "mine") and "--force" in run.err
    assert pennon(*call.split(), "-o", path, "--force").status == 0
    assert path.read_text(encoding="utf-8") == pennon(*call.split()).out
