"""Fights one position out again and again, as fast as the engine can."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...grammar import limits
from ...grammar.diagnostics import Code, Diagnostic, PennonError
from ..backends.python import new_machine, open_machine
from ..battle.auto import blame_tactic, require_parts
from ..battle.dice import CommandDice, from_random
from ..lowering.mode import Mode
from ..program.declarations import Routine
from ..program.types import TRUTH, Words, is_number
from ..runtime.fields import shown_fields
from ..runtime.machine import Decided, Outcome, Refusal
from ..values.dice import Random
from ..values.fault import Fault
from ..values.plain import text_of
from .position import Position

UNFINISHED = ""


def battle_seed(seed: int, number: int) -> int:
    """Each battle has dice of its own, so it is the same whichever process fights it."""
    return (seed << 40) + number


def battle_dice(seed: int, number: int) -> Random:
    return random.Random(battle_seed(seed, number)).random


@dataclass
class Tally:
    """Its size does not depend on the number of battles.

    By piece, `present` counts the battles that it was still in at the end. By piece and field,
    `totals` adds up numbers and `words` counts anything else.
    """

    outcomes: Counter[str] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    present: Counter[str] = field(default_factory=Counter)
    totals: dict[tuple[str, str], float] = field(default_factory=dict)
    words: dict[tuple[str, str], Counter[str]] = field(default_factory=dict)

    @property
    def battles(self) -> int:
        return self.outcomes.total()

    def add(self, other: Tally) -> None:
        self.outcomes.update(other.outcomes)
        self.rounds.update(other.rounds)
        self.present.update(other.present)
        for key, total in other.totals.items():
            self.totals[key] = self.totals.get(key, 0) + total
        for key, counts in other.words.items():
            self.words.setdefault(key, Counter()).update(counts)


class FailedBattle(PennonError):
    """One of many battles went wrong. `number` says which."""

    number = 0


class Arena:
    def __init__(self, position: Position) -> None:
        program = position.program
        require_parts(program, "tactic", "outcome")
        self.position, self.generator = position, random.Random(0)
        self.machine = machine = new_machine(program, Mode.SIMULATION)
        machine.use_random(self.generator.random)
        self.play_round = machine.play_round
        unrolled = self.generator.getstate()
        with machine.explaining_faults():
            machine.open(position.snapshot)
            self.at_outset = machine.outcome()
        self.reopens = self.generator.getstate() != unrolled
        self.cast = list(machine.pieces)
        self.columns = {
            kind: tuple(
                name
                for name in shown_fields(kind)
                if is_number(type_ := kind.fields[name].type)
                or type_ == TRUTH
                or isinstance(type_, Words)
            )
            for kind in program.piece.family
        }
        self.readers = {
            piece.kind: machine.reader(piece.kind, self.columns[piece.kind]) for piece in self.cast
        }
        self._endings()  # So that the caches are warm.
        self.restore = machine.checkpoint()

    def fight(self, seed: int, number: int) -> tuple[Outcome, int]:
        """How battle `number` ends, and after how many rounds."""
        machine = self.machine
        self.generator.seed(battle_seed(seed, number))
        if self.reopens:
            machine.open(self.position.snapshot)
            self.at_outset = machine.outcome()
            self.cast = [machine.by_key.get(piece.key, piece) for piece in self.cast]
        else:
            self.restore()
        if self.at_outset:
            return self.at_outset, 0
        rounds = 0
        try:
            while rounds < limits.ROUNDS:
                rounds += 1
                self.play_round()
        except Decided as decided:
            return decided.outcome, rounds
        return None, rounds

    def _endings(self) -> list[tuple[Any, ...] | None]:
        self.machine.refill()
        try:
            readers = self.readers
            return [readers[piece.kind](piece) if piece.order >= 0 else None for piece in self.cast]
        except (Fault, ZeroDivisionError):
            return [None] * len(self.cast)

    def run(self, seed: int, numbers: range, detailed: bool) -> Tally:
        results, endings = [], []
        for number in numbers:
            try:
                results.append(self.fight(seed, number))
            except (Fault, ZeroDivisionError, PennonError) as error:
                failure = FailedBattle(
                    *_Inquest(self.position, battle_dice(seed, number)).findings(error)
                )
                failure.number = number
                raise failure from None
            if detailed:
                endings.append(self._endings())
        tally = Tally(
            Counter(text_of(outcome) if outcome else UNFINISHED for outcome, _ in results),
            Counter(rounds for _, rounds in results),
        )
        for piece, rows in zip(self.cast, zip(*endings, strict=True), strict=False):
            present = [row for row in rows if row is not None]
            tally.present[piece.name] = len(present)
            for name, values in zip(
                self.columns[piece.kind], zip(*present, strict=True), strict=False
            ):
                if is_number(piece.kind.fields[name].type):
                    tally.totals[piece.name, name] = sum(
                        [v.numerator / v.denominator for v in values]
                    )
                else:
                    tally.words[piece.name, name] = Counter(
                        {text_of(v): n for v, n in Counter(values).items()}
                    )
        return tally


class _Inquest:
    """Fights a failed battle again at the table's pace, where a fault can be placed exactly."""

    def __init__(self, position: Position, dice: Random) -> None:
        self.position, self.dice = position, CommandDice(from_random(dice))
        self.action = ""

    def command(self, action: Routine, arguments: Sequence[Any]) -> None:
        machine, self.action = self.machine, action.name
        machine.begin()
        machine.perform(action, arguments)
        if outcome := machine.outcome():
            raise Decided(outcome)

    def findings(self, first: Exception) -> tuple[Diagnostic, ...]:
        try:
            self.machine = open_machine(self.position.program, self.position.snapshot, self.dice)
            with self.machine.explaining_faults():
                for _ in range(limits.ROUNDS):
                    for action, arguments in self.machine.tactic_round():
                        self.command(action, arguments)
        except Refusal as refusal:
            return blame_tactic(self.position.program, self.action, refusal).diagnostics
        except PennonError as error:
            return error.diagnostics
        except Decided:
            pass
        return (Diagnostic(Code.RULE_FAILED, str(first)),)
