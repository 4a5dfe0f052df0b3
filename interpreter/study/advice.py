"""Ranks what a piece can do now by its side's chance of winning afterwards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from .choices import Choice
from .engine import EngineName
from .estimates import Estimate, paired_change, share
from .position import Position
from .refight import FailedBattle
from .trials import Trials

_BATTLES_IN_ALL = 40_000
_MOST_BATTLES_EACH = 10_000
_FEWEST_BATTLES_EACH = 20
_FEWEST_CHOICES = 20


class Ranked(NamedTuple):
    """`tied` marks the best and those that could not be shown to be worse, if there are any."""

    command: str
    wins: Estimate
    tied: bool


@dataclass(frozen=True)
class Advice:
    """`ranking` has the best first. `without` is the chance if the tactic takes over at once.

    `failed` has the commands that are left out because a rule failed, with what went wrong.
    `guessed` has, by action, the parameters of which only one value out of many was tried.
    """

    piece: str
    side: str
    ranking: list[Ranked]
    without: Estimate
    failed: dict[str, str]
    guessed: dict[str, Sequence[str]]
    more_choices: bool
    battles: int
    seed: int
    engine: EngineName


def _ranking(victories: dict[str, set[int]], battles: int) -> list[Ranked]:
    commands = sorted(victories, key=lambda command: -len(victories[command]))

    def may_be_best(command: str) -> bool:
        best, own = victories[commands[0]], victories[command]
        return paired_change(len(best - own), len(own - best), battles).low <= 0

    rivals = set(filter(may_be_best, commands))
    return [
        Ranked(it, share(len(victories[it]), battles), it in rivals and len(rivals) > 1)
        for it in commands
    ]


def advise(
    position: Position, piece: str, side: str, choices: Sequence[Choice], trials: Trials
) -> Advice:
    """Every choice is followed by the same battles, on the same dice."""
    budget = trials.affordable(position, _BATTLES_IN_ALL)
    tried = choices[: max(_FEWEST_CHOICES, budget // _FEWEST_BATTLES_EACH)]
    battles = max(_FEWEST_BATTLES_EACH, min(budget // (len(tried) + 1), _MOST_BATTLES_EACH))
    positions = [position, *(replace(position, first=it.first) for it in tried)]
    without, *results = trials.outcomes(positions, battles)
    if isinstance(without, FailedBattle):
        raise without
    victories: dict[str, set[int]] = {}
    failed: dict[str, str] = {}
    for choice, result in zip(tried, results, strict=True):
        if isinstance(result, FailedBattle):
            failed[choice.command] = result.diagnostics[-1].title
        else:
            victories[choice.command] = {n for n, outcome in enumerate(result) if outcome == side}
    return Advice(
        piece=piece,
        side=side,
        ranking=_ranking(victories, battles),
        without=share(without.count(side), battles),
        failed=failed,
        guessed={it.first.name: it.guessed for it in tried if it.guessed},
        more_choices=len(tried) < len(choices),
        battles=battles,
        seed=trials.seed,
        engine=trials.engine.name,
    )
