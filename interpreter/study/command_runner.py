"""Runs one command again and again from one position, and reads off how it ends each time."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from ...grammar.command import command_source
from ...grammar.diagnostics import PennonError
from ..backends.python import new_machine
from ..battle.dice import CommandDice, Fallback, from_random
from ..battle.transaction import Transaction
from ..commands.formulas import formula
from ..commands.types import Play
from ..lowering.mode import Mode
from ..program.declarations import Routine
from ..program.effects import Effects
from ..runtime.fields import shown_fields
from ..runtime.machine import Machine, Refusal
from ..runtime.piece import Piece
from ..runtime.snapshot import Ref, ref_to
from ..values.dice import Roll, Throw
from ..values.fault import NotInBattle
from ..values.stream import stream
from .position import Position
from .subjects import FORMULA, OUTCOME, Missing, Reading, Subject, value_of

_MOST_STATES = 20_000
_MOST_WRITES_A_STATE = 200
# What the runner's own part costs, in the machine's steps of work.
_WORK_A_RUN = 100
_WORK_A_ROLL = 40
_WORK_A_WRITE = 10
_WORK_A_FIELD = 60

T = TypeVar("T")
Readings = dict[Subject, Reading]
ReadPlay = Callable[
    [Machine], Play | None
]  # The command, with the names of the pieces in a battle.


class Ending(NamedTuple):
    """`changes` holds whatever reads otherwise than it did `before`."""

    changes: tuple[tuple[Subject, Reading], ...]
    refused: bool


class CommandRunner:
    """With a `question` it reads that formula, and without one every field and the outcome.

    `endings` numbers each way that it has ended, and `work` adds up what all the runs have cost.
    If the opening rolls dice, each run plays that too. `before` is then from one such opening, and
    `unsettled` holds the subjects that others began differently.
    """

    def __init__(self, position: Position, read: ReadPlay, mode: Mode = Mode.ODDS) -> None:
        self._position, self._read = position, read
        self._machine = new_machine(position.program, mode)
        self._question: Routine | None = None
        self._by_state: dict[Hashable, int] | None = {}
        self.refusal: Refusal | None = None
        self.endings: dict[Ending, int] = {}
        self.unsettled: dict[Subject, None] = {}
        self.work = 0
        probe = CommandDice(from_random(stream(0)))
        self._open(probe)
        self._reopens = bool(probe.rolls)
        self.names_at_outset = {it.name for it in self._machine.everyone()}
        self.before = self._opening = self._fields()

    def _open(self, dice: CommandDice) -> None:
        machine = self._machine
        machine.dice = dice
        with machine.explaining_faults():
            machine.open(self._position.snapshot)
        self.work += machine.work_done + _WORK_A_FIELD * len(machine.pieces)
        listed = {Ref("piece", entry.name) for entry in self._position.snapshot.pieces}
        self._entered = listed | {ref_to(piece) for piece in machine.pieces}
        play = self._read(machine)
        self._transaction = Transaction(machine, play) if play else None

    def read_formula(self, text: str) -> Routine:
        """Among the pieces that are here."""
        return formula(self._machine, command_source(text).text)

    def read_formula_after(self, text: str, dice: Fallback) -> Routine | None:
        """Among the pieces that are here after a run. None if it means nothing among them."""

        def read(refused: bool) -> Routine | None:
            try:
                return self.read_formula(text)
            except PennonError:
                return None

        return self._run(dice, read)

    def ask(self, question: Routine) -> None:
        """Read this formula in place of the fields. Call it before any `run`."""
        self._question, self.before, self.unsettled = question, {}, {}
        if Effects.ROLLS in self._machine.effects.of_routine(question):
            self._by_state = None

    def run(self, dice: Fallback) -> int:
        """The number of the ending that these dice lead to."""
        return self._run(dice, self._number_of_ending)

    def _run(self, dice: Fallback, read: Callable[[bool], T]) -> T:
        rolls: list[Roll] = []

        def noted(throw: Throw, label: str, subject: str) -> Roll:
            rolls.append(roll := dice(throw, label, subject))
            return roll

        try:
            return self._play_and_read(noted, read)
        except PennonError as error:
            raise self._as_at_table(error, rolls) from None
        finally:
            self.work += _WORK_A_RUN + _WORK_A_ROLL * len(rolls)

    def _play_and_read(self, dice: Fallback, read: Callable[[bool], T]) -> T:
        machine = self._machine
        if self._reopens:
            self._reopen(dice)
        try:
            refused = not self._play(dice)
            self.work += machine.work_done + _WORK_A_WRITE * len(machine.journal)
            machine.dice = CommandDice(dice)
            return read(refused)
        finally:
            if self._transaction:
                self._transaction.take_back()

    def _reopen(self, dice: Fallback) -> None:
        self._open(CommandDice(dice))
        if not self._question:
            self._opening = self._fields()
            self.unsettled.update((subject, None) for subject, _ in self._changes(self._opening))

    def _play(self, dice: Fallback) -> bool:
        """False if the rules refuse it."""
        if not self._transaction:
            self._machine.begin()
            return True
        try:
            self._transaction.run(CommandDice(dice, list(self._transaction.play.calls)))
        except Refusal as refusal:
            self.refusal = refusal
            return False
        return True

    def _as_at_table(self, error: PennonError, rolls: list[Roll]) -> PennonError:
        """The table keeps more track of where it is, so the same rolls are played again there."""
        unplayed = iter(rolls)
        spare = from_random(stream(0))

        def again(throw: Throw, label: str, subject: str) -> Roll:
            return next(unplayed, None) or spare(throw, label, subject)

        table = CommandRunner(self._position, self._read, Mode.TABLE)
        table._question = self._question
        try:
            table._play_and_read(again, table._number_of_ending)
        except PennonError as placed:
            return placed
        return error

    def _number_of_ending(self, refused: bool) -> int:
        """Many paths end in the same state, which is read only once."""
        if self._reopens or self._by_state is None:
            return self._read_ending(refused)
        writes = {(piece, slot): new for piece, slot, _, new, _ in self._machine.journal}
        state = refused, frozenset(writes.items())
        if (number := self._by_state.get(state)) is None:
            number = self._read_ending(refused)
            if len(self._by_state) < _MOST_STATES and len(writes) < _MOST_WRITES_A_STATE:
                self._by_state[state] = number
        return number

    def _read_ending(self, refused: bool) -> int:
        if self._question:
            self._metered(self._machine.outcome)  # At the table, a command fails if this does.
            changes = [(FORMULA, self._answer(self._question))]
        else:
            changes = self._changes(self._fields())
        return self.endings.setdefault(Ending(tuple(changes), refused), len(self.endings))

    def _changes(self, now: Readings) -> list[tuple[Subject, Reading]]:
        lost = {it: self._missing(it.owner) for it in self.before | self._opening if it not in now}
        return [
            (subject, reading)
            for subject, reading in (now | lost).items()
            if self.before.get(subject, Missing.ABSENT) != reading
        ]

    def _missing(self, piece: Ref | None) -> Missing:
        return Missing.GONE if piece in self._entered else Missing.ABSENT

    def _fields(self) -> Readings:
        machine, readings = self._machine, Readings()
        for piece in machine.everyone():
            owner, kind = ref_to(piece), piece.kind
            for name in dict.fromkeys([*shown_fields(kind), *(it.name for it in kind.stored)]):
                readings[Subject(owner, name)] = self._field(piece, name)
        readings[OUTCOME] = self._metered(self._machine.outcome)
        return readings

    def _field(self, piece: Piece, name: str) -> Reading:
        """None if its formula fails, as the table shows it."""
        machine, field = self._machine, piece.kind.fields[name]
        self.work += _WORK_A_FIELD
        if not (field.derived and (routine := field.routine)):
            return value_of(machine.stored(piece, name))
        try:
            return self._metered(lambda: machine.look(routine, piece))
        except PennonError:
            return None

    def _answer(self, question: Routine) -> Reading:
        def evaluate() -> object:
            try:
                return self._machine.evaluate(question)
            except NotInBattle as missing:
                return self._missing(Ref("piece", missing.name))

        self.work += _WORK_A_FIELD
        return self._metered(evaluate)

    def _metered(self, look: Callable[[], object]) -> Reading:
        """It has a command's budget to itself, and what it uses is added to `work`."""
        self._machine.refill()
        try:
            with self._machine.explaining_faults():
                value = look()
        finally:
            self.work += self._machine.work_done
        return value if isinstance(value, Missing) else value_of(value)
