"""Plays a recorded battle under other rules, and finds where and why it departs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...grammar.diagnostics import listing
from ..battle.changes import Change, Event
from ..battle.dice import Fallback
from ..battle.history import PlayedCommand
from ..battle.results import Refused, Result
from ..battle.seeding import SeededDice, any_seeded
from ..battle.session import Session
from ..commands.types import RuleChange
from ..explain.blame import Blame, Cause
from ..explain.differences import differences
from ..explain.traces import owner_of
from ..program import tree
from ..runtime.snapshot import Ref, ref_to
from ..runtime.trace import Log, events
from ..sources.files import Files
from ..sources.layers import with_rules
from ..values.plain import Plain

Key = tuple[Ref, str]  # A field of a piece; or, with no field, its coming or going.


@dataclass(frozen=True)
class Comparison:
    """A command as it `was`, and as it goes `now`."""

    number: int
    was: PlayedCommand
    now: Result
    differs: bool


def _results(changes: Sequence[Change]) -> dict[Key, Plain]:
    found: dict[Key, Plain] = {
        (it.owner, ""): it.event for it in changes if it.event is not Event.CHANGED
    }
    for change in changes:
        found |= {(change.owner, f"has {it.name}"): it.left or it.held for it in change.conditions}
    return found | {(it.owner, name): new for it in changes for name, (_, new) in it.fields.items()}


def _fields_read(log: Log) -> Iterator[Key]:
    for event in (inner for outer in events(log) for inner in outer.walk()):
        if isinstance(event.site, tree.ReadField) and (owner := owner_of(event)):
            yield ref_to(owner), event.site.field.name


class WhatIf:
    """Only the commands that stood at the end are played: one that was undone never happened.

    `unlike_at_start` holds each field that differs before the first command, with both values.
    A command is not counted as different for those alone.
    """

    def __init__(self, original: Session, rules: Sequence[str | Path], files: Files) -> None:
        self.original, self.rules, self._files = original, rules, files
        self._keeps_seeded = any_seeded(roll for it in original.played for roll in it.rolls)
        self.session = self._open()
        opening, ours = original.opening, self.session.opening
        was, now = _results(opening.changes), _results(ours.changes)
        self.unlike_at_start = {
            key: (was[key], now[key]) for key in was if key in now and was[key] != now[key]
        }
        self._beside_the_point = self.unlike_at_start.keys() | {
            key for key in was.keys() ^ now.keys() if key[1]
        }
        blame = Blame(opening.machine.program, self.session.program)
        at_start = next(blame.in_traces(events(opening.log), events(ours.log)), None)
        self._start_causes = {
            key: self._for_field(blame, key) or at_start for key in self.unlike_at_start
        }
        self.steps: list[Comparison] = []
        self.first: Comparison | None = None
        self.cause: Cause | None = None

    def _fresh(self, number: int) -> Fallback | None:
        """New rolls for a command. The usual ones will do if every kept roll was made by hand."""
        dice = SeededDice(self.original.seed)
        rules = [layer.name for layer in self.original.opening.machine.program.stack]
        return dice.beside_kept("what if", number, *rules) if self._keeps_seeded else None

    def _open(self) -> Session:
        original, seed = self.original, self.original.seed
        stack = with_rules(self._files, original.opening.machine.program.stack, self.rules)
        dice, kept = self._fresh(0), original.opening
        session = Session(original.scenario, stack, seed, files=self._files, dice=dice, kept=kept)
        session.dice.override = None
        return session

    def __iter__(self) -> Iterator[Comparison]:
        for number, was in enumerate(self.original.played[1:], 1):
            stack = None
            if isinstance(was.command, RuleChange):
                stack = with_rules(self._files, was.machine.program.stack, self.rules)
            now = self.session.repeat(was, stack, self._fresh(number))
            step = Comparison(number, was, now, self._differs(was, now))
            if step.differs and self.first is None:
                self.first, self.cause = step, next(filter(None, self._suspects(was, now)), None)
            self.steps.append(step)
            yield step

    def finish(self) -> WhatIf:
        for _ in self:
            pass
        return self

    def _unlike(self, was: PlayedCommand, now: Result) -> list[Key]:
        old, new = _results(was.changes), _results(now.changes)
        keys = (key for key in old | new if key not in self._beside_the_point)
        return [key for key in keys if old.get(key, ...) != new.get(key, ...)]

    def _differs(self, was: PlayedCommand, now: Result) -> bool:
        return (
            bool(now.error)
            or [roll.dice for roll in was.rolls] != [roll.dice for roll in now.rolls]
            or was.outcome != now.outcome
            or bool(self._unlike(was, now))
        )

    def _for_field(self, blame: Blame, key: Key) -> Cause | None:
        (owner, name), machine = key, self.session.machine
        pieces = (it for it in machine.everyone() if ref_to(it) == owner)
        return next((blame.for_field(machine, piece, name) for piece in pieces), None)

    def _suspects(self, was: PlayedCommand, now: Result) -> Iterator[Cause | None]:
        """The likeliest first: a rule that ran, a value that began unlike, a field's formula."""
        blame = Blame(was.machine.program, self.session.program)
        if isinstance(now, Refused) and (span := now.error.diagnostics[0].span):
            yield Cause(listing(dict.fromkeys(now.error.by)), span, "refuses it")
        yield from blame.in_traces(events(was.log), events(now.log))
        for key in (*_fields_read(now.log), *_results(now.changes)):
            if cause := self._start_causes.get(key):
                field = f"{key[0].name}.{key[1]}"
                path, old, new = differences(field, *self.unlike_at_start[key])[0]
                yield replace(cause, effect=f"starts {path} at {new}, not {old}")
        yield from (self._for_field(blame, key) for key in self._unlike(was, now))
        if was.outcome != now.outcome and (outcome := self.session.program.outcome):
            yield Cause("the outcome", outcome.span, f"is {now.outcome or 'undecided'}")
