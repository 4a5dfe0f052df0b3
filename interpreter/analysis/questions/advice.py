"""Ranks what a piece can do now by its side's chance of winning afterwards."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from ...battle.commands.plays import act_of
from ...battle.commands.registry import command_text
from ...battle.session import moves
from ...battle.session.dice import CommandDice, seeded
from ...battle.session.moves import Move
from ...battle.session.transaction import Transaction
from ...compiler.program.declarations import Routine
from ...compiler.program.effects import Effects, with_attached
from ...compiler.program.types import WHOLE
from ...engine.backends.exact_odds.merging import changes_in
from ...engine.backends.exact_odds.paths import EveryPath, Forks
from ...engine.runtime.machine import Machine, Refusal
from ...engine.runtime.piece import Piece
from ...engine.runtime.snapshot import Ref, detached
from ...values.chances import TooIntricate
from ..estimates import Score, may_match
from ..position import FirstAction, Position
from ..simulation.refight import FailedBattle, check_opening
from ..simulation.trials import Trials
from pennon.grammar.diagnostics import Code, PennonError, listing, problem

_BATTLES_IN_ALL = 40_000
_MOST_BATTLES_EACH = 10_000
_FEWEST_BATTLES_EACH = 20
_FEWEST_CHOICES = 20
_MOST_TRIES = 10_000  # For each action.
_MOST_PATHS = 1000
_FORK_STEPS = 100_000


@dataclass(frozen=True)
class MovesToTry:
    """By action: why each is `unranked`, and how many legal moves each `sampled` one has."""

    tried: dict[str, FirstAction] = field(default_factory=dict)  # By its command.
    unranked: dict[str, str] = field(default_factory=dict)
    sampled: dict[str, int] = field(default_factory=dict)


def _does_something(transaction: Transaction, dice: CommandDice) -> bool:
    """A mistake in the rules counts, so that the battles that follow will report it."""
    try:
        transaction.run(dice)
    except PennonError as error:
        return not isinstance(error, Refusal)
    changed = bool(changes_in(transaction.machine.journal))
    transaction.take_back()
    return changed


def _may_change_anything(machine: Machine, move: Move) -> bool:
    """However its dice fall. If there are too many ways to try, it may."""
    effects = map(machine.effects.of_routine, with_attached(move.action))
    if not any(it & Effects.CHANGES for it in effects):
        return False
    transaction, paths = Transaction(machine, act_of(*move)), EveryPath(Forks(_FORK_STEPS))
    if _does_something(transaction, seeded(0)):
        return True
    try:
        for _ in range(_MOST_PATHS):
            if _does_something(transaction, CommandDice(paths.roll)):
                return True
            if not paths.advance():
                return False
    except TooIntricate:
        pass
    return True


def _spread(items: list[Move], most: int) -> list[Move]:
    """So many of them, evenly spaced from the first to the last."""
    if len(items) <= most:
        return items
    return [items[n * (len(items) - 1) // (most - 1)] for n in range(most)]


def _legal_moves(machine: Machine, action: Routine, piece: Piece) -> list[Move] | str:
    """Or else why they cannot be listed."""
    unlisted = [it for it in action.parameters if moves.is_open(machine, it)]
    if any(it.type != WHOLE for it in unlisted):
        return f"the rules list no choices for {listing(it.name for it in unlisted)}"
    try:
        every = [*islice(moves.moves_of(machine, action, piece), _MOST_TRIES + 1)]
    except moves.Unbounded as error:
        return f"the rules list no choices for `{error.parameter.name}`"
    if len(every) > _MOST_TRIES:
        return f"it can be given in over {_MOST_TRIES:,} ways"
    return [it for it in dict.fromkeys(every) if moves.allowed(machine, *it)]


def choices_for(machine: Machine, piece: Piece, most: int) -> MovesToTry:
    """Its legal moves that may change something: about `most` of them, shared among its actions."""
    found, legal = MovesToTry(), dict[Routine, list[Move]]()
    for action in moves.actions_of(machine, piece):
        if isinstance(its := _legal_moves(machine, action, piece), str):
            found.unranked[action.name] = its
        else:
            legal[action] = its
    for done, action in enumerate(sorted(legal, key=lambda it: len(legal[it]))):
        some = _spread(legal[action], max(2, most // (len(legal) - done)))
        if len(some) < len(legal[action]):
            found.sampled[action.name] = len(legal[action])
        legal[action], most = some, most - len(some)
    for move in (it for some in legal.values() for it in some):
        if _may_change_anything(machine, move):
            command = command_text(act_of(*move, machine), machine.program)
            found.tried[command] = FirstAction(move.action.name, detached(move.arguments))
    return found


class Ranked(NamedTuple):
    """`tied` marks the best and those that could not be shown to be worse, if there are any."""

    command: str
    score: Score
    tied: bool


@dataclass(frozen=True)
class Advice:
    """`ranking` has the best first. `without` is how it goes if the tactic takes over at once.

    `failed` has the commands that are left out because a rule failed. There, and in `without`, a
    text says what went wrong.
    """

    position: Position
    piece: str
    side: str
    ranking: list[Ranked]
    without: Score | str
    failed: dict[str, str]
    choices: MovesToTry
    battles: int
    trials: Trials


def _ranking(ended: dict[str, list[str]], side: str) -> list[Ranked]:
    scores = {command: Score(side, Counter(outcomes)) for command, outcomes in ended.items()}
    commands = sorted(scores, key=lambda command: scores[command].merit, reverse=True)
    rivals = {it for it in commands if may_match(side, ended[it], ended[commands[0]])}
    return [Ranked(it, scores[it], it in rivals and len(rivals) > 1) for it in commands]


def advise(position: Position, actor: Ref, trials: Trials) -> Advice:
    """Every choice is followed by the same battles."""
    check_opening(position)
    scratch = position.open(seeded(trials.seed, "advise"))
    if scratch.outcome():
        raise problem(Code.USAGE, "the battle is already decided", hint="`undo` goes back")
    piece = scratch.find(actor)
    side, budget = scratch.stored(piece, "side").name, trials.affordable(position, _BATTLES_IN_ALL)
    choices = choices_for(scratch, piece, max(_FEWEST_CHOICES, budget // _FEWEST_BATTLES_EACH))
    positions = [position, *(replace(position, first=it) for it in choices.tried.values())]
    battles = max(_FEWEST_BATTLES_EACH, min(budget // len(positions), _MOST_BATTLES_EACH))
    idle, *results = trials.outcomes(positions, range(1, battles + 1))
    ended: dict[str, list[str]] = {}
    failed: dict[str, str] = {}
    for command, result in zip(choices.tried, results, strict=True):
        if isinstance(result, FailedBattle):
            failed[command] = result.diagnostics[-1].title
        else:
            ended[command] = result
    if isinstance(idle, FailedBattle) and not ended:
        raise idle
    without = Score(side, Counter(idle)) if isinstance(idle, list) else idle.diagnostics[-1].title
    ranking = _ranking(ended, side)
    return Advice(position, piece.name, side, ranking, without, failed, choices, battles, trials)
