"""The report's tables of pieces: as they began, as they fared, and as they ended."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping

from .chart import Chart
from .document import Cell, Grid, GridRow, RowHeading
from .styled import Text, heading_for, quiet, spaced, spoken, strong, tag
from pennon.interpreter.battle.explain.report_facts import Career, Careers
from pennon.interpreter.compiler.program.declarations import Kind, RecordType
from pennon.interpreter.compiler.program.types import Words
from pennon.interpreter.values.plain import Plain, text_of


def _by_side(pieces: Iterable[Career], at_start: bool) -> dict[str, list[Career]]:
    sides: dict[str, list[Career]] = {}
    for piece in pieces:
        sides.setdefault(str((piece.first if at_start else piece.last)["side"]), []).append(piece)
    return sides


def field_text(kind: Kind | RecordType, name: str, value: Plain) -> str:
    if value is None or value == []:
        return "none"
    is_word = name in kind.fields and isinstance(kind.fields[name].type, Words)
    return spoken(text_of(value)) if is_word else text_of(value)


def _columns(pieces: Collection[Career]) -> list[str]:
    return list(dict.fromkeys(name for piece in pieces for name in piece.kind.shown))


def _cells(piece: Career, values: Mapping[str, Plain], columns: list[str]) -> Iterator[str]:
    for name in columns:
        blank = name not in piece.kind.shown or values.get(name) in (None, [])
        yield "" if blank else field_text(piece.kind, name, values[name])


def forces(careers: Careers) -> Grid:
    pieces = [piece for piece in careers.values() if piece.arrived == 0]
    columns, mixed = _columns(pieces), len({piece.kind.name for piece in pieces}) > 1
    rows: list[GridRow] = []
    for side, members in _by_side(pieces, at_start=True).items():
        rows.append(RowHeading(side))
        for piece in members:
            name = spaced(piece.name, quiet(spoken(piece.kind.name)) if mixed else "")
            rows.append([name, *_cells(piece, piece.first, columns)])
    return Grid(["Piece", *map(heading_for, columns)], rows, "pieces")


def _fate(piece: Career | None) -> Text:
    if piece is None:
        return quiet("never there")
    if piece.left is not None:
        return quiet(f"left at no. {piece.left}")
    if piece.survives is None:
        # Its other fields may well say that it is destroyed, so claim no more than is known.
        return "present"
    return strong("survived") if piece.survives else quiet("lost")


def tally(careers: Careers) -> dict[str, str]:
    """A piece that has left may only have been merged or split, so it is not counted as lost."""
    return {
        side: f"{sum(it.came_through for it in pieces)} of {sum(it.left is None for it in pieces)}"
        for side, pieces in _by_side(careers.values(), at_start=False).items()
    }


def _everyone(careers: Careers, others: Careers | None) -> list[Career]:
    return [*careers.values(), *(it for it in (others or {}).values() if it.name not in careers)]


def survivors(careers: Careers, others: Careers | None) -> Grid:
    """`others` are the same pieces in a what-if. Each gets a second row if it ends differently."""
    pieces = _everyone(careers, others)
    columns = _columns([*pieces, *(others or {}).values()])

    def ending(piece: Career | None) -> list[Text]:
        there = piece is not None and piece.left is None
        cells = _cells(piece, piece.last, columns) if piece and there else [""] * len(columns)
        return [_fate(piece), *cells]

    rows: list[GridRow] = []
    for side, members in _by_side(pieces, at_start=False).items():
        rows.append(RowHeading(side))
        for name in (piece.name for piece in members):
            rows.append([name, *(was := ending(careers.get(name)))])
            if others is not None and (now := ending(others.get(name))) != was:
                rows.append([tag("what if"), *now])
    return Grid(["Piece", "Fate", *map(heading_for, columns)], rows, "pieces")


def strengths(
    careers: Careers, others: Careers | None, commands: int, marks: Mapping[str, list[int]]
) -> Grid | None:
    """A chart for each number that a kind shows, the first taken as the main one."""
    pieces = [piece for piece in _everyone(careers, others) if piece.numbers]
    columns = list(dict.fromkeys(name for piece in pieces for name in piece.numbers))

    def chart(piece: Career, name: str) -> Cell:
        line, other = (
            among[piece.name].lines.get(name, []) if among and piece.name in among else []
            for among in (careers, others)
        )
        if name not in piece.numbers or not (line or other):
            return ""
        main = name == piece.numbers[0]
        dots = marks.get(piece.name, []) if main else []
        label = f"{piece.name}, {spoken(name)}"
        return Chart(label, commands, line, other if other != line else (), dots, 20 if main else 8)

    rows: list[GridRow] = []
    for side, members in _by_side(pieces, at_start=True).items():
        rows.append(RowHeading(side))
        rows += ([it.name, *(chart(it, name) for name in columns)] for it in members)
    return Grid(["Piece", *map(heading_for, columns)], rows, "charts") if rows else None
