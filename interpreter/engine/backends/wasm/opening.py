"""Lays a snapshot out as the module's memory, as `Arrivals.load` has it before rules run."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property

from ....compiler.lowering.layout import BOARD, TERRAIN
from ....compiler.lowering.mode import Mode
from ....compiler.program.declarations import Kind
from ....compiler.program.effects import Effects
from ....compiler.program.types import is_number
from ....values.dice import Dice
from ....values.fault import Fault
from ....values.records import Record
from ...runtime.checks import conforms
from ...runtime.conditions import kept_under
from ...runtime.machine import Machine
from ...runtime.piece import Battlefield
from ...runtime.snapshot import Map, PieceState, Ref, Snapshot
from ...runtime.terrain import lay_out
from ..python import new_machine
from .codec import Codec, DoesNotFit, Encoded, packed
from .module import GameModule, row
from .runtime import values
from .runtime.memory_layout import IMAGE, LIVE, Cell, OpeningRow, Slot
from pennon.grammar.text import fold


class Opening:
    """`image` is what `LIVE` starts as."""

    def __init__(self, game: GameModule, codec: Codec, snapshot: Snapshot) -> None:
        self._game, self._codec = game, codec
        program, addresses = game.layout.program, game.addresses
        groups = ["battle", *("side" for _ in snapshot.sides), *("piece" for _ in snapshot.pieces)]
        self._pieces = {
            (group, fold(entry.name)): Encoded(addresses.of_piece(n) << 32 | values.PIECE)
            for n, (group, entry) in enumerate(zip(groups, snapshot.entries, strict=True))
        }
        self._board = self._laid_out(snapshot.map) if program.board else {}
        self._rolls: list[tuple[object, ...]] = []
        self._gifts: list[tuple[object, ...]] = []
        kinds = [program.battle, *(program.side for _ in snapshot.sides)]
        kinds += [program.playable_kinds[entry.kind] for entry in snapshot.pieces]
        everyone = list(self._pieces.values())
        slots = [
            slot
            for piece, kind, entry in zip(everyone, kinds, snapshot.entries, strict=True)
            for slot in self._slots(piece, kind, entry)
        ]
        self.image = self._image(snapshot, everyone, slots)

    def _laid_out(self, map_: Map | None) -> dict[int, object]:
        """The battle's slots for it. They refer to lasting memory, which no battle copies."""
        try:
            lay_out(self._machine, battle := Battlefield(), map_, self.attached)
        except (Fault, ZeroDivisionError) as error:
            raise DoesNotFit from error
        offsets, encode = self._game.addresses.slots, self._codec.encode
        board, encode_row = encode(battle.board), cache(encode)
        terrain = [[*map(encode_row, page)] for page in battle.terrain]
        return {offsets[BOARD]: board, offsets[TERRAIN]: terrain}

    def attached(self, value: object) -> object:
        if isinstance(value, Ref) and value.group == "place":
            return self._machine.find(value)
        if isinstance(value, Ref):
            if piece := self._pieces.get((value.group, fold(value.name))):
                return piece
            raise DoesNotFit
        if isinstance(value, Record):
            return self._completed(value)
        return tuple(map(self.attached, value)) if type(value) is tuple else value

    def _completed(self, record: Record) -> object:
        """Python can give it its defaults beforehand, if they are the same in every battle."""
        if self._may_vary(record):
            raise DoesNotFit
        try:
            return self._machine.attach(record)
        except (Fault, ZeroDivisionError) as error:
            raise DoesNotFit from error

    def _may_vary(self, value: object) -> bool:
        """Whether any record in it still needs a default that rolls, or reads the battle."""
        if not isinstance(value, Record):
            return type(value) is tuple and any(map(self._may_vary, value))
        of = self._game.layout
        declared = of.program.records.get(value.shape.name)
        missing = [it for it in declared.stored if it.name not in value.fields] if declared else []
        return self._may_vary(value.values) or any(
            of.effects.reads(default) or of.effects.of_routine(default) & Effects.NOTICEABLE
            for field in missing
            if (default := field.routine)
        )

    @cached_property
    def _machine(self) -> Machine:
        machine = new_machine(self._game.layout.program, Mode.SIMULATION)
        machine.refill()
        return machine

    def _slots(self, piece: Encoded, kind: Kind, entry: PieceState) -> list[Encoded]:
        layout, offsets = self._game.layout, self._game.addresses.slots
        origin = self._pieces.get(("piece", fold(entry.origin))) if entry.origin else None
        given: dict[int, object] = {Slot.NAME: entry.name, Slot.ORIGIN: origin}
        for field in (it for it in kind.stored if it.name in entry.values):
            offset, value = offsets[layout.fields[field.name]], entry.values[field.name]
            if isinstance(value, Dice) and is_number(field.declared):
                if not conforms(value.plus, field.declared):
                    raise DoesNotFit
                self._rolls.append((piece, offset, value))
            else:
                given[offset] = self.attached(value)
        memories = layout.first_memories(kind, entry.memory)
        given |= {offsets[slot]: memory for slot, memory in memories.items()}
        program, givers = layout.program, self._game.givers
        given[Slot.CONDITIONS] = [kept_under(program, kind, it) for it in entry.conditions]
        self._gifts += [(givers[program.conditions.get(it.name)], piece, it) for it in entry.gifts]
        given |= self._board if kind is program.battle else {}
        slots, encode = [*self._game.blanks[kind]], self._codec.encode
        for offset, value in given.items():
            slots[offset // 8] = encode(value)
        if kind is program.battle and program.sequence:
            turn = program.sequence.taken_up(entry.values)
            slots += [encode(self.attached(turn[it])) for it in self._game.addresses.turn_fields]
        return slots

    def _image(
        self, snapshot: Snapshot, everyone: Sequence[Encoded], slots: list[Encoded]
    ) -> bytes:
        addresses, encode = self._game.addresses, self._codec.encode
        battle, sides = everyone[0], everyone[1 : 1 + len(snapshot.sides)]
        pieces = everyone[1 + len(sides) :]
        opening = row({
            OpeningRow.ROLLS: self._rolls,
            OpeningRow.GIFTS: self._gifts,
            OpeningRow.FIRES_STARTERS: not snapshot.opened,
        })  # fmt: skip
        cells: dict[int, int] = {
            Cell.BATTLE: battle,
            Cell.SIDES: encode(sides),
            Cell.PIECES: encode(pieces),
            Cell.ENTERED: encode(pieces),
            Cell.OPENING: encode(opening),
        }
        cells |= {addresses.cells[queue]: values.EMPTY for queue in addresses.queues}
        heap = addresses.first_piece + 8 * len(slots)
        cells |= dict.fromkeys((Cell.HEAP, Cell.FIRST_FREE, Cell.FLOOR), heap)
        if heap - LIVE > LIVE - IMAGE:
            raise DoesNotFit
        start = (cells.get(at, 0) for at in range(LIVE, addresses.first_piece, 8))
        return packed([*start, *slots])
