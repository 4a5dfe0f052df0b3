"""The whole numbers that the `require` lines of an action, and of its constraints, leave open."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ...compiler.program import tree
from ...compiler.program.declarations import Local, Program, Routine, Sort
from ...compiler.program.effects import effects_in
from ...compiler.program.types import TRUTH
from ...compiler.program.walking import walk
from ...engine.runtime.machine import Machine
from pennon.grammar.diagnostics import PennonError

_FAR = 10**9  # A test that passes out here is taken to go on passing.
_NEAR = range(-1000, 1001)  # Where to look for the values of a test that fails at both ends.


class _Test(NamedTuple):
    """A formula of the parameters up to one of them. It `limits` that one if it reads it."""

    formula: Routine
    limits: bool


def _conjuncts(test: tree.Expression) -> list[tree.Expression]:
    if isinstance(test, tree.And):
        return [part for operand in test.operands for part in _conjuncts(operand)]
    return [test]


def _opening_tests(program: Program, routine: Routine, index: int) -> Iterator[_Test]:
    """What it requires before it does anything, as far as that needs no later parameter."""
    known, lets = routine.parameters[: index + 1], list[tree.Let]()

    def needed(node: tree.Node) -> set[Local]:
        read = {it.local for it in walk(node) if isinstance(it, tree.ReadLocal)}
        return read.union(*(needed(it.value) for it in lets if it.local in read))

    for line in routine.body:
        if not (isinstance(line, tree.Let | tree.Require) and effects_in(program).is_quiet(line)):
            return
        if isinstance(line, tree.Let):
            lets.append(line)
            continue
        for test in _conjuncts(line.test):
            if (read := needed(test)).isdisjoint(routine.parameters[index + 1 :]):
                used = (it for it in lets if it.local in read)
                body: tree.Block = (*used, tree.Return(line.span, test))
                formula = Routine(Sort.FORMULA, routine.name, line.span, "", known, body, TRUTH)
                yield _Test(formula, known[-1] in read)


@lru_cache(maxsize=256)
def _tests(program: Program, action: Routine, index: int) -> list[_Test]:
    routines = (*action.constraints, action)
    return [test for routine in routines for test in _opening_tests(program, routine, index)]


def _passes(machine: Machine, formula: Routine, earlier: tuple[Any, ...], number: int) -> bool:
    try:
        with machine.meter.apart(), machine.explaining_faults():
            return bool(machine.look(formula, *earlier, number))
    except PennonError:
        return False


def whole_numbers(machine: Machine, action: Routine, earlier: tuple[Any, ...]) -> range | None:
    """For the parameter after those `earlier`. None unless it is bounded both ways."""
    low, high, every = -_FAR, _FAR, range(-_FAR, _FAR + 1)
    for formula, limits in _tests(machine.program, action, len(earlier)):
        passes = partial(_passes, machine, formula, earlier)
        match passes(-_FAR), passes(_FAR):
            case False, True:
                low = max(low, every[bisect_left(every, True, key=passes)])
            case True, False:
                high = min(high, every[bisect_left(every, True, key=lambda n: not passes(n))] - 1)
            case False, False if not limits:
                return range(0)
            case False, False:
                found = [*filter(passes, _NEAR)]
                if found and _NEAR[0] < found[0] and found[-1] < _NEAR[-1]:
                    low, high = max(low, found[0]), min(high, found[-1])
    return range(low, high + 1) if low > -_FAR and high < _FAR else None
