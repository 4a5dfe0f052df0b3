"""What a command may need from the players in mid-flight. Nothing here waits for them.

A command that runs out of answers is taken back, and its question goes to the front end. Run again
with one more answer, and the same dice, it gets a step further.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...engine.runtime.trace import Log
from ...values import questions
from ...values.dice import Roll, RollValue, Throw
from ...values.plain import Value
from ..commands.clauses import phrases, read_one_off
from ..commands.labels import labelled, one_line
from ..commands.typed_rolls import OneOff, added_to_each, read_answer
from .answers import Chooser, Pick, label_for
from .dice import Fallback, from_call
from .picks import unmodifiable
from .roll_preview import TargetNumber
from .transaction import Transaction
from pennon.grammar.command import command_source, words_of
from pennon.grammar.diagnostics import Code, problem


@dataclass(frozen=True)
class Modified:
    """What the dice show, and the modifiers that the command gains with that."""

    called: RollValue | str | None
    one_offs: tuple[OneOff, ...]


# What the dice show, or a choice's label. None leaves it to Pennon.
Answer = RollValue | Modified | str | None


class RollWanted(NamedTuple):
    """`subject` names the piece that it is for, if any.

    It can be modified if it is a roll of a typed `transaction`, which has made the `earlier` ones.
    """

    throw: Throw
    label: str
    subject: str
    need: TargetNumber | None = None
    transaction: Transaction | None = None
    earlier: Sequence[Roll] = ()

    def read(self, line: str) -> Answer:
        """Raises if the dice cannot show that."""
        if self.throw.among:
            return self._read_pick(line.strip())
        value, *clause = re.split(r"(?i)(?:^|\s)with\s", line, maxsplit=1)
        one_offs = self._one_offs(clause[0]) if clause else ()
        called, each = read_answer(value), added_to_each(one_offs)
        # What such dice can then score is known only when the command runs again.
        must_wait = each and self.throw.scores_are_final and not isinstance(called, tuple)
        if called is not None and not must_wait:
            from_call(self.throw.raised(each), self.label, self.subject, called)
        return Modified(called, one_offs) if one_offs else called

    def _read_pick(self, text: str) -> str | None:
        if text not in (names := labelled(self.throw.among)):
            if text in ("", "?"):
                return None
            text = text.strip('"')
        if text not in names and re.search(r"(?i)(^|\s)with\s.*[0-9]$", text):
            raise unmodifiable(self.label)
        from_call(self.throw, self.label, self.subject, text)
        return text or None

    def _one_offs(self, text: str) -> tuple[OneOff, ...]:
        if not self.transaction:
            raise problem(Code.MISPLACED, "this roll cannot be modified", hint="give just the dice")
        machine, play, found = self.transaction.machine, self.transaction.play, []
        for phrase in phrases(words_of(command_source(text))):
            found.append(it := read_one_off(phrase, machine, play))
            if not (it.is_for(self.label, self.subject) and it.fits(self.throw)):
                title = f"this roll, for `{self.label}`, does not take `{it}`"
                raise problem(Code.MISPLACED, title, phrase.span, "give each at its own roll")
            if any(it.is_for(old.label, old.subject) for old in self.earlier):
                title = f"this would also change an earlier roll for `{it.label}`"
                hint = "put a piece's name first; or cancel, and give it with the command"
                raise problem(Code.MISPLACED, title, phrase.span, hint)
        return tuple(found)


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

    With a `side`, only that side's rolls are asked for. The `computer` is a side that answers its
    own questions.
    """

    ask_rolls: bool = False
    side: str | None = None
    given: tuple[Answer, ...] = ()
    ask_choices: bool = False
    computer: str | None = None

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

    @property
    def one_offs(self) -> list[OneOff]:
        modified = (it for it in self._answers.given if isinstance(it, Modified))
        return [one_off for it in modified for one_off in it.one_offs]

    def _answer(self, question: Question) -> RollValue | str | None:
        if not self._unread:
            raise Unanswered(question)
        answer = self._unread.popleft()
        return answer.called if isinstance(answer, Modified) else answer

    def rolls(self, side_of: Callable[[str], str | None], otherwise: Fallback) -> Fallback:
        """`side_of` says whose a roll is, given its subject."""
        if not self._answers.ask_rolls:
            return otherwise

        def roll(throw: Throw, label: str, subject: str) -> Roll:
            wanted = self._answers.side in (None, side_of(subject))
            called = self._answer(RollWanted(throw, label, subject)) if wanted else None
            if called is None or (isinstance(called, str) and not throw.among):
                return otherwise(throw, label, subject)
            return from_call(throw, label, subject, called)

        return roll

    def choices(self, side_of: Callable[[str], str | None]) -> Chooser | None:
        def choose(question: questions.Question) -> Pick | None:
            if self._answers.computer and self._answers.computer == side_of(question.asked):
                return None
            label = self._answer(ChoiceWanted(question))
            return Pick(label) if isinstance(label, str) else None

        return choose if self._answers.ask_choices else None
