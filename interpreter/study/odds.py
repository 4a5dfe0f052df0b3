"""Exact odds, by running a command once for every way that its rolls can come out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from statistics import median
from typing import Any

from ...grammar import limits
from ...grammar.command import command_source
from ...grammar.diagnostics import Code, PennonError, problem
from ..backends.python import new_machine
from ..battle.dice import CommandDice, Fallback, from_random, seeded
from ..battle.queries import formula
from ..commands.orders import Order, Orders, read_order
from ..lowering.mode import Mode
from ..program.declarations import Routine
from ..program.effects import Effects
from ..runtime.fields import readable, shown_fields
from ..runtime.machine import Refusal
from ..scenarios.scenario import Scenario
from ..values.chances import TooIntricate, known_weights
from ..values.dice import Called, Roll, Throw
from ..values.plain import plain
from ..values.stream import stream
from .position import Position

SAMPLES = 20_000
Distribution = dict[Any, Fraction]
Subject = tuple[str, str]  # A piece's name and a field's; or "" and what else was asked.
Ending = tuple[tuple[Subject, Hashable], ...]


@dataclass
class Odds:
    """`samples` is 0 if the figures are exact. `before` holds each subject's first value."""

    samples: int = 0
    chances: dict[Subject, Distribution] = field(default_factory=dict)
    before: dict[Subject, Any] = field(default_factory=dict)
    refused: Fraction = Fraction(0)


@lru_cache(maxsize=256)
def _branches(throw: Throw) -> tuple[list[tuple[Called, int]], int]:
    if (weights := known_weights(throw)) is None:
        raise TooIntricate
    return list(weights.items()), sum(weights.values())


class _Paths:
    """Dice that go through every path in turn: like an odometer, whose wheels are the rolls."""

    def __init__(self) -> None:
        self.choices: list[int] = []
        self.sizes: list[int] = []
        self.depth, self.ways, self.out_of = 0, 1, 1
        self.known = 1

    def roll(self, throw: Throw, label: str, subject: str) -> Roll:
        branches, total = _branches(throw)
        if self.depth == len(self.choices):
            self.choices.append(0)
            self.sizes.append(len(branches))
            self.known += len(branches) - 1
            if self.known > limits.ODDS_PATHS:
                raise TooIntricate
        value, ways = branches[self.choices[self.depth]]
        self.depth, self.ways, self.out_of = self.depth + 1, self.ways * ways, self.out_of * total
        return Roll(label, throw.dice, value)

    def advance(self) -> bool:
        while self.choices and self.choices[-1] == self.sizes[-1] - 1:
            del self.choices[-1], self.sizes[-1]
        if self.choices:
            self.choices[-1] += 1
        self.depth, self.ways, self.out_of = 0, 1, 1
        return bool(self.choices)


def _hashable(value: Any) -> Any:
    result = plain(value)
    return tuple(map(_hashable, value)) if isinstance(result, list) else result


class _Trial:
    """Runs the command once, reads off what was asked, and puts everything back.

    Many paths end in the same state, which is read only once. `endings` lists what was read.
    """

    def __init__(
        self, position: Position, scenario: Scenario, command: str, question: str | None
    ) -> None:
        self.position, self.scenario, self.source = position, scenario, command_source(command)
        self.machine = machine = new_machine(position.program, Mode.ODDS)
        self.refusal: Refusal | None = None
        with machine.explaining_faults():
            self.order = self._open(probe := seeded(0))
        self.reopens = bool(probe.rolls)
        self.question = None if question is None else self._formula(command_source(question).text)
        self.before = dict(self._observe()) if question is None else {}
        self.endings: dict[Ending, int] = {}
        self._by_state: dict[object, int] = {}
        self._state_decides = not self.reopens and not (
            self.question and Effects.ROLLS in machine.effects.of_routine(self.question)
        )

    def _open(self, dice: CommandDice) -> Order:
        machine = self.machine
        machine.dice = dice
        machine.open(self.position.snapshot)
        if not self.source.text:
            return Order("", lambda: None)
        verb = read_order(self.source, machine.program, "odds", Orders.BUILT_IN)
        return Orders(machine, self.scenario).read(verb)

    def _formula(self, text: str) -> Routine:
        """It may name a piece that only the command brings in."""
        machine = self.machine
        try:
            return formula(machine, text)
        except PennonError as error:
            machine.begin()
            machine.dice = CommandDice(from_random(stream(0)), list(self.order.calls))
            try:
                with machine.explaining_faults():
                    self.order.carry_out()
            except PennonError:
                raise error from None
        routine = formula(machine, text)
        machine.take_back(machine.journal)
        return routine

    def _observe(self) -> Iterator[tuple[Subject, Hashable]]:
        machine = self.machine
        if self.question:
            yield ("", "value"), _hashable(machine.evaluate(self.question))
            return
        for piece in machine.everyone():
            kind = piece.kind
            for name in dict.fromkeys([*shown_fields(kind), *(it.name for it in kind.stored)]):
                yield (piece.name, name), _hashable(readable(machine, piece, name))
        yield ("", "outcome"), _hashable(machine.outcome())

    def run(self, dice: Fallback) -> int:
        """The number of the ending that these dice lead to."""
        machine, refused = self.machine, False
        if self.reopens:
            self.order = self._open(CommandDice(dice))
        machine.begin()
        machine.dice = CommandDice(dice, list(self.order.calls))
        try:
            self.order.carry_out()
        except Refusal as refusal:
            self.refusal, refused = refusal, True
            machine.take_back(machine.journal)
            machine.journal.clear()
        self.work = machine.work_done
        state = refused, frozenset({write[:2]: write[3] for write in machine.journal}.items())
        if (number := self._by_state.get(state)) is None:
            machine.dice = CommandDice(dice)
            news = (it for it in self._observe() if self.before.get(it[0], ...) != it[1])
            number = self.endings.setdefault((*news, (("", "refused"), refused)), len(self.endings))
            if self._state_decides and len(self._by_state) < SAMPLES:
                self._by_state[state] = number
        machine.take_back(machine.journal)
        return number

    def chances(self, of_endings: dict[int, Fraction]) -> dict[Subject, Distribution]:
        chances: dict[Subject, Distribution] = defaultdict(dict)
        for ending, number in self.endings.items():
            for subject, value in ending if number in of_endings else ():
                chances[subject][value] = chances[subject].get(value, 0) + of_endings[number]
        return chances


def _surely_too_many(trial: _Trial) -> bool:
    """Knuth's estimate of a tree's size, from a few random walks down it."""
    random, sizes = stream("paths"), list[int]()

    def any_branch(throw: Throw, label: str, subject: str) -> Roll:
        branches, _ = _branches(throw)
        sizes[-1] *= len(branches)
        return Roll(label, throw.dice, branches[int(random() * len(branches))][0])

    for _ in range(41):
        sizes.append(1)
        trial.run(any_branch)
    return median(sizes) > 10 * limits.ODDS_PATHS


def _enumerated(trial: _Trial) -> dict[int, Fraction]:
    if _surely_too_many(trial):
        raise TooIntricate
    # Whole numbers are added up by denominator, since adding Fractions is slow.
    ways: Counter[tuple[int, int]] = Counter()
    paths, more = _Paths(), True
    while more:
        ending = trial.run(paths.roll)
        ways[ending, paths.out_of] += paths.ways
        more = paths.advance()
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for (ending, out_of), count in ways.items():
        chances[ending] += Fraction(count, out_of)
    return chances


def _sampled(trial: _Trial, seed: int) -> tuple[dict[int, Fraction], int]:
    """Takes fewer samples of a command that is a great deal of work."""
    counts: Counter[int] = Counter()
    dice, samples, work = from_random(stream(seed, "odds")), 0, 100 * limits.WORK
    while samples < SAMPLES and (work > 0 or samples < 100):
        counts[trial.run(dice)] += 1
        samples, work = samples + 1, work - trial.work
    return {ending: Fraction(count, samples) for ending, count in counts.items()}, samples


def _in_order(chances: Distribution) -> Distribution:
    numeric = all(isinstance(value, int | Fraction) for value in chances)
    return dict(sorted(chances.items(), key=(lambda it: it[0]) if numeric else (lambda it: -it[1])))


def odds(
    position: Position, scenario: Scenario, command: str, question: str | None, seed: int = 0
) -> Odds:
    """The chances of each answer to `question` after the command; or, of all that it can change."""
    if not command.strip() and question is None:
        raise problem(
            Code.USAGE, "say what to give the odds of", hint="a command, or a formula after --of"
        )
    trial = _Trial(position, scenario, command, question)
    with trial.machine.explaining_faults():
        try:
            endings, samples = _enumerated(trial), 0
        except TooIntricate:
            trial.machine.take_back(trial.machine.journal)
            endings, samples = _sampled(trial, seed)
    chances = trial.chances(endings)
    result = Odds(samples, refused=chances.pop(("", "refused")).get(True, Fraction(0)))
    if result.refused == 1 and trial.refusal:
        raise trial.refusal
    for subject in dict.fromkeys([*trial.before, *chances]):
        found, before = chances.get(subject, {}), trial.before.get(subject)
        if untouched := 1 - sum(found.values(), Fraction(0)):
            found[before] = found.get(before, 0) + untouched
        if question is not None or list(found) != [before]:
            result.chances[subject], result.before[subject] = _in_order(found), before
    return result
