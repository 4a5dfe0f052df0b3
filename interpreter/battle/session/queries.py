"""What the constraints allow, as the battle stands. No question changes it, or its later dice."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ...compiler.program import tree
from ...compiler.program.declarations import Local, Routine
from ...compiler.program.types import DICE, TEXT, ListOf, PieceOf, Type
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...values.dice import make_dice
from ..commands.records import is_whole
from . import moves
from .moves import Arguments, allowed

_MOST_TRIES = 400
_MOST_REMEMBERED = 4
_LIKELY: dict[Type, Any] = {TEXT: "new", DICE: make_dice(1, 6)}


def likely_values(machine: Machine, parameter: Local, earlier: Arguments) -> Sequence[Any]:
    """Every value that a parameter can have or, where there is no end to them, a few stand-ins."""
    type_, default = parameter.type, moves.standing_default(machine, parameter)
    if default and isinstance(usual := default.expression, tree.Constant):
        return [usual.value]
    if (values := moves.values_for(machine, parameter, earlier)) is not None:
        return values
    if isinstance(type_, ListOf):
        pieces = machine.of_kind(type_.item.kind) if isinstance(type_.item, PieceOf) else ()
        return [*((piece,) for piece in pieces), ()]
    return [_LIKELY.get(type_, 1)]


def completions(machine: Machine, action: Routine, given: Arguments) -> Iterator[Arguments]:
    """The ways of finishing a command that its constraints allow."""
    if 0 < len(given) < len(action.parameters) and moves.is_ruled_out(machine, action, given[0]):
        return
    if not is_whole(machine, given):
        yield given  # There is no telling, until the command runs.
        return
    ways = moves.ways(machine, action, given, likely_values)
    tried = islice(ways, max(_MOST_TRIES, len(machine.pieces) + 1))
    yield from (way for way in tried if allowed(machine, action, way))


def _able_to(machine: Machine, action: Routine, among: Sequence[Piece]) -> list[Piece | None]:
    """Who could begin the action now. None stands for anyone."""
    endings: list[Arguments] = []  # What served one piece will often serve the next.

    def allows(*given: Any) -> bool:
        if any(allowed(machine, action, (*given, *ending)) for ending in endings):
            return True
        found = next(completions(machine, action, given), None)
        if found and found[len(given) :]:
            endings[:] = [found[len(given) :], *endings][:_MOST_REMEMBERED]
        return found is not None

    kind = moves.actor_of(machine.program, action)
    pieces = [piece for piece in among if kind and piece.kind.is_a(kind)]
    if moves.begins_with_list(action):
        # If no piece can alone, several may, and those are not tried.
        return [piece for piece in pieces if allows((piece,))] or [None]
    if kind:
        return [piece for piece in pieces if allows(piece)]
    return [None] if allows() else []


def options(machine: Machine, among: Sequence[Piece]) -> dict[Piece | None, list[Routine]]:
    """Which of these can still do what. Actions that begin with no piece are under None."""
    found: dict[Piece | None, list[Routine]] = {None: [], **{piece: [] for piece in among}}
    for action in machine.program.actions.values():
        for piece in _able_to(machine, action, among):
            found[piece].append(action)
    return found
