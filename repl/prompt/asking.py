"""Puts a command's questions to the table, one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from rich.text import Text

from ..screen import Screen
from ..views.questions import roll_hints
from ..views.result import Narrator
from .lines import Lines
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.interpreter.api.play.explain import roll_title
from pennon.interpreter.api.play.live_battle import (
    Answer,
    Answers,
    ChoiceWanted,
    NeedsInput,
    Question,
    RollWanted,
)
from pennon.interpreter.battle.commands.records import details

T = TypeVar("T")


def _wording(question: Question) -> str:
    if isinstance(question, ChoiceWanted):
        return f"  {', '.join(question.choices)} [{question.default}]? "
    how = f" ({hints})" if (hints := ", ".join(roll_hints(question))) else ""
    return f"  {roll_title(question.label, question.subject)} {question.throw.dice.bare}{how}? "


def _preamble(question: ChoiceWanted) -> Iterator[Text]:
    yield Text(f"{question.question.asked}: {question.text}", "bold")
    for label, value in question.choices.items():
        if text := details(value):
            yield Text(f"  {label}: {text}", "dim")


def _ask(question: Question, lines: Lines, screen: Screen) -> Answer:
    if isinstance(question, ChoiceWanted):
        screen.aside(_preamble(question))
    while True:
        try:
            return question.read(lines.answer(_wording(question)))
        except EOFError:
            missing = (
                f"roll was given for {question.label}"
                if isinstance(question, RollWanted)
                else "answer was given"
            )
            raise problem(Code.MISSING, f"no {missing}, so the command is cancelled") from None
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
