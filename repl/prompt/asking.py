"""Puts a command's questions to the table, one at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ...grammar.diagnostics import Code, PennonError, problem
from ...interpreter.api.explain import roll_title
from ...interpreter.api.play import Answer, Answers, NeedsInput, Question
from ...interpreter.commands.called import read_answer
from ..screen import Screen
from ..views.result import Narrator
from .lines import Lines

T = TypeVar("T")


def _wording(question: Question) -> str:
    throw, hints = question.throw, []
    if throw.keep:
        hints.append(f"keep {'highest' if throw.keep[1] else 'lowest'} {throw.keep[0]}")
    if throw.exploding:
        hints.append("exploding")
    if throw.scores:
        hints.append("successes")
    if throw.listed:
        hints.append("each face, like 6+4+1")
    if throw.dice.plus:
        hints.append("before its modifier")
    how = f" ({', '.join(hints)})" if hints else ""
    return f"  {roll_title(question.label, question.subject)} {throw.dice.bare}{how}? "


def _ask(question: Question, lines: Lines, screen: Screen) -> Answer:
    while True:
        try:
            question.check(answer := read_answer(lines.answer(_wording(question))))
            return answer
        except EOFError:
            title = f"no roll was given for {question.label}, so the command is cancelled"
            raise problem(Code.MISSING, title) from None
        except PennonError as error:
            if not lines.interactive:
                raise
            screen.report(error.diagnostics)


def until_answered(
    run: Callable[[Answers], T | NeedsInput],
    answers: Answers,
    lines: Lines,
    screen: Screen,
    narrator: Narrator | None = None,
) -> T:
    """Run it again with each new answer. A `narrator` tells what leads up to each question."""
    while isinstance(result := run(answers), NeedsInput):
        if narrator:
            screen.show(narrator.so_far(result))
        answers = answers.plus(_ask(result.question, lines, screen))
    return result
