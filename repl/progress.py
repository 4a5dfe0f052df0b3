"""Runs simulations for the prompt and the command line alike, with a progress bar."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from ..grammar.diagnostics import Code, Diagnostic, PennonError
from ..interpreter.host.workers import Workers
from ..interpreter.study.battles import FailedBattle
from ..interpreter.study.position import Position
from ..interpreter.study.simulate import Simulation, simulate
from .screen import Screen
from .views.simulation import progress_bar


def simulated(
    positions: Sequence[Position],
    arguments: Sequence[Sequence[str]],
    battles: int,
    seed: int,
    jobs: int | None,
    screen: Screen,
) -> list[Simulation]:
    """`arguments` says how `pennon simulate` would be given each position."""
    with progress_bar(screen.err, battles * len(positions)) as on_progress:
        workers = Workers(jobs, on_progress)
        try:
            return simulate(positions, battles, seed, workers)
        except FailedBattle as failure:
            position = shlex.join(arguments[workers.fought // battles])
            again = f"pennon simulate {position} --seed {seed} --battle {failure.number}"
            where = Diagnostic(
                Code.CONTEXT,
                f"that was in battle {failure.number} of seed {seed}",
                hint=f"to see it: {again}",
            )
            raise PennonError(*failure.diagnostics, where) from None
