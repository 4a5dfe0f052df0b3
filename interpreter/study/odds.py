"""The odds of a command: exact, by running it once for each way that its rolls can come out.

Where that is too much work they are sampled. Work is counted and never timed, so the answer is the
same on every machine.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from statistics import fmean, median_low, stdev

from ...grammar import limits
from ...grammar.diagnostics import PennonError
from ...grammar.text import fold
from ..battle.dice import from_random
from ..program.declarations import Routine
from ..program.tree import NamedPiece
from ..program.walking import walk
from ..runtime.fields import shown_fields
from ..values.chances import TooIntricate
from ..values.stream import stream
from .command_runner import CommandRunner, ReadPlay
from .estimates import widest_margin
from .paths import EveryPath, Forks, RandomPath
from .position import Position
from .subjects import FORMULA, Missing, Reading, Subject, titles_of

_EXACT_WORK = 50 * limits.WORK
_SAMPLING_WORK = 30 * limits.WORK
_SCOUTING_WORK = 5 * limits.WORK  # For each look at a few paths beforehand.
_FORK_STEPS = 30_000_000
_MOST_SAMPLES = 20_000
_FEWEST_SAMPLES = 10
_RANDOM_PATHS = 200
_TRIES_FOR_NAMES = 1_000

Distribution = dict[Reading, Fraction]
Weights = dict[int, Fraction]  # The chance of each of a runner's endings.


@dataclass(frozen=True)
class Prospect:
    """How one field, the outcome or a formula may end up.

    `now` holds its value beforehand, or nothing if it is a formula or the opening's dice decide
    that. `shown` is false for a field that the rules keep out of their tables.
    """

    title: str
    chances: Distribution
    now: tuple[Reading] | tuple[()] = ()
    shown: bool = True


@dataclass(frozen=True)
class Odds:
    """Given a `formula`, there is just its prospect. `samples` is 0 if the figures are exact."""

    formula: str | None
    prospects: list[Prospect]
    refused: Fraction
    samples: int

    @property
    def margin(self) -> float:
        """How far out each chance may be, at 95%."""
        return widest_margin(self.samples) if self.samples else 0.0


def _names_in(question: Routine) -> set[str]:
    return {node.name for node in walk(*question.body) if isinstance(node, NamedPiece)}


def _about_a_newcomer(runner: CommandRunner, text: str) -> Routine | None:
    """The formula, if it names a piece that arrives when the dice fall some way."""
    dice, limit = from_random(stream(0)), runner.work + _SCOUTING_WORK
    for _ in range(_TRIES_FOR_NAMES):
        question = runner.read_formula_after(text, dice)
        if question and _names_in(question) - runner.names_at_outset:
            return question
        if runner.work > limit:
            break
    return None


def _question(runner: CommandRunner, text: str) -> Routine:
    """What looks like the start of one piece's name may be the whole name of a newcomer."""
    try:
        question = runner.read_formula(text)
    except PennonError:
        if later := _about_a_newcomer(runner, text):
            return later
        raise
    if all(fold(name) in fold(text) for name in _names_in(question)):
        return question
    return _about_a_newcomer(runner, text) or question


def _surely_above(estimates: list[int], limit: int) -> bool:
    """Each estimate is right on average, but a few of them may be wildly high."""
    if median_low(estimates) > 4 * limit:
        return True
    capped = [min(it, 100 * limit) for it in estimates]
    return (
        len(capped) == _RANDOM_PATHS
        and fmean(capped) - 3 * stdev(capped) / sqrt(len(capped)) > limit
    )


def _surely_too_much(runner: CommandRunner, forks: Forks) -> bool:
    """Some random paths tell when it is not worth beginning."""
    random, limit = stream("paths"), runner.work + _SCOUTING_WORK
    paths, work = list[int](), list[int]()
    while len(paths) < _RANDOM_PATHS and runner.work < limit:
        path, began = RandomPath(forks, random), runner.work
        runner.run(path.roll)
        if path.paths == 1:
            return False
        paths.append(path.paths)
        work.append(path.paths * (runner.work - began))
    # Reading an ending costs most the first time, so early runs overstate the work.
    return _surely_above(paths, limits.ODDS_PATHS) or _surely_above(work, 4 * _EXACT_WORK)


def _enumerated(runner: CommandRunner) -> Weights:
    forks = Forks(_FORK_STEPS)
    if _surely_too_much(runner, forks):
        raise TooIntricate
    # Whole numbers are added up by denominator, since adding Fractions is slow.
    ways: Counter[tuple[int, int]] = Counter()
    paths, limit = EveryPath(forks), runner.work + _EXACT_WORK
    while True:
        ending = runner.run(paths.roll)
        ways[ending, paths.out_of] += paths.ways
        if not paths.advance():
            break
        if runner.work > limit:
            raise TooIntricate
    weights: Weights = defaultdict(Fraction)
    for (ending, out_of), count in ways.items():
        weights[ending] += Fraction(count, out_of)
    return weights


def _sampled(runner: CommandRunner, seed: int) -> tuple[Weights, int]:
    """Takes fewer samples of a command that is a great deal of work."""
    counts: Counter[int] = Counter()
    dice, limit = from_random(stream(seed, "odds")), runner.work + _SAMPLING_WORK
    samples = 0
    while samples < _FEWEST_SAMPLES or (samples < _MOST_SAMPLES and runner.work < limit):
        counts[runner.run(dice)] += 1
        samples += 1
    return {ending: Fraction(count, samples) for ending, count in counts.items()}, samples


def _in_order(chances: Distribution) -> Distribution:
    """Numbers go from the lowest up, anything else from the likeliest down, and no value last."""
    values = [it for it in chances if not isinstance(it, Missing)]
    numbers = [it for it in values if isinstance(it, int | Fraction)]
    if len(numbers) == len(values):
        values = [*sorted(numbers)]
    else:
        values.sort(key=lambda it: -chances[it])
    return {it: chances[it] for it in (*values, *Missing) if it in chances}


def _distributions(runner: CommandRunner, weights: Weights) -> dict[Subject, Distribution]:
    """Of each subject that may change."""
    found: dict[Subject, Distribution] = {subject: {} for subject in runner.unsettled}
    for ending, number in runner.endings.items():
        for subject, reading in ending.changes if number in weights else ():
            chances = found.setdefault(subject, {})
            chances[reading] = chances.get(reading, 0) + weights[number]
    for subject, chances in found.items():
        if unchanged := 1 - sum(chances.values(), Fraction(0)):
            chances[runner.before.get(subject, Missing.ABSENT)] = unchanged
    return {it: _in_order(found[it]) for it in (*runner.before, *found) if it in found}


def _prospects(
    runner: CommandRunner, distributions: dict[Subject, Distribution], shown: set[str]
) -> list[Prospect]:
    titles = titles_of([*runner.before, *(it for it in distributions if it not in runner.before)])
    return [
        Prospect(
            titles[subject],
            chances,
            () if subject in runner.unsettled else (runner.before.get(subject, Missing.ABSENT),),
            subject.name in shown or not subject.owner,
        )
        for subject, chances in distributions.items()
    ]


def odds_after(position: Position, read: ReadPlay, question: str | None, seed: int) -> Odds:
    """The chances of each answer to `question` after a command; or, of all that it can change."""
    runner = CommandRunner(position, read)
    if question is not None:
        runner.ask(_question(runner, question))
    try:
        weights, samples = _enumerated(runner), 0
    except TooIntricate:
        weights, samples = _sampled(runner, seed)
    refusals = {number for ending, number in runner.endings.items() if ending.refused}
    refused = sum((weights[number] for number in weights if number in refusals), Fraction(0))
    if refused == 1 and not samples and runner.refusal:
        raise runner.refusal
    distributions = _distributions(runner, weights)
    if question is not None:
        return Odds(question, [Prospect(question, distributions[FORMULA])], refused, samples)
    shown = {name for kind in position.program.all_kinds for name in shown_fields(kind)}
    return Odds(None, _prospects(runner, distributions, shown), refused, samples)
