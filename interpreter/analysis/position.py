"""A moment to study battles from. It can be sent to another process."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from ..battle.commands.formulas import formula
from ..battle.scenarios.deploy import deploy
from ..battle.scenarios.scenario import Scenario
from ..battle.session.dice import CommandDice, seeded
from ..battle.session.mid_round import snapshot_of
from ..battle.session.session import Session
from ..compiler.checker.check import check
from ..compiler.lowering.mode import Mode
from ..compiler.program.declarations import Kind, Program, Routine
from ..compiler.sources.layers import Stack
from ..engine.backends.python import new_machine, open_machine
from ..engine.runtime.machine import Machine
from ..engine.runtime.snapshot import PieceState, Ref, Snapshot
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, PennonError, problem

POSITIONS_KEPT = 16  # How many an engine stays ready for, since a comparison's alternate.

Place = tuple[Ref, str]  # A field of a piece, a side or the battle.


class FirstAction(NamedTuple):
    """It has a value for every parameter, and each piece among them is a `Ref`."""

    name: str
    arguments: tuple[object, ...]


@dataclass(frozen=True, eq=False)
class Position:
    """Each is equal only to itself, so an engine can cheaply remember what it has prepared.

    A battle from here is the `first` action, if any, and then at most so many `rounds` of the
    tactic. `of` is a formula to work out as it ends. The sides that are `searching` do not go by
    the game's preferences, but `think` for so many play-outs a decision.
    """

    stack: Stack
    snapshot: Snapshot
    rounds: int = limits.ROUNDS
    of: str | None = None
    first: FirstAction | None = None
    searching: tuple[str, ...] = ()
    think: int | None = None

    @property
    def program(self) -> Program:
        return check(self.stack)

    @property
    def sides(self) -> list[str]:
        return [side.name for side in self.snapshot.sides]

    @cached_property
    def entries(self) -> dict[Ref, PieceState]:
        """The pieces, then the sides, then the battle."""
        snapshot = self.snapshot
        groups = {"piece": snapshot.pieces, "side": snapshot.sides, "battle": (snapshot.battle,)}
        return {Ref(group, it.name): it for group, some in groups.items() for it in some}

    def kind_of(self, owner: Ref) -> Kind:
        if owner.group == "piece":
            return self.program.playable_kinds[self.entries[owner].kind]
        return self.program.side if owner.group == "side" else self.program.battle

    def open(self, dice: CommandDice | None = None) -> Machine:
        """A machine of its own that stands here."""
        return open_machine(self.program, self.snapshot, dice or seeded(0))

    def is_allowed(self) -> bool:
        """Whether it opens. A kind's `require` lines may rule it out."""
        machine = _spare_machine(self.program)
        machine.dice = seeded(0)
        try:
            with machine.explaining_faults():
                machine.open(self.snapshot)
        except PennonError:
            return False
        return True

    def with_each(self, changed: Callable[[Ref, PieceState], PieceState]) -> Position:
        """With what the function makes of each entry in its place."""
        *others, battle = (changed(owner, entry) for owner, entry in self.entries.items())
        count = len(self.snapshot.pieces)
        pieces, sides = tuple(others[:count]), tuple(others[count:])
        return replace(
            self, snapshot=replace(self.snapshot, battle=battle, sides=sides, pieces=pieces)
        )

    def with_values(self, values: Mapping[Place, object]) -> Position:
        def changed(owner: Ref, entry: PieceState) -> PieceState:
            own = {name: value for (it, name), value in values.items() if it == owner}
            return replace(entry, values=entry.values | own)

        return self.with_each(changed)

    def without(self, places: Collection[Place]) -> Position:
        """With those fields left to their defaults."""

        def changed(owner: Ref, entry: PieceState) -> PieceState:
            kept = {it: value for it, value in entry.values.items() if (owner, it) not in places}
            return replace(entry, values=kept)

        return self.with_each(changed)

    @property
    def formula(self) -> Routine | None:
        """Raises `PennonError` if `of` does not pass the checker."""
        return None if self.of is None else _checked(self, self.of)


_spare_machine = lru_cache(1)(partial(new_machine, mode=Mode.ODDS))


@lru_cache(POSITIONS_KEPT)
def _checked(position: Position, text: str) -> Routine:
    machine = position.open()
    routine, layout = formula(machine, text), machine.layout
    read = {it.field for it in machine.effects.reads(routine)}
    if not (layout.simulates_turns or read.isdisjoint(layout.turn_fields)):
        title = "the tactic plays these battles, and they keep no account of `turn`"
        raise problem(Code.USAGE, title, routine.span, "ask for one of the game's own fields")
    return routine


def opening_of(scenario: Scenario, stack: Stack) -> Position:
    """Before defaults and `at start` triggers, so that their dice are rolled anew each time."""
    return Position(stack, deploy(scenario, check(stack)))


def present_of(session: Session) -> Position:
    return Position(session.program.stack, snapshot_of(session.history))
