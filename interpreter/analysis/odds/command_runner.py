"""Runs commands again and again from one position, and reads off how they end each time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from ...battle.commands.formulas import formula
from ...battle.commands.registry import command_text
from ...battle.commands.types import Act
from ...battle.session.dice import CommandDice, Fallback, from_random
from ...battle.session.transaction import Transaction
from ...compiler.lowering.mode import Mode
from ...compiler.program.declarations import Routine
from ...compiler.program.effects import Effects
from ...compiler.program.sequence import STAGE
from ...compiler.program.tree import NamedPiece
from ...compiler.program.walking import walk
from ...engine.backends.exact_odds.merging import Merger, changes_in
from ...engine.backends.exact_odds.paths import EveryPath
from ...engine.backends.python import new_machine
from ...engine.runtime.machine import Refusal
from ...engine.runtime.snapshot import Ref, ref_to
from ...engine.runtime.state import Write
from ...engine.runtime.terrain import changed_places
from ...values.dice import Roll, Throw
from ...values.fault import NotInBattle
from ...values.stream import stream
from ..position import Position
from ..subjects import FORMULA, OUTCOME, Missing, Subject, SubjectValue, value_of
from .command_sequence import CommandSequence
from .follow_up import can_be_left_out
from .readings import WORK_A_FIELD, Reader, Readings
from pennon.grammar.command import command_source
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import fold

_MOST_STATES = 20_000
_MOST_WRITES_A_STATE = 200
# What the runner's own part costs, in the machine's steps of work.
_WORK_A_RUN = 100
_WORK_A_ROLL = 40
_WORK_A_WRITE = 10
_WORK_A_STAGE = 1_500  # Of a sequence, whose phases have budgets of their own.
_WORK_AN_ITEM, _SHORT_LIST = 1_000, 8  # To load a deck, say.
_WORK_A_READING = 2_000  # Of a command that is read anew for each run.

T = TypeVar("T")


class MeansNewcomer(Exception):
    """The formula was taken to name a piece by its start, but gives a newcomer's whole name."""

    def __init__(self, question: Routine) -> None:
        self.question = question


def names_in(question: Routine) -> set[str]:
    return {node.name for node in walk(*question.body) if isinstance(node, NamedPiece)}


class Untaken(NamedTuple):
    """What was typed with a command, and that no run wanted.

    A modifier or a labelled value is a mistake, and has the word of its `clause`.
    """

    text: str
    clause: str = ""


class Ending(NamedTuple):
    """`changes` holds whatever reads otherwise than it did `before`."""

    changes: tuple[tuple[Subject, SubjectValue], ...]
    refused: bool


class CommandRunner:
    """With a `question` it reads that formula, and without one every field and the outcome.

    It plays on the `merger`'s machine or, given none, on one that keeps a trace.
    `endings` numbers each way that it has ended, and `work` adds up what all the runs have cost.
    If the opening rolls dice, each run plays that too. `before` is then from one such opening, and
    `unsettled` holds the subjects that others began differently.
    """

    def __init__(
        self, position: Position, commands: CommandSequence, merger: Merger | None = None
    ) -> None:
        self.position, self.commands, self._merger = position, commands, merger
        self._machine = merger.machine if merger else new_machine(position.program, Mode.TABLE)
        self._written: list[Write] = []
        self._opening_rolls: list[tuple[Throw, Roll]] = []
        self.text = ""
        self._casts: set[frozenset[str]] = set()  # The newcomers that the formula was read among.
        self.question: Routine | None = None
        self._by_state: dict[Hashable, int] | None = {}
        self.refusal: Refusal | None = None
        self.endings: dict[Ending, int] = {}
        self.unsettled: dict[Subject, None] = {}
        self.untaken: dict[str, Counter[Untaken]] = {}  # By command: each run may read it anew.
        self.notes: dict[str, None] = {}
        self._work, self._reader = 0, Reader(self._machine)
        given = (it for entry in position.snapshot.entries for it in entry.values.values())
        lengths = (len(it) for it in given if type(it) is tuple)
        self._work_of_lists = _WORK_AN_ITEM * sum(it for it in lengths if it > _SHORT_LIST)
        probe = CommandDice(from_random(stream(0)))
        self._open(probe)
        self._reopens = bool(probe.rolls)
        self._leave_out_follow_up()
        self.names_at_outset = {it.name for it in self._machine.everyone()}
        self.before = self._opening = self._fields(kept=True)
        self._terrain = self._machine.battle.terrain
        self._kept_among = [*self._machine.pieces], self._terrain
        self.places_before: Readings = {}  # Of those fields of places that some run has changed.

    @property
    def work(self) -> int:
        return self._work + self._reader.work + self._machine.meter.refilled

    def _open(self, dice: CommandDice) -> None:
        machine = self._machine
        machine.dice = dice
        with machine.explaining_faults():
            machine.open(self.position.snapshot)
        self._work += machine.work_done + WORK_A_FIELD * len(machine.pieces) + self._work_of_lists
        listed = {Ref("piece", entry.name) for entry in self.position.snapshot.pieces}
        self._entered = listed | {ref_to(piece) for piece in machine.pieces}
        self._fixed = list(self.commands.read(machine)) if self.commands.fixed else []

    def _leave_out_follow_up(self) -> None:
        match [it.play for it in self._fixed]:
            case [Act(action=name, repeated=None)]:
                action = self.position.program.actions[name]
                self._machine.advances = not can_be_left_out(self.position, action, self.question)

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

    def ask(self, question: Routine, text: str) -> None:
        """Read this formula in place of the fields. Call it before any `run`."""
        self.question, self.text, self.before, self.unsettled = question, text, {}, {}
        self._leave_out_follow_up()
        if Effects.ROLLS in self._machine.effects.of_routine(question):
            self._by_state = None

    def run(self, dice: Fallback) -> int:
        """The number of the ending that these dice lead to."""
        return self._run(dice, self._number_of_ending)

    def run_merging(self, path: EveryPath) -> int:
        """The same, where the path also chooses among the merged endings of each command."""
        return self._run(path.roll, self._number_of_ending, path)

    def _run(self, dice: Fallback, read: Callable[[bool], T], path: EveryPath | None = None) -> T:
        rolls: list[Roll] = []

        def noted(throw: Throw, label: str, subject: str) -> Roll:
            rolls.append(roll := dice(throw, label, subject))
            return roll

        try:
            return self._play_and_read(noted, read, path)
        except PennonError as error:
            raise error if path else self._as_at_table(error, rolls) from None
        finally:
            self._work += _WORK_A_RUN + _WORK_A_ROLL * len(rolls)

    def _play_and_read(
        self, dice: Fallback, read: Callable[[bool], T], path: EveryPath | None = None
    ) -> T:
        machine = self._machine
        if self._reopens:
            self._reopen(dice, may_keep=path is not None)
        try:
            played = [self._play(it, dice, path) for it in self._transactions(dice)]
            machine.dice = CommandDice(dice)
            self._merge_along(path)
            return read(not all(played))
        finally:
            self._merge_along(None)
            machine.take_back(self._written)
            self._written.clear()

    def _merge_along(self, path: EveryPath | None, dice: CommandDice | None = None) -> None:
        self._machine.begin()
        if merger := self._merger:
            one_offs = dice.one_offs if dice else ()
            merger.path = path
            merger.earlier = path and (self._machine.battle, changes_in(self._written), one_offs)
            merger.modified = (lambda it: dice.drawing_from(it.roll)) if dice and one_offs else None

    def _reopen(self, dice: Fallback, may_keep: bool) -> None:
        """It `may_keep` the last opening, if the dice fall as they did for that."""
        drawn: list[Roll] = []
        for throw, old in self._opening_rolls if may_keep else ():
            drawn.append(dice(throw, old.label, old.subject))
            if drawn[-1].value != old.value:
                break
        if drawn and drawn == [roll for _, roll in self._opening_rolls]:
            return

        def noted(throw: Throw, label: str, subject: str) -> Roll:
            roll = drawn.pop(0) if drawn else dice(throw, label, subject)
            self._opening_rolls.append((throw, roll))
            return roll

        self._opening_rolls = []
        self._open(CommandDice(noted))
        if not self.question:
            self._opening = self._fields()
            self.unsettled.update((subject, None) for subject, _ in self._changes(self._opening))

    def _transactions(self, dice: Fallback) -> Iterator[Transaction]:
        if self.commands.fixed:
            yield from self._fixed
            return
        self._machine.dice = CommandDice(dice)
        for transaction in self.commands.read(self._machine):
            self._work += _WORK_A_READING
            yield transaction
            self._machine.dice = CommandDice(dice)

    def _play(self, transaction: Transaction, dice: Fallback, path: EveryPath | None) -> bool:
        """False if the rules refuse it."""
        machine, play = self._machine, transaction.play
        # Paths that have used up different calls or answers are not in the same state.
        given = CommandDice(dice, play.calls)
        given.one_offs = play.one_offs
        self._merge_along(None if play.calls or play.answers else path, given)
        try:
            transaction.run(given)
        except Refusal as refusal:
            self.refusal = refusal
            return False
        finally:
            self._work += machine.work_done + _WORK_A_WRITE * len(machine.journal)
            stage = machine.layout.fields[STAGE] if machine.program.plays_by_sequence else None
            self._work += _WORK_A_STAGE * sum(it[1] == stage for it in machine.journal)
        self._written += machine.journal
        self.notes.update(dict.fromkeys(machine.notes))
        if play.calls or play.one_offs or play.answers:
            left = Counter(Untaken(str(it), "rolled" if it.label else "") for it in given.unused)
            left.update(Untaken(str(it), "with") for it in given.unused_one_offs)
            left.update(map(Untaken, transaction.answers.unused))
            text = command_text(play, machine.program)
            self.untaken[text] = self.untaken.get(text, left) & left
        return True

    def _as_at_table(self, error: PennonError, rolls: list[Roll]) -> PennonError:
        """The table keeps more track of where it is, so the same rolls are played again there."""
        unplayed = iter(rolls)
        spare = from_random(stream(0))

        def again(throw: Throw, label: str, subject: str) -> Roll:
            return next(unplayed, None) or spare(throw, label, subject)

        table = CommandRunner(self.position, self.commands)
        table.question = self.question
        try:
            table._play_and_read(again, table._number_of_ending)
        except PennonError as placed:
            return placed
        return error

    def _number_of_ending(self, refused: bool) -> int:
        """Many paths end in the same state, which is read only once."""
        if self._reopens or self._by_state is None:
            return self._read_ending(refused)
        writes = {(piece, slot): new for piece, slot, _, new, _ in self._written}
        state = refused, frozenset(writes.items())
        if (number := self._by_state.get(state)) is None:
            number = self._read_ending(refused)
            if len(self._by_state) < _MOST_STATES and len(writes) < _MOST_WRITES_A_STATE:
                self._by_state[state] = number
        return number

    def _read_ending(self, refused: bool) -> int:
        if self.question:
            # At the table, a command fails if this does.
            self._reader.metered(self._machine.outcome)
            self._mind_newcomers()
            changes = [(FORMULA, self._answer(self.question))]
        else:
            changes = [*self._changes_to_fields(), *self._changes_to_places()]
        return self.endings.setdefault(Ending(tuple(changes), refused), len(self.endings))

    def _mind_newcomers(self) -> None:
        names = (it.name for it in self._machine.pieces if it.name not in self.names_at_outset)
        cast = frozenset(name for name in names if fold(name) in fold(self.text))
        if cast and cast not in self._casts and self.question:
            self._casts.add(cast)
            with suppress(PennonError):
                again = self.read_formula(self.text)
                if (names_in(again) - names_in(self.question)) & cast:
                    raise MeansNewcomer(again)

    def _changes(self, now: Readings) -> list[tuple[Subject, SubjectValue]]:
        lost = {it: self._missing(it.owner) for it in self.before | self._opening if it not in now}
        return [
            (subject, reading)
            for subject, reading in (now | lost).items()
            if self.before.get(subject, Missing.ABSENT) != reading
        ]

    def _changes_to_places(self) -> Iterator[tuple[Subject, SubjectValue]]:
        kind = self.position.program.place
        for place, fields in changed_places(self._machine, kind, self._terrain) if kind else ():
            for name, (old, new) in fields.items():
                if value_of(old) != value_of(new):
                    self.places_before[subject := Subject(ref_to(place), name)] = value_of(old)
                    yield subject, value_of(new)

    def _missing(self, piece: Ref | None) -> Missing:
        return Missing.GONE if piece in self._entered else Missing.ABSENT

    def _fields(self, kept: bool = False) -> Readings:
        readings = self._reader.every_field(kept)
        return readings | {OUTCOME: self._reader.metered(self._machine.outcome)}

    def _changes_to_fields(self) -> list[tuple[Subject, SubjectValue]]:
        machine = self._machine
        if self._reopens or ([*machine.pieces], machine.battle.terrain) != self._kept_among:
            return self._changes(self._fields())
        now = self._reader.fields_reached(self._written)
        now[OUTCOME] = self._reader.metered(machine.outcome)
        return [(subject, it) for subject, it in now.items() if self.before[subject] != it]

    def _answer(self, question: Routine) -> SubjectValue:
        def evaluate() -> object:
            try:
                return self._machine.evaluate(question)
            except NotInBattle as missing:
                return self._missing(Ref("piece", missing.name))

        self._work += WORK_A_FIELD
        return self._reader.metered(evaluate)
