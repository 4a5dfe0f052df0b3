"""What the prompt is doing, which its toolbar and completion follow."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...interpreter.api.play import Answers, LiveBattle


@dataclass
class PromptState:
    """`asking` says which rolls the table is asked for, and holds no answers.

    While stepping through a replay, `stepping` holds the stepper's own commands, described.
    """

    asking: Answers = field(default_factory=Answers)
    stepping: dict[str, str] = field(default_factory=dict)
    battle: LiveBattle = field(init=False)  # It cannot be opened until its questions are answered.
