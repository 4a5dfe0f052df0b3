"""What a piece had best do now, for every front end."""

from __future__ import annotations

from ..backends.python import open_machine
from ..battle.dice import seeded
from ..host.engines import open_engine
from ..runtime.snapshot import Ref
from ..study import advice as advising
from ..study.advice import Advice
from ..study.refight import FailedBattle, check_opening
from ..study.score import score_data
from ..study.simulate import OnProgress, unwatched
from ..study.trials import Trials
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
