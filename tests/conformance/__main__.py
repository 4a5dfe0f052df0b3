"""Checks many generated games, and keeps the files of any that disagree."""

import argparse
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from conformance.agreements import check_engines, check_game
from conformance.generator import generate

DISAGREE = "games that disagree"


def check_seed(root, options, seed):
    folder = root / str(seed)
    check = check_engines if options.engines else check_game
    try:
        seen = check(generate(seed, options.sequences, options.boards), folder)
    except Exception:
        print(f"Game {seed}, in {folder}:\n{traceback.format_exc(limit=-2)}", flush=True)
        return Counter(["games", DISAGREE])
    shutil.rmtree(folder)
    return seen


def main():
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the seed of the first game")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--sequences", action="store_true", help="give each a sequence of play")
    parser.add_argument("--boards", action="store_true", help="give each a board")
    parser.add_argument("--engines", action="store_true", help="only compare the two engines")
    options = parser.parse_args()
    root = Path(tempfile.mkdtemp(prefix="pennon-games-"))
    seeds = range(options.first, options.first + options.games)
    with ProcessPoolExecutor(options.jobs) as pool:
        seen = sum(pool.map(partial(check_seed, root, options), seeds), Counter())
    for what, count in sorted({DISAGREE: 0, **seen}.items()):
        print(f"{count:7,} {what}")
    if seen[DISAGREE]:
        return 1
    root.rmdir()
    return 0


if __name__ == "__main__":
    sys.exit(main())
