"""What a command may need from the players in mid-flight. Nothing here waits for them.

A command that runs out of answers is taken back, and its question goes to the front end. Run again
with one more answer, and the same dice, it gets a step further.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from ..values.dice import Called, Roll, Throw
from .dice import Fallback, from_call


class RollWanted(NamedTuple):
    """`subject` names the piece that it is for, if any."""

    throw: Throw
    label: str
    subject: str

    def check(self, answer: Answer) -> None:
        """Raises if the dice cannot show that."""
        if answer is not None:
            from_call(self.throw, self.label, self.subject, answer)


Question = RollWanted
Answer = Called | None  # None leaves it to Pennon.


class Answers(NamedTuple):
    """What the players have said so far to one command, and which questions they want.

    With a `side`, rolls are asked for only in commands whose first piece is on that side.
    """

    ask_rolls: bool = False
    side: str | None = None
    given: tuple[Answer, ...] = ()

    def plus(self, answer: Answer) -> Answers:
        return self._replace(given=(*self.given, answer))


class Unanswered(Exception):
    """Unwinds a command that has reached a new question."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Asker:
    """Hands out the answers in order, during one run of a command."""

    def __init__(self, answers: Answers) -> None:
        self._answers, self._unread = answers, deque(answers.given)

    def answer(self, question: Question) -> Answer:
        if not self._unread:
            raise Unanswered(question)
        return self._unread.popleft()

    def rolls(self, side: str | None, otherwise: Fallback) -> Fallback:
        """The dice for a command of this side's."""
        if not self._answers.ask_rolls or self._answers.side not in (None, side):
            return otherwise

        def roll(throw: Throw, label: str, subject: str) -> Roll:
            if (called := self.answer(RollWanted(throw, label, subject))) is None:
                return otherwise(throw, label, subject)
            return from_call(throw, label, subject, called)

        return roll
