"""The players' view: what is left to be seen when one side's numbers are hidden.

A rule may say anything, so every number in free text is masked, whoever's it is. Only what is known
to be another side's own is let through: its fields, their changes, and its rolls.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.text import Text

from ...views.result import change_lines, outcome_line
from .blocks import Block
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.interpreter.api.forms.menus import sides_of_pieces
from pennon.interpreter.api.play import status as standing
from pennon.interpreter.api.play.details import HeldCondition
from pennon.interpreter.api.play.explain import LineSort, roll_text, roll_title, story
from pennon.interpreter.api.play.live_battle import Change, Done, Events, Session, shown_fields
from pennon.interpreter.values.plain import Plain, text_of

_NUMBER = r"[-+\u2212]?\d+(?:[.,/]\d+)*"
MASK = "?"


class PlayerView:
    def __init__(self, session: Session, side: str) -> None:
        self.side, sides = side, sides_of_pieces(session)
        self._open = {name for name, it in sides.items() if it != side}
        names = [it for it in {*sides, *sides.values()} if re.search(r"[^\W\d]", it)]
        numbered = sorted((it for it in names if re.search(r"\d", it)), key=len, reverse=True)
        # The battle's own counts are everybody's: `Round 3`.
        counts = (rf"{re.escape(it)} \d+" for it in shown_fields(session.program.battle))
        kept = "|".join([*map(re.escape, numbered), *counts]) or "(?!)"
        self._numbers = re.compile(rf"(?<!\w)(?P<kept>{kept})(?!\w)|{_NUMBER}", re.IGNORECASE)

    def text(self, text: str) -> str:
        return self._numbers.sub(lambda found: found["kept"] or MASK, text)

    def blocks(self, blocks: list[Block]) -> list[Block]:
        return [
            Block(
                lines=[
                    [(self.text(text), styles) for text, styles in line] for line in it["lines"]
                ],
                fixed=it["fixed"],
            )
            for it in blocks
        ]

    def hides(self, name: str, group: str = "piece") -> bool:
        """A piece that has left may be anyone's, and the battle's fields may sum up anyone."""
        if group == "piece":
            return name not in self._open
        return group != "side" or name == self.side

    def refusal(self) -> PennonError:
        return problem(
            Code.MISPLACED, f"this could show the numbers of {self.side}, which are hidden"
        )

    def _has_numbers(self, value: Plain) -> bool:
        return self.text(text := text_of(value)) != text or isinstance(value, dict)

    # How the battle stands

    def _fields(self, fields: standing.Fields) -> standing.Fields:
        return {name: it for name, it in fields.items() if not self._has_numbers(it)}

    def _held(self, conditions: Sequence[HeldCondition]) -> list[HeldCondition]:
        return [it._replace(left="") for it in conditions]

    def _piece(self, piece: standing.PieceStatus) -> standing.PieceStatus:
        details = {name: it for name, it in piece.details.items() if not self._has_numbers(it)}
        return piece._replace(
            fields=self._fields(piece.fields),
            conditions=self._held(piece.conditions),
            details=details,
        )

    def _side(self, side: standing.SideStatus) -> standing.SideStatus:
        if side.name != self.side:
            return side
        pieces = [*map(self._piece, side.pieces)]
        return side._replace(
            fields=self._fields(side.fields), pieces=pieces, conditions=self._held(side.conditions)
        )

    def status(self, status: standing.StatusAnswer) -> standing.StatusAnswer:
        sides = [*map(self._side, status.sides)]
        return status._replace(sides=sides, headline=self.text(status.headline))

    # What happened

    def _change(self, change: Change) -> Change:
        if not self.hides(change.owner.name, change.owner.group):
            return change
        fields = {
            name: pair
            for name, pair in change.fields.items()
            if not any(isinstance(it, list) or self._has_numbers(it) for it in pair)
        }
        conditions = [it._replace(left="") for it in change.conditions]
        return replace(change, fields=fields, conditions=conditions)

    def story(self, events: Events) -> Iterator[Text]:
        """A roll comes without its working, which holds the number that it had to beat."""
        rolls, lines = [it for it in events.rolls if not self.hides(it.subject)], story(events.log)
        for line in lines:
            if line.sort is LineSort.ROLL:
                title = roll_title(rolls[0].label, rolls[0].subject) if rolls else None
                if title and line.text.startswith(f"{title} {rolls[0].dice.bare} = "):
                    yield Text(f"  {roll_text(rolls.pop(0)._replace(faces=()))}", "cyan")
            elif line.sort is not LineSort.SUM:
                yield Text(self.text(line.text))
        told = sum(line.sort is LineSort.SAY for line in lines)
        yield from (Text(self.text(it)) for it in events.said[told:])

    def events(self, events: Events) -> Iterator[Text]:
        yield from self.story(events)
        yield from (Text(self.text(note), "yellow") for note in events.notes)
        yield from change_lines([*map(self._change, events.changes)])
        if isinstance(events, Done) and events.decided and events.outcome:
            yield outcome_line(events.outcome)
