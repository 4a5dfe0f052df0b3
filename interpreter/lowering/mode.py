"""The ways in which rules are run."""

from enum import Enum


class Mode(Enum):
    TABLE = "table"  # Keeps a trace, can be undone, and asks a source for its dice.
    ODDS = "odds"  # The same, without the trace.
    SIMULATION = "fast"  # Rolls its own dice, caches derived fields, and cannot be undone.
