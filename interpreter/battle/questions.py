"""What a command may need from the players in mid-flight. Nothing here waits for them.

A command that runs out of answers is taken back, and its question goes to the front end. Run again
with one more answer, and the same dice, it gets a step further.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..commands.called import read_answer
from ..commands.labels import labelled, one_line
from ..runtime.trace import Log
from ..values import questions
from ..values.dice import Called, Roll, Throw
from ..values.plain import Value
from .answers import Chooser, Pick, label_for
from .dice import Fallback, from_call
from .foresight import Need

Answer = Called | str | None  # What the dice show, or a choice's label. None leaves it to Pennon.


class RollWanted(NamedTuple):
    """`subject` names the piece that it is for, if any."""

    throw: Throw
    label: str
    subject: str
    need: Need | None = None

    def read(self, line: str) -> Answer:
        """Raises if the dice cannot show that."""
        if (called := read_answer(line)) is not None:
            from_call(self.throw, self.label, self.subject, called)
        return called


class ChoiceWanted(NamedTuple):
    question: questions.Question

    @property
    def text(self) -> str:
        return one_line(self.question.text)

    @property
    def choices(self) -> dict[str, Value]:
        return labelled(self.question.choices)

    @property
    def default(self) -> str:
        return next(label for label, it in self.choices.items() if it == self.question.default)

    def read(self, line: str) -> Answer:
        """Raises if that is not one of the choices."""
        text = line.strip()
        text = text if text in self.choices else text.strip('"')
        return self.default if text in ("", "?") else label_for(self.question, text)


Question = RollWanted | ChoiceWanted


class Answers(NamedTuple):
    """What the players have said so far to one command, and which questions they want.

    With a `side`, only that side's rolls are asked for.
    """

    ask_rolls: bool = False
    side: str | None = None
    given: tuple[Answer, ...] = ()
    ask_choices: bool = False

    def plus(self, answer: Answer) -> Answers:
        return self._replace(given=(*self.given, answer))


class Unanswered(Exception):
    """Unwinds a command that has reached a new question, with what it had `said` and worked out."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.said: Sequence[str] = ()
        self.log: Log = []


class Asker:
    """Hands out the answers in order, during one run of a command."""

    def __init__(self, answers: Answers) -> None:
        self._answers, self._unread = answers, deque(answers.given)

    @property
    def has_asked(self) -> bool:
        return bool(self._answers.given)

    def _answer(self, question: Question) -> Answer:
        if not self._unread:
            raise Unanswered(question)
        return self._unread.popleft()

    def rolls(self, side_of: Callable[[str], str | None], otherwise: Fallback) -> Fallback:
        """`side_of` says whose a roll is, given its subject."""
        if not self._answers.ask_rolls:
            return otherwise

        def roll(throw: Throw, label: str, subject: str) -> Roll:
            wanted = self._answers.side in (None, side_of(subject))
            called = self._answer(RollWanted(throw, label, subject)) if wanted else None
            if called is None or isinstance(called, str):
                return otherwise(throw, label, subject)
            return from_call(throw, label, subject, called)

        return roll

    def choices(self) -> Chooser | None:
        def choose(question: questions.Question) -> Pick | None:
            label = self._answer(ChoiceWanted(question))
            return Pick(label) if isinstance(label, str) else None

        return choose if self._answers.ask_choices else None
