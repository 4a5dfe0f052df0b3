"""Finds the moves that change nothing but whose turn it is, which are worth no advice."""

from ..battle.commands.plays import act_of
from ..battle.session.dice import CommandDice, seeded
from ..battle.session.moves import Move
from ..battle.session.transaction import Transaction
from ..compiler.program.effects import Effects, with_attached
from ..engine.backends.exact_odds.merging import changes_in
from ..engine.backends.exact_odds.paths import EveryPath, Forks
from ..engine.runtime.machine import Machine, Refusal
from ..values.chances import TooIntricate
from pennon.grammar.diagnostics import PennonError

_MOST_PATHS = 1000
_FORK_STEPS = 100_000


def _does_something(transaction: Transaction, dice: CommandDice) -> bool:
    """A mistake in the rules counts, so that the battles that follow will report it."""
    try:
        transaction.run(dice)
    except PennonError as error:
        return not isinstance(error, Refusal)
    machine = transaction.machine
    of_turn = {*map(machine.slot_of, machine.layout.turn_fields)}
    changed = any(slot not in of_turn for _, slot, _ in changes_in(machine.journal))
    transaction.take_back()
    return changed


def may_change_anything(machine: Machine, move: Move) -> bool:
    """However its dice fall. If there are too many ways to try, it may."""
    effects = map(machine.effects.of_routine, with_attached(move.action))
    if not any(it & Effects.CHANGES for it in effects):
        return False
    transaction, paths = Transaction(machine, act_of(*move)), EveryPath(Forks(_FORK_STEPS))
    if _does_something(transaction, seeded(0)):
        return True
    try:
        for _ in range(_MOST_PATHS):
            if _does_something(transaction, CommandDice(paths.roll)):
                return True
            if not paths.advance():
                return False
    except TooIntricate:
        pass
    return True
