"""Plays a recorded battle under other rules, and finds where and why it departs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...grammar.diagnostics import listing
from ..battle.changes import Change
from ..battle.dice import from_random, reusing
from ..battle.session import Session
from ..battle.timeline import Move
from ..battle.turn import Turn
from ..explain.blame import Blame, Cause
from ..explain.reasons import owner_of
from ..host.disk import DISK
from ..program.legacy import Op
from ..runtime.machine import Refusal
from ..runtime.snapshot import Ref, ref_to
from ..runtime.trace import Log, events
from ..sources.layers import with_rules
from ..values.plain import brief
from ..values.stream import stream

Key = tuple[Ref, str]  # A field of a piece; or, with no field, its coming or going.


@dataclass(frozen=True)
class Step:
    """A command as it `was`, and as it goes `now`."""

    number: int
    was: Move
    now: Turn
    differs: bool


def _results(changes: Sequence[Change]) -> dict[Key, Any]:
    found: dict[Key, Any] = {(c.owner, ""): c.event for c in changes if c.event != "changed"}
    return found | {(c.owner, name): new for c in changes for name, (_, new) in c.fields.items()}


def _fields_read(log: Log) -> Iterator[Key]:
    for event in (inner for outer in events(log) for inner in outer.walk()):
        op = event.site
        if isinstance(op, Op) and op.code == "field" and (read := owner_of(event)):
            yield ref_to(read), op.ref.name


class WhatIf:
    """Only the commands that stood at the end are played: one that was undone never happened.

    `unlike_at_start` holds each field that differs before the first command, with both values.
    A command is not counted as different for those alone.
    """

    def __init__(self, original: Session, rules: Sequence[str | Path]) -> None:
        self.original, self.rules = original, rules
        opening = original.moves[0]
        stack = with_rules(DISK, opening.machine.program.stack, rules)
        dice = reusing(opening.rolls, from_random(stream(original.seed, 0)))
        self.session = Session(original.scenario, stack, original.seed, dice=dice)
        self.session.dice = None
        was, now = _results(opening.changes), _results(self.session.opening.changes)
        self.unlike_at_start = {
            key: (was[key], now[key]) for key in was if key in now and was[key] != now[key]
        }
        self._beside_the_point = self.unlike_at_start.keys() | {
            key for key in was.keys() ^ now.keys() if key[1]
        }
        blame = Blame(opening.machine.program, self.session.program)
        at_start = next(
            blame.in_traces(events(opening.log), events(self.session.opening.log)), None
        )
        self._start_causes = {
            key: self._for_field(blame, key) or at_start for key in self.unlike_at_start
        }
        self.steps: list[Step] = []
        self.first: Step | None = None
        self.cause: Cause | None = None

    def __iter__(self) -> Iterator[Step]:
        for number, move in enumerate(self.original.moves[1:], 1):
            loaded = self.original.rules_loaded_by(number)
            turn = self.session.repeat(move, loaded and with_rules(DISK, loaded, self.rules))
            step = Step(number, move, turn, self._differs(move, turn))
            if step.differs and self.first is None:
                self.first, self.cause = step, self._cause(move, turn)
            self.steps.append(step)
            yield step

    def finish(self) -> WhatIf:
        for _ in self:
            pass
        return self

    def _unlike(self, move: Move, turn: Turn) -> list[Key]:
        was, now = _results(move.changes), _results(turn.changes)
        keys = (key for key in was | now if key not in self._beside_the_point)
        return [key for key in keys if was.get(key, ...) != now.get(key, ...)]

    def _differs(self, move: Move, turn: Turn) -> bool:
        return (
            bool(turn.error)
            or [roll.dice for roll in move.rolls] != [roll.dice for roll in turn.rolls]
            or move.outcome != turn.outcome
            or bool(self._unlike(move, turn))
        )

    def _for_field(self, blame: Blame, key: Key) -> Cause | None:
        (owner, name), machine = key, self.session.machine
        pieces = (it for it in machine.everyone() if ref_to(it) == owner)
        return next((blame.for_field(machine, piece, name) for piece in pieces), None)

    def _cause(self, move: Move, turn: Turn) -> Cause | None:
        return next(filter(None, self._suspects(move, turn)), None)

    def _suspects(self, move: Move, turn: Turn) -> Iterator[Cause | None]:
        """The likeliest first: a rule that ran, a value that began unlike, a field's formula."""
        blame = Blame(move.machine.program, self.session.program)
        if isinstance(turn.error, Refusal) and (span := turn.error.diagnostics[0].span):
            yield Cause(listing(dict.fromkeys(turn.error.by)), span, "refuses it")
        yield from blame.in_traces(events(move.log), events(turn.log))
        unlike = self._unlike(move, turn)
        for key in (*_fields_read(turn.log), *_results(turn.changes)):
            if cause := self._start_causes.get(key):
                (owner, name), (old, new) = key, self.unlike_at_start[key]
                effect = f"starts {owner.name}.{name} at {brief(new)}, not {brief(old)}"
                yield replace(cause, effect=effect)
        yield from (self._for_field(blame, key) for key in unlike)
        if move.outcome != turn.outcome and (outcome := self.session.program.outcome):
            yield Cause("the outcome", outcome.span, f"is {turn.outcome or 'undecided'}")
