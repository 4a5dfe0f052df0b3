"""The story of a battle, its tide and its turning points, told from the commands that stood."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import assert_never

from .chart import Bands
from .document import Block, CommandBlock, Grid, Heading, Paragraph, Quotation
from .rosters import field_text
from .styled import Text, capital, heading_for, quiet, spaced, spoken, strong, unstyled
from pennon.interpreter.api import pages
from pennon.interpreter.api.pages import Change, ChangeSort, Events, report_facts
from pennon.interpreter.api.play.explain import LineSort, StoryLine, differences
from pennon.interpreter.battle.commands.types import Note


def tide_of_battle(tide: pages.Tide, played: Sequence[pages.PlayedCommand]) -> Iterator[Block]:
    method = (
        "Each side's chance of winning after each command, had the game's tactic taken over "
        f"there: {tide.battles:,} battles from each point, with seed {tide.seed}."
    )
    yield from (Heading("The tide of battle"), Paragraph(method, "caption"))
    yield Bands(tide.sides, tide.chances, {it.number: it.side for it in tide.swings})
    if tide.swings:
        rows = [_turning_point(swing, played[swing.number]) for swing in tide.swings]
        yield Heading("Turning points")
        yield Grid(["No.", "Command", "What came of it", "Chance of winning"], rows, "pieces")


def _turning_point(swing: pages.Swing, command: pages.PlayedCommand) -> list[Text]:
    shift = f"{swing.side} {swing.before:.0%}\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}{swing.after:.0%}"
    return [str(swing.number), command.text, spaced(*command.said), shift]


def turning_points(firings: Sequence[report_facts.Firing]) -> Grid | None:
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


def conditions(stints: Sequence[report_facts.Stint]) -> Grid:
    rows = [
        [piece, spoken(name), str(given or "start"), "still held" if ended is None else str(ended)]
        for piece, name, given, ended in stints
    ]
    return Grid(["Piece", "Condition", "Given at no.", "Ended at no."], rows, "pieces")


def tale(chronicle: pages.Chronicle) -> Iterator[Block]:
    opening, *commands = chronicle.session.played
    differing = chronicle.what_if.differing if chronicle.what_if else {}
    if lines := _lines(opening, ()):
        yield CommandBlock(0, "", lines)
    for number, played in enumerate(commands, 1):
        battle = (it for it in played.changes if it.owner.group == "battle")
        if times := [_time(it, name) for it in battle for name in shown_fields(it)]:
            yield Heading(", ".join(times), 3)
        if isinstance(played.command, Note):
            yield Quotation(played.command.text)
        elif number in differing or number not in chronicle.corrections:
            otherwise = _otherwise(differing[number]) if number in differing else []
            yield CommandBlock(number, played.text, _lines(played, played.changes), otherwise)


def shown_fields(change: Change) -> list[str]:
    return [name for name in change.fields if name in change.kind.shown]


def _time(change: Change, name: str) -> str:
    return f"{heading_for(name)} {field_text(change.kind, name, change.fields[name][1])}"


def _otherwise(instead: pages.Result) -> list[Text]:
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
    old, new = (field_text(change.kind, name, it) for it in change.fields[name])
    parts = differences(name, *change.fields[name]) if old == new else [(name, old, new)]
    return [f"{spoken(path)} {was} → {now}" for path, was, now in parts]


def _change(change: Change) -> str:
    if change.event is not ChangeSort.CHANGED:
        return f"{change.owner.name} {change.event}"
    shifts = [text for name in shown_fields(change) for text in _shifts(change, name)]
    return f"{change.owner.name}: {', '.join(shifts)}" if shifts else ""
