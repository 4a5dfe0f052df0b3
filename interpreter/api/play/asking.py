"""A question for the table, as data: what a player needs to know to roll, or to choose."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...battle.commands.labels import labelled
from ...battle.commands.records import details
from ...battle.explain.rolls import roll_title
from ...battle.session.questions import ChoiceWanted, Question, RollWanted
from ...values.dice import Throw
from ...values.plain import text_of
from pennon.grammar.diagnostics import PennonError

_MOST_TOTALS = 30


class RollData(NamedTuple):
    """`totals` holds all that the dice can show, if those are few enough for a button each.

    A pick has no dice, but the `names` of what may come up.
    """

    sort: Literal["roll"]
    title: str
    dice: str
    hints: list[str]
    totals: list[int]
    names: list[str]


class ChoiceData(NamedTuple):
    """Each choice is its label and its details."""

    sort: Literal["choice"]
    asked: str
    text: str
    choices: list[tuple[str, str]]
    default: str


def question_data(question: Question, with_totals: bool = True) -> RollData | ChoiceData:
    if isinstance(question, ChoiceWanted):
        asked = question.question.asked
        choices = [(label, details(value)) for label, value in question.choices.items()]
        return ChoiceData("choice", asked, question.text, choices, question.default)
    title, dice = roll_title(question.label, question.subject), str(question.throw.dice.bare)
    if question.throw.among:
        return RollData("roll", title, "", [], [], [*labelled(question.throw.among)])
    totals = _totals(question) if with_totals else []
    return RollData("roll", title, dice, list(_hints(question)), totals, [])


def _successes(throw: Throw) -> str:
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
        yield _successes(throw)
    if throw.listed:
        yield "each face, like 6+4+1"
    if throw.dice.plus:
        yield "before its modifier"
    if need:
        yield f"needs {text_of(need.value)} or {'more' if need.or_more else 'less'}"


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
