"""What comes of a command, and the steps on the way. Only one that is `Done` changed anything."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from ...compiler.program.declarations import Program
from ...compiler.sources.layers import Stack
from ...engine.runtime.requirements import Refusal
from ...engine.runtime.trace import Log
from ...values.dice import Roll
from ...values.plain import Plain
from ..commands.typed_rolls import OneOff, TypedRoll
from ..commands.types import Command, Play
from .answers import Answered
from .changes import Change
from .questions import Answer, Answers, Question
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.editions import Edition

T = TypeVar("T")


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class Events:
    """What happened as a command ran. `log` is its working, for the story and for `why`."""

    rolls: Sequence[Roll] = ()
    answers: Sequence[Answered] = ()
    said: Sequence[str] = ()
    notes: Sequence[str] = ()
    log: Log = field(default_factory=list)
    changes: Sequence[Change] = ()
    edition: Edition = Edition.CURRENT


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class _Result(Events):
    """`command` is None if what was `typed` could not be read. `outcome` is the battle's, after it.

    `steps` holds the commands that `auto` gave, which stand even if it then failed. `warnings` are
    about the battle's file, and no part of its story.
    """

    typed: str = ""
    command: Command | None = None
    outcome: str | None = None
    steps: Sequence[Done] = ()
    warnings: Sequence[str] = ()


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class Done(_Result):
    """`text` is the command as it is recorded: names in full. It is empty if nothing was recorded.

    `decided` marks the command that brought the outcome about, and `reopened` one that took it
    away. `program` is set if the rules changed, and `value` by `eval` and `roll`.
    """

    text: str = ""
    unused: Sequence[TypedRoll] = ()
    unused_one_offs: Sequence[OneOff] = ()
    unused_answers: Sequence[str] = ()
    decided: bool = False
    reopened: bool = False
    program: Program | None = None
    value: Plain = None
    error: None = None

    @property
    def stack(self) -> Stack | None:
        return self.program.stack if self.program else None


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class Refused(_Result):
    """The rules forbid it. The error names each rule, beside its message."""

    error: Refusal


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class Failed(_Result):
    """There is a mistake in the command, or in a rule that it ran."""

    error: PennonError


@dataclass(slots=True, kw_only=True, eq=False, repr=False)
class NeedsInput(Events):
    """It got this far, and was taken back. Run it again with the answer to `question` added."""

    question: Question


class AutoAction(NamedTuple):
    """`auto` is about to give this command."""

    text: str
    play: Play


Result = Done | Refused | Failed
Step = NeedsInput | AutoAction | Done  # Each action of `auto` that succeeds is a `Done` step.
# Send the answer to each `NeedsInput`, or throw in an error to cancel. Other steps take None.
Dialogue = Generator[Step, Answer, T]


def unsuccessful(
    error: PennonError, typed: str, command: Command | None, outcome: str | None
) -> Refused | Failed:
    if isinstance(error, Refusal):
        return Refused(error=error, typed=typed, command=command, outcome=outcome)
    return Failed(error=error, typed=typed, command=command, outcome=outcome)


def until_answered(run: Callable[[Answers], T | NeedsInput], answers: Answers) -> Dialogue[T]:
    """Run it again with each new answer."""
    while isinstance(result := run(answers), NeedsInput):
        answers = answers.plus((yield result))
    return result


def converse(dialogue: Dialogue[T], respond: Callable[[Step], Answer] = lambda step: None) -> T:
    """Take it to its end, for a caller that can wait. If `respond` raises, that cancels."""
    try:
        step = next(dialogue)
        while True:
            try:
                answer = respond(step)
            except PennonError as error:
                step = dialogue.throw(error)
            else:
                step = dialogue.send(answer)
    except StopIteration as end:
        result: T = end.value
        return result
