"""Each shipped game knows whose turn it is, however the referee goes about it."""

import pytest
from sequences import after, turn

from pennon.interpreter import Battle


def load(scenario):
    return Battle.load(scenario, seed=1)


def test_skirmish_goes_by_initiative_and_follows_those_who_act_early():
    battle = load("sortie")
    assert turn(battle) == (1, "initiative", None)
    assert after(battle, "attack troll lancers rolled 1 1 1") == (1, "initiative", None)
    assert after(battle, "next rolled 2 5") == (1, "acting", "horde")
    assert after(battle, "brace lancers") == (1, "acting", "castle")
    assert after(battle, "brace orcs") == (1, "acting", "horde")
    assert after(battle, "brace troll") == (1, "acting", "castle")
    assert after(battle, "brace aldric", "brace bowmen") == (1, "acting", "castle")
    assert after(battle, "bless mirelle bowmen") == (1, "initiative", None)
    assert after(battle, "next rolled 4 4") == (2, "acting", "castle")
    assert after(battle, "undo", "undo") == (1, "acting", "castle")
    assert after(battle, "auto") == (1, "initiative", None)


def test_skirmish_heeds_corrections_and_waits_for_arrivals():
    battle = load("sortie")
    assert after(battle, "next rolled 2 5", "set castle.initiative 6") == (1, "acting", "castle")
    assert after(battle, "set battle.round 2") == (2, "acting", "castle")
    assert after(battle, "next rolled 2 5", "brace orcs", "brace troll") == (3, "acting", "horde")
    assert after(battle, "brace wolves") == (3, "acting", "castle")


def test_rule_of_five_goes_by_ticks():
    battle = load("magnus")
    assert turn(battle)[1:] == ("acting", "first")
    assert after(battle, "shoot second Magnus rolled 0")[2] == "first"
    assert after(battle, "engage third Magnus", "attack first Magnus rolled 0")[2] == "fourth"
    assert after(battle, "done")[2] == "fifth"
    assert after(battle, "shoot Magnus first rolled 0")[2] == "fifth"
    assert after(battle, "shoot fifth Magnus rolled 0") == (1, "the_clock", None)
    assert after(battle, "next") == (2, "acting", "fourth")
    assert after(battle, "undo") == (1, "the_clock", None)


def test_the_parts_of_a_split_unit_act_in_the_same_tick():
    battle = load("the-pass")
    whole = next(name for name, it in battle.state()["pieces"].items() if it["size"] == "talon")
    after(battle, f"split {whole}")
    had_turns = []
    while turn(battle)[1] == "acting":
        had_turns.append(turn(battle)[2])
        after(battle, "done")
    assert had_turns == list(battle.state()["pieces"]) and f"{whole}-5" in had_turns


def test_mobs_go_by_initiative_as_it_now_stands():
    battle = load("the-crypt")
    names = list(battle.state()["pieces"])
    after(battle, *(f"set {name}.initiative {50 + n}" for n, name in enumerate(names)))
    *slower, third, second, first = names
    assert turn(battle) == (1, "acting", first)
    assert after(battle, f"pass {second}") == (1, "acting", first)
    assert after(battle, f"dodge {first}") == (1, "acting", third)
    assert after(battle, *(f"pass {it}" for it in (third, *slower))) == (1, "new_round", None)
    assert after(battle, "next") == (2, "acting", first)


def test_book_of_war_passes_the_turn_from_side_to_side():
    battle = load("pike-and-lance")
    assert after(battle, "advance pikemen goblins") == (1, "acting", "town")
    assert after(battle, "force advance knights pikemen 1") == (1, "acting", "town")
    assert after(battle, "end_turn") == (1, "acting", "baron")
    assert after(battle, "end_turn") == (2, "acting", "town")
    assert after(battle, "undo") == (1, "acting", "baron")
    assert after(battle, "set battle.turn town") == (1, "acting", "town")


def test_buckets_has_five_phases_a_side():
    battle = load("the-outpost")
    phases, sides = ["command", "movement", "shooting", "charge", "fight"], battle.state()["sides"]
    expected = [(n, phase, side) for n in (1, 2) for side in sides for phase in phases]
    assert [turn(battle), *(after(battle, "next") for _ in expected[1:])] == expected
    assert after(battle, "set battle.phase movement") == (2, "movement", list(sides)[1])


def test_savage_battles_count_each_clash():
    battle = load("the-redoubt")
    assert turn(battle) == (1, "fighting", None)
    assert after(battle, "clash rolled 4 3 9 9 answered no") == (2, "fighting", None)


def skirmish_turn(state):
    return state["battle"]["round"], "initiative", None


def ticks_turn(state):
    standing = {name: it for name, it in state["pieces"].items() if it["status"] == "standing"}
    ready = [name for name, it in standing.items() if it["ready_at"] <= state["battle"]["tick"]]
    return state["turn"]["round"], "acting" if ready else "the_clock", next(iter(ready), None)


def mobs_turn(state):
    living = {name: it["initiative"] for name, it in state["pieces"].items() if it["members"]}
    return state["battle"]["round"], "acting", max(living, key=living.get)


def sides_turn(state):
    battle = state["battle"]
    return battle["round"], battle.get("phase", "acting"), battle["turn"]


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        ("lord-baba", skirmish_turn),
        ("sortie", skirmish_turn),
        ("magnus", ticks_turn),
        ("the-pass", ticks_turn),
        ("the-crypt", mobs_turn),
        ("pike-and-lance", sides_turn),
        ("the-outpost", sides_turn),
    ],
)
def test_the_turn_keeps_up_with_the_tactic(scenario, expected):
    battle, checked = load(scenario), 0
    while checked < 4 and battle.run("auto").ok and not battle.outcome:
        assert turn(battle) == expected(battle.state())
        checked += 1
    assert checked
