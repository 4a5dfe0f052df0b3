"""Folders, workbooks and trackers' files, and troops for other rules. The monsters are made up."""

import datetime
import json
import subprocess
import sys
from pathlib import Path

import pytest

from pennon.interpreter import Battle
from pennon.interpreter.api.files.importing import import_troops

BITE = (
    "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. "
    "Hit: 7 (1d8 + 3) piercing damage plus 7 (2d6) fire damage."
)
SPIT = "Ranged Weapon Attack: +3 to hit, range 30 ft. Hit: 4 (1d6 + 1) acid damage."
TWICE = "The hound makes two bite attacks."
ACTIONS = {"Multiattack": TWICE, "Bite": BITE, "Spit": SPIT}
MUNDANE = "bludgeoning, piercing, and slashing from nonmagical attacks"
SCORES = {"str": 17, "dex": 12, "con": 14, "int": 6, "wis": 13, "cha": 7}
LONG_NAMES = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
LISTED = [{"name": name, "desc": text} for name, text in ACTIONS.items()]

OPEN5E = {
    "name": "Cinder Hound",
    "armor_class": 15,
    "hit_points": 45,
    "hit_dice": "7d8+14",
    **dict(zip(LONG_NAMES, SCORES.values(), strict=True)),
    "dexterity_save": 4,
    "wisdom_save": None,
    "damage_resistances": f"acid; {MUNDANE}",
    "damage_immunities": "fire, poison",
    "special_abilities_json": json.dumps([{"name": "Pack Tactics", "desc": "It has advantage."}]),
    "reactions_json": "null",
    "actions_json": json.dumps(LISTED),
}
IMPROVED_INITIATIVE = {
    "Name": "Cinder Hound",
    "AC": {"Value": 15, "Notes": ""},
    "HP": {"Value": 45, "Notes": "(7d8+14)"},
    "Abilities": {name.title(): score for name, score in SCORES.items()},
    "Saves": [{"Name": "Dex", "Modifier": 4}],
    "DamageResistances": ["acid", MUNDANE],
    "DamageImmunities": ["fire", "poison"],
    "Traits": [{"Name": "Pack Tactics", "Content": "It has advantage.", "Usage": ""}],
    "Actions": [{"Name": name, "Content": text, "Usage": ""} for name, text in ACTIONS.items()],
}
NOTE = f"""They hunt in packs: AC matters little, with 2 or 3 at a time.
```statblock
ac: 15
hp: 45
hit_dice: 7d8 + 14
saves: [{{dexterity: 4}}]
stats: {list(SCORES.values())}
damage_resistances: "[[Damage#Acid|acid]]; {MUNDANE}"
damage_immunities: fire, poison
traits: [{{name: Pack Tactics, desc: It has advantage.}}]
actions: {json.dumps(LISTED)}
```
"""
TEXT = f"""Cinder Hound
Armor Class 15
Hit Points 45 (7d8 + 14)
STR DEX CON INT WIS CHA
17 (+3) 12 (+1) 14 (+2) 6 (-2) 13 (+1) 7 (-2)
Saving Throws Dex +4
Damage Resistances acid; bludgeoning, piercing, and slashing from
nonmagical attacks
Damage Immunities fire,
poison
Pack Tactics. It has advantage.
Actions
Multiattack. {TWICE}
Bite. {BITE}
Spit. {SPIT}
"""
HOUNDS = {
    "open5e.json": json.dumps([{"model": "api.monster", "fields": OPEN5E}]),
    "tracker.json": json.dumps([IMPROVED_INITIATIVE]),
    "Cinder Hound.md": NOTE,
    "book.txt": TEXT,
}
OLD_NOTE = '```statblock\nname: {}\nac: 5 [14]\nhit_dice: 2\nthaco: 18 [+2]\ndamage: "{}"\n```\n'


@pytest.mark.parametrize("name", HOUNDS)
def test_each_layout_gives_the_same_mob(write, name):
    hound = import_troops(write(name, HOUNDS[name]), rules=["mobs"]).data["troops"]["Cinder Hound"]
    saves = {it["name"]: it["bonus"] for it in hound.pop("saves")}
    assert saves == {"str": 3, "dex": 4, "con": 2, "int": -2, "wis": 1, "cha": -2}
    bite = {"damage": "1d8+3", "bonus": 5, "type": "piercing", "plus": "2d6", "plus_type": "fire"}
    assert hound == {
        "hp_each": 45,
        "ac": 15,
        "dex": 1,
        "pack_tactics": True,
        "multiattack": [{"name": "Bite", **bite}] * 2,
        "resists": ["acid", "bludgeoning", "piercing", "slashing"],
        "immune": ["fire", "poison"],
        "unless_magical": ["bludgeoning", "piercing", "slashing"],
    }


@pytest.mark.parametrize("name", HOUNDS)
def test_each_layout_gives_the_same_unit(write, name):
    hound = import_troops(write(name, HOUNDS[name])).data["troops"]["Cinder Hound"]
    assert [hound[it] for it in ("hd", "hp_each", "ac", "to_hit", "save")] == [7, 45, 15, 5, 12]
    assert hound["weapons"][0] == {"name": "Bite", "damage": "1d8+2d6+3", "strikes": 2}


def test_imported_mobs_fight(pennon, write):
    """Four need 10, less 5 as a pack, so all hit twice: for half of 7, and none of the fire."""
    run = pennon("import", write("a.txt", TEXT), "--rules", "mobs", "-o", "troops.yaml")
    assert "Left out of `Cinder Hound`: Spit 1d6+1" in run.out
    sides = "{a: {pack: {like: Cinder Hound, count: 4}}, b: {stray: {like: Cinder Hound}}}"
    battle = Battle.load(write("s.yaml", f"rules: mobs\ninclude: troops.yaml\nsides: {sides}"))
    assert battle.odds("attack pack stray", "stray.hp").distribution == {45 - 8 * 3: 1}


def test_a_defence_that_cannot_be_read_skips_the_mob(pennon, write):
    text = TEXT.replace("fire,", "fire, damage from spells,")
    run = pennon("import", write("a.txt", text), "--rules", "mobs")
    assert run.status == 1 and "`damage from spells` is left over" in run.err


def test_rules_that_no_reader_suits_are_refused(pennon, write):
    run = pennon("import", write("a.txt", TEXT), "--rules", "buckets")
    assert run.status == 1 and "writes troops for `buckets`" in run.err
    assert "--as 5e-mobs" in pennon("import", "a.txt", "--as", "5e", "--rules", "mobs").err


def test_descending_figures_are_as_printed(write):
    line = "Grub: AC 7 [13], HD 2, THAC0 18 [+2], Dmg 1d6"
    imported = import_troops(write("a.txt", line), "ascending", ["descending-ac"])
    grub = imported.data["troops"]["Grub"]
    assert (grub["ac"], grub["thac0"], grub["to_hit"]) == (7, 18, 0)
    assert imported.rules == ["descending-ac"] and "where" not in imported.text


def test_a_folder_of_notes(pennon, write):
    for folder in ("vault/deep", "vault/.trash"):
        Path(folder).mkdir(parents=True)
    Path("vault/deep/again").symlink_to("..")
    write("vault/Grub.md", OLD_NOTE.format("Grub", "1d4"))
    write("vault/deep/Toad.md", OLD_NOTE.format("Toad", "2d4"))
    write("vault/.trash/Old.md", OLD_NOTE.format("Old", "1d4"))
    write("vault/Torn.md", OLD_NOTE.format("[Torn", "1d4"))
    write("vault/Chief.md", OLD_NOTE.format("Chief\nmonster: Grub", "1d8"))
    write("vault/Diary.md", "It rained.")
    run = pennon("import", "vault", "-o", "vault/troops.yaml")
    assert "No stat block is found in `vault/Diary.md`" in run.out
    data = import_troops("vault").data
    damage = {name: it["damage"] for name, it in data["troops"].items()}
    assert damage == {"Grub": "1d4", "Toad": "2d4"}
    assert data["skipped"].keys() == {"Chief", "Torn"}
    assert data["skipped"]["Chief"].startswith("line 2 of Chief.md: it builds on another")


def test_a_workbook(write):
    from openpyxl import Workbook

    book, header = Workbook(), ["Name", "AC", "HD", "Damage", "ML"]
    rows = [["Marsh"], [], header, ["Grub,\nGiant", 6.0, 0.5, "1d4", 7]]
    rows += [["Toad", 7, 2, datetime.date(2026, 1, 6), 8], ["Newt", 7, 1, "1d4", "=E4+1"]]
    for row in rows:
        book.active.append(row)
    for title, name in (("Hills", "Ram"), ("Secret", "Spy")):
        sheet = book.create_sheet(title)
        sheet.append(header)
        sheet.append([name, 5, 3, "2d4", 9])
    sheet.sheet_state = "hidden"
    book.save(write("a.xlsx", ""))
    data = import_troops("a.xlsx", "classic").data
    read = {name: (it["ac"], it["hd"], it["morale"]) for name, it in data["troops"].items()}
    assert read == {"Grub, Giant": (13, 0.5, 7), "Ram": (14, 3, 9)}
    assert "line 5 of Sheet in a.xlsx" in data["skipped"]["Toad"]
    assert "made a date" in data["skipped"]["Toad"] and "=E4+1" in data["skipped"]["Newt"]


def test_a_spoilt_workbook(pennon, write):
    run = pennon("import", write("a.xlsx", "PK xl/workbook.xml"))
    assert run.status == 1 and "cannot be read as a workbook" in run.err


def test_only_a_workbook_loads_its_library():
    code = "import sys, pennon.repl.cli.importing; sys.exit('openpyxl' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_shadowdark(pennon, write):
    block = (
        "MIRE OGRE\nIt reeks of peat.\nAC 11, HP 30, ATK 2 club +6 (2d6), MV near, "
        "S +4, D -1, C +3, I -2, W -2, Ch -2, AL C, LV 5\n"
    )
    imported = import_troops(write("a.txt", block))
    ogre = imported.data["troops"]["MIRE OGRE"]
    assert [ogre[it] for it in ("ac", "hp_each", "hd", "to_hit")] == [11, 30, 5, 6]
    assert ogre["weapons"] == [{"name": "club", "damage": "2d6", "strikes": 2}]
    assert not any(it.startswith("Left out") for it in imported.assumed)


def test_a_leader_is_fielded_as_a_character(pennon, write):
    lines = "Grub Kings (2): AC 4, HD 3, hp 15, Dmg 1d8, ML 9"
    assert pennon("import", write("a.txt", lines), "-o", "troops.yaml").status == 0
    scenario = """
        rules: [skirmish, skirmish/weapons]
        include: troops.yaml
        sides:
          a: {kings: {like: Grub Kings}, Ug: {like: Grub Kings, kind: character, within: kings}}
          b: {Og: {like: Grub Kings, kind: character, hp: 20}}
    """
    battle = Battle.load(write("s.yaml", scenario))
    fields = "[kings.hp, kings.morale, Ug.hp, Ug.ac, Og.hp] == [30, 9, 15, 15, 20]"
    assert battle.odds("next", fields).distribution == {True: 1}
    assert "weapons" not in pennon("play", "s.yaml", stdin="status").out.replace("/weapons", "")
    write("s.yaml", scenario.replace("hp: 20", "morale: 9"))
    assert "a character has no `morale`" in pennon("check", "s.yaml").err


@pytest.mark.parametrize(
    "figures, field, value",
    [
        ("HD 4 (attacks as 7 HD), Dmg 1d6", "to_hit", 7),
        ("HD 4, Dmg 4-14", "damage", "2d6+2"),
        ("HD 4, Dmg 1-8+1", "damage", "1d8+1"),
    ],
)
def test_old_modules(write, figures, field, value):
    troops = import_troops(write("a.txt", f"Brute: AC 4, {figures}")).data["troops"]
    assert troops["Brute"][field] == value
