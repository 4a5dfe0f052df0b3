"""Real dice, as someone calls them out after `rolled` or in answer to a question."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from ...values.dice import RollValue, Throw, called_text
from ...values.fault import faults_at
from ...values.numbers import Number, floor, number_text, read_number
from pennon.grammar.command import Item, Word, command_source, quoted
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Span
from pennon.grammar.text import fold, plain_signs

_FACES = re.compile(r"[0-9]{1,9}(\+[0-9]{1,9})+|\[[0-9]{1,9}(\+[0-9]{1,9})*\]")


class TypedRoll(NamedTuple):
    """One value after `rolled`. None leaves it to Pennon, and text names what a `pick` gave.

    A label says which roll it is for.
    """

    value: RollValue | str | None
    label: str = ""

    def __str__(self) -> str:
        if isinstance(self.value, str):
            text = quoted(self.value)
            if not (text.isalpha() or text.endswith('"')):  # It could be read back as dice.
                text = f'"{text}"'
        else:
            text = "?" if self.value is None else called_text(self.value)
        if isinstance(self.value, tuple) and len(self.value) == 1:
            text = f"[{text}]"  # Without its brackets it would be read back as a total.
        return f"{quoted(self.label)}={text}" if self.label else text


class AddedTo(StrEnum):
    """The word before a modifier's sign. With none, it is the total."""

    UNSAID = ""
    TOTAL = "total"
    EACH = "each"


def names_of_roll(label: str, subject: str) -> tuple[str, str, str]:
    """Its label: as it is, without the name of the piece that it is for, and with it."""
    whole, piece = fold(label), fold(subject)
    short = whole.removeprefix(f"{piece} ")
    return whole, short, f"{piece} {short}"


class OneOff(NamedTuple):
    """A modifier for the rolls of one command that have this label."""

    label: str
    amount: Number
    added_to: AddedTo = AddedTo.UNSAID

    def __str__(self) -> str:
        words = [*map(quoted, self.label.split()), *self.added_to.split()]
        return f"{' '.join(words)} {'' if self.amount < 0 else '+'}{number_text(self.amount)}"

    def is_for(self, label: str, subject: str) -> bool:
        return fold(self.label) in names_of_roll(label, subject)

    def fits(self, throw: Throw) -> bool:
        """A list of faces has no total, and a plain sum does not read each die."""
        if throw.among:
            return False
        if self.added_to is AddedTo.EACH:
            return throw.listed or bool(throw.scores)
        return not throw.listed


def added_to_each(one_offs: Iterable[OneOff]) -> int:
    return floor(sum(it.amount for it in one_offs if it.added_to is AddedTo.EACH))


def not_dice(text: str, span: Span | None = None) -> PennonError:
    hint = "give a total (8), the faces (3+5), a label (damage=6), or ? to leave it to Pennon"
    return problem(Code.BAD_VALUE, f"`{text[:40]}` is not something that dice can show", span, hint)


def _read_call(item: Item, picks: bool = False) -> TypedRoll:
    """`15`, `3+5`, `[6]`, `damage=6` or `?`; and, in a game that `picks`, a name."""
    label, _, name = item.text.rpartition("=")
    if picks and item.span.text.endswith('"'):
        whole = item.span.text.count('"') == 2 and item.span.text.startswith('"')
        return TypedRoll(item.text) if whole else TypedRoll(name, label)
    text = re.sub(r" *\+ *", "+", plain_signs(name).strip())
    if text == "?":
        return TypedRoll(None, label)
    if _FACES.fullmatch(text):
        return TypedRoll(tuple(map(int, text.strip("[]").split("+"))), label)
    with faults_at(item.span):
        value = read_number(text)
    if value is None and not (picks and name):
        raise not_dice(item.text, item.span)
    return TypedRoll(name if value is None else value, label)


def _is_open(item: Item) -> bool:
    return item.text.rpartition("=")[2].startswith("[") and not item.text.endswith("]")


def read_calls(words: list[Word], picks: bool = False) -> tuple[TypedRoll, ...]:
    """Commas and spaces part one roll from the next, except in brackets: `[6, 4, 1]` is faces."""
    rolls: list[Item] = []
    for item in (item for word in words for item in word.items):
        if rolls and _is_open(rolls[-1]):
            first = rolls.pop()
            joiner = "" if first.text.endswith("[") or item.text == "]" else "+"
            item = first.joined(joiner, item)
        rolls.append(item)
    return tuple(_read_call(it, picks) for it in rolls)


def read_answer(line: str) -> RollValue | str | None:
    """One roll on a line of its own, where several numbers are its faces. None if it is blank."""
    source = command_source(line)
    text = "+".join(re.split(r"[\s,+]+", source.text.strip(" ,+"))) or "?"
    return _read_call(Item(text, Span(source, 0, len(source.text)))).value
