"""Conditions that last until the start or the end of a piece's next turn."""

import json

import pytest
from playing import played

from pennon.interpreter import replay

GAME = """
kind unit:
    guard: number = 0
    wards: number = 0
    awake: yes or no = yes
condition braced:
    guard += 1
action brace(u: unit): give braced to u until start of next turn
action bless(u: unit, friend: unit): give braced to friend until end of next turn of u
action wait(u: unit): u.wards += sum([it.guard for it in all unit])
sequence:
    for u in all unit where u.awake:
        acting: u must wait, brace, bless
outcome:
    if turn.round > 3: draw
"""


@pytest.fixture
def game(write):
    def make(rules=GAME):
        write("game.rules", rules)
        return write("game.yaml", "rules: game.rules\nsides: {red: {a: {}, b: {}}, blue: {c: {}}}")

    return make


def turns_it_lasts(battle, bearer):
    """Whose turns begin while it is held."""
    names = ""
    while battle.state()["pieces"][bearer]["guard"]:
        names += (actor := battle.state()["turn"]["piece"])
        assert battle.run(f"wait {actor}").ok
    return names


@pytest.mark.parametrize(
    ("commands", "bearer", "turns"),
    [
        (["brace a"], "a", "bc"),
        (["bless a c"], "c", "bca"),
        (["give braced to b until start of next turn"], "b", "a"),
        (["give braced to b until the end of the next turn"], "b", "ab"),
        (["give braced to a until end of next turn"], "a", "abca"),
        (["give odd to a until start of next turn of c with guard +1"], "a", "ab"),
        (["give braced to a until end of next turn of b", "delay"], "a", "b"),
        (["give braced to a until end of next turn of b", "set b.awake no"], "a", "a"),
        (["bless a c", "remove a"], "c", "bcbc"),
    ],
)
def test_how_long_it_lasts(game, commands, bearer, turns):
    battle = played(*commands, scenario=game(), record="b.battle")
    assert turns_it_lasts(battle, bearer) == turns
    assert replay("b.battle").state() == battle.state()


def test_where_sides_take_turns_it_goes_by_the_pieces_side(game):
    by_sides = GAME.replace("u in all unit where u.awake", "u in all side")
    battle = played("brace b", scenario=game(by_sides))
    assert battle.state()["conditions"]["b"][0]["left"] is None
    assert battle.run("wait c").ok and not battle.state()["conditions"]


@pytest.mark.parametrize("engine", ["native", "python"])
def test_both_engines_time_it_alike(pennon, game, engine):
    """Each of a's braces is seen by b and c, in each of three rounds."""
    scenario = game(GAME + 'prefer brace where u.name == "a"\nprefer wait\n')
    total = "sum([u.wards for u in all unit]) + a.guard"
    run = pennon("simulate", scenario, "-n3", "--json", "--of", total, "--engine", engine)
    assert (json.loads(run.out)["distribution"], json.loads(run.out)["refought"]) == ({"7": 1}, 0)


def test_it_is_refused_where_no_order_is_kept(pennon, game):
    assert "is not loose" in pennon("check", game(GAME.replace("sequence", "loose sequence"))).err
    assert "no order" in played().run("give odd to spears until end of next turn").error


PAIR = "rules: game.rules\nsides: {red: {ann: {}}, blue: {bob: {}}}"


def test_it_follows_a_piece_that_is_renamed(write):
    write("game.rules", GAME)
    write("pair.yaml", PAIR)
    battle = played("brace ann", "rename ann anna", "wait bob", scenario="pair.yaml")
    assert battle.state()["pieces"]["anna"]["guard"] == 0
    assert battle.run("undo 2").ok and battle.run("wait bob").ok
    assert battle.state()["pieces"]["ann"]["guard"] == 0


def test_a_scenario_cannot_give_one(write, pennon):
    write("game.rules", GAME)
    write("pair.yaml", PAIR.replace("bob: {}", "bob: {conditions: [braced until end of turn]}"))
    assert "cannot say `until`" in pennon("check", "pair.yaml").err
