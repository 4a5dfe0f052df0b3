"""One battle under one set of rules. It prints nothing, opens nothing, and is handed its dice."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from typing import Any

from ...compiler.lowering import choosing, functions, pieces, turns
from ...compiler.lowering.conditions import give, take
from ...compiler.lowering.costs import COMMAND_SHARE
from ...compiler.lowering.functions import CallContext
from ...compiler.lowering.layout import (
    ARMED,
    DEADLINES,
    HOLDING,
    KIND,
    ORDER,
    RANDOM,
    SPENT,
    TERRAIN,
)
from ...compiler.lowering.mode import Mode
from ...compiler.lowering.operations import Descriptor
from ...compiler.program.declarations import Kind, Routine
from ...compiler.program.effects import CONDITIONS
from ...compiler.program.sequence import STAGE, Stage
from ...values.conditions import ActiveCondition, ConditionSpec
from ...values.dice import Random, RollValue, Throw
from ...values.fault import Fault
from . import conditions, rolling
from .attach_values import attached
from .backend import Backend
from .create_pieces import Arrivals
from .faults import placed_fault, placed_refusal
from .piece import Piece
from .requirements import Constraints, Refusal, Warnings
from .services import Decided, Outcome, services
from .snapshot import PieceState, Snapshot, detached
from .state import PIECES, DiceSource, State
from .terrain import map_of
from .turns import is_in_turn
from pennon.grammar.diagnostics import PennonError, suggest
from pennon.grammar.nodes import Moment

__all__ = ["Decided", "DiceSource", "Machine", "Outcome", "Refusal"]

Pauses = Iterator[tuple[Descriptor, list[Any]]]


def _of_those_here(value: Any) -> Any:
    """Detached, with none in the place of a piece that has left."""
    if type(value) is tuple:
        return tuple(map(_of_those_here, value))
    return None if isinstance(value, Piece) and value.order < 0 else detached(value)


class Machine(State):
    """A command is `begin`, then `perform` or some changes and `settle`, and then `outcome`."""

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend.layout, backend.mode)
        self._arrivals = Arrivals(self)
        self._warnings = Warnings(self)
        self._command_work = 0
        self.advances = True  # Whether the sequence of play goes on after an action.
        self.constraints = Constraints(self)
        self.code = backend.link(self.memory, services(self, self._arrivals, self.constraints))

    # Opening

    def open(self, snapshot: Snapshot) -> None:
        try:
            self._arrivals.load(snapshot)
            for piece, entry in zip(self.everyone(), snapshot.entries, strict=True):
                for gift in entry.gifts:
                    self.give(piece, gift)
            self._settle_triggers()
            if not snapshot.opened:
                self.fire_at(Moment.START)
                self._warnings.arrived(self.everyone() if self.mode is Mode.TABLE else ())
                self.settle()
            if self.follows_sequence:
                self.run(turns.start)
        except Refusal as refusal:
            listed = next((it.span for it in snapshot.entries if it.name == refusal.piece), None)
            if listed is None:
                raise
            hint = "it is listed here"
            failures = (replace(it, other=listed, other_hint=hint) for it in refusal.diagnostics)
            raise PennonError(*failures) from None

    def fire_at(self, moment: Moment) -> None:
        self.code.function(functions.Helper(pieces.fire_at, (moment,)))()

    def snapshot(self) -> Snapshot:
        sides, others = tuple(map(self._entry, self.sides)), tuple(map(self._entry, self.pieces))
        return Snapshot(self._entry(self.battle), sides, others, True, map_of(self))

    def _entry(self, piece: Piece) -> PieceState:
        values = {it.name: detached(self.stored(piece, it.name)) for it in piece.kind.stored}
        if piece is self.battle and (sequence := self.program.sequence):
            turn = {it: _of_those_here(self.stored(piece, it)) for it in self.layout.turn_fields}
            values |= turn | sequence.outline
        memories = self.layout.memories
        memory = {
            trigger.name: getattr(piece, memories[trigger.name])
            for trigger in self.program.triggers
            if trigger.name in memories and piece.kind.is_a(trigger.kind)
        }
        origin = piece.origin.name if piece.origin else None
        held = self.conditions_of(piece)
        return PieceState(
            piece.name, piece.kind.name, values, memory, origin, None, held, piece.notes
        )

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
        self.code.function(functions.Perform(action, False, self.advances))(*arguments)
        self._give_warnings()
        self._command_work = self.meter.done

    def write(self, piece: Piece, name: str, value: object) -> None:
        """Change a stored field by hand."""
        if self.mode is Mode.TABLE:
            self._warnings.about_to_set(piece, name)
        self.store(piece, name, value, None)

    def create(self, kind: Kind, name: str, values: Mapping[str, object], notes: str) -> Piece:
        piece = self._arrivals.new(kind, name)
        piece.notes = notes
        for field, value in values.items():
            setattr(piece, self.layout.fields[field], value)
        self.run(pieces.join_side, piece)
        return piece

    def rename(self, piece: Piece, name: str) -> None:
        self._arrivals.rename(piece, name)

    def discard(self, piece: Piece) -> None:
        self.run(pieces.discard, piece, None)

    def give(self, piece: Piece, gift: ConditionSpec) -> None:
        if gift.duration and not conditions.can_time(self.program, clock := gift.duration.clock):
            raise Fault(f"there is no clock `{clock}`", suggest(clock, self.program.clocks))
        declared = self.program.conditions.get(gift.name)
        self.code.function(functions.Helper(give, (declared,)))(piece, gift, None)

    def take(self, piece: Piece, condition: str) -> bool:
        """Says whether the piece had it."""
        return bool(self.run(take, piece, condition, None))

    def attach(self, value: object) -> Any:
        """A value from a scenario or a command: its pieces are found, and its records completed."""
        return attached(self, value)

    def roll_for_command(self, throw: Throw, label: str) -> RollValue:
        """Dice that were typed in place of a number, and so belong to no rule."""
        return rolling.roll_for_command(self, throw, label)

    @property
    def follows_sequence(self) -> bool:
        is_needed = self.mode is not Mode.SIMULATION or self.layout.simulates_turns
        return bool(self.program.sequence) and is_needed

    def start_sequence(self) -> None:
        """For a battle that was opened with it off, as an example is."""
        if self.stored(self.battle, STAGE) == Stage.OFF:
            self.store(self.battle, STAGE, Stage.NEW_ROUND.value, None)
            self.run(turns.start)

    def carry_on(self) -> None:
        """After a change by hand, play goes on if the phase has nothing left in it."""
        if self.follows_sequence:
            self.run(turns.advance)
        self._give_warnings()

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

    @contextmanager
    def supposing(self, values: Mapping[tuple[Piece, str], object]) -> Iterator[None]:
        """For a while these stored fields read otherwise. No journal or trigger hears of it."""
        slots = [(piece, self.layout.fields[name], it) for (piece, name), it in values.items()]
        truths = [(piece, slot, getattr(piece, slot)) for piece, slot, _ in slots]
        try:
            for it in slots:
                setattr(*it)
            yield
        finally:
            for it in truths:
                setattr(*it)

    def read(self, piece: Piece, name: str) -> Any:
        field = piece.kind.fields[name]
        if not (field.derived and field.routine):
            return self.stored(piece, name)
        with self.meter.apart():
            return self.look(field.routine, piece)

    def headline(self) -> str:
        """Where the fight stands, in the game's own words."""
        with self.meter.apart():
            return str(self.look(self.program.headline)) if self.program.headline else ""

    def conditions_of(self, piece: Piece) -> tuple[ActiveCondition, ...]:
        """In the order they were given, each with the time that it has left."""
        return conditions.with_time_left(self, piece) if conditions.held_by(self, piece) else ()

    def allows(self, action: Routine, arguments: Sequence[object]) -> bool:
        self.meter.spend(sum(map(self.layout.costs.of_routine, action.constraints)))
        in_turn = is_in_turn(self, action, arguments[0] if arguments else None)
        return in_turn and bool(self.code.function(functions.Allows(action))(*arguments))

    def text(self, *parts: object) -> str:
        return self.meter.text(*parts)

    # The tactic

    def _tactic(self, mid_round: bool | None) -> tuple[Callable[[], Pauses], int]:
        """Its function, and the fixed cost of a round."""
        tactic = self.program.tactic_for(mid_round)
        cost = self.layout.costs.of_routine(tactic, in_tactic=True)
        return self.code.function(functions.Body(tactic, CallContext.TACTIC)), cost

    def tactic_round(self, mid_round: bool | None) -> Iterator[tuple[Routine, Sequence[Any]]]:
        """The actions that a round of the tactic calls. Carry each out before taking the next."""
        play, cost = self._tactic(mid_round)
        self.meter.start_round(len(self.pieces), cost)
        for action, arguments in play():
            assert isinstance(action, Routine)
            left, dice, answers = self.meter.left, self.dice, self.answers
            self._command_work = 0
            yield action, arguments
            self.meter.left, self.dice, self.answers = left, dice, answers
            self.meter.allow_for(len(self.pieces))
            self.meter.spend(self._command_work // COMMAND_SHARE)

    # Simulation

    def use_random(self, random: Random) -> None:
        self.memory[RANDOM.name] = random

    def play_round(self, mid_round: bool | None) -> None:
        """A whole round of the tactic, which does not pause. Raises `Decided` if that ends it."""
        play, cost = self._tactic(mid_round)
        self.meter.start_round(len(self.pieces), cost)
        play()

    def play_out(self, most_rounds: int) -> int:
        """A battle by the sequence, to its end if that comes in time. Gives the rounds it took."""
        return int(self.run(choosing.play_out, None, most_rounds))

    def play_command(self, action: Routine, arguments: Sequence[object]) -> None:
        """An action, as if it were all that a round did."""
        self.meter.start_round(len(self.pieces), 0)
        self.code.function(functions.Command(action, cleared=False))(*arguments)

    def checkpoint(self) -> Callable[[], None]:
        """Gives the means to undo whatever the rules do from here on, again and again."""
        layout = self.layout
        caches = layout.caches.values() if self.mode is Mode.SIMULATION else ()
        names = layout.written - {*layout.turn_fields}
        for held in (it for piece in self.everyone() for it in conditions.held_by(self, piece)):
            names |= {CONDITIONS, *(it.modifier.field for it in held.modifications)}
        written = (layout.fields[name] for name in sorted(names & layout.fields.keys()))
        slots = (ORDER, KIND, *written, *caches, *layout.memories.values())
        rows = [(piece, *attrgetter(*slots)(piece)) for piece in self.everyone()]
        restore, battle = self.code.function(functions.Restorer(slots)), self.battle
        own = (PIECES, DEADLINES, TERRAIN, *(layout.fields[name] for name in layout.turn_fields))
        battles_own = [(slot, getattr(battle, slot)) for slot in own]

        def come_back() -> None:
            restore(rows)
            for slot, value in battles_own:
                setattr(battle, slot, value)
            self.at_rest()

        return come_back

    def reader(self, kind: Kind, names: tuple[str, ...]) -> Callable[[Piece], tuple[Any, ...]]:
        """Reads several fields of a piece at once, and quickly. Its faults are not placed."""
        return self.code.function(functions.ReadFields(kind, names))

    def refill(self) -> None:
        self.meter.start_command()
