"""Draws the views of studies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from .bare_table import grid
from .board import TextMap
from pennon.interpreter.api.play.queries import AdviceAnswer, OddsAnswer, SimulationAnswer
from pennon.interpreter.api.roles import Role

if TYPE_CHECKING:  # To draw one study is not to import the others.
    from pennon.interpreter.api.studies.advice import AdviceView
    from pennon.interpreter.api.studies.balance import BalanceView
    from pennon.interpreter.api.studies.distributions import DistributionView
    from pennon.interpreter.api.studies.figures import Figure, Placement, StudyNote
    from pennon.interpreter.api.studies.odds import OddsView
    from pennon.interpreter.api.studies.simulation import (
        ComparedOutcome,
        ComparisonView,
        PieceAtEnd,
        SimulationView,
    )
    from pennon.interpreter.api.studies.splits import SplitsView


def _bar(share: float, width: int = 30) -> Text:
    whole, eighths = divmod(round(share * width * 8), 8)
    return Text("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), Role.BAR)


def _notes(notes: list[StudyNote], placement: Placement = "last") -> list[Text]:
    here = (it for it in notes if it.placement == placement)
    return [Text(it.text, it.role) for it in here]


def _undecided_titles(shares: Iterable[Figure]) -> list[str]:
    """A column for draws and one for unfinished battles, if there are any."""
    return sorted({title for it in shares for title in it.undecided})


def _cells(share: Figure, titles: Iterable[str] = (), role: Role = Role.PLAIN) -> list[Text]:
    none = "0.0%" if share.interval else "0%"
    undecided = (Text(share.undecided.get(it, none), justify="right") for it in titles)
    return [Text(share.text, role), Text(share.interval, Role.ASIDE), *undecided]


def _distribution(view: DistributionView) -> Iterator[RenderableType]:
    yield Text.assemble((view.title, Role.HEADING), f": {view.summary}" if view.summary else "")
    table = grid("", "", "", "", right=(0, 1))
    for label, value, text, fraction in view.exactly:
        exact = Text(fraction if view.is_formula else "", Role.ASIDE)
        table.add_row(Text(f"  {label}"), Text(text), _bar(value, 24), exact)
    if view.exactly:
        yield table


def draw_odds(view: OddsView) -> Iterator[RenderableType]:
    for distribution in view["distributions"]:
        yield from _distribution(distribution)
    yield from _notes(view["notes"])


def _pieces(pieces: list[PieceAtEnd]) -> Table:
    numbers = list(dict.fromkeys(name for piece in pieces for name, _ in piece.means))
    table = grid("at the end", *numbers, "", right=range(1, len(numbers) + 1))
    for piece in pieces:
        means = dict(piece.means)
        cells = (piece.name, *(means.get(number, "") for number in numbers), piece.remarks)
        table.add_row(*map(Text, cells))
    return table


def draw_simulation(view: SimulationView) -> Iterator[RenderableType]:
    yield from (*_notes(view["notes"], "first"), Text(view["heading"], Role.HEADING))
    if not view["outcomes"]:
        return
    table = grid("", "share", "95% interval", "", right=(1,))
    for title, _, share in view["outcomes"]:
        table.add_row(Text(title), *_cells(share), _bar(share.value))
    yield table
    mean, lengths = view["rounds"]
    yield Text(f"Rounds: {mean} on average, from {lengths[0].label} to {lengths[-1].label}.")
    yield from _notes(view["notes"], "after the answer")
    if view["formula"]:
        yield from ("", *_distribution(view["formula"]))
    yield from ("", _pieces(view["pieces"]))
    if last := _notes(view["notes"]):
        yield ""
        yield from last


def _compared(outcome: ComparedOutcome) -> Table:
    table = grid(outcome.title, "share", "change", "95% interval", "", right=(1, 2))
    table.columns[0].header_style = Role.HEADING
    for name, share, change in outcome.rows:
        absent = [Text(), Text(), Text("it has no such side", Role.ASIDE)]
        cells = [Text(share.text)] if share else absent
        if change:
            verdict = Text(change.verdict, Role.WARNING if change.noise else Role.SUCCESS)
            cells += [*_cells(change.points), verdict]
        table.add_row(Text(f"  {name}"), *cells)
    return table


def draw_comparison(view: ComparisonView) -> Iterator[RenderableType]:
    yield from (*_notes(view["notes"], "first"), Text(view["heading"], Role.HEADING))
    for outcome in view["outcomes"]:
        yield from ("", _compared(outcome))
    if view["outcomes"]:
        yield from ("", Text(f"Rounds on average: {'; '.join(map(' '.join, view['rounds']))}."))
    yield from _notes(view["notes"])


def draw_splits(view: SplitsView) -> Iterator[RenderableType]:
    yield Text(view["heading"], Role.HEADING)
    others = _undecided_titles(it.share for it in view["rows"])
    table = grid("units", "best split", "wins", "95% interval", *others, "", right=(0, 2))
    for units, sizes, share in view["rows"]:
        table.add_row(Text(str(units)), Text(sizes), *_cells(share, others), _bar(share.value))
    if view["rows"]:
        yield table
    yield from _notes(view["notes"])


def _curve(view: BalanceView) -> Table:
    others = _undecided_titles(it.share for it in view["rows"])
    title, width = ("if decided", 10) if others else ("wins", 30)
    target = round(view["target"] * width)
    scale = f"{' ' * target}{view['target'] * 100:g}%"
    table = grid("value", title, "95% interval", *others, scale, "", right=(0, 1))
    for point in view["rows"]:
        role, bar = Role.STRONG if point.is_answer else Role.PLAIN, _bar(point.share.value, width)
        bar.pad_right(width - len(bar))
        drawn = Text.assemble(bar[:target], ("┊", Role.WARNING), bar[target:])
        figures = _cells(point.share, others, role)
        table.add_row(Text(point.label, role), *figures, drawn, Text(point.mark, role))
    return table


def draw_balance(view: BalanceView) -> Iterator[RenderableType]:
    yield from _notes(view["notes"], "first")
    yield Text.assemble((view["heading"], Role.HEADING), view["detail"])
    yield from _notes(view["notes"], "after the answer")
    if view["rows"]:
        yield from ("", _curve(view))
    yield from _notes(view["notes"])


def draw_advice(view: AdviceView) -> Iterator[RenderableType]:
    yield Text(view["heading"], Role.HEADING)
    rows = [(Text(command), share, tied) for command, share, tied in view["ranking"]]
    if view["without"]:
        rows.append((Text("(none of these)", Role.ASIDE), view["without"], False))
    others = _undecided_titles(share for _, share, _ in rows)
    interval = "95% interval" * any(share.interval for _, share, _ in rows)
    table = grid("", "wins", interval, *others, "", "", right=(1,))
    for label, share, tied in rows:
        bar = _bar(share.value, 14 // (1 + len(others)))
        table.add_row(label, *_cells(share, others), bar, Text("tied" * tied, Role.WARNING))
    if view["ranking"]:
        yield table
    yield from _notes(view["notes"])


def draw_answer(answer: OddsAnswer | SimulationAnswer | AdviceAnswer) -> Iterator[RenderableType]:
    if isinstance(answer, OddsAnswer):
        return draw_odds(answer.view)
    if isinstance(answer, AdviceAnswer):
        marked = [TextMap(*answer.best_on_map)] if answer.best_on_map else []
        return chain(marked, draw_advice(answer.view))
    return draw_simulation(answer.view)
