"""The best ways to divide a force."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from ...grammar.diagnostics import plural
from ...interpreter.api.study import Measured, Search
from .simulation import share_cells
from .status import grid


def _sizes(measured: Measured) -> str:
    return "+".join(map(str, measured.split))


def search_view(search: Search) -> Iterator[RenderableType]:
    yield Text(f"Dividing {search.field} {search.total:,}: how often {search.side} wins", "bold")
    yield from (Text(note, "yellow") for note in search.notes)
    table = grid("units", "best split", "wins", "95% interval", "", right=(0, 2))
    for units, best in search.best.items():
        table.add_row(Text(str(units)), Text(_sizes(best.winner)), *share_cells(best.winner.wins))
    yield table
    for best in search.best.values():
        if ties := ", ".join(f"{_sizes(tie)} ({tie.wins.value:.1%})" for tie in best.ties):
            yield Text(f"Too close to tell from {_sizes(best.winner)}: {ties}.")
    tried = f"{plural(search.candidates, 'split')} tried in {search.battles:,} battles"
    fresh = f"Each figure is from {search.final_battles:,} fresh ones."
    yield Text(f"{tried}, seed {search.seed}. {fresh}", "dim")
