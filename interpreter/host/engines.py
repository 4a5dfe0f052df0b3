"""Chooses what fights a study's battles."""

import os
import sys
from contextlib import AbstractContextManager, closing, nullcontext

from ..analysis.simulation.engine import Engine, EngineName
from pennon.grammar.diagnostics import Code, problem


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_engine(
    jobs: int | None, choice: EngineName | None = None
) -> AbstractContextManager[Engine]:
    """One that uses so many cores, or all of them. Given no choice, it is native if that runs."""
    if sys.platform == "emscripten":
        from .browser import browser_engine

        return nullcontext(browser_engine(choice))
    jobs = jobs or cores()
    if choice is not EngineName.PYTHON:
        try:
            from .threads import Threads
        except (ImportError, OSError, RuntimeError) as error:  # No wasmtime for this system.
            if choice is EngineName.NATIVE:
                title = f"the native engine cannot run here: {error}"
                hint = "it needs the `wasmtime` package; `--engine python` gives the same results"
                raise problem(Code.NO_NATIVE_ENGINE, title, hint=hint) from None
        else:
            return closing(Threads(jobs))
    from ..analysis.simulation.simulator import InProcess

    if jobs == 1:
        return nullcontext(InProcess())
    from .workers import Workers

    return closing(Workers(jobs))
