"""Where the values of an action's parameter come from, when its moves are listed."""

from enum import Enum, auto

from .declarations import Kind, Local, Program, Routine
from .effects import EffectFinder, Effects
from .sequence import Preference
from .types import TRUTH, ListOf, PieceOf, Words


class ValueSource(Enum):
    CHOICES = auto()
    DEFAULT = auto()  # A move is left with it, as for a bonus that the table would judge.
    TYPE = auto()  # Each piece of a kind, each word of a set, or yes and no.
    OPEN = auto()  # The rules give no list, as for most numbers and texts.


def value_source(parameter: Local, effects: EffectFinder) -> ValueSource:
    if parameter.choices:
        return ValueSource.CHOICES
    default, type_ = parameter.default, parameter.type
    if isinstance(type_, PieceOf):
        return ValueSource.TYPE
    if default and not effects.of_routine(default) & Effects.NOTICEABLE:
        return ValueSource.DEFAULT
    return ValueSource.TYPE if isinstance(type_, Words) or type_ == TRUTH else ValueSource.OPEN


def open_parameter(action: Routine, effects: EffectFinder) -> Local | None:
    """The first, if it has any. Then its moves cannot be listed."""
    found = (it for it in action.parameters if value_source(it, effects) is ValueSource.OPEN)
    return next(found, None)


def owner_type(action: Routine) -> PieceOf | None:
    """Of the piece or side that it begins with, alone or in a list. Its moves are that one's."""
    first = action.parameters[0].type if action.parameters else None
    owner = first.item if isinstance(first, ListOf) else first
    return owner if isinstance(owner, PieceOf) and owner.kind.can_act else None


def preferences_over(program: Program, action: Routine) -> list[Preference]:
    """The `prefer` lines that may take the place of this command of a tactic's, in order."""

    def owners(of: Routine) -> set[Kind]:
        owner = owner_type(of)
        return {*owner.kind.family} if owner and owner == of.parameters[0].type else set()

    if not (sequence := program.sequence) or program.plays_by_sequence:
        return []
    mates = {it for phase in sequence.naming(action) for it in phase.actions}
    lines = (it for it in sequence.preferences if it.action in mates)
    return [it for it in lines if owners(it.action) & owners(action)]
