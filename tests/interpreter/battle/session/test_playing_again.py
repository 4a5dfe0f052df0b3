"""In `amend` and a what-if, a command means what it did, and differs only if it does otherwise."""

from pathlib import Path

import pytest
from playing import objects, piece, played, shown, typed

from pennon.interpreter import Battle, replay

GAME = """
record square:
    x: whole number
record bow:
    name: text = "bow"
    power: whole number = 1
    shots: whole number = 3
kind battle:
    phase: one of cards, orders = cards
kind unit:
    at: square = square(x: 5)
    move: whole number = 1
    hp: number = 10
    moves: whole number = 1
    bows: list of bow = [bow(power: 1), bow(power: 4)]
    friend: optional unit = none
    show hp
define near(u: unit) = [square(x: u.at.x + i) for i in -u.move..u.move]
define ready(u: unit) = [b for b in u.bows if b.shots > 0]
define blow = 2
action move(u: unit, to: square in near(u)):
    u.at = to
action flee(u: unit):
    u.at = ask u "Where to?" from near(u)
action shoot(u: unit, b: bow in ready(u), target: unit):
    target.hp -= b.power
    for i in 1..length(u.bows):
        if u.bows[i] == b:
            u.bows[i].shots -= 1
action hit(u: unit):
    u.hp -= blow
action tire(u: unit):
    u.moves = 0
action heal(u: unit):
    let who = ask u "Whom does {u} heal?" from all unit
    who.hp += roll 1d100 as "{who} cure"
action grow(u: unit):
    u.hp += roll 1d6 as "ann growth"
action loud(u: unit):
    battle.phase = following(battle.phase)
    u.hp -= 1
condition blessed:
    hp += 2
"""
FASTER = "extend kind unit:\n    replace move: whole number = 3"


@pytest.fixture(autouse=True)
def game(write):
    write("game.rules", GAME)
    write("game.yaml", "rules: game.rules\nsides: {red: {ann: {}, bea: {}, bea 2: {}}}")


def after(*commands, **options):
    return played(*commands, scenario="game.yaml", **options)


@pytest.fixture
def what_if(write, pennon):
    """Which commands differ under a house rule, and Ann at the end."""

    def run(rule, *commands):
        after(*commands, record="a.battle").close()
        write("mine.rules", f'ruleset "Mine":\n    extends "game.rules"\n{rule}')
        results = objects(pennon("replay", "a.battle", "--rules", "mine.rules", "--json"))
        ending = replay("a.battle", rules=["mine.rules"])
        return [it["differs"] for it in results], piece(ending, "ann")

    return run


# Choices


@pytest.mark.parametrize("command", ["move ann square#3", "flee ann answered square#3"])
def test_a_choice_is_the_same_among_more_choices(what_if, command):
    differs, ann = what_if(FASTER, command)
    assert (differs, ann["at"]) == ([False], {"x": 6})


def test_a_choice_is_the_same_when_its_record_gains_a_field(what_if):
    rule = f"{FASTER}\nextend record square:\n    y: whole number = 0"
    assert what_if(rule, "move ann square#3")[1]["at"] == {"x": 6, "y": 0}


def test_a_nameless_choice_is_logged_by_value(pennon):
    assert shown(pennon, "move ann square#3", "log", scenario="game.yaml") == ["1 move ann {x: 6}"]


def test_a_choice_that_is_out_of_reach_is_dropped_not_swapped():
    battle = after("move ann square#2", "move ann square#3")
    assert battle.run("amend 1 move ann square#1").notes[0].startswith("Dropped 2")
    assert piece(battle, "ann")["at"] == {"x": 4}


def test_a_place_among_the_choices_is_not_for_several_pieces():
    assert "its own command" in after().run("move ann,bea square#3").error


@pytest.mark.parametrize(
    ("first", "shot", "correction", "hp"),
    [
        ("note x", "bow#2", "set ann.bows[1].shots 0", 6),  # It is now the only one.
        ("set ann.bows[1].shots 0", "bow", "note x", 6),  # It is now the second.
        ("note x", "bow#2", "set ann.bows[2].shots 1", 6),  # It has been used.
        ("note x", "bow#1", "set ann.bows[1].shots 0", 10),  # It is spent.
    ],
)
def test_one_of_two_namesakes_stays_the_same_one(first, shot, correction, hp):
    battle = after(first, f"shoot ann {shot} bea", f"amend 1 {correction}", record="a.battle")
    battle.close()
    assert piece(battle, "bea")["hp"] == piece(replay("a.battle"), "bea")["hp"] == hp


def test_a_position_in_a_list_follows_the_record(what_if):
    bows = '[bow(name: "sling"), bow(power: 1), bow(power: 4)]'
    rule = f"extend kind unit:\n    replace bows: list of bow = {bows}"
    assert [it["shots"] for it in what_if(rule, "set ann.bows[2].shots 0")[1]["bows"]] == [3, 3, 0]


# A rename that is put in


@pytest.mark.parametrize(
    "name", ["Cleo", "Big Cleo", "bea 3", "1st", "Cleo (Red)", "blow", "d6", "u"]
)
@pytest.mark.parametrize(
    ("command", "hp"),
    [
        ("heal ann answered bea rolled 40", 50),
        ("heal bea answered bea with bea cure +2 rolled 40", 52),
        ("set bea.hp += bea.hp + ann.hp", 30),
        ('set bea.hp += "bea 2".hp + sum([u.hp for u in [bea, ann]])', 40),
        ("set bea.hp += sum([u.hp for u in [bea, bea]])", 30),
        ("set bea.hp += length([u for u in all unit where u != bea])", 12),
        ("set bea.hp 1d1+bea.hp", 11),
    ],
)
def test_a_later_command_follows_a_renamed_piece(name, command, hp):
    battle = after("note x", command, f'amend 1 rename bea "{name}"', record="a.battle")
    battle.close()
    assert piece(battle, name)["hp"] == piece(replay("a.battle"), name)["hp"] == hp


def test_an_answer_follows_when_a_rename_is_taken_out():
    battle = after("rename bea Cleo", "heal ann answered cleo rolled 40", "amend 1 note x")
    assert piece(battle, "bea")["hp"] == 50


def test_what_only_looks_like_the_name_is_left():
    battle = after("note x", 'heal ann answered "bea 2" rolled 40', "amend 1 rename bea Cleo")
    assert piece(battle, "bea 2")["hp"] == 50
    battle = after("note x", "grow ann with ann growth +10 rolled 6", "amend 1 rename ann Cleo")
    assert piece(battle, "Cleo")["hp"] == 26


def test_a_new_piece_keeps_its_friend(pennon):
    commands = "note x", "add dan red friend=bea", "amend 1 rename bea Cleo", "log 1"
    assert shown(pennon, *commands, scenario="game.yaml") == ["2 add dan red friend=Cleo"]


def test_a_new_piece_may_take_the_old_name():
    battle = after("note x", "remove bea", "add bea red", "hit bea", "amend 1 rename bea Cleo")
    assert piece(battle, "bea")["hp"] == 8


def changes_in(path):
    """The lines that record what its last command changed."""
    entry = Path(path).read_text(encoding="utf-8").rpartition("\n> ")[2]
    return [line.strip() for line in entry.splitlines() if line.strip()[0] in "=+-*"]


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (["amend 1 note y"], []),
        (["amend 1 note y", "undo"], []),
        (["amend 3 set ann.friend bea"], ["= ann: friend Dee -> bea"]),
        (["amend 4 rename dan Di"], ["= Di: name Dee -> Di"]),
        (["amend 2 add dan red hp=3"], ["= Dee: hp 10 -> 3"]),
    ],
)
@pytest.mark.parametrize("switch", [[], ["reload"]])
def test_a_field_that_holds_a_renamed_piece_has_not_changed(last, expected, switch):
    commands = "note x", "add dan red", "set ann.friend dan", "rename dan Dee"
    after(*commands, *switch, *last, record="a.battle").close()
    assert changes_in("a.battle") == expected
    replay("a.battle")


def test_an_old_amend_replays_with_the_change_that_it_recorded():
    commands = "note x", "add dan red", "set ann.friend dan", "rename dan Dee"
    after(*commands, record="a.battle").close()
    with open("a.battle", "a", encoding="utf-8") as file:
        file.write("\n> amend 1 note y\n  format 2\n  = ann: friend dan -> Dee\n  end\n")
    assert piece(replay("a.battle"), "ann")["friend"] == "Dee"


# Amending what came before a change of rules


def test_amend_offers_the_new_rules(write):
    battle = after("hit ann", "grow ann rolled 3", record="a.battle")
    write("game.rules", GAME.replace("blow = 2", "blow = 5") + 'action nap:\n    say "Zz."\n')
    assert battle.run("reload").ok
    assert "`amend 1 with new rules`" in battle.run("amend 1 hit ann").notes[-1]
    assert "`amend 1 with new rules`" in battle.run("amend 1 nap").error
    assert piece(battle, "ann")["hp"] == 10 - 2 + 3
    assert battle.run("amend 1 with new rules").ok
    assert piece(battle, "ann")["hp"] == 10 - 5 + 3
    assert "have not changed" in battle.run("amend 2 with new rules").error
    assert battle.run("undo").ok and piece(battle, "ann")["hp"] == 11
    assert battle.run("redo").ok
    battle.close()
    assert piece(replay("a.battle"), "ann")["hp"] == 8


def test_a_refusal_by_the_older_rules_says_so(write, pennon):
    write("mine.rules", 'ruleset "Mine":\n    extends "game.rules"\nreplace define blow = 5')
    commands = typed("hit ann", "use mine.rules", "amend 1 move ann {x: 9}")
    assert "`amend 1 with new rules`" in pennon("play", "game.yaml", stdin=commands).err


def test_why_cites_a_condition_as_it_was_given(write):
    battle = after("give blessed to ann")
    write("game.rules", "\n#\n#" + GAME.replace("hp += 2", "hp += 7"))
    assert battle.run("reload").ok and battle.run("give blessed to bea").ok
    ann, bea = (
        battle.run(f"why {it}.hp").data["reasons"][0]["because"][0] for it in ("ann", "bea")
    )
    line = GAME.splitlines().index("condition blessed:")
    assert ann["text"].endswith("as the rules were when it was given") and "+ 2" in ann["text"]
    assert (ann["place"], bea["place"]) == (f"game.rules:{line}", f"game.rules:{line + 2}")


# What differs


@pytest.mark.parametrize(
    ("start", "blow", "commands", "differs"),
    [
        (20, 2, ["hit ann", "set ann.hp 3", "set ann.hp -= 1"], [False, False, False]),
        (20, 0, ["hit ann", "tire ann", "grow ann"], [True, False, False]),
        (8, 0, ["hit ann"], [True]),  # Both end on 8.
        (
            10,
            3,
            ["hit ann", "loud ann", "rename ann x", "rename x ann"],
            [True, False, False, False],
        ),
    ],
)
def test_a_command_differs_by_what_it_did(what_if, start, blow, commands, differs):
    rule = f"extend kind unit:\n    replace hp: number = {start}\nreplace define blow = {blow}"
    assert what_if(rule, *commands)[0] == differs


def test_fields_that_are_only_new_or_newly_shown_make_no_difference(what_if):
    rule = "extend kind unit:\n    luck: number = 1\n    derived half = hp / 2\n    show half"
    assert what_if(rule, "hit ann", "add dan red")[0] == [False, False]


def test_a_change_to_a_new_field_is_a_difference(what_if):
    rule = "extend kind unit:\n    luck: number = 1\ntrigger jinx after hit:\n    u.luck -= 1"
    assert what_if(rule, "tire ann", "hit ann")[0] == [False, True]


def test_damage_that_comes_to_nothing_is_a_difference(pennon):
    battle = Battle.load("sortie", seed=7, record="a.battle")
    assert battle.run("attack lancers orcs rolled 19 1").ok
    battle.close()
    out = pennon("replay", "a.battle", "--rules", "m20").out
    assert "differently at command 1" in out and "for 4." in out and "for 0." in out


# What is told


def test_a_hidden_change_is_told_beside_a_shown_one(pennon):
    told = shown(pennon, "loud ann", scenario="game.yaml")
    assert told == ["battle: phase cards → orders", "ann: hp 10 → 9"]


def test_the_log_marks_real_dice(pennon):
    log = shown(pennon, "grow ann rolled 3", "grow ann", "log", scenario="game.yaml")
    assert log[1] == "ann growth 1d6 = 3 by hand" and "by hand" not in log[3]


def test_a_command_after_the_end_gets_a_remark(pennon):
    assert shown(pennon, "damage thieves 999")[-1] == "Victory: party."
    remark = "The battle was already over. Victory: party."
    assert shown(pennon, "damage thieves 999", "damage mage 1")[-1] == remark
