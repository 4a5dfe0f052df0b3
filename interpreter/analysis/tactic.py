"""Plays the game's tactic one transaction at a time, for odds and for battles fought again."""

from __future__ import annotations

from collections.abc import Iterator

from ..battle.commands.plays import act_of
from ..battle.commands.types import Act
from ..battle.session.answers import CommandAnswers
from ..battle.session.auto import blame_tactic, require_parts
from ..battle.session.dice import CommandDice
from ..battle.session.transaction import Transaction, pieces_in
from ..engine.runtime.machine import Machine, Refusal
from ..values.fault import NotInBattle


class _TacticsAction(Transaction):
    """If the rules refuse it, that is a fault in the tactic."""

    def __init__(self, machine: Machine, act: Act) -> None:
        super().__init__(machine, act)
        self._action = act.action

    def run(self, dice: CommandDice, answers: CommandAnswers | None = None) -> None:
        try:
            super().run(dice, answers)
        except Refusal as refusal:
            raise blame_tactic(self.machine.program, self._action, refusal) from None


def tactic_transactions(machine: Machine, rounds: int) -> Iterator[Transaction]:
    """Run each before taking the next. They end as soon as the battle is decided."""
    require_parts(machine.program, "tactic")
    with machine.explaining_faults():
        if machine.outcome():
            return
        for _ in range(rounds):
            for action, arguments in machine.tactic_round():
                if gone := [piece for piece in pieces_in(tuple(arguments)) if piece.order < 0]:
                    raise NotInBattle(gone[0].name)
                yield _TacticsAction(machine, act_of(action, arguments))
                if machine.outcome():
                    return
