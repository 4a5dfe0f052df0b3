"""The commands at the table: names, the last word, automatic play and looking."""

import shutil
from pathlib import Path

import pytest
from playing import LORD_BABA, objects, piece, played, shown, typed

from pennon.interpreter import replay
from pennon.interpreter.battle.commands.registry import COMMANDS

HIT = "attack spears thieves rolled 15 6 8"


@pytest.fixture
def orcs(write):
    return write(
        "orcs.yaml",
        """
        rules: skirmish
        sides:
          horde:
            orc: {kind: character, hp: 10}
            orc1: {kind: character, hp: 10}
            Grum's guard: {kind: character, hp: 10}
          town:
            watch: {count: 10, hp_each: 4}
        """,
    )


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("orc", "orc"),
        ("ORC1", "orc1"),
        ("gua", "Grum's guard"),
        ("grum's", "Grum's guard"),
        ("grum\u2019s-guard", "Grum's guard"),
        ('"Grum\u2019s guard"', "Grum's guard"),
    ],
)
def test_names_are_forgiving(orcs, name, meant):
    pieces = played(f"damage {name} 1", scenario=orcs).state()["pieces"]
    assert [it for it, fields in pieces.items() if fields["hp"] == 9] == [meant]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("attack s thieves", "`s` could be `spears` or `swords`"),
        ("atack spears thieves", "did you mean `attack`?"),
        ("attack spears theives", "did you mean `thieves`?"),
        ("attack spears", "`attack` needs its `target`"),
        ("attack spears thieves 1 2", "`attack` has no use for this"),
        ("damage spears,swords,dgs 5", "did you mean `dogs`?"),
        ("attack spears,swords,spears thieves", "no action left"),
        ("rally spears", "must be a character"),
        ("set thieves.scale 3", "derived from `hp` and `hp_each`"),
        ("set thieves.status borken", "did you mean `broken`?"),
        ("set thieves.hp = -1", "cannot be below 0"),
        ("add spears party count=1 hp_each=1", "spears"),
        ("add pikes party", "needs `count` and `hp_each`"),
        ("undo", "nothing to undo"),
        ("redo", "nothing to redo"),
        ("amend 1 next", "the number of a command that stands"),
        ("roll", "needs some dice"),
        ("eval", "needs a formula"),
    ],
)
def test_a_bad_command_says_why_and_changes_nothing(command, message):
    battle = played()
    assert message in battle.run(command).error
    assert battle.state() == played().state()


def test_a_list_repeats_an_action_as_one_command():
    battle = played("damage captain,mage,ranger 5")
    assert [piece(battle, name)["hp"] for name in ("captain", "mage", "ranger")] == [13, 2, 9]
    battle.run("undo")
    assert battle.state() == played().state()


def test_pieces_that_change_alike_share_a_line(pennon):
    lines = shown(pennon, "remove mage,ranger")
    assert lines == ["mage, ranger: out of the battle"]


def test_an_action_wins_over_a_built_in_which_a_slash_still_reaches(pennon, write):
    write(
        "mine.rules",
        """
        ruleset "Mine":
            extends "skirmish"
        action undo():
            say "No going back."
        action exit():
            say "No way out."
        """,
    )
    lines = typed("next", "undo", "exit", "/undo 3")
    results = objects(pennon("play", "--rules", "mine.rules", "--json", stdin=lines))
    assert [it["said"] for it in results[1:3]] == [["No going back."], ["No way out."]]
    assert results[3]["state"]["battle"]["round"] == 0


def test_an_undone_command_rolls_the_same_dice_and_its_trigger_fires_again():
    battle = played()
    first = battle.run("attack spears thieves rolled 20")
    battle.run("undo")
    assert battle.run("attack spears thieves rolled 20") == first
    assert first.rolls[-1].label == "morale"


def test_undo_and_redo_go_all_the_way():
    battle = played(*LORD_BABA, "undo 7")
    assert battle.state() == played().state()
    battle.run("redo 7")
    assert battle.state() == played(*LORD_BABA).state()


def test_a_new_command_leaves_nothing_to_redo():
    assert "nothing to redo" in played("next", "undo", "note hello").run("redo").error


def test_looking_never_changes_later_dice(pennon):
    looks = [
        "roll 3d6",
        "eval roll 1d20",
        "odds attack dogs thieves",
        "simulate 5",
        "why",
        "options",
    ]
    runs = [
        pennon("play", "--json", "--seed", 4, stdin=typed(*lines, "auto")) for lines in (looks, [])
    ]
    assert [run.status for run in runs] == [0, 0]
    assert objects(runs[0])[-1] == objects(runs[1])[-1]


def test_amend_reruns_the_later_commands_with_their_dice():
    battle = played(*LORD_BABA[:4])
    assert battle.run("amend 1 note no transfer").notes == [
        "4, attack swords thieves, now goes: swords hit thieves for 25."
    ]
    assert piece(battle, "thieves")["hp"] == 140 - 6 * 6 - 5 * 5
    battle.run("undo")
    assert battle.state() == played(*LORD_BABA[:4]).state()


def test_amend_drops_a_command_that_is_no_longer_allowed():
    battle = played(*LORD_BABA[:6])
    (note,) = battle.run("amend 5 attack dogs thieves rolled 2").notes
    assert note.startswith('Dropped 6, rally "Lord Baba": ')
    assert piece(battle, "thieves")["hp"] == 74


def test_amend_keeps_the_dice_that_are_not_given_again():
    battle = played(HIT, "amend 1 attack swords thieves")
    assert piece(battle, "thieves")["hp"] == 140 - 6 * 5


def test_set_fires_triggers_unless_quietly():
    assert piece(played("set thieves.hp 100 rolled 12"), "thieves")["status"] == "broken"
    battle = played()
    assert battle.run("set thieves.hp 100 quietly").rolls == []
    assert battle.run("damage thieves 1").rolls == []


def test_force_overrules_the_constraints():
    battle = played(HIT)
    assert battle.run("attack spears thieves").refused_by == ["able_to_act"]
    assert battle.run("force attack spears thieves rolled 15 1").ok
    assert piece(battle, "thieves")["hp"] == 140 - 36 - 6


@pytest.mark.parametrize("like", ["like=light-infantry", 'like "light infantry"'])
def test_reinforcements_take_a_template(like):
    pikes = piece(played(f"add pikes party {like} count=10"), "pikes")
    assert (pikes["side"], pikes["hp"], pikes["ac"]) == ("party", 45, 13)


def test_a_removed_piece_leaves_no_reference_behind():
    battle = played("engage dogs thieves", "remove thieves")
    assert (piece(battle, "dogs")["engaged"], piece(battle, "Lord Baba")["within"]) == ([], None)


def test_the_log_numbers_what_stands(pennon):
    lines = shown(pennon, "note dusk", "next", "undo", "set dogs.ac 9", "log")
    assert lines == ["1 note dusk", "2 set dogs.ac 9"]


def test_the_outcome_is_announced_and_play_goes_on(pennon):
    assert shown(pennon, "withdraw thieves")[-1] == "Victory: party."
    lines = shown(pennon, "withdraw thieves", "add wolves outlaws count=3 hp_each=5")
    assert "The battle is undecided again." in lines


def recorded(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [line[2:] for line in lines if line.startswith("> ")]


def test_auto_plays_one_round_as_ordinary_commands():
    with played("auto", record="a.battle") as battle:
        assert battle.state()["battle"]["round"] == 1
    assert recorded("a.battle")[0] == "next"
    assert played(*recorded("a.battle")).state() == battle.state()


def test_auto_for_a_side_keeps_only_its_actions():
    played("auto outlaws", record="a.battle").close()
    first, second = recorded("a.battle")
    assert first.startswith('attack "Lord Baba" ') and second.startswith("attack thieves ")


@pytest.mark.parametrize("scenario", ["lord-baba", "magnus"])
def test_auto_to_end_finishes_the_battle(scenario):
    with played("auto to end", scenario=scenario, record="a.battle") as battle:
        assert battle.outcome in battle.state()["sides"]
        assert battle.run("auto").notes == ["The battle is already decided."]
    assert replay("a.battle").state() == battle.state()


def test_options_drops_what_a_piece_can_no_longer_do(pennon):
    (_, before, _), (_, after, _) = (shown(pennon, *it, "options spears") for it in ([], [HIT]))
    assert before.startswith("spears attack, shoot") and "attack" not in after


@pytest.mark.parametrize(
    ("formula", "value"),
    [("thieves.hp / 3", "140/3"), ("Lord Baba.hp + baba.ac", "42"), ("scale_for(641)", "11")],
)
def test_eval(formula, value):
    assert played().run(f"eval {formula}").said == [value]


def test_show_gives_stored_and_derived_fields(pennon):
    lines = shown(pennon, "show lord baba")
    assert lines[0] == "Lord Baba, a character"
    assert {"damage 1d8+1", "scale 1"} <= {" ".join(line.split()[:2]) for line in lines}


def test_help_lists_every_command_and_says_more_about_each(pennon):
    listed = {line.split()[0] for line in shown(pennon, "?")}
    assert {"attack", *COMMANDS} - listed == {"map"}  # It has no board.
    run = pennon("play", "--json", stdin=typed(*(f"help {name}" for name in COMMANDS)))
    assert [it["said"][0].split()[0] for it in objects(run)] == list(COMMANDS)


@pytest.mark.parametrize("word", ["quit", "exit"])
def test_nothing_is_read_after_quit(pennon, word):
    assert len(objects(pennon("play", "--json", stdin=typed(word, "next")))) == 1


@pytest.fixture
def raid(examples):
    for name in ("raid.yaml", "raid.rules", "veterans.rules", "warlords.rules"):
        shutil.copy(examples / name, name)
    return "raid.yaml"


def test_the_veterans_duel(raid):
    battle = played("duel raiders guards rolled 1+6+4 5+5+2", scenario=raid, rules="veterans.rules")
    assert [piece(battle, name)["standing"] for name in ("raiders", "guards")] == [19, 9]


def test_every_action_of_the_warlords(raid):
    battle = played(
        "add Ulf north kind=chief",
        "muster ulf new band rolled 1+5+6",
        "detach raiders 5 scouts",
        "volley raiders guards rolled 3",
        "attack scouts herders rolled 1",
        "break_off herders scouts",
        scenario=raid,
        rules="warlords.rules",
    )
    assert battle.run("disband ulf").said == ["new band lose their chief."]
    pieces = battle.state()["pieces"]
    standing = {name: it["standing"] for name, it in pieces.items()}
    assert standing == {"raiders": 15, "scouts": 5, "new band": 11, "guards": 7, "herders": 12}
    assert pieces["herders"]["foes"] == []
