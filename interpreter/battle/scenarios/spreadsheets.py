"""Reads CSV as spreadsheets save it: with any usual separator, a title, and empty rows."""

from __future__ import annotations

import csv
import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from .yaml_nodes import Mapping, Pairs, Scalar, Sequence, Yaml, read_yaml
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Source
from pennon.grammar.text import fold

_ROWS_ABOVE_HEADER = 30
# A whole name, so that `Total Eclipse` and `Mean Dog` are still troops.
_SUMMARY = re.compile(
    r"(?:(?:.* )?(?:sub-?)?totals?|sums?|averages?|avg|mean)"
    r"(?: (?:of|for) .*| (?:monsters|creatures|troops|units|forces?|count|number|xp|hp))?"
    r"(?: ?[:=(].*|\.)?",
    re.IGNORECASE,
)
_THOUSANDS = r"[1-9][0-9]{0,2}(?:,[0-9]{3})+"
SUMMARY = "it sums up other rows"


class SpreadsheetRow(NamedTuple):
    line: int
    cells: list[str]
    trouble: str = ""


class Spreadsheet(NamedTuple):
    header: SpreadsheetRow
    rows: list[SpreadsheetRow]
    separator: str = ","


def is_sheet(source: Source) -> bool:
    """The text of a workbook's sheet is CSV."""
    return source.name.lower().endswith((".csv", ".tsv", ".xlsx"))


def is_summary(name: str) -> bool:
    """Whether a row of this name holds a sheet's totals or averages."""
    return bool(_SUMMARY.fullmatch(name[: limits.NAME_LENGTH]))


def _rows(source: Source, separator: str) -> Iterator[SpreadsheetRow]:
    """Without empty ones and code fences. A stray quote spoils its own line, and no other."""
    lines, at = source.lines, 0
    while at < len(lines):
        rest = (lines[number] + "\n" for number in range(at, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = [" ".join(cell.split()) for cell in next(reader)]
        except csv.Error:
            yield SpreadsheetRow(
                at + 1, [lines[at].split(separator)[0]], "a quote here is not closed"
            )
            at += 1
            continue
        if any(cells) and not lines[at].startswith("```"):
            yield SpreadsheetRow(at + 1, cells)
        at += reader.line_num


def sheet_of(header: SpreadsheetRow, rows: Iterator[SpreadsheetRow]) -> Spreadsheet:
    """Each row is as wide as the header, or else says what is wrong with it."""
    width, kept = len(header.cells), []
    for row in rows:
        if any(row.cells[width:]):
            row = row._replace(trouble=row.trouble or "it has more cells than the header")
        if row.cells != header.cells:
            kept.append(row._replace(cells=(row.cells + [""] * width)[:width]))
    return Spreadsheet(header, kept)


def read_sheet(source: Source, headings: Container[str]) -> Spreadsheet:
    """The header is the first row with the most of those folded headings, and then of cells."""

    def merit(candidate: tuple[str, SpreadsheetRow]) -> tuple[int, int]:
        cells = [fold(cell) for cell in candidate[1].cells if cell]
        return sum(cell in headings for cell in cells), len(cells)

    tops = [(it, row) for it in ",;\t" for row in islice(_rows(source, it), _ROWS_ABOVE_HEADER)]
    separator, header = max(tops, key=merit, default=(",", SpreadsheetRow(1, [])))
    rows = (row for row in _rows(source, separator) if row.line > header.line)
    return sheet_of(header, rows)._replace(separator=separator)


def _doubt(row: SpreadsheetRow, sheet: Spreadsheet) -> str:
    """Where semicolons part the cells, a point in a number is as likely to part its thousands."""
    for cell in row.cells if sheet.separator == ";" else ():
        if re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", cell):
            return f"`{cell}` may be {cell.replace('.', '')} or a decimal; write that, or {cell}0"
    return ""


def refuse_doubtful_numbers(source: Source) -> None:
    sheet = read_sheet(source, {"name"})
    for row in sheet.rows:
        if doubt := _doubt(row, sheet):
            raise problem(Code.BAD_VALUE, doubt, source.whole_line(row.line))


def with_plain_numbers(sheet: Spreadsheet) -> Spreadsheet:
    """`1,200` is 1200, and `0,5` is 0.5. So is `4,5` a decimal, unless commas part the cells."""
    decimal = r"0,[0-9]+" if sheet.separator == "," else r"[-+]?[0-9]+,[0-9]+"

    def plain(cell: str) -> str:
        if re.fullmatch(_THOUSANDS, cell):
            return cell.replace(",", "")
        return cell.replace(",", ".") if re.fullmatch(decimal, cell) else cell

    rows = [
        SpreadsheetRow(row.line, [plain(it) if "," in it else it for it in row.cells], trouble)
        for row in sheet.rows
        for trouble in [row.trouble or _doubt(row, sheet)]
    ]
    return sheet._replace(rows=rows)


def name_column(sheet: Spreadsheet) -> int:
    headings = [fold(cell) for cell in sheet.header.cells]
    first = next((at for at, heading in enumerate(headings) if heading), 0)
    return headings.index("name") if "name" in headings else first


def _placed(value: Yaml, like: Scalar) -> Yaml:
    if isinstance(value, Scalar):
        return Scalar(like.span, value.text, value.quoted)
    if isinstance(value, Sequence):
        return Sequence(like.span, tuple(_placed(item, like) for item in value.items))
    pairs = value.pairs.items()
    return Mapping(
        like.span,
        {it: (Scalar(like.span, key.text), _placed(own, like)) for it, (key, own) in pairs},
    )


def _cell_value(cell: Scalar) -> Yaml:
    """A list or a record is written as in YAML."""
    if (cell.text[0], cell.text[-1]) not in (("[", "]"), ("{", "}")):
        return cell
    try:
        return _placed(read_yaml(Source("", cell.text)), cell)
    except PennonError as error:
        first = error.diagnostics[0]
        raise problem(first.code, first.title, cell.span, first.hint) from None


def troops_in_row(
    source: Source, sheet: Spreadsheet, row: SpreadsheetRow
) -> tuple[Scalar, Mapping]:
    """An empty cell gives nothing, so its field takes the default."""
    span, named_at = source.whole_line(row.line), name_column(sheet)
    if row.trouble or not row.cells[named_at]:
        raise problem(Code.SYNTAX, row.trouble or "this row has no name", span)
    if is_summary(row.cells[named_at]):
        raise problem(Code.BAD_VALUE, SUMMARY, span)
    pairs: Pairs = {}
    for at, (heading, cell) in enumerate(zip(sheet.header.cells, row.cells, strict=True)):
        if cell and at != named_at:
            key = Scalar(source.whole_line(sheet.header.line), heading)
            if not heading or fold(heading) in pairs:
                raise problem(Code.SYNTAX, f"`{cell}` needs a heading of its own", span)
            pairs[fold(heading)] = key, _cell_value(Scalar(span, cell))
    return Scalar(span, row.cells[named_at]), Mapping(span, pairs)


@lru_cache(maxsize=8)
def troops_in_sheet(source: Source) -> Mapping:
    """A sheet whose columns are a name and the game's own fields."""
    sheet = read_sheet(source, {"name"})
    troops: Pairs = {}
    named_at = name_column(sheet)
    for row in (it for it in sheet.rows if not is_summary(it.cells[named_at])):
        name, fields = troops_in_row(source, sheet, row)
        if troops.setdefault(fold(name.text), (name, fields))[0] is not name:
            raise problem(Code.DUPLICATE, f"`{name.text}` is given twice", name.span, "rename one")
    return Mapping(source.whole_line(1), troops)
