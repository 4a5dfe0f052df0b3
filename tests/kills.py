"""Kills a recording battle at random moments, and checks that every command shown is on disk.

    python tests/kills.py --kills 200

Each battle is carried on from its own file after each kill, so resuming is killed too.
"""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from itertools import count
from pathlib import Path

from pennon.interpreter import Battle, replay

SCENARIO = Path(__file__).resolve().parent.parent / "examples" / "raid.yaml"
KILLS_A_BATTLE = 5


def _keep_typing(pipe, run):
    with contextlib.suppress(OSError), pipe:
        for n in count():
            order = f"force attack raiders guards\nnote {run}.{n} {'x' * (n % 4 * 3000)}\nundo 2\n"
            pipe.write(order.encode())


def _recorded(path):
    """Each command in the file, with the state after it."""
    found = []
    replay(path, on_command=lambda result, battle: found.append((result.command, battle.state())))
    return found


def _shown_before_kill(path, run, rng):
    process = subprocess.Popen(
        [sys.executable, "-m", "pennon.repl", "play", path, "--json"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    )
    typist = threading.Thread(target=_keep_typing, args=(process.stdin, run))
    typist.start()
    with process.stdout as output:
        early = rng.random() < 0.1
        shown = b"" if early else output.read(1)
        assert early or shown, "the battle did not resume"
        time.sleep(rng.uniform(0, 0.6 if early else 0.03))
        process.kill()
        shown += output.read()
    process.wait()
    typist.join()
    return [json.loads(line) for line in shown.split(b"\n")[:-1]]


def kill_battles(folder, kills, seed):
    """The number of commands that were shown. Raises AssertionError if one was lost."""
    rng, total = random.Random(seed), 0
    for run in range(kills):
        if run % KILLS_A_BATTLE == 0:
            path, before = folder / f"{run}.battle", []
            Battle.load(SCENARIO, seed=run, record=path).close()
        shown = [(it["command"], it["state"]) for it in _shown_before_kill(path, run, rng)]
        recorded = _recorded(path)
        assert recorded[: len(before) + len(shown)] == before + shown, f"kill {run} lost a command"
        assert len(recorded) <= len(before) + len(shown) + 1
        before, total = recorded, total + len(shown)
    return total


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        shown = kill_battles(Path(folder), options.kills, options.seed)
    print(f"{options.kills} kills, {shown:,} commands shown, none lost")


if __name__ == "__main__":
    main()
