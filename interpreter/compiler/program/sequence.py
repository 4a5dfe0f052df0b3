"""The sequence of play, as it is declared; and the data that says where play stands in it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any

from . import tree
from .declarations import Kind, Local, Routine, Sort
from .node import STAGE as STAGE
from .types import PieceOf
from pennon.grammar.source import Span

# Where play stands is held in fields of the battle, under names that no game can give its own.
ROUND, PHASE, SIDE, PIECE = READABLE = "turn.round", "turn.phase", "turn.side", "turn.piece"
ACTOR = "turn.actor"  # What the phase's WHO gave: a side, a piece, the battle or none.
LINE = "turn.line"  # The loop's sides or pieces, in order.
BEGUN = "turn.begun"  # How many of those have had their turn, or are having it.
SUBJECT = "turn.subject"  # The latest of them.
DELAYED = "turn.delayed"  # A pair for each who has put a turn off: who, and in which phase.
MOVED = "turn.moved"  # Whether a move has been made in this turn,
BUSY = "turn.busy"  # and whether one has since the line last started from its head.
FIRST_ROUND = "turn.first_round"  # The one in hand when this position was loaded.
_OUTLINE = "turn.outline"  # Only in a snapshot: the phases of the rules that it was taken under.

OF_SEQUENCE = Sort.PHASE, Sort.TURN_TEST, Sort.ORDER, Sort.PREFERENCE


class Stage(IntEnum):
    OFF = 0  # An example that is played outside the sequence.
    NEW_ROUND = 1  # Its first phase is yet to be entered.
    UNDER_WAY = 2
    PHASE_OVER = 3
    ROUND_OVER = 4


@dataclass(eq=False, repr=False)
class TurnLoop:
    """`order` lists who has a turn. `test` is its `where`, which each must still pass."""

    span: Span
    variable: Local
    order: Routine
    test: Routine | None
    alternating: bool
    phases: list[Phase] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        assert isinstance(self.variable.type, PieceOf)
        return self.variable.type.kind


@dataclass(eq=False, repr=False)
class Phase:
    """`routine` is the bookkeeping; or, if it has `actions`, the formula for who decides.

    Within a loop, each of its routines takes the loop's variable.
    """

    name: str
    span: Span
    description: str
    loop: TurnLoop | None
    routine: Routine
    actions: list[Routine] = field(default_factory=list)
    must: bool = False
    once_each: bool = False
    until: Routine | None = None

    @property
    def acted(self) -> str:
        """The field that lists who has acted, if it is `once_each`."""
        return f"turn.acted in {self.name}"

    @property
    def actor_kind(self) -> Kind:
        assert isinstance(self.routine.result, PieceOf)
        return self.routine.result.kind

    @property
    def commands(self) -> list[Routine]:
        """Its actions; or the action that is all of its bookkeeping, which a referee can type."""
        match self.routine.body:
            case (tree.Perform(call=call),) if call.routine.sort is Sort.ACTION:
                return [call.routine]
        return self.actions

    @property
    def is_referees(self) -> bool:
        """Whether it is one command, and no side's. A loose sequence waits for that to be typed."""
        if self.actions:
            return self.must and self.actor_kind.name == "battle"
        return bool(self.commands)


@dataclass(eq=False, repr=False)
class Preference:
    """Its routines take the action's parameters. `key` gives a list if there are several."""

    span: Span
    description: str
    action: Routine
    test: Routine | None
    key: Routine | None


@dataclass(eq=False, repr=False)
class SequenceOfPlay:
    """`piece` is the kind that `turn.piece` is taken to be."""

    span: Span
    description: str
    loose: bool
    names: tuple[str, ...]
    piece: Kind
    phases: list[Phase] = field(default_factory=list)
    preferences: list[Preference] = field(default_factory=list)

    @cached_property
    def as_routine(self) -> Routine:
        """For a fault that is in no one rule."""
        return Routine(Sort.SEQUENCE, "sequence", self.span)

    @property
    def loops(self) -> list[TurnLoop]:
        return list(dict.fromkeys(it.loop for it in self.phases if it.loop))

    @property
    def waits_between_rounds(self) -> bool:
        """Whether the next round is counted only once the table has begun its bookkeeping."""
        return self.loose and not (self.phases[0].actions or self.phases[0].loop)

    def after(self, phase: Phase) -> Phase | None:
        return next(iter(self.phases[self.phases.index(phase) + 1 :]), None)

    def naming(self, action: Routine) -> list[Phase]:
        return [it for it in self.phases if action in (it.commands if self.loose else it.actions)]

    @property
    def at_outset(self) -> dict[str, Any]:
        """Every field, with its value before the first round."""
        values: dict[str, Any] = {ROUND: 1, FIRST_ROUND: 1, STAGE: Stage.NEW_ROUND.value}
        values |= {PHASE: self.names[0], BEGUN: 0, MOVED: False, BUSY: False}
        values |= dict.fromkeys((SIDE, PIECE, ACTOR, SUBJECT))
        lists = LINE, DELAYED, *(it.acted for it in self.phases if it.once_each)
        return values | dict.fromkeys(lists, ())

    @property
    def outline(self) -> dict[str, Any]:
        """For a snapshot: each phase's name, with the number and the kind of its loop."""
        loops = {it: (n, it.kind.name) for n, it in enumerate(self.loops, 1)}
        rows = ((it.name, *(loops[it.loop] if it.loop else (0, ""))) for it in self.phases)
        return {_OUTLINE: tuple(rows)}

    def taken_up(self, old: Mapping[str, Any]) -> dict[str, Any]:
        """Every field, from a snapshot's battle. That may be from other rules, or have none."""
        values = {name: old.get(name, value) for name, value in self.at_outset.items()}
        if values[STAGE] == Stage.UNDER_WAY or values[STAGE] == Stage.PHASE_OVER:
            values |= self._nearest_point(old[PHASE], old[_OUTLINE])
        elif values[PHASE] not in self.names:
            values[PHASE] = self.names[0]
        return values | {FIRST_ROUND: values[ROUND] + (values[STAGE] == Stage.ROUND_OVER)}

    def _nearest_point(self, name: str, old: tuple[tuple[str, int, str], ...]) -> dict[str, Any]:
        """If the phase has gone, play goes on from where it stood, and no turn is played twice."""
        now = {(it.name, it.loop.kind.name if it.loop else ""): it for it in self.phases}
        at = [row[0] for row in old].index(name)
        kept = {n: now[it, kind] for n, (it, _, kind) in enumerate(old) if (it, kind) in now}
        if at in kept:
            return {}
        earlier = max((n for n in kept if n < at), default=None)
        mates = [n for n in kept if old[n][1] == old[at][1]]
        if mates and earlier not in mates and (loop := kept[mates[0]].loop):
            return {PHASE: loop.phases[0].name, STAGE: Stage.UNDER_WAY.value, ACTOR: None}
        afresh = {it: value for it, value in self.at_outset.items() if it != ROUND}
        if earlier is None:
            return afresh
        over = {PHASE: kept[earlier].name, STAGE: Stage.PHASE_OVER.value}
        return over if earlier in mates else afresh | over
