"""What a piece of text is for. Each front end gives every role a look of its own."""

from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    PLAIN = "plain"
    HEADING = "heading"
    STRONG = "strong"  # A name or a value that the eye should find first.
    ASIDE = "aside"
    WARNING = "warning"
    ERROR = "error"
    SUCCESS = "success"
    WARNING_LABEL = "warning-label"
    ERROR_LABEL = "error-label"
    GUTTER = "gutter"  # Leads a quoted line, or its caret, which must keep their columns.
    PLACE = "place"  # A file, or a line in one.
    ROLL = "roll"
    TABLE_ROW = "table-row"
    CONDITION = "condition"
    HEADLINE = "headline"
    OUTCOME = "outcome"
    USUAL = "usual"  # A value that is as it was at first.
    CHANGED = "changed"
    DERIVED = "derived"
    QUOTATION = "quotation"
    BAR = "bar"
    FIRST_SIDE = "first-side"  # These are for a map.
    SECOND_SIDE = "second-side"
    FIRST_GROUND = "first-ground"
    SECOND_GROUND = "second-ground"
    THIRD_GROUND = "third-ground"
    MARKED = "marked"


class Note(NamedTuple):
    """A sentence of Pennon's own."""

    text: str
    role: Role = Role.PLAIN
