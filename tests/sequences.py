"""A small game to hang sequences of play on."""

from pathlib import Path
from textwrap import dedent

from pennon.interpreter import Battle

FIGHTERS = """
kind fighter:
    hp: number = 5
    speed: number = 0
    hits: number = 0
kind battle:
    upkeep: number = 0
action strike(a: fighter, b: fighter):
    require a.hp > 0 and b.hp > 0 and a.side != b.side
    b.hp -= 1
action rest(a: fighter):
    require a.hp > 0
action shout(a: fighter): say "{a}!"
"""
OUTCOME = """
outcome:
    let left = [s for s in all side where any([f.hp > 0 and f.side == s for f in all fighter])]
    if length(left) == 1: victory first(left)
    if left == []: draw
"""
BY_SPEED = """
sequence:
    for f in all fighter where f.hp > 0 by -f.speed:
        acting: f must strike, rest
"""
BY_SIDE = """
sequence:
    upkeep: battle.upkeep += 1
    for s in all side:
        resting: s may rest once each
        striking: s may strike once each
"""
# In order of speed: ann, cat, bob, dan.
SIDES = "{red: {ann: {speed: 9}, bob: {speed: 5}}, blue: {cat: {speed: 7}, dan: {speed: 3}}}"


def game(*texts, sides=SIDES, base=FIGHTERS + OUTCOME, **options):
    Path("g.rules").write_text("\n".join(map(dedent, (base, *texts))), encoding="utf-8")
    Path("g.yaml").write_text(f"rules: g.rules\nsides: {sides}\n", encoding="utf-8")
    return Battle.load("g.yaml", seed=1, **options)


def turn(battle):
    """The round, the phase, and the piece or else the side whose turn it is."""
    now = battle.state()["turn"]
    return now["round"], now["phase"], now["piece"] or now["side"]


def after(battle, *commands):
    for command in commands:
        result = battle.run(command)
        assert result.ok, f"{command}: {result.error}"
    return turn(battle)


def rests(battle, count):
    """Who takes each of the next turns, when all they do is rest."""
    order = []
    for _ in range(count):
        order.append(turn(battle)[2])
        after(battle, f"rest {order[-1]}")
    return order
