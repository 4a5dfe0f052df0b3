"""Finds what a description leaves out that a player cannot do without.

"Close with an enemy and strike" is enough only if some description also says what to roll.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeGuard

from .styled import spoken
from pennon.interpreter.compiler.program import tree
from pennon.interpreter.compiler.program.builtins import Builtin
from pennon.interpreter.compiler.program.declarations import Program, Routine, Sort
from pennon.interpreter.compiler.program.walking import as_written, walk
from pennon.interpreter.values.dice import Dice
from pennon.interpreter.values.plain import text_of

Untold = tree.Roll | tree.AskWhether | tree.AskWhich | tree.Give | tree.Take


class LeftOut(NamedTuple):
    """What the rule does itself, and the helpers that do more."""

    own: list[Untold]
    helpers: list[Routine]


def _dice_names(node: tree.Expression) -> list[str]:
    """What a description would call the dice: `d6`, or the field that holds them."""
    match as_written(node):
        case tree.Constant(value=Dice(groups=groups)):
            return [f"d{sides}" for _, sides in groups]
        case tree.MakeDice(sides=tree.Constant(value=faces)):
            return [f"d{text_of(faces)}"]
        case tree.ReadField() | tree.ReadDerived() | tree.ReadMember() as read:
            return [spoken(read.field.name)]
        case tree.CallBuiltin(builtin=Builtin.TIMES, arguments=[_, dice]):
            return _dice_names(dice)
    return []


def _helpers(routine: Routine) -> list[Routine]:
    """Those that it calls which have no description to speak for them."""
    calls = (it for it in walk(*routine.body) if isinstance(it, tree.Call) and not it.usual)
    called = dict.fromkeys(call.routine for call in calls)
    return [it for it in called if not it.description and it.sort is not Sort.ACTION]


def _with_helpers(routine: Routine) -> Iterator[tree.Node]:
    waiting, seen = [routine], {routine}
    while waiting:
        yield from walk(*(last := waiting.pop()).body)
        waiting += (new := [it for it in _helpers(last) if it not in seen])
        seen.update(new)


def _named(description: str, nodes: Iterable[tree.Node]) -> set[tree.Roll]:
    def is_named(name: str) -> bool:
        return bool(re.search(re.escape(name) + r"(?!\d)", description, re.IGNORECASE))

    rolls = (it for it in nodes if isinstance(it, tree.Roll))
    return {roll for roll in rolls if all(map(is_named, _dice_names(roll.dice)))}


class Descriptions:
    def __init__(self, program: Program) -> None:
        descriptions = {
            it.declaration.name.span: it.declaration.description for it in program.parts
        }
        self._told: set[tree.Roll] = set()
        for routine in program.routines:
            if description := descriptions.get(routine.span):
                self._told |= _named(description, _with_helpers(routine))

    def left_out(self, description: str, routine: Routine) -> LeftOut:
        told = self._told | _named(description, _with_helpers(routine))

        def is_untold(node: tree.Node) -> TypeGuard[Untold]:
            return isinstance(node, Untold) and node not in told

        helpers = [it for it in _helpers(routine) if any(map(is_untold, _with_helpers(it)))]
        return LeftOut([*filter(is_untold, walk(*routine.body))], helpers)
