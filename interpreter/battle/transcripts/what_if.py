"""Plays a recorded battle under other rules, and finds where and why it departs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ...compiler.lowering import notes
from ...compiler.program import tree
from ...compiler.program.walking import walk
from ...compiler.sources.files import Files
from ...compiler.sources.layers import with_rules
from ...engine.runtime.snapshot import Ref, ref_to
from ...engine.runtime.trace import Log, events, every_event
from ...values.plain import Plain, text_of
from ..commands.types import RuleChange
from ..explain.blame import Blame, Cause
from ..explain.differences import differences
from ..explain.traces import owner_of, stored_by
from ..session.changes import Change, ChangeSort
from ..session.dice import Fallback
from ..session.history import PlayedCommand
from ..session.results import Refused, Result
from ..session.seeding import SeededDice, any_seeded
from ..session.session import Session
from pennon.grammar.diagnostics import listing

Key = tuple[Ref, str]  # A field of a piece; or, with no field, its coming or going.


@dataclass(frozen=True)
class Comparison:
    """A command as it `was`, and as it goes `now`. `unlike` is what it changed differently."""

    number: int
    was: PlayedCommand
    now: Result
    differs: bool
    unlike: Sequence[Key]


def _results(changes: Sequence[Change]) -> dict[Key, Plain]:
    found: dict[Key, Plain] = {
        (it.owner, ""): it.event for it in changes if it.event is not ChangeSort.CHANGED
    }
    for change in changes:
        found |= {(change.owner, f"has {it.name}"): it.left or it.held for it in change.conditions}
    return found | {(it.owner, name): new for it in changes for name, (_, new) in it.fields.items()}


def _effect(old: Plain, new: Plain) -> object:
    """What was done to a value, apart from where it started. None if nothing was."""
    if old == new:
        return None
    if isinstance(old, int | Fraction) and isinstance(new, int | Fraction):
        return new if isinstance(new, bool) else new - old
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: _effect(old.get(key), it) for key, it in new.items() if old.get(key) != it}
    if isinstance(old, list) and isinstance(new, list):
        if len(old) == len(new):
            return {at: _effect(old[at], it) for at, it in enumerate(new) if old[at] != it}
        was, now = Counter(map(text_of, old)), Counter(map(text_of, new))
        return was - now, now - was
    return (new,)


def _effects(changes: Sequence[Change]) -> dict[Key, object]:
    fields = ((it.owner, *field) for it in changes for field in it.fields.items())
    return {**_results(changes), **{(who, name): _effect(*both) for who, name, both in fields}}


def _incidental(changes: Sequence[Change]) -> Iterator[Key]:
    """Fields that no rule changed: the derived, and those of a piece that is new."""
    for it in changes:
        stored = [field.name for field in it.kind.stored] if it.event is ChangeSort.CHANGED else []
        yield from ((it.owner, name) for name in it.fields if name not in stored)


def _update(values: dict[Key, Plain], changes: Sequence[Change]) -> None:
    for it in changes:
        if "name" in it.fields:
            former = it.owner._replace(name=str(it.fields["name"][0]))
            values |= {(it.owner, n): value for (who, n), value in values.items() if who == former}
    values |= _results(changes)


def _adjusted(log: Log) -> Iterator[Key]:
    """The fields that a rule has worked out from what they were, rather than set afresh."""
    for event in every_event(log):
        if isinstance(store := event.site, notes.Write) and any(
            isinstance(it, tree.OldValue | tree.ReadField) and it.field.name == store.field.name
            for it in walk(store.value)
        ):
            yield ref_to(stored_by(event)[0]), store.field.name


def _fields_read(log: Log) -> Iterator[Key]:
    for event in every_event(log):
        if isinstance(event.site, tree.ReadField) and (owner := owner_of(event)):
            yield ref_to(owner), event.site.field.name


class WhatIf:
    """Only the commands that stood at the end are played: one that was undone never happened.

    `unlike_at_start` holds each field that differs before the first command, with both values.
    A command differs if it is refused, says something else, or changes something by another
    amount. To set a field afresh to the same value is the same, whatever it held before.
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
        self._values = was, now  # Of both battles, as far as they have been compared.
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
            outcomes = self.original.played[number - 1].outcome, self.session.outcome
            now = self.session.repeat(was, stack, self._fresh(number))
            unlike = self._unlike(was, now)
            ends_unlike = was.outcome != now.outcome and outcomes != (was.outcome, now.outcome)
            differs = bool(now.error or unlike or ends_unlike or [*was.said] != [*now.said])
            step = Comparison(number, was, now, differs, unlike)
            if step.differs and self.first is None:
                self.first, self.cause = step, next(filter(None, self._suspects(step)), None)
            self.steps.append(step)
            yield step

    @property
    def differing(self) -> dict[int, Result]:
        """How each command that differs now goes, by its number."""
        return {step.number: step.now for step in self.steps if step.differs}

    def finish(self) -> WhatIf:
        for _ in self:
            pass
        return self

    def _unlike(self, was: PlayedCommand, now: Result) -> list[Key]:
        old, new = _effects(was.changes), _effects(now.changes)
        then, ours = self._values
        _update(then, was.changes)
        _update(ours, now.changes)
        # The two sets of rules need not have the same fields, nor show the same.
        either = _incidental([*was.changes, *now.changes])
        unshared = {key for key in either if key not in then or key not in ours}
        unlike = [key for key in old | new if old.get(key) != new.get(key) and key not in unshared]
        adjusted = {*_adjusted(was.log), *_adjusted(now.log)} if unlike else set()
        return [key for key in unlike if key in adjusted or then.get(key) != ours.get(key)]

    def _for_field(self, blame: Blame, key: Key) -> Cause | None:
        (owner, name), machine = key, self.session.machine
        pieces = (it for it in machine.everyone() if ref_to(it) == owner)
        return next((blame.for_field(machine, piece, name) for piece in pieces), None)

    def _suspects(self, step: Comparison) -> Iterator[Cause | None]:
        """The likeliest first: a rule that ran, a value that began unlike, a field's formula."""
        was, now = step.was, step.now
        blame = Blame(was.machine.program, self.session.program)
        if isinstance(now, Refused) and (span := now.error.diagnostics[0].span):
            yield Cause(listing(dict.fromkeys(now.error.by)), span, "refuses it")
        yield from blame.in_traces(events(was.log), events(now.log))
        for key in (*_fields_read(now.log), *step.unlike, *_results(now.changes)):
            if cause := self._start_causes.get(key):
                field = f"{key[0].name}.{key[1]}"
                path, old, new = differences(field, *self.unlike_at_start[key])[0]
                yield replace(cause, effect=f"starts {path} at {new}, not {old}")
        yield from (self._for_field(blame, key) for key in step.unlike)
        if was.outcome != now.outcome and (outcome := self.session.program.outcome):
            yield Cause("the outcome", outcome.span, f"is {now.outcome or 'undecided'}")
