"""What a piece had best do now, for every front end."""

from __future__ import annotations

from ...grammar.diagnostics import Code, problem
from ..backends.python import open_machine
from ..battle.dice import seeded
from ..host.engines import open_engine
from ..runtime.snapshot import Ref
from ..study import advice as advising
from ..study.advice import Advice
from ..study.choices import choices_for
from ..study.refight import FailedBattle, check_opening
from ..study.simulate import OnProgress, unwatched
from ..study.trials import Trials
from .study import Situation, placed_failure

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
    side, choices = scratch.stored(actor, "side").name, choices_for(scratch, actor)
    try:
        with open_engine(jobs) as engine:
            trials = Trials(engine, seed, on_progress)
            return advising.advise(position, actor.name, side, choices, trials)
    except FailedBattle as failure:
        raise placed_failure(failure, situation, seed) from None


def advice_data(advice: Advice) -> dict[str, object]:
    """These keys are the JSON's, and stay as they are."""
    return {
        "piece": advice.piece,
        "side": advice.side,
        "choices": [
            {
                "command": it.command,
                "wins": it.wins.value,
                "interval": it.wins.interval,
                "tied": it.tied,
            }
            for it in advice.ranking
        ],
        "without": {"wins": advice.without.value, "interval": advice.without.interval},
        "failed": advice.failed,
        "battles": advice.battles,
        "seed": advice.seed,
        "engine": advice.engine.value,
    }
