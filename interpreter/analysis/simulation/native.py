"""Fights batches in a game's WebAssembly module, and has Python fight the battles it cannot."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ...compiler.lowering.layout import layout_of
from ...compiler.program.declarations import Program, Routine
from ...engine.backends.wasm.codec import DoesNotFit
from ...engine.backends.wasm.instance import Instance, TallyRow, compiled
from ...engine.backends.wasm.module import GameModule
from ...engine.backends.wasm.opening import Opening
from ...engine.backends.wasm.runner import Module
from ...engine.backends.wasm.runtime.battles import ENTERED, STAYED
from ...engine.backends.wasm.runtime.values import LOW
from ...engine.runtime.fields import tallied_fields
from ...values.plain import text_of
from ..position import POSITIONS_KEPT, Position
from ..search.play_outs import Searchers
from ..subjects import SubjectValue, value_of
from .engine import (
    UNFINISHED,
    Batch,
    Engine,
    EngineName,
    Failure,
    Fought,
    PieceTally,
    Tally,
    battle_seed,
    in_units,
)
from .simulator import InProcess

_MOST_TRAPS = 16  # In a row. After that, the rest of a batch is not worth trying.
_SIMULATORS_KEPT = 4

# Some battles of a batch; or the numbers of some that are left to Python.
BatchPart = Fought | range


@dataclass(frozen=True, eq=False)
class Build:
    game: GameModule
    module: Module


def build_for(position: Position) -> Build:
    """Raises `DoesNotFit` if these rules cannot be compiled."""
    program = position.program
    made_up = not program.conditions and position.snapshot.has_conditions
    if build := _build(program, position.first is not None, position.formula, made_up):
        return build
    raise DoesNotFit


@lru_cache(POSITIONS_KEPT)
def _build(program: Program, actions: bool, formula: Routine | None, made_up: bool) -> Build | None:
    try:
        game = GameModule(layout_of(program), actions, formula, made_up)
        return Build(game, compiled(game))
    except (DoesNotFit, RecursionError):
        return None


class NativeSimulator:
    """It serves any position of its build, and one thread at a time."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.instance = Instance(build.game, build.module)
        self._position: Position | None = None
        self._stopped = False
        codec = self.instance.codec  # A cycle through `self` would keep the memory reserved.
        self._columns = cache(lambda kind: tallied_fields(codec.kind(kind)))

    def stop(self) -> None:
        """From any thread. What `run` then gives is of no use."""
        self._stopped = True
        self.instance.stop()

    def run(self, batch: Batch) -> list[BatchPart]:
        try:
            self._take_up(batch.position)
        except DoesNotFit:
            return [batch.numbers]
        parts: list[BatchPart] = []
        left, traps = batch.numbers, 0
        while left and traps < _MOST_TRAPS and not self._stopped:
            seeds = range(battle_seed(batch.seed, left.start), battle_seed(batch.seed, left.stop))
            count, trapped = self.instance.fight(seeds, batch.position.rounds, batch.with_pieces)
            if count:
                parts.append(self._fought(count, batch.position))
                left, traps = left[count:], 0
            if trapped:
                parts.append(left[:1])
                left, traps = left[1:], traps + 1
        return [*parts, left] if left else parts

    def _take_up(self, position: Position) -> None:
        if position is not self._position:
            self._position = None
            opening = Opening(self.build.game, self.instance.codec, position.snapshot)
            first = position.first
            action = first and (first.name, opening.attached(first.arguments))
            self.instance.start_from(opening.image, action, bool(position.snapshot.mid_round))
            self._position = position

    def _fought(self, count: int, position: Position) -> Fought:
        decode = self.instance.decode
        verdicts, rounds, results = self.instance.results(count)
        names = {bits: text_of(decode(bits) or UNFINISHED) for bits in set(verdicts)}
        outcomes = list(map(names.__getitem__, verdicts))
        values = Counter[SubjectValue]()
        for bits, battles in Counter(results if position.formula else ()).items():
            values[value_of(decode(bits))] += battles
        used = self.instance.actions_used()
        tally = Tally(
            Counter(outcomes),
            Counter(rounds),
            self._pieces(),
            values=values,
            actions=used,
            effort=self.instance.effort,
        )
        return Fought(outcomes, tally)

    def _pieces(self) -> dict[str, PieceTally]:
        rows: dict[int, list[TallyRow]] = defaultdict(list)
        for row in self.instance.tally():
            rows[row.name].append(row)
        return {str(self.instance.decode(name)): self._piece(its) for name, its in rows.items()}

    def _piece(self, rows: list[TallyRow]) -> PieceTally:
        tally, battles = PieceTally(), {ENTERED: 0, STAYED: 0}
        for row in rows:
            if row.column in battles:
                battles[row.column] = row.battles
                continue
            field = self._columns(row.column >> 32)[row.column & LOW]
            if row.denominator:
                total = in_units(row.numerators, row.denominator)
                tally.totals[field] = tally.totals.get(field, 0) + total
                tally.counted[field] += row.battles
            else:
                tally.words[field, text_of(self.instance.decode(row.value))] += row.battles
        return replace(tally, entered=battles[ENTERED], stayed=battles[STAYED])


class Simulators:
    """Keeps native simulators between batches, and has Python fight what they leave."""

    def __init__(self) -> None:
        self._python = InProcess()
        self._idle: list[NativeSimulator] = []

    def take(self, position: Position) -> NativeSimulator | None:
        """None if these rules are beyond the native engine."""
        try:
            build = build_for(position)
            for simulator in reversed(self._idle):
                if simulator.build is build:
                    self._idle.remove(simulator)
                    return simulator
            return NativeSimulator(build)
        except DoesNotFit:
            return None

    def give_back(self, simulator: NativeSimulator) -> None:
        if not simulator.instance.is_crowded:
            self._idle = [*self._idle, simulator][-_SIMULATORS_KEPT:]

    def complete(
        self, batch: Batch, parts: Sequence[BatchPart], python: Engine | None = None
    ) -> Fought | Failure:
        """`python` fights what is left, if this process is not to."""
        left = [replace(batch, numbers=it) for it in parts if isinstance(it, range)]
        refought, total = iter([*(python or self._python).fight(left)]), Fought([], Tally())
        for part in parts:
            if isinstance(result := next(refought) if isinstance(part, range) else part, Failure):
                return result
            total += result
        count = sum(len(it.numbers) for it in left)
        return Fought(total.outcomes, replace(total.tally, refought=count))


class Unthreaded:
    name = EngineName.NATIVE

    def __init__(self) -> None:
        self._simulators = Simulators()
        self.play_out = Searchers().run

    def fight(self, batches: Iterable[Batch]) -> Iterator[Fought | Failure]:
        for batch in batches:
            parts: list[BatchPart] = [batch.numbers]
            if simulator := self._simulators.take(batch.position):
                parts = simulator.run(batch)
                self._simulators.give_back(simulator)
            yield self._simulators.complete(batch, parts)
