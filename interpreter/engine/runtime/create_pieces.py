"""Makes pieces: from a snapshot, by `create` and by `copy`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from ...compiler.lowering.layout import ARMED, HOLDING, NAME, SPENT, Slot
from ...compiler.lowering.mode import Mode
from ...compiler.program.declarations import Kind, Trigger
from ...compiler.program.effects import CONDITIONS
from ...compiler.program.types import is_number
from ...values.dice import Dice
from ...values.fault import Fault, NotInBattle
from . import conditions, rolling
from .attach_values import attached
from .checks import fit_field
from .piece import Battlefield, Piece, check_name
from .snapshot import PieceState, Ref, Snapshot
from .state import PIECES, SIDES, State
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
            slot: name for name, slot in layout.fields.items() if name not in ("name", CONDITIONS)
        }
        self._conditions = layout.fields[CONDITIONS]
        self._defaulting: set[tuple[Piece, Slot]] = set()
        self._piece, self._battle = self._unfinished(Piece), self._unfinished(Battlefield)

    def _unfinished(self, base: type[P]) -> type[P]:
        slots = (
            *self._fields,
            self._conditions,
            *self._caches,
            *self._state.layout.memories.values(),
        )
        finished = type(base.__name__, (base,), {"__slots__": slots})
        lazy = {"__slots__": (), "__getattr__": lambda piece, slot: self._default(piece, slot)}
        return type("Unfinished", (finished,), lazy)

    def _start(self, piece: P, kind: Kind, name: str) -> P:
        piece.kind, piece.name, piece.key = kind, name, fold(name)
        piece.order, piece.origin, piece.notes = -1, None, ""
        setattr(piece, self._conditions, ())
        for slot in self._caches:
            setattr(piece, slot, None)
        for trigger in self._state.program.triggers:
            if memory := self._state.layout.memories.get(trigger.name):
                setattr(piece, memory, ARMED if kind.is_a(trigger.kind) else SPENT)
        return piece

    def _new(self, kind: Kind, name: str) -> Piece:
        return self._start(self._piece(), kind, name)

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

    def _finish(self, pieces: Sequence[Piece], memories: Mapping[Piece, dict[str, int]]) -> None:
        state = self._state
        for piece in pieces:
            for field in piece.kind.stored:
                state.stored(piece, field.name)
        for piece in pieces:
            piece.__class__ = type(piece).__bases__[0]
            for slot, name in self._fields.items():
                if name not in piece.kind.fields or piece.kind.fields[name].derived:
                    setattr(piece, slot, None)
            for watch in state.layout.requires:
                if piece.kind.is_a(watch.kind):
                    state.queues[watch].add(piece)
        for trigger in state.program.triggers:
            for piece in pieces if trigger.name in state.layout.memories else ():
                self._meet(piece, trigger, memories.get(piece, {}).get(trigger.name))

    def _meet(self, piece: Piece, trigger: Trigger, memory: int | None) -> None:
        """A condition that is already true when a piece and a trigger meet does not fire."""
        state, slot = self._state, self._state.layout.memories[trigger.name]
        if getattr(piece, slot) == SPENT:
            return
        if memory == SPENT and trigger.once:
            setattr(piece, slot, SPENT)
        elif trigger.condition and state.holds_for(trigger.condition, piece):
            setattr(piece, slot, SPENT if trigger.once and memory is None else HOLDING)
            if memory is None and state.mode is Mode.TABLE:
                result = "it is used up" if trigger.once else "it does not fire"
                state.notes.append(
                    f"`{trigger.name}` is already true of {piece.name}, so {result}."
                )

    def _enter(self, piece: Piece, after: int) -> Piece:
        state = self._state
        check_name(piece.name)
        if piece.key in state.by_key:
            raise Fault(f"the name {state.by_key[piece.key].name} is in use")
        if len(state.pieces) >= limits.PIECES:
            raise Fault(f"this is past the limit of {limits.PIECES:,} pieces")
        state.line_up(PIECES, (*state.pieces[:after], piece, *state.pieces[after:]))
        state.arrivals.append(piece)
        self._finish([piece], {})
        return piece

    def create(
        self, kind: Kind, fields: Sequence[str], values: Sequence[object], name: str, last: bool
    ) -> Piece:
        """It goes last on its side; or, if `last`, last of all."""
        state, piece = self._state, self._new(kind, name)
        for field, value in zip(fields, values, strict=True):
            setattr(piece, state.layout.fields[field], value)
        own = state.stored(piece, "side").order
        sides = [state.stored(it, "side").order for it in state.pieces]
        mates = [n for n, side in enumerate(sides, 1) if side == own]
        earlier = [n for n, side in enumerate(sides, 1) if side < own]
        return self._enter(piece, len(sides) if last else max(mates or earlier, default=0))

    def copy(self, original: Piece, name: str) -> Piece:
        """It goes after its original and all earlier copies."""
        if original.order < 0:
            raise NotInBattle(original.name)
        state, piece = self._state, self._new(original.kind, name)
        piece.origin, piece.notes = original, original.notes
        for slot in (*self._fields, self._conditions):
            setattr(piece, slot, getattr(original, slot))
        for slot in state.layout.memories.values():
            setattr(piece, slot, SPENT if getattr(original, slot) == SPENT else ARMED)
        family = {original}
        for other in state.pieces:
            if other.origin in family:
                family.add(other)
        return self._enter(piece, max(n for n, it in enumerate(state.pieces, 1) if it in family))

    def rename(self, piece: Piece, name: str) -> None:
        state = self._state
        check_name(name)
        if (other := state.by_key.get(fold(name), piece)) is not piece:
            raise Fault(f"the name {other.name} is in use")
        state.put(piece, NAME, name)
        state.put(piece, Slot("key"), fold(name))
        # A new list of the same pieces, so that they are indexed again, also after an undo.
        state.line_up(PIECES, [*state.pieces])
        for queue in state.queues.values():
            queue.add(None)  # Any rule may read a name.

    def side(self, name: str, may_make: bool) -> Piece:
        state = self._state
        if not may_make or state.side_named(name):
            return state.find(Ref("side", name))
        check_name(name)
        side = self._new(state.program.side, name)
        state.line_up(SIDES, (*state.sides, side))
        self._finish([side], {})
        return side

    def load(self, snapshot: Snapshot) -> None:
        """Start afresh from a snapshot, which may have been taken under other rules."""
        state, program = self._state, self._state.program
        battle = self._start(self._battle(), program.battle, "battle")
        battle.verdict, battle.deadlines = None, ()
        battle.sides = tuple(self._new(program.side, entry.name) for entry in snapshot.sides)
        battle.pieces = tuple(self._new(self._kind_of(it), it.name) for it in snapshot.pieces)
        state.start_with(battle)
        state.meter.start_command()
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
        for piece, entry in entries.items():
            conditions.restore(state, piece, entry.conditions)
        self._finish(state.everyone(), {piece: entry.memory for piece, entry in entries.items()})

    def _kind_of(self, entry: PieceState) -> Kind:
        kinds = self._state.program.playable_kinds
        if entry.kind not in kinds:
            title = f"{entry.name} is {a(entry.kind)}, and these rules have no such kind"
            raise problem(Code.UNKNOWN_NAME, title, entry.span, f"the kinds are {listing(kinds)}")
        return kinds[entry.kind]
