"""An entry loads only if its name and fighting figures are read whole. The monsters are made up."""

import io
import json
import zipfile
from fractions import Fraction
from pathlib import Path

import pytest

from pennon.interpreter import Battle
from pennon.interpreter.api.files.importing import import_troops

SOUND = "Name: Sound\nAC: 5\nHD: 1\nDamage: 1d6\n\n"


@pytest.fixture
def read(write):
    return lambda name, text, reader=None: import_troops(write(name, text), reader).data


def routine(troops):
    """With no weapons, it strikes once for its own damage."""
    return [(it["damage"], it.get("strikes", 1)) for it in troops.get("weapons", [troops])]


def figures(data, *fields):
    assert data["skipped"] == {}
    return {name: tuple(it.get(field) for field in fields) for name, it in data["troops"].items()}


@pytest.mark.parametrize(
    "attacks, damage, to_hit, weapons",
    [
        ("2 maul +6 (2d6)", "", 6, [("2d6", 2)]),
        ("1 stick +0 (1d4)", "", 0, [("1d4", 1)]),
        ("1 nip -1 (1 + poison)", "", -1, [(1, 1)]),
        ("1 pike (close/near) +2 (1d6) or 1 dart (far) +3 (1d4)", "", 2, [("1d6", 1), ("1d4", 1)]),
        ("2 claws (+3, 1d4) and bite (+3, 1d6)", "", 3, [("1d4", 2), ("1d6", 1)]),
        ("2 slams +5 melee (1d6+2)", "", 5, [("1d6+2", 2)]),
        ("Claws ×2 (1d4)", "", 4, [("1d4", 2)]),
        ("1 bite (2d6) + 1 tail (1d8)", "", 4, [("2d6", 1), ("1d8", 1)]),
        ("two claws", "1d4 each", 4, [("1d4", 2)]),
        ("1 two-handed axe", "1d10", 4, [("1d10", 1)]),
        ("2 claws / 1 bite", "1d4 all + paralysis", 4, [("1d4", 2), ("1d4", 1)]),
        ("3", "1d3 x2/1d6", 4, [("1d3", 2), ("1d6", 1)]),
        ("2.0", "3.0", 4, [(3, 2)]),
        ("2", "", 4, [("1d6", 2)]),
        ("1", "1d10 + 1d6 fire", 4, [("1d10+1d6", 1)]),
        ("1", "4 (1d6+1)", 4, [("1d6+1", 1)]),
        ("1", "by weapon +1", 4, [("1d6+1", 1)]),
    ],
)
def test_attacks_are_read_whole(read, attacks, damage, to_hit, weapons):
    text = f"x\nAC: 5\nHD: 4\nAttacks: {attacks}\nDamage: {damage}"
    troops = read("a.txt", text)["troops"]["x"]
    assert (troops["to_hit"], routine(troops)) == (to_hit, weapons)


@pytest.mark.parametrize(
    "lines, bonuses",
    [
        ("Attacks: bite +6 (1d8), 2 claws +1 (1d4)", [6, 1]),
        ("Attacks: bite (1d8), tail (+7, 1d4)", [4, 7]),
        ("Attacks: 1 pike (close/near) +2 (1d6) or 1 dart (far) +3 (1d4)", [2, 3]),
        ("BAB: +3\nAttacks: bite +5 (1d8)", [5]),
        ("THAC0: 16\nAttacks: sword +1 (1d8+1), bite (1d4)", [3 + 1, 3]),
    ],
)
def test_each_weapon_keeps_its_own_bonus_to_hit(read, lines, bonuses):
    troops = read("a.txt", f"x\nAC: 5\nHD: 4\n{lines}")["troops"]["x"]
    assert [troops["to_hit"] + it.get("bonus", 0) for it in troops["weapons"]] == bonuses


@pytest.mark.parametrize(
    "line, move",
    [("Speed 40", 40), ("Speed 20", 20), ('Speed 12"', 120), ("MV 40", 40), ("MV 12", 120)],
)
def test_a_bare_move_is_in_the_unit_of_its_label(read, line, move):
    assert figures(read("a.txt", f"x: AC 5, HD 1, {line}", "classic"), "move") == {"x": (move,)}


@pytest.mark.parametrize(
    "lines, cause",
    [
        ("HD: 2\nSpeed: 6", "may be feet, inches or squares"),
        ("HD: 4\nAttacks: bite +6 (1d8), sword +1 (1d8)", "may be magic"),
        ("HD: 4\nTHAC0: 16\nAttacks: trident +1 (1d6+1)", "may be magic"),
        ("HD: 3-5", "`-5` is left over"),
        ("HD: 1 + 1 per level", "`per level` is left over"),
        ("HD: 2\nHP: 1 200", "`200` is left over"),
        ("HD: 2\nHP: 4,5", "write decimals as 4.5"),
        ("HD: 2\nHP: 1.200", "thousands as 1200"),
        ("HD: 2\nML: 55%", "cannot be read as ml"),
        ("HD: 2\nMorale Rating: 9", "may be its morale"),
        ("HD: 2\nDamage: 1d4\nDamage 2: 1d8", "has a numbered label"),
        ("HD: 2\nDamage: 1d4\nDamage Bonus: +2", "may be its damage"),
        ("HD: 2\nDamage: ?", "cannot be read as damage"),
        ("HD: 2\nHit Dice: 3", "which it has already"),
        ("HD: 2\nDamage: 1d6 x 10", "`x 10` is left over"),
        ("HD: 2\nDamage: 1d6 twice", "`twice` is left over"),
        ("HD: 2\nDamage: see below", "only in words"),
        ("HD: 2\nWeapon: axe 1d8", "dice that may be its damage"),
        ("HD: 2\nAttacks: 3\nDamage: 1d4/1d6", "`1d6` belongs to none"),
        ("HD: 2\nAttacks: 2 claws, 1 bite\nDamage: 1d4", "no damage is given for `1 bite`"),
        ("HD: 2\nAttacks: 2 claws, bite (1d6)", "no damage is given for `2 claws`"),
        ("HD: 2\nAttacks: 3 (1d4/1d4/1d8)", "several damages"),
        ("HD: 5\nAttacks: sword +1 (1d8+1)", "may be magic"),
    ],
)
def test_what_is_not_read_whole_is_skipped(read, lines, cause):
    data = read("a.txt", f"{SOUND}Name: x\nAC: 5\n{lines}", "classic")
    assert list(data["troops"]) == ["Sound"] and cause in data["skipped"]["x"]


def test_a_descending_armour_class_is_not_taken_for_ascending(read):
    data = read("a.csv", "Name,AC,HD\nslow,8,1\nplated,3,1", "ascending")
    assert list(data["troops"]) == ["slow"] and "looks descending" in data["skipped"]["plated"]


def test_an_attack_that_only_drains_is_given_no_dice(read):
    assert figures(read("a.txt", "Shade: HD 3 AC 5 *drain* F3 ML 12"), "damage") == {"Shade": (0,)}


@pytest.mark.parametrize("date", ["1/6/2026", "1/6/26", "2-Aug", "Jan-06", "2026-01-08", "46061"])
def test_a_date_is_no_figure(read, date):
    sheet = f"Name,AC,HD,Damage\nok,6,1,1-6\na,6,1,{date}\nb,6,{date},1d6\nc,{date},1,1d6"
    data = read("a.csv", sheet, "classic")
    assert list(data["troops"]) == ["ok"] and list(data["skipped"]) == ["a", "b", "c"]
    assert all("a spreadsheet made a date of it" in it for it in data["skipped"].values())


def test_commas_in_numbers(read):
    thousands = read("a.csv", 'Name,AC,HD,Damage,ML,hp\nTitan,4,8,2d8,10,"1,200"')
    assert figures(thousands, "hp_each") == {"Titan": (1200,)}
    half = read("a.csv", "Name;AC;HD;Damage;ML\nMite;7;0,5;1d4;6")
    assert Fraction(half["troops"]["Mite"]["hd"]) == Fraction(1, 2)
    own = read("a.csv", "name;count;hp_each\nlevy;1,200;4,5\nhorde;1.200;3")
    assert own["troops"] == {"levy": {"count": 1200, "hp_each": 4.5}}
    assert "`1.200` may be 1200" in own["skipped"]["horde"]


@pytest.mark.parametrize("count", ["1,200", "0,5", "1.200"])
def test_an_included_sheet_does_not_misread_them(pennon, write, count):
    run = pennon("check", write("a.csv", f"name;hp_each\nlevy;{count}"), "--rules", "skirmish")
    assert run.status == 1 and f"`{count}`" in run.err and "a.csv:2" in run.err


def test_names_are_told_from_what_stands_round_them(read):
    text = (
        "# My Beasts\n\nLevel 1\n\nDrain rat\n\nA filthy thing that lives in pipes\n"
        "AC 7, HD 1, Att 1 × bite (1d3)\n\n"
        "Peat Ogre\n\nType: Giant\n\nLair Group: 1d4 (C)\n\nMove: 30 ft.\n\nArmor Class: 5\n\n"
        "Hit Dice: 2\n\nAttacks: Maul (1d10)\n\n"
        "Sedge Imp\nSmall and sly, with mud for skin.\nAC 6 [13], HD 3, Att 1 × pin (1d2)\n"
        "Fen Lout\nHulking things, 8–10' tall.\nAC 5 [14], HD 4, Att 2 × fist (1d4),\n"
        "1 × bite (1d8)\n"
        "### Mud Man\nSlow and wet\n#### Statistics\n- **HD:** 5\n- **AC:** 8\n- **Damage:** 1d6\n"
        "BOG HAG\nDiet: Frogs\nArmor Class: 3\nHit Dice: 6\nDamage/Attack: 1-12\n"
    )
    troops = read("a.md", text, "classic")["troops"]
    assert {name: (it["hd"], routine(it)) for name, it in troops.items()} == {
        "Drain rat": (1, [("1d3", 1)]),
        "Peat Ogre": (2, [("1d10", 1)]),
        "Sedge Imp": (3, [("1d2", 1)]),
        "Fen Lout": (4, [("1d4", 2), ("1d8", 1)]),
        "Mud Man": (5, [("1d6", 1)]),
        "BOG HAG": (6, [("1d12", 1)]),
    }


def test_an_adventures_lines_give_counts_and_levels(read):
    lines = (
        "Mites (120): AC 6; HD 1-1; hp 3 each; #AT 1; D 1-6; Save NM\n"
        "12 Louts: AC 5; HD 2; hp 9, 7, 8, 4; D 2-8\n"
        "Archers x16: AC 5; F1; hp 4 each; #AT 1 crossbow; D 1-6\n"
        "Shaman: AC 6; C4; hp 14; #AT 1 mace; D 1-6; Spells: fear, darkness\n"
        "3. Captain (AC 4, F3, hp 10, #AT 1, D 1-8)\n"
        "7 Headed Eel: AC 5; HD 8; #AT 7; D 1-10\n"
    )
    assert figures(read("a.txt", lines), "count", "hd", "hp_each") == {
        "Mites": (120, 1, 3),
        "Louts": (12, 2, 7),
        "Archers": (16, 1, 4),
        "Shaman": (None, 4, 14),
        "Captain": (None, 3, 10),
        "7 Headed Eel": (None, 8, 36),
    }
    data = read("a.txt", lines + "In the far corner there lurk some newts (AC 6, HD 2, D 1-3)")
    assert "cannot be told from the sentence" in "".join(data["skipped"].values())


def test_a_row_of_abilities_is_not_damage(read):
    text = (
        "PEAT OGRE\nA hulking thing of mud and\nreeds, with a temper.\n"
        "AC 11, HP 30, ATK 2 maul +6\n(2d6), MV\nnear, S +4, D -1, C +3, I -2, W -1, Ch -2, LV 5"
    )
    ogre = read("a.txt", text)["troops"]["PEAT OGRE"]
    assert (ogre["hd"], ogre["ac"], ogre["to_hit"], routine(ogre)) == (5, 11, 6, [("2d6", 2)])


def test_a_note_with_a_block_of_yaml(read):
    note = (
        "---\nstatblock: inline\nname: Ooze Eel\n---\n\n```statblock\nname: Ooze Eel\nac: 5 [14]\n"
        'hit_dice: 3\nhp: 13\nattack: "2 coils/1 bite"\ndamage: "hold/hold/2d6"\nspeed: "40\'"\n'
        'moral: "10"\ntraits:\n  - name: Slick\n    desc: "It hides."\n```\n\nIt is 9 feet long.'
    )
    data = read("a.md", note)
    assert figures(data, "ac", "hp_each", "move", "morale") == {"Ooze Eel": (14, 13, 40, 10)}
    assert routine(data["troops"]["Ooze Eel"]) == [("2d6", 1)]


def attack(name, dice, sort="Melee"):
    return {"name": name, "desc": f"{sort} Weapon Attack: +6 to hit. Hit: 5 ({dice}) cold damage."}


def brute(multiattack):
    attacks = [attack("Tusk", "1d8"), attack("Fist", "1d4"), attack("Rock", "1d6", "Ranged")]
    actions = [{"name": "Multiattack", "desc": multiattack}, *attacks]
    return {"name": "x", "armor_class": 14, "hit_points": 52, "cr": 2, "actions": actions}


@pytest.mark.parametrize(
    "multiattack, strikes",
    [
        ("It makes three attacks: one with its tusks and two with its fists.", (1, 2, 1)),
        ("It can roar. It then makes a Tusk attack and two Fist attacks.", (1, 2, 1)),
        ("It makes three Fist attacks. It can replace one with a Tusk attack.", (0, 3, 1)),
        ("It attacks twice with its fists.", (0, 2, 1)),
        ("It makes two melee attacks or three ranged attacks.", (2, 0, 3)),
        (
            "In ape form, it makes two fist attacks. In hog form, one tusk attack.",
            (0, 2, 1),
        ),
    ],
)
def test_multiattack_in_words(read, multiattack, strikes):
    troops = read("a.json", json.dumps([brute(multiattack)]))["troops"]["x"]
    made = dict(routine(troops))
    assert tuple(made.get(dice, 0) for dice in ("1d8", "1d4", "1d6")) == strikes


@pytest.mark.parametrize(
    "multiattack",
    [
        "It makes as many tusk attacks as it has heads.",
        "It makes 1d4 fist attacks.",
        "It makes four attacks: two with its fists and one with its tusks.",
        "It makes two attacks: one with its fangs and one with its fists.",
        "It makes two attacks, only one of which can be with its tusks.",
    ],
)
def test_a_multiattack_that_is_not_understood_is_refused(pennon, write, multiattack):
    run = pennon("import", write("a.json", json.dumps([brute(multiattack)])))
    assert run.status == 1 and "x is skipped" in run.err


def test_fifth_edition_attacks_are_found_wherever_they_are(read):
    basics = {"name": "x", "armor_class": 14, "hit_points": 52, "hit_dice": "7d10+14"}
    stored = [{"fields": basics | {"actions_json": json.dumps([attack("Fist", "2d6 + 4")])}}]
    action = {"Name": "Fist", "Content": attack("Fist", "2d6 + 4")["desc"]}
    tracker = {"Name": "x", "AC": {"Value": 14}, "HP": {"Value": 52, "Notes": "(7d10+14)"}}
    for name, text in (
        ("a.json", json.dumps(stored)),
        ("a.json", json.dumps([tracker | {"Actions": [action]}])),
        ("a.csv", "name,ac,hp,cr,attack bonus,damage\nx,14,52,2,+6,2d6+4"),
    ):
        assert figures(read(name, text), "hp_each", "to_hit", "damage") == {"x": (52, 6, "2d6+4")}


def test_actions_that_deal_no_damage_do_not_spoil_the_rest(read):
    monster = brute("It makes two fist attacks.")
    monster["actions"] += [
        {"name": "Spellcasting", "desc": "It casts light (+5 to hit with spell attacks)."},
        {"name": "Net", "desc": "Ranged Weapon Attack: +6 to hit. Hit: A foe is caught."},
    ]
    assert routine(read("a.json", json.dumps([monster]))["troops"]["x"]) == [("1d4", 2), ("1d6", 1)]


def test_no_damage_is_never_for_want_of_reading(read):
    basics = {"ac": 12, "hp": 9, "cr": 1}
    monsters = {
        "Newt": basics | {"cr": 0},
        "Hidden": basics | {"moves": ["bite 1d6+2"]},
        "Bare": basics,
    }
    data = read("a.json", json.dumps(monsters), "5e")
    assert list(data["troops"]) == ["Newt"] and list(data["skipped"]) == ["Hidden", "Bare"]


def test_two_layouts_of_fifth_edition_text(read):
    text = (
        "Barrow Guard\nMedium undead, lawful evil\nArmor Class 18 (plate)\n"
        "Hit Points 52 (8d8 + 16)\n"
        "STR DEX CON INT WIS CHA\n16 (+3) 11 (+0) 14 (+2) 11 (+0) 15 (+2) 15 (+2)\nActions\n"
        "**Multiattack.** The guard makes two melee attacks.\n"
        "Net. It traps a foe, who may cut the net (AC 10; hp 5; immune to cold).\n"
        "Blade. Melee Weapon Attack: +5 to hit, reach 5 ft.\nHit: 10 (2d6 + 3) slashing\n"
        "damage plus 2 (1d4) cold damage.\n\n"
        "Sedge Raider\nSmall Fey, Chaotic Neutral\nAC 15 Initiative +2 (12)\nHP 10 (3d6)\nActions\n"
        "Hook. Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Slashing damage."
    )
    data = read("a.txt", text, "5e")
    assert figures(data, "ac", "to_hit", "save", "undead") == {
        "Barrow Guard": (18, 5, 11, True),
        "Sedge Raider": (15, 4, None, None),
    }
    assert [routine(it) for it in data["troops"].values()] == [[("2d6+1d4+3", 2)], [("1d6+2", 1)]]


def test_under_a_thac0_an_imported_bonus_counts_once(pennon, write):
    pennon("import", write("a.txt", "Lout: AC 5; HD 4+1; D 1-10; THAC0 15"), "-o", "t.yaml")
    pieces = "{a: {like: lout, count: 2}, b: {like: lout, count: 2, thac0: 13}}"
    write("s.yaml", f"rules: [skirmish, descending-ac]\ninclude: t.yaml\nsides: {{red: {pieces}}}")
    pieces = Battle.load("s.yaml").state()["pieces"]
    assert [(it["ac"], it["thac0"], it["to_hit"]) for it in pieces.values()] == [
        (5, 15, 0),
        (5, 13, 0),
    ]
    write("s.yaml", "rules: skirmish\ninclude: t.yaml\nsides: {red: {a: {like: lout, count: 2}}}")
    lout = Battle.load("s.yaml").state()["pieces"]["a"]
    assert (lout["ac"], lout["to_hit"]) == (14, 4)


def test_what_was_assumed_shows_at_the_terminal(pennon, write):
    write("a.txt", "Asp: AC 6; HD 2; D 1d4 + poison\nNewt: AC 7; HD 1; ML 6")
    for told in (pennon("import", "a.txt").err, pennon("import", "a.txt", "-o", "t.yaml").out):
        assert "Assumed of all: a hit die is 4.5 hit points." in told
        assert "Assumed of `Newt`: no damage is given, so it is 1d6." in told
        assert "Left out of `Asp`: poison (d)." in told


def zipped(member):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(member, "x")
    return data.getvalue()


@pytest.mark.parametrize(
    "data, sort",
    [
        (zipped("xl/workbook.xml"), "an Excel workbook"),
        (zipped("a.txt"), "a zip archive"),
        (b"%PDF-1.4\n", "a PDF"),
        (b"\xd0\xcf\x11\xe0\0\0", "an old Excel or Word file"),
    ],
    ids=["xlsx", "zip", "pdf", "xls"],
)
def test_a_file_that_is_not_text_is_told_by_its_sort(pennon, write, data, sort):
    for command, name in (("import", "a.csv"), ("check", "a.rules"), ("play", "a.yaml")):
        Path(write(name, "")).write_bytes(data)
        run = pennon(command, name)
        assert run.status == 1 and f"is {sort}" in run.err


def test_a_taught_reader_may_give_the_bonus(read, write):
    write("mine.yaml", 'extends: classic\nread: {aim: {labels: [Aim], patterns: ["^{bonus}"]}}')
    assert figures(read("a.csv", "Name,AC,HD,Aim\nx,5,1,7", "mine"), "to_hit") == {"x": (7,)}
