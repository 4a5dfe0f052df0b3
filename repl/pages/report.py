"""A recorded battle as a page, with a what-if beside it if one is asked for."""

from __future__ import annotations

from collections.abc import Iterator

from . import rosters
from .document import Block, Grid, Group, Heading, Page, Paragraph
from .markdown import as_markdown
from .narrative import conditions, tale, tide_of_battle, turning_points
from .styled import Styled, Text, concat, rules_title, series, spaced, strong, term
from .web import as_html
from pennon.grammar.diagnostics import Diagnostic, plural
from pennon.interpreter.api.pages import Alternative, Chronicle, Tide
from pennon.interpreter.api.play.explain import Cause
from pennon.interpreter.compiler.program.declarations import Sort


def report(chronicle: Chronicle, html: bool) -> str:
    page = Page("report.css", chronicle.title, [*_opening(chronicle)], [*_blocks(chronicle, html)])
    return as_html(page) if html else as_markdown(page)


def _verdict(outcome: str | None) -> str:
    return {None: "Undecided", "draw": "A draw"}.get(outcome, f"Victory for {outcome}")


def _opening(chronicle: Chronicle) -> Iterator[Block]:
    course, commands = chronicle.course, len(chronicle.episodes) - 1
    length = f"after {plural(commands, 'command')} and {plural(chronicle.rolls, 'roll')}."
    yield Paragraph(spaced(strong(_verdict(course.outcome)), length), "verdict")
    first, last = rules_title(course.first_rules), rules_title(course.last_rules)
    ending = f"It ended under {last}." if last != first else ""
    torn = "Its record breaks off in the middle of a command." if chronicle.torn else ""
    yield Paragraph(spaced(f"Fought under {first}.", ending, torn), "caption")


def _blocks(chronicle: Chronicle, html: bool) -> Iterator[Block]:
    careers, what_if = chronicle.course.careers, chronicle.what_if
    others = what_if.course.careers if what_if else None
    if what_if:
        yield from _comparison(chronicle, what_if)
    yield from (Heading("The forces"), rosters.forces(careers))
    yield from _turning(chronicle)
    yield from _strength(chronicle, others, html)
    if chronicle.stints:
        yield from (Heading("Conditions"), conditions(chronicle.stints))
    if story := [*tale(chronicle)]:
        yield from (Heading("The story"), Group("story", story))
        if corrections := sum(it.correction for it in chronicle.episodes):
            yield Paragraph(
                f"Left out: {plural(corrections, 'correction')} by the referee.", "caption"
            )
    yield Heading("The survivors")
    yield Paragraph(_head_count(careers), "caption")
    yield rosters.survivors(careers, others)


def _turning(chronicle: Chronicle) -> Iterator[Block]:
    """Where there is no tide to go by, the turning points are the triggers that fired."""
    if isinstance(tide := chronicle.tide, Tide):
        yield from tide_of_battle(tide, chronicle.episodes)
        return
    if tide:
        yield Paragraph(f"The tide of battle cannot be charted: {tide.title}.", "caption")
    if moments := turning_points(chronicle.episodes):
        yield from (Heading("Turning points"), moments)


def _turning_points_by_piece(chronicle: Chronicle) -> dict[str, list[int]]:
    episodes = chronicle.episodes
    if isinstance(chronicle.tide, Tide):
        turning = (episodes[swing.number] for swing in chronicle.tide.swings)
        pairs = [(it.name, ep.number) for ep in turning for it in ep.account.pieces if it.fields]
    else:
        pairs = [(it.piece, ep.number) for ep in episodes for it in ep.account.firings]
    marks: dict[str, list[int]] = {}
    for piece, number in pairs:
        marks.setdefault(piece, []).append(number)
    return marks


def _head_count(careers: rosters.Careers) -> str:
    tally = rosters.tally(careers).items()
    counts = "; ".join(f"{count} for {side}" for side, count in tally) or "none"
    if any(piece.survives is None for piece in careers.values()):
        return f"Pieces still in the battle, in whatever state: {counts}."
    return f"Pieces that came through: {counts}."


def _strength(chronicle: Chronicle, others: rosters.Careers | None, html: bool) -> Iterator[Block]:
    careers, commands = chronicle.course.careers, len(chronicle.episodes) - 1
    marks = _turning_points_by_piece(chronicle)
    if charts := rosters.strengths(careers, others, commands, marks):
        caption = "From the opening to the last command, each to its own scale."
        if html and marks.keys() & careers.keys():
            caption += " A dot is a turning point."
        if html and chronicle.what_if:
            caption += " A dashed line is the what-if, where it differs."
        yield from (Heading("Strength"), Paragraph(caption, "caption"), charts)


def _comparison(chronicle: Chronicle, what_if: Alternative) -> Iterator[Block]:
    courses = (chronicle.course, what_if.course)
    was, now = (rosters.tally(it.careers) for it in courses)
    rows = [
        ["Rules", *(rules_title(it.first_rules) for it in courses)],
        ["Result", *(_verdict(it.outcome) for it in courses)],
        *([f"Survivors: {it}", was.get(it, "–"), now.get(it, "–")] for it in was | now),
    ]
    yield Heading("What if")
    yield Grid(["", "What happened", "What if"], rows, "pieces")
    yield Paragraph(spaced(*_departure(chronicle, what_if)))
    method = "The same commands were given, with the same dice wherever they fit."
    yield Paragraph(method, "caption")


def _departure(chronicle: Chronicle, what_if: Alternative) -> Iterator[Text]:
    if unlike := series(map(term, what_if.fields_unlike_at_start)):
        yield concat("The battle opens with different values for ", unlike, ".")
    if not what_if.differing:
        yield "No command goes differently."
        return
    first, cause = chronicle.episodes[min(what_if.differing)], what_if.cause
    yield f"It first goes differently at command {first.number},"
    yield concat(strong(first.text), "," if cause else ".")
    if cause:
        yield spaced("where", _rule_name(cause), f"{cause.effect or 'has changed'}.")
    yield f"Commands that differ: {len(what_if.differing)} of {len(chronicle.episodes) - 1}."
    if refused := sum(isinstance(it, Diagnostic) for it in what_if.differing.values()):
        yield f"Of those, {refused} could not be carried out."


def _rule_name(cause: Cause) -> Styled:
    """A message puts names between backticks, and a page sets them as terms."""
    if cause.routine and cause.routine.sort is Sort.DEFINE:
        return term(cause.routine.name)
    parts = cause.rule.split("`")
    return concat(*(term(part) if at % 2 else part for at, part in enumerate(parts)))
