"""The commands that a piece could be given now, each spelt out in full."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from ...grammar.diagnostics import PennonError
from ..battle import queries
from ..battle.queries import Arguments
from ..commands.plays import act_of
from ..commands.table import command_text
from ..program.declarations import Local, Routine
from ..program.types import TRUTH, ListOf, PieceOf, RecordOf, Words
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..runtime.snapshot import detached
from .position import FirstAction

_MOST_TRIES = 10_000  # For each action.


class Choice(NamedTuple):
    """`guessed` names the parameters that have too many values to try, and were given one."""

    command: str
    first: FirstAction
    guessed: Sequence[str]


def _as_actor(action: Routine, piece: Piece) -> Arguments | None:
    """The piece as the action's first argument, if it can be that."""
    first = action.parameters[0].type if action.parameters else None
    actor = first.item if isinstance(first, ListOf) else first
    if not (isinstance(actor, PieceOf) and piece.kind.is_a(actor.kind)):
        return None
    return ((piece,),) if isinstance(first, ListOf) else (piece,)


def _is_open_ended(parameter: Local) -> bool:
    has_few = parameter.type == TRUTH or isinstance(parameter.type, PieceOf | RecordOf | Words)
    return not (has_few or parameter.choices or parameter.default)


def _values(machine: Machine, parameter: Local, earlier: Arguments) -> Sequence[object]:
    """A default stands, as for a bonus that the table would judge, unless it is one of a list."""
    type_ = parameter.type
    if parameter.choices:
        return queries.choices(machine, parameter, earlier)
    if isinstance(type_, PieceOf):
        return [*machine.of_kind(type_.kind), *([None] if type_.optional else [])]
    if not parameter.default:
        return queries.choices(machine, parameter, earlier)
    machine.begin()
    try:
        with machine.explaining_faults():
            return [machine.evaluate(parameter.default, *earlier)]
    except PennonError:
        return []  # The command would fail in the same way.


def _ways(machine: Machine, action: Routine, given: Arguments) -> Iterator[Arguments]:
    if len(given) == len(action.parameters):
        yield given
        return
    for value in _values(machine, action.parameters[len(given)], given):
        yield from _ways(machine, action, (*given, value))


def _choices_of(machine: Machine, action: Routine, actor: Arguments) -> Iterator[Choice]:
    guessed = [it.name for it in action.parameters[1:] if _is_open_ended(it)]
    for way in islice(_ways(machine, action, actor), _MOST_TRIES):
        if queries.allowed(machine, action, way):
            command = command_text(act_of(action, way, machine), machine.program)
            yield Choice(command, FirstAction(action.name, detached(way)), guessed)


def choices_for(machine: Machine, piece: Piece) -> list[Choice]:
    """The actions that begin with the piece, but for the referee's. A default may roll dice.

    The actions take turns in the list, so that each is among its first few items.
    """
    by_action = [
        _choices_of(machine, action, actor)
        for action in machine.program.actions.values()
        if not action.referee and (actor := _as_actor(action, piece))
    ]
    in_turns = (choice for turn in zip_longest(*by_action) for choice in turn if choice)
    return [*{choice.command: choice for choice in in_turns}.values()]
