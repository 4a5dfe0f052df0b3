"""`reach` and `sight`, whose speed should not turn on the size of the map."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import Figure, in_turn
from native import seconds_a_battle, yardstick_seconds

from pennon.interpreter.analysis.simulation.engine import EngineName
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.host.engines import open_engine

_CALLS = 200  # In a battle.
_FORMULAS = {
    "reach": "length(reach 6 from u.at avoiding (place.wooded or place.pieces != []))",
    "sight": "1 if sight from u.at to u.mark avoiding (place.wooded or place.pieces != []) else 0",
}
_RULES = """
board {board}
kind place:
    wooded: yes or no = no
kind unit:
    at: place
    mark: place
    found: whole number = 0
action survey(u: unit):
    for _ in 1..{calls}:
        u.found += {formula}
outcome:
    if first(all unit).found > 0: draw
tactic:
    survey(first(all unit))
"""


def _scenario(board: str, formula: str, columns: int, rows: int) -> str:
    """One place in ten is wooded, alike on every map, but for the row that is looked along."""
    marks = (
        random.Random(row).choices(".w", [9, row != 10], k=columns) for row in range(1, rows + 1)
    )
    name = f"{board}-{formula}-{columns}"
    rules = _RULES.format(board=board, calls=_CALLS, formula=_FORMULAS[formula])
    Path(f"{name}.rules").write_text(rules, "utf-8")
    Path(f"{name}.yaml").write_text(
        f"rules: {name}.rules\nkey: {{w: {{wooded: yes}}}}\n"
        "sides: {red: {scout: {at: j10, mark: v10}}}\nmap: |\n"
        + "".join(f"  {' '.join(row)}\n" for row in marks),
        "utf-8",
    )
    return f"{name}.yaml"


def on_the_largest_maps() -> Iterator[Figure]:
    with open_engine(1, EngineName.NATIVE) as native, open_engine(1, EngineName.PYTHON) as python:
        for board, size in (("hexes", (120, 120)), ("inches", (144, 96))):
            for formula in _FORMULAS:
                small, large = (
                    load_situation(_scenario(board, formula, *it)).position
                    for it in ((24, 24), size)
                )
                measures = [
                    partial(seconds_a_battle, native, small, 300),
                    partial(seconds_a_battle, native, large, 300),
                    partial(seconds_a_battle, python, large, 10),
                ]
                near, far, slow = (1e6 * it / _CALLS for it in in_turn(measures, times=5))
                what = f"`{formula}` on {size[0]} by {size[1]} {board} ÷ on 24 by 24"
                yield Figure(what, far / near, "×", f"{far:.2f} µs; in Python {slow:.0f}", most=2)


def a_hex_game() -> Iterator[Figure]:
    position = load_situation("two-farms").position
    with open_engine(1, EngineName.NATIVE) as native:
        measures = [
            lambda: yardstick_seconds(200) / 200,
            partial(seconds_a_battle, native, position, 300),
        ]
        theirs, ours = in_turn(measures, times=15)
    what, detail = "two-farms, native speed ÷ the yardstick's", f"{1 / ours:,.0f} battles a second"
    yield Figure(what, theirs / ours, "×", detail, least=0.5)


MEASURES = (on_the_largest_maps, a_hex_game)
