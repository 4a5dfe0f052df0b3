"""Whose turn and which phase it is, as data and as a sentence."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ...battle.commands.registry import command_name
from ...battle.session.moves import actions_of
from ...engine.runtime.machine import Machine
from ...engine.runtime.turns import may_move, turn_of
from pennon.grammar.diagnostics import PennonError, listing

_MOST_NAMED = 8


class TurnStatus(NamedTuple):
    """`actions` are the phase's own, and `waiting` those whose turns in this loop are to come.

    `text` leaves the round to a game's headline, if it has one. Only `with_ready` fills in the
    pieces that are `ready` to act in it.
    """

    round: int
    phase: str
    side: str | None
    piece: str | None
    actions: list[str]
    waiting: list[str]
    text: str
    ready: Sequence[str] = ()


def turn_status(machine: Machine, outcome: str | None) -> TurnStatus | None:
    """None if the rules have no sequence, or the battle is over."""
    turn, sequence = turn_of(machine), machine.program.sequence
    if outcome or not (turn and sequence):
        return None
    phase = turn.phase if turn.is_open else sequence.phases[0]
    actor = (turn.piece or turn.side) if turn.is_open else None
    is_due = turn.is_open or sequence.waits_between_rounds
    actions = [it.name for it in phase.commands if is_due]
    name = phase.name.replace("_", " ") if is_due else "the next round"
    text = f"{actor.name}'s turn, for {name}" if actor else f"Time for {name}"
    if not (actor and phase.actions):
        text += f": {listing(actions or [command_name('done', machine.program)], 'or')}"
    if not machine.program.headline:
        text = f"Round {turn.round}{'' if turn.is_open else ' is over'}. {text}"
    side, piece = (it.name if it and actor else None for it in (turn.side, turn.piece))
    waiting = [it.name for it in turn.waiting]
    return TurnStatus(turn.round, phase.name, side, piece, actions, waiting, f"{text}.")


def with_ready(machine: Machine, status: TurnStatus | None) -> TurnStatus | None:
    turn = turn_of(machine)
    if not (status and turn and turn.is_open):
        return status
    ready = []
    for piece in machine.pieces:
        if status.side in (None, machine.stored(piece, "side").name):
            with suppress(PennonError), machine.explaining_faults():
                if any(
                    may_move(machine, turn.phase, it, piece) for it in actions_of(machine, piece)
                ):
                    ready.append(piece.name)
    return status._replace(ready=ready)


def who_is_left(turn: TurnStatus | None) -> str:
    """In this phase, and in the rest of its loop."""
    parts = {"To act": turn.ready if not turn.piece else (), "Then": turn.waiting} if turn else {}
    return " ".join(f"{title}: {_first_few(names)}." for title, names in parts.items() if names)


def _first_few(names: Sequence[str]) -> str:
    if names[_MOST_NAMED:]:
        return f"{', '.join(names[:3])} and {len(names) - 3} more"
    return ", ".join(names)


def beyond_headline(turn: TurnStatus | None, headline: str) -> str:
    """Its text, unless the headline has already named the phase and whose it is."""
    if not turn:
        return ""
    names = turn.phase, turn.piece or turn.side or turn.phase
    spoken = (re.escape(it.replace("_", " ")) for it in names)
    told = (re.search(rf"(?<!\w){it}(?!\w)", headline.replace("_", " "), re.I) for it in spoken)
    return "" if all(told) else turn.text
