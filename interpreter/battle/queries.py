"""What the constraints allow, as the battle stands. No question changes it, or its later dice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any

from ...grammar.diagnostics import PennonError
from ..commands.records import Nearby, choices_of, is_whole, places_for
from ..program import tree
from ..program.declarations import Local, Routine, Sort
from ..program.types import DICE, TEXT, TRUTH, ListOf, PieceOf, RecordOf, Type, Words
from ..program.walking import walk
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..values.dice import make_dice

Arguments = tuple[Any, ...]

_MOST_TRIES = 400
_MOST_REMEMBERED = 4
_LIKELY: dict[Type, Any] = {TEXT: "new", DICE: make_dice(1, 6)}


def choices(machine: Machine, parameter: Local, earlier: Arguments) -> Sequence[Any]:
    """Every value that a parameter can have or, where there is no end to them, a likely one."""
    if parameter.choices:
        return choices_of(machine, parameter, earlier)
    type_ = parameter.type
    if isinstance(type_, PieceOf):
        return machine.of_kind(type_.kind)
    if parameter.default and isinstance(usual := parameter.default.expression, tree.Constant):
        return [usual.value]
    if isinstance(type_, RecordOf):
        return [*dict.fromkeys(next(places_for(machine, type_.record, Nearby()), {}).values())]
    if isinstance(type_, Words):
        return type_.words
    if isinstance(type_, ListOf):
        kind = type_.item.kind if isinstance(type_.item, PieceOf) else None
        return [*((piece,) for piece in (machine.of_kind(kind) if kind else ())), ()]
    return [True, False] if type_ == TRUTH else [_LIKELY.get(type_, 1)]


def allowed(machine: Machine, action: Routine, arguments: Arguments) -> bool:
    machine.begin()
    try:
        with machine.explaining_faults():
            return machine.allows(action, arguments)
    except PennonError:
        return False


@lru_cache(maxsize=256)
def _tests_of_actor(action: Routine) -> list[Routine]:
    """The requirements that a constraint opens with, if they turn on the first argument alone."""
    tests = []
    for constraint in action.constraints:
        actor, others = constraint.parameters[:1], constraint.parameters[1:]
        for line in takewhile(lambda it: isinstance(it, tree.Require), constraint.body):
            assert isinstance(line, tree.Require)
            locals_ = (it.local for it in walk(line.test) if isinstance(it, tree.ReadLocal))
            if actor and not any(local in others for local in locals_):
                body = (tree.Return(line.span, line.test),)
                tests.append(Routine(Sort.FORMULA, action.name, line.span, "", actor, body, TRUTH))
    return tests


def _is_ruled_out(machine: Machine, action: Routine, actor: Any) -> bool:
    """Whether no way of finishing the command could help, so that none need be tried."""
    machine.begin()
    try:
        with machine.explaining_faults():
            return not all(machine.evaluate(test, actor) for test in _tests_of_actor(action))
    except PennonError:
        return False


def ways(machine: Machine, action: Routine, given: Arguments) -> Iterator[Arguments]:
    """The ways of finishing a command, allowed or not."""
    if len(given) == len(action.parameters):
        yield given
        return
    for value in choices(machine, action.parameters[len(given)], given):
        yield from ways(machine, action, (*given, value))


def completions(machine: Machine, action: Routine, given: Arguments) -> Iterator[Arguments]:
    """The ways of finishing a command that its constraints allow."""
    if 0 < len(given) < len(action.parameters) and _is_ruled_out(machine, action, given[0]):
        return
    if not is_whole(machine, given):
        yield given  # There is no telling, until the command runs.
        return
    tried = islice(ways(machine, action, given), max(_MOST_TRIES, len(machine.pieces)))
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

    first = action.parameters[0].type if action.parameters else None
    actor = first.item if isinstance(first, ListOf) else first
    kind = actor.kind if isinstance(actor, PieceOf) else None
    by_piece = kind is not None and kind.is_a(machine.program.piece)
    pieces = [piece for piece in among if kind and piece.kind.is_a(kind)]
    if isinstance(first, ListOf):
        # If no piece can alone, several may, and those are not tried.
        return [piece for piece in pieces if allows((piece,))] or [None]
    if by_piece:
        return [piece for piece in pieces if allows(piece)]
    return [None] if allows() else []


def options(machine: Machine, among: Sequence[Piece]) -> dict[Piece | None, list[Routine]]:
    """Which of these can still do what. Actions that begin with no piece are under None."""
    found: dict[Piece | None, list[Routine]] = {None: [], **{piece: [] for piece in among}}
    for action in machine.program.actions.values():
        for piece in _able_to(machine, action, among):
            found[piece].append(action)
    return found
