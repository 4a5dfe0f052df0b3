"""The battle as it stands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ...grammar.diagnostics import a
from ...interpreter.api.standing import (
    Column,
    LogAnswer,
    OptionsAnswer,
    PieceAnswer,
    PieceStatus,
    StatusAnswer,
    summary,
)
from ...interpreter.values.plain import brief, text_of
from .result import outcome_line

_WIDEST_NAMES = 16


def grid(*headings: str, right: Sequence[int] = ()) -> Table:
    """A bare table. Its cells fold rather than lose their ends."""
    table = Table(box=None, pad_edge=False, show_header=any(headings), header_style="dim")
    for n, heading in enumerate(headings):
        table.add_column(Text(heading), justify="right" if n in right else "left", overflow="fold")
    return table


def _cell(piece: PieceStatus, column: Column) -> Text:
    """A word is green while it is the one that pieces start with."""
    value = piece.fields.get(column.name, [])
    if value is None or value == []:
        return Text("?" if value is None and column.is_number else "")
    if column.name in piece.at_default:
        return Text(text_of(value), "green" if piece.at_default[column.name] else "yellow")
    return Text(text_of(value)[:60])


def _pieces_table(status: StatusAnswer) -> Table:
    numbers = [n for n, column in enumerate(status.columns, 1) if column.is_number]
    table = grid("", *(column.name for column in status.columns), right=numbers)
    names = ["battle", *(side.name for side in status.sides)]
    names += [piece.name for side in status.sides for piece in side.pieces]
    table.columns[0].min_width = min(_WIDEST_NAMES, 2 + max(map(len, names)))
    for side in status.sides:
        details = summary(side.fields)
        table.add_row(
            Text.assemble((side.name, "bold"), (f" ({details})" if details else "", "dim"))
        )
        for piece in side.pieces:
            cells = (_cell(piece, column) for column in status.columns)
            table.add_row(Text(f"  {piece.name}"), *cells, style=None if piece.survives else "dim")
    return table


def status_view(status: StatusAnswer) -> Iterator[RenderableType]:
    details = summary(status.battle)
    yield Text.assemble((status.title, "bold"), f": {details}" if details else "")
    yield _pieces_table(status)
    if status.outcome:
        yield outcome_line(status.outcome)


def piece_view(piece: PieceAnswer) -> Iterator[RenderableType]:
    yield Text.assemble((piece.name, "bold"), f", {a(piece.kind)}" if piece.kind else "")
    table = grid("", "", "")
    for field in piece.fields:
        value = Text(brief(field.value, 200), "italic" if field.derived else "")
        description = f"(derived) {field.description}" if field.derived else field.description
        table.add_row(
            Text(f"  {field.name}"),
            Text(field.error, "red") if field.error else value,
            Text(description, "dim"),
        )
    yield table


def options_view(options: OptionsAnswer) -> Iterator[RenderableType]:
    alike: dict[tuple[str, ...], list[str]] = {}
    for piece, actions in options.pieces.items():
        alike.setdefault(tuple(actions), []).append(piece)
    table = grid("", "")
    table.columns[0].max_width = 30
    for names, pieces in alike.items():
        able_to = Text(", ".join(names)) if names else Text("nothing", "dim")
        table.add_row(Text(", ".join(pieces), "bold"), able_to)
    if options.anyone:
        table.add_row(Text("anyone", "dim"), Text(", ".join(options.anyone)))
    yield table


def log_view(log: LogAnswer) -> Iterator[Text]:
    if not log.played:
        yield Text("Nothing has happened yet.")
    for logged in log.commands:
        yield Text.assemble((f"{logged.number:>3} ", "dim"), (logged.command, "bold"))
        if logged.rolls:
            yield Text(f"      {'; '.join(logged.rolls)}", "cyan")
        if logged.said:
            yield Text(f"      {' '.join(logged.said)}")
