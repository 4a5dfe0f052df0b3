"""Builds the module for a program: its functions, and the tables that the runtime finds them by.

A position is data, and no part of it, so one module serves every position of its game.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from importlib.resources import files

from ....compiler.lowering import functions, layout
from ....compiler.lowering import operations as op
from ....compiler.lowering.functions import CallContext, Function
from ....compiler.lowering.layout import Layout
from ....compiler.lowering.primitives import Primitive
from ....compiler.program.declarations import Field, Kind, Routine
from ....compiler.program.effects import CONDITIONS, ROSTER
from ....compiler.program.types import PieceOf, holds_pieces
from ...runtime.fields import tallied_fields
from .addresses import Addresses
from .codec import Codec, DoesNotFit, Encoded
from .runtime import battles, lists, memory_layout, values
from .runtime.memory_layout import FieldRow, KindRow, Setting, Slot, TriggerRow
from .translator import Root, Translator
from pennon.grammar.nodes import Moment


def row(items: Mapping[IntEnum, object]) -> list[object]:
    return [items[position] for position in sorted(items)]


class GameModule:
    """An entry is a function that the runtime may call, given a piece and a value.

    `actions` can be performed before the tactic starts, and `formula` worked out after it ends.
    """

    def __init__(self, of: Layout, actions: bool = False, formula: Routine | None = None) -> None:
        self.layout, self.codec = of, Codec(of.program)
        self.addresses = Addresses(of)
        self._roots: list[Root] = []
        self._entries: dict[object, int] = {}
        program = of.program
        if len(of.action_numbers) > memory_layout.MOST_ACTIONS:
            raise DoesNotFit
        has_conditions = bool(program.clocks or program.conditions)
        self.fields = {
            (kind, field.name): self._field_row(kind, field, has_conditions)
            for kind in program.all_kinds
            for field in kind.stored
        }
        self.clocks = {
            name: self._evaluating(it.routine, True) for name, it in program.clocks.items()
        }
        self.condition_lines = {
            (kind, name): [(it.field, it.alteration, self._evaluating(it.operand)) for it in lines]
            for name, condition in program.conditions.items()
            for kind, lines in condition.lines.items()
        }
        self.actions = {it.name: self._performing(it) for it in program.actions.values() if actions}
        self.blanks = {kind: self._blank(kind) for kind in program.all_kinds}
        self.settings = self._settings(formula)
        self.text = self._text()

    # Entries

    def _entry(self, function: Function, arity: int, work: int = 0, lazy: bool = False) -> int:
        if (function, lazy) not in self._entries:
            parameters = [op.Variable(), op.Variable()]
            arguments: list[op.Value] = [*parameters, op.NOTHING]
            call = op.Invoke(function, arguments[:arity])
            steps: list[op.Step] = [op.Charge(op.Literal(work)), op.Return(call)]
            self._add((function, lazy), op.Definition(parameters, steps), lazy)
        return self._entries[function, lazy]

    def _add(self, key: object, definition: op.Definition, lazy: bool = False) -> int:
        self._entries[key] = number = len(self._entries)
        self._roots.append(Root(f"entry{number}", definition, lazy))
        return number

    def _evaluating(self, routine: Routine, lazy: bool = False) -> int:
        work = self.layout.costs.of_routine(routine)
        return self._entry(functions.Body(routine), len(routine.parameters), work, lazy)

    def _performing(self, action: Routine) -> int:
        given = op.Variable()
        count = len(action.parameters)
        arguments = [op.apply(Primitive.PART, given, op.Literal(n)) for n in range(count)]
        call = op.Do(op.Invoke(functions.Command(action, cleared=False), arguments))
        return self._add(action, op.Definition([op.Variable(), given], [call]))

    # Tables

    def _offset(self, field: str) -> int:
        return self.addresses.slots[self.layout.fields[field]]

    def _roster(self, kind: Kind) -> int:
        return self.addresses.cells[self.layout.rosters[kind]]

    def _field_row(self, kind: Kind, field: Field, has_conditions: bool) -> list[object]:
        name, type_ = field.name, field.declared
        tests = [
            (
                self._evaluating(it.routine.test_alone),
                self._roster(it.kind) if name in it.shared else None,
            )
            for it in self.layout.requires
            if has_conditions and (name in it.shared or (name in it.own and kind.is_a(it.kind)))
        ]
        may_be_set = has_conditions or holds_pieces(type_)
        return row({
            FieldRow.SLOT: self._offset(name),
            FieldRow.SETTER: self._entry(functions.Setter(name), 3) if may_be_set else None,
            FieldRow.IS_NEEDED: isinstance(type_, PieceOf) and not type_.optional,
            FieldRow.TESTS: tests,
        })  # fmt: skip

    def _blank(self, kind: Kind) -> list[object]:
        slots: dict[int, object] = {Slot.KIND: kind, Slot.ORDER: -1, Slot.CONDITIONS: ()}
        slots[Slot.DEADLINES] = ()
        slots |= {self._offset(field.name): Encoded(values.UNSET) for field in kind.stored}
        for trigger in self.layout.program.triggers:
            if memory := self.layout.memories.get(trigger.name):
                watches = kind.is_a(trigger.kind)
                slots[self.addresses.slots[memory]] = layout.ARMED if watches else layout.SPENT
        return [self.codec.encode(slots.get(at)) for at in range(0, self.addresses.piece_size, 8)]

    def _kind_row(self, kind: Kind) -> list[object]:
        defaults = {
            self._offset(it.name): self._evaluating(it.routine, lazy=True)
            for it in kind.stored
            if it.routine
        }
        watches = [watch for watch in self.layout.requires if kind.is_a(watch.kind)]
        holders = [it for it in kind.stored if holds_pieces(it.declared)]
        playable = kind in self.layout.program.playable_kinds.values()
        reader = functions.ReadFields(kind, tallied_fields(kind))
        return row({
            KindRow.BLANK: self.blanks[kind],
            KindRow.STORED: [self._offset(field.name) for field in kind.stored],
            KindRow.DEFAULTS: [defaults.get(at) for at in range(0, self.addresses.first_cache, 8)],
            KindRow.ROSTER: self._roster(kind),
            KindRow.ROSTERS: [self._roster(it) for it in kind.lineage],
            KindRow.REQUIREMENTS: [self.addresses.cells[watch.queue] for watch in watches],
            KindRow.HOLDERS: [self.fields[kind, field.name] for field in holders],
            KindRow.READER: self._entry(reader, 1) if playable else None,
        })  # fmt: skip

    def _settings(self, formula: Routine | None) -> dict[Setting, int]:
        of, program, tactic = self.layout, self.layout.program, self.layout.program.tactic
        assert tactic
        triggers = [
            row({
                TriggerRow.MEMORY: self.addresses.slots[of.memories[it.name]],
                TriggerRow.CONDITION: it.condition and self._evaluating(it.condition),
                TriggerRow.ONCE: it.once,
            })
            for it in program.triggers
            if it.name in of.memories
        ]  # fmt: skip
        starters = [it for it in program.triggers if it.moment is Moment.START]
        roster_watches = [watch for watch in of.watches if ROSTER in watch.shared]
        round_work = of.costs.of_routine(tactic, in_tactic=True)
        tables = {
            Setting.KINDS: [self._kind_row(kind) for kind in program.all_kinds],
            Setting.FIRST_CACHE: self.addresses.first_cache,
            Setting.TRIGGERS: triggers,
            Setting.STARTERS: [
                (self._roster(it.kind), self._evaluating(it.routine)) for it in starters
            ],
            Setting.ROSTER_QUEUES: [self.addresses.cells[it.queue] for it in roster_watches],
            Setting.COUNTS: lists.SHORT_COUNTS,
            Setting.SETTLE: self._entry(functions.Settle(), 0),
            Setting.JUDGE: self._entry(functions.Judge(), 0),
            Setting.TACTIC: self._entry(functions.Body(tactic, CallContext.TACTIC), 0, round_work),
            Setting.SET_CONDITIONS: self._entry(functions.Setter(CONDITIONS), 3),
            Setting.FORMULA: formula and self._evaluating(formula),
        }
        settings: dict[Setting, int] = {
            it: self.codec.encode(table) for it, table in tables.items()
        }
        return settings | {Setting.PIECE_SIZE: self.addresses.piece_size}

    def _text(self) -> str:
        translator = Translator(self.layout, self.codec, self.addresses, self._roots)
        fight = translator.runtime.compiled(battles.fight)
        entries = " ".join(f"$entry{number}" for number in self._entries.values())
        pages = memory_layout.END >> 16
        parts = (
            "(type $entry (func (param i64 i64) (result i64)))",
            '(import "python" "ask" (func $ask_python (param i64 i64 i64) (result i64)))',
            f'(memory (export "memory") {pages} {pages})',
            f"(table funcref (elem {entries}))",
            f"(global $keys i32 (i32.const {memory_layout.KEYS}))",
            f"(global $twisters i32 (i32.const {memory_layout.TWISTERS}))",
            f"(global $streams i32 (i32.const {memory_layout.STREAMS}))",
            files(memory_layout.__package__).joinpath("twister.wat").read_text(encoding="utf-8"),
            *translator.functions(),
            f'(export "fight" (func ${fight}))',
        )
        return "(module\n" + "\n".join(parts) + ")"
