"""How the battle stands, as data: the answers to `status`, `show`, `options` and `log`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ...battle.commands.labels import one_line
from ...battle.commands.parts import part_of, path_text
from ...battle.commands.plays import act_of
from ...battle.commands.records import pieces_in
from ...battle.commands.registry import command_name, command_text
from ...battle.commands.types import Path
from ...battle.explain.rolls import roll_text
from ...battle.session import moves, queries
from ...battle.session.changes import ChangeSort
from ...battle.session.session import Session
from ...compiler.program import tree
from ...compiler.program.declarations import Field, Routine
from ...compiler.program.types import TEXT, PieceOf, is_number
from ...compiler.program.usage import usage_of
from ...engine.runtime import turns
from ...engine.runtime.fields import readable, shown_fields, survives
from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import Ref, ref_to
from ...values.dice import Roll
from ...values.plain import Plain, brief, plain
from ...values.records import Record
from .board import BoardView, board_view
from .details import HeldCondition, conditions_held, details_of
from .turn_status import TurnStatus, turn_status, with_ready
from pennon.grammar.diagnostics import PennonError

Fields = dict[str, Plain]


class PieceStatus(NamedTuple):
    """`at_default` says, of each word that rules change, whether it is still as pieces start.

    `details` holds, as text, the fields that its kind does not show but a player needs to know.
    """

    name: str
    fields: Fields
    at_default: dict[str, bool]
    survives: bool
    conditions: list[HeldCondition]
    details: dict[str, str]


class SideStatus(NamedTuple):
    name: str
    fields: Fields
    pieces: list[PieceStatus]
    conditions: list[HeldCondition]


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
    headline: str
    conditions: list[HeldCondition]
    turn: TurnStatus | None
    board: BoardView | None


class FieldValue(NamedTuple):
    """`error` says why a derived field has no value."""

    name: str
    value: Plain
    derived: bool
    description: str
    error: str | None


class PieceAnswer(NamedTuple):
    """`kind` is None for a side, the battle or a list."""

    name: str
    kind: str | None
    fields: list[FieldValue]
    conditions: Sequence[HeldCondition] = ()
    notes: str = ""


class OptionsAnswer(NamedTuple):
    """The actions that each piece could begin, those that begin with none, and the referee's.

    `moves` lists every legal command. That may take long, so it waits to be called.
    """

    pieces: dict[str, list[str]]
    anyone: list[str]
    referee: list[str]
    turn: TurnStatus | None
    moves: Callable[[], list[str]]


class LoggedCommand(NamedTuple):
    number: int
    command: str
    rolls: list[str]
    said: list[str]
    answers: list[str]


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


def _fields_changed(session: Session) -> dict[Ref, set[str]]:
    changed: dict[Ref, set[str]] = {}
    for change in (change for played in session.played for change in played.changes):
        if change.event is ChangeSort.CHANGED:
            changed.setdefault(change.owner, set()).update(change.fields)
    return changed


def _piece_status(machine: Machine, piece: Piece, changed: Collection[str]) -> PieceStatus:
    fields = shown_values(machine, piece)
    shown, written = (piece.kind.fields[it] for it in fields), usage_of(machine.program).written
    defaults = {it.name: _default_word(it) for it in shown if it in written}
    at_default = {name: fields[name] == it for name, it in defaults.items() if it is not None}
    held, details = conditions_held(machine, piece), dict(details_of(machine, piece, changed))
    return PieceStatus(piece.name, fields, at_default, survives(machine, piece), held, details)


def headline_of(machine: Machine) -> str:
    """The game's own, or else nothing. If it fails, that is said in its place."""
    try:
        with machine.explaining_faults():
            return one_line(machine.headline())
    except PennonError as error:
        return f"The headline fails: {error.diagnostics[0].title}."


def status_of(session: Session) -> StatusAnswer:
    machine = session.machine
    sides = {
        it: SideStatus(it.name, shown_values(machine, it), [], conditions_held(machine, it))
        for it in machine.sides
    }
    changed = _fields_changed(session)
    for piece in machine.pieces:
        status = _piece_status(machine, piece, changed.get(ref_to(piece), ()))
        sides[machine.stored(piece, "side")].pieces.append(status)
    kinds = dict.fromkeys(piece.kind for piece in machine.pieces)
    fields = {name: kind.fields[name] for kind in kinds for name in shown_fields(kind)}
    columns = [Column(name, is_number(field.type)) for name, field in fields.items()]
    battle = shown_values(machine, machine.battle)
    return StatusAnswer(
        session.scenario.title,
        battle,
        columns,
        [*sides.values()],
        session.outcome,
        headline_of(machine),
        conditions_held(machine, machine.battle),
        with_ready(machine, turn_status(machine, session.outcome)),
        board_view(session),
    )


def _field_value(
    machine: Machine, name: str, read: Callable[[], object], field: Field | None = None
) -> FieldValue:
    value, error = None, None
    try:
        with machine.meter.apart(), machine.explaining_faults():
            value = plain(read())
    except PennonError as failure:
        error = failure.diagnostics[0].title
    derived, description = (field.derived, field.description) if field else (False, "")
    return FieldValue(name, value, derived, description, error)


def fields_of(machine: Machine, piece: Piece) -> PieceAnswer:
    fields = [
        _field_value(machine, name, partial(machine.read, piece, name), field)
        for name, field in piece.kind.fields.items()
        if name != "name"
    ]
    kind = piece.kind.name if piece.kind.parent else None
    return PieceAnswer(piece.name, kind, fields, conditions_held(machine, piece), piece.notes)


def part_shown(machine: Machine, piece: Piece, field: str, path: Path) -> PieceAnswer:
    """A record's fields, a list's items, or one value."""
    with machine.explaining_faults():
        part = part_of(machine, machine.read(piece, field), field, path)
    name = f"{piece.name}.{path_text(field, path)}"
    if isinstance(part, Piece):
        return fields_of(machine, part)
    if isinstance(part, Record):
        members = machine.program.records[part.shape.name].fields.items()
        rows = [
            _field_value(machine, n, partial(part_of, machine, part, "", (n,)), it)
            for n, it in members
        ]
        return PieceAnswer(name, part.shape.name, rows)
    items = {f"[{n}]": it for n, it in enumerate(part, 1)} if type(part) is tuple else {}
    rows = [FieldValue(n, plain(it), False, "", None) for n, it in (items or {"is": part}).items()]
    return PieceAnswer(name, None, rows)


def options_of(session: Session, only: Piece | None) -> OptionsAnswer:
    """For everyone; or for `only` one piece, or those on one side."""
    machine, turn = session.machine, turn_status(session.machine, session.outcome)
    pieces = [it for it in machine.pieces if only in (None, it, machine.stored(it, "side"))]
    found = queries.options(machine, pieces)
    own = {who: [it.name for it in actions if not it.referee] for who, actions in found.items()}
    possible = {action for actions in found.values() for action in actions}
    referee = [
        name for name, it in machine.program.actions.items() if it.referee and it in possible
    ]
    is_theirs = not only or (turn and only.name in (turn.side, turn.piece))
    done = [command_name("done", machine.program)] if is_theirs and can_end_phase(session) else []

    def is_wanted(move: turns.Move) -> bool:
        owners = [*pieces_in(move.arguments[:1])]
        return (
            any(it is only or it in pieces for it in owners) if only and owners else bool(is_theirs)
        )

    def commands() -> list[str]:
        acts = (act_of(*it, machine) for it in moves.every_legal(machine) if is_wanted(it))
        return [*dict.fromkeys(command_text(it, machine.program) for it in acts), *done]

    anyone = [it for it in own[None] if not only or (turn and is_theirs and it in turn.actions)]
    able = {it.name: own[it] for it in pieces}
    return OptionsAnswer(able, [*anyone, *done], referee, turn, commands)


def can_end_phase(session: Session) -> bool:
    """Whether `done` is a legal move."""
    turn = None if session.outcome else turns.turn_of(session.machine)
    with suppress(PennonError), session.machine.explaining_faults():
        return bool(turn and turns.may_be_done(session.machine, turn))
    return False


def log_of(
    session: Session, last: int | None, hides: Callable[[Roll], bool] = lambda roll: False
) -> LogAnswer:
    played, commands = session.played, []
    for number in range(1 if last is None else max(1, len(played) - last), len(played)):
        rolls = [
            roll_text(roll._replace(subject="")) + (" by hand" if roll.given else "")
            for roll in played[number].rolls
            if not hides(roll)
        ]
        text, said = played[number].text, [*played[number].said]
        answers = [f"{it.question} {it.label}" for it in played[number].answers]
        commands.append(LoggedCommand(number, text, rolls, said, answers))
    return LogAnswer(len(played) - 1, commands)


def _positions_of_pieces(action: Routine) -> list[int]:
    types = (parameter.type for parameter in action.parameters)
    return [
        at
        for at, it in enumerate(types)
        if isinstance(it, PieceOf) and it.kind.parent and not it.optional
    ]


def command_to_try(session: Session) -> str:
    """Something that the constraints allow: for choice, one piece acting on an enemy."""
    machine, first = session.machine, None
    for action in session.program.actions.values():
        pieces = _positions_of_pieces(action)
        takes_text = any(it.type == TEXT for it in action.parameters)
        if action.referee or takes_text or (first and len(pieces) < 2):
            continue
        for arguments in queries.completions(machine, action, ()):
            if len({machine.stored(arguments[at], "side") for at in pieces}) > 1:
                return command_text(act_of(action, arguments, machine), session.program)
            first = first or command_text(act_of(action, arguments, machine), session.program)
    return first or ("done" if can_end_phase(session) else "status")
