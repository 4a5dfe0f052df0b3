"""Conditions in words: which a command gave or ended, and what each adds to a number in a sum."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.declarations import Local
from ...compiler.program.effects import CONDITIONS
from ...compiler.program.tree import Operator
from ...engine.runtime.piece import Piece
from ...engine.runtime.trace import MODIFIED, Event
from ...values.conditions import ActiveCondition, Modification
from ...values.dice import Dice, Roll
from ...values.numbers import Number
from ...values.plain import brief
from ..session.changes import time_text
from ..session.history import PlayedCommand
from .traces import operand, operands, routine_of, split_call


class Transition(NamedTuple):
    """A condition that a piece gained or lost."""

    piece: Piece
    held: ActiveCondition
    gained: bool


def transitions(command: PlayedCommand) -> Iterator[Transition]:
    slot = command.machine.slot_of(CONDITIONS)
    for piece, written, old, new, _ in command.writes:
        if written == slot:
            before, after = ({it.name: it for it in held} for held in (old, new))
            for name, held in (before | after).items():
                if (name in before) != (name in after):
                    yield Transition(piece, held, name in after)


def modification_text(name: str, modification: Modification) -> str:
    if (amount := added_by(modification)) is None:
        return f"{brief(modification.before)} → {brief(modification.after)} ({name})"
    return f"{'−' if amount < 0 else '+'} {brief(abs(amount))} ({name})"


def remark_text(event: Event, site: notes.Remark) -> str:
    """Nothing, if nothing came of it."""
    if event.value is False:
        return ""
    subject = operand(event, site.subject)
    who = brief(subject.value) if subject else "battle"
    lasting = f" for {time_text(event.value, site.clock)}" if site.clock else ""
    return f"{who}: {site.words.replace('_', ' ')}{lasting}."


# What each condition adds to a value, by name. None if it does more than add, as when it is halved.
Parts = Mapping[str, Number | None]

_DICE = ""  # Among the names, this marks a value that owes something to a roll.


def added_by(modification: Modification) -> Number | None:
    before, after = modification.before, modification.after
    if isinstance(before, Dice) and isinstance(after, Dice):
        return after.plus - before.plus if before.groups == after.groups else None
    return modification.difference


def _joined(*all_parts: Parts) -> Parts:
    found: dict[str, Number | None] = {}
    for name, amount in (pair for parts in all_parts for pair in parts.items()):
        so_far = found.get(name, 0)
        found[name] = None if amount is None or so_far is None else so_far + amount
    return found


def _negated(parts: Parts) -> Parts:
    return {name: None if amount is None else -amount for name, amount in parts.items()}


class Shares:
    def __init__(self, trace: Sequence[Event]) -> None:
        self._by_event: dict[int, Parts] = {}
        self._by_local: dict[Local, Parts] = {}
        if any(inner.site is MODIFIED for event in trace for inner in event.walk()):
            for event in trace:
                self._follow(event)

    def of(self, event: Event | None) -> Parts:
        """Nothing once dice have gone into it: the sum that took the roll has named them."""
        parts = self._known(event)
        return {} if _DICE in parts else parts

    def _known(self, event: Event | None) -> Parts:
        return self._by_event.get(id(event), {})

    def _follow(self, event: Event) -> None:
        site = event.site
        if isinstance(site, tree.Call):
            self._follow_call(event, site)
        else:
            for inner in event.within:
                self._follow(inner)
        if isinstance(site, notes.Binding):
            self._by_local[site.local] = self._known(operand(event, site.value))
        elif not isinstance(site, notes.Note) and (parts := self._parts(event)):
            self._by_event[id(event)] = parts

    def _follow_call(self, event: Event, site: tree.Call) -> None:
        arguments, body = split_call(event)
        for inner in arguments:
            self._follow(inner)
        for parameter, argument in zip(site.routine.parameters, operands(event), strict=True):
            self._by_local[parameter] = self._known(argument)
        for inner in body:
            self._follow(inner)

    def _parts(self, event: Event) -> Parts:
        site, within = event.site, [self._known(it) for it in event.within]
        if isinstance(event.value, bool):
            return {}
        if isinstance(event.value, Roll):
            return {_DICE: None}
        if site is MODIFIED:
            name, modification = event.value
            is_idle = modification.before == modification.after
            return {} if is_idle else {name: added_by(modification)}
        if routine_of(event) or isinstance(site, tree.Choice):
            return within[-1] if within else {}
        match site:
            case tree.ReadLocal():
                return self._by_local.get(site.local, {})
            case tree.ReadField():
                return _joined(*(self._known(it) for it in event.within if it.site is MODIFIED))
            case tree.Binary(operator=Operator.ADD) | tree.Roll():
                return _joined(*within)
            case tree.Binary(operator=Operator.SUBTRACT):
                left, right = map(self._known, operands(event))
                return _joined(left, _negated(right))
            case tree.Negate():
                return _negated(_joined(*within))
        return dict.fromkeys(_joined(*within))
