"""Files that are opened on the page, and the battle in hand while another is being opened."""

from base64 import b64decode
from pathlib import Path

import pytest

from pennon.grammar import limits
from pennon.grammar.diagnostics import PennonError
from pennon.repl.web.bridge import battle, library
from pennon.repl.web.bridge.calls import as_data

DUEL = """ruleset "Duel":
    language 1
kind knight:
    hp: number = 5
define blow = 1
action strike(a: knight, b: knight):
    b.hp -= blow
"""
SIDES = "sides: {red: {Kay: {}}, blue: {Bors: {}}}\n"
HEAVY = 'ruleset "Heavy":\n    extends "duel"\nreplace define blow = 4\n'


@pytest.fixture(autouse=True)
def closed():
    yield
    battle.close()


def admit(files):
    """Saves them as the page does. Gives the answer, and each file's new name."""
    held = [(name, f"held-{number}") for number, name in enumerate(files)]
    for name, under in held:
        data = files[name]
        Path(under).write_bytes(data if isinstance(data, bytes) else data.encode())
    try:
        admission = as_data(library.admit(held))
    finally:
        for _, under in held:
            Path(under).unlink()
    for it in admission["arrivals"]:
        if it["data"] is not None and not admission["errors"]:
            assert not Path(it["file"]["name"]).exists()
            Path(it["file"]["name"]).write_bytes(b64decode(it["data"]))
    return admission, {it["given"]: it["file"]["name"] for it in admission["arrivals"]}


def text_of(blocks):
    return "\n".join("".join(run for run, _ in line) for it in blocks for line in it["lines"])


def after_a_blow(scenario=None):
    if scenario:
        battle.start(scenario, [], f"{scenario}.battle")
    return as_data(battle.give("strike Kay Bors"))["standing"]["status"]["sides"][1]["pieces"][0][
        "fields"
    ]


def test_what_ships_is_described_by_its_game():
    described = {it["name"]: it for it in as_data(library.catalogue())["described"]}
    assert described["the-crypt"]["game"] == described["mobs"]["title"]
    assert described["the-crypt"]["sides"] == ["heroes", "undead"]
    assert described["m20"]["sort"] == "house rule"
    assert "skirmish/weapons" in described["sortie"]["rules"]


def test_a_battle_that_ships_comes_with_its_title_and_length():
    battles = {it.name: (it.title, it.description) for it in library.catalogue().battles}
    assert battles["magnus"] == ("Magnus surrounded", "8 commands")


def test_own_files_are_described_even_with_mistakes(write):
    files = {
        "duel.rules": DUEL,
        "heavy.rules": HEAVY + "define ((",
        "a.yaml": f"title: Lists\nrules: duel\n{SIDES}",
        "b.yaml": "pikes: {hp: 4}",
        "c.yaml": "a: [",
    }
    found = as_data(library.describe([write(*it) for it in files.items()]))
    assert [(it["sort"], it["game"]) for it in found] == [
        ("game", "Duel"),
        ("house rule", "Duel"),
        ("scenario", "Duel"),
        ("troops", None),
        ("scenario", None),
    ]


def test_a_taken_name_changes_neither_the_old_scenario_nor_the_new():
    files = {"duel.yaml": f"rules: [duel, heavy.rules]\n{SIDES}", "heavy.rules": HEAVY}
    admit(files | {"duel.rules": DUEL})
    sturdier = files | {"duel.rules": DUEL.replace("= 5", "= 50")}
    admission, names = admit(sturdier)
    assert not admission["errors"]
    assert names == {it: it.replace(".", "-2.") for it in sturdier}
    assert after_a_blow("duel.yaml")["hp"] == 5 - 4
    assert after_a_blow("duel-2.yaml")["hp"] == 50 - 4
    again, same = admit(sturdier)
    assert same == names
    assert [it["data"] for it in again["arrivals"]] == [None] * 3


def test_files_from_other_folders_find_each_other():
    _, names = admit(
        {
            "a.yaml": "rules: ../games/duel.rules\ninclude: [troops/big]\n"
            + SIDES.replace("Bors: {}", "Bors: {like: giant}"),
            "big.yaml": "troops: {giant: {hp: 30}}",
            "duel.rules.txt": DUEL,
        }
    )
    assert names["duel.rules.txt"] == "duel.rules"
    assert after_a_blow("a.yaml")["hp"] == 29


def test_a_new_file_does_not_take_the_place_of_one_that_ships(write):
    write("old.yaml", "rules: mobs\nsides: {a: {b: {hp_each: 5, ac: 10}}}")
    _, names = admit({"mobs.rules": DUEL, "new.yaml": f"rules: mobs\n{SIDES}"})
    assert names["mobs.rules"] == "mobs-2.rules"
    assert after_a_blow("new.yaml")["hp"] == 4
    assert as_data(library.describe(["old.yaml"]))[0]["game"] == "Mobs"


def test_a_scenario_that_comes_alone_says_whose_rules_it_takes(write):
    write("duel.rules", DUEL)
    admission, _ = admit({"a.yaml": f"rules: duel\n{SIDES}"})
    assert admission["arrivals"][0]["uses"] == ["duel.rules"]


@pytest.mark.parametrize(
    "text", [f"rules: skirmsh\n{SIDES}", "rules: skirmish\nsides: {a: {b: {cuont: 3}}}"]
)
def test_a_mistake_gets_the_command_lines_message(text, pennon, write):
    admission, _ = admit({"a.yaml": text})
    assert text_of(admission["errors"]).split() == pennon("play", write("a.yaml", text)).err.split()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"#" * (limits.FILE_BYTES + 1), "`a.png` is past the limit of 1,000,000 bytes"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is a picture, and not text"),
    ],
    ids=["huge", "picture"],
)
def test_what_is_not_text_of_a_sensible_size_is_refused(data, message):
    with pytest.raises(PennonError, match=message):
        admit({"a.png": data})


def test_a_failed_start_leaves_the_battle_in_hand(write):
    write("duel.rules", DUEL)
    assert after_a_blow(write("duel.yaml", f"rules: duel\n{SIDES}"))["hp"] == 4
    for fail in (
        lambda: battle.start("nowhere", [], "b.battle"),
        lambda: battle.start("duel.yaml", [], "b.battle", "-1"),
        lambda: battle.resume(write("c.battle", "not a battle")),
    ):
        with pytest.raises(PennonError):
            fail()
    assert after_a_blow()["hp"] == 3
    assert not Path("b.battle").exists()


@pytest.mark.parametrize(("known", "hp"), [(True, 5 - 2), (False, 5 - 4)])
def test_reload_reads_only_a_file_that_is_known_to_be_the_battles(known, hp, write):
    write("duel.rules", DUEL)
    write("heavy.rules", HEAVY)
    battle.start(write("duel.yaml", f"rules: duel\n{SIDES}"), [], "a.battle")
    own = battle.give("use heavy.rules")["standing"]["own_rules"]
    assert own == ["duel.rules", "heavy.rules"]
    battle.close()
    write("heavy.rules", HEAVY.replace("4", "2"))
    resumed = battle.resume("a.battle", {it: it for it in own if known})
    assert resumed["standing"]["own_rules"] == (own if known else ["duel.rules"])
    battle.give("reload")
    assert after_a_blow()["hp"] == hp


def test_export_says_where_the_file_is_kept():
    battle.start("lord-baba", [], "a.battle")
    [entry] = battle.give("export after.yaml")["entries"]
    assert "8 surviving pieces" in text_of(entry["blocks"])
    assert "on the Battles screen" in text_of(entry["blocks"])


@pytest.mark.parametrize("file", ["../a.yaml", "~/a.yaml"])
def test_export_writes_nothing_that_the_page_would_lose(file):
    battle.start("lord-baba", [], "a.battle")
    [entry] = battle.give(f"export {file}")["entries"]
    assert not entry["ok"]
    assert "survivors.yaml" in text_of(entry["blocks"])
