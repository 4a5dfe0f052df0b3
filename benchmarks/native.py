"""Simulation: the native engine against the yardstick, against Python, and on more cores."""

import json
import random
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import yaml
import yardstick
from measure import FIRST_PROMPT, PENNON, Figure, cpu_seconds, in_turn, run_pennon, seconds_until

from pennon.interpreter.analysis.position import Position
from pennon.interpreter.analysis.simulation.engine import Batch, Engine, EngineName, Fought
from pennon.interpreter.analysis.simulation.native import Build, NativeSimulator
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.compiler.lowering.layout import Layout
from pennon.interpreter.compiler.sources import library
from pennon.interpreter.engine.backends.wasm.instance import compiled
from pennon.interpreter.engine.backends.wasm.module import GameModule
from pennon.interpreter.host.disk import DISK
from pennon.interpreter.host.engines import open_engine

_seeds = count(1)
_random = random.Random(1)


def _fought(engine: Engine, position: Position, battles: int) -> Fought:
    (result,) = engine.fight([Batch(position, next(_seeds), range(battles), with_pieces=True)])
    assert isinstance(result, Fought)
    return result


def seconds_a_battle(engine: Engine, position: Position, battles: int) -> float:
    return cpu_seconds(lambda: _fought(engine, position, battles)) / battles


def yardstick_seconds(battles: int) -> float:
    """For so many battles of the-ford."""
    text = library.locate(DISK, "the-ford", "scenario").read_text(encoding="utf-8")
    fight = partial(yardstick.fight, yardstick.read(yaml.safe_load(text)), _random.random)
    return cpu_seconds(lambda: [fight() for _ in range(battles)])


def against_the_yardstick() -> Iterator[Figure]:
    position = load_situation("the-ford").position
    with open_engine(1, EngineName.NATIVE) as native, open_engine(1, EngineName.PYTHON) as python:
        measures = [
            lambda: yardstick_seconds(200) / 200,
            lambda: seconds_a_battle(native, position, 2000),
            lambda: seconds_a_battle(python, position, 100),
        ]
        theirs, ours, slow = in_turn(measures, times=31)
    detail = f"{1 / ours:,.0f} battles a second against {1 / theirs:,.0f}"
    yield Figure("the-ford, native speed ÷ the yardstick's", theirs / ours, "×", detail, least=20)
    yield Figure("the-ford in Python, time ÷ the yardstick's", slow / theirs, "×", most=3)


def against_python() -> Iterator[Figure]:
    with open_engine(1, EngineName.NATIVE) as native, open_engine(1, EngineName.PYTHON) as python:
        for name in library.shelf(DISK, "scenarios"):
            position = load_situation(name).position
            refought = _fought(native, position, 2000).tally.refought
            measures = [
                partial(seconds_a_battle, native, position, 2000),
                partial(seconds_a_battle, python, position, 100),
            ]
            quick, slow = in_turn(measures, times=5)
            detail = f"{refought} of 2,000 refought"
            yield Figure(f"{name}, native speed ÷ Python's", slow / quick, "×", detail, least=15)


def cost_of_compiling() -> Iterator[Figure]:
    def prepare(position: Position) -> None:
        game = GameModule(Layout(position.program))
        NativeSimulator(Build(game, compiled(game))).run(Batch(position, 1, range(0)))

    unit = {"count": 10, "hp_each": 4}
    sides = {side: {f"{side}{n}": dict(unit) for n in range(450)} for side in "ab"}
    Path("900.yaml").write_text(yaml.safe_dump({"rules": "skirmish", "sides": sides}), "utf-8")
    start = partial(seconds_until, [*PENNON, "play", "the-ford"], FIRST_PROMPT)
    for name in ("the-ford", "900.yaml"):
        work = partial(cpu_seconds, partial(prepare, load_situation(name).position))
        ours, starting = in_turn([work, start], times=5)
        detail = f"{ours:.2f} s"
        yield Figure(f"compiling {name} ÷ the first prompt", ours / starting, "×", detail, most=1)


def cores_and_memory() -> Iterator[Figure]:
    def simulate(battles: int, jobs: int) -> tuple[float, float]:
        options = (f"-n{battles}", f"--jobs={jobs}", "--json")
        done = run_pennon("simulate", "the-ford", *options, cap=2**30)
        return json.loads(done.output)["battles_per_second"], done.megabytes

    one, two = in_turn([lambda: simulate(300_000, 1)[0], lambda: simulate(600_000, 2)[0]], times=3)
    yield Figure("the-ford, two cores ÷ one", two / one, "×", f"{two:,.0f} a second", least=1.7)
    few, many = simulate(20_000, 2)[1], simulate(1_000_000, 2)[1]
    yield Figure("memory, 1,000,000 battles ÷ 20,000", many / few, "×", most=1.05)
    yield Figure("memory, 1,000,000 battles, under a 1 GB cap", many, "MB", most=200)


MEASURES = (against_the_yardstick, against_python, cost_of_compiling, cores_and_memory)
