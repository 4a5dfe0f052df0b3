"""The reference back end: the lowered program as Python functions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ....grammar.diagnostics import Diagnostic, PennonError
from ...lowering.mode import Mode
from ...program.declarations import Program
from ...runtime.snapshot import Snapshot

if TYPE_CHECKING:
    from ...runtime.machine import DiceSource, Machine


def new_machine(program: Program, mode: Mode) -> Machine:
    from ...runtime.machine import Machine

    return Machine(program, mode)


def open_machine(program: Program, snapshot: Snapshot, dice: DiceSource) -> Machine:
    from ...runtime.machine import Refusal

    machine = new_machine(program, Mode.TABLE)
    machine.dice = dice
    try:
        with machine.explaining_faults():
            machine.open(snapshot)
    except Refusal as refusal:
        raise PennonError(*(_with_listing(it, snapshot) for it in refusal.diagnostics)) from None
    return machine


def _with_listing(failure: Diagnostic, snapshot: Snapshot) -> Diagnostic:
    """Point also at where the scenario lists the piece that fails a requirement."""
    named = [entry for entry in snapshot.pieces if entry.name in failure.title and entry.span]
    entry = min(named, key=lambda it: (failure.title.index(it.name), -len(it.name)), default=None)
    return replace(failure, other=entry.span, other_hint="it is listed here") if entry else failure
