"""Exact odds, by running a command once for every way that its rolls can come out."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...grammar import limits
from ...grammar.command import command_source
from ...grammar.diagnostics import problem
from ..engine.machine import Machine, Refusal
from ..engine.plan import Mode
from ..loading.scenario import Scenario
from ..play.changes import readable, shown_fields
from ..play.looking import formula
from ..play.orders import Order, Orders, read_verb
from ..play.sources import CommandDice, Fallback, from_random, stream
from ..values.chances import TooIntricate, known_weights
from ..values.dice import Called, Roll, Throw
from ..values.plain import Piece, plain
from .position import Position

SAMPLES = 20_000
Distribution = dict[Any, Fraction]
Subject = tuple[str, str]  # A piece's name and a field's; or "" and what else was asked.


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
    """Runs the command once, reads off what was asked, and puts everything back."""

    def __init__(
        self, position: Position, scenario: Scenario, command: str, question: str | None
    ) -> None:
        self.position, self.scenario, self.source = position, scenario, command_source(command)
        self.machine = machine = Machine(position.program, Mode.ODDS)
        self.refusal: Refusal | None = None
        with machine.explaining_faults():
            self.order = self._open(probe := CommandDice(from_random(stream(0))))
        self.reopens = bool(probe.rolls)
        self.question = (
            formula(machine, command_source(question).text) if question is not None else None
        )
        self.watched = {
            kind: [*dict.fromkeys([*shown_fields(kind), *(f.name for f in kind.stored)])]
            for kind in machine.plan.lists
        }
        shown = (
            kind.fields[name].routine
            for kind in self.watched
            for name in kind.shown
            if kind.fields[name].derived
        )
        self.far_reaching = self.reopens or any(
            not who for it in shown if it for _, who in machine.plan.effects.reads(it)
        )
        self.before = dict(self._observe(everyone=True)) if question is None else {}

    def _open(self, dice: CommandDice) -> Order:
        machine = self.machine
        machine.dice = dice
        machine.open(self.position.snapshot)
        if not self.source.text:
            return Order("", lambda: None)
        return Orders(machine, self.scenario).read(
            read_verb(self.source, machine.program, Orders.BUILT_IN)
        )

    def _observe(self, everyone: bool) -> Iterator[tuple[Subject, Hashable]]:
        machine = self.machine
        if self.question:
            yield ("", "value"), _hashable(machine.evaluate(self.question))
            return
        touched: dict[Piece, None] = dict.fromkeys(
            machine.everyone() if everyone else (w[0] for w in machine.journal)
        )
        for piece in touched:
            for name in self.watched[piece.kind]:
                yield (piece.name, name), _hashable(readable(machine, piece, name))
        yield ("", "outcome"), _hashable(machine.outcome())

    def run(self, dice: Fallback) -> list[tuple[Subject, Hashable]]:
        machine = self.machine
        if self.reopens:
            self.order = self._open(CommandDice(dice))
        machine.begin()
        machine.dice = CommandDice(dice, list(self.order.calls))
        refused = False
        try:
            self.order.carry_out()
        except Refusal as refusal:
            self.refusal, refused = refusal, True
            machine.take_back(machine.journal)
        machine.dice = CommandDice(dice)
        seen = [*self._observe(self.far_reaching), (("", "refused"), refused)]
        machine.take_back(machine.journal)
        return seen


def _enumerated(trial: _Trial) -> dict[Subject, Distribution]:
    # Whole numbers are added up by denominator, since adding Fractions is slow.
    ways: Counter[tuple[Subject, Hashable, int]] = Counter()
    paths = _Paths()
    while True:
        for subject, value in trial.run(paths.roll):
            ways[subject, value, paths.out_of] += paths.ways
        if not paths.advance():
            break
    chances: dict[Subject, Distribution] = defaultdict(dict)
    for (subject, value, out_of), count in ways.items():
        chances[subject][value] = chances[subject].get(value, 0) + Fraction(count, out_of)
    return chances


def _sampled(trial: _Trial, seed: int) -> tuple[dict[Subject, Distribution], int]:
    """Takes fewer samples of a command that is a great deal of work."""
    counts: Counter[tuple[Subject, Hashable]] = Counter()
    dice, names = from_random(stream(seed, "odds")), trial.machine.names
    samples, work = 0, 100 * limits.WORK
    while samples < SAMPLES and (work > 0 or samples < 100):
        counts.update(trial.run(dice))
        samples, work = samples + 1, work - (names["BUDGET"] - names["W"])
    chances: dict[Subject, Distribution] = defaultdict(dict)
    for (subject, value), count in counts.items():
        chances[subject][value] = Fraction(count, samples)
    return chances, samples


def _in_order(chances: Distribution) -> Distribution:
    numeric = all(isinstance(value, int | Fraction) for value in chances)
    return dict(sorted(chances.items(), key=(lambda it: it[0]) if numeric else (lambda it: -it[1])))


def odds(
    position: Position, scenario: Scenario, command: str, question: str | None, seed: int = 0
) -> Odds:
    """The chances of each answer to `question` after the command; or, of all that it can change."""
    if not command.strip() and question is None:
        raise problem("say what to give the odds of", hint="a command, or a formula after --of")
    trial = _Trial(position, scenario, command, question)
    with trial.machine.explaining_faults():
        try:
            chances, samples = _enumerated(trial), 0
        except TooIntricate:
            trial.machine.take_back(trial.machine.journal)
            chances, samples = _sampled(trial, seed)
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
