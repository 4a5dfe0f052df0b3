"""Fights every shipped scenario on both engines, alone and under each house rule that fits it.

python -m conformance.shipped --battles 1000000
"""

import argparse
from collections import Counter
from contextlib import suppress

from conformance.native import engines_agree, summary

from pennon.interpreter import PennonError
from pennon.interpreter.analysis.simulation.engine import Batch, EngineName
from pennon.interpreter.api.studies.study import load_situation
from pennon.interpreter.compiler.sources import library
from pennon.interpreter.host.disk import DISK

SCENARIOS = list(library.shelf(DISK, "scenarios"))
HOUSE_RULES = list(library.shelf(DISK, "house-rules"))
LOOKED_INSIDE = range(1, 101)


def positions(scenarios=SCENARIOS):
    for scenario in scenarios:
        for rules in ([], *([name] for name in HOUSE_RULES)):
            with suppress(PennonError):
                yield " + ".join([scenario, *rules]), load_situation(scenario, rules).position


def main():
    parser = argparse.ArgumentParser(prog="python -m conformance.shipped", description=__doc__)
    parser.add_argument("--battles", type=int, default=100_000, help="in all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    options = parser.parse_args()
    starts, total = dict(positions(options.scenarios)), Counter()
    numbers = range(1, 1 + -(-options.battles // len(starts)))
    for name, position in starts.items():
        engines_agree(position, options.seed, LOOKED_INSIDE)
        batch = Batch(position, options.seed, numbers, with_pieces=True)
        native, refought = summary(batch, EngineName.NATIVE)
        assert native == summary(batch, EngineName.PYTHON)[0], name
        total += {"battles alike": len(numbers), "refought": refought}
        print(f"{name}: {len(numbers):,} alike, {refought:,} refought", flush=True)
    print(dict(total))


if __name__ == "__main__":
    main()
