"""Translates one lowered function into Python source.

Nothing that a user wrote becomes code. Names are numbered, and every word and text is reached
through a table of constants; `translate` refuses code with so much as a quote in it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, assert_never

from ....compiler.lowering import operations as op
from ....compiler.lowering.functions import Function
from ....compiler.lowering.layout import WORK, Global
from ....compiler.lowering.operations import SourceMark
from ....compiler.lowering.primitives import Primitive, Service
from .templates import TEMPLATES

_PLAIN_CODE = re.compile(r"[A-Za-z0-9_ \n()\[\].,:=<>!+\-*/%]*")
_ATOM = re.compile(r"[vk]?[0-9]+|None|True|False")
_MOST_BRACKETS = 100  # Python's parser gives up at 200 within each other.
_MOST_ARMS = 20  # Each `elif` nests within the last, as far as Python's compiler is concerned.


class Line(NamedTuple):
    depth: int
    code: str
    place: SourceMark


class Translation(NamedTuple):
    """`places` has one for each line. The source needs `constants` and `functions`, by name."""

    source: str
    places: list[SourceMark]
    constants: dict[str, object]
    functions: dict[str, Function]


class Numbering:
    """Gives the functions and constants of one program their names."""

    def __init__(self) -> None:
        self._functions: dict[Function, str] = {}
        self._constants = 0

    def function(self, function: Function) -> str:
        return self._functions.setdefault(function, f"f{len(self._functions)}")

    def new_constant(self) -> str:
        self._constants += 1
        return f"k{self._constants}"


def translate(name: str, definition: op.Definition, numbering: Numbering) -> Translation:
    writer = _Writer(numbering)
    parameters = ", ".join(map(writer.variable, definition.parameters))
    with writer.block(f"def {name}({parameters})"):
        writer.write(f"global {WORK.name}")
        if definition.pauses:
            writer.write("yield from ()")  # It is a generator, even if it never does pause.
        writer.steps(definition.steps)
    source = "\n".join(" " * line.depth + line.code for line in writer.lines)
    if not _PLAIN_CODE.fullmatch(source):
        raise AssertionError("text has leaked into generated code")
    places = [line.place for line in writer.lines]
    return Translation(source, places, writer.constants, writer.functions)


class _Writer:
    """`value` gives an expression, and may first write the statements that lead up to it."""

    def __init__(self, numbering: Numbering) -> None:
        self.numbering = numbering
        self.lines: list[Line] = []
        self.depth, self.place = 0, SourceMark(None)
        self.constants: dict[str, object] = {}
        self.functions: dict[str, Function] = {}
        self._variables: dict[op.Variable, str] = {}

    def write(self, code: str) -> None:
        self.lines.append(Line(self.depth, code, self.place))

    @contextmanager
    def block(self, opening: str) -> Iterator[None]:
        self.write(f"{opening}:")
        self.depth += 1
        count = len(self.lines)
        yield
        if len(self.lines) == count:
            self.write("pass")
        self.depth -= 1

    def variable(self, variable: op.Variable) -> str:
        return self._variables.setdefault(variable, f"v{len(self._variables)}")

    def temporary(self, code: str) -> str:
        name = self.variable(op.Variable())
        self.write(f"{name} = {code}")
        return name

    def atom(self, code: str) -> str:
        return code if _ATOM.fullmatch(code) else self.temporary(code)

    def aside(self, value: op.Value) -> tuple[list[Line], str]:
        """Translate a value, holding its statements back for `put_in`."""
        lines, depth = self.lines, self.depth
        self.lines, self.depth = [], 0
        code = self.value(value)
        held_back, self.lines, self.depth = self.lines, lines, depth
        return held_back, code

    def put_in(self, lines: list[Line]) -> None:
        self.lines += [Line(self.depth + depth, code, place) for depth, code, place in lines]

    # Steps

    def steps(self, steps: op.Steps) -> None:
        for step in steps:
            self._step(step)

    def _step(self, step: op.Step) -> None:
        match step:
            case op.SourceMark():
                self.place = step
            case op.Bind():
                self.write(f"{self.value(step.target)} = {self.value(step.value)}")
            case op.Put():
                value, piece = self.operands([step.value, step.piece])
                self.write(f"{piece}.{step.slot} = {value}")
            case op.Do():
                if not _ATOM.fullmatch(code := self.value(step.value)):
                    self.write(code)
            case op.Charge():
                left = f"({WORK.name} := {WORK.name} - {self.value(step.work)})"
                self.write(f"if {left} < 0: {Service.FAIL_OVERWORKED.name}()")
            case op.Branch():
                self._branch(step)
            case op.Loop():
                with self.block(f"for {self.variable(step.variable)} in {self.value(step.items)}"):
                    self.steps(step.steps)
            case op.Repeat():
                with self.block("while True"):
                    self.steps(step.steps)
            case op.Break():
                self.write("break")
            case op.Continue():
                self.write("continue")
            case op.Return():
                self.write(f"return {self.value(step.value)}")
            case op.Finally():
                with self.block("try"):
                    self.steps(step.steps)
                with self.block("finally"):
                    self.steps(step.cleanup)
            case op.Attempt():
                with self.block("try"):
                    self.steps(step.steps)
                self.write("except FAULTS: pass")
            case op.Pause():
                values = ", ".join(self.operands(step.values))
                self.write(f"yield {self._constant(step.subject)}, [{values}]")
            case _:
                assert_never(step)

    def _branch(self, branch: op.Branch) -> None:
        tests = []
        for arm in branch.arms:
            self.place = SourceMark(arm.span) if arm.span else self.place
            tests.append((self.place, *self.aside(arm.test)))
        if len(tests) > _MOST_ARMS or any(lines for _, lines, _ in tests[1:]):
            self._flat_branch(branch, tests)
            return
        self.put_in(tests[0][1])
        for arm, (self.place, _, code) in zip(branch.arms, tests, strict=True):
            with self.block(f"{'if' if arm is branch.arms[0] else 'elif'} {code}"):
                self.steps(arm.steps)
        if branch.otherwise:
            with self.block("else"):
                self.steps(branch.otherwise)

    def _flat_branch(
        self, branch: op.Branch, tests: list[tuple[SourceMark, list[Line], str]]
    ) -> None:
        """A flag keeps a chain of any length from nesting."""
        waiting = self.temporary("True")
        for arm, (self.place, lines, code) in zip(branch.arms, tests, strict=True):
            if lines:
                with self.block(f"if {waiting}"):
                    self.put_in(lines)
            with self.block(f"if {waiting} and {code}"):
                self.write(f"{waiting} = False")
                self.steps(arm.steps)
        with self.block(f"if {waiting}"):
            self.steps(branch.otherwise)

    # Values

    def value(self, value: op.Value) -> str:
        match value:
            case op.Variable():
                return self.variable(value)
            case op.Literal():
                return self._constant(value.value)
            case op.Apply():
                code = self._apply(value)
                return self.temporary(code) if code.count("(") > _MOST_BRACKETS else code
            case Global():
                return value.name
            case op.Load():
                return f"{self.value(value.piece)}.{value.slot}"
            case op.After():
                self.steps(value.steps)
                return self.value(value.value)
            case op.Invoke():
                self.functions[name := self.numbering.function(value.function)] = value.function
                call = f"{name}({', '.join(self.operands(value.arguments))})"
                return f"(yield from {call})" if value.pauses else call
            case op.Select():
                return self._select(self.value(value.test), value.then, value.otherwise)
            case op.Both():
                return self._in_turn("and", value.tests, lambda result: result)
            case op.Either():
                return self._in_turn("or", value.tests, lambda result: f"not {result}")
            case op.Otherwise():
                first = op.Variable()
                test = f"({self.variable(first)} := {self.value(value.first)}) is not None"
                return self._select(test, first, value.second)
            case _:
                assert_never(value)

    def _constant(self, value: object) -> str:
        if value is None or isinstance(value, bool):
            return str(value)
        if isinstance(value, int):
            return f"{value:d}" if value >= 0 else f"({value:d})"
        self.constants[name := self.numbering.new_constant()] = value
        return name

    def operands(self, values: Sequence[op.Value]) -> list[str]:
        """If a later one needs statements, those before it are worked out first."""
        translated = [self.aside(value) for value in values]
        last = max((n for n, (lines, _) in enumerate(translated) if lines), default=0)
        codes = []
        for n, (lines, code) in enumerate(translated):
            self.put_in(lines)
            codes.append(self.atom(code) if n < last else code)
        return codes

    def _apply(self, value: op.Apply) -> str:
        operands = self.operands(value.operands)
        if isinstance(value.operation, Service):
            return f"{value.operation.name}({', '.join(operands)})"
        if value.operation is Primitive.MAKE_LIST:
            return "(" + "".join(f"{item}, " for item in operands) + ")"
        template = TEMPLATES[value.operation]
        if template.count("{") > len(operands):
            operands = [self.atom(code) for code in operands]
        return template.format(*operands)

    def _select(self, test: str, then: op.Value, otherwise: op.Value) -> str:
        options = self.aside(then), self.aside(otherwise)
        if not any(lines for lines, _ in options):
            return f"({options[0][1]} if {test} else {options[1][1]})"
        result = self.variable(op.Variable())
        for opening, (lines, code) in zip((f"if {test}", "else"), options, strict=True):
            with self.block(opening):
                self.put_in(lines)
                self.write(f"{result} = {code}")
        return result

    def _in_turn(self, word: str, tests: Sequence[op.Value], goes_on: Callable[[str], str]) -> str:
        first = self.value(tests[0])
        rest = [self.aside(test) for test in tests[1:]]
        if not any(lines for lines, _ in rest):
            return "(" + f" {word} ".join([first, *(code for _, code in rest)]) + ")"
        result = self.temporary(first)
        for lines, code in rest:
            with self.block(f"if {goes_on(result)}"):
                self.put_in(lines)
                self.write(f"{result} = {code}")
        return result
