"""What a rule asks a player, and what was answered."""

from typing import NamedTuple, NoReturn

from .fault import Fault
from .plain import Value

YES_OR_NO = (True, False)


class Question(NamedTuple):
    """`asked` is the name of a piece or a side. `default` is one of the `choices`."""

    asked: str
    text: str
    choices: tuple[Value, ...]
    default: Value


class Answer(NamedTuple):
    """`given` is False if the default was taken because nobody answered."""

    question: Question
    value: Value
    given: bool = False


def fail_no_choices() -> NoReturn:
    raise Fault("this question has nothing to choose from", "test the list's `length` first")
