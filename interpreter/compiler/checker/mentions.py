"""What the checker notes of each name that it resolves, for the index of references."""

from enum import Enum, auto
from typing import NamedTuple

from ..program.declarations import Field, Kind, Local, Routine
from ..program.tables import Table
from pennon.grammar.source import Span


class Category(Enum):
    KIND = auto()
    RECORD = auto()
    CLOCK = auto()
    CONDITION = auto()
    WORD_SET = auto()
    WORD = auto()
    FIELD = auto()
    TABLE = auto()
    COLUMN = auto()
    DEFINE = auto()
    ACTION = auto()
    STEP = auto()
    CONSTRAINT = auto()
    TRIGGER = auto()
    VARIABLE = auto()


class Symbol(NamedTuple):
    """One named thing, however many subkinds and house rules declare it again.

    `owner` tells namesakes apart: it is the first kind to have a field, a column's table, or the
    place where a variable starts. A word is the same word in every set that holds it.
    """

    category: Category
    name: str
    owner: str | Span = ""


Named = Symbol | Field | Local | Routine | Kind | Table
Mention = tuple[Span, Named]
