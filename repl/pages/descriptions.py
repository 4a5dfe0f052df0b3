"""Judges whether a description tells a player enough, or the rule must be spelt out as well.

"Close with an enemy and strike" is enough only if some description also says what to roll.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from ...interpreter.explain.arithmetic import unwrapped
from ...interpreter.program.declarations import Program, Routine
from ...interpreter.program.legacy import Op
from .document import spoken


def _dice_names(roll: Op) -> Iterator[str]:
    """What a description would call the dice: `d6`, or the field that holds them."""
    dice = unwrapped(roll.args[0])
    if dice.code == "const":
        yield from (f"d{sides}" for _, sides in dice.ref.groups)
    elif dice.code == "dice" and dice.args[1].code == "const":
        yield f"d{dice.args[1].ref}"
    elif dice.code in ("field", "derived"):
        yield spoken(dice.ref.name)


def _rolls(routine: Routine) -> set[Op]:
    """Its own, and those of the helpers that have no description to speak for them."""
    waiting, seen, rolls = [routine], {routine}, set()
    while waiting:
        for op in waiting.pop().walk():
            if op.code == "roll":
                rolls.add(op)
            elif op.code in ("call", "usual") and op.ref not in seen:
                seen.add(op.ref)
                if not op.ref.description and op.ref.sort != "action":
                    waiting.append(op.ref)
    return rolls


def _named(description: str, rolls: Collection[Op]) -> set[Op]:
    def is_named(name: str) -> bool:
        return bool(re.search(re.escape(name) + r"(?!\d)", description, re.IGNORECASE))

    return {roll for roll in rolls if all(map(is_named, _dice_names(roll)))}


class Descriptions:
    def __init__(self, program: Program) -> None:
        descriptions = {
            it.declaration.name.span: it.declaration.description for it in program.parts
        }
        self._told: set[Op] = set()
        for routine in program.routines:
            if description := descriptions.get(routine.span):
                self._told |= _named(description, _rolls(routine))

    def is_enough(self, description: str, routine: Routine) -> bool:
        untold = _rolls(routine) - self._told
        return bool(description) and untold == _named(description, untold)
