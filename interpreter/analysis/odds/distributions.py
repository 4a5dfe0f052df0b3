"""The odds of a command: exact, by following each way that its rolls can come out.

Where that is too much work they are sampled. Work is counted and never timed, so the answer is the
same on every machine.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import lcm, sqrt
from statistics import fmean, median_low, stdev
from typing import NamedTuple

from ...battle.session.dice import from_random
from ...compiler.program.declarations import Routine
from ...compiler.program.effects import CONDITIONS
from ...engine.backends.exact_odds.merging import Merger
from ...engine.backends.exact_odds.paths import EveryPath, Forks, RandomPath
from ...engine.runtime.fields import shown_fields
from ...values.chances import TooIntricate
from ...values.stream import stream
from ..estimates import widest_margin
from ..position import Position
from ..subjects import FORMULA, Missing, Subject, SubjectValue, in_order, titles_of
from .command_runner import CommandRunner, MeansNewcomer, names_in
from .command_sequence import CommandSequence
from .idle_rolls import idle_rolls
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, PennonError, listing, problem

_EXACT_WORK = 50 * limits.WORK
_MERGING_WORK = 50 * limits.WORK
_SAMPLING_WORK = 30 * limits.WORK
_SCOUTING_WORK = 5 * limits.WORK  # For each look at a few paths beforehand.
_FORK_STEPS = 30_000_000
_MOST_SAMPLES = 20_000
_FEWEST_SAMPLES = 10
_RANDOM_PATHS = 200
_TRIES_FOR_NAMES = 1_000

Distribution = dict[SubjectValue, Fraction]
Weights = dict[int, Fraction]  # The chance of each of a runner's endings.


@dataclass(frozen=True)
class FieldDistribution:
    """How one field, the outcome or a formula may end up.

    `now` holds its value beforehand, or nothing if it is a formula or the opening's dice decide
    that. `shown` is false for a field that the rules keep out of their tables.
    """

    title: str
    chances: Distribution
    now: tuple[SubjectValue] | tuple[()] = ()
    shown: bool = True


@dataclass(frozen=True)
class Odds:
    """Given a `formula`, there is just its prospect. `samples` is 0 if the figures are exact."""

    formula: str | None
    prospects: list[FieldDistribution]
    refused: Fraction
    samples: int
    unused: list[str]  # Bare values and answers that were given, and that no path wanted.
    notes: list[str]

    @property
    def margin(self) -> float:
        """How far out each chance may be, at 95%."""
        return widest_margin(self.samples) if self.samples else 0.0


def _question(runner: CommandRunner, text: str) -> Routine:
    """The formula. It may name a piece that arrives only when the dice fall some way."""
    try:
        return runner.read_formula(text)
    except PennonError:
        dice, limit = from_random(stream(0)), runner.work + _SCOUTING_WORK
        for _ in range(_TRIES_FOR_NAMES):
            question = runner.read_formula_after(text, dice)
            if question and names_in(question) - runner.names_at_outset:
                return question
            if runner.work > limit:
                break
        raise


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


def _enumerated(runner: CommandRunner, merging: bool) -> Weights:
    forks = Forks(_FORK_STEPS)
    if not merging and _surely_too_much(runner, forks):
        raise TooIntricate
    # Whole numbers are added up by denominator, since adding Fractions is slow.
    ways: Counter[tuple[int, int]] = Counter()
    paths, limit = EveryPath(forks), runner.work + _EXACT_WORK
    while True:
        ending = runner.run_merging(paths) if merging else runner.run(paths.roll)
        ways[ending, paths.out_of] += paths.ways
        if merging and paths.estimate > 10 * limits.ODDS_PATHS:
            raise TooIntricate
        if not paths.advance():
            break
        if runner.work > limit:
            raise TooIntricate
    weights: Weights = defaultdict(Fraction)
    for (ending, out_of), count in ways.items():
        weights[ending] += Fraction(count, out_of)
    return weights


def _exact(runner: CommandRunner) -> Weights:
    """Merging loses track of the dice, so a fault is looked for again a path at a time."""
    fault: PennonError | None = None
    try:
        return _enumerated(runner, merging=True)
    except TooIntricate:
        pass
    except PennonError as error:
        fault = error
    try:
        return _enumerated(runner, merging=False)
    except TooIntricate as error:
        raise fault or error from None


def _sampled(runner: CommandRunner, seed: int) -> tuple[Weights, int]:
    """Takes fewer samples of a command that is a great deal of work."""
    counts: Counter[int] = Counter()
    dice, limit = from_random(stream(seed, "odds")), runner.work + _SAMPLING_WORK
    samples = 0
    while samples < _FEWEST_SAMPLES or (samples < _MOST_SAMPLES and runner.work < limit):
        counts[runner.run(dice)] += 1
        samples += 1
    return {ending: Fraction(count, samples) for ending, count in counts.items()}, samples


def _distributions(
    runner: CommandRunner, weights: Weights, idle: dict[Subject, Distribution]
) -> dict[Subject, Distribution]:
    """Of each subject that may change. An `idle` one has its own chances, unless its piece goes."""
    found: dict[Subject, Distribution] = {subject: {} for subject in runner.unsettled}
    total = lcm(*{it.denominator for it in weights.values()})  # Whole numbers add up faster.
    ways: dict[tuple[Subject, SubjectValue], int] = defaultdict(int)
    for ending, number in runner.endings.items():
        if (weight := weights.get(number)) is not None:
            count = weight.numerator * (total // weight.denominator)
            for change in ending.changes:
                ways[change] += count
    for (subject, reading), count in ways.items():
        found.setdefault(subject, {})[reading] = Fraction(count, total)
    for subject, chances in found.items():
        if unchanged := 1 - sum(chances.values(), Fraction(0)):
            before: SubjectValue = runner.before.get(subject, Missing.ABSENT)
            certain = {before: Fraction(1)}
            at_outset = idle.get(subject, certain)
            chances |= {reading: chance * unchanged for reading, chance in at_outset.items()}
    return {it: in_order(found[it]) for it in (*runner.before, *found) if it in found}


def _ever_holds_any(*readings: SubjectValue) -> bool:
    return any(isinstance(it, tuple) and it for it in readings)


def _prospects(
    runner: CommandRunner, distributions: dict[Subject, Distribution]
) -> list[FieldDistribution]:
    shown = {name for kind in runner.position.program.all_kinds for name in shown_fields(kind)}
    shown |= {it.name for it in runner.places_before}
    titles = titles_of([*runner.before, *(it for it in distributions if it not in runner.before)])
    return [
        FieldDistribution(
            titles[subject],
            chances,
            () if subject in runner.unsettled else (runner.before.get(subject, Missing.ABSENT),),
            subject.name in shown | {CONDITIONS} or not subject.owner,
        )
        for subject, chances in distributions.items()
        if subject.name != CONDITIONS or _ever_holds_any(runner.before.get(subject), *chances)
    ]


class _Weighed(NamedTuple):
    """`idle` has the chances of each field that the runner's opening gave just one value."""

    runner: CommandRunner
    weights: Weights
    samples: int
    idle: dict[Subject, Distribution]


def odds_after(
    position: Position, commands: CommandSequence, question: str | None, seed: int
) -> Odds:
    """The chances of each answer to `question` after commands; or, of all that they can change."""
    routine: Routine | None = None
    tried: set[frozenset[str]] = set()
    while True:
        runner = CommandRunner(position, commands, Merger(position.program, _MERGING_WORK))
        if question is not None:
            routine = routine or _question(runner, question)
            # Read this way for the first time, it may turn out to name a newcomer instead.
            names = frozenset(names_in(routine))
            runner.ask(routine, "" if names in tried else question)
            tried.add(names)
        try:
            return _odds(_without_idle_rolls(runner) or _weighed(runner, seed), question)
        except MeansNewcomer as newcomer:
            routine = newcomer.question


def _without_idle_rolls(whole: CommandRunner) -> _Weighed | None:
    """None unless that makes them exact. Any fault is left to be found with the whole opening."""
    with suppress(TooIntricate, PennonError):
        position, question = whole.position, whole.question
        if idle := idle_rolls(position, whole.commands, question, Forks(_FORK_STEPS)):
            merger = Merger(position.program, _MERGING_WORK)
            runner = CommandRunner(idle.position, whole.commands, merger)
            if question:
                runner.ask(question, whole.text)
            varying = {} if question else {it: of for it, of in idle.chances.items() if len(of) > 1}
            runner.unsettled.update(dict.fromkeys(varying))
            return _Weighed(runner, _exact(runner), 0, varying)
    return None


def _weighed(runner: CommandRunner, seed: int) -> _Weighed:
    try:
        return _Weighed(runner, _exact(runner), 0, {})
    except TooIntricate:
        return _Weighed(runner, *_sampled(runner, seed), {})


def _odds(weighed: _Weighed, question: str | None) -> Odds:
    runner, weights, samples, idle = weighed
    refusals = {number for ending, number in runner.endings.items() if ending.refused}
    refused = sum((weights[number] for number in weights if number in refusals), Fraction(0))
    if refused == 1 and not samples and runner.refusal:
        raise runner.refusal
    runner.before = runner.before | runner.places_before
    distributions = _distributions(runner, weights, idle)
    untaken = [it for of_play in runner.untaken.values() for it in sorted(of_play.elements())]
    if mistakes := [f"{it.clause} {it.text}" for it in untaken if it.clause]:
        title = f"however the dice fall, nothing takes {listing(mistakes, 'or')}"
        raise problem(Code.NO_EFFECT, title, hint="leave it out")
    if question is None:
        prospects = _prospects(runner, distributions)
    else:
        prospects = [FieldDistribution(question, distributions[FORMULA])]
    unused = [it.text for it in untaken]
    return Odds(question, prospects, refused, samples, unused, [*runner.notes])
