"""Ways of measuring. Every figure is a ratio of two things measured in turn, in the same run."""

import os
import pty
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, median
from typing import NamedTuple

PENNON = [sys.executable, "-P", "-m", "pennon.repl"]
FIRST_PROMPT = b"\x1b[?2004h"  # It has been drawn when it asks the terminal for bracketed paste.


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    detail: str = ""
    most: float | None = None
    least: float | None = None

    @property
    def missed(self) -> bool:
        return self.value > (self.most or float("inf")) or self.value < (self.least or 0)


def share_figure(what: str, scores: Sequence[float], least: float) -> Figure:
    """The mean of some games' scores, with Wilson's 95% interval."""
    count, mean = len(scores), fmean(scores)
    reach = 1.96 * sqrt(mean * (1 - mean) / count + 1 / count**2)
    low, high = ((mean + 1.92 / count + it) / (1 + 3.84 / count) for it in (-reach, reach))
    detail = f"{max(0, low):.0%} to {min(1, high):.0%}, in {count} games"
    return Figure(what, 100 * mean, "%", detail, least=least)


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def wall_seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_turn(measures: Sequence[Callable[[], float]], times: int) -> list[float]:
    """The median of each. Taking turns spreads any drift in the machine over all of them."""
    rounds = [[measure() for measure in measures] for _ in range(times)]
    return [median(column) for column in zip(*rounds, strict=True)]


class Finished(NamedTuple):
    status: int
    output: str
    seconds: float
    megabytes: float


def run_pennon(*arguments: str, typed: str = "", cap: int | None = None) -> Finished:
    """Run the command line in a process of its own, with at most `cap` bytes of memory."""
    # A child inherits its parent's peak memory, so a small process stands between them.
    between = (
        "import resource, subprocess, sys, time; began = time.perf_counter();"
        "status = subprocess.call(sys.argv[1:]); seconds = time.perf_counter() - began;"
        "print(status, seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run(
        [sys.executable, "-c", between, *PENNON, *arguments],
        input=typed,
        text=True,
        capture_output=True,
        preexec_fn=(lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))) if cap else None,
    )
    output, _, last = done.stdout.rstrip().rpartition("\n")
    status, seconds, peak = last.split()
    scale = 2**20 if sys.platform == "darwin" else 2**10
    return Finished(int(status), output + done.stderr, float(seconds), int(peak) / scale)


def seconds_until(command: Sequence[str], sign: bytes) -> float:
    """How long a program, started on a terminal, takes to show something."""
    ours, theirs = pty.openpty()
    began, seen = time.perf_counter(), b""
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **terminal) as process:
        os.close(theirs)
        while sign not in seen:
            seen += os.read(ours, 1 << 16)
        seconds = time.perf_counter() - began
        process.kill()
    os.close(ours)
    return seconds
