"""The value of a number that makes a fight fair, and the curve that it lies on."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, TypedDict

from ...analysis.questions import balance as balancing
from ...analysis.questions.balance import Balance, Finding, Point
from ...analysis.questions.varied_field import VariedField
from ...values.numbers import number_text
from ..roles import Role
from .figures import Figure, StudyNote, never_decided, score_data, search_note, share_figure
from .study import RunOptions, Situation

_MOST_ROWS = 24
_FAR = 5  # Times the scenario's own value.


def balance(
    situation: Situation,
    field: str,
    options: RunOptions,
    side: str | None = None,
    target: float = 0.5,
    battles: int | None = None,
) -> Balance:
    """The value of `PIECE.FIELD` at which a side wins the `target` share of decided battles."""
    varied = VariedField(situation.opening("a fight is balanced before it begins"), field)
    side = varied.side(side)
    with options.trials(situation.position) as trials:
        return balancing.balance(varied, side, target, battles, trials)


def _point_data(point: Point) -> dict[str, object]:
    decided = {"wins": point.wins.value, "interval": point.wins.interval}
    return {
        "value": point.value,
        **score_data(point.score),
        "decided": decided if point.score.decided else None,
    }


def balance_data(found: Balance) -> dict[str, object]:
    """These keys are the JSON's, and stay as they are."""
    curve, trials = found.curve, found.curve.trials
    return {
        "field": curve.field.title,
        "side": curve.side,
        "target": found.target,
        **_point_data(found.answer),
        "values": {it.name: n for it, n in curve.field.shares(found.answer.value).items()},
        "finding": found.finding.value,
        "curve": [{**_point_data(it), "battles": it.score.battles} for it in curve.all_points],
        "refused": sorted(curve.refused),
        "failed": sorted(curve.failed),
        "seed": trials.seed,
        "battles": trials.fought,
        "engine": trials.engine.name.value,
        "interrupted": found.interrupted,
    }


class CurvePoint(NamedTuple):
    """Its share is of the decided battles, and has no text if there were none."""

    at: float
    label: str
    share: Figure
    mark: str
    is_answer: bool


class BalanceView(TypedDict):
    """`detail` ends the heading. `curve` is for a plot, and `rows` for a short table."""

    heading: str
    detail: str
    field: str
    side_name: str
    side: int
    target: float
    curve: list[CurvePoint]
    rows: list[CurvePoint]
    notes: list[StudyNote]


def _tried(found: Balance) -> str:
    lowest, highest = (number_text(found.curve.all_points[at].value) for at in (0, -1))
    return f"tried from {lowest} to {highest}"


def _remarks(found: Balance) -> Iterator[str]:
    tried, target = _tried(found), f"{found.target * 100:g}%"
    field, value = found.curve.field, found.answer.value
    if field.start > 0 and value > _FAR * max(float(field.start), _FAR):
        times = f"That is {round(value / field.start):,} times what the scenario has"
        yield f"{times}, so nothing sensible will do here. Try another number, or a whole side."
    match found.finding:
        case Finding.STEP:
            low, high = (f"{it.wins.value:.1%} at {number_text(it.value)}" for it in found.step)
            yield f"This is the nearest step: it jumps past {target}, from {low} to {high}."
        case Finding.OUT_OF_REACH:
            yield f"No value {tried} gives {target}. This comes nearest."
        case Finding.NO_EFFECT:
            yield f"It makes no difference: each battle ends alike at every value {tried}."
        case Finding.UNSETTLED:
            yield f"The search did not finish. This is the nearest to {target} so far."
    gaps = [f"between {number_text(a)} and {number_text(b)}" for a, b in found.other_crossings]
    if gaps:
        yield f"The curve turns back: it also passes {target} {', and '.join(gaps)}."
    titles = {value: it.diagnostics[-1].title for value, it in found.curve.failed.items()}
    for message, values in groupby(sorted(titles), titles.get):
        yield f"Left out, since a rule fails at {', '.join(map(number_text, values))}: {message}"


def _notes(found: Balance) -> Iterator[StudyNote]:
    if found.interrupted:
        yield StudyNote("Stopped early: this is the curve so far.", placement="first")
    if (field := found.curve.field).is_shared:
        shares = (
            f"{it.name} {number_text(n)}" for it, n in field.shares(found.answer.value).items()
        )
        yield StudyNote(f"That is in all: {', '.join(shares)}.", Role.STRONG, "after the answer")
    yield from (StudyNote(it, placement="after the answer") for it in _remarks(found))
    trials = found.curve.trials
    behind = f"{found.answer.score.battles:,} are behind the answer"
    if found.curve.field.position.searching:
        yield search_note(found.curve.field.position)
    yield StudyNote(f"{trials.fought:,} battles, seed {trials.seed}; {behind}.", Role.ASIDE)


def _heading(found: Balance) -> tuple[str, str]:
    title, side, answer = found.curve.field.title, found.curve.side, found.answer
    if ending := never_decided(it.score for it in found.curve.all_points):
        return f"No battle is decided at any {title} {_tried(found)}: {ending}.", ""
    wins = share_figure(answer.wins, answer.score)
    heading = f"With {title} at {number_text(answer.value)}, {side} wins {wins.text}"
    if others := ", ".join(f"{share} {it}" for it, share in wins.undecided.items()):
        return f"{heading} of decided battles", f" ({wins.interval}). Of all battles: {others}."
    return heading, f" ({wins.interval})."


def _point(found: Balance, point: Point) -> CurvePoint:
    marks = {"answer": point is found.answer, "as it is": point.value == found.curve.field.typed}
    mark = ", ".join(mark for mark, applies in marks.items() if applies)
    share = share_figure(point.wins, point.score)
    if not point.score.decided:
        share = share._replace(text="", interval="")
    return CurvePoint(float(point.value), number_text(point.value), share, mark, marks["answer"])


def _rows(found: Balance, points: list[CurvePoint]) -> Iterator[CurvePoint]:
    """Neighbours with the same figure share a row. If there are too many, some are passed over."""
    runs = [list(run) for _, run in groupby(points, lambda it: (it.share, it.mark))]
    every, step = -(-len(runs) // _MOST_ROWS), [_point(found, it) for it in found.step]
    for at, run in enumerate(runs):
        if at % every == 0 or run is runs[-1] or any(it.mark or it in step for it in run):
            yield run[0]._replace(label=" to ".join(dict.fromkeys([run[0].label, run[-1].label])))


def balance_view(found: Balance) -> BalanceView:
    has_curve = found.finding not in (Finding.NO_EFFECT, Finding.UNDECIDED)
    points = [_point(found, it) for it in found.curve.all_points if has_curve]
    heading, detail = _heading(found)
    return {
        "heading": heading,
        "detail": detail,
        "field": found.curve.field.title,
        "side_name": found.curve.side,
        "side": found.curve.field.position.sides.index(found.curve.side),
        "target": found.target,
        "curve": [it for it in points if it.share.text],
        "rows": [*_rows(found, points)],
        "notes": [*_notes(found)],
    }
