"""What the prompt is doing, which its toolbar and completion follow."""

from __future__ import annotations

from dataclasses import dataclass, field

from pennon.interpreter.api.play.live_battle import Answers, LiveBattle
from pennon.interpreter.battle.commands.types import DiceMode


@dataclass
class PromptState:
    """`dice` says which rolls the table is asked for.

    While stepping through a replay, `stepping` holds the stepper's own commands, described.
    """

    dice: DiceMode = field(default_factory=DiceMode)
    stepping: dict[str, str] = field(default_factory=dict)
    battle: LiveBattle = field(init=False)  # It cannot be opened until its questions are answered.

    def asking(self, ask_choices: bool) -> Answers:
        side = self.dice.side.name if self.dice.side else None
        return Answers(bool(self.dice.ask), side, (), ask_choices)
