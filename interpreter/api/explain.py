"""The working behind a command, as data for a front end to draw."""

from ..explain.blame import Cause
from ..explain.differences import differences
from ..explain.reasons import Reason, ReasonSort
from ..explain.rolls import BEYOND, roll_text, roll_title
from ..explain.story import LineSort, StoryLine, story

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
