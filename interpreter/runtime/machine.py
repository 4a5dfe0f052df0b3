"""One battle under one set of rules. It prints nothing, opens nothing, and is handed its dice."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import floor
from operator import attrgetter
from typing import Any, NoReturn, Protocol

from ...grammar import limits
from ...grammar.diagnostics import Code, Diagnostic, PennonError
from ..lowering.mode import Mode
from ..lowering.plan import ARMED, HOLDING, SPENT
from ..program.declarations import Kind, Program, Routine, Trigger
from ..program.effects import EffectFinder
from ..program.legacy import Op
from ..values.dice import Dice, Random, Roll, Throw
from ..values.fault import Fault
from ..values.numbers import Number
from .piece import Piece
from .snapshot import Snapshot
from .support import file_order, throw_of
from .trace import MOST_NOTES, TYPED_ROLL
from .world import World

Outcome = Piece | str | None

_throw_of = lru_cache(maxsize=512)(throw_of)


class DiceSource(Protocol):
    def roll(self, throw: Throw, label: str, subject: str) -> Roll: ...


class Refusal(PennonError):
    """The rules forbid it. `by` names the rules, one for each diagnostic."""

    def __init__(self, failures: Sequence[tuple[str, Diagnostic]]) -> None:
        super().__init__(*(diagnostic for _, diagnostic in failures))
        self.by = [name for name, _ in failures]


class Decided(Exception):
    """Stops a tactic in mid-round, because the battle has an outcome."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Machine(World):
    def __init__(self, program: Program, mode: Mode) -> None:
        super().__init__(program, mode)
        self.dice: DiceSource
        self.random: Random
        self.effects = EffectFinder()
        self.forced = False
        self._allowed_for = limits.PIECES  # How many pieces this round's budget was set for.
        self.said: list[str] = []
        self._failures: list[tuple[str, Diagnostic]] = []
        log = self.log

        def note(site: object, start: int, value: Any) -> Any:
            if len(log) < MOST_NOTES:
                log.extend((site, start, value))
            return value

        self.note = note
        self.names.update(L=log, N=note, Decided=Decided)
        self.offer(self.roll, self.throw, self.say, self.enforce, self.refuse, self.unfit)
        self.offer(self.due, self.runaway)

    def use_random(self, random: Random) -> None:
        """Where a machine in fast mode gets its dice."""
        self.random = self.names["rnd"] = random

    def begin(self) -> None:
        """Start a command, with a full budget and an empty record."""
        self.refill()
        self.forced = False
        for record in (self.journal, self.log, self.said, self.notes):
            record.clear()

    def open(self, snapshot: Snapshot) -> None:
        self.load(snapshot)
        self.settle()
        if not snapshot.opened:
            self.fire_at("start")
            self.settle()

    def fire_at(self, occasion: str) -> None:
        for trigger in self.program.triggers:
            for piece in self.of_kind(trigger.kind) if trigger.moment == occasion else ():
                subject, start = [piece][: len(trigger.routine.parameters)], len(self.log)
                self.evaluate(trigger.routine, *subject)
                self.note(trigger.routine, start, subject)

    def perform(self, action: Routine, arguments: Sequence[Any]) -> None:
        """An outermost action, and all that it sets off."""
        allowed_for, self._allowed_for = self._allowed_for, limits.PIECES
        self.spend(self.plan.command_cost(action))
        start = len(self.log)
        try:
            self.function("call", action)(*arguments)
        finally:
            self.note(action, start, arguments)
        self.settle()
        self._allowed_for = allowed_for

    def roll_for_command(self, throw: Throw, label: str) -> Any:
        """Dice that were typed in place of a number, and so belong to no rule."""
        self.spend(5 * throw.dice.how_many)
        roll = self.dice.roll(throw, label, "")
        self.log.extend((TYPED_ROLL, len(self.log), roll))
        return roll.value

    def settle(self) -> None:
        self.forced = False
        self.function("settle")()

    def settle_quietly(self) -> None:
        """Let the triggers catch up with the state without firing."""
        for watch in self.plan.triggers:
            assert watch.trigger
            slot, condition = self.plan.memories[watch.trigger.name], watch.routine
            for piece in self.of_kind(watch.kind) if self.dirty[watch.dirty] else ():
                if getattr(piece, slot) != SPENT:
                    holds = self.look(condition, *[piece][: len(condition.parameters)])
                    self.put(piece, slot, HOLDING if holds else ARMED)
            self.dirty[watch.dirty].clear()
        self.settle()

    def read(self, piece: Piece, name: str) -> Any:
        field = piece.kind.fields[name]
        if not (field.derived and field.routine):
            return self.stored(piece, name)
        self.refill()
        return self.look(field.routine, piece)

    def outcome(self) -> Outcome:
        outcome: Outcome = self.look(self.program.outcome) if self.program.outcome else None
        return outcome

    def allows(self, action: Routine, arguments: Sequence[Any]) -> bool:
        self.spend(sum(map(self.plan.routine_cost, action.constraints)))
        return bool(self.function("can", action)(*arguments))

    @property
    def work_done(self) -> int:
        """Since `begin`."""
        return int(self.names["BUDGET"] - self.names["W"])

    def slot_of(self, field: str) -> str | None:
        """What the journal calls a stored field."""
        return self.plan.slots.get(field)

    def field_in(self, slot: str) -> str | None:
        """None for a slot that no rule can read, such as a trigger's memory or the roster."""
        return self._fields.get(slot)

    def _start_round(self) -> Any:
        tactic, names = self.program.tactic, self.names
        assert tactic
        self._allowed_for = len(self.pieces)
        names["W"] = names["BUDGET"] + limits.ROUND_WORK_A_PIECE * self._allowed_for
        self.spend(self.plan.routine_cost(tactic, True))
        return self.function("body", tactic, "commanding")()

    def tactic_round(self) -> Iterator[tuple[Routine, Sequence[Any]]]:
        """The actions that a round of the tactic calls. Carry each out before taking the next."""
        for call in self._start_round():
            left, dice = self.names["W"], self.dice
            yield call
            self.names["W"], self.dice = left, dice
            self.spend(1000)

    def play_round(self) -> None:
        """In a simulation: a whole round of the tactic. Raises `Decided` if that ends it."""
        self._start_round()

    def checkpoint(self) -> Callable[[], None]:
        """In a simulation: gives the means to come back to this moment, again and again."""
        plan = self.plan
        written = (plan.slots[name] for name in sorted(plan.written))
        slots = ("order", "kind", *written, *self.caches, *plan.memories.values())
        rows = [(piece, attrgetter(*slots)(piece)) for piece in self.everyone()]
        restore, roster = self.function("restore", slots), self.pieces

        def come_back() -> None:
            restore(rows)
            self.battle.roster = roster
            self.at_rest()

        return come_back

    def reader(self, kind: Kind, names: tuple[str, ...]) -> Callable[[Piece], tuple[Any, ...]]:
        """Reads several fields of a piece at once, and quickly. Its faults are not placed."""
        return self.function("read", (kind, names))

    # Called by generated code

    def overworked(self) -> None:
        """A round that has made more pieces is first allowed more work for them."""
        if (more := len(self.pieces) - self._allowed_for) > 0:
            self._allowed_for += more
            self.spend(-limits.ROUND_WORK_A_PIECE * more)
        else:
            super().overworked()

    def roll(
        self,
        op: Op,
        start: int,
        dice: Dice,
        keep: int | None,
        threshold: Number | None,
        label: str,
        who: Piece | None,
    ) -> Any:
        if not (count := dice.how_many):
            fixed = () if op.ref.listed else dice.plus
            return self.note(op, start, fixed) if self.mode is Mode.TABLE else fixed
        if op.ref.through or op.ref.counting:
            self.spend(max(sides for _, sides in dice.groups))
        throw = _throw_of(op.ref, dice, keep, threshold)
        self.spend(count * (15 if throw.keep or throw.exploding else 5))
        if self.mode is Mode.SIMULATION:
            value = throw.roll(self.random)[0]
        else:
            roll = self.dice.roll(throw, label, who.name if who else "")
            value = roll.value
            if self.mode is Mode.TABLE:
                self.log.extend((op, start, roll))
        return value if isinstance(value, tuple) else value + dice.plus

    def throw(self, dice: Dice) -> Number:
        random, total = self.random, 0
        for count, sides in dice.groups:
            if count > 6:
                self.spend(count * 5)
            total += count
            while count:
                total += floor(random() * sides)
                count -= 1
        return total + dice.plus

    def say(self, op: Op, start: int, value: Any) -> None:
        self.said.append(text := self.text(value))
        self.log.extend((op, start, text))

    def enforce(self, action: Routine, arguments: Sequence[Any]) -> None:
        """Test every constraint on an action, and refuse it with all that fail."""
        for argument in arguments:
            if isinstance(argument, Piece) and argument.order < 0:
                raise Fault(f"{argument.name} is not in the battle")
        if self.forced:
            return
        failures = self._failures
        failures.clear()
        for constraint in action.constraints:
            start = len(self.log)
            try:
                self.function("body", constraint)(*arguments)
            except (Fault, ZeroDivisionError):
                # A requirement may take for granted what an earlier one has just found false.
                if not failures:
                    raise
            self.note(constraint, start, ())
        if failures:
            raise Refusal(failures)

    def refuse(self, cause: tuple[Routine, Op], message: str) -> None:
        routine, op = cause
        failure = routine.name, Diagnostic(Code.REFUSED, message, op.args[0].span)
        if routine.sort == "constraint":
            self._failures.append(failure)
        elif not self.forced:
            raise Refusal([failure])

    def unfit(self, requirement: Routine, piece: Piece, message: str) -> NoReturn:
        title = message if piece.name in message else f"{piece.name}: {message}"
        raise Refusal(
            [(requirement.name, Diagnostic(Code.REFUSED, title, requirement.expression.span))]
        )

    def due(self, dirty: set[Any], everyone: tuple[Piece, ...], cost: int) -> list[Piece]:
        if None in dirty:
            dirty.remove(None)
            dirty.update(everyone)
            self.spend(len(everyone) * cost)
        self.spend(len(dirty))
        return sorted(dirty, key=file_order)

    def runaway(self, before: Trigger, trigger: Trigger) -> NoReturn:
        title = f"triggers set each other off past the limit of {self.names['FIRINGS']:,} firings"
        raise PennonError(
            Diagnostic(
                Code.LIMIT,
                title,
                trigger.span,
                "this fired last",
                before.span,
                "and this before it",
            )
        )
