"""Where the values of an action's parameter come from, when its moves are listed."""

from enum import Enum, auto

from .declarations import Local, Routine
from .effects import EffectFinder, Effects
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
