"""Ranks what a piece can do now by its side's chance of winning afterwards."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...engine.runtime.machine import Machine
from ...engine.runtime.piece import Piece
from ..choices import choices_for
from ..position import Position
from ..score import Score, may_match
from ..simulation.engine import EngineName
from ..simulation.refight import FailedBattle
from ..simulation.trials import Trials

_BATTLES_IN_ALL = 40_000
_MOST_BATTLES_EACH = 10_000
_FEWEST_BATTLES_EACH = 20
_FEWEST_CHOICES = 20


class Ranked(NamedTuple):
    """`tied` marks the best and those that could not be shown to be worse, if there are any."""

    command: str
    score: Score
    tied: bool


@dataclass(frozen=True)
class Advice:
    """`ranking` has the best first. `without` is how it goes if the tactic takes over at once.

    `failed` has the commands that are left out because a rule failed. There, and in `without`, a
    text says what went wrong. `unranked` and `sampled` are as in `Choices`.
    """

    piece: str
    side: str
    ranking: list[Ranked]
    without: Score | str
    failed: dict[str, str]
    unranked: dict[str, str]
    sampled: dict[str, int]
    battles: int
    seed: int
    engine: EngineName


def _ranking(ended: dict[str, list[str]], side: str) -> list[Ranked]:
    scores = {command: Score(side, Counter(outcomes)) for command, outcomes in ended.items()}
    commands = sorted(scores, key=lambda command: scores[command].merit, reverse=True)
    rivals = {it for it in commands if may_match(side, ended[it], ended[commands[0]])}
    return [Ranked(it, scores[it], it in rivals and len(rivals) > 1) for it in commands]


def advise(position: Position, scratch: Machine, piece: Piece, trials: Trials) -> Advice:
    """Every choice is followed by the same battles. `scratch` stands at the position."""
    side, budget = scratch.stored(piece, "side").name, trials.affordable(position, _BATTLES_IN_ALL)
    choices = choices_for(scratch, piece, max(_FEWEST_CHOICES, budget // _FEWEST_BATTLES_EACH))
    positions = [position, *(replace(position, first=it.first) for it in choices.tried)]
    battles = max(_FEWEST_BATTLES_EACH, min(budget // len(positions), _MOST_BATTLES_EACH))
    idle, *results = trials.outcomes(positions, battles)
    ended: dict[str, list[str]] = {}
    failed: dict[str, str] = {}
    for choice, result in zip(choices.tried, results, strict=True):
        if isinstance(result, FailedBattle):
            failed[choice.command] = result.diagnostics[-1].title
        else:
            ended[choice.command] = result
    if isinstance(idle, FailedBattle) and not ended:
        raise idle
    without = Score(side, Counter(idle)) if isinstance(idle, list) else idle.diagnostics[-1].title
    return Advice(
        piece=piece.name,
        side=side,
        ranking=_ranking(ended, side),
        without=without,
        failed=failed,
        unranked=choices.unranked,
        sampled=choices.sampled,
        battles=battles,
        seed=trials.seed,
        engine=trials.engine.name,
    )
