"""A recorded battle as a page, with a what-if beside it if one is asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from . import rosters
from .document import Block, Grid, Group, Heading, Page, Paragraph
from .markdown import as_markdown
from .narrative import conditions, shown_fields, tale, tide_of_battle, turning_points
from .styled import Styled, Text, concat, rules_title, series, spaced, strong, term
from .web import as_html
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.pages import Chronicle, Tide, WhatIf, report_facts
from pennon.interpreter.api.play.explain import Cause
from pennon.interpreter.compiler.program.declarations import Sort


def report(chronicle: Chronicle, html: bool) -> str:
    page = Page(
        "report.css",
        chronicle.session.scenario.title,
        [*_opening(chronicle)],
        [*_blocks(chronicle, html)],
    )
    return as_html(page) if html else as_markdown(page)


def _verdict(outcome: str | None) -> str:
    return {None: "Undecided", "draw": "A draw"}.get(outcome, f"Victory for {outcome}")


def _opening(chronicle: Chronicle) -> Iterator[Block]:
    played = chronicle.session.played
    commands, rolls = len(played) - 1, sum(len(it.rolls) for it in played)
    length = f"after {plural(commands, 'command')} and {plural(rolls, 'roll')}."
    yield Paragraph(spaced(strong(_verdict(played[-1].outcome)), length), "verdict")
    first, last = (rules_title(played[at].machine.program.stack) for at in (0, -1))
    ending = f"It ended under {last}." if last != first else ""
    torn = "Its record breaks off in the middle of a command." if chronicle.torn else ""
    yield Paragraph(spaced(f"Fought under {first}.", ending, torn), "caption")


def _blocks(chronicle: Chronicle, html: bool) -> Iterator[Block]:
    careers = chronicle.careers
    if chronicle.what_if:
        yield from _comparison(chronicle, chronicle.what_if)
    yield from (Heading("The forces"), rosters.forces(careers))
    yield from _turning(chronicle)
    yield from _strength(chronicle, html)
    if stints := report_facts.stints_in(chronicle.session.played):
        yield from (Heading("Conditions"), conditions(stints))
    if story := [*tale(chronicle)]:
        yield from (Heading("The story"), Group("story", story))
        if count := len(chronicle.corrections):
            yield Paragraph(f"Left out: {plural(count, 'correction')} by the referee.", "caption")
    yield Heading("The survivors")
    yield Paragraph(_head_count(careers), "caption")
    yield rosters.survivors(careers, chronicle.others)


def _turning(chronicle: Chronicle) -> Iterator[Block]:
    """Where there is no tide to go by, the turning points are the triggers that fired."""
    if isinstance(tide := chronicle.tide, Tide):
        yield from tide_of_battle(tide, chronicle.session.played)
        return
    if tide:
        yield Paragraph(f"The tide of battle cannot be charted: {tide.title}.", "caption")
    if moments := turning_points(chronicle.firings):
        yield from (Heading("Turning points"), moments)


def _turning_points_by_piece(chronicle: Chronicle) -> dict[str, list[int]]:
    marks: dict[str, list[int]] = defaultdict(list)
    for firing in chronicle.firings:
        marks[firing.piece].append(firing.number)
    for swing in chronicle.tide.swings if isinstance(chronicle.tide, Tide) else ():
        for it in chronicle.session.played[swing.number].changes:
            if it.owner.group == "piece" and it.event == "changed" and shown_fields(it):
                marks[it.owner.name].append(swing.number)
    return marks


def _head_count(careers: rosters.Careers) -> str:
    tally = rosters.tally(careers).items()
    counts = "; ".join(f"{count} for {side}" for side, count in tally) or "none"
    if any(piece.survives is None for piece in careers.values()):
        return f"Pieces still in the battle, in whatever state: {counts}."
    return f"Pieces that came through: {counts}."


def _strength(chronicle: Chronicle, html: bool) -> Iterator[Block]:
    careers, commands = chronicle.careers, len(chronicle.session.played) - 1
    marks = _turning_points_by_piece(chronicle)
    if charts := rosters.strengths(careers, chronicle.others, commands, marks):
        caption = "From the opening to the last command, each to its own scale."
        if html and marks.keys() & careers.keys():
            caption += " A dot is a turning point."
        if html and chronicle.what_if:
            caption += " A dashed line is the what-if, where it differs."
        yield from (Heading("Strength"), Paragraph(caption, "caption"), charts)


def _comparison(chronicle: Chronicle, what_if: WhatIf) -> Iterator[Block]:
    battles = chronicle.session, what_if.session
    was, now = rosters.tally(chronicle.careers), rosters.tally(chronicle.others or {})
    rows = [
        ["Rules", *(rules_title(it.opening.machine.program.stack) for it in battles)],
        ["Result", *(_verdict(it.outcome) for it in battles)],
        *([f"Survivors: {it}", was.get(it, "–"), now.get(it, "–")] for it in was | now),
    ]
    yield Heading("What if")
    yield Grid(["", "What happened", "What if"], rows, "pieces")
    yield Paragraph(spaced(*_departure(what_if)))
    method = "The same commands were given, with the same dice wherever they fit."
    yield Paragraph(method, "caption")


def _departure(what_if: WhatIf) -> Iterator[Text]:
    if unlike := series(map(term, dict.fromkeys(name for _, name in what_if.unlike_at_start))):
        yield concat("The battle opens with different values for ", unlike, ".")
    first, cause, differing = what_if.first, what_if.cause, what_if.differing
    if not first:
        yield "No command goes differently."
        return
    yield f"It first goes differently at command {first.number},"
    yield concat(strong(first.was.text), "," if cause else ".")
    if cause:
        yield spaced("where", _rule_name(cause), f"{cause.effect or 'has changed'}.")
    yield f"Commands that differ: {len(differing)} of {len(what_if.steps)}."
    if refused := sum(it.error is not None for it in differing.values()):
        yield f"Of those, {refused} could not be carried out."


def _rule_name(cause: Cause) -> Styled:
    """A message puts names between backticks, and a page sets them as terms."""
    if cause.routine and cause.routine.sort is Sort.DEFINE:
        return term(cause.routine.name)
    parts = cause.rule.split("`")
    return concat(*(term(part) if at % 2 else part for at, part in enumerate(parts)))
