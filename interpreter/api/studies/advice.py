"""What a piece had best do now, for every front end."""

from __future__ import annotations

from ...analysis.questions import advice as advising
from ...analysis.questions.advice import Advice
from ...analysis.score import score_data
from ...analysis.simulation.refight import FailedBattle, check_opening
from ...analysis.simulation.simulate import OnProgress, unwatched
from ...analysis.simulation.trials import Trials
from ...battle.session.dice import seeded
from ...engine.backends.python import open_machine
from ...engine.runtime.snapshot import Ref
from ...host.engines import open_engine
from .study import Situation, placed_failure
from pennon.grammar.diagnostics import Code, problem

__all__ = ["Advice", "advice_data", "advise"]


def advise(
    situation: Situation,
    piece: Ref,
    seed: int,
    jobs: int | None = 1,
    on_progress: OnProgress = unwatched,
) -> Advice:
    """Each command that the piece could be given, by how often its side then wins."""
    position = situation.position
    check_opening(position)
    scratch = open_machine(position.program, position.snapshot, seeded(seed, "advise"))
    if scratch.outcome():
        raise problem(Code.USAGE, "the battle is already decided", hint="`undo` goes back")
    actor = scratch.find(piece)
    try:
        with open_engine(jobs) as engine:
            return advising.advise(position, scratch, actor, Trials(engine, seed, on_progress))
    except FailedBattle as failure:
        raise placed_failure(failure, situation, seed) from None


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
        "unranked": advice.unranked,
        "sampled": advice.sampled,
        "battles": advice.battles,
        "seed": advice.seed,
        "engine": advice.engine.value,
    }
