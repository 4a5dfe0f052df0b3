"""The reference back end: the lowered program as Python functions."""

from functools import lru_cache

from ....compiler.lowering.layout import layout_of
from ....compiler.lowering.mode import Mode
from ....compiler.program.declarations import Program
from ...runtime.machine import Machine
from ...runtime.snapshot import Snapshot
from ...runtime.state import DiceSource
from .linker import PythonBackend


@lru_cache(maxsize=32)
def _backend(program: Program, mode: Mode) -> PythonBackend:
    return PythonBackend(layout_of(program), mode)


def new_machine(program: Program, mode: Mode) -> Machine:
    return Machine(_backend(program, mode))


def open_machine(program: Program, snapshot: Snapshot, dice: DiceSource) -> Machine:
    """A machine for the table, at this position."""
    machine = new_machine(program, Mode.TABLE)
    machine.dice = dice
    with machine.explaining_faults():
        machine.open(snapshot)
    return machine
