"""Ends a simulation badly, again and again, through the real command line.

    python tests/interpreter/analysis/interruptions.py 100 [--start-method spawn]

Each run must end promptly, with the error or the battles so far, and leave no process behind.
It needs signals and /proc, and so Linux.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

PATIENCE = 30  # Seconds. It tells a hang from a busy machine, and measures nothing.
WORKERS = 2
RULES = """\
kind knight:
    hp: number = 5
action strike(b: knight):
    b.hp -= roll 1d6 / (roll 1d{odds} - {flaw})
tactic:
    strike(last(all knight))
outcome:
    if last(all knight).hp < 5:
        victory first(all side)
"""
WITH_START_METHOD = """\
import multiprocessing, sys
from pennon.repl.cli.dispatch import main
multiprocessing.set_start_method(sys.argv[1])
sys.exit(main(sys.argv[2:]))
"""


def living(group):
    """The command line of each process in a group, by its id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, _, its_group = (folder / "stat").read_text().rpartition(") ")[2].split()[:3]
            if int(its_group) == group and state != "Z":
                found[int(folder.name)] = (folder / "cmdline").read_text()
    return found


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def workers_of(process):
    """Waits for them, and then a little longer, so that runs are cut at different moments."""

    def all_started():
        others = living(process.pid).items()
        found = [
            pid for pid, line in others if pid != process.pid and "resource_tracker" not in line
        ]
        return found if len(found) >= WORKERS else None

    workers = until(all_started, "the workers to start")
    time.sleep(random.choice((0, 0.01, 0.1, 0.2)))
    return workers


@contextmanager
def simulating(folder, seed, start_method, flawed=False, engine="python"):
    """A simulation that would never finish, in a process group of its own."""
    (folder / "duel.rules").write_text(RULES.format(odds=3000, flaw=int(flawed)))
    (folder / "duel.yaml").write_text("rules: duel.rules\nsides: {red: {A: {}}, blue: {B: {}}}")
    pennon = ["-c", WITH_START_METHOD, start_method] if start_method else ["-m", "pennon.repl"]
    options = [f"-n{10**10}", f"--jobs={WORKERS}", f"--seed={seed}", "--json"]
    options.append(f"--engine={engine}")
    with subprocess.Popen(
        [sys.executable, *pennon, "simulate", "duel.yaml", *options],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
            until(lambda: not living(process.pid), "the workers to go")
        finally:
            for pid in living(process.pid):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)


def ending(process):
    """Its output and errors, and the seconds that it took to end."""
    began = time.monotonic()
    out, err = process.communicate(timeout=PATIENCE)
    assert "Traceback" not in err, err
    return out, err, time.monotonic() - began


def failing_rule(folder, seed, start_method):
    with simulating(folder, seed, start_method, flawed=True) as process:
        out, err, seconds = ending(process)
        assert (process.returncode, out) == (1, ""), err
        assert "divides by zero, in action `strike`" in err and f"--seed {seed} --battle" in err, (
            err
        )
    return seconds


def ctrl_c_on_threads(folder, seed, start_method):
    with simulating(folder, seed, start_method, engine="native") as process:
        threads = Path(f"/proc/{process.pid}/task")
        until(lambda: len(list(threads.iterdir())) > WORKERS, "the threads to start")
        return _interrupted(process)


def ctrl_c(folder, seed, start_method):
    with simulating(folder, seed, start_method) as process:
        workers_of(process)
        return _interrupted(process)


def _interrupted(process):
    os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
    out, err, seconds = ending(process)
    assert (process.returncode, err) == (130, ""), err
    result = json.loads(out)
    assert result["interrupted"] and result["wins"]["red"] == (1 if result["battles"] else 0)
    return seconds


def killed_worker(folder, seed, start_method):
    with simulating(folder, seed, start_method) as process:
        os.kill(random.choice(workers_of(process)), signal.SIGKILL)
        out, err, seconds = ending(process)
        assert (process.returncode, out) == (1, "") and "stopped unexpectedly" in err, err
    return seconds


def killed_parent(folder, seed, start_method):
    with simulating(folder, seed, start_method) as process:
        workers_of(process)
        process.kill()
        began = time.monotonic()
        process.communicate(timeout=PATIENCE)  # The workers hold its output open.
    return time.monotonic() - began


MISHAPS = (failing_rule, ctrl_c, ctrl_c_on_threads, killed_worker, killed_parent)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("runs", type=int)
    parser.add_argument("--start-method", choices=("fork", "spawn"))
    options, failures = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as folder:
        for mishap in MISHAPS:
            seconds = []
            for seed in range(options.runs):
                try:
                    seconds.append(mishap(Path(folder), seed, options.start_method))
                except (AssertionError, subprocess.TimeoutExpired, json.JSONDecodeError) as error:
                    failures += 1
                    print(f"{mishap.__name__}, seed {seed}: {error}")
            well = f"{len(seconds)} of {options.runs} ended well"
            print(
                f"{mishap.__name__}: {well}, in at most {max(seconds, default=0):.2f} s", flush=True
            )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
