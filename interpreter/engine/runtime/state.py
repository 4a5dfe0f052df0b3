"""A battle's state, which the other modules of the runtime share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from ...compiler.lowering import boards, functions
from ...compiler.lowering.layout import (
    ARRIVALS,
    BATTLE,
    BUDGET,
    DEPARTED,
    FIRINGS,
    JOURNAL,
    LOG,
    TERRAIN,
    USED,
    VERDICT_WORK,
    Layout,
    Slot,
)
from ...compiler.lowering.mode import Mode
from ...compiler.lowering.operations import Cause
from ...compiler.program.declarations import Kind, Routine
from ...values.dice import Roll, Throw
from ...values.fault import Fault, NotInBattle
from ...values.numbers import Number
from ...values.questions import Answer, Question
from .backend import Linked, Memory
from .piece import Battlefield, Piece
from .places import Place
from .snapshot import Ref, ref_to
from .trace import Log, Site, note
from .work import Meter
from pennon.grammar import limits
from pennon.grammar.diagnostics import suggest
from pennon.grammar.editions import Edition
from pennon.grammar.text import fold

T = TypeVar("T")
Write = tuple[Piece, Slot, Any, Any, Cause]  # The piece, its slot, the old value and the new.

PIECES, SIDES = Slot("pieces"), Slot("sides")


class DiceSource(Protocol):
    def roll(self, throw: Throw, label: str, subject: str) -> Roll: ...

    def added_to_each(self, label: str, subject: str) -> int:
        """The one-off modifier that each die of such a roll will have."""
        return 0


class AnswerSource(Protocol):
    def answer(self, question: Question) -> Answer: ...


class _Defaults:
    def answer(self, question: Question) -> Answer:
        return Answer(question, question.default)


DEFAULT_ANSWERS: AnswerSource = _Defaults()


class State:
    """Outside a simulation every write goes in `journal`, so any stretch can be undone and redone.

    `journal`, `log`, `said` and `notes` are those of the command in hand.
    """

    code: Linked
    dice: DiceSource
    battle: Battlefield
    edition = Edition.CURRENT

    def __init__(self, layout: Layout, mode: Mode) -> None:
        self.layout, self.mode = layout, mode
        self.program, self.effects = layout.program, layout.effects
        self.pieces: tuple[Piece, ...] = ()
        self.sides: tuple[Piece, ...] = ()
        self.by_key: dict[str, Piece] = {}
        self.journal: list[Write] = []
        self.log: Log = []
        self.said: list[str] = []
        self.notes: list[str] = []
        self.answers = DEFAULT_ANSWERS
        self.forced = False
        # What was added to the latest roll; or that roll, if its listed faces were changed.
        self.one_off: Number | Roll = 0
        self.arrivals: list[Piece] = []
        self.departed: list[Cause] = []
        self.used: set[int] = set()
        self.queues = {watch: set[Piece | None]() for watch in layout.watches}
        self.memory: Memory = {watch.queue.name: queue for watch, queue in self.queues.items()}
        self.memory |= {JOURNAL.name: self.journal, LOG.name: self.log}
        self.memory |= {ARRIVALS.name: self.arrivals, DEPARTED.name: self.departed}
        self.memory[USED.name] = self.used
        self.meter = Meter(self.memory)
        self._bodies: dict[Routine, tuple[Callable[..., Any], int]] = {}
        self._fields = {slot: name for name, slot in layout.fields.items() if name != "name"}

    @contextmanager
    def as_in(self, edition: Edition) -> Iterator[None]:
        """For a while, commands mean what they did when a stored battle was played."""
        usual, self.edition = self.edition, edition
        try:
            yield
        finally:
            self.edition = usual

    # Pieces

    def everyone(self) -> tuple[Piece, ...]:
        return (self.battle, *self.sides, *self.pieces)

    def of_kind(self, kind: Kind) -> tuple[Piece, ...]:
        if kind.is_place and self.battle.board:
            return self.battle.board.places
        pieces: tuple[Piece, ...] = self.memory[self.layout.rosters[kind].name]
        return pieces

    def find(self, ref: Ref) -> Piece:
        if ref.group == "battle":
            return self.battle
        if ref.group == "place":
            if not self.battle.board:
                raise Fault(f"these rules have no board, and so no place `{ref.name}`")
            return self.battle.board.named(ref.name)
        if ref.group == "side":
            if side := self.side_named(ref.name):
                return side
            names = [side.name for side in self.sides]
            raise Fault(f"there is no side `{ref.name}`", suggest(ref.name, names))
        if piece := self.by_key.get(fold(ref.name)):
            return piece
        raise NotInBattle(ref.name)

    def side_named(self, name: str) -> Piece | None:
        key = fold(name)
        return next((side for side in self.sides if side.key == key), None)

    def line_up(self, pieces: tuple[Piece, ...]) -> None:
        self.put(self.battle, PIECES, pieces)
        self._index()

    def _index(self) -> None:
        for piece in (*self.pieces, *self.sides):
            piece.order = -1
        self.pieces, self.sides = self.battle.pieces, self.battle.sides
        members: dict[Kind, list[Piece]] = {kind: [] for kind in self.layout.rosters}
        lineages = {kind: [members[it] for it in kind.lineage] for kind in members}
        for order, piece in enumerate(self.everyone()):
            piece.order = order
            for kin in lineages[piece.kind]:
                kin.append(piece)
        for kind, roster in self.layout.rosters.items():
            self.memory[roster.name] = tuple(members[kind])
        self.by_key = {piece.key: piece for piece in self.pieces}
        self.memory[BUDGET.name] = limits.WORK + limits.WORK_A_PIECE * len(self.pieces)
        self.memory[FIRINGS.name] = limits.FIRINGS + limits.FIRINGS_A_PIECE * len(self.pieces)

    def start_with(self, battle: Battlefield) -> None:
        """Leave the last battle, if there was one, for this."""
        self.battle = self.memory[BATTLE.name] = battle
        self._index()
        self.at_rest()

    # Fields

    def stored(self, piece: Piece, name: str) -> Any:
        if isinstance(piece, Place) and name in piece.kind.fields:
            reader = functions.Helper(boards.give_field, (piece.kind.fields[name],))
            return self.code.function(reader)(piece)
        return getattr(piece, self.layout.fields[name])

    def slot_of(self, field: str) -> Slot | None:
        """What the journal calls a stored field."""
        return self.layout.fields.get(field)

    def writes_to(self, writes: Iterable[Write], owner: Ref, name: str) -> Iterator[Write]:
        """Those that may have changed one field, each with that field's old value and new."""
        for piece, slot, old, new, cause in writes:
            if owner.group == "place" and slot == TERRAIN:
                place = self.find(owner)
                assert isinstance(place, Place)
                stored = [it.name for it in place.kind.stored]
                rows = (
                    dict(zip(stored, it[place.page][place.line], strict=True)) for it in (old, new)
                )
                was, now = (row.get(name) for row in rows)
                yield place, slot, was, now, cause
            elif slot == self.slot_of(name) and ref_to(piece) == owner:
                yield piece, slot, old, new, cause

    def field_in(self, slot: Slot) -> str | None:
        """None for a slot that no rule can read, such as a trigger's memory.

        A piece's conditions count as a field, called `effects.CONDITIONS`.
        """
        return self._fields.get(slot)

    def store(self, piece: Piece, name: str, value: object, cause: Cause) -> None:
        if isinstance(piece, Place):
            writer = functions.Helper(boards.write, (piece.kind.fields[name],))
            self.code.function(writer)(piece, value, cause)
        else:
            self.code.function(functions.Setter(name))(piece, value, cause)

    def put(self, piece: Piece, slot: Slot, value: object) -> None:
        """Write something that no rule can read."""
        if self.mode is not Mode.SIMULATION:
            self.journal.append((piece, slot, getattr(piece, slot), value, None))
        setattr(piece, slot, value)

    # Undo

    def take_back(self, writes: Sequence[Write]) -> None:
        for piece, slot, old, _, _ in reversed(writes):
            setattr(piece, slot, old)
        self.at_rest(self._bear_on_outcome(writes))

    def do_again(self, writes: Sequence[Write]) -> None:
        for piece, slot, _, new, _ in writes:
            setattr(piece, slot, new)
        self.at_rest(self._bear_on_outcome(writes))

    def _bear_on_outcome(self, writes: Sequence[Write]) -> bool:
        reads = self.layout.outcome_reads
        return any(
            self._fields.get(slot) in reads or slot in (PIECES, SIDES, TERRAIN)
            for _, slot, *_ in writes
        )

    def at_rest(self, outcome_may_differ: bool = True) -> None:
        """The state is one that triggers had settled in before, so nothing is due."""
        for queue in self.queues.values():
            queue.clear()
        self.departed.clear()
        self.battle.standing = None
        if outcome_may_differ:
            setattr(self.battle, VERDICT_WORK, None)
        if self.battle.pieces is not self.pieces or self.battle.sides is not self.sides:
            self._index()

    # Running a rule

    def run(self, helper: Callable[..., None], *arguments: object) -> Any:
        """One of the helpers of `lowering`."""
        return self.code.function(functions.Helper(helper))(*arguments)

    def evaluate(self, routine: Routine, *arguments: object) -> Any:
        if routine not in self._bodies:
            cost = self.layout.costs.of_routine(routine)
            self._bodies[routine] = self.code.function(functions.Body(routine)), cost
        run, cost = self._bodies[routine]
        self.meter.spend(cost)
        return run(*arguments)

    def look(self, routine: Routine, *arguments: object) -> Any:
        """Work something out, and leave no trace of it."""
        start = len(self.log)
        try:
            return self.evaluate(routine, *arguments)
        finally:
            del self.log[start:]

    def holds_for(self, condition: Routine, piece: Piece) -> bool:
        """A trigger's condition, which takes no piece if it watches the battle."""
        return bool(self.look(condition, piece) if condition.parameters else self.look(condition))

    def note(self, site: Site, mark: int, value: T) -> T:
        """Add to the trace, if there is one. `mark` is its length when this began."""
        return note(self.log, site, mark, value) if self.mode is Mode.TABLE else value
