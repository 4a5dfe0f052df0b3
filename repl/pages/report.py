"""A recorded battle as a page, with a what-if beside it if one is asked for.

The battle is replayed and verified first, so the page tells only what its rules and dice give.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ...grammar.diagnostics import plural
from ...interpreter.battle.session import Session
from ...interpreter.sources.layers import Stack
from ...interpreter.transcripts.reading import Transcript
from ...interpreter.transcripts.replay import Replayer
from ...interpreter.transcripts.what_if import WhatIf
from . import rosters
from .document import Block, Group, Heading, Page, Paragraph, Table, joined, series, strong, term
from .history import careers
from .markdown import as_markdown
from .narrative import firings, tale, turning_points
from .web import as_html


def report(transcript: Transcript, rules: Sequence[str], html: bool) -> str:
    """Raises `PennonError` if the battle does not reproduce, or cannot be set up under `rules`."""
    session = Replayer(transcript).finish()
    what_if = WhatIf(session, rules).finish() if rules else None
    blocks = _Report(session, what_if, html).blocks()
    page = Page("report", session.scenario.title, [*_opening(session, transcript)], [*blocks])
    return as_html(page) if html else as_markdown(page)


def _verdict(outcome: str | None) -> str:
    return {None: "Undecided", "draw": "A draw"}.get(outcome, f"Victory for {outcome}")


def _rules_title(stack: Stack) -> str:
    game, *house_rules = (layer.title for layer in stack)
    return f"{game}, with {series(house_rules)}" if house_rules else game


def _opening(session: Session, transcript: Transcript) -> Iterator[Block]:
    moves = session.moves
    rolls = sum(len(move.rolls) for move in moves)
    length = f"after {plural(len(moves) - 1, 'command')} and {plural(rolls, 'roll')}."
    yield Paragraph(f"{strong(_verdict(session.outcome))} {length}", "verdict")
    first, last = (_rules_title(move.machine.program.stack) for move in (moves[0], moves[-1]))
    ending = f"It ended under {last}." if last != first else ""
    torn = "Its record breaks off in the middle of a command." if transcript.torn else ""
    yield Paragraph(joined(f"Fought under {first}.", ending, torn), "caption")


class _Report:
    def __init__(self, session: Session, what_if: WhatIf | None, html: bool) -> None:
        self.session, self.what_if, self.html = session, what_if, html
        self.fired = firings(session.moves)
        self.careers = careers((move.changes for move in session.moves), session.machine)
        self.others = None
        if what_if:
            turns = [what_if.session.opening, *(step.now for step in what_if.steps)]
            self.others = careers((turn.changes for turn in turns), what_if.session.machine)

    def blocks(self) -> Iterator[Block]:
        steps = self.what_if.steps if self.what_if else []
        if self.what_if:
            yield from self._comparison(self.what_if)
        yield Heading("The forces")
        yield rosters.forces(self.careers)
        yield from self._strength()
        if self.fired:
            yield Heading("Turning points")
            yield turning_points(self.fired)
        if story := [*tale(self.session.moves, {it.number: it for it in steps if it.differs})]:
            yield Heading("The story")
            yield Group("story", story)
        yield Heading("The survivors")
        yield Paragraph(self._head_count(), "caption")
        yield rosters.survivors(self.careers, self.others)

    def _head_count(self) -> str:
        tally = rosters.tally(self.careers).items()
        counts = "; ".join(f"{count} for {side}" for side, count in tally) or "none"
        if any(piece.survives is None for piece in self.careers.values()):
            return f"Pieces still in the battle, in whatever state: {counts}."
        return f"Pieces that came through: {counts}."

    def _strength(self) -> Iterator[Block]:
        marks: dict[str, list[int]] = {}
        for firing in self.fired:
            marks.setdefault(firing.piece, []).append(firing.number)
        commands = len(self.session.moves) - 1
        if table := rosters.strengths(self.careers, self.others, commands, marks):
            caption = "From the opening to the last command, each to its own scale."
            if self.html and marks.keys() & self.careers.keys():
                caption += " A dot is a turning point."
            if self.html and self.what_if:
                caption += " A dashed line is the what-if, where it differs."
            yield from (Heading("Strength"), Paragraph(caption, "caption"), table)

    def _comparison(self, what_if: WhatIf) -> Iterator[Block]:
        sessions = (self.session, what_if.session)
        was, now = rosters.tally(self.careers), rosters.tally(self.others or {})
        rows = [
            ["Rules", *(_rules_title(it.moves[0].machine.program.stack) for it in sessions)],
            ["Result", *(_verdict(it.outcome) for it in sessions)],
            *([f"Survivors: {it}", was.get(it, "–"), now.get(it, "–")] for it in was | now),
        ]
        yield Heading("What if")
        yield Table(["", "What happened", "What if"], rows, "pieces")
        yield Paragraph(joined(*_departure(what_if)))
        method = "The same commands were given, with the same dice wherever they fit."
        yield Paragraph(method, "caption")


def _departure(what_if: WhatIf) -> Iterator[str]:
    if unlike := dict.fromkeys(name for _, name in what_if.unlike_at_start):
        yield f"The battle opens with different values for {series(map(term, unlike))}."
    if what_if.first is None:
        yield "No command goes differently."
        return
    yield f"It first goes differently at command {what_if.first.number},"
    yield strong(what_if.first.was.text) + ("," if what_if.cause else ".")
    if cause := what_if.cause:
        rule = re.sub("`(.*?)`", lambda name: term(name[1]), cause.rule.removeprefix("define "))
        yield f"where {rule} {cause.effect or 'has changed'}."
    differing = sum(step.differs for step in what_if.steps)
    refused = sum(step.now.error is not None for step in what_if.steps)
    yield f"Commands that differ: {differing} of {len(what_if.steps)}."
    if refused:
        yield f"Of those, {refused} could not be carried out."
