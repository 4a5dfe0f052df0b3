"""Simulation, odds and the search for a split."""

import json
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import count
from pathlib import Path

import icepool
import yaml
import yardstick
from measure import Figure, cpu_seconds, in_turn, run_pennon
from pennon.interpreter import Battle
from pennon.interpreter.host.disk import DISK
from pennon.interpreter.scenarios.scenario import load_scenario
from pennon.interpreter.sources import library
from pennon.interpreter.study.position import opening_of
from pennon.interpreter.study.simulator import Simulator
from pennon.interpreter.values.chances import weights_of
from pennon.interpreter.values.dice import Throw, make_dice

EQUAL_FORCES = Path(__file__).resolve().parent.parent / "examples" / "equal-forces.yaml"


def against_the_yardstick() -> Iterator[Figure]:
    scenario = library.locate(DISK, "the-ford", "scenario")
    rows = yardstick.read(yaml.safe_load(scenario.read_text(encoding="utf-8")))
    simulator, dice, seeds = (
        Simulator(opening_of(*load_scenario(DISK, scenario))),
        random.Random(1),
        count(),
    )
    theirs, ours = in_turn(
        [
            lambda: cpu_seconds(lambda: [yardstick.fight(rows, dice.random) for _ in range(400)]),
            lambda: cpu_seconds(lambda: simulator.run(next(seeds), range(400), with_pieces=True)),
        ],
        times=31,
    )
    detail = f"{400 / ours:,.0f} battles a second against {400 / theirs:,.0f}"
    yield Figure("the-ford, time a battle ÷ the yardstick's", ours / theirs, "×", detail, most=3)


def cores_and_memory() -> Iterator[Figure]:
    def simulate(battles: int, jobs: int) -> tuple[float, float]:
        done = run_pennon("simulate", "the-ford", f"-n{battles}", f"--jobs={jobs}", "--json")
        return json.loads(done.output)["battles_per_second"], done.megabytes

    one, two = in_turn([lambda: simulate(10_000, 1)[0], lambda: simulate(20_000, 2)[0]], times=3)
    yield Figure("the-ford, two cores ÷ one", two / one, "×", f"{two:,.0f} a second", least=1.7)
    few, many = simulate(2_000, 1)[1], simulate(40_000, 1)[1]
    yield Figure("memory, 40,000 battles ÷ 2,000", many / few, "×", most=1.05)
    yield Figure("memory, 40,000 battles", many, "MB", most=150)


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
    against_the_yardstick,
    cores_and_memory,
    size_of_a_unit,
    against_icepool,
    a_pool_against_icepool,
    cost_of_a_search,
)
