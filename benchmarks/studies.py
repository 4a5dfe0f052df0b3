"""Simulation, odds and the search for a split."""

import json
import resource
import subprocess
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

import icepool
import yaml
from measure import PENNON, Figure, cpu_seconds, in_turn, run_pennon

from pennon.interpreter import Battle
from pennon.interpreter.values.chances import weights_of
from pennon.interpreter.values.dice import Throw, make_dice

EQUAL_FORCES = Path(__file__).resolve().parent.parent / "examples" / "equal-forces.yaml"


def size_of_a_unit() -> Iterator[Figure]:
    def attacks(battle: Battle) -> None:
        for _ in range(100):
            assert battle.run("attack a b rolled 20 1").ok and battle.run("undo").ok

    battles = []
    for members in (40, 64_000):
        unit = {"count": members, "hp_each": 4.5, "morale": 12}
        scenario = {"rules": "skirmish", "sides": {"x": {"a": unit}, "y": {"b": dict(unit)}}}
        Path(f"{members}.yaml").write_text(yaml.safe_dump(scenario), encoding="utf-8")
        battles.append(Battle.load(f"{members}.yaml"))
    small, large = in_turn([partial(cpu_seconds, partial(attacks, it)) for it in battles], 15)
    yield Figure("an attack, units of 64,000 ÷ units of 40", large / small, "×", most=1.1)


def against_icepool() -> Iterator[Figure]:
    scores = (0, 0, 0, 0, 0, 0, 1, 1, 1, 2)

    def ours() -> dict[object, Fraction]:
        weights = weights_of(Throw(make_dice(16, 10), scores=scores))
        return {value: Fraction(ways, 10**16) for value, ways in weights.items()}

    def theirs() -> dict[object, Fraction]:
        pool = 16 @ icepool.Die(scores)  # A new die each time, so nothing is remembered.
        return dict(zip(pool.outcomes(), pool.probabilities(), strict=True))

    assert ours() == theirs()
    mine, other = in_turn(
        [partial(cpu_seconds, lambda it=it: [it() for _ in range(50)]) for it in (ours, theirs)], 9
    )
    detail = f"{mine * 20:.2f} ms against {other * 20:.2f} ms"
    yield Figure("16d10 successes, time ÷ icepool's", mine / other, "×", detail, most=1)


def a_pool_against_icepool() -> Iterator[Figure]:
    scores = (0, 0, 1, 1, 1, 2)

    def ours() -> dict[object, Fraction]:
        weights = weights_of(Throw(make_dice(60, 6), scores=scores, rerolled=range(1, 2)))
        return {value: Fraction(ways, 36**60) for value, ways in weights.items()}

    def theirs() -> dict[object, Fraction]:
        die = icepool.Die(range(1, 7)).reroll([1], depth=1).map(lambda face: scores[face - 1])
        pool = 60 @ die
        return dict(zip(pool.outcomes(), pool.probabilities(), strict=True))

    assert ours() == theirs()
    mine, other = in_turn([partial(cpu_seconds, it) for it in (ours, theirs)], 15)
    detail = f"{mine * 1000:.2f} ms against {other * 1000:.2f} ms"
    yield Figure("60d6 rerolled and scored, time ÷ icepool's", mine / other, "×", detail, most=1)


FOUR_SAVES = """\
kind mob:
    alive: number = 4
action blast(m: mob):
    for i in 1..4:
        if roll 1d20 as "save" < 11:
            m.alive -= 1
"""


def _write_scenarios_for_odds() -> None:
    rifle = {"name": "rifle", "bearers": 4, "range": 24, "attacks": 2, "skill": 3, "strength": 4}
    rifle |= {"ap": 1, "reroll_ones": True, "sustained": 1}
    cannon = {"name": "cannon", "bearers": 1, "range": 36, "attacks": "1d3", "skill": 4}
    cannon |= {"strength": 8, "ap": 2, "damage": "1d3"}
    squad = {"count": 8, "toughness": 5, "save": 4, "wounds": 2}
    squads = {
        "x": {"a": squad | {"weapons": [rifle, cannon]}},
        "y": {"b": squad | {"position": 20}},
    }
    scale = {"size": "scale", "dex": 4, "war": 4, "damage": 8, "soak": 3, "rate": 2}
    scenarios = {
        "volley": {"rules": "buckets", "battle": {"phase": "shooting"}, "sides": squads},
        "flurry": {"rules": "rule-of-five", "sides": {"x": {"a": scale}, "y": {"b": dict(scale)}}},
        "saves": {"rules": "saves.rules", "sides": {"x": {"a": {}}}},
    }
    Path("saves.rules").write_text(FOUR_SAVES, encoding="utf-8")
    for name, scenario in scenarios.items():
        Path(f"{name}.yaml").write_text(yaml.safe_dump(scenario), encoding="utf-8")


def _cpu_seconds_of_pennon(*arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([*PENNON, *arguments], input=b"", capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert arguments[0] != "odds" or json.loads(done.stdout)["exact"], arguments
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def exact_odds() -> Iterator[Figure]:
    _write_scenarios_for_odds()
    for what, scenario, command, formula in (
        ("four saves", "saves.yaml", "blast a", "a.alive"),
        ("a savage clash", "the-redoubt", "clash", "legion.tokens"),
        ("a fireball", "the-crypt", "blast mage ghouls fireball 4", "ghouls.alive"),
        ("a unit's volley", "volley.yaml", "shoot a b", "b.models"),
        ("two attacks", "flurry.yaml", "attack a b 2", "b.levels"),
    ):
        odds = ("odds", scenario, command, "--json")
        runs = (("play",), odds, (*odds, "--of", formula))
        start, every, one = in_turn([partial(_cpu_seconds_of_pennon, *it) for it in runs], 3)
        yield Figure(f"exact odds of {what} ÷ starting", every / start, "×", most=3)
        yield Figure("the same, of one formula", one / start, "×", most=3)


def cost_of_a_search() -> Iterator[Figure]:
    done = run_pennon("optimize", str(EQUAL_FORCES), "ours", "--max-units=4", "--seed=1", "--json")
    battles = json.loads(done.output)["battles"]
    detail = f"{done.seconds:.0f} s"
    yield Figure("best split of 45 into up to 4", battles, "battles", detail, most=150_000)


MEASURES = (
    size_of_a_unit,
    against_icepool,
    a_pool_against_icepool,
    exact_odds,
    cost_of_a_search,
)
