"""A question for the table, as the page asks it."""

from __future__ import annotations

from typing import Literal, TypedDict

from ....interpreter.api.explain import roll_title
from ....interpreter.api.play import ChoiceWanted, Question
from ....interpreter.commands.records import details
from ...views.questions import roll_hints


class RollData(TypedDict):
    sort: Literal["roll"]
    title: str
    dice: str
    hints: list[str]


class ChoiceData(TypedDict):
    """Each choice is its label and its details."""

    sort: Literal["choice"]
    asked: str
    text: str
    choices: list[tuple[str, str]]
    default: str


def question_data(question: Question) -> RollData | ChoiceData:
    if isinstance(question, ChoiceWanted):
        return ChoiceData(
            sort="choice",
            asked=question.question.asked,
            text=question.text,
            choices=[(label, details(value)) for label, value in question.choices.items()],
            default=question.default,
        )
    return RollData(
        sort="roll",
        title=roll_title(question.label, question.subject),
        dice=str(question.throw.dice.bare),
        hints=list(roll_hints(question)),
    )
