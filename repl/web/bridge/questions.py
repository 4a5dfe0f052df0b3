"""A question for the table, as the page asks it."""

from __future__ import annotations

from typing import Literal, TypedDict

from ...views.questions import roll_hints
from .player_view import PlayerView
from pennon.grammar.diagnostics import PennonError
from pennon.interpreter.api.play.explain import roll_title
from pennon.interpreter.api.play.live_battle import ChoiceWanted, Question, RollWanted
from pennon.interpreter.battle.commands.records import details

_MOST_TOTALS = 30


class RollData(TypedDict):
    """`totals` holds all that the dice can show, if those are few enough for a button each."""

    sort: Literal["roll"]
    title: str
    dice: str
    hints: list[str]
    totals: list[int]


class ChoiceData(TypedDict):
    """Each choice is its label and its details."""

    sort: Literal["choice"]
    asked: str
    text: str
    choices: list[tuple[str, str]]
    default: str


def _can_show(question: RollWanted, total: int) -> bool:
    try:
        question.read(str(total))
    except PennonError:
        return False
    return True


def _totals(question: RollWanted) -> list[int]:
    throw = question.throw
    worths = throw.scores or [1, *(sides for _, sides in throw.dice.groups)]
    is_small = min(worths) >= 0 and max(worths) * throw.dice.how_many <= _MOST_TOTALS
    if throw.listed or throw.exploding or not is_small:
        return []
    return [total for total in range(_MOST_TOTALS + 1) if _can_show(question, total)]


def _roll_data(question: RollWanted, veil: PlayerView | None) -> RollData:
    title = roll_title(question.label, question.subject)
    if veil:
        title, question = veil.text(title), question._replace(need=None)
    if veil and question.subject and veil.hides(question.subject):
        return RollData(sort="roll", title=title, dice="", hints=["its dice are hidden"], totals=[])
    dice, hints = str(question.throw.dice.bare), list(roll_hints(question))
    if veil and question.throw.scores:  # What counts as a success may be the target's number.
        hints = [*map(veil.text, hints)]
    return RollData(sort="roll", title=title, dice=dice, hints=hints, totals=_totals(question))


def question_data(question: Question, veil: PlayerView | None = None) -> RollData | ChoiceData:
    if not isinstance(question, ChoiceWanted):
        return _roll_data(question, veil)
    seen = veil.text if veil else str
    return ChoiceData(
        sort="choice",
        asked=question.question.asked,
        text=seen(question.text),
        choices=[(label, seen(details(value))) for label, value in question.choices.items()],
        default=question.default,
    )
