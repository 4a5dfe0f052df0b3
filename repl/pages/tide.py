"""The report's account of the tide of battle, and of the commands that turned it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...interpreter.api.explain import LineSort
from ...interpreter.api.pages import Episode, Swing, Tide
from .bands import Bands
from .document import Block, Grid, Heading, Paragraph
from .styled import Text, spaced


def tide_of_battle(tide: Tide, episodes: Sequence[Episode]) -> Iterator[Block]:
    method = (
        "Each side's chance of winning after each command, had the game's tactic taken over "
        f"there with a new round: {tide.battles:,} battles from each point, with seed {tide.seed}."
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
