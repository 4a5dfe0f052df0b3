"""The battle as it stands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ...grammar.diagnostics import PennonError, a
from ...interpreter.battle.queries import options
from ...interpreter.battle.session import Session
from ...interpreter.battle.timeline import Move
from ...interpreter.explain.arithmetic import roll_text
from ...interpreter.program.declarations import Field
from ...interpreter.program.types import is_number
from ...interpreter.runtime.fields import readable, shown_fields, survives
from ...interpreter.runtime.machine import Machine
from ...interpreter.runtime.piece import Piece
from ...interpreter.values.plain import brief, text_of
from .turn import outcome_line


def grid(*headings: str, right: Sequence[int] = ()) -> Table:
    """A bare table. Its cells fold rather than lose their ends."""
    table = Table(box=None, pad_edge=False, show_header=any(headings), header_style="dim")
    for n, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if n in right else "left", overflow="fold")
    return table


def summary(machine: Machine, piece: Piece) -> str:
    values = ((name, readable(machine, piece, name)) for name in shown_fields(piece.kind))
    return ", ".join(f"{name} {brief(value)}" for name, value in values if value not in (None, ()))


def _cell(field: Field, value: Any) -> Text:
    """A word is green while it is the one that pieces start with."""
    if value is None or value == ():
        return Text("?" if value is None and is_number(field.type) else "")
    default = field.routine.expression if field.routine and not field.derived else None
    if isinstance(value, str) and default and default.code == "const":
        return Text(value, "green" if value == default.ref else "yellow")
    return Text(text_of(value)[:60])


def pieces_table(machine: Machine) -> Table:
    kinds = dict.fromkeys(piece.kind for piece in machine.pieces)
    fields = {name: kind.fields[name] for kind in kinds for name in shown_fields(kind)}
    table = grid(
        "", *fields, right=[n for n, it in enumerate(fields.values(), 1) if is_number(it.type)]
    )
    table.columns[0].min_width = min(
        16, 2 + max((len(it.name) for it in machine.everyone()), default=0)
    )
    for side in machine.sides:
        details = summary(machine, side)
        table.add_row(
            Text.assemble((side.name, "bold"), (f" ({details})" if details else "", "dim"))
        )
        for piece in machine.pieces:
            if machine.stored(piece, "side") is side:
                own = shown_fields(piece.kind)
                cells = (
                    _cell(piece.kind.fields[n], readable(machine, piece, n)) if n in own else ""
                    for n in fields
                )
                table.add_row(
                    Text(f"  {piece.name}"),
                    *cells,
                    style=None if survives(machine, piece) else "dim",
                )
    return table


def status_view(session: Session) -> Iterator[RenderableType]:
    details = summary(session.machine, session.machine.battle)
    yield Text.assemble((session.scenario.title, "bold"), f": {details}" if details else "")
    yield pieces_table(session.machine)
    if session.outcome:
        yield outcome_line(session.outcome)


def piece_view(machine: Machine, piece: Piece) -> Iterator[RenderableType]:
    yield Text.assemble(
        (piece.name, "bold"), f", {a(piece.kind.name)}" if piece.kind.parent else ""
    )
    table = grid("", "", "")
    for name, field in piece.kind.fields.items():
        try:
            with machine.explaining_faults():
                value = Text(
                    brief(machine.read(piece, name), 200), "italic" if field.derived else ""
                )
        except PennonError as error:
            value = Text(error.diagnostics[0].title, "red")
        if name != "name":
            table.add_row(
                Text(f"  {name}"),
                value,
                Text("(derived) " * field.derived + field.description, "dim"),
            )
    yield table


def options_view(machine: Machine, only: Piece | None = None) -> Iterator[RenderableType]:
    """What everyone can do; or `only` one piece, or those on one side."""
    found = options(machine)
    alike: dict[tuple[str, ...], list[str]] = {}
    for piece, actions in found.items():
        if piece and only in (None, piece, machine.stored(piece, "side")):
            alike.setdefault(tuple(action.name for action in actions), []).append(piece.name)
    table = grid("", "")
    table.columns[0].max_width = 30
    for names, pieces in alike.items():
        table.add_row(
            Text(", ".join(pieces), "bold"),
            Text(", ".join(names)) if names else Text("nothing", "dim"),
        )
    if found[None] and only is None:
        table.add_row(Text("anyone", "dim"), Text(", ".join(action.name for action in found[None])))
    yield table


def log_view(moves: Sequence[Move], most: int) -> Iterator[Text]:
    if len(moves) == 1:
        yield Text("Nothing has happened yet.")
    for number in range(max(1, len(moves) - most), len(moves)):
        move = moves[number]
        yield Text.assemble((f"{number:>3} ", "dim"), (move.text, "bold"))
        if move.rolls:
            yield Text(
                f"      {'; '.join(roll_text(roll._replace(subject='')) for roll in move.rolls)}",
                "cyan",
            )
        if move.said:
            yield Text(f"      {' '.join(move.said)}")
