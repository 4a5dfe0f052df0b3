"""A roll in one line: what it was for, what it came to, and what the dice showed."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...compiler.program import tree
from ...compiler.program.tree import Relation
from ...engine.runtime.trace import SCORED, Event
from ...values.dice import Roll, called_text
from ...values.numbers import Number
from ...values.plain import brief
from .conditions import Shares
from .traces import operand, total_of

_MOST_FACES = 20
_MOST_BANDS = 4
# What follows the face that a `reroll` names.
BEYOND = {Relation.EQUAL: "", Relation.AT_MOST: " or less", Relation.AT_LEAST: " or more"}


def roll_title(label: str, subject: str) -> str:
    """The subject goes first, unless the label names it: `damage` does not name the mage."""
    is_named = re.search(rf"(?<!\w){re.escape(subject)}(?!\w)", label)
    return f"{subject}, {label}" if subject and not is_named else label


def roll_text(roll: Roll, scored: bool = False) -> str:
    """`scored` says that the faces were counted or read from a table, and not added up."""
    if roll.picked:
        return f"{roll_title(roll.label, roll.subject)} = {roll.picked.name}"
    value = brief(roll.value) if isinstance(roll.value, tuple) else called_text(roll.value)
    each = f" ({roll.each:+} each)" if roll.each else ""
    text = f"{roll_title(roll.label, roll.subject)} {roll.dice.bare}{each} = {value}"
    faces = _faces_text(roll, scored)
    return f"{text} ({faces})" if faces else text


def traced_roll_text(event: Event, shares: Shares) -> str:
    """A trace also knows how the faces were read, and which conditions had a part in that."""
    site, roll = event.site, event.value
    assert isinstance(roll, Roll)
    if not isinstance(site, tree.Roll):
        return roll_text(roll)
    dice = operand(event, site.dice)
    # What a condition adds to the dice is named in the sum.
    names = [name for name, amount in shares.of(dice).items() if amount is None]
    names += [name for it in event.within if it is not dice for name in shares.of(it)]
    text = roll_text(roll, scored=bool(site.counting or site.through or site.scoring))
    conditions = (f"with {name}" for name in dict.fromkeys(names))
    return ", ".join((text, *_options(event, site), *conditions))


def _options(event: Event, site: tree.Roll) -> Iterator[str]:
    def number(part: tree.Expression) -> str:
        found = operand(event, part)
        return brief(total_of(found)) if found else "…"

    if site.reroll and (face := operand(event, site.reroll.face)):
        yield from _rerolling(total_of(face), site.reroll.relation)
    if site.exploding and len(event.value.faces) > event.value.dice.how_many:
        yield "exploding"
    if site.keep:
        end = "highest" if site.keep.highest else "lowest"
        yield f"{'dropping' if site.keep.drops else 'keeping'} the {end} {number(site.keep.number)}"
    if site.counting:
        direction = "more" if site.counting.or_more else "less"
        yield f"counting {number(site.counting.face)} or {direction}"
    for scores in (it.value for it in event.within if it.site is SCORED):
        yield _scoring_text(scores)


def _rerolling(face: object, relation: Relation) -> Iterator[str]:
    """`reroll 0 or less` is how a rule says that nothing is rerolled."""
    if relation is Relation.AT_MOST and face == 1:
        yield "rerolling 1"
    elif relation is Relation.AT_LEAST or face != 0:
        yield f"rerolling {brief(face)}{BEYOND[relation]}"


def _scoring_text(scores: Sequence[Number]) -> str:
    """Such as `scoring 1 for 4–5 and 2 for 6`. Faces that score nothing are left out."""
    bands = []
    for score, run in groupby(enumerate(scores, 1), key=lambda pair: pair[1]):
        low, *higher = (face for face, _ in run)
        if score:
            bands.append(f"{brief(score)} for {low}" + (f"–{higher[-1]}" if higher else ""))
    if len(bands) > _MOST_BANDS:
        return "scoring each face"
    return f"scoring {' and '.join(bands) or 'nothing'}"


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
