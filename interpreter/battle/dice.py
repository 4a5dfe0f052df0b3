"""Where a command's dice come from: the table, a record, a question, or the seed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...grammar.command import quoted
from ...grammar.diagnostics import Code, problem
from ...grammar.text import fold
from ..values.chances import called_value
from ..values.dice import Called, Random, Roll, Throw, called_text
from ..values.fault import Fault
from ..values.stream import stream

Fallback = Callable[[Throw, str, str], Roll]


class Call(NamedTuple):
    """One value after `rolled`. None leaves the roll to Pennon; a label picks the roll."""

    value: Called | None
    label: str = ""

    def __str__(self) -> str:
        text = "?" if self.value is None else called_text(self.value)
        return f"{quoted(self.label)}={text}" if self.label else text


def from_random(source: Random) -> Fallback:
    def roll(throw: Throw, label: str, subject: str) -> Roll:
        return Roll(label, throw.dice, *throw.roll(source), subject=subject)

    return roll


def from_call(throw: Throw, label: str, subject: str, value: Called) -> Roll:
    try:
        return Roll(label, throw.dice, *called_value(throw, value), given=True, subject=subject)
    except Fault as fault:
        raise problem(
            Code.IMPOSSIBLE_ROLL, f"{fault.title}, for {label}", hint=fault.hint
        ) from None


def _again(throw: Throw, label: str, subject: str, old: Roll) -> Roll | None:
    """An earlier roll's dice, read as this roll reads them."""
    for called in (old.faces, old.value) if old.faces else (old.value,):
        try:
            return Roll(label, throw.dice, *called_value(throw, called), old.given, subject)
        except Fault:
            continue
    return None


def reusing(earlier: Sequence[Roll], otherwise: Fallback) -> Fallback:
    """Take each roll from the first unused one with the same label and dice."""
    unused = list(earlier)

    def roll(throw: Throw, label: str, subject: str) -> Roll:
        alike = [
            old for old in unused if (old.label, old.dice.groups) == (label, throw.dice.groups)
        ]
        for old in sorted(alike, key=lambda old: old.subject != subject):
            if again := _again(throw, label, subject, old):
                unused.remove(old)
                return again
        return otherwise(throw, label, subject)

    return roll


def _as_recorded(throw: Throw, label: str, subject: str, script: list[Roll]) -> Roll:
    if not script or script[0].dice.groups != throw.dice.groups:
        raise problem(
            Code.NOT_REPRODUCED,
            f"it needs a roll of {throw.dice.bare} for {label}, which is not recorded",
        )
    old = script.pop(0)
    roll = from_call(throw, label, subject, old.faces or old.value)
    if called_text(roll.value) != called_text(old.value):
        raise problem(
            Code.NOT_REPRODUCED,
            f"the faces recorded for {label} do not make {called_text(old.value)}",
        )
    return roll._replace(given=old.given)


def _is_for(call: Call, label: str, subject: str) -> bool:
    """A label may be called out without the name of the piece that it starts with."""
    return bool(call.label) and fold(label) in (fold(call.label), fold(f"{subject} {call.label}"))


@dataclass
class CommandDice:
    """The dice of one command: first what was called out with it, then the fallback.

    A `script` of recorded rolls overrules both, and must agree with the calls. `tape` is given
    each roll too, and outlives a command that fails.
    """

    fallback: Fallback
    calls: list[Call] = field(default_factory=list)
    script: list[Roll] | None = None
    tape: list[Roll] = field(default_factory=list)
    rolls: list[Roll] = field(default_factory=list)

    def roll(self, throw: Throw, label: str, subject: str) -> Roll:
        labelled = (call for call in self.calls if _is_for(call, label, subject))
        call = next(labelled, None) or next((call for call in self.calls if not call.label), None)
        if call:
            self.calls.remove(call)
        roll = (
            from_call(throw, label, subject, call.value)
            if call and call.value is not None
            else None
        )
        if self.script is not None:
            called, roll = roll, _as_recorded(throw, label, subject, self.script)
            if called and called.value != roll.value:
                given, recorded = called_text(called.value), called_text(roll.value)
                raise problem(
                    Code.NOT_REPRODUCED,
                    f"it gives {given} for {label}, and the recorded roll is {recorded}",
                )
        self.rolls.append(roll or self.fallback(throw, label, subject))
        self.tape.append(self.rolls[-1])
        return self.rolls[-1]

    @property
    def unused(self) -> list[Call]:
        return [call for call in self.calls if call.value is not None]


def seeded(*seeds: object) -> CommandDice:
    """Dice for work that is no part of the record, and so takes none from it."""
    return CommandDice(from_random(stream(*seeds)))
