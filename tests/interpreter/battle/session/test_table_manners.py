"""One-off modifiers, asking for one side's dice, `rename`, and what `status` and `options` say."""

import io
from fractions import Fraction

import pytest
from playing import objects, piece, played, shown, typed
from rich.console import Console

from pennon.interpreter import Battle, replay
from pennon.interpreter.api.play.status import status_of
from pennon.interpreter.api.public import session_of
from pennon.repl.views.status import status_view

HIT = "attack dogs thieves rolled 10 7 8"  # The thieves then hold on 9 or less.


def status(battle):
    return piece(battle, "thieves")["status"]


@pytest.mark.parametrize(
    ("modifier", "result"),
    [
        ("morale penalty 1", "steady"),
        ("morale penalty 2", "broken"),
        ("thieves morale total + 1, morale total=+1", "broken"),
    ],
)
def test_a_one_off_reaches_a_triggered_roll(modifier, result):
    battle = played(f"{HIT} with {modifier}", record="a.battle")
    assert status(battle) == status(replay("a.battle")) == result


def test_amend_and_what_if_keep_a_one_off():
    battle = played("note x", f"{HIT} with morale penalty 2", "amend 1 note y", record="a.battle")
    assert status(battle) == status(replay("a.battle", rules=["minimum-damage"])) == "broken"


def test_odds_honour_a_one_off():
    odds = played().odds("attack dogs thieves with to-hit +3", "thieves.hp < 140")
    assert odds.distribution[True] == Fraction(14, 20)  # 1d20 + 2 + 3 reaches 12 from 7.


def test_a_one_off_needs_a_sign_or_a_word():
    assert "a number with its sign" in played().run("next with initiative 2").error


def asked(pennon, *lines):
    run = pennon("play", "--json", "--seed", 1, stdin=typed(*lines))
    return [line.strip() for line in run.err.splitlines() if line.endswith("? ")], objects(run)[-1]


def test_a_side_is_asked_for_its_own_rolls_in_anyones_command(pennon):
    questions, result = asked(pennon, "dice ask outlaws", "attack dogs thieves rolled 20", "[6, 4]")
    assert questions == ["thieves, morale 2d6 (needs 9 or less)?"]
    assert result["state"]["pieces"]["thieves"]["status"] == "broken"
    assert asked(pennon, "dice ask outlaws", "next", "3")[0] == ["outlaws, initiative 1d6?"]


@pytest.mark.parametrize(
    ("command", "need"),
    [("attack dogs thieves", 10), ("attack dogs thieves 3", 7), ("attack dogs thieves -15", 20),
     ("attack dogs thieves 15", 2)],
)  # fmt: skip
def test_the_number_needed_comes_from_the_rule(pennon, command, need):
    assert asked(pennon, "dice ask", command, 1)[0] == [
        f"dogs, to hit 1d20 (needs {need} or more)?"
    ]


def test_a_test_for_a_fumble_is_no_number_needed(pennon):
    run = pennon("play", "the-redoubt", stdin=typed("dice ask rebels", "clash rolled 4"))
    assert "militia, Battle 1d10+1d6" in run.err and "needs" not in run.err


def test_the_number_needed_allows_for_a_one_off(pennon):
    questions, _ = asked(pennon, "dice ask", "morale thieves with morale bonus 2", 2)
    assert questions == ["thieves, morale 2d6 (needs 11 or less)?"]


@pytest.mark.parametrize("command", ["attack spears,dogs thieves", "attack dogs thieves 1d4"])
def test_nothing_is_asked_for_a_command_that_will_be_refused(pennon, command):
    questions, result = asked(pennon, "set dogs.actions_left 0", "dice ask", command)
    assert (questions, result["refused_by"]) == ([], ["able_to_act"])


def test_the_dice_mode_is_remembered_and_is_not_undone(pennon):
    pennon("play", "--record", "a.battle", stdin=typed("note x", "dice ask party", "undo"))
    run = pennon("play", "a.battle", stdin=typed("next", "4", "dice auto"))
    assert (run.status, run.err) == (0, "  party, initiative 1d6? \n")
    assert pennon("play", "a.battle", stdin=typed("next")).err == ""


def test_rename_is_undone_replayed_and_followed_by_others():
    battle = played(
        "rename spears to The Pikes", "attack pikes thieves rolled 1", record="a.battle"
    )
    assert piece(battle, "captain")["within"] == "The Pikes"
    assert "in use" in battle.run("rename dogs thieves").error
    battle.run("undo 2")
    assert battle.state() == played().state()
    battle.run("redo 2")
    assert replay("a.battle").state() == battle.state()


@pytest.mark.parametrize(("correction", "name"), [("rename dogs Pack", "Pack"), ("note x", "dogs")])
def test_later_commands_follow_an_amended_rename(correction, name):
    battle = played("rename dogs Hounds", "attack hounds thieves rolled 1", record="a.battle")
    assert battle.run(f"amend 1 {correction}").ok
    assert piece(battle, "thieves")["engaged"] == [name]
    assert replay("a.battle").state() == battle.state()


def test_add_rolls_once_and_keeps_notes(pennon):
    add = 'add mob outlaws count=2d6 hp_each=2 notes="Late, and drunk"'
    battle = played("note x", f"{add} rolled 9", "amend 1 note y", record="a.battle")
    assert piece(battle, "mob")["hp"] == piece(replay("a.battle"), "mob")["hp"] == 18
    assert "Late, and drunk" in shown(pennon, add, "show mob")


GAME = """
    kind man:
        hp: number = 5
        arrows: whole number = 3
        blows: whole number = 0
        foe: optional man = none
        motto: text = "{}"
        show hp, motto
    headline = "{{length(all man)}} on the field"
    action shoot(a: man, b: man):
        a.arrows -= 1
        a.blows += 1
        a.foe = b
    referee action heal(a: man):
        a.hp += 1
"""


@pytest.fixture
def game(write):
    write("g.rules", GAME.format("long " * 12))
    return write("g.yaml", "rules: g.rules\nsides: {red: {Al: {}, Bo: {}}}")


def test_status_gives_the_headline_foes_and_what_is_being_used_up(game):
    battle = Battle.load(game)
    battle.run("shoot al bo")
    data = battle.run("status").data
    assert data["headline"] == "2 on the field"
    assert [it["details"] for it in data["sides"][0]["pieces"]] == [
        {"arrows": "2", "foe": "Bo"},
        {},
    ]


def test_the_referees_actions_stand_apart(game):
    battle = Battle.load(game)
    options = {"pieces": {"Al": ["shoot"], "Bo": ["shoot"]}, "anyone": [], "referee": ["heal"]}
    assert battle.run("options").data.items() >= options.items()
    assert list(battle.run("help").data["groups"])[:2] == ["Actions", "The referee's actions"]


def test_a_column_with_no_room_goes_under_its_piece(game):
    console = Console(file=io.StringIO(), width=40)
    console.print(*status_view(status_of(session_of(Battle.load(game)))))
    lines = [line.split() for line in console.file.getvalue().splitlines()]
    assert lines[lines.index(["Al", "5"]) + 1][:2] == ["motto", "long"]


def test_the_report_follows_a_renamed_piece(pennon):
    played("damage dogs 8", "rename dogs Pack", "damage pack 10", record="a.battle").close()
    rows = [it for it in pennon("report", "a.battle").out.splitlines() if it.startswith("| ")]
    assert any(it.startswith("| Pack") and "88 → 70" in it for it in rows)
    assert not any(it.startswith("| dogs") for it in rows)


def test_a_flag_overrules_the_remembered_dice_mode(pennon):
    pennon("play", "--record", "a.battle", stdin=typed("dice ask"))
    assert pennon("play", "a.battle", "--dice", "auto", stdin=typed("next"))[::2] == (0, "")
