"""Questions about the battle as it stands. None of them changes it, or its later dice."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import islice, product
from typing import Any

from ...grammar.diagnostics import Code, PennonError, listing, problem
from ...grammar.matching import matching
from ...grammar.parser import parse_expression
from ...grammar.source import Source, Span
from ..checker.check import check_formula
from ..program.declarations import Kind, Local, Routine
from ..program.types import DICE, TEXT, TRUTH, ListOf, PieceOf, Type, Words
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..values.dice import make_dice

_MOST_TRIES = 400
_LIKELY: dict[Type, Any] = {TEXT: "new", DICE: make_dice(1, 6)}


def _with_names_quoted(text: str, names: Collection[str]) -> str:
    """`first-2.size`, `1st.size` and `Big Tom.size` are fields of those pieces, if any."""

    def quote(found: re.Match[str]) -> str:
        exactly = not found[0][0].isdigit()  # What starts with a digit is nothing else.
        return f'"{found[1]}"' if found[1] and matching(found[1], names, exactly) else found[0]

    spaced = sorted((re.escape(name) for name in names if " " in name), key=len, reverse=True)
    name = "|".join([*spaced, r"\w+(?:[-'\u2019/]\w+)+", r"\d\w*"])
    return re.sub(rf'(?i)"[^"]*"|(?<![\w.])({name})(?=\.[^\W\d])', quote, text)


def formula(machine: Machine, text: str) -> Routine:
    """Check a typed formula, in which pieces and sides go by their names."""
    named = {piece.name: piece for piece in (*machine.sides, *machine.pieces)}

    def piece_named(name: str, exactly: bool) -> tuple[str, Kind] | None:
        found = matching(name, named, exactly)
        if len(found) > 1:
            raise problem(
                Code.AMBIGUOUS_NAME,
                f"`{name}` could be {listing(found, 'or')}",
                hint="type more of the name",
            )
        return (found[0], named[found[0]].kind) if found else None

    source = Source("", _with_names_quoted(text, named))
    value = parse_expression(Span(source, 0, len(source.text)))
    return check_formula(machine.program, value, piece_named, list(named))


def choices(machine: Machine, parameter: Local) -> list[Any]:
    """Every value that a parameter can have or, where there is no end to them, a likely one."""
    type_ = parameter.type
    if isinstance(type_, PieceOf):
        return list(machine.of_kind(type_.kind))
    if parameter.default and (usual := parameter.default.expression).code == "const":
        return [usual.ref]
    if isinstance(type_, Words):
        return list(type_.words)
    if isinstance(type_, ListOf):
        kind = type_.item.kind if isinstance(type_.item, PieceOf) else None
        return [*((piece,) for piece in (machine.of_kind(kind) if kind else ())), ()]
    return [True, False] if type_ == TRUTH else [_LIKELY.get(type_, 1)]


def allowed(machine: Machine, action: Routine, arguments: tuple[Any, ...]) -> bool:
    machine.begin()
    try:
        with machine.explaining_faults():
            return machine.allows(action, arguments)
    except PennonError:
        return False


def completions(
    machine: Machine, action: Routine, given: tuple[Any, ...]
) -> Iterator[tuple[Any, ...]]:
    """The ways of finishing a command that its constraints allow."""
    rest = [choices(machine, parameter) for parameter in action.parameters[len(given) :]]
    for more in islice(product(*rest), max(_MOST_TRIES, len(machine.pieces))):
        if allowed(machine, action, (*given, *more)):
            yield (*given, *more)


def _able_to(machine: Machine, action: Routine) -> list[Piece | None]:
    """Who could begin the action now. None stands for anyone."""

    def allows(*given: Any) -> bool:
        return next(completions(machine, action, given), None) is not None

    first = action.parameters[0].type if action.parameters else None
    actor = first.item if isinstance(first, ListOf) else first
    by_piece = isinstance(actor, PieceOf) and actor.kind.is_a(machine.program.piece)
    pieces = machine.of_kind(actor.kind) if isinstance(actor, PieceOf) and by_piece else ()
    if isinstance(first, ListOf):
        # If no piece can alone, several may, and those are not tried.
        return [piece for piece in pieces if allows((piece,))] or [None]
    return [piece for piece in pieces if allows(piece)] if by_piece else [None] * allows()


def options(machine: Machine) -> dict[Piece | None, list[Routine]]:
    """Who can still do what. The actions that begin with no piece are listed under None."""
    found: dict[Piece | None, list[Routine]] = {None: [], **{piece: [] for piece in machine.pieces}}
    for action in machine.program.actions.values():
        for piece in _able_to(machine, action):
            found[piece].append(action)
    return found
