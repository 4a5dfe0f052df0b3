"""Plays a recorded battle under other rules, and finds where and why it departs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...grammar.diagnostics import listing
from ...grammar.source import Span
from ..checker.program import Op, Program, Routine
from ..engine.machine import Refusal
from ..engine.runner import rule_title
from ..engine.snapshot import Ref
from ..engine.trace import Event, events
from ..loading.layers import with_rules
from ..play.changes import Change
from ..play.explain import routine_of, row_of
from ..play.session import Session
from ..play.sources import from_random, reusing, stream
from ..play.timeline import Move
from ..play.turn import Turn
from ..values.plain import brief, plain


@dataclass(frozen=True)
class Cause:
    """A rule that is not as it was, and what it did about it."""

    rule: str
    span: Span
    effect: str = ""


@dataclass(frozen=True)
class Step:
    """A command as it `was`, and as it goes `now`."""

    number: int
    was: Move
    now: Turn
    differs: bool


def _results(changes: Sequence[Change]) -> dict[tuple[Ref, str], Any]:
    found: dict[tuple[Ref, str], Any] = {
        (c.owner, ""): c.event for c in changes if c.event != "changed"
    }
    return found | {(c.owner, name): new for c in changes for name, (_, new) in c.fields.items()}


class WhatIf:
    """Only the commands that stood at the end are played: one that was undone never happened.

    `unlike_at_start` holds each field that differs before the first command, with both values.
    A command is not counted as different for those alone.
    """

    def __init__(self, original: Session, rules: Sequence[str | Path]) -> None:
        self.original, self.rules = original, rules
        opening = original.moves[0]
        stack = with_rules(opening.machine.program.stack, rules)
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
        self.steps: list[Step] = []
        self.first: Step | None = None
        self.cause: Cause | None = None

    def __iter__(self) -> Iterator[Step]:
        for number, move in enumerate(self.original.moves[1:], 1):
            loaded = self.original.rules_loaded_by(number)
            turn = self.session.repeat(move, loaded and with_rules(loaded, self.rules))
            step = Step(number, move, turn, self._differs(move, turn))
            if step.differs and self.first is None:
                self.first, self.cause = step, _cause(move, turn, self.session.program)
            self.steps.append(step)
            yield step

    def finish(self) -> WhatIf:
        for _ in self:
            pass
        return self

    def _differs(self, move: Move, turn: Turn) -> bool:
        was, now = _results(move.changes), _results(turn.changes)
        keys = (was.keys() | now.keys()) - self._beside_the_point
        unlike_dice = [roll.dice for roll in move.rolls] != [roll.dice for roll in turn.rolls]
        return (
            bool(turn.error)
            or unlike_dice
            or move.outcome != turn.outcome
            or any(was.get(key, ...) != now.get(key, ...) for key in keys)
        )


def _wording(routine: Routine, program: Program) -> tuple[str, ...]:
    watched = [t.condition for t in program.triggers if t.routine is routine and t.condition]
    texts = [op.span.text for it in (*watched, routine) for op in it.body]
    return routine.sort, routine.name, *(" ".join(text.split()) for text in texts)


class _Search:
    """Walks two traces side by side, past whatever came out the same."""

    def __init__(self, old: Program, new: Program) -> None:
        self.old, self.new = old, new
        self.known = {it: {_wording(routine, it) for routine in it.routines} for it in (old, new)}

    def _rules_in(self, among: Sequence[Event]) -> Iterator[Event]:
        for event in among:
            if routine_of(event) or (isinstance(event.site, Op) and event.site.code == "lookup"):
                yield event
            else:
                yield from self._rules_in(event.within)

    def _keyed(self, among: Sequence[Event]) -> dict[tuple[str, int], Event]:
        seen: Counter[str] = Counter()
        keyed = {}
        for event in self._rules_in(among):
            routine = routine_of(event)
            name = routine.name if routine else getattr(event.site, "ref").name  # noqa: B009
            seen[name] += 1
            keyed[name, seen[name]] = event
        return keyed

    def causes(self, was: Sequence[Event], now: Sequence[Event]) -> Iterator[Cause]:
        before, after = self._keyed(was), self._keyed(now)
        for key, event in after.items():
            other, routine = before.get(key), routine_of(event)
            valued = routine is None or routine.sort in ("define", "derived")
            if valued and other and plain(other.value) == plain(event.value):
                continue
            effect = (
                f"gives {brief(event.value)}" + (f", not {brief(other.value)}" if other else "")
                if valued
                else ""
            )
            changed = (
                routine is not None and _wording(routine, self.new) not in self.known[self.old]
            )
            if routine and changed and (valued or routine.sort != "constraint"):
                yield Cause(rule_title(routine), routine.span, effect)
            yield from self.causes(other.within if other else (), event.within)
            if routine is None and isinstance(event.site, Op):
                table = event.site.ref
                old = self.old.tables.get(table.name)
                rows = {row.span.text for row in (*old.rows, old.onward) if row} if old else set()
                row = next(
                    (
                        row
                        for row in (*table.rows, table.onward)
                        if row and row.span.text not in rows
                    ),
                    None,
                )
                if row:
                    yield Cause(f"table `{table.name}`", row_of(event) or row.span, effect)
        for key, event in before.items():
            routine = routine_of(event)
            if (
                key not in after
                and routine
                and _wording(routine, self.old) not in self.known[self.new]
            ):
                yield Cause(rule_title(routine), routine.span, "no longer applies")


def _cause(move: Move, turn: Turn, program: Program) -> Cause | None:
    cause = None
    if isinstance(turn.error, Refusal) and (span := turn.error.diagnostics[0].span):
        cause = Cause(listing(dict.fromkeys(turn.error.by)), span, "refuses it")
    return cause or next(
        _Search(move.machine.program, program).causes(events(move.log), events(turn.log)), None
    )
