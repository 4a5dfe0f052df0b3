"""What the tests of single games share."""

import json
from math import sqrt
from pathlib import Path

from pennon.interpreter import Battle


def deploy(game, red, blue, *, house_rule="", **battle):
    """A battle between two sides, each given as `{name: "field: value, ..."}`."""
    lines = [f"rules: {game}", f"battle: {json.dumps(battle)}", "sides:"]
    for side, pieces in (("red", red), ("blue", blue)):
        lines += [f"  {side}:", *(f"    {name}: {{{it}}}" for name, it in pieces.items())]
    Path("field.yaml").write_text("\n".join(lines), encoding="utf-8")
    Path("house.rules").write_text(f'ruleset "H":\n    extends "{game}"\n{house_rule}\n')
    return Battle.load("field.yaml", rules=["house.rules"] if house_rule else [], seed=1)


def run(battle, command):
    """A command that must go through, using every roll it was given and no others."""
    result = battle.run(command)
    assert result.ok, result.error
    given = command.partition(" rolled ")[2].partition(" answered ")[0]
    assert len(result.rolls) == len(given.split()) and not result.unused
    return result


def value(battle, formula):
    result = battle.run(f"eval {formula}")
    assert result.ok, result.error
    return result.data["value"]


def exactly(battle, command, of):
    odds = battle.odds(command, of=of)
    assert odds.exact
    return odds.distribution


def is_near(share, chance, trials):
    """Within three standard errors."""
    return abs(share - chance) < 3 * sqrt(chance * (1 - chance) / trials)
