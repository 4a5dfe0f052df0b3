"""Records, and parts of fields, in commands."""

import pytest
from playing import EXAMPLES, piece, played, shown

from pennon.interpreter import replay
from pennon.interpreter.api.play.completion import Completer, place_of
from pennon.interpreter.api.public import session_of

STORM = EXAMPLES / "storm.yaml"
TWO_BOWS = "set watch.weapons {name: bow, bearers: 1}, {name: bow, bearers: 2}"


def storm(*commands, **options):
    return played(*commands, scenario=STORM, **options)


def shots(battle, name):
    return [weapon["shots"] for weapon in piece(battle, name)["weapons"]]


def offers(battle, line):
    session = session_of(battle)
    return [it.text for it in Completer(session).offers(place_of(session, line))]


def test_a_name_means_the_actors_own_record():
    battle = storm()
    assert battle.run("shoot archers bo watch rolled 0").rolls[0].dice == "6d6"
    assert battle.run("shoot watch bow archers rolled 0").rolls[0].dice == "4d6"
    bow = {"name": "bow", "bearers": 6, "needs": 4, "shots": 2, "damage": "1d3"}
    assert piece(battle, "archers")["weapons"][0] == bow


def test_each_of_several_actors_uses_its_own():
    battle = storm("add x besiegers weapons={name: bow, bearers: 2}")
    result = battle.run("shoot archers,x bow watch rolled 0 0")
    assert [roll.dice for roll in result.rolls] == ["6d6", "2d6"]


@pytest.mark.parametrize("weapon", ["sling", "{name: axe}", "{like: bow, shots: 9}"])
def test_a_record_that_is_no_choice_is_refused(weapon):
    assert storm().run(f"shoot watch {weapon} archers").refused_by == ["shoot"]


def test_two_of_one_name_are_told_apart_in_the_record():
    battle = storm(TWO_BOWS, record="a.battle")
    assert "`bow#1` (bearers 1" in battle.run("shoot watch bow archers").error
    assert battle.run("shoot watch bow#2 archers rolled 0").rolls[0].dice == "2d6"
    assert [it.dice for it in battle.run("auto garrison").rolls] == ["1d6"]
    assert shots(battle, "watch") == shots(replay("a.battle"), "watch") == [2, 2]


def test_a_later_command_finds_its_record_as_an_amendment_left_it():
    battle = storm("note x", "shoot archers bow watch rolled 0")
    assert not battle.run("amend 1 set archers.weapons[1].shots 9").notes
    assert shots(battle, "archers") == [8, 3]


def test_set_reaches_any_part():
    battle = storm(
        "set archers.weapons[2].shots 7", "set archers.weapons[1].shots-=2",
        "set archers.ranks[2] += 1d4 rolled 3", "set watch.weapons[1] sling",
    )  # fmt: skip
    assert shots(battle, "archers") == [1, 7] and piece(battle, "archers")["ranks"] == [8, 11]
    assert piece(battle, "watch")["weapons"] == piece(battle, "archers")["weapons"][1:]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("set archers.weapons[3].shots 1", "has no item 3"),
        ("set archers.weapons[0].shots 1", "has no item 0"),
        ("set archers.weapons[1].worth 1", "`worth` is derived"),
        ("set archers.weapons[1].shtos 1", "did you mean `shots`?"),
        ("set archers.weapons.shots 1", "pick an item"),
        ("set archers.weapons[1].shots 1.5", "a whole number"),
        ("set watch.weapons {name: x, shtos: 1}", "did you mean `shots`?"),
        ("set watch.weapons {shots: 1}", "needs `name`"),
        ("shoot archers bwo watch", "did you mean `bow`?"),
        ("why archers.weapons[5].shots", "has no item 5"),
        ("show archers.ranks[5]", "has no item 5"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(command, message):
    battle = storm()
    assert message in battle.run(command).error
    assert battle.state() == storm().state()


def test_a_new_piece_gets_fresh_troops_and_awkward_text_is_kept():
    name = "a, {b}: 'c' #1"
    battle = storm(
        "shoot watch bow archers rolled 0",
        f'add x garrison ranks=[1, 2] weapons=bow,sling,{{name: "{name}"}}',
        f'set watch.weapons {{name: "{name}", shots: 1}}',
        record="a.battle",
    )
    assert [it["name"] for it in piece(battle, "x")["weapons"]] == ["bow", "sling", name]
    assert shots(battle, "x") == [3, 3, 3] and piece(battle, "x")["ranks"] == [1, 2]
    assert replay("a.battle").state() == battle.state()


def test_completion_and_options_go_by_the_choices():
    assert offers(storm(), "shoot archers ") == ["bow", "sling"]
    assert offers(storm(TWO_BOWS), "shoot watch ") == ["bow#1", "bow#2"]
    assert offers(storm(), "set archers.weapons[1].sh") == ["archers.weapons[1].shots"]
    able = storm("set watch.weapons[1].shots 0").run("options").data["pieces"]
    assert "shoot" in able["archers"] and "shoot" not in able["watch"]


def test_records_read_well(pennon):
    def last(*commands):
        return shown(pennon, *commands, scenario=STORM)

    assert "archers: bow shots 3 → 2, tried [] → [1 at watch]" in last(
        "shoot archers bow watch rolled 0"
    )
    assert last(TWO_BOWS, "set watch.weapons[2].shots 1") == ["watch: bow#2 shots 3 → 1"]
    assert "worth 12 (derived)" in last("show archers.weapons[1]")
    assert "luck 1; weapons bow (shots 3)" in last("status")


def test_why_follows_one_part():
    battle = storm("set archers.weapons[1].shots 9", "set archers.weapons[2].shots 8")
    (reason,) = battle.run("why archers.weapons[1].shots").data["reasons"]
    assert "= 9" in reason["text"] and "from 3 by command 1" in reason["because"][0]["text"]


def test_a_what_if_says_which_part_of_a_record_differs(pennon, write):
    write("more.rules", "extend record weapon:\n    replace shots: whole number = 5\n")
    storm("shoot archers bow watch rolled 0", record="a.battle").close()
    out = pennon("replay", "a.battle", "--rules", "more.rules").out
    assert "archers.weapons[1].shots is 5, not 3" in out


def test_choices_of_any_type_and_records_without_them(write):
    write("more.rules", """
        action arm(w: weapon, c: company):
            c.weapons += [w]
        action drill(c: company, foe: company in [x for x in all company where x != c],
                rank: whole number in 1..length(c.ranks)):
            c.ranks[rank] += length(foe.ranks)
        extend kind company:
            show luck
        """)  # fmt: skip
    battle = storm("arm bow watch", "arm sling watch", rules=["more.rules"])
    assert [it["bearers"] for it in piece(battle, "watch")["weapons"]] == [4, 4, 3]
    assert offers(battle, "drill watch ") == ["archers"]
    assert offers(battle, "drill watch archers ") == ["1", "2"]
    assert "drill" in battle.run("options").data["pieces"]["watch"]


def test_help_does_not_list_an_actions_choices_as_a_requirement(pennon):
    lines = shown(pennon, "help shoot", scenario=STORM)
    assert len([it for it in lines if "actor.weapons" in it]) == 1


def test_a_wrong_answer_says_what_nameless_records_hold(write):
    write(
        "piles.rules",
        """record pile:
    size: number
kind store:
    piles: list of pile = []
action take(actor: store):
    let chosen = ask actor "Which?" from actor.piles
    say "{chosen.size}"
""",
    )
    scenario = "rules: piles.rules\nsides: {red: {a: {piles: [{size: 3}, {size: 5}]}}}"
    result = played(scenario=write("piles.yaml", scenario)).run("take a answered big")
    assert "`pile#1` (size 3) or `pile#2` (size 5)" in result.error
