"""Conditions come off in any order, and leave each field as it would have been without them."""

from random import Random

import pytest
from playing import piece, played

from pennon.interpreter import Battle, replay

GAME = """
clock round, rounds = battle.round
kind battle:
    round: whole number = 1
kind unit:
    n: number = 6
    most: number = 20
    blade: dice = 1d6
    mood: one of calm, wild, sad = calm
    cry: text = ""
    brave: yes or no = no
    {require}
condition slowed: n = floor(n / 2)
action fall(u: unit):
    u.n -= roll 1d2
action next():
    battle.round += 1
"""
CHANGES = [
    *("n +5", "n -4", "n *2", "n *0", "n /3", "n = 9", "most -9", "most +10", "most = 7"),
    *("blade = 2d6", "blade = 1d12", "blade = 0", "blade +1d4", "blade +1d6", "blade -1d6"),
    *("blade +2", "mood = wild", "mood = sad", "cry = hoy", "brave = yes", "brave = no"),
]


@pytest.fixture
def start(write):
    def battle(require="", **options):
        write("g.rules", GAME.format(require=require))
        return Battle.load(write("s.yaml", "rules: g.rules\nsides: {red: {u: {}}}"), **options)

    return battle


def after(battle, *commands):
    for command in commands:
        result = battle.run(command)
        assert result.ok, (command, result.error)
    return piece(battle, "u")


def some_gifts(random):
    changes = (", ".join(random.sample(CHANGES, 3)) for _ in range(4))
    return {name: f"give {name} to u with {it}" for name, it in zip("wxyz", changes, strict=True)}


@pytest.mark.parametrize("require", ["", "require n >= 0 and n <= most"])
def test_any_order_of_giving_and_taking_restores_every_field(start, require):
    battle, random, given = start(require, record="a.battle"), Random(1), 0
    opening = piece(battle, "u")
    for _ in range(20):
        gifts = some_gifts(random) | {"slowed": "give slowed to u"}
        commands = [*gifts.values(), *(f"take {name} from u" for name in gifts), "next"]
        for command in random.choices(commands, k=12):
            timed = command.startswith("give") and random.random() < 0.4
            given += battle.run(command + " for 1 round" * timed).ok and command.startswith("give")
        held = [it["name"] for it in battle.state()["conditions"].get("u", [])]
        ending = [f"take {it} from u" for it in random.sample(held, len(held)) if it in gifts]
        assert after(battle, *ending) == opening
        assert battle.state()["conditions"] == {}
    assert given > 50
    assert replay("a.battle").state() == battle.state()


def test_those_left_and_whatever_else_happened_are_all_that_count(start):
    battle, never, random = start(), start(), Random(2)
    for _ in range(20):
        gifts = some_gifts(random) | {"slowed": "give slowed to u"}
        others = ["set u.n += 3", "set u.n -= 1", "set u.most += 1", "set u.blade += 1"]
        commands = random.sample([*gifts.values(), *others], len(gifts) + len(others))
        taken = random.sample(list(gifts), len(gifts))
        after(battle, *commands)
        for name in taken:
            commands.remove(gifts[name])
            assert after(battle, f"take {name} from u") == after(never, *commands)
            after(never, f"undo {len(commands)}")
        after(never, *commands)


@pytest.mark.parametrize("order", [("giant", "flaming"), ("flaming", "giant")])
def test_a_giant_flaming_spear_is_a_spear_again(order):
    gifts = "give giant to spears with damage = 2d6", "give flaming to spears with damage +1d4"
    battle = played(*gifts, f"take {order[0]} from spears")
    assert piece(battle, "spears")["damage"] == {"giant": "1d6+1d4", "flaming": "2d6"}[order[0]]
    assert battle.run(f"take {order[1]} from spears").ok
    assert piece(battle, "spears")["damage"] == "1d6"


@pytest.mark.parametrize(
    ("change", "meanwhile", "left"),
    [
        ("blade = 2d6", "blade += 1", "1d6+1"),
        ("blade = 4d6", "blade = 5d6", "2d6"),
        ("blade = 2d6", "blade = 1d6", "1d6"),
        ("blade = 1d12", "blade = 1d8", "1d8"),
        ("blade = 0", "blade = 1d8", "1d8"),
        ("blade +1d4", "blade = 1d8", "1d8"),
        ("blade +1d4", "blade = 1d8+1d4", "1d8"),
        ("mood = wild", "mood = sad", "sad"),
        ("n = 30", "n -= 4", 2),
    ],
)
def test_what_else_is_done_to_the_field_stands(start, change, meanwhile, left):
    commands = f"give x to u with {change}", f"set u.{meanwhile}", "take x from u"
    assert after(start(), *commands)[change.split()[0]] == left


def test_what_cannot_be_undone_yet_is_shown_and_outlasts_a_change_of_rules(start, write):
    battle = start("require n <= most")
    after(battle, "give big to u with most +10", "set u.n = 25")
    assert (
        "u: most stays at 30 until the rules let it go back." in battle.run("take big from u").said
    )
    assert battle.state()["conditions"] == {"u": [{"name": "big (wearing off)", "left": None}]}
    assert "until it can go back" in str(battle.run("why u.most").data)
    write("more.rules", "extend kind unit:\n    age: number = 1")
    assert after(battle, "use more.rules", "set u.n = 21")["most"] == 30
    assert after(battle, "set u.n = 22")["most"] == 30
    odds = battle.run("odds fall u").data["distributions"]
    assert odds["u.most"] == {"20": "1/2", "30": "1/2"}
    assert (after(battle, "set u.n = 20")["most"], battle.state()["conditions"]) == (20, {})
    assert after(battle, "undo")["most"] == 30
    assert after(battle, "set u.n = 3")["most"] == 20
