"""From one battle to the next: `carry`, rest, orders, sieges, and what the players are handed."""

import json
from pathlib import Path

import pytest
from playing import piece, played

from pennon.interpreter import Battle, replay

FIRST = """
rules: [skirmish, skirmish/magic, skirmish/campaign]
troops: {levy: {hp_each: 4, morale: 12}}
sides:
  keep:
    pikes: {like: levy, count: 20, weapons: [{name: bow, damage: 1d6, missile: yes, shots: 3}]}
    Ide: {kind: character, hp: 10, spells: 2, knows: [bless]}
  horde:
    orcs: {like: levy, count: 10}
"""
FIGHT = (
    "next rolled 6 1",
    "shoot pikes orcs rolled 1",
    "damage pikes 36",
    "damage Ide 7",
    "next rolled 6 1",
    "bless Ide pikes",
    "withdraw orcs",
)


@pytest.fixture
def second(write):
    played(*FIGHT, scenario=write("first.yaml", FIRST), record="week1.battle").close()

    def load(sides="", rules="[skirmish, skirmish/magic, skirmish/campaign]"):
        text = f"rules: {rules}\ncarry: {{keep: week1.battle}}\nsides:\n{sides}"
        return write("second.yaml", text + "  wolves: {pack: {count: 5, hp_each: 7}}")

    return load


def test_survivors_come_as_the_export_triggers_leave_them_with_the_time_left(second):
    """Nine pikes fell, and a third of those are only wounded."""
    battle = Battle.load(second(), record="week2.battle")
    pikes = piece(battle, "pikes")
    assert (pikes["count"], pikes["wounded"], pikes["to_hit"], pikes["victories"]) == (11, 3, 1, 1)
    assert battle.state()["conditions"]["pikes"] == [{"name": "blessed", "left": 6}]
    assert "orcs" not in battle.state()["pieces"]
    assert battle.run("take blessed from pikes").ok and piece(battle, "pikes")["to_hit"] == 0
    Path("week1.battle").unlink()
    assert replay("week2.battle").state() == battle.state()


@pytest.mark.parametrize("by_command", [False, True])
def test_three_days_of_rest(second, by_command):
    scenario = second() if by_command else second("  keep: {rested: 3}\n")
    battle = played(*["rest 3"] * by_command, scenario=scenario)
    pikes, ide = piece(battle, "pikes"), piece(battle, "Ide")
    assert (pikes["alive"], pikes["weapons"][0]["shots"], ide["spells"], ide["hp"]) == (14, 3, 2, 9)


def test_a_survivor_can_be_changed_and_others_can_join(second):
    battle = Battle.load(second("  keep: {Ide: {ac: 18}, militia: {count: 6, hp_each: 3}}\n"))
    assert (piece(battle, "Ide")["ac"], piece(battle, "Ide")["hp"]) == (18, 3)
    assert piece(battle, "militia")["side"] == "keep"


def test_other_rules_say_which_fields_do_not_fit(pennon, second):
    run = pennon("check", second(rules="skirmish"))
    told = " ".join(run.err.split())
    assert run.status == 0 and "the `weapons` of `pikes` does not fit" in told
    assert "the `knows` of `Ide` does not fit" in told


def test_a_side_that_was_not_there_is_an_error_at_its_line(pennon, second):
    Path(scenario := second()).write_text(Path(scenario).read_text().replace("{keep:", "{kept:"))
    assert "second.yaml:2" in pennon("check", scenario).err


def test_one_side_is_exported_with_the_troops(write):
    played("export ours keep", scenario=write("first.yaml", FIRST))
    ours = played("add more keep like=levy count=3", scenario="ours.yaml")
    assert [*ours.state()["sides"]] == ["keep"] and piece(ours, "more")["hp"] == 12


def verbs_and_targets(battle, actor):
    commands = (it["command"].replace('"', "") for it in battle.run("log").data["commands"])
    return {
        it.replace(f" {actor}", "", 1)
        for it in commands
        if f" {actor} " in f"{it} "[:25] and it.split()[1] == actor.split()[0]
    }


def test_the_computer_keeps_to_orders_and_to_the_spells_that_are_known():
    battle = played("set gate.hp 9000", *["auto"] * 4, scenario="harrow-keep")
    assert verbs_and_targets(battle, "ogres") == {"advance gateway", "attack gate"}
    assert {it.split()[0] for it in verbs_and_targets(battle, "Sister Ide")} == {"bless"}
    assert [piece(battle, it)["at"] for it in ("spearmen", "reserve")] == ["wall", "yard"]
    assert piece(battle, "crossbows")["oil"] == 0


def test_walls_gates_and_cover():
    battle = played("next", "set ogres.at gateway", "set goblins.at ditch", scenario="harrow-keep")
    assert piece(battle, "Grishna")["at"] == "ditch"
    assert "cannot get at" in battle.run("attack reserve ogres").error
    assert "walls are in the way" in battle.run("advance ogres yard").error
    assert "cannot aim" in battle.run("shoot archers reserve").error
    # 13 and 3 for the battlements: five faces in twenty.
    assert (
        float(battle.odds("attack goblins spearmen", of="spearmen.hp < 80").distribution[True])
        == 0.25
    )
    assert battle.run("damage gate 120").ok and battle.run("attack reserve ogres").ok


def test_a_side_is_balanced_as_a_whole(pennon, write):
    orcs = "a: {count: 10, hp_each: 4}, b: {count: 30, hp_each: 4}, c: {kind: character, hp: 4}"
    sides = f"{{us: {{men: {{count: 60, hp_each: 5}}}}, them: {{{orcs}}}}}"
    scenario = write("s.yaml", f"rules: skirmish\nsides: {sides}")
    whole, listed = (
        json.loads(pennon("balance", scenario, it, "--seed=1", "-n400", "--json").out)
        for it in ("them.count", "a,b.count")
    )
    assert whole["values"] == listed["values"] and sum(whole["values"].values()) == whole["value"]
    assert whole["values"]["a"] == pytest.approx(whole["value"] / 4, abs=1)


def test_an_absurd_answer_is_called_that(pennon, write):
    sides = "{us: {men: {count: 900, hp_each: 9}}, them: {rats: {count: 9, hp_each: 1}}}"
    run = pennon(
        "balance", write("s.yaml", f"rules: skirmish\nsides: {sides}"), "rats.count", "-n200"
    )
    assert "nothing sensible will do" in " ".join(run.out.split())


@pytest.mark.parametrize("page", ["cards", "report", "report --brief"])
@pytest.mark.parametrize("ending", ["md", "html"])
def test_a_handout_gives_nothing_away(pennon, page, ending):
    secrets = "set ogres.hp 137", "note The wolf riders are next.", "give odd to wolf-riders"
    played("auto", *secrets, "auto", scenario="harrow-keep", record="b.battle").close()
    assert pennon(*page.split(), "b.battle", "--side=keep", "-o", f"out.{ending}").status == 0
    text = Path(f"out.{ending}").read_text(encoding="utf-8").split("</style>")[-1]
    assert "spearmen" in text and "goblins" in text
    assert "wolf" not in text.lower() and ">137<" not in text and " 137 " not in text


def test_luck_goes_by_the_way_that_each_roll_is_good(pennon):
    """Ties count half. A 20 and a 6 beat 119 ways in 120, and a morale roll of 12 none in 36."""
    played("attack spears thieves rolled 20 6 12", record="b.battle").close()
    told = pennon("report", "b.battle", "--brief").out
    assert "very lucky. Its 2 rolls beat 99%" in told and "Its 1 roll beat 1%" in told


def test_a_siege_is_followed_by_a_battle_in_the_open(write):
    write(
        "loot.rules",
        'ruleset "Loot":\n    extends "skirmish"\nextend kind side:\n    gold: number = 0',
    )
    played(
        "use loot", "set keep.gold 5", "auto", scenario="harrow-keep", record="siege.battle"
    ).close()
    sides = "sides: {wolves: {pack: {count: 5, hp_each: 7}}}"
    text = f"rules: [skirmish, skirmish/full]\ncarry: {{keep: siege.battle}}\n{sides}"
    pieces = Battle.load(write("next.yaml", text)).state()["pieces"]
    assert "gate" not in pieces and pieces["Brannoc"]["within"] == "spearmen"


def test_holding_out_is_a_victory_like_any_other(write):
    """Half of the winners' fallen return, and then a third of the rest are only wounded."""
    sides = "keep: {holds_until: 1, men: {count: 16, hp_each: 5}}, "
    sides += "horde: {orcs: {count: 9, hp_each: 4}}"
    rules = "[skirmish, skirmish/recovery, skirmish/siege, skirmish/campaign]"
    scenario = write("s.yaml", f"rules: {rules}\nplaces: {{yard: {{}}}}\nsides: {{{sides}}}")
    battle = played("damage men 60 rolled 2 2", "next", "next", "export out", scenario=scenario)
    men = piece(Battle.load("out.yaml"), "men")
    assert (battle.outcome, men["count"], men["wounded"], men["victories"]) == ("keep", 10, 2, 1)


def test_a_brief_report_tells_who_fell_in_the_right_round(pennon):
    played("auto to end", scenario="harrow-keep", record="b.battle").close()
    told, pieces = pennon("report", "b.battle", "--brief").out, replay("b.battle").state()["pieces"]
    fallen = [name for name, it in pieces.items() if it["status"] in ("destroyed", "routed")]
    assert fallen and any(f"{it}: {pieces[it]['status']}" in told for it in fallen)
    assert ".** Round " not in told


def test_the_luck_of_a_few_dice_is_counted_and_not_estimated(pennon):
    """A 4 on a d20 beats three faces, and ties with one."""
    played("attack spears thieves rolled 4", record="b.battle").close()
    assert "Its 1 roll beat 18%" in pennon("report", "b.battle", "--brief").out


def test_a_sides_report_names_the_places_that_were_moved_to(pennon, write):
    rules = "board squares\nkind unit:\n    at: place\naction move(u: unit, to: place): u.at = to\n"
    write("game.rules", rules)
    write("game.yaml", "rules: game.rules\nmap: 3 by 3\nsides: {a: {ann: {at: a1}}, b: {}}")
    played("move ann c2", scenario="game.yaml", record="b.battle").close()
    assert "move ann c2" in pennon("report", "b.battle", "--side", "a").out
