"""Play at the table: starting, long battles, large ones, long rule files, and refusals."""

import compileall
import gc
import re
import sys
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import yaml
from measure import (
    FIRST_PROMPT,
    PENNON,
    Figure,
    cpu_seconds,
    in_turn,
    run_pennon,
    seconds_until,
    wall_seconds,
)

from pennon.grammar.parser import parse
from pennon.interpreter import Battle, replay
from pennon.interpreter.compiler.sources import library
from pennon.interpreter.host.disk import DISK

DEPENDENCIES = "jinja2, lark, platformdirs, portalocker, prompt_toolkit, rich.console, yaml"
ROUND = (
    "next",
    "attack spears thieves rolled 15 1",
    "set thieves.hp 140 quietly",
    "attack thieves spears rolled 2",
)
OVER_THE_LIMIT = {
    "999999999d6": "action go():\n    say roll 999999999d6",
    "1..10000000000": "action go():\n    for n in 1..10000000000:\n        battle.n += 1",
    "a number squared": "action go():\n    for n in 1..99:\n        battle.n *= battle.n",
    "an exploding d1": "action go():\n    say roll 1d1 exploding",
    "loops in loops": (
        "action go():\n    for a in 1..9999:\n        for b in 1..9999:\n            battle.n += 1"
    ),
    "triggers that fire each other": (
        "action go():\n    battle.n = 1\n"
        "trigger up when battle.n == 1:\n    battle.n = 0\n"
        "trigger down when battle.n == 0:\n    battle.n = 1"
    ),
}


def first_prompt() -> Iterator[Figure]:
    importing = [sys.executable, "-c", f"import {DEPENDENCIES}; print('ready')"]
    playing = partial(seconds_until, [*PENNON, "play"], FIRST_PROMPT)
    # As any start but the very first finds them: our bytecode, and the grammar's cache.
    for folder in ("grammar", "interpreter", "repl"):
        compileall.compile_dir(library.ROOT.parent / folder, quiet=2)
    playing()
    imports, prompt = in_turn([partial(seconds_until, importing, b"ready"), playing], times=31)
    detail = f"{prompt:.2f} s against {imports:.2f} s"
    yield Figure("first prompt ÷ importing the dependencies", prompt / imports, "×", detail, 2)


def _long_battle(commands: int) -> Battle:
    battle = Battle.load("lord-baba", seed=1, record=f"{commands}.battle")
    battle.run("set thieves.morale 12")
    for command in islice(cycle(ROUND), commands - 1):
        assert battle.run(command).ok
    return battle


def long_battles() -> Iterator[Figure]:
    def command_and_undo(battle: Battle) -> float:
        def work() -> None:
            assert battle.run("attack swords thieves rolled 15 1").ok and battle.run("undo").ok

        return median(wall_seconds(work) for _ in range(5))

    def replaying(commands: int) -> float:
        gc.collect()  # Or a short replay pays for clearing away the long one before it.
        return cpu_seconds(partial(replay, f"{commands}.battle"))

    with _long_battle(1) as new, _long_battle(1_000), _long_battle(10_000) as old:
        short, long = in_turn([partial(command_and_undo, it) for it in (new, old)], times=5)
    detail = f"{long * 1000:.1f} ms"
    yield Figure("command 10,001 and its undo ÷ the first", long / short, "×", detail, most=2)
    short, long = in_turn([partial(replaying, n) for n in (1_000, 10_000)], times=3)
    yield Figure("replay, 10,000 commands ÷ 1,000", long / short, "×", f"{long:.1f} s", most=12)
    done = run_pennon("replay", "10000.battle")
    assert done.status == 0
    yield Figure("memory, replaying 10,000 commands", done.megabytes, "MB", most=200)


def _army(pieces: int) -> str:
    def side(name: str) -> dict[str, object]:
        return {f"{name}{n}": {"count": 20, "hp_each": 4.5} for n in range(pieces // 2)}

    scenario = {"rules": "skirmish", "sides": {"red": side("red"), "blue": side("blue")}}
    Path(f"army{pieces}.yaml").write_text(yaml.safe_dump(scenario), encoding="utf-8")
    return f"army{pieces}.yaml"


def many_pieces() -> Iterator[Figure]:
    typed = "next\n" + "".join(f"attack red{n} blue{n}\n" for n in range(40)) + "status\n"
    few, many = (run_pennon("play", _army(n), "--seed=1", typed=typed) for n in (100, 1_000))
    assert few.status == many.status == 0
    what = "load, 40 attacks and status: 1,000 pieces ÷ 100"
    yield Figure(f"{what}, time", many.seconds / few.seconds, "×", f"{many.seconds:.1f} s", 10)
    detail = f"{many.megabytes:.0f} MB"
    yield Figure(f"{what}, memory", many.megabytes / few.megabytes, "×", detail, most=10)


def cost_of_a_command() -> Iterator[Figure]:
    def damaging(battle: Battle) -> None:
        for _ in range(100):
            assert battle.run("damage blue0 0.001").ok

    battles = [Battle.load(_army(pieces), seed=1) for pieces in (12, 1_200)]
    few, many = in_turn([partial(cpu_seconds, partial(damaging, it)) for it in battles], times=9)
    yield Figure("damage, among 1,200 pieces ÷ 12", many / few, "×", f"{many * 10:.2f} ms", most=6)


def cost_of_amending() -> Iterator[Figure]:
    game = "kind thing:\n    n: number = 0\naction go(t: thing, rolls: whole number):\n"
    game += "    for i in 1..rolls:\n        t.n += roll 1d6\n"
    Path("rolls.rules").write_text(game, encoding="utf-8")
    Path("rolls.yaml").write_text("rules: rolls.rules\nsides: {a: {b: {}}}", encoding="utf-8")

    def amending(rolls: int) -> float:
        battle = Battle.load("rolls.yaml", seed=1)
        assert battle.run(f"go b {rolls}").ok
        return cpu_seconds(partial(battle.run, f"amend 1 go b {rolls + 1}"))

    few, many = in_turn([partial(amending, rolls) for rolls in (1_000, 10_000)], times=5)
    yield Figure("amend, 10,000 rolls ÷ 1,000", many / few, "×", f"{many:.2f} s", most=12)


def _skirmish_times(copies: int) -> str:
    """The game, and copies of it with every part under another name."""
    source = library.read(DISK, library.locate(DISK, "skirmish", "rule file"))
    unique = ("battle", "side", "outcome", "tactic", "headline", "round")
    parts = [part for part in parse(source).declarations if part.name.text not in unique]
    names = "|".join(part.name.text for part in parts if part.sort != "example")
    text = "\n\n".join(part.span.text for part in parts).replace("main kind", "kind")
    more = [re.sub(rf"\b({names})\b", rf"\1_{n}", text) for n in range(1, copies)]
    Path(f"skirmish{copies}.rules").write_text("\n\n".join([source.text, *more]), encoding="utf-8")
    return f"skirmish{copies}.rules"


def long_rules() -> Iterator[Figure]:
    one, ten = (run_pennon("play", "--rules", _skirmish_times(n), typed="next") for n in (1, 10))
    assert one.status == ten.status == 0, ten.output
    what = "starting with 10× the skirmish file ÷ 1×"
    yield Figure(f"{what}, time", ten.seconds / one.seconds, "×", f"{ten.seconds:.1f} s", most=10)
    detail = f"{ten.megabytes:.0f} MB"
    yield Figure(f"{what}, memory", ten.megabytes / one.megabytes, "×", detail, most=10)


def refusals() -> Iterator[Figure]:
    def refusal(rules: str) -> float:
        game = f"kind battle:\n    n: number = 2\nkind thing\n{rules}\n"
        Path("over.rules").write_text(game, encoding="utf-8")
        done = run_pennon("play", "over.yaml", typed="go", cap=2**30)
        assert done.status == 1 and "limit" in done.output, done.output
        return done.seconds

    Path("over.yaml").write_text("rules: over.rules\nsides: {a: {b: {}}}", encoding="utf-8")
    attempts = [partial(refusal, rules) for rules in OVER_THE_LIMIT.values()]
    ordinary, *times = in_turn([lambda: run_pennon("play").seconds, *attempts], times=3)
    slowest, name = max(zip(times, OVER_THE_LIMIT, strict=True))
    yield Figure("slowest refusal under a 1 GB cap ÷ a start", slowest / ordinary, "×", name, 2)


MEASURES = (
    first_prompt,
    long_battles,
    many_pieces,
    cost_of_a_command,
    cost_of_amending,
    long_rules,
    refusals,
)
