"""The pieces on the table: making, changing and discarding them, and taking that back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ...grammar import limits
from ...grammar.diagnostics import Code, a, listing, problem, suggest
from ...grammar.text import fold
from ..checker.effects import ROSTER
from ..lowering.mode import Mode
from ..lowering.plan import ARMED, HOLDING, SPENT
from ..program.declarations import Kind, Program, Routine
from ..program.legacy import Op
from ..program.types import PieceOf, holds_pieces
from ..values.fault import Fault
from .piece import Piece
from .runner import Runner
from .snapshot import Entry, Ref, Snapshot, attached, detached
from .support import fit_field

Cause = tuple[Routine | None, Op] | None
Write = tuple[Piece, str, Any, Any, Cause]  # The piece, its slot, the old value and the new.


def check_name(name: str) -> None:
    if not fold(name) or name != name.strip() or "\t" in name or "\n" in name:
        raise Fault(
            f'"{name.strip()[:40]}" cannot be a name',
            "a name is one line, with no space at either end",
        )
    if len(name) > limits.NAME_LENGTH:
        raise Fault(f"this name is past the limit of {limits.NAME_LENGTH} characters")


def _rid_of_departed(value: Any) -> Any:
    if type(value) is tuple:
        kept = (item for item in value if not (isinstance(item, Piece) and item.order < 0))
        return tuple(map(_rid_of_departed, kept))
    return None if isinstance(value, Piece) and value.order < 0 else value


class World(Runner):
    """Every write goes in `journal`, so any stretch of play can be undone and redone."""

    def __init__(self, program: Program, mode: Mode) -> None:
        super().__init__(program, mode)
        plan = self.plan
        self.caches = list(plan.caches.values()) if mode is Mode.SIMULATION else []
        self._fields = {slot: name for name, slot in plan.slots.items() if name != "name"}
        slots = (*self._fields, *self.caches, *plan.memories.values(), "roster", "sides")
        self._grown: type[Piece] = type("Piece", (Piece,), {"__slots__": slots})
        # Reading a field that has no value yet works out its default, which gives their order.
        lazy = {"__slots__": (), "__getattr__": lambda piece, slot: self._default(piece, slot)}
        self._newborn: type[Piece] = type("Newborn", (self._grown,), lazy)
        self._defaulting: set[tuple[Piece, str]] = set()
        self.journal: list[Write] = []
        self.notes: list[str] = []
        self.departed: list[Cause] = []
        self.dirty: dict[str, set[Piece | None]] = {watch.dirty: set() for watch in plan.watches}
        self.names.update(self.dirty, J=self.journal, GONE=self.departed)
        self.offer(
            self.put, self.create, self.copy, self.discard, self.sweep, self.side_named, self.named
        )
        self.pieces: tuple[Piece, ...] = ()
        self.sides: tuple[Piece, ...] = ()
        self.by_key: dict[str, Piece] = {}
        self.battle: Any = None

    def everyone(self) -> tuple[Piece, ...]:
        return (self.battle, *self.sides, *self.pieces)

    def of_kind(self, kind: Kind) -> tuple[Piece, ...]:
        pieces: tuple[Piece, ...] = self.names[self.plan.lists[kind]]
        return pieces

    def stored(self, piece: Piece, name: str) -> Any:
        return getattr(piece, self.plan.slots[name])

    def write(self, piece: Piece, name: str, value: Any, cause: Cause = None) -> None:
        self.function("set", name)(piece, value, cause)

    def put(self, piece: Piece, slot: str, value: Any) -> None:
        """Write something that no rule can read."""
        if self.mode is not Mode.SIMULATION:
            self.journal.append((piece, slot, getattr(piece, slot), value, None))
        setattr(piece, slot, value)

    def take_back(self, writes: Sequence[Write]) -> None:
        for piece, slot, old, _, _ in reversed(writes):
            setattr(piece, slot, old)
        self.at_rest()

    def do_again(self, writes: Sequence[Write]) -> None:
        for piece, slot, _, new, _ in writes:
            setattr(piece, slot, new)
        self.at_rest()

    def at_rest(self) -> None:
        """The state is one that triggers had settled in before, so nothing is due."""
        for dirty in self.dirty.values():
            dirty.clear()
        self.departed.clear()
        if self.battle.roster is not self.pieces or self.battle.sides is not self.sides:
            self._index()

    def _index(self) -> None:
        for piece in (*self.pieces, *self.sides):
            piece.order = -1
        self.pieces, self.sides = self.battle.roster, self.battle.sides
        members: dict[Kind, list[Piece]] = {kind: [] for kind in self.plan.lists}
        lineages = {kind: [members[k] for k in kind.lineage] for kind in members}
        for order, piece in enumerate(self.everyone()):
            piece.order = order
            for kin in lineages[piece.kind]:
                kin.append(piece)
        self.names.update({self.plan.lists[kind]: tuple(kin) for kind, kin in members.items()})
        self.by_key = {piece.key: piece for piece in self.pieces}
        self.names["BUDGET"] = limits.WORK + limits.WORK_A_PIECE * len(self.pieces)
        self.names["FIRINGS"] = limits.FIRINGS + limits.FIRINGS_A_PIECE * len(self.pieces)

    def _line_up(self, slot: str, pieces: Iterable[Piece]) -> None:
        self.put(self.battle, slot, tuple(pieces))
        self._index()
        self.spend(20 * len(self.pieces) + 5 * len(self.plan.lists))
        for watch in self.plan.watches:
            if ROSTER in watch.shared:
                self.dirty[watch.dirty].add(None)

    # Finding pieces

    def find(self, ref: Ref) -> Piece:
        if ref.group == "piece":
            if piece := self.by_key.get(fold(ref.name)):
                return piece
            raise Fault(f"{ref.name} is not in the battle")
        found: Piece = self.battle if ref.group == "battle" else self.side_named(ref.name, False)
        return found

    def named(self, name: str, type_: PieceOf) -> Piece:
        return self.find(Ref("side" if type_.kind is self.program.side else "piece", name))

    def side_named(self, name: str, may_make: bool) -> Piece:
        key = fold(name)
        if side := next((side for side in self.sides if side.key == key), None):
            return side
        if not may_make:
            raise Fault(
                f"there is no side `{name}`", suggest(name, [side.name for side in self.sides])
            )
        check_name(name)
        side = self._conceive(self.program.side, name)
        self._line_up("sides", (*self.sides, side))
        self._grow_up([side])
        self.meet_triggers([side], {})
        return side

    # Making pieces

    def _conceive(self, kind: Kind, name: str) -> Piece:
        piece = self._newborn()
        piece.kind, piece.name, piece.key, piece.order, piece.origin = (
            kind,
            name,
            fold(name),
            -1,
            None,
        )
        for slot in self.caches:
            setattr(piece, slot, None)
        for trigger in self.program.triggers:
            if memory := self.plan.memories.get(trigger.name):
                setattr(piece, memory, ARMED if kind.is_a(trigger.kind) else SPENT)
        return piece

    def _default(self, piece: Piece, slot: str) -> Any:
        field = piece.kind.fields[self._fields[slot]]
        if field.routine is None:
            raise Fault(
                f"{piece.name} has no `{field.name}`, which {a(piece.kind.name)} must be given"
            )
        if (piece, slot) in self._defaulting or len(self._defaulting) > limits.CALL_DEPTH:
            raise Fault(f"the default `{field.name}` of {piece.name} leads back to itself")
        self._defaulting.add((piece, slot))
        try:
            value = self.evaluate(field.routine, piece)
        finally:
            self._defaulting.remove((piece, slot))
        setattr(piece, slot, value)
        return value

    def _grow_up(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            for field in piece.kind.stored:
                self.stored(piece, field.name)
        for piece in pieces:
            piece.__class__ = self._grown
            for slot, name in self._fields.items():
                if name not in piece.kind.fields or piece.kind.fields[name].derived:
                    setattr(piece, slot, None)
            for watch in self.plan.requires:
                if piece.kind.is_a(watch.kind):
                    self.dirty[watch.dirty].add(piece)

    def meet_triggers(self, pieces: Sequence[Piece], known: dict[Piece, dict[str, int]]) -> None:
        """A condition that is already true when a piece and a trigger meet does not fire."""
        for trigger in self.program.triggers:
            slot, condition = self.plan.memories.get(trigger.name), trigger.condition
            for piece in pieces:
                if not slot or not piece.kind.is_a(trigger.kind) or getattr(piece, slot) == SPENT:
                    continue
                memory = known.get(piece, {}).get(trigger.name)
                if memory == SPENT and trigger.once:
                    setattr(piece, slot, SPENT)
                elif condition and self.look(condition, *[piece][: len(condition.parameters)]):
                    setattr(piece, slot, SPENT if trigger.once and memory is None else HOLDING)
                    if memory is None and self.mode is Mode.TABLE:
                        result = "it is used up" if trigger.once else "it does not fire"
                        self.notes.append(
                            f"`{trigger.name}` is already true of {piece.name}, so {result}."
                        )

    def _enlist(self, piece: Piece, after: int) -> None:
        check_name(piece.name)
        if piece.key in self.by_key:
            raise Fault(f"the name {self.by_key[piece.key].name} is in use")
        if len(self.pieces) >= limits.PIECES:
            raise Fault(f"this is past the limit of {limits.PIECES:,} pieces")
        self._line_up("roster", (*self.pieces[:after], piece, *self.pieces[after:]))

    def create(
        self, what: tuple[Kind, Sequence[str]], values: list[Any], name: str, last: bool
    ) -> Piece:
        piece = self._conceive(what[0], name)
        for field, value in zip(what[1], values, strict=True):
            setattr(piece, self.plan.slots[field], value)
        rank = self.stored(piece, "side").order
        mates = [n for n, it in enumerate(self.pieces, 1) if self.stored(it, "side").order == rank]
        earlier = [n for n, it in enumerate(self.pieces, 1) if self.stored(it, "side").order < rank]
        self._enlist(piece, len(self.pieces) if last else max(mates or earlier, default=0))
        self._grow_up([piece])
        self.meet_triggers([piece], {})
        return piece

    def copy(self, original: Piece, name: str) -> Piece:
        if original.order < 0:
            raise Fault(f"{original.name} is not in the battle")
        piece = self._conceive(original.kind, name)
        piece.origin = original
        for slot in self._fields:
            setattr(piece, slot, getattr(original, slot))
        for slot in self.plan.memories.values():
            setattr(piece, slot, SPENT if getattr(original, slot) == SPENT else ARMED)
        family = {original}
        for other in self.pieces:
            if other.origin in family:
                family.add(other)
        self._enlist(piece, max(n for n, it in enumerate(self.pieces, 1) if it in family))
        self._grow_up([piece])
        self.meet_triggers([piece], {})
        return piece

    # Discarding pieces

    def discard(self, piece: Piece, cause: Cause = None) -> None:
        if piece.order >= 0:
            self._line_up("roster", (it for it in self.pieces if it is not piece))
            self.departed.append(cause)
            self.sweep(finally_=False)

    def sweep(self, finally_: bool = True) -> None:
        """Take departed pieces out of every field that can do without them."""
        self.spend(30 * len(self.pieces))
        holders = {k: [f for f in k.stored if holds_pieces(f.declared)] for k in self.plan.lists}
        for piece in self.everyone():
            for field in holders[piece.kind]:
                old = self.stored(piece, field.name)
                new = _rid_of_departed(old)
                if (
                    new is None
                    and isinstance(field.declared, PieceOf)
                    and not field.declared.optional
                ):
                    if finally_:
                        raise Fault(f"{old.name} is still the `{field.name}` of {piece.name}")
                elif new != old:
                    self.write(piece, field.name, new, self.departed[-1])
        if finally_:
            self.departed.clear()

    # Snapshots

    def _kind_of(self, entry: Entry) -> Kind:
        if kind := self.program.playable_kinds.get(entry.kind):
            return kind
        hint = f"the kinds are {listing(self.program.playable_kinds)}"
        raise problem(
            Code.RULE_FAILED,
            f"{entry.name} is {a(entry.kind)}, and these rules have no such kind",
            entry.span,
            hint,
        )

    def load(self, snapshot: Snapshot) -> None:
        """Start afresh from a snapshot, which may have been taken under other rules."""
        program = self.program
        self.battle = self.names["B"] = self._conceive(program.battle, "battle")
        self.battle.sides = tuple(
            self._conceive(program.side, entry.name) for entry in snapshot.sides
        )
        self.battle.roster = tuple(
            self._conceive(self._kind_of(it), it.name) for it in snapshot.pieces
        )
        self._index()
        self.at_rest()
        self.refill()
        entries = dict(
            zip(self.everyone(), (snapshot.battle, *snapshot.sides, *snapshot.pieces), strict=True)
        )
        for piece, entry in entries.items():
            piece.origin = self.by_key.get(fold(entry.origin)) if entry.origin else None
            for field in piece.kind.stored:
                if field.name in entry.values:
                    value = attached(entry.values[field.name], self.find)
                    fit_field(piece, field.name, value)
                    setattr(piece, self.plan.slots[field.name], value)
        self._grow_up(self.everyone())
        self.meet_triggers(
            self.everyone(), {piece: entry.memory for piece, entry in entries.items()}
        )

    def snapshot(self) -> Snapshot:
        def entry(piece: Piece) -> Entry:
            values = {
                field.name: detached(self.stored(piece, field.name)) for field in piece.kind.stored
            }
            memory = {
                trigger.name: getattr(piece, self.plan.memories[trigger.name])
                for trigger in self.program.triggers
                if trigger.name in self.plan.memories and piece.kind.is_a(trigger.kind)
            }
            return Entry(
                piece.name,
                piece.kind.name,
                values,
                memory,
                piece.origin.name if piece.origin else None,
            )

        return Snapshot(
            entry(self.battle), tuple(map(entry, self.sides)), tuple(map(entry, self.pieces)), True
        )
