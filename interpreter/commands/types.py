"""Every command, as data. One holds names and values, and so belongs to no machine."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from ...grammar.command import Item
from ...grammar.frozen import Frozen
from ...grammar.source import Span
from ..runtime.snapshot import Ref
from ..values.dice import Dice
from ..values.numbers import Number
from .called import CalledRoll


class ToRoll(NamedTuple):
    """Dice that were typed where a number belongs."""

    dice: Dice


class Formula(NamedTuple):
    """A number that is worked out when the command runs."""

    text: str


Argument = Number | bool | str | Dice | None | Ref | ToRoll | Formula | tuple["Argument", ...]
Calls = tuple[CalledRoll, ...]


# Plays: what one transaction carries out. `calls` is what follows `rolled`.


class Act(Frozen):
    """One of the game's actions. It is done once for each piece of the argument at `repeated`."""

    action: str
    arguments: tuple[Argument, ...]
    repeated: int | None = None
    forced: bool = False
    calls: Calls = ()


class Assigner(StrEnum):
    BECOMES = "="
    GAINS = "+="
    LOSES = "-="


class SetField(Frozen):
    """`signed` marks a number typed with a sign, which may have been meant as a change."""

    owner: Ref
    field: str
    value: Argument
    assigner: Assigner = Assigner.BECOMES
    quietly: bool = False
    signed: bool = False
    calls: Calls = ()


class AddPiece(Frozen):
    """`settings` are the fields as they were given, and `values` is what they come to."""

    name: str
    side: Ref
    kind: str
    values: tuple[tuple[str, Argument], ...]
    settings: tuple[tuple[str, tuple[str, ...]], ...]
    calls: Calls = ()


class RemovePieces(Frozen):
    pieces: tuple[Ref, ...]
    calls: Calls = ()


class Note(Frozen):
    text: str
    calls: Calls = ()


Play = Act | SetField | AddPiece | RemovePieces | Note


# Changes of rules


class Use(Frozen):
    rules: str
    span: Span | None = None


class Unuse(Frozen):
    rules: str


class Reload(Frozen):
    pass


RuleChange = Use | Unuse | Reload


# Commands about other commands


class Undo(Frozen):
    count: int = 1


class Redo(Frozen):
    count: int = 1


class Amend(Frozen):
    number: int
    correction: Play


class Auto(Frozen):
    side: Ref | None = None
    to_end: bool = False


# Commands that leave the battle as it is


class Evaluate(Frozen):
    formula: str


class RollDice(Frozen):
    dice: str


class Status(Frozen):
    pass


class Show(Frozen):
    owner: Ref


class Options(Frozen):
    only: Ref | None = None


class WhyCommand(Frozen):
    """With no number, the last thing that was tried."""

    number: int | None = None
    span: Span | None = None


class WhyField(Frozen):
    owner: Ref
    field: str


class ShowLog(Frozen):
    last: int | None = None


class ShowRules(Frozen):
    name: str | None = None


class Help(Frozen):
    topic: Item | None = None


class Odds(Frozen):
    """Its parts stay text, since they are read in the battle that the odds are worked out in."""

    play: str
    formula: str | None


class Simulate(Frozen):
    battles: int
    seed: int | None = None


class Export(Frozen):
    file: str


# Commands for the prompt itself


class DiceMode(Frozen):
    """Whether the table is asked for rolls, and for whose. None leaves that as it is."""

    ask: bool | None = None
    side: Ref | None = None


class Quit(Frozen):
    pass


Recorded = Play | RuleChange | Undo | Redo | Amend
BattleCommand = Recorded | Auto | Evaluate | RollDice
Look = (
    Status | Show | Options | WhyCommand | WhyField | ShowLog | ShowRules | Help
    | Odds | Simulate | Export
)  # fmt: skip
Command = BattleCommand | Look | DiceMode | Quit
