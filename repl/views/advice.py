"""What a piece could do, best first."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from .odds import bar
from .scores import never_decided, undecided_cells, undecided_titles
from .simulation import share_cells
from .status import grid
from pennon.interpreter.api.studies.advice import Advice
from pennon.interpreter.api.studies.study import Score

_BAR_WIDTH = 14


def _rows(advice: Advice) -> list[tuple[Text, Score, bool]]:
    rows = [(Text(command), score, tied) for command, score, tied in advice.ranking]
    if isinstance(advice.without, Score):
        rows.append((Text("(none of these)", "dim"), advice.without, False))
    return rows


def has_ranking(advice: Advice) -> bool:
    return bool(advice.ranking) and any(score.decided for _, score, _ in _rows(advice))


def heading_of(advice: Advice) -> Text:
    if has_ranking(advice):
        return Text(f"What {advice.piece} can do, and how often {advice.side} then wins", "bold")
    if advice.ranking:
        ending = never_decided(score for _, score, _ in _rows(advice))
        return Text(f"No battle is decided, whatever {advice.piece} does now: {ending}.", "bold")
    if advice.failed or advice.unranked:
        return Text(f"Nothing that {advice.piece} can do now could be ranked.")
    return Text(f"{advice.piece} can take no action now.")


def _ranking(advice: Advice) -> Table:
    others = undecided_titles(score for _, score, _ in _rows(advice))
    table = grid("", "wins", "95% interval", *others, "", "", right=(1,))
    for label, score, tied in _rows(advice):
        figures = *share_cells(score.wins)[:2], *undecided_cells(score, others)
        drawn = bar(score.wins.value, _BAR_WIDTH // (1 + len(others)))
        table.add_row(label, *figures, drawn, Text("tied" if tied else "", "yellow"))
    return table


def _remarks(advice: Advice) -> Iterator[str]:
    for action, reason in advice.unranked.items():
        yield f"`{action}` is not ranked, since {reason}."
    for action, count in advice.sampled.items():
        yield f"`{action}` can be given in {count:,} ways, so an even spread of them was tried."
    for command, message in advice.failed.items():
        yield f"`{command}` is left out, since a battle went wrong after it: {message}"
    if isinstance(advice.without, str):
        yield f"Doing nothing is left out, since a battle then went wrong: {advice.without}"


def advice_view(advice: Advice) -> Iterator[RenderableType]:
    yield heading_of(advice)
    if has_ranking(advice):
        yield _ranking(advice)
        if any(it.tied for it in advice.ranking):
            yield Text("Those marked as tied are too close to tell from the best.", "dim")
    yield from (Text(remark, "yellow") for remark in _remarks(advice))
    if advice.ranking:
        yield Text("This assumes the game's tactic from then on, for every side.", "dim")
        yield Text(f"{advice.battles:,} battles each, on the same dice, seed {advice.seed}.", "dim")
