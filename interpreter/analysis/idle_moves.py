"""Finds the moves that change nothing but whose turn it is, or that only undo others."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from ..battle.commands.plays import act_of
from ..battle.commands.types import EndPhase
from ..battle.session.dice import CommandDice, seeded
from ..battle.session.moves import Move
from ..battle.session.transaction import Transaction
from ..compiler.program import sequence as fields
from ..compiler.program.effects import Effects, with_attached
from ..engine.backends.exact_odds.merging import changes_in
from ..engine.backends.exact_odds.paths import EveryPath, Forks
from ..engine.runtime import turns
from ..engine.runtime.machine import Machine, Refusal
from ..engine.runtime.snapshot import Snapshot
from ..values.chances import TooIntricate
from pennon.grammar.diagnostics import PennonError

_MOST_PATHS = 1000
_FORK_STEPS = 100_000


@contextmanager
def _not_advancing(machine: Machine) -> Iterator[None]:
    """The bookkeeping that follows a move is none of its doing."""
    advances, machine.advances = machine.advances, False
    try:
        yield
    finally:
        machine.advances = advances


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


def _may_do_something(transaction: Transaction) -> bool:
    if _does_something(transaction, seeded(0)):
        return True
    paths = EveryPath(Forks(_FORK_STEPS))
    for _ in range(_MOST_PATHS):
        if _does_something(transaction, CommandDice(paths.roll)):
            return True
        if not paths.advance():
            return False
    return True


def _done_leads_on(machine: Machine) -> bool:
    """It may only come round to the same decision, if the game keeps its own account of phases."""
    before, transaction = turns.turn_of(machine), Transaction(machine, EndPhase())
    if _does_something(transaction, seeded(0)) or fields.ROUND in machine.layout.read_by_rules:
        return True
    with suppress(PennonError):
        transaction.run(seeded(0))
        after = turns.turn_of(machine)
        transaction.take_back()
        return not (before and after and before._replace(round=after.round) == after)
    return True


def may_change_anything(machine: Machine, move: Move | None) -> bool:
    """However its dice fall. If there are too many ways to try, it may. None is `done`."""
    if move is None:
        return _done_leads_on(machine)
    effects = map(machine.effects.of_routine, with_attached(move.action))
    if not any(it & Effects.CHANGES for it in effects):
        return False
    with suppress(TooIntricate), _not_advancing(machine):
        return _may_do_something(Transaction(machine, act_of(*move)))
    return True


class Footsteps:
    """Where a player has stood in this round, so that free moves cannot go round in a circle."""

    def __init__(self) -> None:
        self._round, self._positions = 0, list[Snapshot]()

    def note(self, machine: Machine) -> None:
        if (now := turns.round_in_hand(machine)) != self._round:
            self._round, self._positions = now, []
        self._positions.append(_without_turn(machine))

    def are_retraced_by(self, machine: Machine, move: Move | None) -> bool:
        """Whether it leads, with no dice, to where they stood before this decision."""
        if move is None or len(self._positions) < 2:
            return False
        transaction, dice = Transaction(machine, act_of(*move)), seeded(0)
        with suppress(PennonError), _not_advancing(machine):
            transaction.run(dice)
            after = _without_turn(machine)
            transaction.take_back()
            return not dice.rolls and after != self._positions[-1] and after in self._positions
        return False


def _without_turn(machine: Machine) -> Snapshot:
    whole, of_turn = machine.snapshot(), machine.layout.turn_fields
    values = {name: it for name, it in whole.battle.values.items() if name not in of_turn}
    return replace(whole, battle=replace(whole.battle, values=values))
