"""A moment to study battles from. It can be sent to another process."""

from __future__ import annotations

from dataclasses import dataclass

from ..checker.check import check
from ..checker.program import Program
from ..engine.snapshot import Snapshot
from ..loading.deploy import deploy
from ..loading.layers import Stack
from ..loading.scenario import Scenario
from ..play.session import Session


@dataclass(frozen=True)
class Position:
    stack: Stack
    snapshot: Snapshot

    @property
    def program(self) -> Program:
        return check(self.stack)

    @property
    def sides(self) -> list[str]:
        return [side.name for side in self.snapshot.sides]


def opening_of(scenario: Scenario, stack: Stack) -> Position:
    """Before defaults and `at start` triggers, so that their dice are rolled anew each time."""
    return Position(stack, deploy(scenario, check(stack)))


def present_of(session: Session) -> Position:
    return Position(session.program.stack, session.machine.snapshot())
