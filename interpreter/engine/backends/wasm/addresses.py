"""Gives the lowered program's globals and slots their places."""

from ....compiler.lowering import layout
from ....compiler.lowering.layout import BoardSlot, Global, Layout
from ....compiler.program.effects import CONDITIONS
from .runtime.memory_layout import Cell, Slot


class Addresses:
    """Where the layout's globals lie in memory, and its slots in a piece."""

    def __init__(self, of: Layout) -> None:
        self.cells: dict[Global, int] = {
            layout.BATTLE: Cell.BATTLE,
            layout.WORK: Cell.WORK,
            layout.BUDGET: Cell.BUDGET,
            layout.FIRINGS: Cell.FIRINGS,
            layout.DEPARTED: Cell.DEPARTED,
            layout.ARRIVALS: Cell.ENTERED,
        }
        self.queues = [layout.DEPARTED, *(watch.queue for watch in of.watches)]
        others = (*of.rosters.values(), *(watch.queue for watch in of.watches))
        self.cells |= {cell: Cell.OTHERS + 8 * n for n, cell in enumerate(others)}
        self.first_piece = Cell.OTHERS + 8 * len(others)
        self.slots: dict[layout.Slot, int] = {
            layout.NAME: Slot.NAME,
            layout.KIND: Slot.KIND,
            layout.ORDER: Slot.ORDER,
            layout.ORIGIN: Slot.ORIGIN,
            layout.VERDICT: Slot.VERDICT,
            layout.VERDICT_WORK: Slot.VERDICT_WORK,
            layout.DEADLINES: Slot.DEADLINES,
            of.fields["side"]: Slot.SIDE,
            of.fields[CONDITIONS]: Slot.CONDITIONS,
        }
        fields = [slot for slot in of.piece_fields.values() if slot not in self.slots]
        on_a_board = (layout.BOARD, layout.TERRAIN, layout.STANDING) if of.program.board else ()
        rest = (*fields, *of.caches.values(), *of.memories.values(), *on_a_board)
        for slots in (BoardSlot.OF_BOARD, BoardSlot.OF_PLACE):
            self.slots |= {slot: 8 * n for n, slot in enumerate(slots)}
        self.slots |= {slot: Slot.OTHERS + 8 * n for n, slot in enumerate(rest)}
        self.first_cache = Slot.OTHERS + 8 * len(fields)
        self.piece_size = Slot.OTHERS + 8 * len(rest)
        # The battle is longer than a piece, by the fields that say where play stands.
        self.turn_fields = of.turn_fields if of.simulates_turns else []
        self.slots |= {
            of.fields[it]: self.piece_size + 8 * n for n, it in enumerate(self.turn_fields)
        }

    def of_piece(self, number: int) -> int:
        """The battle is number 0."""
        return (
            self.first_piece + number * self.piece_size + 8 * len(self.turn_fields) * (number > 0)
        )
