"""`pennon import`. Every monster here is made up, and its figures are worked out by hand."""

import json
from pathlib import Path

import pytest
import yaml

from pennon.interpreter import Battle

SHEET = "Name,AC,HD,Atk,Dam,ML\nMoss Hound,6,2+1,2,1d4,8\n"
HOUND = {"ac": 13, "hd": 2, "hp_each": 10, "to_hit": 2, "morale": 8, "damage": "1d4"}


@pytest.fixture
def imported(pennon, write):
    def run(name, text, *options):
        run = pennon("import", write(name, text), "--json", *options)
        assert run.status == 0, run.err
        return json.loads(run.out)

    return run


def routine(troops):
    return [(it["name"], it["damage"], it.get("strikes", 1)) for it in troops["weapons"]]


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.csv", SHEET),
        ("a.csv", "\ufeffMy monsters, 2nd list\n\n" + SHEET.replace(",", ";") + ";;;\n"),
        ("a.txt", SHEET.replace(",", "\t").replace("AC", "ac")),
        ("a.txt", "Beasts\nMoss Hound: HD 2+1 AC 6 1d4/1d4 F2 MV 12 ML 8 XP 20"),
        ("a.txt", "Moss Hound: HD 2+1; AC 6[13]; Atk 2 bites (1d4); Morale 8; Special: None."),
        ("a.txt", "Moss Hound (AC 6, HD 2+1, #AT 2, D 1-4, Save F2, ML 8)"),
        ("a.txt", "Moss Hound\nKind: dog\nAC: 6\nHit Dice: 2+1*\nDamage: 1d4/1d4\nMorale: 8"),
        ("a.txt", "Name: Moss Hound\nAC: 6\nHD: 2+1\nDamage: 2 x 1d4\nML: 8"),
        ("a.md", "## Moss Hound\nDamp.\n\n**AC** 6 [13]\n**HD** 2+1\n**Att** 2 × bite (1d4)\nML 8"),
        ("a.md", "# Moss Hound\n| AC | 6 |\n|-|-|\n| HD | 2+1 |\n| Att | 2 × 1d4 |\n| ML | 8 |"),
        ("a.md", "|Name|AC|HD|Atk|Dam|ML|\n|-|-|-|-|-|-|\n|Moss Hound|6|2+1|2|1d4|8|"),
        ("a.yaml", "Moss Hound: {ac: 6, hd: 2+1, attacks: 2, damage: 1d4, morale: 8}"),
        (
            "a.json",
            '{"all": [{"name": "Moss Hound", "ac": 6, "hd": "2+1", "dam": "1d4/1d4", "ml": 8}]}',
        ),
    ],
)
def test_every_container_gives_the_same_monster(imported, name, text):
    data = imported(name, text)
    assert list(data["troops"]) == ["Moss Hound"] and data["skipped"] == {}
    hound = data["troops"]["Moss Hound"]
    assert HOUND.items() <= hound.items() and [it[1:] for it in routine(hound)] == [("1d4", 2)]


@pytest.mark.parametrize(
    "printed, hd, hp",
    [
        ("1-1", 1, 3.5),
        ("½", 0.5, 2.25),
        ("1/2 (1d4 hit points)", 0.5, 2.5),
        ("3+1** (15hp)", 3, 15),
        ("2d8+1", 2, 10),
        ("1 hp", 0.5, 1),
        ("9* (+8)", 9, 40.5),
    ],
)
def test_hit_points_are_as_printed_or_else_from_hit_dice(imported, printed, hd, hp):
    troops = imported("a.csv", f"Name,AC,HD\nx,5,{printed}")["troops"]["x"]
    assert (troops["hd"], troops["hp_each"]) == (hd, hp)


@pytest.mark.parametrize(
    "attacks, damage, weapons, left_out",
    [
        ("2 hooves, 1 horn", "1d8 horn, 1d4 hoof", [("hooves", "1d4", 2), ("horn", "1d8", 1)], ""),
        ("2 claws/1 beak", "1-3/1-3/2-12", [("claws", "1d3", 2), ("beak", "2d6", 1)], ""),
        ("1 peck or 1 kick", "1d2 peck, 3d6 kick", [("peck", "1d2", 1)], "kick 3d6"),
        ("1 sting", "1d4 + 1 level", [("sting", "1d4", 1)], "1 level"),
        ("1 sting", "1d4 + 1", [("sting", "1d4+1", 1)], ""),
        ("1 coil + squeeze", "1d6 + 2d4/round", [("coil", "1d6", 1)], "2d4/round"),
        ("1 × nip (1d2) or [1 × a (1d4), 2 × tail (1d8)]", "", [("nip", "1d2", 1)], "tail"),
        ("1 × nip (1d2 + poison)", "", [("nip", "1d2", 1)], "poison"),
    ],
)
def test_an_attack_routine_becomes_weapons(imported, attacks, damage, weapons, left_out):
    data = imported("a.txt", f"x\nAC: 5\nHD: 1\nAttacks: {attacks}\nDamage: {damage}")
    assert routine(data["troops"]["x"]) == weapons
    told = " ".join(it for it in data["assumed"]["x"] if it.startswith("left out"))
    assert left_out in told and bool(told) == bool(left_out)


def test_a_fifth_edition_monster_strikes_as_its_multiattack_says(imported):
    def attack(name, sort, bonus, hit):
        return {"name": name, "desc": f"{sort} Weapon Attack: +{bonus} to hit, 5 ft. Hit: {hit}."}

    thorns = [{"action_name": "Thorn", "count": 3, "type": "melee"}]
    actions = [
        {"name": "Multiattack", "multiattack_type": "actions", "actions": thorns},
        attack("Root", "Melee", 6, "9 (2d8) bludgeoning damage"),
        attack("Thorn", "Melee", 6, "5 (1d4 + 3) piercing damage plus 3 (1d6) acid damage"),
        attack("Burr", "Ranged", 2, "1 piercing damage. The target itches"),
    ]
    armour = [{"type": "natural", "value": 14}, {"type": "spell", "value": 16}]
    briar = {"name": "Briar", "armor_class": armour, "hit_points": 31, "hit_dice": "7d8"}
    data = imported(
        "a.json", json.dumps([briar | {"actions": actions}, {"name": "Stub"}], indent=1)
    )
    briar = data["troops"]["Briar"]
    assert (briar["ac"], briar["hp_each"], briar["hd"], briar["to_hit"]) == (14, 31, 7, 6)
    assert routine(briar) == [("Thorn", "1d4+1d6+3", 3), ("Burr", 1, 1)]
    assert briar["weapons"][1]["missile"] is True
    told = " ".join(data["assumed"]["Briar"])
    assert all(it in told for it in ("16", "Root 2d8", "itches"))
    assert [briar["to_hit"] + it.get("bonus", 0) for it in briar["weapons"]] == [6, 2]
    line = Path("a.json").read_text().splitlines().index('  "name": "Stub"') + 1
    assert data["skipped"]["Stub"].startswith(f"line {line}:")


def test_readers_that_disagree_are_named(pennon, write, imported):
    run = pennon("import", write("a.txt", "x: HD 1 AC 10 1d6"))
    assert run.status == 1 and "`ascending` and `classic`" in run.err and not run.out
    assert imported("a.txt", "x: HD 1 AC 10 1d6", "--as", "classic")["troops"]["x"]["ac"] == 9
    assert imported("a.txt", "x: HD 1 AC 15 (11) 1d6")["troops"]["x"]["ac"] == 15
    assert imported("a.csv", "Name,AC,HP,HD,CR\nx,15,9,2d8,1/4")["troops"]["x"]["hd"] == 2
    forced = pennon("import", write("a.txt", "x: HD 1 AC 15 1d6"), "--as", "classic")
    assert forced.status == 1 and "x is skipped: its armour class looks ascending" in forced.err


def test_what_cannot_be_read_is_listed_and_the_rest_go_through(imported):
    data = imported("a.csv", 'Name,AC,HD\na,5,lots\n"b,5,1\nc,5,1\n,5,1\nd,5,1,9\nC,4,1\ne,5,2-Jan')
    assert list(data["troops"]) == ["c", "C (2)"]
    assert data["skipped"] == {
        "a": "line 2: `lots` cannot be read as hd",
        '"b': "line 3: a quote here is not closed",
        "(line 5)": "line 5: it has no name",
        "d": "line 6: it has more cells than the header",
        "e": "line 8: `2-Jan` cannot be read as hd: a spreadsheet made a date of it",
    }


def test_names_stay_text(pennon, write):
    names = ["no", "007", "a: b #1", "<<", "*star", "“Q”", "```", "1e3", "[x]", "2d6", "a\\b"]
    write("a.json", json.dumps([{"name": name, "ac": 5, "hd": 1} for name in names]))
    assert pennon("import", "a.json", "-o", "t.yaml").status == 0
    assert list(yaml.safe_load(Path("t.yaml").read_text(encoding="utf-8"))["troops"]) == names
    assert "11 sorts of troops" in pennon("check", "t.yaml").out
    assert "already exists" in pennon("import", "a.json", "-o", "t.yaml").err


def test_troops_go_without_weapons_under_the_plain_game_and_say_so(pennon, write):
    pennon("import", write("a.txt", "Hound: HD 2 AC 6 1d4/1d8 + *rot*"), "-o", "t.yaml")
    assert "# left out: rot" in Path("t.yaml").read_text()
    run = pennon("check", "t.yaml")
    assert (run.status, run.err) == (0, "")
    write("s.yaml", "rules: skirmish\ninclude: t.yaml\nsides: {red: {a: {like: hound, count: 2}}}")
    run = pennon("check", "s.yaml")
    assert run.status == 0 and "no `weapons`" in run.err and "add `skirmish/weapons`" in run.err
    assert Battle.load("s.yaml").state()["pieces"]["a"]["damage"] == "1d4"
    armed = Battle.load("s.yaml", rules=["skirmish/weapons"]).state()["pieces"]["a"]
    assert [it["damage"] for it in armed["weapons"]] == ["1d4", "1d8"]


def test_a_sheet_of_the_games_own_fields_needs_no_reader(pennon, write, imported):
    sheet = "Levy\nName;AC;hp_each;Damage;notes\npikes;7;4.5;;Slow\n\nbows;12;3;1d8;\n"
    assert imported("own.csv", sheet)["troops"]["pikes"] == {
        "ac": 7,
        "hp_each": 4.5,
        "notes": "Slow",
    }
    write("s.yaml", "rules: skirmish\ninclude: own.csv\nsides: {red: {a: {like: bows, count: 2}}}")
    assert pennon("play", "s.yaml", "--record", "a.battle", stdin="next\n").status == 0
    assert Battle.load("s.yaml").state()["pieces"]["a"]["hp"] == 6
    assert pennon("replay", "a.battle").status == 0
    write("own.csv", sheet.replace(";3;", ";three;"))
    assert "own.csv:5" in pennon("check", "s.yaml").err


TAUGHT = """
    extends: classic
    read:
      ac:
        labels: [Armour]
        patterns: [{"^as plate": {down: 3}}]
"""


def test_a_reader_can_be_taught(pennon, imported, write):
    write("mine.yaml", TAUGHT)
    assert pennon("check", "mine.yaml").status == 0
    troops = imported("a.csv", "Name,Armour,HD\nx,As Plate,1\ny,7,1", "--as", "mine")["troops"]
    assert (troops["x"]["ac"], troops["y"]["ac"]) == (16, 12)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("down: 3", "down: dwon", "did you mean `down`?"),
        ("down: 3", "down: roll 1d6", "a reader cannot use"),
        ("^as plate", "{x:dise}", "did you mean `dice`?"),
        ("^as plate", "{x", "has no partner"),
        ("labels", "lables", "did you mean `labels`?"),
        ("classic", "mine", "circle"),
        ("    labels", "    whole: always\n        labels", "`whole` must be yes or no"),
        ("read:", "doubts: [{down > 9: {if: down > 1}}]\n    read:", "doubt needs one value"),
    ],
)
def test_a_slip_in_a_reader_has_a_place(pennon, write, old, new, message):
    run = pennon("check", write("mine.yaml", TAUGHT.replace(old, new)))
    assert run.status == 1 and message in run.err and "mine.yaml:" in run.err


def test_a_pattern_is_not_a_regular_expression(imported, write):
    write("mine.yaml", TAUGHT.replace("^as plate", "(a+)+ ... a? ... a? ... a? ... a? ... b"))
    sheet = f"Name,Armour,HD\nx,(a+)+ b,1\ny,(a+)+{' a' * 2000},1\nz,aaa b,1"
    data = imported("a.csv", sheet, "--as", "mine")
    assert (list(data["troops"]), list(data["skipped"])) == (["x"], ["y", "z"])


SUMMARIES = ["Total", "TOTALS:", "Sub-total", "Orc Total", "Total (all)", "Total XP", "Average"]


@pytest.mark.parametrize(
    "header, figures", [("Name,AC,HD", "5,2"), ("name,hp_each,count", "4,10")], ids=["read", "own"]
)
def test_a_row_of_totals_is_skipped(imported, header, figures):
    troops = ["Total Eclipse", "Mean Dog", "Sumo"]
    rows = [header, *(f"{name},{figures}" for name in troops + SUMMARIES)]
    data = imported("a.csv", "\n".join(rows))
    assert list(data["troops"]) == troops
    assert data["skipped"] == {
        name: f"line {line}: it sums up other rows" for line, name in enumerate(SUMMARIES, 5)
    }


def test_an_included_sheet_may_have_totals(pennon, write):
    sheet = write("a.csv", "name,count,hp_each,damage\npikes,10,4,1d6\nTotal,10,4,n/a\n")
    assert "ok; 1 sort of troops" in pennon("check", sheet, "--rules", "skirmish").out


@pytest.mark.parametrize(
    "figures, damage, save",
    [
        ("Att 1 x pick (1d8), SV D14 W15 P16 B17 S18 (NH)", "1d8", 18),
        ("Att 1 x pick (1d8), SV D 8 W 9 P 10 B 13 S 12", "1d8", 12),
        ("Att pick (d8), Save D3", "1d8", 17 - 3),
        ("Dmg d4, Save Fighter 5", "1d4", 17 - 5),
        ("D1-10", "1d10", 17 - 2),
        ("D2d4, attacks at night", "2d4", 17 - 2),
    ],
)
def test_a_label_is_told_from_a_die_and_from_a_value(imported, figures, damage, save):
    troops = imported("a.txt", f"Delver: AC 6, HD 2, {figures}, ML 8")["troops"]["Delver"]
    assert (troops["damage"], troops["save"], troops["morale"]) == (damage, save, 8)
    assert [it["name"] for it in troops.get("weapons", [])] == ["pick"] * ("pick" in figures)


def test_fifth_edition_blocks_of_text(imported):
    block = (
        "{}\nLarge beast (bog), unaligned\nArmor Class 13\nHit Points 15 (2d10 + 4)\n"
        "Challenge 1/2 (100 XP)\n\nSlippery. It is hard to hold.\nActions\n"
        "Tusk. Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 7 (1d8 + 3) piercing damage.\n"
        "Reactions\nKick. Melee Weapon Attack: +1 to hit. Hit: 2 (1d4) bludgeoning damage.\n\n"
    )
    data = imported("a.txt", block.format("Mire Hog") + block.format("Mire Sow"))
    assert list(data["troops"]) == ["Mire Hog", "Mire Sow"] and data["skipped"] == {}
    for name, troops in data["troops"].items():
        assert (troops["to_hit"], routine(troops)) == (5, [("Tusk", "1d8+3", 1)])
        assert "left out: Large beast (bog), unaligned" in data["assumed"][name]


@pytest.mark.parametrize(
    "text, cause",
    [
        ('[{"name": "orc", "ac": 6},]', "comma"),
        ("// Mine\n[]", "no comments"),
        ("```json\n[]\n```", "code fences"),
        ("", "empty"),
    ],
)
def test_broken_json_is_told_its_cause(pennon, write, text, cause):
    assert cause in pennon("import", write("a.json", text)).err
