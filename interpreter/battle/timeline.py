"""The commands that stand, in order, and the means to take them back and put them back."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ..backends.python import open_machine
from ..checker.check import check
from ..runtime.machine import Machine
from ..runtime.snapshot import Snapshot
from ..runtime.trace import Log
from ..runtime.world import Write
from ..sources.layers import Stack
from ..values.dice import Roll
from ..values.plain import text_of
from .changes import Change, View, changes_between, view_of
from .dice import CommandDice


@dataclass(frozen=True, slots=True)
class Move:
    """One command as it ran. It changed the rules if `machine` is not the one before it."""

    text: str
    machine: Machine
    writes: Sequence[Write]
    rolls: Sequence[Roll]
    said: Sequence[str]
    notes: Sequence[str]
    log: Log
    changes: list[Change]
    outcome: str | None
    throws: int  # How many commands have rolled dice, up to and including this one.


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C during something brief that must not be left half done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual or signal.SIG_DFL)


class Timeline:
    """`moves[0]` is the opening, so a command's number in the log is its index."""

    def __init__(self, stack: Stack, snapshot: Snapshot, dice: CommandDice) -> None:
        self.moves: list[Move] = []
        self.view: View = {}
        self._finish("", open_machine(check(stack), snapshot, dice), dice)

    @property
    def machine(self) -> Machine:
        return self.moves[-1].machine

    def _finish(self, text: str, machine: Machine, dice: CommandDice) -> Move:
        with machine.explaining_faults():
            outcome = machine.outcome()
        view = view_of(machine)
        move = Move(
            text, machine, tuple(machine.journal), tuple(dice.rolls), tuple(machine.said),
            tuple(machine.notes), machine.log[:], changes_between(self.view, view),
            text_of(outcome) if outcome else None,
            (self.moves[-1].throws if self.moves else 0) + bool(dice.rolls),
        )  # fmt: skip
        with uninterrupted():
            self.moves.append(move)
            self.view = view
            machine.journal.clear()
        return move

    def play(self, text: str, carry_out: Callable[[], None], dice: CommandDice) -> Move:
        """It happens whole or not at all."""
        machine = self.machine
        machine.begin()
        machine.dice = dice
        try:
            with machine.explaining_faults():
                carry_out()
            return self._finish(text, machine, dice)
        except BaseException:
            with uninterrupted():
                machine.take_back(machine.journal)
                machine.journal.clear()
            raise

    def change_rules(self, text: str, stack: Stack, dice: CommandDice) -> Move:
        """The battle moves to a new machine. The old one is left as it is, for `undo`."""
        return self._finish(text, open_machine(check(stack), self.machine.snapshot(), dice), dice)

    def splice(self, keep: int, moves: Sequence[Move]) -> None:
        """Take back all but the first `keep` moves, then put these ones back."""
        with uninterrupted():
            while len(self.moves) > keep:
                move = self.moves.pop()
                move.machine.take_back(move.writes)
            for move in moves:
                move.machine.do_again(move.writes)
                self.moves.append(move)
            self.view = view_of(self.machine)
