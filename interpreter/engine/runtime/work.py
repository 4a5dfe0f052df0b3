"""The work budget, and the charges that depend on how large a value is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from ...compiler.lowering.layout import BUDGET, WORK
from ...values.fault import Fault
from ...values.lists import too_long
from ...values.plain import joined_text
from ...values.records import Record
from .backend import Memory
from pennon.grammar import limits

_REFILLED_SHARE = 6  # Listing a move is charged for every test, though most stop at the first.


class Meter:
    """The work that is left lives in the battle's memory, where the rules spend it too."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.left = self._granted = memory[BUDGET.name] = limits.WORK
        self._allowed_for = 0  # How many pieces this round's budget has been set for.
        self.refilled = 0  # About the work that a sequence has been given back.

    @property
    def left(self) -> int:
        left: int = self._memory[WORK.name]
        return left

    @left.setter
    def left(self, work: int) -> None:
        self._memory[WORK.name] = work

    @property
    def done(self) -> int:
        return self._granted - self.left

    def start_command(self) -> None:
        self.left = self._granted = self._memory[BUDGET.name]

    def refill(self) -> None:
        self.refilled += max(0, self._memory[BUDGET.name] - self.left) // _REFILLED_SHARE
        self.left = self._memory[BUDGET.name]

    def start_round(self, pieces: int, cost: int) -> None:
        memory, self._allowed_for = self._memory, pieces
        memory[WORK.name] = left = memory[BUDGET.name] + round_work(pieces) - cost
        if left < 0:
            fail_overworked()

    def allow_for(self, pieces: int) -> None:
        """A round that has made more pieces is allowed more work for them."""
        if pieces > self._allowed_for:
            self.left += round_work(pieces) - round_work(self._allowed_for)
            self._allowed_for = pieces

    @contextmanager
    def apart(self) -> Iterator[None]:
        """A budget of its own, for what is only shown to people and is no part of the command."""
        left, self.left = self.left, self._memory[BUDGET.name]
        try:
            yield
        finally:
            self.left = left

    def spend(self, work: int) -> None:
        memory = self._memory
        memory[WORK.name] = left = memory[WORK.name] - work
        if left < 0:
            fail_overworked()

    def measure(self, items: tuple[object, ...]) -> None:
        if len(items) > limits.LIST_LENGTH:
            raise too_long()
        self.spend(len(items))

    def weigh(self, whole: tuple[object, ...] | Record) -> int:
        """Like `measure`, counting what inner lists and records hold, and the length of texts."""
        items = whole.values if isinstance(whole, Record) else whole
        size = len(items)
        self.spend(5 * size)
        for item in items:
            if type(item) is tuple or isinstance(item, Record):
                size += self.weigh(item)
            elif type(item) is str:
                size += len(item) // 10
            if size > limits.LIST_LENGTH:
                raise too_long()
        return size

    def text(self, *parts: object) -> str:
        text = joined_text(*parts)
        self.spend(len(text))
        return text


def round_work(pieces: int) -> int:
    """Each piece may look over every other for its target."""
    return pieces * (limits.ROUND_WORK_A_PIECE + limits.ROUND_WORK_A_PAIR * pieces)


def fail_overworked() -> NoReturn:
    title = "this is past the limit on work for one command, or for one round of the tactic"
    raise Fault(title, "look for loops within loops, or very many dice")
