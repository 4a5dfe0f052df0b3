"""A move is an action with its arguments: what each may be, whose it is, and which are legal.

Nothing here changes the battle, or its later dice.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from typing import Any

from ...compiler.program import tree
from ...compiler.program.declarations import Kind, Local, Program, Routine, Sort
from ...compiler.program.parameters import ValueSource, open_parameter, value_source
from ...compiler.program.types import TRUTH, WHOLE, ListOf, PieceOf, RecordOf, Type, Words
from ...compiler.program.walking import walk
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.turns import Move as Move
from ...engine.runtime.turns import legal_moves
from ..commands.records import Nearby, choices_of, places_for
from .bounds import whole_numbers
from pennon.grammar.diagnostics import PennonError

Arguments = tuple[Any, ...]
Lister = Callable[[Machine, Local, Arguments], Sequence[Any]]  # Given the earlier arguments.


class Unbounded(Exception):
    """A move takes a whole number, and the rules put no end to what it may be."""

    def __init__(self, parameter: Local) -> None:
        self.parameter = parameter


# The values of a parameter


def values_of(machine: Machine, type_: Type, near: Sequence[Piece] = ()) -> Sequence[Any] | None:
    """Every value of a type, or None if there is no end to them.

    Records are those that are held by the pieces `near`, or else by anyone.
    """
    if isinstance(type_, PieceOf):
        return [*machine.of_kind(type_.kind), *[None] * type_.optional]
    if isinstance(type_, RecordOf):
        return [*next(places_for(machine, type_.record, Nearby(pieces=near)), {}).values()]
    if isinstance(type_, Words):
        return type_.words
    return [True, False] if type_ == TRUTH else None


def values_for(machine: Machine, parameter: Local, earlier: Arguments) -> Sequence[Any] | None:
    """Its own choices if it has a list of them, and otherwise those of its type."""
    if parameter.choices:
        return choices_of(machine, parameter, earlier)
    return values_of(machine, parameter.type)


def standing_default(machine: Machine, parameter: Local) -> Routine | None:
    """The default that a move is left with, as for a bonus that the table would judge."""
    stands = value_source(parameter, machine.effects) is ValueSource.DEFAULT
    return parameter.default if stands else None


def is_open(machine: Machine, parameter: Local) -> bool:
    """Whether the rules give no list of what it may be, as for most numbers, texts and lists."""
    if parameter.choices or standing_default(machine, parameter):
        return False
    values = values_of(machine, parameter.type)
    return values is None or (isinstance(parameter.type, RecordOf) and not values)


def _values_to_play(machine: Machine, parameter: Local, earlier: Arguments) -> Sequence[Any]:
    if not (default := standing_default(machine, parameter)):
        return values_for(machine, parameter, earlier) or ()
    with suppress(PennonError), machine.meter.apart(), machine.explaining_faults():
        return [machine.look(default, *earlier)]
    return ()  # The command would fail in the same way.


# Whose it is


def actor_of(program: Program, action: Routine) -> Kind | None:
    """The kind of piece that it begins with, alone or in a list."""
    first = action.parameters[0].type if action.parameters else None
    actor = first.item if isinstance(first, ListOf) else first
    return actor.kind if isinstance(actor, PieceOf) and actor.kind.is_a(program.piece) else None


def begins_with_list(action: Routine) -> bool:
    return any(isinstance(it.type, ListOf) for it in action.parameters[:1])


# Which are legal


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


def is_ruled_out(machine: Machine, action: Routine, actor: Any) -> bool:
    """Whether no way of finishing the command could help, so that none need be tried."""
    machine.begin()
    try:
        with machine.explaining_faults():
            return not all(machine.evaluate(test, actor) for test in _tests_of_actor(action))
    except PennonError:
        return False


def ways(
    machine: Machine, action: Routine, given: Arguments, lister: Lister
) -> Iterator[Arguments]:
    """The ways of finishing a command, allowed or not."""
    if len(given) == len(action.parameters):
        yield given
        return
    for value in lister(machine, action.parameters[len(given)], given):
        yield from ways(machine, action, (*given, value), lister)


def actions_of(machine: Machine, piece: Piece) -> Iterator[Routine]:
    """Those that the piece may be able to begin now. The referee's are nobody's."""
    for action in machine.program.actions.values():
        kind = actor_of(machine.program, action)
        is_own = kind and piece.kind.is_a(kind) and not action.referee
        if is_own and (begins_with_list(action) or not is_ruled_out(machine, action, piece)):
            yield action


def every_legal(machine: Machine) -> Iterator[Move]:
    """Whoever's they are, but for the referee's. A move that is `Unbounded` cannot be listed."""
    for action in (it for it in machine.program.actions.values() if not it.referee):
        if not open_parameter(action, machine.effects):
            machine.begin()
            with suppress(PennonError), machine.explaining_faults():
                yield from legal_moves(machine, action)
                continue
        # One at a time, a move whose constraints fail spoils no other.
        with suppress(Unbounded, PennonError):
            yield from (it for it in moves_of(machine, action, None) if allowed(machine, *it))


def moves_of(machine: Machine, action: Routine, piece: Piece | None) -> Iterator[Move]:
    """The piece's moves with one of its actions, or else everyone's, allowed or not.

    An open parameter leaves none, unless it is a whole number: that has the values that the rules
    require of it, or else raises `Unbounded`.
    """

    def values(machine: Machine, parameter: Local, earlier: Arguments) -> Sequence[Any]:
        if parameter.type != WHOLE or not is_open(machine, parameter):
            return _values_to_play(machine, parameter, earlier)
        if (numbers := whole_numbers(machine, action, earlier)) is None:
            raise Unbounded(parameter)
        return numbers

    starts: list[Arguments] = [(piece,) if piece else ()]
    if piece and begins_with_list(action):
        starts = [(it,) for it in _values_to_play(machine, action.parameters[0], ()) if piece in it]
    for start in starts:
        yield from (Move(action, it) for it in ways(machine, action, start, values))
