"""A simulation as CSV, in which no name can become a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator

from pennon.interpreter.api.studies.study import (
    DRAW,
    UNFINISHED,
    PieceData,
    Simulation,
    formula_data,
    simulation_data,
)

CsvRow = tuple[str, str, float, float | str, float | str]

# A spreadsheet may be set to split at any of these, and then pays no heed to the quotes around a
# comma-separated cell. So a cell may start after each, as well as at the start of the text.
_BEFORE_A_FORMULA = re.compile(r"""(?:^|(?<=[,;\t\r\n]))(?=[\s"]*[-=+@＝＋－＠])""")


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return _BEFORE_A_FORMULA.sub("'", text)


def _piece_rows(name: str, piece: PieceData) -> Iterator[CsvRow]:
    yield name, "gone", piece["gone"], "", ""
    if "absent" in piece:
        yield name, "absent", piece["absent"], "", ""
    for field, mean in piece["means"].items():
        yield name, f"mean {field}", mean, "", ""
    for field, shares in piece["shares"].items():
        for word, share in shares.items():
            yield name, f"{field} {word}", share, "", ""
    for field, share in piece.get("failed", {}).items():
        yield name, f"failed {field}", share, "", ""


def _rows(simulation: Simulation) -> Iterator[CsvRow]:
    yield "battle", "battles", simulation.battles, "", ""
    for side in simulation.sides:
        yield side, "wins", *simulation.share_of(side)
    yield "battle", "draws", *simulation.share_of(DRAW)
    yield "battle", "unfinished", *simulation.share_of(UNFINISHED)
    yield "battle", "mean rounds", simulation.mean_rounds, "", ""
    for value, share in formula_data(simulation).get("distribution", {}).items():
        yield "battle", f"value {value}", share, "", ""
    for name, piece in simulation_data(simulation)["pieces"].items():
        yield from _piece_rows(name, piece)


def simulation_csv(simulation: Simulation) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(("subject", "measure", "value", "low", "high"))
    for row in _rows(simulation):
        writer.writerow(_inert(cell) if isinstance(cell, str) else round(cell, 6) for cell in row)
    return text.getvalue()
