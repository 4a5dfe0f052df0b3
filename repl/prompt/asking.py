"""Puts a command's questions to the table, one at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from rich.text import Text

from ...grammar.diagnostics import Code, PennonError, problem
from ...interpreter.api.explain import roll_title
from ...interpreter.api.play import Answer, Answers, ChoiceWanted, NeedsInput, Question, RollWanted
from ...interpreter.commands.records import details
from ...interpreter.values.dice import Throw
from ...interpreter.values.plain import text_of
from ..screen import Screen
from ..views.result import Narrator
from .lines import Lines

T = TypeVar("T")


def _reading(throw: Throw) -> str:
    """How the faces are counted, where they are not added up."""
    scores = throw.scores or ()
    hits, sides = [face for face, score in enumerate(scores, 1) if score], len(scores)
    if set(scores) == {0, 1} and hits[-1] - hits[0] == len(hits) - 1:
        if hits[-1] == sides or hits[0] == 1:
            return f"successes of {f'{hits[-1]} or less' if hits[0] == 1 else f'{hits[0]} or more'}"
    return "successes"


def _hints(question: RollWanted) -> Iterator[str]:
    throw, need = question.throw, question.need
    if rerolled := throw.rerolled:
        yield f"reroll {rerolled[0]}{f'-{rerolled[-1]}' if rerolled[1:] else ''} once"
    if throw.keep:
        yield f"keep {'highest' if throw.keep[1] else 'lowest'} {throw.keep[0]}"
    if throw.exploding:
        yield "exploding"
    if throw.scores:
        yield _reading(throw)
    if throw.listed:
        yield "each face, like 6+4+1"
    if throw.dice.plus:
        yield "before its modifier"
    if need:
        yield f"needs {text_of(need.value)} or {'more' if need.or_more else 'less'}"


def _wording(question: Question) -> str:
    if isinstance(question, ChoiceWanted):
        return f"  {', '.join(question.choices)} [{question.default}]? "
    how = f" ({hints})" if (hints := ", ".join(_hints(question))) else ""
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
