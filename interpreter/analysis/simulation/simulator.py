"""The Python engine: it fights one position out again and again, as fast as it can."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import cast

from ...compiler.lowering.mode import Mode
from ...compiler.program.declarations import Kind, Routine
from ...compiler.program.types import is_number
from ...engine.backends.python import new_machine
from ...engine.backends.wasm.codec import DoesNotFit
from ...engine.runtime.fields import tallied_fields
from ...engine.runtime.machine import Decided, Outcome
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import PieceState
from ...values.fault import Fault, NotInBattle
from ...values.numbers import Number
from ...values.plain import text_of
from ..position import POSITIONS_KEPT, Position
from ..search.samples import PlayOuts, Sample
from ..subjects import Missing, SubjectValue, value_of
from .engine import (
    UNFINISHED,
    Batch,
    EngineName,
    Failure,
    Fought,
    PieceTally,
    Tally,
    battle_seed,
    in_units,
)
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.text import fold

_RULE_FAILURES = (Fault, ZeroDivisionError, PennonError)
_FAILED = object()  # In a row, in place of a field whose formula failed.

ShownValues = tuple[object, ...]


class InProcess:
    """The engine that starts no process and no thread."""

    name = EngineName.PYTHON

    def __init__(self) -> None:
        self._simulator = lru_cache(POSITIONS_KEPT)(simulator_for)

    def fight(self, batches: Iterable[Batch]) -> Iterator[Fought | Failure]:
        for batch in batches:
            yield self._simulator(batch.position).run(batch.seed, batch.numbers, batch.with_pieces)

    def play_out(self, jobs: Sequence[PlayOuts]) -> list[Sample]:
        raise DoesNotFit


def simulator_for(position: Position) -> Simulator:
    if not position.searching:
        return Simulator(position)
    from ..search.battles import SearchingSimulator  # Slow to import.

    return SearchingSimulator(position)


class Simulator:
    def __init__(self, position: Position, mode: Mode = Mode.SIMULATION) -> None:
        self.position = position
        self.machine = new_machine(position.program, mode)
        self._generator = random.Random(0)
        self.machine.use_random(self._generator.random)
        self._reader = cache(self._reader_for)
        self._outcome_at_outset: Outcome = None
        self._names_at_outset: dict[str, None] = {}

    @cached_property
    def _restart(self) -> Callable[[], None]:
        """An opening that rolls no dice is played once, and come back to."""
        unrolled = self._generator.getstate()
        try:
            self.open()
        except _RULE_FAILURES:
            return self.open  # The battles that it fails in will say so.
        if self._generator.getstate() != unrolled:
            return self.open
        for piece in self.machine.pieces:
            self._row(piece)  # So that the caches are warm.
        return self.machine.checkpoint()

    def open(self) -> None:
        snapshot = self.position.snapshot
        self.machine.arrivals.clear()
        self.machine.open(snapshot)
        self._outcome_at_outset = self.machine.outcome()
        entered: list[Piece | PieceState] = [*self.machine.pieces, *snapshot.pieces]
        entered += self.machine.arrivals
        self._names_at_outset = dict.fromkeys(it.name for it in entered)

    def fight(self, seed: int, number: int) -> tuple[Outcome, int]:
        """How battle `number` ends, and after how many rounds."""
        restart = self._restart
        self._generator.seed(battle_seed(seed, number))
        restart()
        self.machine.arrivals.clear()
        if self._outcome_at_outset:
            return self._outcome_at_outset, 0
        machine, play_round = self.machine, self.machine.play_round
        rounds, most_rounds = 0, self.position.rounds
        try:
            if first := self.position.first:
                action = machine.program.actions[first.name]
                machine.play_command(action, machine.attach(first.arguments))
            if machine.program.plays_by_sequence:
                rounds = machine.play_out(most_rounds)
                return machine.outcome(), rounds
            while rounds < most_rounds:
                rounds += 1
                play_round(rounds == 1 and self.position.snapshot.mid_round)
        except Decided as decided:
            return decided.outcome, rounds
        return None, rounds

    def run(self, seed: int, numbers: range, with_pieces: bool) -> Fought | Failure:
        outcomes: list[str] = []
        lengths: list[int] = []
        entered: list[str] = []
        rows: dict[tuple[str, Kind], list[ShownValues]] = defaultdict(list)
        values, formula = Counter[SubjectValue](), self.position.formula
        for number in numbers:
            try:
                outcome, rounds = self.fight(seed, number)
                if formula:
                    values[self._value(formula)] += 1
            except _RULE_FAILURES as error:
                return Failure(number, str(error))
            outcomes.append(text_of(outcome) if outcome else UNFINISHED)
            lengths.append(rounds)
            if with_pieces:
                entered += self._names_entered()
                for piece in self.machine.pieces:
                    rows[piece.name, piece.kind].append(self._row(piece))
        pieces = {name: PieceTally(entered=count) for name, count in Counter(entered).items()}
        for (name, kind), its_rows in rows.items():
            pieces[name] += _summed(kind, its_rows)
        numbered = self.machine.layout.action_numbers.items()
        used = frozenset(name for name, number in numbered if number in self.machine.used)
        tally = Tally(Counter(outcomes), Counter(lengths), pieces, values=values, actions=used)
        return Fought(outcomes, tally)

    def _value(self, formula: Routine) -> SubjectValue:
        self.machine.refill()
        try:
            return value_of(self.machine.evaluate(formula))
        except NotInBattle as missing:
            entered = fold(missing.name) in map(fold, self._names_entered())
            return Missing.GONE if entered else Missing.ABSENT

    def _names_entered(self) -> Iterable[str]:
        arrivals = self.machine.arrivals
        if not arrivals:
            return self._names_at_outset
        return self._names_at_outset | dict.fromkeys(piece.name for piece in arrivals)

    def _reader_for(self, kind: Kind) -> Callable[[Piece], ShownValues]:
        return self.machine.reader(kind, tallied_fields(kind))

    def _row(self, piece: Piece) -> ShownValues:
        self.machine.refill()
        try:
            return self._reader(piece.kind)(piece)
        except _RULE_FAILURES:
            return tuple(self._cell(piece, name) for name in tallied_fields(piece.kind))

    def _cell(self, piece: Piece, name: str) -> object:
        try:
            return self.machine.read(piece, name)
        except _RULE_FAILURES:
            return _FAILED


def _summed(kind: Kind, rows: Sequence[ShownValues]) -> PieceTally:
    tally = PieceTally(stayed=len(rows))
    for name, cells in zip(tallied_fields(kind), zip(*rows, strict=True), strict=True):
        values = [cell for cell in cells if cell is not _FAILED]
        tally.failed[name] = len(cells) - len(values)
        if not is_number(kind.fields[name].type):
            tally.words.update({(name, text_of(it)): n for it, n in Counter(values).items()})
        elif numbers := cast(list[Number], values):
            tally.totals[name] = _total(numbers)
            tally.counted[name] = len(numbers)
    return tally


def _total(numbers: list[Number]) -> int:
    return sum(in_units(n * it.numerator, it.denominator) for it, n in Counter(numbers).items())
