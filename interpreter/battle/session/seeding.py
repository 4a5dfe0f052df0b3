"""Which random numbers Pennon's own rolls come from. No two rolls that stand share any."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Iterable

from ...values.dice import Roll
from .dice import Fallback, from_seeds


def new_seed() -> int:
    return secrets.randbelow(10**6)


def any_seeded(rolls: Iterable[Roll]) -> bool:
    return not all(roll.given for roll in rolls)


class SeededDice:
    """`override`, if set, replaces the seed as the source of the rolls that nobody calls out."""

    def __init__(self, seed: int, override: Fallback | None = None) -> None:
        self.seed, self.override = seed, override
        self._looks = 0
        self._idle_rounds: Counter[int] = Counter()
        self._sitting: tuple[str, ...] = ()
        self._resumed_at: int | None = None

    def resume(self, position: int) -> None:
        """Start a new sitting. The record cannot say which unrecorded rolls have been seen."""
        self._sitting, self._resumed_at = (secrets.token_hex(8),), position

    def for_command(self, throws: int) -> Fallback:
        """Seeded by how many commands have rolled so far, so that an undone one rolls the same."""
        return self.override or from_seeds(self.seed, throws)

    def beside_kept(self, *occasion: object) -> Fallback:
        """For new rolls among kept ones, which have used up the numbers of `for_command`."""
        return self.override or from_seeds(self.seed, "beside", *occasion)

    def for_look(self) -> Fallback:
        """For `roll` and `eval`, which take nothing from the battle's own dice."""
        self._looks += 1
        return from_seeds(self.seed, "look", self._looks, *self._sitting)

    def for_tactic(self, position: int) -> Fallback:
        """For the tactic's own choices, after so many commands."""
        idle = self._idle_rounds[position]
        again = (idle,) if idle else ()
        sitting = self._sitting if position == self._resumed_at else ()
        return self.override or from_seeds(self.seed, "tactic", position, *again, *sitting)

    def tactic_did_nothing(self, position: int) -> None:
        self._idle_rounds[position] += 1
