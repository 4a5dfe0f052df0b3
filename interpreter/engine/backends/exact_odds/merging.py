"""Runs a function along all its paths at once, merging those that come to the same state.

Its caller sees a single fork, with a branch for each way that the function can end. Blocks are
translated as any other code is and run on the one machine, so a rule keeps its one meaning.
Whatever a service calls back into, such as a new piece's defaults, runs whole and unmerged.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from math import lcm
from typing import Any, NamedTuple

from ....compiler.lowering import functions
from ....compiler.lowering import operations as op
from ....compiler.lowering.definitions import define
from ....compiler.lowering.functions import Function
from ....compiler.lowering.layout import Slot, layout_of
from ....compiler.lowering.mode import Mode
from ....compiler.lowering.primitives import Service
from ....compiler.program.declarations import Program, Sort
from ....compiler.program.effects import Effects
from ....values.chances import TooIntricate
from ....values.dice import Roll
from ....values.numbers import Number
from ...runtime.backend import Linked, Memory
from ...runtime.machine import Machine, Refusal
from ...runtime.piece import Piece
from ...runtime.state import DiceSource, Write
from ..python.linker import PythonBackend
from ..python.translator import Numbering, translate
from .blocks import RETURNED, cut, parts_of
from .draws import DRAWS
from .paths import EveryPath, Fork

_WORK_A_RUN = 100  # What the merger's own part costs, in the machine's steps of work.
_WORK_A_RUN_IN_TURN = 800  # Each state then holds where play stands, too.
_WORK_A_WRITE = 20
_MOST_STATES = 30_000

Changes = frozenset[tuple[Piece, Slot, object]]


class _StateDelta(NamedTuple):
    """What a function has done to the battle so far, and what that has left to be seen to."""

    changes: Changes
    queued: tuple[frozenset[Piece | None], ...]
    departed: tuple[op.Cause, ...]
    forced: bool


class _Growing(tuple[object, ...]):
    """A list that is being made, held still so that it can be part of a key."""


# The live variables; the world, if the function can change it; and the latest roll's modifier.
_State = tuple[tuple[object, ...], _StateDelta | None, Number | Roll]
_Weight = tuple[int, int, int]  # So many ways, out of so many; and the work that is left.


class _Compiled(NamedTuple):
    """A function's blocks, and the numbers of those that paths go straight on through."""

    blocks: list[Callable[..., Any]]
    passing: frozenset[int]


class _Arrivals:
    """The states that wait at one block. Of paths that merge, the costliest sets the work left."""

    def __init__(self) -> None:
        self._states: dict[_State, _Weight] = {}

    def add(self, state: _State, ways: int, out_of: int, left: int) -> None:
        if (known := self._states.get(state)) is None:
            if len(self._states) == _MOST_STATES:
                raise TooIntricate
        else:
            more, theirs, their_left = known
            if theirs != out_of:
                common = lcm(theirs, out_of)
                ways, more, out_of = ways * (common // out_of), more * (common // theirs), common
            ways, left = ways + more, min(left, their_left)
        self._states[state] = ways, out_of, left

    def weighed(self) -> tuple[list[tuple[_State, int, int]], int]:
        """Each state with its ways, out of a common total, and the work that it has left."""
        total = lcm(*{out_of for _, out_of, _ in self._states.values()})
        return [
            (state, ways * (total // out_of), left)
            for state, (ways, out_of, left) in self._states.items()
        ], total


def changes_in(writes: Iterable[Write]) -> Changes:
    """What these come to, in whatever order they were made."""
    first: dict[tuple[Piece, Slot], object] = {}
    last = {}
    for piece, slot, old, new, _ in writes:
        first.setdefault((piece, slot), old)
        last[piece, slot] = new
    return frozenset((*place, new) for place, new in last.items() if new != first[place])


class _BlockNames(Numbering):
    """In a block, a function that rolls goes by the name of its merged form."""

    def __init__(self, usual: Numbering, rolls: Callable[[Function], bool]) -> None:
        self._usual, self._rolls = usual, rolls

    def function(self, function: Function) -> str:
        name = self._usual.function(function)
        return f"merged_{name}" if self._rolls(function) else name

    def new_constant(self) -> str:
        return self._usual.new_constant()


class Merger:
    """A back end with its one `machine`. While `path` is set, that chooses among merged endings.

    `earlier` must tell apart the states that commands begin in. `budget` is the work it may do.
    `modified` gives a path's dice with the command's one-off modifiers, if it has any.
    """

    mode = Mode.ODDS

    def __init__(self, program: Program, budget: int) -> None:
        self.layout, self.budget = layout_of(program), budget
        self._work_a_run = _WORK_A_RUN_IN_TURN if program.plays_by_sequence else _WORK_A_RUN
        self.path: EveryPath | None = None
        self.earlier: Hashable = None
        self.modified: Callable[[EveryPath], DiceSource] | None = None
        self._python = PythonBackend(self.layout, self.mode)
        self._names = _BlockNames(self._python.numbering, self._function_rolls)
        self._rolling: dict[Function, bool] = {}
        self._reads: dict[Function, set[str] | None] = {}
        self._spared = 0  # Work that the last run paid for, but that had been done before.
        self._blocks: dict[Function, _Compiled] = {}
        self._forks: dict[Hashable, Fork[tuple[_State, int]]] = {}
        self._refusal: tuple[Refusal, Any] | None = None
        self.machine = Machine(self)

    def link(self, memory: Memory, services: Mapping[Service, Callable[..., object]]) -> Linked:
        self._plain = self._python.link(memory, services)
        self.trail = self._plain.trail
        return self

    def function(self, function: Function) -> Callable[..., Any]:
        """Only what no service calls is merged: a command, its triggers, or a typed formula."""
        is_typed = isinstance(function, functions.Body) and function.routine.sort is Sort.FORMULA
        is_outermost = is_typed or isinstance(function, functions.Perform | functions.Settle)
        return partial(self._begin, function) if is_outermost else self._plain.function(function)

    # Compiling

    def _function_rolls(self, function: Function) -> bool:
        if isinstance(function, functions.Setter):
            return False  # To look would mean lowering one for every field.
        if function not in self._rolling:
            self._rolling[function] = False
            self._rolling[function] = self._rolls(define(self.layout, self.mode, function).steps)
        return self._rolling[function]

    def _rolls(self, node: object) -> bool:
        if isinstance(node, op.Apply) and node.operation in DRAWS:
            return True
        if isinstance(node, op.Invoke) and self._function_rolls(node.function):
            return True
        return any(map(self._rolls, parts_of(node)))

    def _compile(self, function: Function) -> _Compiled:
        memory, whole, blocks = self.machine.memory, self._python.compiled(function), []
        try:
            parts = cut(define(self.layout, self.mode, function), self._rolls)
        except RecursionError:
            raise TooIntricate from None
        for number, part in enumerate(parts):
            name = f"{self._names.function(function)}_{number}"
            translation = translate(name, part.definition, self._names)
            memory.update(translation.constants)
            for called, callee in translation.functions.items():
                run = self._draw if self._function_rolls(callee) else self._call_plainly
                memory.setdefault(called, partial(run, callee))
            code = compile(translation.source, "<rules>", "exec")
            self._python.by_name[name] = whole._replace(code=code, translation=translation)
            exec(code, memory)
            blocks.append(memory[name])
        return _Compiled(blocks, frozenset(n for n, it in enumerate(parts) if not it.merges))

    # Running

    def _begin(self, function: Function, *arguments: object) -> object:
        run = self._call if self.path and self._function_rolls(function) else self._call_plainly
        return run(function, *arguments)

    def _call_plainly(self, function: Function, *arguments: object) -> object:
        return self._plain.function(function)(*arguments)

    def _call(self, function: Function, *arguments: object) -> object:
        return self._take(self._fork(function, arguments))

    def _draw(self, function: Function, *arguments: object) -> object:
        """It is the first step of its block, so every path from one state meets the same fork."""
        assert self.path
        return self._take(self.path.first or self._fork(function, arguments))

    def _fork(self, function: Function, arguments: tuple[object, ...]) -> Fork[tuple[_State, int]]:
        machine = self.machine
        if function not in self._reads:
            self._reads[function] = self._all_that_matters_to(function)
        if (reads := self._reads[function]) is None:
            world: Hashable = self._world(0)
        else:
            fields = ((it, machine.field_in(it[1])) for it in machine.journal)
            seen = changes_in(it for it, field in fields if field is None or field in reads)
            world = seen, machine.forced
        key = function, arguments, world, self.earlier, machine.one_off
        if not (fork := self._forks.get(key)):
            fork = self._forks[key] = self._endings(function, arguments, changes=reads is None)
        return fork

    def _take(self, fork: Fork[tuple[_State, int]]) -> object:
        assert self.path
        (values, ending, self.machine.one_off), work = self.path.choose(fork)
        if not values:
            assert self._refusal
            raise self._refusal[0].with_traceback(self._refusal[1])
        if ending:
            self._enter(ending)
        self.machine.meter.spend(work)
        self._spared += work
        return values[0]

    def _all_that_matters_to(self, function: Function) -> set[str] | None:
        """The fields that it reads, if it is a formula that changes nothing."""
        if isinstance(function, functions.Body) and function.routine.sort is Sort.DEFINE:
            effects = self.layout.effects
            if not effects.of_routine(function.routine) & Effects.CHANGES:
                return {it.field for it in effects.reads(function.routine)}
        return None

    def _world(self, since: int, changes: Changes | None = None) -> _StateDelta:
        machine = self.machine
        if changes is None:
            self.budget -= _WORK_A_WRITE * (len(machine.journal) - since)
            changes = changes_in(machine.journal[since:])
        queued = tuple(map(frozenset, machine.queues.values()))
        return _StateDelta(changes, queued, tuple(machine.departed), machine.forced)

    def _enter(self, world: _StateDelta) -> None:
        machine = self.machine
        writes = [(it, slot, getattr(it, slot), new, None) for it, slot, new in world.changes]
        machine.journal += writes
        machine.do_again(writes)
        self._leave_waiting(world)

    def _leave_waiting(self, world: _StateDelta) -> None:
        """Gives a machine that is at rest all that the world has yet to see to."""
        machine = self.machine
        for queue, queued in zip(machine.queues.values(), world.queued, strict=True):
            queue |= queued
        machine.departed += world.departed
        machine.forced = world.forced

    def _go_back(self, since: int) -> None:
        self.machine.take_back(self.machine.journal[since:])
        del self.machine.journal[since:]

    def _endings(
        self, function: Function, arguments: tuple[object, ...], changes: bool
    ) -> Fork[tuple[_State, int]]:
        """Each with the most work that it can take. One with no value at all is a refusal."""
        machine, since = self.machine, len(self.machine.journal)
        if function not in self._blocks:
            self._blocks[function] = self._compile(function)
        path, dice, left = self.path, machine.dice, machine.meter.left
        self._spared = 0
        start = self._world(since) if changes else None
        waiting: dict[int, _Arrivals] = defaultdict(_Arrivals)
        waiting[0].add((arguments, start, machine.one_off), 1, 1, left)
        try:
            while (number := min(waiting)) != RETURNED:
                self._run(self._blocks[function], number, waiting, since)
        finally:
            self.path, machine.dice, machine.meter.left = path, dice, left
            if start:
                self._go_back(since)
                self._enter(start)
        endings, total = waiting[RETURNED].weighed()
        return Fork([((it, left - rest), ways) for it, ways, rest in endings], total)

    def _run(self, code: _Compiled, number: int, waiting: dict[int, _Arrivals], since: int) -> None:
        """Takes each state that waits at a block on to the next place to wait, in every way."""
        machine, meter, journal = self.machine, self.machine.meter, self.machine.journal
        assert self.path
        states, total = waiting.pop(number).weighed()
        entered: _StateDelta | None = None  # The machine's, with `mark` writes in its journal.
        now, mark = entered, since
        for (variables, world, one_off), ways, left in states:
            if world and world != entered:
                self._go_back(since)
                self._enter(world)
                entered, now, mark = world, world, len(journal)
            self.path = path = EveryPath(self.path.forks)
            machine.dice = self.modified(path) if self.modified else path
            more = True
            while more:
                if world and (len(journal) > mark or now != world):
                    self._go_back(mark)
                    self._leave_waiting(world)
                meter.left, machine.one_off = left, one_off
                to, live = self._step(code, number, variables)
                now, rest = None, meter.left
                if world and live is not None:
                    now = self._world(since, world.changes if len(journal) == mark else None)
                state = live or (), now, machine.one_off
                waiting[to].add(state, ways * path.ways, total * path.out_of, rest)
                self.budget -= self._work_a_run + left - rest - self._spared
                self._spared = 0
                if self.budget < meter.refilled:
                    raise TooIntricate
                more = path.advance()

    def _step(
        self, code: _Compiled, to: int, variables: tuple[object, ...]
    ) -> tuple[int, tuple[object, ...] | None]:
        """Where it next waits, and with what; or with none, if it is refused."""
        blocks, passing = code
        if _Growing in map(type, variables):
            variables = tuple(list(it) if type(it) is _Growing else it for it in variables)
        try:
            result = blocks[to](*variables)
            while result[0] in passing:
                result = blocks[result[0]](*result[1:])
        except Refusal as refusal:
            self._refusal = refusal, refusal.__traceback__
            return RETURNED, None
        if list in map(type, result):
            result = tuple(_Growing(it) if type(it) is list else it for it in result)
        return result[0], result[1:]
