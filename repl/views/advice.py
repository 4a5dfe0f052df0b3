"""What a piece could do, best first."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ...interpreter.api.advice import Advice
from .odds import bar
from .simulation import share_cells
from .status import grid

_BAR_WIDTH = 14


def _ranking(advice: Advice) -> Table:
    table = grid("", "wins", "95% interval", "", "", right=(1,))
    for command, wins, tied in advice.ranking:
        figures = share_cells(wins)[:2]
        mark = Text("tied" if tied else "", "yellow")
        table.add_row(Text(command), *figures, bar(wins.value, _BAR_WIDTH), mark)
    figures, drawn = share_cells(advice.without)[:2], bar(advice.without.value, _BAR_WIDTH)
    table.add_row(Text("(none of these)", "dim"), *figures, drawn)
    return table


def _remarks(advice: Advice) -> Iterator[str]:
    for action, parameters in advice.guessed.items():
        names = " and ".join(name.upper() for name in parameters)
        yield f"`{action}` was tried only with the {names} shown."
    for command, message in advice.failed.items():
        yield f"`{command}` is left out, since a battle went wrong after it: {message}"
    if advice.more_choices:
        yield "There are more choices than could be tried."


def advice_view(advice: Advice) -> Iterator[RenderableType]:
    if advice.ranking:
        yield Text(f"What {advice.piece} can do, and how often {advice.side} then wins", "bold")
        yield _ranking(advice)
    elif not advice.failed:
        yield Text(f"{advice.piece} can take no action now.")
    if any(it.tied for it in advice.ranking):
        yield Text("Those marked as tied are too close to tell from the best.", "dim")
    yield from (Text(remark, "yellow") for remark in _remarks(advice))
    if advice.ranking:
        yield Text("This assumes the game's tactic from then on, for every side.", "dim")
        yield Text(f"{advice.battles:,} battles each, on the same dice, seed {advice.seed}.", "dim")
