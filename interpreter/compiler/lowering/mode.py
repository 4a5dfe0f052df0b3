"""The ways in which rules are run. They differ in where dice come from and in what is kept.

They never differ in a result, in a fault, or in the work that is charged.
"""

from enum import Enum


class Mode(Enum):
    TABLE = "table"  # Asks a source for its dice, and keeps a journal and a trace.
    ODDS = "odds"  # The same, without the trace.
    SIMULATION = "simulation"  # Draws its own dice and keeps nothing, so it may cache and inline.
