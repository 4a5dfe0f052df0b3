"""Reads off how a battle stands, as the subjects that odds are given for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...compiler.program.effects import CONDITIONS, Read
from ...engine.runtime.fields import shown_fields
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import ref_to
from ...engine.runtime.state import Write
from ..subjects import Missing, Subject, SubjectValue, value_of
from pennon.grammar.diagnostics import PennonError

WORK_A_FIELD = 60  # In the machine's steps.

Readings = dict[Subject, SubjectValue]


class _Cell(NamedTuple):
    subject: Subject
    piece: Piece
    work: int


class Reader:
    """`work` adds up what it has cost, or would have if it had read every field every time."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self.work = machine, 0
        self._cells: list[_Cell] = []
        self._work_of_all = 0
        # By a piece and its field, the cells that rest on it. None stands for any piece.
        self._resting: dict[tuple[Piece | None, str | None], list[int]] = defaultdict(list)

    def every_field(self, kept: bool = False) -> Readings:
        """If they are `kept`, `fields_reached` can be asked for as long as the pieces stay."""
        readings, began = Readings(), self.work
        for piece in self._machine.everyone():
            owner, kind = ref_to(piece), piece.kind
            stored = (it.name for it in kind.stored)
            for name in dict.fromkeys([*shown_fields(kind), *stored, CONDITIONS]):
                before = self.work
                readings[subject := Subject(owner, name)] = self._field(piece, name)
                if kept:
                    self._keep(_Cell(subject, piece, self.work - before))
        if kept:
            self._work_of_all = self.work - began
        return readings

    def _keep(self, cell: _Cell) -> None:
        field = cell.piece.kind.fields.get(cell.subject.name)
        reads: Iterable[Read] = ()
        if field and field.derived and field.routine:
            reads = self._machine.effects.reads(field.routine)
        sources = ((cell.piece if it.parameter else None, it.field) for it in reads)
        for source in ((cell.piece, cell.subject.name), *sources):
            self._resting[source].append(len(self._cells))
        self._cells.append(cell)

    def fields_reached(self, writes: Iterable[Write]) -> Readings:
        """Those that these writes may have changed, since the fields were kept."""
        written = {(it[0], self._machine.field_in(it[1])) for it in writes}
        sources = {*written, *((None, name) for _, name in written)}
        numbers = {n for it in sources for n in self._resting.get(it, ())}
        cells = [self._cells[n] for n in sorted(numbers)]
        self.work += self._work_of_all - sum(it.work for it in cells)
        return {it.subject: self._field(it.piece, it.subject.name) for it in cells}

    def _field(self, piece: Piece, name: str) -> SubjectValue:
        """None if its formula fails, as the table shows it."""
        machine = self._machine
        if name == CONDITIONS:
            return tuple(sorted(it.name for it in machine.stored(piece, CONDITIONS)))
        self.work += WORK_A_FIELD
        field = piece.kind.fields[name]
        if not (field.derived and (routine := field.routine)):
            return value_of(machine.stored(piece, name))
        try:
            return self.metered(lambda: machine.look(routine, piece))
        except PennonError:
            return None

    def metered(self, look: Callable[[], object]) -> SubjectValue:
        """It has a command's budget to itself."""
        self._machine.refill()
        try:
            with self._machine.explaining_faults():
                value = look()
        finally:
            self.work += self._machine.work_done
        return value if isinstance(value, Missing) else value_of(value)
