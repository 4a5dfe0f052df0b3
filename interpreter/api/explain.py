"""The working behind a command, as data for a front end to draw."""

from ..explain.blame import Cause
from ..explain.reasons import Reason, ReasonSort
from ..explain.rolls import roll_text, roll_title
from ..explain.story import LineSort, StoryLine, story

__all__ = [
    "Cause",
    "LineSort",
    "Reason",
    "ReasonSort",
    "StoryLine",
    "roll_text",
    "roll_title",
    "story",
]
