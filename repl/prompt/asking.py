"""`dice ask`: asks the table for each roll."""

from __future__ import annotations

from ...grammar.command import Item, command_source
from ...grammar.diagnostics import Code, PennonError, problem
from ...grammar.source import Span
from ...interpreter.battle.dice import from_call
from ...interpreter.commands.called import _read_call as read_call
from ...interpreter.explain.arithmetic import roll_title
from ...interpreter.values.dice import Roll, Throw
from ..screen import Screen
from .lines import Lines


def _question(throw: Throw, label: str, subject: str) -> str:
    hints = []
    if throw.keep:
        hints.append(f"keep {'highest' if throw.keep[1] else 'lowest'} {throw.keep[0]}")
    hints += ["exploding"] * throw.exploding + ["successes"] * bool(throw.scores)
    hints += ["each face, like 6+4+1"] * throw.listed + ["before its modifier"] * bool(
        throw.dice.plus
    )
    how = f" ({', '.join(hints)})" if hints else ""
    return f"  {roll_title(label, subject)} {throw.dice.bare}{how}? "


class Asker:
    """If `side` is set, it asks only in commands whose first piece is on that side."""

    def __init__(self, lines: Lines, screen: Screen, on: bool) -> None:
        self.lines, self.screen, self.on = lines, screen, on
        self.side: str | None = None

    def __call__(self, throw: Throw, label: str, subject: str, side: str | None) -> Roll | None:
        while self.on and self.side in (None, side):
            try:
                source = command_source(self.lines.answer(_question(throw, label, subject)))
                text = "+".join(source.text.replace("+", " ").replace(",", " ").split()) or "?"
                value = read_call(Item(text, Span(source, 0, len(source.text)))).value
                return None if value is None else from_call(throw, label, subject, value)
            except EOFError:
                raise problem(
                    Code.USAGE, f"no roll was given for {label}, so the command is cancelled"
                ) from None
            except PennonError as error:
                if not self.lines.interactive:
                    raise
                self.screen.report(error.diagnostics)
        return None
