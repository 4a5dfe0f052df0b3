"""Every shipped tactic finishes the present round before it starts another."""

from fractions import Fraction
from pathlib import Path

import pytest
from fighting import deploy, exactly, is_near, run, value
from playing import ROOT

from pennon.interpreter import Battle

STARTER = ROOT / "rulesets" / "starters" / "game.rules"
SCENARIOS = [*sorted(ROOT.glob("rulesets/*/*.yaml")), *sorted(ROOT.glob("examples/*.yaml"))]
BATTLES = [
    *(
        (it, None)
        for it in SCENARIOS
        if "\nsides:" in it.read_text(encoding="utf-8") and it.stem != "harrow-keep"
    ),
    (Path("the-ford"), "sweeping-attacks"),
    (Path("the-ford"), "skirmish/magic"),
    (Path("the-pass"), "rule-of-five/stunts"),
]


def commands(battle):
    return [(it["command"], it["rolls"]) for it in battle.run("log 999").data["commands"]]


def auto_until(battle, count):
    while len(commands(battle)) < count and not battle.outcome:
        assert battle.run("auto").ok
    return commands(battle)[:count]


def assert_it_carries_on(battle):
    """An undone command rolls the same again, so going back is stopping there."""
    whole = auto_until(battle, 30)
    for stop in reversed(range(len(whole))):
        while len(commands(battle)) > stop:
            assert battle.run("undo").ok
        count = min(len(whole), stop + 10)
        assert auto_until(battle, count) == whole[:count], f"after {stop} commands"


@pytest.mark.parametrize(("scenario", "rule"), BATTLES, ids=lambda it: getattr(it, "stem", it))
def test_stopping_anywhere_and_carrying_on_gives_the_same_commands(scenario, rule):
    assert_it_carries_on(Battle.load(scenario, rules=[rule] if rule else [], seed=2))


def test_a_siege_finishes_the_round():
    """Its tactic comes back to those who had nothing to do, so the order may differ."""
    battle = Battle.load("harrow-keep", seed=2)
    assert battle.run("auto").ok and battle.run("auto").ok
    for _ in range(4):
        run(battle, "undo 2")
        stop = len(commands(battle))
        assert battle.run("auto").ok
        assert value(battle, "battle.round") == 2 and len(commands(battle)) > stop


def test_the_starter_game_carries_on(write):
    sides = (
        "{red: {a: {strength: 9}, b: {strength: 6}}, blue: {c: {strength: 9}, d: {strength: 7}}}"
    )
    write("mine.rules", STARTER.read_text(encoding="utf-8"))
    write("mine.yaml", f"rules: mine.rules\nsides: {sides}")
    assert_it_carries_on(Battle.load("mine.yaml", seed=1))


def test_nobody_takes_the_place_of_the_fallen_within_a_tick():
    host = dict.fromkeys("abcd", "size: fang, dex: 2, war: 2, health: 1")
    hero = "size: fang, dex: 5, war: 5, open_sides: 2"
    assert_it_carries_on(deploy("rule-of-five", {"hero": hero}, host))


DUELLIST = "kind: character, hp: 1, to_hit: 20"


def test_a_duellist_who_has_missed_must_face_the_answer():
    """Bob misses on a 1. Then whoever strikes first wins 20 times in 21."""
    battle = deploy("skirmish", {"ann": DUELLIST}, {"bob": DUELLIST})
    run(battle, "next rolled 6 1")
    run(battle, "attack ann bob rolled 1")
    assert exactly(battle, "auto", "ann.hp") == {0: Fraction(19, 20), 1: Fraction(1, 20)}
    goes_first = Fraction(21, 36)
    afresh = goes_first * Fraction(20, 21) + (1 - goes_first) * Fraction(1, 21)
    assert is_near(battle.simulate(2000, seed=1).wins["red"], afresh / 20, 2000)


def test_auto_plays_the_round_that_next_began_and_then_the_following_one():
    battle = Battle.load("the-ford", seed=1)
    run(battle, "next rolled 6 1")
    for round_ in (1, 2):
        assert battle.run("auto").ok
        assert value(battle, "[battle.round, reeve.actions_left]") == [round_, 0]


def test_auto_after_a_round_of_mobs_plays_the_next():
    battle = deploy("mobs", {"a": "hp_each: 9, ac: 9"}, {"b": "hp_each: 9, ac: 9"})
    run(battle, "pass a,b")
    assert battle.run("auto").ok and value(battle, "a has dodging and b has dodging")


@pytest.mark.parametrize(
    ("scenario", "passed", "command"),
    [("pike-and-lance", 1, "end_turn"), ("the-outpost", 7, "next")],
)
def test_auto_stops_where_the_round_ends(scenario, passed, command):
    battle = Battle.load(scenario, seed=1)
    opening = battle.state()["battle"]
    for _ in range(passed):
        run(battle, command)
    assert battle.run("auto").ok
    assert battle.state()["battle"] == opening | {"round": 2}


@pytest.mark.parametrize(
    ("game", "unit", "commands"),
    [
        ("book-of-war", "armour: 4", ["end_turn"]),
        ("buckets", "toughness: 4, save: 4", ["next"] * 5),
    ],
)
def test_a_third_side_has_its_turn(write, game, unit, commands):
    sides = ", ".join(f"{side}: {{{side}s: {{count: 1, {unit}}}}}" for side in ("x", "y", "z"))
    write("three.yaml", f"rules: {game}\nsides: {{{sides}}}")
    battle, seen = Battle.load("three.yaml"), []
    for _ in range(3):
        for command in commands:
            run(battle, command)
        seen.append((battle.state()["battle"]["round"], battle.state()["battle"]["turn"]))
    assert seen == [(1, "y"), (1, "z"), (2, "x")]
