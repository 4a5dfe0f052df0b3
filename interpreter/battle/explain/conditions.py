"""Conditions in words, and which of them a command gave or ended."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...compiler.lowering import notes
from ...compiler.program.declarations import Clock
from ...compiler.program.effects import CONDITIONS
from ...engine.runtime.piece import Piece
from ...engine.runtime.trace import Event
from ...values.conditions import ActiveCondition, Modification
from ...values.numbers import Number
from ...values.plain import brief
from ..session.history import PlayedCommand
from .modifier_sources import added_by
from .traces import operand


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


def time_text(time: Number, clock: Clock) -> str:
    return f"{brief(time)} {clock.name if time == 1 else clock.plural}".replace("_", " ")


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
