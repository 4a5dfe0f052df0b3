"""Turns an Excel workbook into the CSV that each of its sheets would be saved as."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ...values.plain import text_of
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Source
from pennon.grammar.text import clean

_UNPACKED_BYTES = 50_000_000
_LAST_ROW = 1_048_576


def _cell_text(value: object, written: object) -> str:
    """A formula that was never worked out stands as written, so that it is not taken for blank."""
    if isinstance(value, float):
        return f"{value:.15g}"
    return " ".join(text_of(value if value is not None else written or "").split())


def _as_csv(values: Any, formulas: Any) -> str:
    """Each row keeps its number as a line."""
    values.reset_dimensions()  # Some programs misstate a sheet's size.
    formulas.reset_dimensions()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for _, row, written in zip(range(_LAST_ROW), values.rows, formulas.values, strict=False):
        # A formula that has worked out to no text is blank.
        results = ("" if it.data_type == "str" and it.value is None else it.value for it in row)
        cells = list(map(_cell_text, results, written))
        while cells and not cells[-1]:
            cells.pop()
        writer.writerow(cells)
    return text.getvalue()


def _sheets(data: bytes, name: str) -> Iterator[tuple[str, str]]:
    from openpyxl import load_workbook  # It is slow to load.

    if sum(it.file_size for it in zipfile.ZipFile(io.BytesIO(data)).filelist) > _UNPACKED_BYTES:
        raise problem(Code.LIMIT, f"`{name}` unpacks past the limit of {_UNPACKED_BYTES:,} bytes")
    values, formulas = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=it) for it in (True, False)
    )
    for sheet in (it for it in values.worksheets if it.sheet_state == "visible"):
        yield sheet.title, _as_csv(sheet, formulas[sheet.title])


def sheets_in_workbook(data: bytes, name: str) -> list[Source]:
    """Those that are neither hidden nor empty."""
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
            sheets = [(title, text) for title, text in _sheets(data, name) if text.strip()]
    except PennonError:
        raise
    except Exception as error:  # The library passes on whatever its zip and XML readers raise.
        hint = "save it again as .xlsx, or as CSV"
        raise problem(Code.FILE, f"`{name}` cannot be read as a workbook", hint=hint) from error
    if len(sheets) <= 1:
        return [clean("".join(text for _, text in sheets), name)]
    return [clean(text, f"{title} in {name}") for title, text in sheets]
