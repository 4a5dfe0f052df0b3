"""A roll in one line: what it was for, what it came to, and what the dice showed."""

from __future__ import annotations

from ..program import tree
from ..runtime.trace import Event
from ..values.dice import Roll, called_text
from ..values.plain import brief
from .traces import operand, total_of

_MOST_FACES = 20


def roll_title(label: str, subject: str) -> str:
    return f"{subject}, {label}" if subject and subject not in label else label


def roll_text(roll: Roll, scored: bool = False) -> str:
    """`scored` says that the faces were counted or read from a table, and not added up."""
    value = brief(roll.value) if isinstance(roll.value, tuple) else called_text(roll.value)
    text = f"{roll_title(roll.label, roll.subject)} {roll.dice.bare} = {value}"
    faces = _faces_text(roll, scored)
    return f"{text} ({faces})" if faces else text


def traced_roll_text(event: Event) -> str:
    """A trace also knows how the faces were read, and the number that they needed."""
    site, roll = event.site, event.value
    assert isinstance(site, tree.Roll)
    assert isinstance(roll, Roll)
    text = roll_text(roll, scored=bool(site.counting or site.through))
    if site.counting and (needed := operand(event, site.counting.face)):
        direction = "more" if site.counting.or_more else "less"
        return f"{text}, counting {brief(total_of(needed))} or {direction}"
    return text


def _faces_text(roll: Roll, scored: bool) -> str:
    """With plus signs only if the value is their sum; a pool reads best from the top."""
    if not 0 < len(roll.faces) <= _MOST_FACES or isinstance(roll.value, tuple):
        return ""
    added = not scored and sum(roll.faces) == roll.value
    if len(roll.faces) == 1:
        return "" if added else f"face {roll.faces[0]}"
    if added:
        return called_text(roll.faces)
    return " ".join(map(str, sorted(roll.faces, reverse=True)))
