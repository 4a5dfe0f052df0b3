"""The ways that a command's rolls can come out: a tree, with a branch for each value of a roll."""

from __future__ import annotations

from math import prod
from typing import Any, Generic, NamedTuple, TypeVar

from ....values.chances import TooIntricate, known_weights
from ....values.dice import Random, Roll, RollValue, Throw
from ...runtime.state import DiceSource
from pennon.grammar import limits

T = TypeVar("T")


class Fork(NamedTuple, Generic[T]):
    """Each result of a roll or of a rule, with the number of ways to it."""

    branches: list[tuple[T, int]]
    ways: int


class Forks:
    """The rolls met so far. Working out their chances may take no more than `budget` steps."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._known: dict[Throw, Fork[RollValue]] = {}

    def __getitem__(self, throw: Throw) -> Fork[RollValue]:
        if fork := self._known.get(throw):
            return fork
        if self._budget < 0 or (weights := known_weights(throw)) is None:
            raise TooIntricate
        self._budget -= len(weights) * sum(count * sides for count, sides in throw.dice.groups)
        fork = self._known[throw] = Fork(list(weights.items()), sum(weights.values()))
        return fork


class EveryPath(DiceSource):
    """Dice that go through every path in turn: like an odometer, whose wheels are the rolls.

    The path just taken has a chance of `ways` in `out_of`. There are at least `known` paths.
    """

    def __init__(self, forks: Forks) -> None:
        self.forks = forks
        self._choices: list[int] = []
        self._sizes: list[int] = []
        self._depth = 0
        self.first: Fork[Any] | None = None  # What the first wheel turns through.
        self.ways = self.out_of = self.known = 1

    def roll(self, throw: Throw, label: str, subject: str) -> Roll:
        return Roll(label, throw.dice, self.choose(self.forks[throw]))

    def choose(self, fork: Fork[T]) -> T:
        branches, total = fork
        if self._depth == len(self._choices):
            self.first = self.first or fork
            self._choices.append(0)
            self._sizes.append(len(branches))
            self.known += len(branches) - 1
            if self.known > limits.ODDS_PATHS:
                raise TooIntricate
        value, ways = branches[self._choices[self._depth]]
        self._depth += 1
        self.ways *= ways
        self.out_of *= total
        return value

    @property
    def estimate(self) -> int:
        """How many paths there are, if all fork as this one did."""
        return prod(self._sizes)

    def advance(self) -> bool:
        """Go on to the next path, if there is one."""
        while self._choices and self._choices[-1] == self._sizes[-1] - 1:
            del self._choices[-1], self._sizes[-1]
        if self._choices:
            self._choices[-1] += 1
        self._depth, self.ways, self.out_of = 0, 1, 1
        return bool(self._choices)


class RandomPath(DiceSource):
    """Dice that take any branch as readily as any other.

    `paths` is Knuth's estimate of the whole tree: its size, if every path forked as this one did.
    """

    def __init__(self, forks: Forks, random: Random) -> None:
        self._forks, self._random = forks, random
        self.paths = 1

    def roll(self, throw: Throw, label: str, subject: str) -> Roll:
        branches = self._forks[throw].branches
        self.paths *= len(branches)
        value, _ = branches[int(self._random() * len(branches))]
        return Roll(label, throw.dice, value)
