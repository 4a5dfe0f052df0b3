"""The working behind a command, as data for a front end to draw."""

from ...battle.explain.blame import Cause
from ...battle.explain.differences import differences
from ...battle.explain.reasons import Reason, ReasonSort
from ...battle.explain.rolls import BEYOND, roll_text, roll_title
from ...battle.explain.story import LineSort, StoryLine, story

__all__ = [
    "BEYOND",
    "Cause",
    "LineSort",
    "Reason",
    "ReasonSort",
    "StoryLine",
    "differences",
    "roll_text",
    "roll_title",
    "story",
]
