"""What goes on each piece's card, judged by what the rules show of it and do to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import lcm
from typing import NamedTuple

from ...compiler.program.declarations import Field, Kind, RecordType
from ...compiler.program.effects import effects_in
from ...compiler.program.types import TRUTH, WHOLE, ListOf, RecordOf, Words, is_number
from ...compiler.program.usage import Usage, usage_of
from ...engine.runtime.fields import readable
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...values.numbers import Number, Ratio, ceil, ratio
from ...values.plain import Plain, Value, plain
from ...values.records import Record

_MOST_STEPS = 8
_LONGEST_SEARCH = 5_000


class Stat(NamedTuple):
    """If it `varies`, a player will have to write the new value in."""

    field: Field
    value: Plain
    varies: bool = False


class Track(NamedTuple):
    """A number that play uses up. `steps` gives, by field, each value at which that turns."""

    label: str
    start: Number
    steps: dict[str, list[tuple[Number, Plain]]]


class StateBoxes(NamedTuple):
    """States to tick, each with whether it holds at the start."""

    label: str
    states: dict[str, bool]


class RecordTable(NamedTuple):
    record: RecordType
    rows: list[dict[str, Plain]]


@dataclass
class Card:
    name: str
    kind: Kind
    side: str
    notes: str
    stats: list[Stat] = field(default_factory=list)
    listings: list[RecordTable] = field(default_factory=list)
    tracks: list[Track] = field(default_factory=list)
    options: list[StateBoxes] = field(default_factory=list)


def cards_of(machine: Machine) -> list[Card]:
    """Side by side. A side has a card of its own if it has something to use up."""
    usage, cards = usage_of(machine.program), []
    for side in machine.sides:
        if (own := _CardMaker(machine, usage, side).card(side.name)).tracks:
            cards.append(own)
        pieces = (it for it in machine.pieces if machine.stored(it, "side") is side)
        cards += [_CardMaker(machine, usage, piece).card(side.name) for piece in pieces]
    return cards


@dataclass(frozen=True)
class _CardMaker:
    machine: Machine
    usage: Usage
    piece: Piece

    def card(self, side: str) -> Card:
        piece, kind = self.piece, self.piece.kind
        card, marks = Card(piece.name, kind, side, piece.notes), {}
        for it in kind.fields.values():
            shown, written = it.name in kind.shown, it in self.usage.written
            if it.built_in or (not shown and (it.derived or it in self.usage.refreshed)):
                continue
            value = readable(self.machine, piece, it.name)
            if written and it.type == TRUTH:
                marks[it.name] = bool(value)
            elif written and isinstance(it.type, Words) and len(it.type.words) <= _MOST_STEPS:
                card.options.append(StateBoxes(it.name, {w: w == value for w in it.type.words}))
            else:
                self._add(card, it, value)
        if marks := marks | self._conditions():
            card.options.append(StateBoxes("", marks))
        card.tracks.sort(key=lambda track: track.label not in kind.shown)
        return card

    def _add(self, card: Card, it: Field, value: Value) -> None:
        type_ = it.type.item if isinstance(it.type, ListOf) else it.type
        items = value if type(value) is tuple else (value,)
        if isinstance(type_, RecordOf):
            if records := [item for item in items if isinstance(item, Record)]:
                rows = [self._row(type_.record, each) for each in records]
                card.listings.append(RecordTable(type_.record, rows))
                card.tracks += self._record_tracks(type_.record, records)
        elif is_number(type_) and (tracks := [*self._tracks(it, items)]):
            card.tracks += tracks
        else:
            shown, written = it.name in card.kind.shown, it in self.usage.written
            is_blank = value in (None, (), "") or value is False or (written and value == 0)
            if not is_blank or (shown and is_number(type_)):
                card.stats.append(Stat(it, plain(value), shown and written))

    def _row(self, type_: RecordType, record: Record) -> dict[str, Plain]:
        """What is used up cannot be below 0, so there that stands for something else."""
        row = {name: plain(value) for name, value in record.fields.items()}
        for it in filter(self._is_used_up, type_.stored):
            if isinstance(number := record.fields[it.name], int | Ratio) and number < 0:
                row[it.name] = ""
        return row

    def _tracks(self, it: Field, items: Sequence[Value]) -> Iterator[Track]:
        for at, item in enumerate(items if self._is_used_up(it) else (), 1):
            if isinstance(item, int | Ratio) and item > 0:
                if isinstance(it.type, ListOf):
                    yield Track(f"{it.name} {at}", item, {})
                else:
                    yield Track(it.name, item, self._steps(it, item))

    def _record_tracks(self, type_: RecordType, records: list[Record]) -> Iterator[Track]:
        for at, fields in enumerate((record.fields for record in records), 1):
            name = fields.get("name", f"{type_.name} {at}")
            for it in filter(self._is_used_up, type_.stored):
                if isinstance(start := fields[it.name], int | Ratio) and start > 0:
                    yield Track(f"{name}: {it.name}", start, {})

    def _is_used_up(self, it: Field) -> bool:
        """However the rules word the loss, a number that decides who survives is one."""
        usage, survives = self.usage, self.piece.kind.fields.get("survives")
        is_vital = it in usage.written and survives is not None and self._reads(survives, it)
        return (it in usage.spent or is_vital) and it not in usage.refreshed

    def _reads(self, derived: Field, stored: Field) -> bool:
        if not (derived.derived and derived.routine and stored.owner in self.piece.kind.lineage):
            return False
        reads = effects_in(self.machine.program).reads(derived.routine)
        return any(read.field == stored.name for read in reads)

    def _steps(self, it: Field, start: Number) -> dict[str, list[tuple[Number, Plain]]]:
        """Where each shown formula turns as the field runs down, if it seldom does."""
        machine, piece = self.machine, self.piece
        shown = (piece.kind.fields[name] for name in piece.kind.shown)
        last = {f.name: readable(machine, piece, f.name) for f in shown if self._reads(f, it)}
        steps: dict[str, list[tuple[Number, Plain]]] = {name: [] for name in last}
        # A piece that has halves among its numbers may lose a half.
        numbers = (machine.stored(piece, f.name) for f in piece.kind.stored if is_number(f.type))
        parts = 1 if it.type == WHOLE else lcm(*(number.denominator for number in numbers))
        count = ceil(start * parts) if start * parts <= _LONGEST_SEARCH else 0
        machine.begin()
        for left in (ratio(n, parts) for n in range(count - 1, 0, -1)):
            machine.store(piece, it.name, left, None)
            for name in list(steps):
                if (value := readable(machine, piece, name)) != last[name]:
                    last[name] = value
                    steps[name].append((left, plain(value)))
                if len(steps[name]) > _MOST_STEPS:
                    del steps[name]
        machine.store(piece, it.name, start, None)
        return {name: turns for name, turns in steps.items() if turns}

    def _conditions(self) -> dict[str, bool]:
        """Those that it holds or may be given. One that no rule gives is the referee's to give."""
        kind, found = self.piece.kind, {}
        for name, condition in self.machine.program.conditions.items():
            suits = condition.lines.get(kind) or (kind.parent and not any(condition.lines.values()))
            if kind in self.usage.given_to.get(condition, [kind] if suits else []):
                found[name] = False
        return found | {held.name: True for held in self.machine.conditions_of(self.piece)}
