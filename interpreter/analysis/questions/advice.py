"""Ranks the moves that can be made now by their side's chance of winning afterwards."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from ...battle.commands import types
from ...battle.commands.registry import command_text
from ...battle.session.auto import play_of
from ...battle.session.dice import CommandDice, from_seeds, seeded
from ...battle.session.transaction import Transaction
from ...engine.backends.wasm.codec import DoesNotFit
from ...engine.backends.wasm.runtime.search_tree import WIN
from ...engine.runtime import turns
from ...engine.runtime.machine import Machine
from ...engine.runtime.snapshot import detached
from ..estimates import Score, may_match
from ..idle_moves import Footsteps
from ..position import FirstAction, Position
from ..search import player
from ..search.knowledge import as_known_to
from ..search.ranking import USUAL_EFFORT, Option, Search
from ..search.samples import Sample
from ..simulation.refight import FailedBattle, check_opening
from ..simulation.trials import Trials
from .candidates import Candidates, candidates_for
from pennon.grammar.diagnostics import Code, PennonError, problem

_BATTLES_IN_ALL = 40_000
_MOST_BATTLES_EACH = 10_000
_FEWEST_BATTLES_EACH = 20
_FEWEST_CHOICES = 20
_MOST_SEARCHED = 400
_TELLS_APART = 2.0  # Standard errors.
_CONTINUATIONS = 5  # For the likely reply.
_MOST_OWN_MOVES = 200


class Ranked(NamedTuple):
    """`tied` marks the best and those that could not be shown to be worse, if there are any.

    A search judges a `chance` of winning that is not just the share of its play-outs.
    """

    command: str
    score: Score
    tied: bool
    chance: float | None = None
    is_usual: bool = False

    @property
    def undecided(self) -> dict[str, float]:
        """What a search adds to the wins, it takes from each other ending alike."""
        others = 1 - self.score.wins.value
        scale = (1 - self.chance) / others if others and self.chance is not None else 1
        return {title: it * scale for title, it in self.score.undecided.items()}


@dataclass(frozen=True)
class Advice:
    """`ranking` has the best first. `without` is how it goes if the computer takes over at once.

    `failed` has the commands that are left out because a rule failed. There, and in `without`, a
    text says what went wrong. If there was no `search`, each command had so many `battles`.
    """

    position: Position
    choices: Candidates
    ranking: list[Ranked]
    without: Ranked | str
    failed: dict[str, str]
    battles: int
    trials: Trials
    search: Search | None = None
    reply: str | None = None


def advise(position: Position, request: types.Advise, trials: Trials) -> Advice:
    """It searches if it can: that takes a sequence, and the native engine."""
    check_opening(position)
    machine = position.open(seeded(0, "advise"))
    if machine.outcome():
        raise problem(Code.USAGE, "the battle is already decided", hint="`undo` goes back")
    with machine.explaining_faults():
        if machine.program.sequence:
            with suppress(DoesNotFit):
                choices = candidates_for(machine, request, _MOST_SEARCHED)
                return _searched(position, machine, choices, trials)
        budget = trials.affordable(position, _BATTLES_IN_ALL)
        most = max(_FEWEST_CHOICES, budget // _FEWEST_BATTLES_EACH)
        return _simulated(position, candidates_for(machine, request, most), budget, trials)


# With no search, every choice is followed by the same battles


def _ranking(ended: dict[str, list[str]], side: str) -> list[Ranked]:
    scores = {command: Score(side, Counter(outcomes)) for command, outcomes in ended.items()}
    commands = sorted(scores, key=lambda command: scores[command].merit, reverse=True)
    others = len(commands) - 1
    rivals = {it for it in commands if may_match(side, ended[it], ended[commands[0]], others)}
    return [Ranked(it, scores[it], it in rivals and len(rivals) > 1) for it in commands]


def _simulated(position: Position, choices: Candidates, budget: int, trials: Trials) -> Advice:
    every = choices.moves | {command: it.move for command, it in choices.others.items()}
    tried = {command: it for command, it in every.items() if it}
    for command in (it for it in every if it not in tried):
        choices.unranked[command] = "only a plain action can be where there is no search"
    firsts = (FirstAction(it.action.name, detached(it.arguments)) for it in tried.values())
    positions = [position, *(replace(position, first=it) for it in firsts)]
    battles = max(_FEWEST_BATTLES_EACH, min(budget // len(positions), _MOST_BATTLES_EACH))
    idle, *results = trials.outcomes(positions, range(1, battles + 1))
    ended: dict[str, list[str]] = {}
    failed: dict[str, str] = {}
    for command, result in zip(tried, results, strict=True):
        if isinstance(result, FailedBattle):
            failed[command] = result.diagnostics[-1].title
        else:
            ended[command] = result
    if isinstance(idle, FailedBattle) and not ended:
        raise idle
    side = choices.side
    without = (
        _ranking({"": idle}, side)[0] if isinstance(idle, list) else idle.diagnostics[-1].title
    )
    return Advice(position, choices, _ranking(ended, side), without, failed, battles, trials)


# A search. Its seeds are its own, so the battle's can tell it nothing


def _is_close(best: Sample, other: Sample) -> bool:
    return best.mean - other.mean < WIN / 100 or not best.is_better(other, _TELLS_APART)


def _judged(command: str, option: Option, side: str, tied: bool = False) -> Ranked:
    score, chance = Score(side, option.sample.outcomes), option.sample.chance_of(side)
    return Ranked(command, score, tied, chance, option.is_usual)


def _searched(position: Position, machine: Machine, choices: Candidates, trials: Trials) -> Advice:
    program, side = machine.program, choices.side
    known = as_known_to(side, machine)
    usual = player.usual_moves(machine, 0) if choices.are_all else ()
    options = {
        player.option_for(it, known, it in usual): command for command, it in choices.moves.items()
    }
    for command, transaction in choices.others.items():
        options[player.option_after(machine, side, transaction, _supplies_for(transaction))] = (
            command
        )
    search = Search(trials.engine.play_out, on_progress=trials.on_progress)
    glance = Search(trials.engine.play_out, effort=USUAL_EFFORT // 50)
    (idle,) = glance.rank(program, side, [Option([known])], 0)
    ranked = search.rank(program, side, [*options], 0) if options else []
    played = [it for it in ranked if it.sample.count]
    if not (played or idle.sample.count):
        raise DoesNotFit  # Python can fight them, or say what is wrong.
    rivals = [*takewhile(lambda it: _is_close(played[0].sample, it.sample), played)]
    ranking = [_judged(options[it], it, side, it in rivals and len(rivals) > 1) for it in played]
    failed = {options[it]: "each of its play-outs failed" for it in ranked if it not in played}
    for command in (options[it] for it in options if it not in ranked):
        choices.unranked[command] = "there are too many moves to try them all"
    without = _judged("", idle, side) if idle.sample.count else "each play-out failed"
    reply = None
    if played and not search.interrupted and (best := options[played[0]]) in choices.moves:
        with suppress(PennonError):
            reply = _likely_reply(position, machine, play_of(choices.moves[best]), side, glance)
    return Advice(position, choices, ranking, without, failed, search.played, trials, search, reply)


def _supplies_for(transaction: Transaction) -> player.Supplies:
    return lambda n: (CommandDice(from_seeds(0, n), transaction.play.calls), None)


def _likely_reply(
    position: Position, now: Machine, play: types.Play, side: str, glance: Search
) -> str | None:
    """The next move of another side's, if it is the same in most of a few continuations."""
    replies = Counter[str]()
    for n in range(_CONTINUATIONS):
        dealt = as_known_to(side, now, deal=n)
        machine, dice = replace(position, snapshot=dealt).open(), CommandDice(from_seeds(0, n))
        Transaction(machine, play).run(dice)
        for made in range(_MOST_OWN_MOVES):
            if machine.outcome():
                break
            if turns.side_to_act(machine) not in (side, None):
                move = player.best_move(machine, replace(glance, footsteps=Footsteps()), n, made)
                replies[command_text(play_of(move, machine), machine.program)] += 1
                break
            Transaction(machine, play_of(turns.chosen_move(machine, made))).run(dice)
    return next((it for it, n in replies.items() if 2 * n > _CONTINUATIONS), None)
