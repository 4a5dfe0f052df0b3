"""Judges whether a description tells a player enough, or the rule must be spelt out as well.

"Close with an enemy and strike" is enough only if some description also says what to roll.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from ...interpreter.api.pages import Contents
from ...interpreter.program import tree
from ...interpreter.program.declarations import Routine, Sort
from ...interpreter.program.walking import as_written, walk
from ...interpreter.values.dice import Dice
from ...interpreter.values.plain import text_of
from .styled import spoken


def _dice_names(roll: tree.Roll) -> list[str]:
    """What a description would call the dice: `d6`, or the field that holds them."""
    match as_written(roll.dice):
        case tree.Constant(value=Dice() as dice):
            return [f"d{sides}" for _, sides in dice.groups]
        case tree.MakeDice(sides=tree.Constant(value=faces)):
            return [f"d{text_of(faces)}"]
        case tree.ReadField(field=field) | tree.ReadDerived(field=field):
            return [spoken(field.name)]
    return []


def _rolls(routine: Routine) -> set[tree.Roll]:
    """Its own, and those of the helpers that have no description to speak for them."""
    waiting, seen, rolls = [routine], {routine}, set()
    while waiting:
        for node in walk(*waiting.pop().body):
            if isinstance(node, tree.Roll):
                rolls.add(node)
            elif isinstance(node, tree.Call) and node.routine not in seen:
                seen.add(node.routine)
                if not node.routine.description and node.routine.sort is not Sort.ACTION:
                    waiting.append(node.routine)
    return rolls


def _named(description: str, rolls: Collection[tree.Roll]) -> set[tree.Roll]:
    def is_named(name: str) -> bool:
        return bool(re.search(re.escape(name) + r"(?!\d)", description, re.IGNORECASE))

    return {roll for roll in rolls if all(map(is_named, _dice_names(roll)))}


class Descriptions:
    def __init__(self, contents: Contents) -> None:
        descriptions = {part.name_span: part.description for part in contents.parts}
        self._told: set[tree.Roll] = set()
        for routine in contents.program.routines:
            if description := descriptions.get(routine.span):
                self._told |= _named(description, _rolls(routine))

    def is_enough(self, description: str, routine: Routine) -> bool:
        untold = _rolls(routine) - self._told
        return bool(description) and untold == _named(description, untold)
