"""How the battle stands, as data: the answers to `status`, `show`, `options` and `log`."""

from __future__ import annotations

from typing import NamedTuple

from ...grammar.diagnostics import PennonError
from ..battle import queries
from ..battle.session import Session
from ..commands.plays import act_of
from ..commands.table import command_text
from ..explain.rolls import roll_text
from ..program import tree
from ..program.declarations import Field, Routine
from ..program.types import TEXT, PieceOf, is_number
from ..runtime.fields import readable, shown_fields, survives
from ..runtime.machine import Machine
from ..runtime.piece import Piece
from ..values.plain import Plain, brief, plain

Fields = dict[str, Plain]


class PieceStatus(NamedTuple):
    """`at_default` says, of each word, whether it is still the one that pieces start with."""

    name: str
    fields: Fields
    at_default: dict[str, bool]
    survives: bool


class SideStatus(NamedTuple):
    name: str
    fields: Fields
    pieces: list[PieceStatus]


class Column(NamedTuple):
    name: str
    is_number: bool


class StatusAnswer(NamedTuple):
    """Everyone, with the fields that the rules `show`."""

    title: str
    battle: Fields
    columns: list[Column]
    sides: list[SideStatus]
    outcome: str | None


class FieldValue(NamedTuple):
    """`error` says why a derived field has no value."""

    name: str
    value: Plain
    derived: bool
    description: str
    error: str | None


class PieceAnswer(NamedTuple):
    """`kind` is None for a side or the battle."""

    name: str
    kind: str | None
    fields: list[FieldValue]


class OptionsAnswer(NamedTuple):
    """The actions that each piece could begin, and those that begin with no piece."""

    pieces: dict[str, list[str]]
    anyone: list[str]


class LoggedCommand(NamedTuple):
    number: int
    command: str
    rolls: list[str]
    said: list[str]


class LogAnswer(NamedTuple):
    """`played` counts the commands that stand, whether or not they are all listed."""

    played: int
    commands: list[LoggedCommand]


def shown_values(machine: Machine, piece: Piece) -> Fields:
    return {name: plain(readable(machine, piece, name)) for name in shown_fields(piece.kind)}


def summary(fields: Fields) -> str:
    told = ((name, value) for name, value in fields.items() if value not in (None, []))
    return ", ".join(f"{name} {brief(value)}" for name, value in told)


def _default_word(field: Field) -> str | None:
    default = field.routine.expression if field.routine and not field.derived else None
    value = default.value if isinstance(default, tree.Constant) else None
    return value if isinstance(value, str) else None


def _piece_status(machine: Machine, piece: Piece) -> PieceStatus:
    fields = shown_values(machine, piece)
    defaults = {name: _default_word(piece.kind.fields[name]) for name in fields}
    at_default = {name: fields[name] == it for name, it in defaults.items() if it is not None}
    return PieceStatus(piece.name, fields, at_default, survives(machine, piece))


def status_of(session: Session) -> StatusAnswer:
    machine = session.machine
    sides = {it: SideStatus(it.name, shown_values(machine, it), []) for it in machine.sides}
    for piece in machine.pieces:
        sides[machine.stored(piece, "side")].pieces.append(_piece_status(machine, piece))
    kinds = dict.fromkeys(piece.kind for piece in machine.pieces)
    fields = {name: kind.fields[name] for kind in kinds for name in shown_fields(kind)}
    columns = [Column(name, is_number(field.type)) for name, field in fields.items()]
    battle = shown_values(machine, machine.battle)
    return StatusAnswer(session.scenario.title, battle, columns, [*sides.values()], session.outcome)


def _field_value(machine: Machine, piece: Piece, field: Field) -> FieldValue:
    value, error = None, None
    try:
        with machine.explaining_faults():
            value = plain(machine.read(piece, field.name))
    except PennonError as failure:
        error = failure.diagnostics[0].title
    return FieldValue(field.name, value, field.derived, field.description, error)


def fields_of(machine: Machine, piece: Piece) -> PieceAnswer:
    fields = (field for field in piece.kind.fields.values() if field.name != "name")
    kind = piece.kind.name if piece.kind.parent else None
    return PieceAnswer(piece.name, kind, [_field_value(machine, piece, it) for it in fields])


def options_of(machine: Machine, only: Piece | None) -> OptionsAnswer:
    """For everyone; or for `only` one piece, or those on one side."""
    pieces = [it for it in machine.pieces if only in (None, it, machine.stored(it, "side"))]
    found = queries.options(machine, pieces)
    names = {it.name: [action.name for action in found[it]] for it in pieces}
    return OptionsAnswer(names, [] if only else [action.name for action in found[None]])


def log_of(session: Session, last: int | None) -> LogAnswer:
    played, commands = session.played, []
    for number in range(1 if last is None else max(1, len(played) - last), len(played)):
        rolls = [roll_text(roll._replace(subject="")) for roll in played[number].rolls]
        commands.append(LoggedCommand(number, played[number].text, rolls, [*played[number].said]))
    return LogAnswer(len(played) - 1, commands)


def _positions_of_pieces(action: Routine) -> list[int]:
    types = (parameter.type for parameter in action.parameters)
    return [at for at, it in enumerate(types) if isinstance(it, PieceOf) and it.kind.parent]


def command_to_try(session: Session) -> str:
    """Something that the constraints allow: for choice, one piece acting on an enemy."""
    machine, first = session.machine, None
    for action in session.program.actions.values():
        pieces = _positions_of_pieces(action)
        if any(it.type == TEXT for it in action.parameters) or (first and len(pieces) < 2):
            continue
        for arguments in queries.completions(machine, action, ()):
            if len({machine.stored(arguments[at], "side") for at in pieces}) > 1:
                return command_text(act_of(action, arguments), session.program)
            first = first or command_text(act_of(action, arguments), session.program)
    return first or "status"
