"""The battle as it stands."""

from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.padding import Padding
from rich.text import Text

from .bare_table import grid
from .board import TextMap
from .result import has_records, outcome_line
from pennon.grammar.diagnostics import a
from pennon.interpreter.api.play.details import HeldCondition
from pennon.interpreter.api.play.status import (
    Column,
    LogAnswer,
    OptionsAnswer,
    PieceAnswer,
    PieceStatus,
    StatusAnswer,
    summary,
)
from pennon.interpreter.api.play.turn_status import beyond_headline, who_is_left
from pennon.interpreter.api.roles import Role
from pennon.interpreter.values.plain import Plain, brief, text_of

_WIDEST_NAMES = 26


def _cell(piece: PieceStatus, column: Column) -> Text:
    """A word shows whether it is still the one that pieces start with."""
    value = piece.fields.get(column.name, [])
    if value is None or value == []:
        return Text("?" if value is None and column.is_number else "")
    if column.name in piece.at_default:
        return Text(text_of(value), Role.USUAL if piece.at_default[column.name] else Role.CHANGED)
    return Text(text_of(value)[:60])


def _remarks(conditions: Sequence[HeldCondition], details: Mapping[str, str]) -> Text:
    held = [Text(", ".join(map(str, conditions)), Role.CONDITION)] if conditions else []
    return Text("; ").join(
        [*held, *(Text(f"{name} {it}", Role.ASIDE) for name, it in details.items())]
    )


class _Pieces:
    """A table with a line of remarks under each piece. A column that has no room goes there too."""

    def __init__(self, status: StatusAnswer) -> None:
        self._status = status
        pieces = [piece for side in status.sides for piece in side.pieces]
        names = ["battle", *(it.name for it in status.sides), *(it.name for it in pieces)]
        self._names = min(_WIDEST_NAMES, 2 + max(map(cell_len, names)))
        self._widths = {
            column: max([cell_len(column.name), *(_cell(it, column).cell_len for it in pieces)])
            for column in status.columns
        }

    def _columns(self, room: int) -> list[Column]:
        columns, widths = list(self._status.columns), self._widths
        while columns and self._names + sum(2 + widths[it] for it in columns) > room:
            widest = max(columns, key=widths.__getitem__)
            columns.remove(widest if widths[widest] > _WIDEST_NAMES else columns[-1])
        return columns

    def _row(self, name: str, cells: Mapping[Column, Text], style: str) -> Iterator[Text]:
        if cell_len(name) > self._names:
            yield Text(name, style)
            name = ""
        row = [Text(set_cell_size(name, self._names))]
        for column, cell in cells.items():
            cell.align("right" if column.is_number else "left", self._widths[column])
            row.append(cell)
        yield Text("  ", style).join(row)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        columns = self._columns(options.max_width)
        if columns:
            yield from self._row("", {it: Text(it.name) for it in columns}, Role.ASIDE)
        for side in self._status.sides:
            details = ", ".join(filter(None, [summary(side.fields), *map(str, side.conditions)]))
            yield Text.assemble(
                (side.name, Role.STRONG), (f" ({details})" if details else "", Role.ASIDE)
            )
            for piece in side.pieces:
                cells = {it: _cell(piece, it) for it in self._status.columns}
                row = {it: cells.pop(it) for it in columns}
                yield from self._row(f"  {piece.name}", row, "" if piece.survives else Role.ASIDE)
                spilt = {it.name: cell.plain for it, cell in cells.items() if cell}
                if remarks := _remarks(
                    piece.conditions, spilt | (piece.details if piece.survives else {})
                ):
                    yield Padding(remarks, (0, 0, 0, 6))


def status_view(status: StatusAnswer) -> Iterator[RenderableType]:
    details = ", ".join(filter(None, [summary(status.battle), *map(str, status.conditions)]))
    yield Text.assemble((status.title, Role.HEADING), f": {details}" if details else "")
    if status.headline:
        yield Text(status.headline, Role.HEADLINE)
    turn = f"{beyond_headline(status.turn, status.headline)} {who_is_left(status.turn)}".strip()
    if turn:
        yield Text(turn, Role.HEADLINE)
    yield _Pieces(status)
    if status.board:
        yield from (Text(), TextMap(status.board))
    if status.outcome:
        yield outcome_line(status.outcome)


def _in_full(value: Plain) -> str:
    """Each record of a list has a line of its own."""
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "\n".join(map(_in_full, value))
    if isinstance(value, dict) and "name" in value:
        rest = summary({name: it for name, it in value.items() if name != "name"})
        return text_of(value) + (f": {rest}" if rest else "")
    return brief(value, 200)


def piece_view(piece: PieceAnswer) -> Iterator[RenderableType]:
    yield Text.assemble((piece.name, Role.STRONG), f", {a(piece.kind)}" if piece.kind else "")
    if piece.notes:
        yield Padding(Text(piece.notes, Role.QUOTATION), (0, 0, 0, 2))
    table, records = grid("", "", ""), grid("", "")
    for field in piece.fields:
        value = Text(_in_full(field.value), Role.DERIVED if field.derived else "")
        description = f"(derived) {field.description}" if field.derived else field.description
        if has_records(field.value):
            records.add_row(Text(f"  {field.name}"), value)
        else:
            value = Text(field.error, Role.ERROR) if field.error else value
            table.add_row(Text(f"  {field.name}"), value, Text(description, Role.ASIDE))
    yield from (it for it in (table, records) if it.rows)
    if piece.conditions:
        yield Text("  ") + _remarks(piece.conditions, {})


def options_view(options: OptionsAnswer) -> Iterator[RenderableType]:
    alike: dict[tuple[str, ...], list[str]] = {}
    for piece, actions in options.pieces.items():
        alike.setdefault(tuple(actions), []).append(piece)
    table = grid("", "")
    table.columns[0].max_width = 30
    for names, pieces in sorted(alike.items(), key=lambda it: not it[0]):
        able_to = Text(", ".join(names)) if names else Text("nothing", Role.ASIDE)
        table.add_row(Text(", ".join(pieces), Role.STRONG), able_to)
    anyone = options.anyone
    if turn := options.turn:
        yield Text(turn.text, Role.HEADLINE)
        own = [it for it in anyone if it in (*turn.actions, "done", "/done")]
        if own and (actor := turn.piece or turn.side):
            table.add_row(Text(actor, Role.STRONG), Text(", ".join(own)))
            anyone = [it for it in anyone if it not in own]
    if anyone:
        table.add_row(Text("anyone", Role.ASIDE), Text(", ".join(anyone)))
    if options.referee:
        table.add_row(Text("the referee", Role.ASIDE), Text(", ".join(options.referee), Role.ASIDE))
    yield table


def log_view(log: LogAnswer) -> Iterator[Text]:
    if not log.played:
        yield Text("Nothing has happened yet.")
    for logged in log.commands:
        yield Text.assemble((f"{logged.number:>3} ", Role.ASIDE), (logged.command, Role.STRONG))
        if logged.rolls or logged.answers:
            yield Text(f"      {'; '.join([*logged.rolls, *logged.answers])}", Role.ROLL)
        if logged.said:
            yield Text(f"      {' '.join(logged.said)}")
