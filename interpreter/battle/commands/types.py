"""Every command, as data. One holds names and values, and so belongs to no machine."""

from dataclasses import KW_ONLY
from enum import StrEnum
from typing import NamedTuple, TypeGuard

from ...engine.runtime.snapshot import Ref
from ...values.conditions import ConditionSpec, Edge, Modifier
from ...values.dice import Dice
from ...values.numbers import Number
from ...values.records import Record
from .typed_rolls import OneOff, TypedRoll
from pennon.grammar.command import Item, quoted
from pennon.grammar.frozen import Frozen
from pennon.grammar.source import Span


class ToRoll(NamedTuple):
    """Dice that were typed where a number belongs."""

    dice: Dice

    def __str__(self) -> str:
        return str(self.dice)


class Formula(NamedTuple):
    """A number that is worked out when the command runs."""

    text: str

    def __str__(self) -> str:
        return quoted(self.text)


class RecordNamed(NamedTuple):
    """A record that is found when the command runs, so that it is as it stands then."""

    label: str

    def __str__(self) -> str:
        return quoted(self.label)


Argument = (
    Number | bool | str | Dice | None | Ref | Record | ToRoll | Formula | RecordNamed
    | tuple["Argument", ...]
)  # fmt: skip
Calls = tuple[TypedRoll, ...]
Path = tuple[int | str, ...]  # Within a field: positions from 1, and records' fields.


def is_list(value: Argument) -> TypeGuard[tuple[Argument, ...]]:
    return type(value) is tuple  # Dice, records and names are sorts of tuple too.


# Plays: what one transaction carries out


class _Play(Frozen):
    """Its clauses: what follows `with`, `rolled` and `answered`."""

    _: KW_ONLY
    one_offs: tuple[OneOff, ...] = ()
    calls: Calls = ()
    answers: tuple[Item, ...] = ()


class Act(_Play):
    """One of the game's actions. It is done once for each piece of the argument at `repeated`."""

    action: str
    arguments: tuple[Argument, ...]
    repeated: int | None = None
    forced: bool = False


class Assigner(StrEnum):
    BECOMES = "="
    GAINS = "+="
    LOSES = "-="


class SetField(_Play):
    owner: Ref
    field: str
    value: Argument
    assigner: Assigner = Assigner.BECOMES
    quietly: bool = False
    path: Path = ()


class AddPiece(_Play):
    """`settings` are the fields as they are recorded, and `values` is what they come to."""

    name: str
    side: Ref
    kind: str
    values: tuple[tuple[str, Argument], ...]
    settings: tuple[str, ...]
    notes: str = ""
    gifts: tuple[ConditionSpec, ...] = ()


class RemovePieces(_Play):
    pieces: tuple[Ref, ...]


class RenamePiece(_Play):
    piece: Ref
    name: str


class Lasting(NamedTuple):
    time: Argument
    clock: str


class NextTurn(NamedTuple):
    """With no `whose`, it is the bearer's."""

    edge: Edge
    whose: Ref | None


class GiveCondition(_Play):
    """Only a condition that the rules lack has `modifiers`."""

    name: str
    owners: tuple[Ref, ...]
    lasting: Lasting | None = None
    modifiers: tuple[Modifier, ...] = ()
    until: NextTurn | None = None


class TakeCondition(_Play):
    name: str
    owners: tuple[Ref, ...]


class Note(_Play):
    text: str


class EndPhase(_Play):
    """`done`."""

    forced: bool = False


class Delay(_Play):
    """Until the end of the loop, or until `after` that one's turn."""

    after: Ref | None = None


Play = (
    Act | SetField | AddPiece | RemovePieces | RenamePiece | GiveCondition | TakeCondition | Note
    | EndPhase | Delay
)  # fmt: skip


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
    """With no `correction`, the later changes of rules are moved to before that command."""

    number: int
    correction: Play | None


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
    """With a `field`, just what is at the end of the `path` within that."""

    owner: Ref
    field: str = ""
    path: Path = ()


class Options(Frozen):
    only: Ref | None = None


class ShowMap(Frozen):
    piece: Ref | None = None


class WhyCommand(Frozen):
    """With no number, the last thing that was tried."""

    number: int | None = None
    span: Span | None = None


class WhyField(Frozen):
    owner: Ref
    field: str
    path: Path = ()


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


class Advise(Frozen):
    """With neither a piece or side, nor `plays` to weigh, it is for whoever is to act."""

    who: Ref | None = None
    plays: tuple[Play, ...] = ()


class Export(Frozen):
    file: str
    sides: tuple[str, ...] = ()


# Commands for the prompt itself


class DiceMode(Frozen):
    """Whether the table is asked for rolls, and for whose. None leaves that as it is."""

    ask: bool | None = None
    side: Ref | None = None


class Strength(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class Computer(Frozen):
    """The sides that it plays. None leaves that as it is."""

    sides: tuple[Ref, ...] | None = None
    strength: Strength = Strength.NORMAL


class Quit(Frozen):
    pass


Recorded = Play | RuleChange | Undo | Redo | Amend
BattleCommand = Recorded | Auto | Evaluate | RollDice
Query = (
    Status | Show | Options | WhyCommand | WhyField | ShowLog | ShowRules | Help
    | Odds | Simulate | Advise | Export | ShowMap
)  # fmt: skip
Setting = DiceMode | Computer  # It is recorded, but is no step of the battle.
Command = BattleCommand | Query | Setting | Quit
