"""Makes the objects that stand for pieces, and fills them from a snapshot or by default."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from ...compiler.lowering import pieces
from ...compiler.lowering.conditions import start_clocks
from ...compiler.lowering.layout import NAME, Slot
from ...compiler.lowering.mode import Mode
from ...compiler.program.declarations import Kind
from ...compiler.program.effects import CONDITIONS
from ...compiler.program.types import is_number
from ...values.conditions import ActiveCondition
from ...values.dice import Dice
from ...values.fault import Fault
from . import conditions, rolling
from .attach_values import attached
from .checks import fit_field
from .piece import Battlefield, Piece, check_name
from .snapshot import PieceState, Ref, Snapshot
from .state import SIDES, State
from .terrain import lay_out
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, a, listing, problem
from pennon.grammar.text import fold

P = TypeVar("P", bound=Piece)


class Arrivals:
    """A piece is unfinished until all its fields have values.

    While it is, reading a field that has none works out its default, which gives their order.
    """

    def __init__(self, state: State) -> None:
        self._state, layout = state, state.layout
        self._caches = list(layout.caches.values()) if state.mode is Mode.SIMULATION else []
        self._fields = {
            slot: name
            for name, slot in layout.piece_fields.items()
            if name not in ("name", CONDITIONS)
        }
        self._conditions = layout.fields[CONDITIONS]
        self._defaulting: set[tuple[Piece, Slot]] = set()
        self._piece = self._unfinished(Piece)
        self._battle = self._unfinished(
            Battlefield, *map(layout.fields.__getitem__, layout.turn_fields)
        )

    def _unfinished(self, base: type[P], *own: Slot) -> type[P]:
        slots = (
            *own,
            *self._fields,
            self._conditions,
            *self._caches,
            *self._state.layout.memories.values(),
        )
        finished = type(base.__name__, (base,), {"__slots__": slots})
        lazy = {"__slots__": (), "__getattr__": lambda piece, slot: self._default(piece, slot)}
        return type("Unfinished", (finished,), lazy)

    def _start(self, piece: P, kind: Kind, name: str, memories: Mapping[str, int]) -> P:
        piece.kind, piece.name, piece.key = kind, name, fold(name)
        piece.order, piece.origin, piece.notes = -1, None, ""
        setattr(piece, self._conditions, ())
        for slot in self._caches:
            setattr(piece, slot, None)
        for slot, memory in self._state.layout.first_memories(kind, memories).items():
            setattr(piece, slot, memory)
        return piece

    def new(self, kind: Kind, name: str, origin: Piece | None = None) -> Piece:
        piece = self._start(self._piece(), kind, name, {})
        if origin:
            piece.origin, piece.notes = origin, origin.notes
        return piece

    def _default(self, piece: Piece, slot: Slot) -> Any:
        field = piece.kind.fields[self._fields[slot]]
        if field.routine is None:
            kind = a(piece.kind.name)
            raise Fault(f"{piece.name} has no `{field.name}`, which {kind} must be given")
        if (piece, slot) in self._defaulting or len(self._defaulting) > limits.CALL_DEPTH:
            raise Fault(f"the default `{field.name}` of {piece.name} leads back to itself")
        self._defaulting.add((piece, slot))
        try:
            value = self._state.evaluate(field.routine, piece)
        finally:
            self._defaulting.remove((piece, slot))
        setattr(piece, slot, value)
        return value

    def work_out_defaults(self, piece: Piece) -> None:
        for field in piece.kind.stored:
            self._state.stored(piece, field.name)
        piece.__class__ = type(piece).__bases__[0]
        for slot, name in self._fields.items():
            if name not in piece.kind.fields or piece.kind.fields[name].derived:
                setattr(piece, slot, None)

    def check_new_name(self, name: str, bearer: Piece | None = None) -> None:
        check_name(name)
        if (other := self._state.by_key.get(fold(name))) and other is not bearer:
            raise Fault(f"the name {other.name} is in use")

    def rename(self, piece: Piece, name: str) -> None:
        state = self._state
        self.check_new_name(name, piece)
        conditions.follow_rename(state, piece.name, name)
        state.put(piece, NAME, name)
        state.put(piece, Slot("key"), fold(name))
        # A new list of the same pieces, so that they are indexed again, also after an undo.
        state.run(pieces.line_up, (*state.pieces,))
        for queue in state.queues.values():
            queue.add(None)  # Any rule may read a name.

    def side(self, name: str, may_make: bool) -> Piece:
        state = self._state
        if not may_make or state.side_named(name):
            return state.find(Ref("side", name))
        check_name(name)
        side = self.new(state.program.side, name)
        state.put(state.battle, SIDES, (*state.sides, side))
        state.run(pieces.line_up, state.pieces)
        state.run(pieces.meet_the_rules, (side,))
        return side

    def load(self, snapshot: Snapshot) -> None:
        """Start afresh from a snapshot, which may have been taken under other rules."""
        state, program = self._state, self._state.program
        battle = self._start(self._battle(), program.battle, "battle", snapshot.battle.memory)
        battle.verdict, battle.deadlines = None, ()
        battle.sides = tuple(self._loaded(program.side, it) for it in snapshot.sides)
        battle.pieces = tuple(self._loaded(self._kind_of(it), it) for it in snapshot.pieces)
        state.start_with(battle)
        state.meter.start_command()
        lay_out(state, battle, snapshot.map, lambda value: attached(state, value))
        turn = program.sequence.taken_up(snapshot.battle.values) if program.sequence else {}
        for name, value in turn.items():
            setattr(battle, state.layout.fields[name], attached(state, value))
        entries = dict(zip(state.everyone(), snapshot.entries, strict=True))
        for piece, entry in entries.items():
            piece.origin = state.by_key.get(fold(entry.origin)) if entry.origin else None
            piece.notes = entry.notes
            for field in piece.kind.stored:
                if field.name in entry.values:
                    value = attached(state, entry.values[field.name])
                    if isinstance(value, Dice) and is_number(field.declared):
                        value = rolling.roll_for_field(state, value, piece, field.name)
                    fit_field(piece, field.name, value)
                    setattr(piece, state.layout.fields[field.name], value)
            self._hold(piece, entry.conditions)
        for piece in entries:
            if conditions.held_by(state, piece):
                state.run(start_clocks, piece)
        state.run(pieces.meet_the_rules, state.everyone())

    def _hold(self, piece: Piece, held: Sequence[ActiveCondition]) -> None:
        program = self._state.program
        for name, left, _ in held:
            if left and not conditions.can_time(program, left.clock):
                self._state.notes.append(
                    f"With no `{left.clock}` clock, {piece.name} stays {name} until it is taken."
                )
        kept = tuple(conditions.kept_under(program, piece.kind, it) for it in held)
        setattr(piece, self._conditions, kept)

    def _loaded(self, kind: Kind, entry: PieceState) -> Piece:
        return self._start(self._piece(), kind, entry.name, entry.memory)

    def _kind_of(self, entry: PieceState) -> Kind:
        kinds = self._state.program.playable_kinds
        if entry.kind not in kinds:
            title = f"{entry.name} is {a(entry.kind)}, and these rules have no such kind"
            raise problem(Code.UNKNOWN_NAME, title, entry.span, f"the kinds are {listing(kinds)}")
        return kinds[entry.kind]
