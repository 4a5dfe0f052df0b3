"""Simulation, odds and the search for a split."""

import json
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

import icepool
import yaml
from measure import Figure, cpu_seconds, in_turn, run_pennon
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


def cost_of_a_search() -> Iterator[Figure]:
    done = run_pennon("optimize", str(EQUAL_FORCES), "ours", "--max-units=4", "--seed=1", "--json")
    battles = json.loads(done.output)["battles"]
    detail = f"{done.seconds:.0f} s"
    yield Figure("best split of 45 into up to 4", battles, "battles", detail, most=150_000)


MEASURES = (
    size_of_a_unit,
    against_icepool,
    a_pool_against_icepool,
    cost_of_a_search,
)
