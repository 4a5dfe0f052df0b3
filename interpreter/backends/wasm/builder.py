"""A small typed builder of WebAssembly text. Every local, parameter and result is an `i64`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from operator import add, and_, mul, or_, rshift, sub
from typing import NamedTuple, NewType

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


class Test(NamedTuple):
    """Gives an `i32`, as a condition must."""

    text: str


Expression = Int | Test

TRAP = Int("(unreachable)")
NEVER = Test("(i32.const 0)")
_FOLDED = {"add": add, "sub": sub, "mul": mul, "and": and_, "or": or_, "shr_s": rshift}


def constant(number: int) -> Int:
    return Int(f"(i64.const {number:d})", is_atom=True, number=number)


def get(local: Local) -> Int:
    return Int(f"(local.get {local})", is_atom=True)


def as_int(value: Expression) -> Int:
    return value if isinstance(value, Int) else Int(f"(i64.extend_i32_u {value.text})")


def as_test(value: Expression) -> Test:
    return value if isinstance(value, Test) else Test(f"(i64.ne {value.text} (i64.const 0))")


def arithmetic(operator: str, left: Expression, right: Expression) -> Int:
    left, right = as_int(left), as_int(right)
    if operator in _FOLDED and left.number is not None and right.number is not None:
        return constant((_FOLDED[operator](left.number, right.number) + 2**63) % 2**64 - 2**63)
    terms = (left, right.number) if operator == "add" and right.number is not None else None
    return Int(f"(i64.{operator} {left.text} {right.text})", terms=terms)


def address(value: Int) -> str:
    """For a load or a store: its offset, and its operand. One bounds check serves many offsets."""
    base, offset = value.terms if value.terms and value.terms[1] >= 0 else (value, 0)
    if base.number is not None:
        return f"offset={offset} (i32.const {base.number})"
    return f"offset={offset} (i32.wrap_i64 {base.text})"


def compare(operator: str, left: Expression, right: Expression) -> Test:
    return Test(arithmetic(operator, left, right).text)


def negation(test: Expression) -> Test:
    return Test(f"(i32.eqz {as_test(test).text})")


def choice(test: Expression, then: Expression, otherwise: Expression) -> Expression:
    condition = as_test(test).text
    if isinstance(then, Test) and isinstance(otherwise, Test):
        return Test(f"(if (result i32) {condition} (then {then.text}) (else {otherwise.text}))")
    options = f"(then {as_int(then).text}) (else {as_int(otherwise).text})"
    return Int(f"(if (result i64) {condition} {options})")


def in_turn(tests: Sequence[Expression], stops_at: bool) -> Test:
    """`and`, which stops at the first that is false; or `or`, at the first that is true."""
    result, early = as_test(tests[-1]), Test(f"(i32.const {stops_at:d})")
    for test in reversed(tests[:-1]):
        result = as_test(choice(test, early, result) if stops_at else choice(test, result, early))
    return result


def after(steps: Sequence[Instruction], value: Expression) -> Expression:
    if not any(steps):
        return value
    if isinstance(value, Test):
        return Test(f"(block (result i32) {_lines(steps)} {value.text})")
    return Int(f"(block (result i64) {_lines(steps)} {value.text})")


def call(function: str, arguments: Iterable[Expression]) -> Int:
    return Int(f"(call ${function} {' '.join(as_int(it).text for it in arguments)})")


def assign(local: Local, value: Expression) -> Instruction:
    return Instruction(f"(local.set {local} {as_int(value).text})")


def drop(value: Expression) -> Instruction:
    is_idle = isinstance(value, Int) and value.is_atom
    return Instruction("" if is_idle else f"(drop {value.text})")


def give_back(value: Expression) -> Instruction:
    return Instruction(f"(return {as_int(value).text})")


def jump(label: Label) -> Instruction:
    return Instruction(f"(br {label})")


def branch(
    test: Expression, then: Sequence[Instruction], otherwise: Sequence[Instruction] = ()
) -> Instruction:
    if test == NEVER:
        return Instruction(_lines(otherwise))
    other_arm = f"(else {_lines(otherwise)})" if otherwise else ""
    return Instruction(f"(if {as_test(test).text} (then {_lines(then)}){other_arm})")


def block(label: Label, steps: Sequence[Instruction]) -> Instruction:
    """A jump to the label leaves it."""
    return Instruction(f"(block {label} {_lines(steps)})")


def _lines(steps: Sequence[Instruction]) -> str:
    return "\n".join(steps)


class Loop(NamedTuple):
    """A jump to `leave` is a `break`, and one to `next` is a `continue`."""

    leave: Label
    again: Label
    next: Label

    def around(
        self, test: Expression, body: Sequence[Instruction], advance: Sequence[Instruction] = ()
    ) -> Instruction:
        turn = [branch(negation(test), [jump(self.leave)]), block(self.next, body), *advance]
        return block(
            self.leave, [Instruction(f"(loop {self.again} {_lines(turn)} (br {self.again}))")]
        )


class FunctionBuilder:
    """Hands out the locals and labels of one function. `loops` are those being written."""

    def __init__(self, name: str, parameters: int) -> None:
        self.name, self._numbers = name, count()
        self._locals: list[Local] = []
        self.parameters = [self.local() for _ in range(parameters)]
        self.loops: list[Loop] = []

    def local(self) -> Local:
        self._locals.append(Local(f"$v{next(self._numbers)}"))
        return self._locals[-1]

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

    def finish(self, steps: Sequence[Instruction], result: Expression) -> str:
        parameters = " ".join(f"(param {it} i64)" for it in self.parameters)
        others = " ".join(f"(local {it} i64)" for it in self._locals[len(self.parameters) :])
        body = f"{_lines(steps)}\n{as_int(result).text}"
        return f"(func ${self.name} {parameters} (result i64) {others}\n{body})"
