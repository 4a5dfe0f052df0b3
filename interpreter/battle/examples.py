"""Runs the `example` blocks of a set of rules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from ...grammar.source import Span
from ..backends.python import new_machine
from ..checker.check import check, check_example
from ..lowering.mode import Mode
from ..program.declarations import Program, Routine
from ..program.legacy import Op
from ..runtime.machine import Refusal
from ..runtime.snapshot import Entry, Snapshot
from ..runtime.trace import events
from ..sources.layers import foundation
from ..sources.overlay import Part
from ..values.dice import Roll, Throw
from ..values.numbers import exact
from ..values.plain import brief
from .dice import Call, CommandDice


@dataclass(frozen=True)
class ExampleResult:
    """`verdict` is `passed`, `failed`, or `changed`: it passes without some other house rule."""

    title: str
    span: Span
    verdict: str
    diagnostics: tuple[Diagnostic, ...] = ()


def _no_dice(throw: Throw, label: str, subject: str) -> Roll:
    raise problem(
        Code.EXAMPLE_FAILED,
        f"this needs a roll of {throw.dice.bare} for {label}",
        hint="add it after `rolled`",
    )


class _Host:
    """What an example's generated code calls on."""

    def __init__(self, program: Program, example: Routine) -> None:
        self.machine = machine = new_machine(program, Mode.TABLE)
        self.example, self.span = example, example.span
        machine.dice = self.dice = CommandDice(_no_dice)
        machine.names["H"] = self

    def run(self) -> None:
        machine = self.machine
        try:
            with machine.explaining_faults():
                machine.open(Snapshot(Entry("battle", "battle", {}), opened=True))
                machine.spend(machine.plan.routine_cost(self.example, True))
                machine.function("body", self.example, "commanding")()
        except Refusal as refusal:
            title = f"this is refused by {listing(dict.fromkeys(refusal.by))}"
            raise problem(
                Code.EXAMPLE_FAILED, title, self.span, refusal.diagnostics[0].title
            ) from None
        except PennonError as error:
            first = error.diagnostics[0]
            elsewhere = first.span not in (None, self.span)
            raise PennonError(
                replace(first, other=self.span, other_hint="while running this")
                if elsewhere
                else replace(first, span=self.span)
            ) from None

    def begin(self, line: Op, cost: int) -> None:
        """The whole example shares one budget, so that a loop in it must end soon."""
        self.span, machine = line.span, self.machine
        left = machine.names["W"]
        machine.begin()
        machine.names["W"] = left
        machine.spend(cost)
        calls = [Call(value if isinstance(value, tuple) else exact(value)) for value in line.ref]
        machine.dice = self.dice = CommandDice(_no_dice, calls)

    def finish(self) -> None:
        self.machine.settle()
        if unused := self.dice.unused:
            raise problem(
                Code.EXAMPLE_FAILED,
                f"nothing rolled the {listing(map(str, unused))} here",
                hint="take it out",
            )

    def command(self, action: Routine, arguments: Sequence[Any]) -> None:
        self.machine.perform(action, arguments)

    def expect(self, holds: bool) -> None:
        if not holds:
            found = {
                event.site.span.one_line: brief(event.value)
                for root in events(self.machine.log)
                for event in root.walk()
                if isinstance(event.site, Op)
                and event.site.code in ("field", "derived", "call", "lookup", "builtin", "can")
                and event.site.span.source == self.span.source
                and self.span.start <= event.site.span.start < self.span.end
            }
            raise problem(
                Code.EXAMPLE_FAILED,
                "this is not so",
                hint=", ".join(f"{text} is {value}" for text, value in found.items()),
            )

    def expect_outcome(self, wanted: Any) -> None:
        if (outcome := self.machine.outcome()) != wanted:
            raise problem(
                Code.EXAMPLE_FAILED, "this is not so", hint=f"the outcome is {brief(outcome)}"
            )

    def expect_refusal(self, action: Routine, arguments: Sequence[Any], by: list[str]) -> None:
        try:
            self.machine.perform(action, arguments)
        except Refusal as refusal:
            self.machine.take_back(self.machine.journal)
            if not set(by) <= set(refusal.by):
                raise problem(
                    Code.EXAMPLE_FAILED,
                    f"this is refused, but by {listing(dict.fromkeys(refusal.by))}",
                ) from None
        else:
            raise problem(Code.EXAMPLE_FAILED, "this is not refused")


def _failure(program: Program, part: Part) -> tuple[Diagnostic, ...]:
    try:
        _Host(program, check_example(program, part)).run()
    except PennonError as error:
        return error.diagnostics
    return ()


def _run(program: Program, part: Part) -> ExampleResult:
    span = part.declaration.name.span
    if not (diagnostics := _failure(program, part)):
        return ExampleResult(part.name, span, "passed")
    own = foundation(program.stack, span.source)
    try:
        changed = len(own) < len(program.stack) and not _failure(check(own), part)
    except PennonError:
        changed = False
    return ExampleResult(part.name, span, "changed" if changed else "failed", diagnostics)


def run_examples(program: Program) -> list[ExampleResult]:
    return [_run(program, part) for part in program.parts if part.sort == "example"]
