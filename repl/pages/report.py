"""A recorded battle as a page, with a what-if beside it if one is asked for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import assert_never

from . import rosters
from .chart import Bands
from .document import Block, CommandBlock, Grid, Group, Heading, Page, Paragraph, Picture, Quotation
from .recap import luck_told, verdict
from .styled import (
    Styled,
    Text,
    capital,
    concat,
    heading_for,
    quiet,
    rules_title,
    series,
    spaced,
    spoken,
    strong,
    term,
    unstyled,
)
from .writers import written
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.pages import Chronicle, Swing, Tide, WhatIf
from pennon.interpreter.battle.commands.types import Note
from pennon.interpreter.battle.explain import report_facts
from pennon.interpreter.battle.explain.blame import Cause
from pennon.interpreter.battle.explain.differences import differences
from pennon.interpreter.battle.explain.luck import luck_in
from pennon.interpreter.battle.explain.story import LineSort, StoryLine
from pennon.interpreter.battle.session.changes import Change, ChangeSort
from pennon.interpreter.battle.session.history import PlayedCommand
from pennon.interpreter.battle.session.results import Events, Result
from pennon.interpreter.compiler.program.declarations import Sort


def report(chronicle: Chronicle, html: bool) -> str:
    opening, blocks = [*_opening(chronicle)], [*_blocks(chronicle, html)]
    return written(Page("report.css", chronicle.session.scenario.title, opening, blocks), html)


def _opening(chronicle: Chronicle) -> Iterator[Block]:
    played = chronicle.session.played
    commands, rolls = len(played) - 1, sum(len(it.rolls) for it in played)
    length = f"after {plural(commands, 'command')} and {plural(rolls, 'roll')}."
    yield Paragraph(spaced(strong(verdict(played[-1].outcome)), length), "verdict")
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
    yield from _boards(chronicle)
    yield from luck_told(luck_in(chronicle.session.played))
    yield from _strength(chronicle, html)
    if stints := report_facts.stints_in(chronicle.session.played):
        yield from (Heading("Conditions"), _conditions(stints))
    if story := [*_tale(chronicle)]:
        yield from (Heading("The story"), Group("story", story))
        if count := len(chronicle.corrections):
            yield Paragraph(f"Left out: {plural(count, 'correction')} by the referee.", "caption")
    yield Heading("The survivors")
    yield Paragraph(_head_count(careers), "caption")
    yield rosters.survivors(careers, chronicle.others)


def _boards(chronicle: Chronicle) -> Iterator[Block]:
    if chronicle.boards:
        yield Heading("The field")
    for number, board in chronicle.boards.items():
        command = f"After no. {number}, {chronicle.session.played[number].text}."
        yield from (Paragraph(command if number else "At the opening.", "caption"), Picture(board))


def _turning(chronicle: Chronicle) -> Iterator[Block]:
    """Where there is no tide to go by, the turning points are the triggers that fired."""
    if isinstance(tide := chronicle.tide, Tide):
        yield from _tide_of_battle(tide, chronicle.session.played)
        return
    if tide:
        yield Paragraph(f"The tide of battle cannot be charted: {tide.title}.", "caption")
    if moments := _turning_points(chronicle.firings):
        yield from (Heading("Turning points"), moments)


def _turning_points_by_piece(chronicle: Chronicle) -> dict[str, list[int]]:
    marks: dict[str, list[int]] = defaultdict(list)
    for firing in chronicle.firings:
        marks[firing.piece].append(firing.number)
    for swing in chronicle.tide.swings if isinstance(chronicle.tide, Tide) else ():
        for it in chronicle.session.played[swing.number].changes:
            if it.owner.group == "piece" and it.event == "changed" and _shown_fields(it):
                marks[it.owner.name].append(swing.number)
    return marks


def _head_count(careers: report_facts.Careers) -> str:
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
        ["Result", *(verdict(it.outcome) for it in battles)],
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


def _tide_of_battle(tide: Tide, played: Sequence[PlayedCommand]) -> Iterator[Block]:
    method = (
        "Each side's chance of winning after each command, had the computer taken over "
        f"there: {tide.battles:,} battles from each point, with seed {tide.seed}."
    )
    yield from (Heading("The tide of battle"), Paragraph(method, "caption"))
    yield Bands(tide.sides, tide.chances, {it.number: it.side for it in tide.swings})
    if tide.swings:
        rows = [_turning_point(swing, played[swing.number]) for swing in tide.swings]
        yield Heading("Turning points")
        yield Grid(["No.", "Command", "What came of it", "Chance of winning"], rows, "pieces")


def _turning_point(swing: Swing, command: PlayedCommand) -> list[Text]:
    shift = f"{swing.side} {swing.before:.0%}\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}{swing.after:.0%}"
    return [str(swing.number), command.text, spaced(*command.said), shift]


def _turning_points(firings: Sequence[report_facts.Firing]) -> Grid | None:
    moments: dict[tuple[int, str], list[report_facts.Firing]] = {}
    for firing in firings:
        moments.setdefault((firing.number, firing.piece), []).append(firing)
    rows: list[list[Text]] = []
    for (number, piece), together in moments.items():
        names = capital(", ".join(dict.fromkeys(spoken(it.trigger) for it in together)))
        said = spaced(*(text for it in together for text in it.said))
        rows.append([str(number or "start"), piece, names, said])
    # A game's triggers may all work in silence.
    width = 4 if any(row[3] for row in rows) else 3
    head = ["No.", "Piece", "Trigger", "What came of it"]
    return Grid(head[:width], [row[:width] for row in rows], "pieces") if rows else None


def _conditions(stints: Sequence[report_facts.Stint]) -> Grid:
    rows = [
        [piece, spoken(name), str(given or "start"), "still held" if ended is None else str(ended)]
        for piece, name, given, ended in stints
    ]
    return Grid(["Piece", "Condition", "Given at no.", "Ended at no."], rows, "pieces")


def _tale(chronicle: Chronicle) -> Iterator[Block]:
    opening, *commands = chronicle.session.played
    differing = chronicle.what_if.differing if chronicle.what_if else {}
    if lines := _lines(opening, ()):
        yield CommandBlock(0, "", lines)
    for number, played in enumerate(commands, 1):
        battle = (it for it in played.changes if it.owner.group == "battle")
        if times := [_time(it, name) for it in battle for name in _shown_fields(it)]:
            yield Heading(", ".join(times), 3)
        if isinstance(played.command, Note):
            yield Quotation(played.command.text)
        elif number in differing or number not in chronicle.corrections:
            otherwise = _otherwise(differing[number]) if number in differing else []
            yield CommandBlock(number, played.text, _lines(played, played.changes), otherwise)


def _shown_fields(change: Change) -> list[str]:
    return [name for name in change.fields if name in change.kind.shown]


def _time(change: Change, name: str) -> str:
    return f"{heading_for(name)} {rosters.field_text(change.kind, name, change.fields[name][1])}"


def _otherwise(instead: Result) -> list[Text]:
    if instead.error:
        return [spaced(strong("Not possible."), instead.error.diagnostics[0].title)]
    return _lines(instead, instead.changes) or ["Nothing to be seen."]


def _lines(done: Events, changes: Sequence[Change]) -> list[Text]:
    told = "; ".join(filter(None, (_change(it) for it in changes if it.owner.group == "piece")))
    lines = [*map(_line, report_facts.whole_story(done)), quiet(told), *map(quiet, done.notes)]
    return [line for line in lines if unstyled(line).strip()]


def _line(line: StoryLine) -> Text:
    working = line.working.replace("_", " ")
    match line.sort:
        case LineSort.SAY | LineSort.CONDITION | LineSort.ANSWER:
            return line.text
        case LineSort.SUM:
            return quiet(": ".join(filter(None, (spoken(line.text), working))))
        case LineSort.ROLL:
            return quiet("; ".join(filter(None, (line.text, working))))
        case _:
            assert_never(line.sort)


def _shifts(change: Change, name: str) -> list[str]:
    old, new = (rosters.field_text(change.kind, name, it) for it in change.fields[name])
    parts = differences(name, *change.fields[name]) if old == new else [(name, old, new)]
    return [f"{spoken(path)} {was} → {now}" for path, was, now in parts]


def _change(change: Change) -> str:
    if change.event is not ChangeSort.CHANGED:
        return f"{change.owner.name} {change.event}"
    shifts = [text for name in _shown_fields(change) for text in _shifts(change, name)]
    return f"{change.owner.name}: {', '.join(shifts)}" if shifts else ""
