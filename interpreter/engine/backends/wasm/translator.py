"""Translates the lowered program into WebAssembly text. Users' text is never part of it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, assert_never, cast

from ....compiler.lowering import functions, layout
from ....compiler.lowering import operations as op
from ....compiler.lowering.functions import CallContext, Function
from ....compiler.lowering.helpers import list_of
from ....compiler.lowering.layout import Global
from ....compiler.lowering.primitives import Primitive, Service
from ....values.dice import Dice
from ....values.plain import Value
from ....values.records import Record
from . import builder as b
from .addresses import Addresses
from .builder import Expression, Instruction, Local
from .calls import Calls
from .codec import Codec, DoesNotFit
from .routines import FAILURES, ON_CELLS, QUERIES, ROUTINES, TESTS, WHOLE_COMPARISONS, WHOLE_SUMS
from .runtime import dice, garbage, intrinsics, memo, pieces, queues, values
from .runtime.memory_layout import Cell, Slot
from .runtime_compiler import Routine, Runtime

_NONE = b.constant(values.NONE)
_EFFORT_A_REPEAT = 2
# Past these, inlining would only make a function slow to compile.
_MOST_INLINED, _DEEPEST_INLINED, _MOST_REPEATED = 10_000, 9, 120


class Root(NamedTuple):
    """One that is `lazy` may read the fields of a piece whose defaults are not all known."""

    name: str
    definition: op.Definition
    lazy: bool


class Translator:
    def __init__(self, calls: Calls, codec: Codec, addresses: Addresses, roots: list[Root]) -> None:
        self.calls, self.codec, self.addresses, self.runtime = calls, codec, addresses, Runtime()
        self._names: dict[tuple[Function, bool], str] = {}
        self._waiting = list(roots)

    def name(self, function: Function, lazy: bool) -> str:
        if (function, lazy) not in self._names:
            self._names[function, lazy] = name = f"f{len(self._names)}"
            self._waiting.append(Root(name, self.calls.definitions[function], lazy))
        return self._names[function, lazy]

    def functions(self) -> list[str]:
        """The roots, and all that those need."""
        texts = []
        while self._waiting:
            name, definition, lazy = self._waiting.pop()
            writer = _Writer(self, b.Names(), lazy)
            parameters = [*map(writer.local, definition.parameters)]
            texts.append(b.function(name, parameters, writer.steps(definition.steps), _NONE))
        return [*texts, *self.runtime.functions.values()]


def _may_decide(function: Function) -> bool:
    if isinstance(function, functions.Body | functions.Hook | functions.Call):
        return function.manner is CallContext.TACTIC
    return isinstance(function, functions.Command)


class _Writer:
    """Writes one definition. A `Test` that it gives is yes or no, until `value` makes it a value.

    `exits` has a label for each definition that is being inlined, with this one's last.
    """

    def __init__(
        self, translator: Translator, names: b.Names, lazy: bool, exits: Sequence[b.Label] = ()
    ) -> None:
        self.translator, self.names, self.lazy, self.exits = translator, names, lazy, exits
        self.addresses, self.call = translator.addresses, translator.runtime.call
        self.locals: dict[op.Variable, Local] = {}

    def local(self, variable: op.Variable) -> Local:
        if variable not in self.locals:
            self.locals[variable] = self.names.local()
        return self.locals[variable]

    def _cell(self, cell: op.Value) -> b.Int:
        assert isinstance(cell, Global)
        return b.constant(self.addresses.cells[cell])

    # Steps

    def steps(self, steps: op.Steps) -> list[Instruction]:
        return [instruction for step in steps for instruction in self._step(step)]

    def _step(self, step: op.Step) -> list[Instruction]:
        match step:
            case op.SourceMark():
                return []
            case op.Bind():
                return self._bind(step.target, self.value(step.value))
            case op.Put():
                offset = b.constant(self.addresses.slots[step.slot])
                return self._do(
                    values.set_slot, self.value(step.piece), offset, self.value(step.value)
                )
            case op.Do():
                return [b.drop(self._either(step.value))]
            case op.Charge():
                return self._do(values.charge, self.value(step.work))
            case op.Branch():
                done = self.names.label()
                arms = [
                    b.branch(self.test(arm.test), [*self.steps(arm.steps), b.jump(done)])
                    for arm in step.arms
                ]
                return [b.block(done, [*arms, *self.steps(step.otherwise)])]
            case op.Loop():
                return self._loop(step)
            case op.Repeat():
                with self.names.loop() as loop:
                    counted = self._do(values.count_effort, b.constant(_EFFORT_A_REPEAT))
                    return [loop.around(b.constant(1), [*counted, *self.steps(step.steps)])]
            case op.Break():
                return [b.jump(self.names.loops[-1].leave)]
            case op.Continue():
                return [b.jump(self.names.loops[-1].next)]
            case op.Return():
                return [self._return(self.value(step.value))]
            case op.Attempt():
                return self.steps(step.steps)  # A fault traps, and Python takes the battle over.
            case op.Finally() | op.Pause():
                raise AssertionError("a simulation keeps no trace, and never pauses")
            case _:
                assert_never(step)

    def _bind(self, target: op.Variable | Global, value: b.Int) -> list[Instruction]:
        if isinstance(target, op.Variable):
            return [b.assign(self.local(target), value)]
        return self._do(intrinsics.store, self._cell(target), value)

    def _return(self, value: b.Int) -> Instruction:
        return b.jump_with(self.exits[-1], value) if self.exits else b.give_back(value)

    def _do(self, routine: Routine, *arguments: Expression) -> list[Instruction]:
        return [b.drop(self.call(routine, *arguments))]

    def _loop(self, step: op.Loop) -> list[Instruction]:
        items, at, end = (self.names.local() for _ in range(3))
        start = [
            b.assign(items, self.value(step.items)),
            b.assign(at, self.call(values.start_of, b.get(items))),
            b.assign(end, self.call(values.end_of, b.get(items))),
        ]
        start += self._do(values.count_effort, self.call(values.length, b.get(items)))
        take = b.assign(self.local(step.variable), self.call(intrinsics.load, b.get(at)))
        advance = b.assign(at, b.arithmetic("add", b.get(at), b.constant(8)))
        with self.names.loop() as loop:
            more = b.compare("lt_s", b.get(at), b.get(end))
            return [*start, loop.around(more, [take, *self.steps(step.steps)], [advance])]

    # Values

    def value(self, value: op.Value) -> b.Int:
        result = self._either(value)
        if isinstance(result, b.Int):
            return result
        return b.as_int(b.choice(result, b.constant(values.YES), b.constant(values.NO)))

    def test(self, value: op.Value) -> b.Test:
        match value:
            case op.Literal(value=bool() as holds):
                return b.Known(holds)
            case op.Select():
                return b.Chosen(*map(self.test, (value.test, value.then, value.otherwise)))
            case op.After():
                return b.Prepared(self.steps(value.steps), self.test(value.value))
        result = self._either(value)
        return b.as_test(self.call(values.is_yes, result) if isinstance(result, b.Int) else result)

    def _either(self, value: op.Value) -> Expression:
        match value:
            case op.Literal():
                return self._literal(value)
            case op.Variable():
                return b.get(self.local(value))
            case Global():
                if value in (layout.RANDOM, layout.USED):  # The runtime knows where these are.
                    return _NONE
                return self.call(intrinsics.load, self._cell(value))
            case op.Load():
                offset = self.addresses.slots[value.slot]
                lazily = self.lazy and Slot.OTHERS <= offset < self.addresses.first_cache
                read = pieces.field if lazily else values.slot
                return self.call(read, self.value(value.piece), b.constant(offset))
            case op.Apply():
                if value.to_wholes and value.operation in WHOLE_SUMS:
                    return self.call(WHOLE_SUMS[value.operation], *map(self.value, value.operands))
                if value.to_wholes and value.operation in WHOLE_COMPARISONS:
                    left, right = map(self.value, value.operands)
                    return b.compare(WHOLE_COMPARISONS[value.operation], left, right)
                return self._apply(value.operation, value.operands)
            case op.Invoke():
                return self._invoke(value)
            case op.Select():
                return b.choice(
                    self.test(value.test), self.value(value.then), self.value(value.otherwise)
                )
            case op.Both() | op.Either():
                return b.in_turn(list(map(self.test, value.tests)), isinstance(value, op.Either))
            case op.Otherwise():
                steps: list[Instruction] = []
                first = self.names.held(self.value(value.first), steps)
                is_none = b.compare("eq", first, _NONE)
                return b.after(steps, b.choice(is_none, self.value(value.second), first))
            case op.After():
                return b.after(self.steps(value.steps), self._either(value.value))
            case _:
                assert_never(value)

    def _literal(self, literal: op.Literal) -> b.Int:
        """Types, shapes and causes are tuples too, but of classes of their own."""
        codec, value = self.translator.codec, literal.value
        is_part = isinstance(value, tuple) and not isinstance(value, Dice | Record)
        try:
            encode = codec.descriptor if is_part and type(value) is not tuple else codec.encode
            return b.constant(encode(value))
        except DoesNotFit:
            return b.TRAP

    def _invoke(self, invoke: op.Invoke) -> Expression:
        arguments = [self.value(it) for it in invoke.arguments]
        if not self.lazy and self.translator.calls.leaves_only_garbage(invoke.function):
            return self._releasing(invoke.function, arguments)
        result = self._call(invoke.function, arguments)
        if not _may_decide(invoke.function):
            return result
        decided = self.call(intrinsics.load, b.constant(Cell.DECIDED))
        return b.after([b.drop(result), b.branch(decided, [self._return(_NONE)])], _NONE)

    def _releasing(self, function: Function, arguments: Sequence[b.Int]) -> Expression:
        """The arguments come first, since the caller may keep what they make."""
        steps: list[Instruction] = []
        result = self._call(function, [self.names.held(it, steps) for it in arguments])
        heap = self.names.held(self.call(intrinsics.load, b.constant(Cell.HEAP)), steps)
        kept, has_board = self.names.held(result, steps), layout.STANDING in self.addresses.slots
        standing = self.value(op.Load(layout.BATTLE, layout.STANDING)) if has_board else _NONE
        return b.after([*steps, *self._do(garbage.release, heap, standing)], kept)

    def _call(self, function: Function, arguments: Sequence[b.Int]) -> b.Int:
        calls = self.translator.calls
        inlined = self.names.inlined + calls.sizes[function]
        has_room = inlined <= _MOST_INLINED and len(self.exits) < _DEEPEST_INLINED
        if not (has_room and (calls.counts[function] - 1) * calls.sizes[function] < _MOST_REPEATED):
            return b.call(self.translator.name(function, self.lazy), arguments)
        self.names.inlined = inlined
        definition, done = calls.definitions[function], self.names.label()
        inner = _Writer(self.translator, self.names, self.lazy, [*self.exits, done])
        given = zip(definition.parameters, arguments, strict=True)
        steps = [b.assign(inner.local(parameter), value) for parameter, value in given]
        return b.block_giving(done, steps + inner.steps(definition.steps), _NONE)

    def _list(self, items: Sequence[op.Value]) -> Expression:
        steps: list[Instruction] = []
        count = b.constant(len(items))
        made = self.names.held(self.call(values.new_list, count, count), steps)
        for at, item in enumerate(items):
            steps += self._do(values.set_item, made, b.constant(at), self.value(item))
        return b.after(steps, made)

    def _apply(self, operation: Primitive | Service, operands: Sequence[op.Value]) -> Expression:
        if special := self._special(operation, operands):
            return special
        if operation in QUERIES:
            first, *rest = operands
            second = rest[0] if len(rest) == 1 else list_of(*rest) if rest else op.NOTHING
            query = b.constant(QUERIES[operation])
            return self.call(memo.answer, query, self.value(first), self.value(second))
        arguments = [self.value(operand) for operand in operands]
        if operation in TESTS:
            return b.as_test(self.call(TESTS[operation], *arguments))
        return b.as_int(self.call(ROUTINES[operation], *arguments))

    def _special(
        self, operation: Primitive | Service, operands: Sequence[op.Value]
    ) -> Expression | None:
        """Those that are more than a call with the values of their operands."""
        match operation:
            case _ if operation in FAILURES:
                return b.TRAP
            case Primitive.NOT:
                return b.negation(self.test(operands[0]))
            case Primitive.UNEQUAL | Primitive.NOT_SAME:
                opposite = Primitive.EQUAL if operation is Primitive.UNEQUAL else Primitive.SAME
                return b.negation(self._apply(opposite, operands))
            case Primitive.EQUAL if any(map(_is_simple_literal, operands)):
                return self._apply(Primitive.SAME, operands)
            case Primitive.TOO_LARGE:  # Whatever fits in a value is far within the limit on digits.
                return b.after([b.drop(self._either(operands[0]))], b.NEVER)
            case Primitive.IS_KIND:
                return self._apply(Primitive.SAME, [op.Load(operands[0], layout.KIND), operands[1]])
            case Primitive.IS_AMONG_KINDS:
                return self._is_among(*operands)
            case Primitive.AS_NAMED:
                return self._either(operands[1])
            case Primitive.MAKE_LIST:
                known = [it.value for it in operands if isinstance(it, op.Literal)]
                if len(known) == len(operands) and all(type(it) in (int, str) for it in known):
                    return self._literal(op.Literal(cast(Value, tuple(known))))
                return self._list(operands)
            case Primitive.APPEND | Primitive.SORT_PAIRS:
                assert isinstance(operands[0], op.Variable | Global)  # The list may move.
                moved = self.call(ROUTINES[operation], *map(self.value, operands))
                return b.after(self._bind(operands[0], b.as_int(moved)), _NONE)
            case _ if operation in ON_CELLS:
                rest = map(self.value, operands[1:])
                return self.call(ROUTINES[operation], self._cell(operands[0]), *rest)
            case Primitive.HAS_ITEMS if operands[0] in self.addresses.queues:
                return self.call(queues.is_waiting, self._cell(operands[0]))
            case Service.TEXT:
                return self.call(memo.text, self._list(operands))
            case Service.ROLL:
                return self._roll(*operands)
        return None

    def _is_among(self, piece: op.Value, kinds: op.Value) -> Expression:
        assert isinstance(kinds, op.Literal) and isinstance(kinds.value, frozenset)
        steps: list[Instruction] = []
        held, tests = self.names.held(self.value(piece), steps), []
        numbers = sorted(map(self.translator.codec.number_of, kinds.value))
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            ends = [b.constant(number) for _, number in run]
            tests.append(self.call(pieces.is_between_kinds, held, ends[0], ends[-1]))
        return b.after(steps, b.in_turn(tests, stops_at=True))

    def _roll(
        self, node: op.Value, mark: op.Value, thrown: op.Value, *rest: op.Value
    ) -> Expression:
        steps: list[Instruction] = []
        *options, label, roller = rest
        given = self.names.held(self._list([thrown, *options]), steps)
        steps += [b.drop(self._either(label)), b.drop(self._either(roller))]
        thrown_dice = self.call(values.item, given, b.constant(0))
        return b.after(steps, self.call(dice.roll, self.value(node), thrown_dice, given))


def _is_simple_literal(value: op.Value) -> bool:
    return isinstance(value, op.Literal) and not isinstance(value.value, tuple)
