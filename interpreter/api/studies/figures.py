"""The parts of every study's view, worded and rounded, so that a front end has only to draw."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ...analysis.estimates import Estimate, Score
from ...analysis.position import Position
from ..roles import Role
from pennon.grammar import limits
from pennon.grammar.diagnostics import listing, plural

SideNumber = int | None  # A side's place in the battle's order, which gives its colour.

Placement = Literal["first", "after the answer", "last"]


class StudyNote(NamedTuple):
    """A caveat is a `WARNING`, and small print an `ASIDE`."""

    text: str
    role: Role = Role.WARNING
    placement: Placement = "last"


class Figure(NamedTuple):
    """A share or a change, with its 95% interval, and both of those in words.

    `undecided` has the shares of "draws" and "unfinished" behind it, where there are any.
    """

    value: float
    low: float
    high: float
    text: str
    interval: str
    undecided: dict[str, str]


def share_figure(share: Estimate, score: Score | None = None) -> Figure:
    undecided = {title: f"{it:.1%}" for title, it in score.undecided.items() if it} if score else {}
    return Figure(*share, f"{share.value:.1%}", f"{share.low:.1%} to {share.high:.1%}", undecided)


def score_data(score: Score) -> dict[str, object]:
    return {"wins": score.wins.value, "interval": score.wins.interval, **score.undecided}


def search_note(position: Position) -> StudyNote:
    others = listing(it for it in position.sides if it not in position.searching)
    think = f", with {plural(position.think, 'play-out')} a decision" if position.think else ""
    usual = f"; {others} played as `auto` would" if others else ""
    return StudyNote(f"Searching: {listing(position.searching)}{think}{usual}.", Role.ASIDE)


def never_decided(scores: Iterable[Score]) -> str:
    """How they all end, if nobody won any of these battles."""
    scores = list(scores)
    if any(it.decided for it in scores):
        return ""
    ways = {"draws": "a draw", "unfinished": f"unfinished after {limits.ROUNDS} rounds"}
    met = (way for title, way in ways.items() if any(it.undecided[title] for it in scores))
    return f"each is {' or '.join(met)}"
