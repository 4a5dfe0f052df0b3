"""The value that balances a fight, and the curve that it lies on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from .odds import bar
from .scores import never_decided, undecided_cells, undecided_text, undecided_titles
from .simulation import share_cells
from .status import grid
from pennon.interpreter.api.studies.balance import Balance, Finding, Point
from pennon.interpreter.values.numbers import number_text

_BAR_WIDTH = 30
_NARROW_BAR = 10
_MOST_ROWS = 24


def _target(found: Balance) -> str:
    return f"{found.target * 100:g}%"


def _at(point: Point) -> str:
    return f"{point.wins.value:.1%} at {number_text(point.value)}"


def _tried(found: Balance) -> str:
    lowest, highest = (number_text(found.curve[at].value) for at in (0, -1))
    return f"tried from {lowest} to {highest}"


def _caveat(found: Balance) -> str:
    tried = _tried(found)
    match found.finding:
        case Finding.MET | Finding.UNDECIDED:
            return ""
        case Finding.STEP:
            low, high = map(_at, found.step)
            return (
                f"This is the nearest step: it jumps past {_target(found)}, from {low} to {high}."
            )
        case Finding.OUT_OF_REACH:
            return f"No value {tried} gives {_target(found)}. This comes nearest."
        case Finding.NO_EFFECT:
            return f"It makes no difference: each battle ends alike at every value {tried}."
        case Finding.UNSETTLED:
            return f"The search did not finish. This is the nearest to {_target(found)} so far."
        case _:
            assert_never(found.finding)


def _remarks(found: Balance) -> Iterator[str]:
    if caveat := _caveat(found):
        yield caveat
    gaps = [f"between {number_text(a)} and {number_text(b)}" for a, b in found.other_crossings]
    if gaps:
        yield f"The curve turns back: it also passes {_target(found)} {', and '.join(gaps)}."
    for message, values in groupby(
        sorted(found.failed), lambda value: found.failed[value].diagnostics[-1].title
    ):
        yield f"Left out, since a rule fails at {', '.join(map(number_text, values))}: {message}"


def _bar_with_target(share: float, target: float, width: int) -> Text:
    drawn = bar(share, width)
    drawn.pad_right(width - len(drawn))
    at = round(target * width)
    return Text.assemble(drawn[:at], ("┊", "yellow"), drawn[at:])


def mark_of(found: Balance, point: Point) -> str:
    marks = {"answer": point is found.answer, "as it is": point.value == found.typed}
    return ", ".join(mark for mark, applies in marks.items() if applies)


def _rows(found: Balance) -> list[Sequence[Point]]:
    """Neighbours with the same figure share a row. If there are too many, some are passed over."""
    runs = groupby(
        found.curve, lambda point: (point.wins, point.score.undecided, mark_of(found, point))
    )
    rows = [list(run) for _, run in runs]
    every = -(-len(rows) // _MOST_ROWS)
    return [
        row
        for at, row in enumerate(rows)
        if at % every == 0 or row is rows[-1] or any(_is_notable(found, it) for it in row)
    ]


def _is_notable(found: Balance, point: Point) -> bool:
    return bool(mark_of(found, point)) or point in found.step


def _chart(found: Balance) -> Table:
    others = undecided_titles(it.score for it in found.curve)
    title, width = ("if decided", _NARROW_BAR) if others else ("wins", _BAR_WIDTH)
    scale = " " * round(found.target * width) + _target(found)
    table = grid("value", title, "95% interval", *others, scale, "", right=(0, 1))
    for row in _rows(found):
        point, wins = row[0], row[0].wins
        values = " to ".join(dict.fromkeys(number_text(it.value) for it in (point, row[-1])))
        style = "bold" if point is found.answer else ""
        share, interval, _ = share_cells(wins) if point.score.decided else (Text(),) * 3
        table.add_row(
            Text(values, style),
            Text(share.plain, style),
            interval,
            *undecided_cells(point.score, others),
            _bar_with_target(wins.value, found.target, width),
            Text(mark_of(found, point), style),
        )
    return table


def heading_of(found: Balance) -> Text:
    if ending := never_decided(it.score for it in found.curve):
        return Text(f"No battle is decided at any {found.title} {_tried(found)}: {ending}.", "bold")
    value, wins = number_text(found.answer.value), found.answer.wins
    heading = f"With {found.title} at {value}, {found.side} wins {wins.value:.1%}"
    interval = f" ({wins.low:.1%} to {wins.high:.1%})."
    if undecided := undecided_text(found.answer.score):
        heading += " of decided battles"
        interval += f" Of all battles: {undecided}."
    return Text.assemble((heading, "bold"), interval)


def has_chart(found: Balance) -> bool:
    return found.finding not in (Finding.NO_EFFECT, Finding.UNDECIDED)


def balance_view(found: Balance) -> Iterator[RenderableType]:
    if found.interrupted:
        yield Text("Stopped early: this is the curve so far.", "yellow")
    yield heading_of(found)
    yield from (Text(remark, "yellow") for remark in _remarks(found))
    if has_chart(found):
        yield from ("", _chart(found))
    behind = f"{found.answer.score.battles:,} are behind the answer"
    yield Text(f"{found.battles:,} battles, seed {found.seed}; {behind}.", "dim")
