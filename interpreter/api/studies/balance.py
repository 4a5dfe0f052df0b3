"""The value of a number that makes a fight fair, for every front end."""

from __future__ import annotations

from ...analysis.questions import balance as balancing
from ...analysis.questions.balance import Balance, Finding
from ...analysis.questions.curve import FailedAtValue, Point
from ...analysis.questions.varied_field import VariedField
from ...analysis.score import score_data
from ...analysis.simulation.engine import EngineName
from ...analysis.simulation.refight import FailedBattle
from ...analysis.simulation.simulate import OnProgress, unwatched
from ...analysis.simulation.trials import Trials
from ...host.engines import open_engine
from ...values.numbers import number_text
from .study import Situation, placed_failure
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem

__all__ = ["Balance", "Finding", "Point", "balance", "balance_data"]


def balance(
    situation: Situation,
    field: str,
    seed: int,
    *,
    side: str | None = None,
    target: float = 0.5,
    battles: int | None = None,
    jobs: int | None = 1,
    engine: EngineName | None = None,
    on_progress: OnProgress = unwatched,
) -> Balance:
    """The value of `PIECE.FIELD` at which a side wins the `target` share of decided battles."""
    if situation.position.snapshot.opened:
        title = "a fight is balanced before it begins, so this needs a scenario"
        raise problem(Code.USAGE, title, hint="`export` writes one from a battle")
    dial = VariedField(situation.position, field)
    side = dial.side(side)
    try:
        with open_engine(jobs, engine) as opened:
            return balancing.balance(dial, side, target, battles, Trials(opened, seed, on_progress))
    except FailedBattle as failure:
        raise placed_failure(failure, situation, seed) from None
    except FailedAtValue as error:
        setting = f"{dial.title} at {number_text(error.value)}"
        title = f"that was in battle {error.failure.number} of seed {seed}, with {setting}"
        raise PennonError(*error.failure.diagnostics, Diagnostic(Code.CONTEXT, title)) from None


def _point_data(point: Point) -> dict[str, object]:
    decided = {"wins": point.wins.value, "interval": point.wins.interval}
    return {
        "value": point.value,
        **score_data(point.score),
        "decided": decided if point.score.decided else None,
    }


def balance_data(found: Balance) -> dict[str, object]:
    """These keys are the JSON's, and stay as they are."""
    return {
        "field": found.title,
        "side": found.side,
        "target": found.target,
        **_point_data(found.answer),
        "finding": found.finding.value,
        "curve": [{**_point_data(it), "battles": it.score.battles} for it in found.curve],
        "refused": found.refused,
        "failed": sorted(found.failed),
        "seed": found.seed,
        "battles": found.battles,
        "engine": found.engine.value,
        "interrupted": found.interrupted,
    }
