"""The story of a battle, its tide and its turning points, told from the commands that stood."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import assert_never

from .chart import Bands
from .document import Block, CommandBlock, Grid, Heading, Paragraph, Quotation
from .rosters import field_text
from .styled import Text, capital, heading_for, quiet, spaced, spoken, strong, unstyled
from pennon.grammar.diagnostics import Diagnostic
from pennon.interpreter.api.pages import (
    Account,
    Chronicle,
    Episode,
    FieldChange,
    Firing,
    PieceChange,
    Stint,
    Swing,
    Tide,
)
from pennon.interpreter.api.play.explain import LineSort, StoryLine, differences


def tide_of_battle(tide: Tide, episodes: Sequence[Episode]) -> Iterator[Block]:
    method = (
        "Each side's chance of winning after each command, had the game's tactic taken over "
        f"there: {tide.battles:,} battles from each point, with seed {tide.seed}."
    )
    yield from (Heading("The tide of battle"), Paragraph(method, "caption"))
    yield Bands(tide.sides, tide.chances, {it.number: it.side for it in tide.swings})
    if tide.swings:
        rows = [_turning_point(swing, episodes[swing.number]) for swing in tide.swings]
        yield Heading("Turning points")
        yield Grid(["No.", "Command", "What came of it", "Chance of winning"], rows, "pieces")


def _turning_point(swing: Swing, episode: Episode) -> list[Text]:
    said = (line.text for line in episode.account.story if line.sort is LineSort.SAY)
    shift = f"{swing.side} {swing.before:.0%}\N{NO-BREAK SPACE}→\N{NO-BREAK SPACE}{swing.after:.0%}"
    return [str(swing.number), episode.text, spaced(*said), shift]


def turning_points(episodes: Sequence[Episode]) -> Grid | None:
    moments: dict[tuple[int, str], list[Firing]] = {}
    for episode in episodes:
        for firing in episode.account.firings:
            moments.setdefault((episode.number, firing.piece), []).append(firing)
    rows: list[list[Text]] = []
    for (number, piece), together in moments.items():
        names = capital(", ".join(dict.fromkeys(spoken(it.trigger) for it in together)))
        said = spaced(*(text for it in together for text in it.said))
        rows.append([str(number or "start"), piece, names, said])
    # A game's triggers may all work in silence.
    width = 4 if any(row[3] for row in rows) else 3
    head = ["No.", "Piece", "Trigger", "What came of it"]
    return Grid(head[:width], [row[:width] for row in rows], "pieces") if rows else None


def conditions(stints: Sequence[Stint]) -> Grid:
    rows = [
        [piece, spoken(name), str(given or "start"), "still held" if ended is None else str(ended)]
        for piece, name, given, ended in stints
    ]
    return Grid(["Piece", "Condition", "Given at no.", "Ended at no."], rows, "pieces")


def tale(chronicle: Chronicle) -> Iterator[Block]:
    opening, *commands = chronicle.episodes
    differing = chronicle.what_if.differing if chronicle.what_if else {}
    if lines := _lines(opening.account._replace(pieces=[])):
        yield CommandBlock(0, "", lines)
    for number, text, remark, account, correction in commands:
        if account.clock:
            yield Heading(", ".join(map(_time, account.clock)), 3)
        if remark is not None:
            yield Quotation(remark)
        elif number in differing or not correction:
            otherwise = _otherwise(differing[number]) if number in differing else []
            yield CommandBlock(number, text, _lines(account), otherwise)


def _time(change: FieldChange) -> str:
    return f"{heading_for(change.name)} {field_text(change.kind, change.name, change.new)}"


def _otherwise(instead: Account | Diagnostic) -> list[Text]:
    if isinstance(instead, Diagnostic):
        return [spaced(strong("Not possible."), instead.title)]
    return _lines(instead) or ["Nothing to be seen."]


def _lines(account: Account) -> list[Text]:
    changes = "; ".join(filter(None, map(_change, account.pieces)))
    lines = [*map(_line, account.story), quiet(changes), *map(quiet, account.notes)]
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


def _shifts(change: FieldChange) -> list[str]:
    kind, name, old, new = change
    parts = [(name, field_text(kind, name, old), field_text(kind, name, new))]
    if parts[0][1] == parts[0][2]:
        parts = [*differences(name, old, new)]
    return [f"{spoken(path)} {was} → {now}" for path, was, now in parts]


def _change(change: PieceChange) -> str:
    if change.arrived or change.left:
        return f"{change.name} {'arrived' if change.arrived else 'left'}"
    shifts = [text for field in change.fields for text in _shifts(field)]
    return f"{change.name}: {', '.join(shifts)}" if shifts else ""
