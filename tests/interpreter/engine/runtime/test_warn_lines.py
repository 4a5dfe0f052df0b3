"""A kind's `warn if` speaks when a piece arrives, or a `set` makes it true, and stops nothing."""

import pytest
from playing import objects, piece, played, typed

GAME = """
    kind battle:
        cap: number = 12
    kind unit:
        nerve: number = 7
        warn if nerve > battle.cap: "{name} never fails."
        warn if 1 / nerve < 0: "Nerve is below 0."
    action drill(u: unit):
        u.nerve += 10
    action recruit(u: unit):
        create unit(side: u.side, nerve: 20) as "new"
"""


@pytest.fixture
def scenario(write):
    write("game.rules", GAME)
    return write("game.yaml", "rules: game.rules\nsides: {red: {a: {}, b: {nerve: 13}}}")


def test_when_a_warning_is_given(scenario, pennon):
    assert "b never fails." in pennon("play", scenario).out
    commands = {
        "set a.nerve 13": ["a never fails."],
        "set a.nerve 14": [],
        "set a.nerve = -1": ["a: Nerve is below 0."],
        "drill a": [],
        "set battle.cap 8": ["a never fails."],
        "add c red nerve=9": ["c never fails."],
        "recruit a": ["new never fails."],
    }
    results = objects(pennon("play", scenario, "--json", stdin=typed(*commands)))
    assert [(it["ok"], it["notes"]) for it in results] == [(True, it) for it in commands.values()]


def test_a_warning_that_fails_says_so_and_stops_nothing(scenario):
    battle = played(scenario=scenario)
    assert "game.rules:6 cannot be worked out" in battle.run("set a.nerve 0").notes[0]
    assert piece(battle, "a")["nerve"] == 0


SLIPS = {
    "hp of one": ("skirmish", "{like: orcs, count: 40, hp: 5}", "`hp_each`"),
    "hp of one ogre": ("skirmish", "{like: ogres, count: 3, hp: 20}", "`hp_each`"),
    "plate": ("skirmish", "{count: 20, hp_each: 4.5, ac: 2}", "`descending-ac`"),
    "inverted": (
        "[skirmish, descending-ac]",
        "{like: orcs, count: 9, thac0: 19}",
        "`descending-ac`",
    ),
}


@pytest.mark.parametrize(("rules", "fields", "advice"), SLIPS.values(), ids=SLIPS)
def test_skirmish_warns_of_slips_in_a_scenario(rules, fields, advice, write, pennon):
    write("a.yaml", f"rules: {rules}\ninclude: old-school\nsides: {{a: {{mob: {fields}}}}}")
    for command in ("check", "play"):
        run = pennon(command, "a.yaml")
        assert run.status == 0 and advice in run.out + run.err


def test_descending_armour_is_no_slip_under_its_house_rule(write, pennon):
    sides = "{a: {mob: {count: 9, hp_each: 4, ac: 2, thac0: 19}}}"
    run = pennon("check", write("a.yaml", f"rules: [skirmish, descending-ac]\nsides: {sides}"))
    assert "armour class" not in run.err and "worse" not in run.out


def test_raising_the_destroyed_needs_no_advice():
    battle = played("next", "damage dogs 999")
    assert battle.run("set dogs.hp 30").notes == []
    assert piece(battle, "dogs")["status"] == "steady"
