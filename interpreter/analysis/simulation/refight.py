"""Simulated battles fought again at the table, where they can be told and a fault can be placed."""

import random

from ...battle.commands.plays import act_of
from ...battle.commands.types import Auto
from ...battle.scenarios.scenario import Scenario
from ...battle.session.auto import require_parts, tactic_transactions
from ...battle.session.dice import CommandDice, Fallback, from_random, seeded
from ...battle.session.mid_round import refuse_if_unknown
from ...battle.session.results import Result
from ...battle.session.session import Session
from ...battle.session.transaction import Transaction
from ...battle.transcripts.replay import Replayer, transcript_of
from ...compiler.sources.layers import Stack
from ..position import Position
from .engine import Batch, Failure, battle_seed
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError


class FailedBattle(PennonError):
    """One of many battles went wrong."""

    def __init__(self, position: Position, number: int, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.position, self.number = position, number

    def came_up(self, where: str, hint: str = "") -> PennonError:
        title = f"that was in battle {self.number} of {where}"
        return PennonError(*self.diagnostics, Diagnostic(Code.CONTEXT, title, hint=hint))


def _battle_dice(seed: int, number: int) -> Fallback:
    return from_random(random.Random(battle_seed(seed, number)).random)


def check_opening(position: Position) -> None:
    """Whatever is wrong before a die is rolled is no one battle's fault."""
    require_parts(position.program, "tactic", "outcome")
    refuse_if_unknown(position.program, position.snapshot.mid_round)
    dice = seeded(0)
    try:
        machine = position.open(dice)
        with machine.explaining_faults():
            machine.outcome()
    except PennonError:
        if not dice.rolls:
            raise


def placed(batch: Batch, failure: Failure) -> FailedBattle:
    """With the error that the table gives for that battle."""
    diagnostics: tuple[Diagnostic, ...] = (Diagnostic(Code.RULE_FAILED, failure.message),)
    try:
        if not batch.position.searching:
            _fight_unrecorded(batch.position, _battle_dice(batch.seed, failure.number))
    except PennonError as error:
        diagnostics = error.diagnostics
    return FailedBattle(batch.position, failure.number, *diagnostics)


def _fight_unrecorded(position: Position, dice: Fallback) -> None:
    machine = position.open(CommandDice(dice))
    with machine.explaining_faults():
        if (first := position.first) and not machine.outcome():
            act = act_of(machine.program.actions[first.name], machine.attach(first.arguments))
            Transaction(machine, act).run(CommandDice(dice))
        for transaction in tactic_transactions(
            machine, position.rounds, position.snapshot.mid_round
        ):
            transaction.run(CommandDice(dice))
        if position.formula:
            machine.begin()
            machine.dice = CommandDice(dice)
            machine.evaluate(position.formula)


def fight_from_opening(
    scenario: Scenario, stack: Stack, seed: int, number: int
) -> tuple[Session, Result]:
    """One of the simulated battles, played as a session that can be recorded."""
    session = Session(scenario, stack, seed, dice=_battle_dice(seed, number))
    return session, session.run(Auto(to_end=True))


def fight_on(session: Session, seed: int, number: int) -> tuple[Session, Result]:
    """The same, from where a battle stands. It is played in a copy of that battle."""
    copy = Replayer(transcript_of(session, "this battle")).finish()
    copy.dice.override = _battle_dice(seed, number)
    return copy, copy.run(Auto(to_end=True))
