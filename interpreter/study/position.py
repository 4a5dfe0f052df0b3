"""A moment to study battles from. It can be sent to another process."""

from __future__ import annotations

from dataclasses import dataclass

from ..battle.session import Session
from ..checker.check import check
from ..program.declarations import Program
from ..runtime.snapshot import Snapshot
from ..scenarios.deploy import deploy
from ..scenarios.scenario import Scenario
from ..sources.layers import Stack


@dataclass(frozen=True, eq=False)
class Position:
    """Each is equal only to itself, so an engine can cheaply remember what it has prepared."""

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
