"""One battle under one set of rules. It prints nothing, opens nothing, and is handed its dice."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NoReturn, assert_never

from ...grammar.diagnostics import Code, Diagnostic, PennonError
from ...grammar.nodes import Moment
from ..lowering import functions
from ..lowering.costs import COMMAND_SHARE
from ..lowering.functions import Manner
from ..lowering.layout import ARMED, FIRINGS, HOLDING, KIND, ORDER, RANDOM, SPENT
from ..lowering.mode import Mode
from ..lowering.operations import Descriptor
from ..lowering.primitives import Service
from ..program import tree
from ..program.declarations import Kind, Routine, Trigger
from ..program.types import PieceOf
from ..values.dice import Called, Random, Throw
from ..values.fault import Fault
from ..values.plain import joined_text
from . import departures, rolling, trace
from .arrivals import Arrivals
from .backend import Backend
from .faults import placed_fault, placed_refusal
from .piece import Piece
from .requirements import Constraints, Refusal, Warnings, refuse_piece
from .snapshot import Entry, Ref, Snapshot, detached
from .state import DiceSource, State
from .work import fail_overworked

__all__ = ["Decided", "DiceSource", "Machine", "Outcome", "Refusal"]

Outcome = Piece | str | None
Pauses = Iterator[tuple[Descriptor, list[Any]]]


class Decided(Exception):
    """Stops a tactic in mid-round, because the battle has an outcome."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Machine(State):
    """A command is `begin`, then `perform` or some changes and `settle`, and then `outcome`."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend.layout, backend.mode)
        self._arrivals, self._constraints = Arrivals(self), Constraints(self)
        self._warnings = Warnings(self)
        self._command_work = 0
        self.code = backend.link(self.memory, {it: self._service(it) for it in Service})

    # Opening

    def open(self, snapshot: Snapshot) -> None:
        try:
            self._arrivals.load(snapshot)
            self._settle_triggers()
            if not snapshot.opened:
                self.fire_at(Moment.START)
                self._warnings.arrived(self.everyone() if self.mode is Mode.TABLE else ())
                self.settle()
        except Refusal as refusal:
            listed = next((it.span for it in snapshot.entries if it.name == refusal.piece), None)
            if listed is None:
                raise
            hint = "it is listed here"
            failures = (replace(it, other=listed, other_hint=hint) for it in refusal.diagnostics)
            raise PennonError(*failures) from None

    def fire_at(self, moment: Moment) -> None:
        for trigger in self.program.triggers:
            for piece in self.of_kind(trigger.kind) if trigger.moment == moment else ():
                subject, mark = (piece,) if trigger.routine.parameters else (), len(self.log)
                self.evaluate(trigger.routine, *subject)
                self.note(trigger.routine, mark, subject)

    def snapshot(self) -> Snapshot:
        sides, pieces = tuple(map(self._entry, self.sides)), tuple(map(self._entry, self.pieces))
        return Snapshot(self._entry(self.battle), sides, pieces, opened=True)

    def _entry(self, piece: Piece) -> Entry:
        values = {it.name: detached(self.stored(piece, it.name)) for it in piece.kind.stored}
        memories = self.layout.memories
        memory = {
            trigger.name: getattr(piece, memories[trigger.name])
            for trigger in self.program.triggers
            if trigger.name in memories and piece.kind.is_a(trigger.kind)
        }
        origin = piece.origin.name if piece.origin else None
        return Entry(piece.name, piece.kind.name, values, memory, origin)

    # Commands

    def begin(self) -> None:
        """Start a command, with a full budget and an empty record."""
        self.meter.start_command()
        self.forced = False
        self._warnings.clear()
        for record in (self.journal, self.log, self.said, self.notes, self.arrivals):
            record.clear()

    def perform(self, action: Routine, arguments: Sequence[object]) -> None:
        """An outermost action, and all that it sets off."""
        self.code.function(functions.Perform(action))(*arguments)
        self._give_warnings()
        self._command_work = self.meter.done

    def write(self, piece: Piece, name: str, value: object) -> None:
        """Change a stored field by hand."""
        if self.mode is Mode.TABLE:
            self._warnings.about_to_set(piece, name)
        self.store(piece, name, value, None)

    def create(
        self, what: tuple[Kind, Sequence[str]], values: Sequence[object], name: str, last: bool
    ) -> Piece:
        return self._arrivals.create(*what, values, name, last)

    def discard(self, piece: Piece) -> None:
        departures.discard(self, piece)

    def roll_for_command(self, throw: Throw, label: str) -> Called:
        """Dice that were typed in place of a number, and so belong to no rule."""
        return rolling.roll_for_command(self, throw, label)

    def settle(self) -> None:
        self._settle_triggers()
        self._give_warnings()

    def _settle_triggers(self) -> None:
        self.forced = False
        self.code.function(functions.Settle())()

    def _give_warnings(self) -> None:
        if self.mode is Mode.TABLE:
            self._warnings.arrived(self.arrivals)
            self.arrivals.clear()
            self._warnings.give()

    def settle_quietly(self) -> None:
        """Let the triggers catch up with the state without firing."""
        for watch in self.layout.triggers:
            assert watch.trigger
            slot, queue = self.layout.memories[watch.trigger.name], self.queues[watch]
            waiting = sorted(filter(None, queue), key=attrgetter("order"))
            for piece in self.of_kind(watch.kind) if None in queue else waiting:
                if getattr(piece, slot) != SPENT and piece.order >= 0:
                    self.put(
                        piece, slot, HOLDING if self.holds_for(watch.routine, piece) else ARMED
                    )
            queue.clear()
        self.settle()

    def outcome(self) -> Outcome:
        mark = len(self.log)
        try:
            outcome: Outcome = self.code.function(functions.Judge())()
        finally:
            del self.log[mark:]
        self._command_work = self.meter.done
        return outcome

    @property
    def work_done(self) -> int:
        """Since `begin`."""
        return self.meter.done

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """Turn whatever goes wrong in the rules into an error that says where."""
        try:
            yield
        except Fault as fault:
            raise placed_fault(fault.title, fault.hint, self.code.trail(fault)) from None
        except ZeroDivisionError as error:
            raise placed_fault("this divides by zero", "", self.code.trail(error)) from None
        except Refusal as refusal:
            raise placed_refusal(refusal, self.code.trail(refusal)) from None

    # Looking

    def read(self, piece: Piece, name: str) -> Any:
        field = piece.kind.fields[name]
        if not (field.derived and field.routine):
            return self.stored(piece, name)
        with self.meter.apart():
            return self.look(field.routine, piece)

    def allows(self, action: Routine, arguments: Sequence[object]) -> bool:
        self.meter.spend(sum(map(self.layout.costs.of_routine, action.constraints)))
        return bool(self.code.function(functions.Allows(action))(*arguments))

    def text(self, *parts: object) -> str:
        return self.meter.text(*parts)

    # The tactic

    @cached_property
    def _tactic(self) -> tuple[Callable[[], Pauses], int]:
        """Its function, and the fixed cost of a round."""
        tactic = self.program.tactic
        assert tactic
        cost = self.layout.costs.of_routine(tactic, in_tactic=True)
        return self.code.function(functions.Body(tactic, Manner.TACTIC)), cost

    def tactic_round(self) -> Iterator[tuple[Routine, Sequence[Any]]]:
        """The actions that a round of the tactic calls. Carry each out before taking the next."""
        play, cost = self._tactic
        self.meter.start_round(len(self.pieces), cost)
        for action, arguments in play():
            assert isinstance(action, Routine)
            left, dice, self._command_work = self.meter.left, self.dice, 0
            yield action, arguments
            self.meter.left, self.dice = left, dice
            self.meter.allow_for(len(self.pieces))
            self.meter.spend(self._command_work // COMMAND_SHARE)

    # Simulation

    def use_random(self, random: Random) -> None:
        self.memory[RANDOM.name] = random

    def play_round(self) -> None:
        """A whole round of the tactic, which does not pause. Raises `Decided` if that ends it."""
        play, cost = self._tactic
        self.meter.start_round(len(self.pieces), cost)
        play()

    def checkpoint(self) -> Callable[[], None]:
        """Gives the means to undo whatever the rules do from here on, again and again."""
        layout = self.layout
        caches = layout.caches.values() if self.mode is Mode.SIMULATION else ()
        written = (layout.fields[name] for name in sorted(layout.written))
        slots = (ORDER, KIND, *written, *caches, *layout.memories.values())
        rows = [(piece, *attrgetter(*slots)(piece)) for piece in self.everyone()]
        restore, pieces = self.code.function(functions.Restorer(slots)), self.pieces

        def come_back() -> None:
            restore(rows)
            self.battle.pieces = pieces
            self.at_rest()

        return come_back

    def reader(self, kind: Kind, names: tuple[str, ...]) -> Callable[[Piece], tuple[Any, ...]]:
        """Reads several fields of a piece at once, and quickly. Its faults are not placed."""
        return self.code.function(functions.Reader(kind, names))

    def refill(self) -> None:
        self.meter.start_command()

    # What the rules call on

    def _service(self, service: Service) -> Callable[..., object]:
        match service:
            case Service.CREATE:
                return self._arrivals.create
            case Service.COPY:
                return self._arrivals.copy
            case Service.DISCARD:
                return partial(departures.discard, self)
            case Service.SWEEP:
                return partial(departures.sweep, self)
            case Service.FIND_PIECE:
                return self._find_piece
            case Service.FIND_SIDE:
                return self._arrivals.side
            case Service.REMEMBER:
                return self.put
            case Service.ROLL:
                return partial(rolling.roll, self)
            case Service.THROW:
                return partial(rolling.draw, self)
            case Service.TEXT:
                return self.meter.text
            case Service.SHORT_TEXT:
                return joined_text
            case Service.SAY:
                return self._say
            case Service.ENFORCE:
                return self._constraints.enforce
            case Service.REFUSE:
                return self._constraints.refuse
            case Service.REFUSE_PIECE:
                return refuse_piece
            case Service.END_FORCE:
                return partial(setattr, self, "forced", False)
            case Service.DUE:
                return self._due
            case Service.FAIL_RUNAWAY:
                return self._fail_runaway
            case Service.DECIDE:
                return _decide
            case Service.MEASURE:
                return self.meter.measure
            case Service.WEIGH:
                return self.meter.weigh
            case Service.ALLOW_FOR_NEW_PIECES:
                return lambda: self.meter.allow_for(len(self.pieces))
            case Service.FAIL_OVERWORKED:
                return fail_overworked
            case Service.NOTE:
                return partial(trace.note, self.log)
            case Service.FORGET:
                return partial(trace.forget, self.log)
            case _:
                assert_never(service)

    def _find_piece(self, name: str, type_: PieceOf) -> Piece:
        return self.find(Ref("side" if type_.kind is self.program.side else "piece", name))

    def _say(self, node: tree.Say, mark: int, text: str) -> None:
        self.said.append(text)
        self.log.extend((node, mark, text))

    def _due(self, queue: set[Any], everyone: tuple[Piece, ...], work: int) -> list[Piece]:
        """The pieces in a watch's queue, in file order. `work` is the cost of looking at one."""
        if None in queue:
            queue.remove(None)
            queue.update(everyone)
            self.meter.spend(len(everyone) * work)
        self.meter.spend(len(queue))
        return sorted(queue, key=attrgetter("order"))

    def _fail_runaway(self, before: Trigger, last: Trigger) -> NoReturn:
        title = (
            f"triggers set each other off past the limit of {self.memory[FIRINGS.name]:,} firings"
        )
        raise PennonError(
            Diagnostic(
                Code.LIMIT, title, last.span, "this fired last", before.span, "and this before it"
            )
        )


def _decide(outcome: Outcome) -> NoReturn:
    raise Decided(outcome)
