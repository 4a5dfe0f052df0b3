"""The best ways to divide a force."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from .scores import never_decided, undecided_cells, undecided_titles
from .simulation import share_cells
from .status import grid
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.studies.study import Measured, Search


def _sizes(measured: Measured) -> str:
    return "+".join(map(str, measured.split))


def _best_splits(search: Search) -> Iterator[RenderableType]:
    yield Text(f"Dividing {search.field} {search.total:,}: how often {search.side} wins", "bold")
    others = undecided_titles(it.winner.score for it in search.best.values())
    table = grid("units", "best split", "wins", "95% interval", *others, "", right=(0, 2))
    for units, best in search.best.items():
        wins, interval, bar = share_cells(best.winner.score.wins)
        undecided = undecided_cells(best.winner.score, others)
        table.add_row(Text(str(units)), Text(_sizes(best.winner)), wins, interval, *undecided, bar)
    yield table
    for best in search.best.values():
        if ties := ", ".join(f"{_sizes(tie)} ({tie.score.wins.value:.1%})" for tie in best.ties):
            yield Text(f"Too close to tell from {_sizes(best.winner)}: {ties}.")


def search_view(search: Search) -> Iterator[RenderableType]:
    measured = (it for best in search.best.values() for it in (best.winner, *best.ties))
    if ending := never_decided(it.score for it in measured):
        yield Text(f"No battle is decided, however the force is divided: {ending}.", "bold")
    else:
        yield from _best_splits(search)
    tried = f"{plural(search.candidates, 'split')} tried in {search.battles:,} battles"
    fresh = f"Each figure is from {search.final_battles:,} fresh ones."
    yield Text(f"{tried}, seed {search.seed}. {fresh}", "dim")
