"""Builds the module for a program: its functions, and the tables that the runtime finds them by.

A position is data, and no part of it, so one module serves many positions of its game.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from importlib.resources import files

from ....compiler.lowering import choosing, conditions, functions, pieces, searching, turns
from ....compiler.lowering import operations as op
from ....compiler.lowering.functions import CallContext, Function
from ....compiler.lowering.layout import Layout
from ....compiler.lowering.primitives import Primitive
from ....compiler.program.declarations import Kind, Routine
from ...runtime.fields import tallied_fields
from .addresses import Addresses
from .calls import Calls
from .codec import Codec, DoesNotFit, Encoded
from .runtime import battles, lists, memory_layout, values
from .runtime.memory_layout import KindRow, Setting, Slot
from .translator import Root, Translator
from pennon.grammar.nodes import Moment


def row(items: Mapping[IntEnum, object]) -> list[object]:
    return [items[position] for position in sorted(items)]


class GameModule:
    """An entry is a function that the runtime may call, given a piece and a value.

    `actions` can be performed before the tactic starts, and `formula` worked out after it ends.
    Conditions are slow to compile, so rules that have none get them only if some are `made_up`.
    """

    def __init__(
        self,
        of: Layout,
        actions: bool = False,
        formula: Routine | None = None,
        made_up: bool = False,
    ) -> None:
        self.layout, self.codec = of, Codec(of.program)
        self.addresses = Addresses(of)
        self._roots: list[Root] = []
        self._entries: dict[object, int] = {}
        program = of.program
        if len(of.action_numbers) > memory_layout.MOST_ACTIONS:
            raise DoesNotFit
        has_conditions = made_up or bool(program.conditions)
        self._left_out = [] if has_conditions else [functions.Helper(conditions.end_expired)]
        self.givers = {
            it: self._entry(functions.Helper(conditions.give, (it,)), 3)
            for it in (None, *program.conditions.values())
            if has_conditions
        }
        self.actions = {it.name: self._performing(it) for it in program.actions.values() if actions}
        self.descent = self._entry(functions.Helper(searching.descend), 2) if of.searching else None
        self.blanks = {kind: self._blank(kind) for kind in program.all_kinds}
        self.rounds: dict[bool, int] = {}  # The tactic's entry, by whether it is in mid-round.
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

    def _blank(self, kind: Kind) -> list[Encoded]:
        slots: dict[int, object] = {Slot.KIND: kind, Slot.ORDER: -1, Slot.CONDITIONS: ()}
        slots[Slot.DEADLINES] = ()
        slots |= {self._offset(field.name): Encoded(values.UNSET) for field in kind.stored}
        memories = self.layout.first_memories(kind, {})
        slots |= {self.addresses.slots[slot]: memory for slot, memory in memories.items()}
        return [self.codec.encode(slots.get(at)) for at in range(0, self.addresses.piece_size, 8)]

    def _kind_row(self, kind: Kind) -> list[object]:
        defaults = {
            self._offset(it.name): self._evaluating(it.routine, lazy=True)
            for it in kind.stored
            if it.routine
        }
        playable = kind in self.layout.program.playable_kinds.values()
        reader = functions.ReadFields(kind, tallied_fields(kind))
        return row({
            KindRow.BLANK: self.blanks[kind],
            KindRow.STORED: [self._offset(field.name) for field in kind.stored],
            KindRow.DEFAULTS: [defaults.get(at) for at in range(0, self.addresses.first_cache, 8)],
            KindRow.ROSTER: self._roster(kind),
            KindRow.ROSTERS: [self._roster(it) for it in kind.lineage],
            KindRow.READER: self._entry(reader, 1) if playable else None,
        })  # fmt: skip

    def _settings(self, formula: Routine | None) -> dict[Setting, int]:
        of, program = self.layout, self.layout.program
        play_out = start_turns = None
        if program.plays_by_sequence:
            play_out = self._entry(functions.Helper(choosing.play_out), 2)
        elif program.tactic:
            for mid_round in (False, True):
                work = of.costs.of_routine(tactic := program.tactic_for(mid_round), in_tactic=True)
                self.rounds[mid_round] = self._entry(
                    functions.Body(tactic, CallContext.TACTIC), 0, work
                )
        if of.simulates_turns:
            start_turns = self._entry(functions.Helper(turns.start), 0)
        start_clocks = functions.Helper(conditions.start_clocks)
        at_start = functions.Helper(pieces.fire_at, (Moment.START,))
        ending = formula and self._evaluating(formula)
        if of.searching:
            ending = self._entry(functions.Helper(searching.conclude), 2)
        tables = {
            Setting.KINDS: [self._kind_row(kind) for kind in program.all_kinds],
            Setting.COUNTS: lists.SHORT_COUNTS,
            Setting.START_CLOCKS: self._entry(start_clocks, 1, lazy=True),
            Setting.MEET_THE_RULES: self._entry(functions.Helper(pieces.meet_the_rules), 1),
            Setting.FIRE_AT_START: self._entry(at_start, 0),
            Setting.SETTLE: self._entry(functions.Settle(), 0),
            Setting.JUDGE: self._entry(functions.Judge(), 0),
            Setting.START_TURNS: start_turns,
            Setting.PLAY_OUT: play_out,
            Setting.TACTIC: self.rounds.get(False),
            Setting.FORMULA: ending,
        }
        return {setting: self.codec.encode(table) for setting, table in tables.items()}

    def _text(self) -> str:
        calls = Calls(self.layout, [it.definition for it in self._roots], self._left_out)
        translator = Translator(calls, self.codec, self.addresses, self._roots)
        fight = translator.runtime.compiled(battles.fight)
        entries = " ".join(f"$entry{number}" for number in self._entries.values())
        pages = (memory_layout.TREE_END if self.layout.searching else memory_layout.END) >> 16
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
