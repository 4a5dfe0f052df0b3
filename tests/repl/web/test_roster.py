"""A roster from the page is a scenario that the command line reads."""

import json
from pathlib import Path

import pytest

from pennon.grammar.diagnostics import PennonError
from pennon.repl.web.bridge import library, roster
from pennon.repl.web.bridge.calls import as_data

MARSH = """Name,AC,HD,Attacks,ML
Reed Stalker,6,2+1,2 x claw (1d4) / 1 x bite (1d6 + poison),8
Fen Light,varies,1,,12
"""


def written(rules, *pieces, title="Test", battle=None):
    sides = [{"name": f"side {n}", "fields": {}, "pieces": [it]} for n, it in enumerate(pieces)]
    drawn = {"title": title, "rules": rules, "battle": battle or {}, "sides": sides}
    drawn |= {"map": "", "carry": {}}
    return roster.scenario(drawn, "test.yaml")


def pieces_of(pennon, scenario):
    run = pennon("play", scenario, "--json", "--seed", 1, stdin="status")
    assert run.status == 0, run.err
    return json.loads(run.out)["state"]["pieces"]


def test_troops_and_typed_fields_make_a_scenario(pennon, write):
    options = roster.options(["skirmish"], ["old-school"])
    assert [it.name for it in options["kinds"]["unit"] if it.required] == ["count", "hp_each"]
    orcs = next(it for it in options["shelves"][0]["troops"] if it["name"] == "orcs")
    orcs["fields"] |= {"count": " 10 ", "morale": ""}
    hero = {"name": "<b>No: #1", "kind": "character", "fields": {"hp": "12", "damage": "1d8+1"}}
    text = written(["skirmish", "minimum-damage"], orcs, hero, title="yes: no")
    pieces = pieces_of(pennon, write("test.yaml", text))
    assert (pieces["orcs"]["hp"], pieces["orcs"]["morale"]) == (45, 7)
    assert (pieces["<b>No: #1"]["hp"], pieces["<b>No: #1"]["damage"]) == (12, "1d8+1")


@pytest.mark.parametrize(
    ("scenario", "rules"),
    [
        ("the-crypt", ["mobs"]),
        ("the-outpost", ["buckets"]),
        ("magnus", ["rule-of-five"]),
        ("the-redoubt", ["savage-battles"]),
        ("pike-and-lance", ["book-of-war"]),
        ("sortie", ["skirmish", "skirmish/full"]),
    ],
)
def test_a_scenarios_pieces_are_copied_whole(scenario, rules, pennon, write):
    [shelf] = roster.options(rules, [scenario])["shelves"]
    assert not shelf["unfit"]
    first, *_, last = shelf["troops"]
    original = pieces_of(pennon, scenario)
    copied = pieces_of(pennon, write("test.yaml", written(rules, first, last)))
    for piece in (first, last):
        assert piece["fields"]
        for field in piece["fields"]:
            assert copied[piece["name"]][field] == original[piece["name"]][field]


def test_pasted_troops_say_what_was_assumed_skipped_and_gone_without(write):
    pasted = as_data(roster.paste(write("pasted", MARSH), None, ["skirmish"]))
    assert "left out: poison (attacks)" in pasted["assumed"]["Reed Stalker"]
    assert pasted["skipped"] == {"Fen Light": "line 3: `varies` cannot be read as ac"}
    write("marsh.yaml", pasted["text"])
    [plain] = roster.options(["skirmish"], ["marsh.yaml"])["shelves"][0]["troops"]
    assert (plain["fields"]["ac"], plain["without"]) == (str(19 - 6), ["weapons"])
    [armed] = roster.options(pasted["rules"], ["marsh.yaml"])["shelves"][0]["troops"]
    assert armed["without"] == []
    assert "{name: claw, damage: 1d4, strikes: 2}" in armed["fields"]["weapons"]


def test_a_sheet_is_pasted_for_a_game_that_no_reader_knows(write):
    write("duel.rules", 'ruleset "Duel":\n    language 1\nkind knight:\n    vim: number\n')
    pasted = as_data(roster.paste(write("pasted", "name,vim\nKay,4\n"), "fields", ["duel.rules"]))
    marsh = as_data(roster.paste(write("marsh", MARSH), None, ["duel.rules"]))
    files = [write("a.yaml", pasted["text"]), write("b.yaml", marsh["text"])]
    fitting, foreign = roster.options(["duel.rules"], files)["shelves"]
    assert [it["fields"] for it in fitting["troops"]] == [{"vim": "4"}]
    assert foreign["troops"] == []
    assert "Reed Stalker" in foreign["unfit"]


def test_a_roster_never_runs_on_other_rules_than_those_chosen(write):
    [ships] = (
        it["path"] for it in as_data(library.catalogue())["described"] if it["name"] == "mobs"
    )
    write("mobs.rules", Path(ships).read_text(encoding="utf-8"))
    piece = roster.options([ships], ["the-crypt"])["shelves"][0]["troops"][-1]
    assert "mobs.rules" in written(["mobs.rules"], piece)
    with pytest.raises(PennonError, match=r"would take your `mobs\.rules`"):
        written([ships], piece)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"hp_each": "4"}, "needs `count`"),
        ({"hp_each": "4", "count": "3, ac: 30"}, "count"),
        ({"hp_each": "4", "count": "0"}, "A unit needs members"),
    ],
)
def test_a_roster_that_would_not_play_is_refused(fields, message):
    with pytest.raises(PennonError, match=message):
        written(["skirmish"], {"name": "a", "kind": "unit", "fields": fields})


def faults_of(*sides):
    drawn = [{"name": f"side {n}", "fields": {}, "pieces": it} for n, it in enumerate(sides)]
    return roster.faults(
        {
            "title": "Test",
            "rules": ["skirmish"],
            "battle": {},
            "sides": drawn,
            "map": "",
            "carry": {},
        }
    )


def unit(name, **fields):
    return {"name": name, "kind": "unit", "fields": {"hp_each": "4", "count": "5", **fields}}


@pytest.mark.parametrize(
    ("pieces", "owner", "field", "text"),
    [
        ([], "side 1", "", "it needs a piece"),
        ([unit("orcs", count="twenty", ac="12")], "orcs", "count", "twenty"),
        ([unit("b"), unit("a: b", damage="sharp")], "a: b", "damage", "sharp"),
        ([unit("orcs", ac="[1")], "orcs", "ac", ""),
        ([unit("orcs", count="")], "orcs", "", "needs `count`"),
        ([unit("orcs", count="0")], "orcs", "", "A unit needs members"),
        ([unit("Levy")], "Levy", "", "has this name"),
    ],
)
def test_a_fault_is_told_at_its_field(pieces, owner, field, text):
    [fault] = faults_of([unit("levy")], pieces)
    assert (fault.owner, fault.field) == (owner, field) and text in fault.text


def test_a_roster_is_not_over_before_it_begins():
    assert faults_of([unit("levy")], [unit("orcs")]) == []
    assert "over before it began" in faults_of([unit("levy")])[0].text
