"""`give` and `take`."""

import pytest
from playing import EXAMPLES, piece, played, shown

from pennon.interpreter import Battle, replay

STORM = EXAMPLES / "storm.yaml"
ROUND = ["next"] * 3


def storm(*commands, **options):
    return played(*commands, scenario=STORM, **options)


def held(battle):
    return battle.state()["conditions"]


def test_a_condition_runs_down_and_undo_brings_it_back():
    battle = storm("give Blessed to arch,watch for 2 rounds", *ROUND, record="a.battle")
    assert held(battle) == {name: [{"name": "blessed", "left": 1}] for name in ("archers", "watch")}
    assert piece(battle, "watch")["nerve"] == 8
    for command in ROUND:
        battle.run(command)
    assert (held(battle), piece(battle, "watch")["nerve"]) == ({}, 7)
    battle.run("undo")
    assert (len(held(battle)), piece(battle, "watch")["nerve"]) == (2, 8)
    assert replay("a.battle").state() == battle.state()


def test_one_is_made_up_in_a_game_that_has_none():
    battle = played('give "hard cover" to spears,mage with ac +2, save - 1, move /2, damage +1d4')
    before, now = piece(played(), "spears"), piece(battle, "spears")
    assert (now["ac"], now["save"]) == (before["ac"] + 2, before["save"] - 1)
    assert (now["move"] * 2, now["damage"]) == (before["move"], before["damage"] + "+1d4")
    assert held(battle)["mage"] == [{"name": "hard cover", "left": None}]
    assert battle.run("take hard from spears,mage").ok
    assert battle.state() == played().state()


def test_it_changes_only_those_who_have_the_field():
    battle = played("give inspired to spears,mage with morale +1")
    assert piece(battle, "spears")["morale"] == piece(played(), "spears")["morale"] + 1
    assert "morale" not in piece(battle, "mage") and "mage" in held(battle)


def test_the_time_may_be_rolled():
    assert held(storm("give pinned to watch for 1d4+1 rounds rolled 3"))["watch"][0]["left"] == 4


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("give blessed to watch for 2 ronds", "did you mean `rounds`?"),
        ("give blessed to watch for 0 rounds", "more than 0"),
        ("give blessed to watch for 2", "a number and a clock"),
        ("give blessed to watch with aim +1", "takes no `with`"),
        ("give x to watch with nreve +1", "did you mean `nerve`?"),
        ("give x to watch with aim 1", "does not say how"),
        ("give x to watch with strength +1", "is derived"),
        ("give x to watch with ranks = 1", "cannot change `ranks`"),
        ("give x to watch with ground +1", "ground = VALUE"),
        ("give x to watch with luck /2", "whole number"),
        ("give x to watch with aim /0", "divides by zero"),
        ("give x to wtach", "did you mean `watch`?"),
        ("give x watch", "`to`"),
        ("take x from watch now", "no use for this"),
    ],
)
def test_a_slip_is_named_and_changes_nothing(command, message):
    battle = storm()
    assert message in battle.run(command).error
    assert battle.state() == storm().state()


def test_a_near_miss_is_refused():
    assert "did you mean `blessed`?" in storm().run("give bless to watch").error
    assert storm('give "bless" to watch').run("take bless from watch").ok
    error = storm("give pinned to watch").run("take pined from watch").error
    assert "did you mean `pinned`?" in error
    assert not storm().run("give cover to watch").notes


def test_it_survives_amend_and_other_rules(write):
    write("more.rules", "extend condition blessed:\n    luck += 5\n")
    battle = storm("note x", "give blessed to watch for 1 round", record="a.battle")
    battle.run("amend 1 set watch.aim 2")
    assert piece(battle, "watch")["aim"] == 3
    assert piece(replay("a.battle", rules=["more.rules"]), "watch")["luck"] == 6
    for command in ("use more.rules", *ROUND):
        assert battle.run(command).ok
    assert (held(battle), piece(battle, "watch")["aim"]) == ({}, 2)
    assert replay("a.battle").state() == battle.state()


def test_status_gives_the_time_left(pennon):
    lines = shown(pennon, "give blessed to archers for 3 rounds", "status", scenario=STORM)
    assert "blessed (3 rounds); weapons bow (shots 3), sling (shots 3)" in lines


def test_a_verb_is_an_exact_action_then_an_exact_built_in_then_a_prefix(write):
    actions = "".join(
        f'action {name}(m: man):\n    say "{name}"\n' for name in ("take_cover", "give", "renew")
    )
    write("g.rules", f"kind man:\n    hp: number = 1\n{actions}")
    write("g.yaml", "rules: g.rules\nsides: {red: {a: {}}}")
    battle = Battle.load("g.yaml", record="a.battle")
    for verb, meant in [
        ("take_c", "take_cover"),
        ("cover", "take_cover"),
        ("give", "give"),
        ("rene", "renew"),
    ]:
        assert battle.run(f"{verb} a").said == [meant]
    assert "could be `renew` or `rename`" in battle.run("ren a").error
    assert "a condition, `from`, and a piece" in battle.run("take a").error
    assert not battle.run("give x to a").ok
    assert battle.run("/give x to a").ok and held(battle)
    assert battle.run("take x from a").ok and not held(battle)
    assert replay("a.battle").state() == battle.state()


def test_a_condition_that_a_rule_gives_is_told_once(pennon):
    assert "".join(shown(pennon, "bless archers", scenario=STORM)).count("blessed for 2") == 1


def test_a_formula_can_test_one_that_was_made_up():
    battle = played("next", 'give "hard cover" to spears for 1 round')
    assert battle.run("eval spears has hard_cover and not dogs has hard_cover").said == ["yes"]
    assert battle.odds("next", of="spears has hard_cover").distribution == {False: 1}
    assert "nobody holds one" in battle.run("eval spears has fog").error


def test_halving_an_odd_whole_number_is_told_what_can_be_typed():
    battle = storm()
    assert "`with luck = 0`" in battle.run("give jinxed to watch with luck /2").error
    assert battle.run("give jinxed to watch with luck = 0").ok
