"""`why PIECE.FIELD`: how a derived field is worked out, or what last changed a stored one."""

from __future__ import annotations

from collections.abc import Sequence

from ..battle.history import PlayedCommand
from ..program import tree
from ..program.declarations import Routine
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import ref_to
from ..runtime.trace import Event, Log, events
from ..values.plain import brief
from .reasons import Reason, ReasonSort, explain_formula, plain_title
from .traces import routine_of, stored_by


def explain_field(played: Sequence[PlayedCommand], piece: Piece, name: str) -> Reason:
    field, machine = piece.kind.fields[name], played[-1].machine
    if field.derived and field.routine:
        return _derivation(machine, piece, field.routine)
    text = f"{piece.name}.{name} = {brief(machine.stored(piece, name))} (stored)"
    return Reason(text, field.span, [_last_change(played, piece, name)], ReasonSort.RULE)


def _derivation(machine: Machine, piece: Piece, formula: Routine) -> Reason:
    machine.begin()
    with machine.explaining_faults():
        value = machine.evaluate(formula, piece)
    text = f"{piece.name}.{formula.name} = {brief(value)}"
    return Reason(text, formula.span, explain_formula(events(machine.log)), ReasonSort.RULE)


def _last_change(played: Sequence[PlayedCommand], piece: Piece, name: str) -> Reason:
    ref = ref_to(piece)
    for number in reversed(range(len(played))):
        command = played[number]
        by = f"command {number}, {command.text}" if number else "the opening of the battle"
        slot = command.machine.slot_of(name)
        for owner, written, old, new, cause in reversed(command.writes):
            if written == slot and ref_to(owner) == ref and old != new:
                rules = _rules_around(command.log, cause[1], owner, cause[0]) if cause else ()
                return Reason(f"changed from {brief(old)} by {by}", None, rules)
        if any(change.owner == ref and name in change.fields for change in command.changes):
            return Reason(f"unchanged since {by}")
    return Reason("it has never changed")


def _rules_around(
    log: Log, store: tree.Located, owner: Piece, routine: Routine | None
) -> list[Reason]:
    """The rule that made a write, under the rules that led to it."""

    def trail(among: Sequence[Event]) -> list[Reason]:
        for event in reversed(among):
            if event.site is store and stored_by(event)[0] is owner:
                return [Reason(store.span.one_line, store.span)]
            if inner := trail(event.within):
                if rule := routine_of(event):
                    return [Reason(plain_title(rule), rule.span, inner, ReasonSort.RULE)]
                return inner
        return []

    return trail(events(log)) or [Reason(plain_title(routine) if routine else "", store.span)]
