"""The best ways to divide a force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from ...analysis.questions import splits as optimizing
from ...analysis.questions.splits import Force, Measured, Search
from ..roles import Role
from .figures import Figure, StudyNote, never_decided, score_data, share_figure
from .study import RunOptions, Situation
from pennon.grammar.diagnostics import plural

_USUAL_BATTLES, _FEWEST_FOR_A_UNIT = 150_000, 1_000


def optimize(
    situation: Situation,
    pieces: Sequence[str],
    field: str,
    max_units: int,
    battles: int | None,
    options: RunOptions,
) -> Search:
    """Looks for the best way to share the pieces' `field` out, in at most so many battles."""
    force = Force(situation.opening("a force is divided before the battle begins"), pieces, field)
    with options.trials() as trials:
        if battles is None:
            usual = trials.affordable(situation.position, _USUAL_BATTLES)
            battles = max(usual, _FEWEST_FOR_A_UNIT * max_units)
        return optimizing.optimize(force, max_units, battles, trials)


def search_data(search: Search) -> dict[str, object]:
    def entry(it: Measured) -> dict[str, object]:
        return {"split": it.split, **score_data(it.score)}

    return {
        "side": search.force.side,
        "total": search.force.total,
        "seed": search.seed,
        "battles": search.battles,
        "final_battles": search.final_battles,
        "best": [
            {"units": len(winner.split), **entry(winner), "ties": [entry(it) for it in ties]}
            for winner, *ties in search.best
        ],
    }


class SplitRow(NamedTuple):
    units: int
    sizes: str
    share: Figure


class SplitsView(TypedDict):
    heading: str
    rows: list[SplitRow]
    notes: list[StudyNote]


def _row(it: Measured) -> SplitRow:
    sizes = "+".join(map(str, it.split))
    return SplitRow(len(it.split), sizes, share_figure(it.score.wins, it.score))


def _notes(search: Search, groups: list[list[SplitRow]]) -> Iterator[StudyNote]:
    for winner, *others in groups:
        if ties := ", ".join(f"{it.sizes} ({it.share.text})" for it in others):
            yield StudyNote(f"Too close to tell from {winner.sizes}: {ties}.", Role.PLAIN)
    tried = f"{plural(search.candidates, 'split')} tried in {search.battles:,} battles"
    fresh = f"Each figure is from {search.final_battles:,} fresh ones."
    yield StudyNote(f"{tried}, seed {search.seed}. {fresh}", Role.ASIDE)


def splits_view(search: Search) -> SplitsView:
    force, groups = search.force, [[*map(_row, group)] for group in search.best]
    heading = f"Dividing {force.field} {force.total:,}: how often {force.side} wins"
    if ending := never_decided(it.score for group in search.best for it in group):
        heading, groups = f"No battle is decided, however the force is divided: {ending}.", []
    rows = [group[0] for group in groups]
    return {"heading": heading, "rows": rows, "notes": [*_notes(search, groups)]}
