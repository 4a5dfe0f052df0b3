"""What a piece had best do now."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from ...analysis.estimates import Score
from ...analysis.questions import advice as advising
from ...analysis.questions.advice import Advice
from ...analysis.simulation.refight import FailedBattle
from ...engine.runtime.snapshot import Ref
from ..roles import Role
from .figures import Figure, StudyNote, never_decided, score_data, share_figure
from .study import RunOptions, Situation


def advise(situation: Situation, piece: Ref, options: RunOptions) -> Advice:
    """Each command that the piece could be given, by how often its side then wins."""
    try:
        with options.trials() as trials:
            return advising.advise(situation.position, piece, trials)
    except FailedBattle as failure:
        raise situation.error_for(failure, options.seed) from None


def advice_data(advice: Advice) -> dict[str, object]:
    """These keys are the JSON's, and stay as they are."""
    without = advice.without
    return {
        "piece": advice.piece,
        "side": advice.side,
        "choices": [
            {"command": it.command, **score_data(it.score), "tied": it.tied}
            for it in advice.ranking
        ],
        "without": {"failed": without} if isinstance(without, str) else score_data(without),
        "failed": advice.failed,
        "unranked": advice.choices.unranked,
        "sampled": advice.choices.sampled,
        "battles": advice.battles,
        "seed": advice.trials.seed,
        "engine": advice.trials.engine.name.value,
    }


class RankedCommand(NamedTuple):
    command: str
    share: Figure
    tied: bool


class AdviceView(TypedDict):
    """There is no `without` if a battle goes wrong when nothing is done."""

    heading: str
    side: int
    ranking: list[RankedCommand]
    without: Figure | None
    notes: list[StudyNote]


def _heading(advice: Advice, ending: str) -> str:
    if advice.ranking and ending:
        return f"No battle is decided, whatever {advice.piece} does now: {ending}."
    if advice.ranking:
        return f"What {advice.piece} can do, and how often {advice.side} then wins"
    if advice.failed or advice.choices.unranked:
        return f"Nothing that {advice.piece} can do now could be ranked."
    return f"{advice.piece} can take no action now."


def _remarks(advice: Advice) -> Iterator[str]:
    for action, reason in advice.choices.unranked.items():
        yield f"`{action}` is not ranked, since {reason}."
    for action, count in advice.choices.sampled.items():
        yield f"`{action}` can be given in {count:,} ways, so an even spread of them was tried."
    for command, message in advice.failed.items():
        yield f"`{command}` is left out, since a battle went wrong after it: {message}"
    if isinstance(advice.without, str):
        yield f"Doing nothing is left out, since a battle then went wrong: {advice.without}"


def _notes(advice: Advice, ranking: list[RankedCommand]) -> Iterator[StudyNote]:
    if any(it.tied for it in ranking):
        yield StudyNote("Those marked as tied are too close to tell from the best.", Role.ASIDE)
    yield from map(StudyNote, _remarks(advice))
    if advice.ranking:
        battles = f"{advice.battles:,} battles each, on the same dice, seed {advice.trials.seed}."
        yield StudyNote("This assumes the game's tactic from then on, for every side.", Role.ASIDE)
        yield StudyNote(battles, Role.ASIDE)


def advice_view(advice: Advice) -> AdviceView:
    without = advice.without if isinstance(advice.without, Score) else None
    ending = never_decided(filter(None, [*(it.score for it in advice.ranking), without]))
    ranking = [
        RankedCommand(command, share_figure(score.wins, score), tied)
        for command, score, tied in advice.ranking
        if not ending
    ]
    return {
        "heading": _heading(advice, ending),
        "side": advice.position.sides.index(advice.side),
        "ranking": ranking,
        "without": share_figure(without.wins, without) if without else None,
        "notes": [*_notes(advice, ranking)],
    }
