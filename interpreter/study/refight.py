"""Simulated battles fought again at the table, where they can be told and a fault can be placed."""

from __future__ import annotations

import random

from ...grammar import limits
from ...grammar.diagnostics import Code, Diagnostic, PennonError
from ..backends.python import open_machine
from ..battle.auto import blame_tactic, require_parts
from ..battle.dice import CommandDice, Fallback, from_random, seeded
from ..battle.results import Result
from ..battle.session import Session
from ..battle.transaction import Transaction
from ..commands.plays import act_of
from ..commands.types import Auto
from ..runtime.machine import Refusal
from ..transcripts.replay import Replayer, transcript_of
from .engine import Batch, Failure, Fought, battle_seed
from .position import Position


class FailedBattle(PennonError):
    """One of many battles went wrong."""

    def __init__(self, position: Position, number: int, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.position, self.number = position, number


def _battle_dice(seed: int, number: int) -> Fallback:
    return from_random(random.Random(battle_seed(seed, number)).random)


def check_opening(position: Position) -> None:
    """Whatever is wrong before a die is rolled is no one battle's fault."""
    require_parts(position.program, "tactic", "outcome")
    dice = seeded(0)
    try:
        machine = open_machine(position.program, position.snapshot, dice)
        with machine.explaining_faults():
            machine.outcome()
    except PennonError:
        if not dice.rolls:
            raise


def succeeded(batch: Batch, result: Fought | Failure) -> Fought:
    """Raises `FailedBattle` for a failure, with the error that the table gives for it."""
    if isinstance(result, Fought):
        return result
    diagnostics: tuple[Diagnostic, ...] = (Diagnostic(Code.RULE_FAILED, result.message),)
    try:
        _fight_unrecorded(batch.position, _battle_dice(batch.seed, result.number))
    except PennonError as error:
        diagnostics = error.diagnostics
    raise FailedBattle(batch.position, result.number, *diagnostics)


def _fight_unrecorded(position: Position, dice: Fallback) -> None:
    machine = open_machine(position.program, position.snapshot, CommandDice(dice))
    with machine.explaining_faults():
        machine.outcome()
        for _ in range(limits.ROUNDS):
            for action, arguments in machine.tactic_round():
                try:
                    Transaction(machine, act_of(action, arguments)).run(CommandDice(dice))
                except Refusal as refusal:
                    raise blame_tactic(position.program, action.name, refusal) from None
                if machine.outcome():
                    return


def fight_at_table(
    session: Session, seed: int, number: int, from_opening: bool
) -> tuple[Session, Result]:
    """One of the simulated battles, played as a session of its own that can be recorded."""
    dice = _battle_dice(seed, number)
    if from_opening:
        twin = Session(session.scenario, session.program.stack, seed, dice=dice)
    else:
        twin = Replayer(transcript_of(session, "this battle")).finish()
        twin.dice.override = dice
    return twin, twin.run(Auto(to_end=True))
