"""Where a command's dice come from: the table, a record, an earlier run, or the seed."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from ...values.chances import called_value
from ...values.dice import Random, Roll, RollValue, Throw, called_text
from ...values.fault import Fault
from ...values.stream import stream
from ..commands.typed_rolls import (
    AddedTo,
    OneOff,
    TypedRoll,
    added_to_each,
    names_of_roll,
    not_dice,
)
from .picks import named, pick_again, pick_called
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.text import fold

# Makes a roll, given its label and the name of the piece that it is for.
Fallback = Callable[[Throw, str, str], Roll]


def from_random(source: Random) -> Fallback:
    def roll(throw: Throw, label: str, subject: str) -> Roll:
        return Roll(label, throw.dice, *throw.roll(source), subject=subject)

    return roll


def from_seeds(*seeds: object) -> Fallback:
    """Seeding takes a while, so it waits for the first roll."""
    source: Fallback | None = None

    def roll(throw: Throw, label: str, subject: str) -> Roll:
        nonlocal source
        source = source or from_random(stream(*seeds))
        return source(throw, label, subject)

    return roll


def from_call(throw: Throw, label: str, subject: str, value: RollValue | str) -> Roll:
    if throw.among:
        return pick_called(throw, label, subject, value)
    if isinstance(value, str):
        raise not_dice(value)
    try:
        return Roll(label, throw.dice, *called_value(throw, value), given=True, subject=subject)
    except Fault as fault:
        title = f"{fault.title}, for {label}"
        raise problem(Code.IMPOSSIBLE_ROLL, title, hint=fault.hint) from None


def _again(throw: Throw, label: str, subject: str, old: Roll) -> Roll | None:
    """An earlier roll's dice, read as this roll reads them."""
    if throw.among:
        return pick_again(throw, label, subject, old)
    for called in (old.faces, old.value) if old.faces else (old.value,):
        try:
            return Roll(label, throw.dice, *called_value(throw, called), old.given, subject)
        except Fault:
            continue
    return None


def reusing(earlier: Sequence[Roll], otherwise: Fallback) -> Fallback:
    """Take each roll from the first unused one with its label and dice: the same piece's if any."""
    alike: dict[Hashable, list[int]] = defaultdict(list)
    for at, old in enumerate(earlier):
        for whose in (old.subject, None):
            alike[old.label, None if old.picked else old.dice.groups, whose].append(at)
    used: set[int] = set()
    untried: dict[Hashable, Iterator[int]] = {}  # So that no throw looks at a roll twice.

    def roll(throw: Throw, label: str, subject: str) -> Roll:
        for whose in (subject, None):
            candidates = iter(alike[label, None if throw.among else throw.dice.groups, whose])
            for at in untried.setdefault((label, throw, whose), candidates):
                if at not in used and (again := _again(throw, label, subject, earlier[at])):
                    used.add(at)
                    return again
        return otherwise(throw, label, subject)

    return roll


def _as_recorded(throw: Throw, label: str, subject: str, script: deque[Roll]) -> Roll:
    if throw.among and script and (picked := script[0].picked):
        return pick_called(throw, label, subject, picked.name)._replace(
            given=script.popleft().given
        )
    if not script or throw.among or script[0].dice.groups != throw.dice.groups:
        title = f"it needs {throw.wanted} for {label}, which is not recorded"
        raise problem(Code.NOT_REPRODUCED, title)
    old = script.popleft()
    roll = from_call(throw, label, subject, old.faces or old.value)
    if called_text(roll.value) != called_text(old.value):
        title = f"the faces recorded for {label} do not make {called_text(old.value)}"
        raise problem(Code.NOT_REPRODUCED, title)
    return roll._replace(given=old.given, modifier=old.modifier)


class CommandDice:
    """The dice of one command: first what was called out with it, then the fallback.

    A `script` of recorded rolls overrules both, and must agree with the calls. Each of the
    `one_offs` modifies every roll that has its label.
    """

    def __init__(
        self, fallback: Fallback, calls: Iterable[TypedRoll] = (), script: deque[Roll] | None = None
    ) -> None:
        self.fallback, self.script = fallback, script
        self.rolls: list[Roll] = []
        self.one_offs: Sequence[OneOff] = ()
        self._used: set[OneOff] = set()
        self._waiting: dict[str, deque[tuple[int, TypedRoll]]] = {}
        for at, call in enumerate(calls):
            key = fold(call.label) or call.label
            self._waiting.setdefault(key, deque()).append((at, call))

    def _next_call(self, label: str, subject: str) -> RollValue | str | None:
        """A label may be called out without the name of the piece that it starts with."""
        keys = names_of_roll(label, subject)[:2]
        labelled = [self._waiting[key] for key in keys if key and self._waiting.get(key)]
        calls = min(labelled, key=lambda it: it[0][0]) if labelled else self._waiting.get("")
        return calls.popleft()[1].value if calls else None

    def roll(self, throw: Throw, label: str, subject: str) -> Roll:
        found = [it for it in self.one_offs if it.is_for(label, subject) and it.fits(throw)]
        throw = throw.raised(added_to_each(found)) if found else throw
        value = self._next_call(label, subject) if self._waiting else None
        called = None if value is None else from_call(throw, label, subject, value)
        if self.script is None:
            roll = called or named(throw, self.fallback(throw, label, subject))
        else:
            roll = _as_recorded(throw, label, subject, self.script)
            if called and called.value != roll.value:
                given, recorded = (
                    it.picked.name if it.picked else called_text(it.value) for it in (called, roll)
                )
                title = f"it gives {given} for {label}, and the recorded roll is {recorded}"
                raise problem(Code.NOT_REPRODUCED, title)
        if found or roll.modifier:
            roll = self._modified(roll, found)
        self.rolls.append(roll)
        return roll

    def added_to_each(self, label: str, subject: str) -> int:
        return added_to_each(it for it in self.one_offs if it.is_for(label, subject))

    def _modified(self, roll: Roll, found: list[OneOff]) -> Roll:
        self._used.update(found)
        modifier = sum(it.amount for it in found if it.added_to is not AddedTo.EACH)
        if self.script is not None and modifier != roll.modifier:
            title = f"the modifier recorded for {roll.label} is not the one that it gives"
            raise problem(Code.NOT_REPRODUCED, title)
        return roll._replace(modifier=modifier, each=added_to_each(found))

    def drawing_from(self, fallback: Fallback) -> CommandDice:
        """Other dice with these modifiers. What either takes counts as used."""
        dice = CommandDice(fallback)
        dice.one_offs, dice._used = self.one_offs, self._used
        return dice

    @property
    def unused_one_offs(self) -> list[OneOff]:
        return [it for it in self.one_offs if it not in self._used]

    @property
    def unused(self) -> list[TypedRoll]:
        left = sorted(it for calls in self._waiting.values() for it in calls)
        return [call for _, call in left if call.value is not None]


def seeded(*seeds: object) -> CommandDice:
    """Dice for work that is no part of the record, and so takes none from it."""
    return CommandDice(from_seeds(*seeds))
