"""A small typed builder of WebAssembly text. Every local, parameter and result is an `i64`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from operator import add, and_, eq, ge, gt, le, lt, mul, ne, or_, rshift, sub
from typing import NamedTuple, NewType, assert_never

Local = NewType("Local", str)
Label = NewType("Label", str)
Instruction = NewType("Instruction", str)  # It leaves nothing on the stack.


class Int(NamedTuple):
    """Gives an `i64`. One that `is_atom` costs nothing, and may be used twice.

    A constant has its `number`, and a sum with a constant has its two `terms`.
    """

    text: str
    is_atom: bool = False
    number: int | None = None
    terms: tuple[Int, int] | None = None


# A test is kept as a tree until it is known where it leads, and is then written as jumps. Wasmtime
# would not see through one that worked out 0 or 1 only to branch on that.


class Flag(NamedTuple):
    """Gives an `i32`."""

    text: str


class Known(NamedTuple):
    holds: bool


class Not(NamedTuple):
    test: Test


class InTurn(NamedTuple):
    """`and`, which stops at the first that is false; or `or`, at the first that is true."""

    tests: Sequence[Test]
    stops_at: bool


class Chosen(NamedTuple):
    test: Test
    then: Test
    otherwise: Test


class Prepared(NamedTuple):
    steps: Sequence[Instruction]
    test: Test


Test = Flag | Known | Not | InTurn | Chosen | Prepared
Expression = Int | Test

TRAP = Int("(unreachable)")
NEVER = Known(False)
_ELSE, _END = Label("$else"), Label("$end")  # The innermost block of a name is the one meant.
_FOLDED = {"add": add, "sub": sub, "mul": mul, "and": and_, "or": or_, "shr_s": rshift}
_COMPARED = {"eq": eq, "ne": ne, "lt_s": lt, "le_s": le, "gt_s": gt, "ge_s": ge}


def constant(number: int) -> Int:
    return Int(f"(i64.const {number:d})", is_atom=True, number=number)


def get(local: Local) -> Int:
    return Int(f"(local.get {local})", is_atom=True)


def as_int(value: Expression) -> Int:
    if isinstance(value, Flag):
        return Int(f"(i64.extend_i32_u {value.text})")
    return value if isinstance(value, Int) else _chosen_int(value, constant(1), constant(0))


def as_test(value: Expression) -> Test:
    if not isinstance(value, Int):
        return value
    if value.number is not None:
        return Known(value.number != 0)
    return Flag(f"(i64.ne {value.text} (i64.const 0))")


def arithmetic(operator: str, left: Expression, right: Expression) -> Int:
    left, right = as_int(left), as_int(right)
    if operator in _FOLDED and left.number is not None and right.number is not None:
        return constant((_FOLDED[operator](left.number, right.number) + 2**63) % 2**64 - 2**63)
    terms = (left, right.number) if operator == "add" and right.number is not None else None
    return Int(f"(i64.{operator} {left.text} {right.text})", terms=terms)


def address(value: Int) -> str:
    """For a load or a store: its offset, and its operand. The offset costs no addition."""
    base, offset = value.terms if value.terms and value.terms[1] >= 0 else (value, 0)
    if base.number is not None:
        return f"offset={offset} (i32.const {base.number})"
    return f"offset={offset} (i32.wrap_i64 {base.text})"


def compare(operator: str, left: Expression, right: Expression) -> Test:
    left, right = as_int(left), as_int(right)
    if left.number is not None and right.number is not None:
        return Known(_COMPARED[operator](left.number, right.number))
    return Flag(arithmetic(operator, left, right).text)


def negation(test: Expression) -> Test:
    return Not(as_test(test))


def choice(test: Expression, then: Expression, otherwise: Expression) -> Expression:
    test = as_test(test)
    if isinstance(test, Known):
        return then if test.holds else otherwise
    if isinstance(then, Int) or isinstance(otherwise, Int):
        return _chosen_int(test, as_int(then), as_int(otherwise))
    return Chosen(test, then, otherwise)


def _chosen_int(test: Test, then: Int, otherwise: Int) -> Int:
    if isinstance(test, Known):
        return then if test.holds else otherwise
    if isinstance(test, Flag) and then.number is not None and otherwise.number is not None:
        return Int(f"(select {then.text} {otherwise.text} {test.text})")
    first = block(_ELSE, [jump_if(test, False, _ELSE), jump_with(_END, then)])
    return block_giving(_END, [first], otherwise)


def in_turn(tests: Sequence[Expression], stops_at: bool) -> Test:
    return InTurn([as_test(it) for it in tests], stops_at)


def after(steps: Sequence[Instruction], value: Expression) -> Expression:
    if not any(steps):
        return value
    if isinstance(value, Int):
        return Int(f"(block (result i64) {_lines(steps)} {value.text})")
    return Prepared(steps, value)


def call(function: str, arguments: Iterable[Expression]) -> Int:
    return Int(f"(call ${function} {' '.join(as_int(it).text for it in arguments)})")


def assign(local: Local, value: Expression) -> Instruction:
    return Instruction(f"(local.set {local} {as_int(value).text})")


def assign_all(values: Mapping[Local, Int]) -> Instruction:
    """All are worked out before any is assigned."""
    sets = [f"(local.set {local})" for local in reversed([*values])]
    return Instruction(" ".join([*(it.text for it in values.values()), *sets]))


def drop(value: Expression) -> Instruction:
    is_idle = isinstance(value, Int) and value.is_atom
    return Instruction("" if is_idle else f"(drop {as_int(value).text})")


def give_back(value: Expression) -> Instruction:
    return Instruction(f"(return {as_int(value).text})")


def jump(label: Label) -> Instruction:
    return Instruction(f"(br {label})")


def jump_with(label: Label, value: Int) -> Instruction:
    return Instruction(f"(br {label} {value.text})")


def jump_if(test: Test, holds: bool, label: Label) -> Instruction:
    """Jumps if the test comes out as `holds`, and otherwise carries on."""
    past = Label(f"{label}+")
    match test:
        case Flag():
            flag = test.text if holds else f"(i32.eqz {test.text})"
            return Instruction(f"(br_if {label} {flag})")
        case Known():
            return jump(label) if test.holds == holds else Instruction("")
        case Not():
            return jump_if(test.test, not holds, label)
        case InTurn() if test.stops_at == holds:
            return _lines([jump_if(it, holds, label) for it in test.tests])
        case InTurn():
            early = [jump_if(it, not holds, past) for it in test.tests[:-1]]
            return block(past, [*early, jump_if(test.tests[-1], holds, label)])
        case Chosen():
            other = Label(f"{label}-")
            first = [jump_if(test.test, False, other), jump_if(test.then, holds, label), jump(past)]
            return block(past, [block(other, first), jump_if(test.otherwise, holds, label)])
        case Prepared():
            return _lines([*test.steps, jump_if(test.test, holds, label)])
        case _:
            assert_never(test)


def branch(
    test: Expression, then: Sequence[Instruction], otherwise: Sequence[Instruction] = ()
) -> Instruction:
    test = as_test(test)
    if isinstance(test, Known):
        return _lines(then if test.holds else otherwise)
    first = [jump_if(test, False, _ELSE), *then]
    if not otherwise:
        return block(_ELSE, first)
    return block(_END, [block(_ELSE, [*first, jump(_END)]), *otherwise])


def block(label: Label, steps: Sequence[Instruction]) -> Instruction:
    """A jump to the label leaves it."""
    return Instruction(f"(block {label} {_lines(steps)})")


def block_giving(label: Label, steps: Sequence[Instruction], value: Int) -> Int:
    """It gives the value, unless a `jump_with` leaves it sooner."""
    return Int(f"(block {label} (result i64) {_lines(steps)} {value.text})")


def _lines(steps: Sequence[Instruction]) -> Instruction:
    return Instruction("\n".join(steps))


class Loop(NamedTuple):
    """A jump to `leave` is a `break`, and one to `next` is a `continue`."""

    leave: Label
    again: Label
    next: Label

    def around(
        self, test: Expression, body: Sequence[Instruction], advance: Sequence[Instruction] = ()
    ) -> Instruction:
        """The test is written twice, so that a turn needs only one jump."""
        more = as_test(test)
        turn = [block(self.next, body), *advance, jump_if(more, True, self.again)]
        turns = Instruction(f"(loop {self.again} {_lines(turn)})")
        return block(self.leave, [jump_if(more, False, self.leave), turns])


class Names:
    """Hands out the locals and labels of one function. `loops` are those being written."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix, self._numbers = prefix, count()
        self.loops: list[Loop] = []
        self.inlined = 0  # The size of the other functions that have been written into it.

    def local(self) -> Local:
        return Local(f"${self._prefix}{next(self._numbers)}")

    def label(self) -> Label:
        return Label(f"$to{next(self._numbers)}")

    @contextmanager
    def loop(self) -> Iterator[Loop]:
        self.loops.append(Loop(self.label(), self.label(), self.label()))
        yield self.loops[-1]
        self.loops.pop()

    def held(self, value: Expression, steps: list[Instruction]) -> Int:
        if isinstance(value, Int) and value.is_atom:
            return value
        steps.append(assign(local := self.local(), value))
        return get(local)


def function(
    name: str, parameters: Sequence[Local], steps: Sequence[Instruction], result: Int
) -> str:
    body = f"{_lines(steps)}\n{result.text}"
    used = dict.fromkeys(re.findall(r"local\.[gs]et ([^\s)]+)", body))
    given = " ".join(f"(param {it} i64)" for it in parameters)
    others = " ".join(f"(local {it} i64)" for it in used if it not in parameters)
    return f"(func ${name} {given} (result i64) {others}\n{body})"
