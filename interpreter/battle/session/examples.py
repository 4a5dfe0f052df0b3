"""Runs the `example` blocks of a set of rules."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from string import ascii_lowercase
from typing import Any

from ...compiler.checker.check import check
from ...compiler.lowering import functions
from ...compiler.lowering.mode import Mode
from ...compiler.lowering.operations import Descriptor
from ...compiler.program import tree
from ...compiler.program.declarations import Program, Routine
from ...compiler.program.sequence import READABLE, STAGE, Stage
from ...compiler.program.walking import walk
from ...compiler.sources.files import Files
from ...compiler.sources.layers import foundation
from ...compiler.sources.overlay import Part
from ...engine.backends.python import new_machine
from ...engine.runtime.requirements import Refusal
from ...engine.runtime.snapshot import Map, PieceState, Snapshot
from ...engine.runtime.trace import events
from ...values.boards import BoardSort, Zones, whole_grid
from ...values.dice import Roll, Throw
from ...values.fault import Fault
from ...values.numbers import exact
from ...values.plain import Value, brief, text_of
from ...values.questions import Answer, Question
from ..commands.typed_rolls import TypedRoll
from .dice import CommandDice
from .example_openings import prepared
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from pennon.grammar.source import Span
from pennon.grammar.text import fold

_WORTH_SHOWING = (tree.ReadMember, tree.HasCondition,
    tree.ReadField, tree.ReadDerived, tree.Call, tree.Lookup, tree.CallBuiltin, tree.Can
)  # fmt: skip


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    CHANGED = "changed"  # It passes without some other house rule.


@dataclass(frozen=True)
class ExampleResult:
    title: str
    span: Span
    verdict: Verdict
    diagnostics: tuple[Diagnostic, ...] = ()


def _failure(title: str, span: Span | None = None, hint: str = "") -> PennonError:
    return problem(Code.EXAMPLE_FAILED, title, span, hint)


def _no_dice(throw: Throw, label: str, subject: str) -> Roll:
    title = f"this needs {throw.wanted} for {label}"
    raise _failure(title, hint="add it after `rolled`")


class _Answers:
    """What follows `answered` on one line. A question that is left over takes its default."""

    def __init__(self, values: Sequence[Value]) -> None:
        self._waiting = deque(values)

    def answer(self, question: Question) -> Answer:
        if not self._waiting:
            return Answer(question, question.default)
        value = self._waiting.popleft()
        # A record may be given by its name. `yes` is not 1.
        choices = [it for it in question.choices if isinstance(it, bool) == isinstance(value, bool)]
        by_name = (it for it in choices if isinstance(value, str) and text_of(it) == value)
        for choice in (*(it for it in choices if it == value), *by_name):
            return Answer(question, choice, given=True)
        hint = f"the choices are {listing(map(brief, question.choices), 'or')}"
        raise _failure(f'`{brief(value)}` is no answer to "{question.text}"', hint=hint)

    def check_all_were_used(self) -> None:
        if self._waiting:
            unused = listing(map(brief, self._waiting))
            raise _failure(f"nothing asked for the answer {unused} here", hint="take it out")


def _open_ground(program: Program) -> Map | None:
    """For an example with no scenario, on a grid."""
    if not program.board:
        return None
    assert program.board
    row = [f"{it}1" for it in ascii_lowercase]
    is_zones = program.board is BoardSort.ZONES
    board = Zones(row, [*pairwise(range(26))]) if is_zones else whole_grid(program.board, 26, 26)
    return Map(board, ({},) * len(board.names))


def _sides_named(example: Routine) -> list[str]:
    """In the order that it names them."""
    names = (it.name for it in walk(*example.body) if isinstance(it, tree.SideNamed))
    written = [str(it.value) for it in names if isinstance(it, tree.Constant)]
    return [name for at, name in enumerate(written) if fold(name) not in map(fold, written[:at])]


def _is_about_turns(node: tree.Node) -> bool:
    """An example that has none such is played outside the sequence."""
    reads_turn = isinstance(node, tree.ReadField) and node.field.name in READABLE
    return reads_turn or isinstance(node, tree.EndPhase)


class ExampleRun:
    """One run of one example. A subclass may feed it its dice in another way."""

    def __init__(self, program: Program, example: Routine, mode: Mode = Mode.TABLE) -> None:
        self.machine = new_machine(program, mode)
        self.example, self.span = example, example.span
        self.machine.dice = self.dice = CommandDice(_no_dice)
        self._answers = _Answers(())
        self._awaits_sequence = any(map(_is_about_turns, walk(*example.body)))

    def run(self, opening: Snapshot | None = None) -> None:
        """Raises `PennonError` if it fails."""
        machine, example = self.machine, self.example
        try:
            with machine.explaining_faults():
                if opening:
                    machine.open(opening)
                else:
                    self._open()
                machine.meter.spend(machine.layout.costs.of_routine(example, in_tactic=True))
                for subject, values in machine.code.function(functions.Body(example))():
                    self._carry_out(subject, values)
        except Refusal as refusal:
            title = f"this is refused by {listing(dict.fromkeys(refusal.by))}"
            raise _failure(title, self.span, refusal.diagnostics[0].title) from None
        except PennonError as error:
            first = error.diagnostics[0]
            if first.span in (None, self.span):
                raise PennonError(replace(first, span=self.span)) from None
            raise PennonError(
                replace(first, other=self.span, other_hint="while running this")
            ) from None

    def _open(self) -> None:
        """The battle starts with no sides, unless a default like `first(all side)` needs some."""
        named = _sides_named(self.example)
        spare = [name for name in ("one side", "another side") if name not in named]
        for sides in ([], named or spare[:1]):
            with suppress(Fault, ZeroDivisionError):
                return self._open_with(sides)
        return self._open_with(named if len(named) > 1 else (named + spare)[:2])

    def _open_with(self, sides: list[str]) -> None:
        entries = tuple(PieceState(name, "side", {}) for name in sides)
        battle = PieceState("battle", "battle", {STAGE: Stage.OFF.value})
        self.machine.open(Snapshot(battle, entries, (), True, _open_ground(self.machine.program)))

    def _carry_out(self, subject: Descriptor, values: Sequence[Any]) -> None:
        """What the example has paused for. With no subject, it is at the end of a line."""
        match subject:
            case tree.ExampleLine():
                self._begin(subject)
                self.machine.answers = self._answers = _Answers(values)
                if self._awaits_sequence and not isinstance(subject.statement, tree.Let):
                    self._awaits_sequence = False
                    self.machine.start_sequence()
            case Routine():
                self.machine.perform(subject, values)
            case tree.Expect():
                self._expect(values[0])
            case tree.ExpectOutcome():
                if (outcome := self.machine.outcome()) != values[0]:
                    raise _failure("this is not so", hint=f"the outcome is {brief(outcome)}")
            case tree.ExpectRefusal():
                self._expect_refusal(subject, values)
            case _:
                self.machine.settle()
                self.machine.carry_on()
                self.check_dice_were_used()
                self._answers.check_all_were_used()

    def _begin(self, line: tree.ExampleLine) -> None:
        """The whole example shares one budget, so that a loop in it must end soon."""
        self.span, machine = line.span, self.machine
        left = machine.meter.left
        machine.begin()
        machine.meter.left = left
        machine.meter.spend(machine.layout.costs.of([line]))
        self.give_dice(line)

    def give_dice(self, line: tree.ExampleLine) -> None:
        calls = [
            TypedRoll(value if isinstance(value, tuple | str) else exact(value))
            for value in line.rolls
        ]
        self.machine.dice = self.dice = CommandDice(_no_dice, calls)

    def check_dice_were_used(self) -> None:
        if unused := self.dice.unused:
            raise _failure(
                f"nothing rolled the {listing(map(str, unused))} here", hint="take it out"
            )

    def _expect(self, holds: bool) -> None:
        if holds:
            return
        line = self.span
        found = {
            event.site.span.one_line: brief(event.value)
            for root in events(self.machine.log)
            for event in root.walk()
            if isinstance(event.site, _WORTH_SHOWING)
            and event.site.span.source == line.source
            and line.start <= event.site.span.start < line.end
        }
        hint = ", ".join(f"{text} is {value}" for text, value in found.items())
        raise _failure("this is not so", hint=hint)

    def _expect_refusal(self, node: tree.ExpectRefusal, arguments: Sequence[object]) -> None:
        come_back = self.machine.checkpoint()
        try:
            self.machine.perform(node.can.action, arguments)
        except Refusal as refusal:
            come_back()
            if not set(node.by) <= set(refusal.by):
                title = f"this is refused, but by {listing(dict.fromkeys(refusal.by))}"
                raise _failure(title) from None
        else:
            raise _failure("this is not refused")


def _diagnostics(program: Program, part: Part, files: Files | None) -> tuple[Diagnostic, ...]:
    try:
        example, opening = prepared(program, part, files)
        ExampleRun(program, example).run(opening)
    except PennonError as error:
        return error.diagnostics
    return ()


def run_example(program: Program, part: Part, files: Files | None = None) -> ExampleResult:
    span = part.declaration.name.span
    if not (diagnostics := _diagnostics(program, part, files)):
        return ExampleResult(part.name, span, Verdict.PASSED)
    own = foundation(program.stack, span.source)
    try:
        changed = len(own) < len(program.stack) and not _diagnostics(check(own), part, files)
    except PennonError:
        changed = False
    return ExampleResult(
        part.name, span, Verdict.CHANGED if changed else Verdict.FAILED, diagnostics
    )


def run_examples(program: Program, files: Files | None = None) -> list[ExampleResult]:
    return [run_example(program, it, files) for it in program.parts if it.sort == "example"]
