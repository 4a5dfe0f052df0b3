"""Changing the rules in mid-battle: `reload`, `use`, `unuse` and `rules`."""

from pathlib import Path

import pytest
from playing import objects, piece, played, shown, typed

from pennon.interpreter import replay
from pennon.repl.prompt.lines import PlainLines

HIT = "attack spears thieves rolled 15 6 8"
HEADING = 'ruleset "Mine":\n    extends "skirmish"\n'
NOTICE = "mine.rules has changed on disk; `reload` puts it in force."
MINE = Path("mine.rules")


def house_rule(text=""):
    MINE.write_text(HEADING + text, encoding="utf-8")
    return MINE


def row(scale):
    return f"extend table scale_for:\n    replace 21-40 -> {scale}\n"


@pytest.fixture
def sitting(pennon, monkeypatch):
    """Play under mine.rules. Among the commands, a function is something done in another window."""

    def play(*script, options=("--rules", MINE)):
        waiting = list(script)

        def command(*_):
            while waiting and callable(waiting[0]):
                waiting.pop(0)()
            if not waiting:
                raise EOFError
            return waiting.pop(0)

        monkeypatch.setattr(PlainLines, "command", command)
        return pennon("play", *options)

    return play


def test_edit_reload_attack_and_undo_twice_then_replay_without_the_file(pennon, sitting):
    pennon("new", "skirmish", MINE)

    def edit():
        MINE.write_bytes(MINE.read_bytes().replace(b"21-40   -> 6", b"21-40   -> 10"))

    options = ("--rules", MINE, "--record", "a.battle", "--json")
    run = sitting(edit, "status", "reload", HIT, "undo", "undo", "quit", options=options)
    results = objects(run)
    assert run.err.splitlines() == [NOTICE, NOTICE.replace("has changed", "is still edited")]
    assert results[1]["said"][0].startswith("Changed table scale_for (mine.rules:")
    thieves = [it["state"]["pieces"]["thieves"] for it in results[1:5]]
    assert [(it["hp"], it["scale"]) for it in thieves] == [(140, 10), (80, 10), (140, 10), (140, 6)]
    MINE.unlink()
    assert replay("a.battle").state() == played().state()


def test_a_notice_is_given_once_and_not_for_a_file_saved_unchanged(sitting):
    house_rule()
    assert sitting(house_rule, "status").err == ""
    assert sitting(lambda: house_rule(row(9)), "status", "status").err == NOTICE + "\n"
    assert "mine.rules is no longer on disk" in sitting(MINE.unlink, "status").err


def test_a_broken_edit_shows_its_errors_and_leaves_the_old_rules(sitting):
    house_rule(row(9))
    run = sitting(lambda: house_rule("define x(u: unit) = u.moral\n"), "reload", HIT)
    assert "mine.rules:3:" in run.err and "did you mean `morale`?" in run.err
    assert run.err.endswith("The battle stays on the rules it had.\n")
    assert "spears hit thieves for 54." in run.out


def test_a_reload_lists_what_was_added_changed_and_removed():
    battle = played(rules=[house_rule("define a() = 1\ndefine b() = 2\n")])
    assert battle.run("reload").said == ["No rule has changed."]
    house_rule("define b() = 3\ndefine c() = 4\n")
    assert battle.run("reload").said == [
        "Removed define a.",
        "Changed define b (mine.rules:3).",
        "Added define c (mine.rules:4).",
    ]


def test_values_and_spent_triggers_are_kept_and_fields_come_and_go():
    house_rule("extend kind unit:\n    fatigue: number = count / 2\n")
    battle = played(HIT, "use mine.rules")
    assert (piece(battle, "thieves")["hp"], piece(battle, "thieves")["fatigue"]) == (104, 20)
    assert battle.run("damage thieves 4").rolls == []
    assert battle.run("unuse min").ok
    assert "fatigue" not in piece(battle, "thieves")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extend kind unit:\n    banner: number\n", "banner"),
        ("extend kind unit:\n    replace hp_each: whole number\n", "hp_each"),
        ("    from the start\n", "applies from the start"),
        ("replace define hitz() = 1\n", "did you mean `hits`?"),
    ],
)
def test_rules_that_do_not_fit_are_refused(text, cause):
    battle = played(HIT)
    assert cause in battle.run(f"use {house_rule(text)}").error
    assert battle.state() == played(HIT).state()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("use m20", "already in force"),
        ("unuse m20", "cannot be switched off"),
        ("unuse skirmish", "the game itself"),
        ("unuse sweeping-attacks", "no house rule called"),
        ("use wound-penalties", "is a house rule for"),
        ("use missing.rules", "missing.rules"),
    ],
)
def test_use_and_unuse_say_why_not(command, cause):
    assert cause in played(rules=["m20"]).run(command).error


def test_a_resumed_battle_still_finds_its_rule_file(pennon):
    pennon("play", "--rules", house_rule(), "--record", "a.battle", stdin=HIT)
    house_rule(row(9))
    run = pennon("play", "--resume", "--json", stdin=typed("reload"))
    assert run.err == NOTICE + "\n"
    assert objects(run)[0]["state"]["pieces"]["thieves"]["scale"] == 9


def test_rules_shows_the_text_in_force_and_its_file(pennon):
    house_rule("replace define leadership(u: unit) = 0\n")
    assert shown(pennon, "use mine.rules", "rules leadership") == [
        "mine.rules:3",
        "replace define leadership(u: unit) = 0",
    ]
    assert shown(pennon, "use mine.rules", "rules")[:2] == [
        "Skirmish skirmish.rules",
        "Mine mine.rules",
    ]


def test_amending_a_use_takes_its_rules_out_of_later_changes():
    weak = "attack captain thieves rolled 15 2"
    assert piece(played("use minimum-damage", weak), "thieves")["hp"] == 140
    commands = "use minimum-damage", "use sweeping-attacks", "reload", "amend 1 note no", weak
    battle = played(*commands, record="a.battle")
    assert piece(battle, "thieves") == piece(played("use sweeping-attacks", weak), "thieves")
    assert piece(battle, "thieves")["hp"] < 140
    battle.close()
    assert replay("a.battle").state() == battle.state()


def test_amending_an_unuse_keeps_its_rules_through_later_changes():
    commands = "use minimum-damage", "unuse minimum-damage", "reload", "amend 2 note no"
    battle = played(*commands, "attack captain thieves rolled 15 2")
    assert piece(battle, "thieves")["hp"] == 140


@pytest.mark.parametrize(
    "call",
    [
        ["odds", "a.battle", "next", "--rules", "m20"],
        ["simulate", "a.battle", "--rules", "m20"],
        ["simulate", "a.battle", "--rules", "m20", "--battle", "1"],
        ["compare", "a.battle", "m20"],
    ],
)
def test_no_study_takes_up_from_the_start_rules_in_mid_battle(pennon, call):
    played(HIT, record="a.battle").close()
    run = pennon(*call)
    assert (run.status, run.out) == (1, "") and "`m20` applies from the start" in run.err


def test_rules_known_only_from_the_transcript_are_mentioned(pennon):
    played(rules=[house_rule(row(9))], record="a.battle").close()
    MINE.unlink()
    run = pennon("play", "a.battle", "--seed", 4, stdin=typed("reload", "export next"))
    assert "mine.rules was not read again" in run.out and "It needs mine.rules" in run.out
    assert "--seed is ignored" in run.err
