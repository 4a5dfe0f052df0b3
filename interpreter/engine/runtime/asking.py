"""Puts the questions that rules ask."""

from ...compiler.lowering.mode import Mode
from ...compiler.program import tree
from ...values.plain import Value
from ...values.questions import Question
from .piece import Piece
from .state import State


def ask(
    state: State,
    node: tree.AskWhether | tree.AskWhich,
    mark: int,
    asked: Piece,
    text: str,
    choices: tuple[Value, ...],
    default: Value,
) -> Value:
    """Where all the choices are alike there is nothing to ask."""
    choices = tuple(dict.fromkeys(choices))
    if len(choices) == 1:
        return state.note(node, mark, default)
    answer = state.answers.answer(Question(asked.name, text, choices, default))
    if state.mode is Mode.TABLE:
        state.log.extend((node, mark, answer))
    return answer.value
