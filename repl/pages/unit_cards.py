"""A card for each piece, with boxes to tick, to print and cut out."""

from collections.abc import Iterator
from itertools import groupby

from .document import Block, Grid, Group, Heading, Page, Paragraph, Picture
from .rosters import field_text
from .styled import (
    Text,
    box,
    concat,
    heading_for,
    quiet,
    rules_title,
    separated,
    spaced,
    spoken,
    strong,
)
from .writers import written
from pennon.interpreter.api.pages import Deck
from pennon.interpreter.battle.explain import unit_cards
from pennon.interpreter.compiler.program.declarations import Kind, RecordType
from pennon.interpreter.values.numbers import Number, ceil
from pennon.interpreter.values.plain import Plain, text_of

_MOST_BOXES = 40
_LETTERS_ACROSS = 48
_BLANK = "………"


def cards(deck: Deck, html: bool) -> str:
    opening = f"Under {rules_title(deck.rules)}. Cross off each box as a number falls below it."
    if deck.seed is not None:
        opening += f" Some values were rolled: play with seed {deck.seed} to get the same."
    blocks: list[Block] = []
    for side, hand in groupby(deck.cards, key=lambda card: card.side):
        blocks += [Heading(side), Group("cards", [Group("card", [*_card(it)]) for it in hand])]
    if deck.board:
        blocks += [Heading("The map"), Picture(deck.board)]
    page = Page("cards.css", deck.title, [Paragraph(opening)], blocks)
    return written(page, html)


def _card(card: unit_cards.Card) -> Iterator[Block]:
    whose = f"{spoken(card.kind.name)}, {card.side}" if card.kind.parent else card.kind.name
    yield Heading(spaced(card.name, quiet(whose)), 3)
    if card.stats:
        yield Paragraph(separated(" · ", map(_stat, card.stats)), "stats")
    for listing in card.listings:
        yield from _listing(listing)
    for track in card.tracks:
        yield from _track(track)
    yield from (Paragraph(_options(it), "options") for it in card.options)
    if card.notes:
        yield Paragraph(card.notes, "notes")


def _unbroken(words: str) -> str:
    return words.replace(" ", "\N{NO-BREAK SPACE}")


def _labelled(owner: Kind | RecordType, name: str, value: Plain) -> Text:
    return concat(_unbroken(spoken(name) + " "), strong(field_text(owner, name, value)))


def _stat(stat: unit_cards.Stat) -> Text:
    blank = _unbroken(f" → {_BLANK}") if stat.varies else ""
    return concat(_labelled(stat.field.owner, stat.field.name, stat.value), blank)


def _listing(listing: unit_cards.RecordTable) -> Iterator[Block]:
    """A table, or a line for each record if a table would be wider than a card."""
    record = listing.record
    names = sorted(listing.rows[0], key=lambda name: name != "name")
    head = [heading_for(record.name if name == "name" else name) for name in names]
    rows = [[field_text(record, it, row[it]) for it in names] for row in listing.rows]
    words = (" ".join(column).split() for column in zip(head, *rows, strict=True))
    if sum(max(map(len, it), default=0) + 1 for it in words) <= _LETTERS_ACROSS:
        yield Grid(head, rows)
        return
    for row in listing.rows:
        title = concat(heading_for(record.name), " ", strong(text_of(row.get("name", ""))))
        rest = (_labelled(record, it, row[it]) for it in names if it != "name" and row[it] != "")
        yield Paragraph(separated(" · ", [title, *rest]), "record")


def _stride(start: Number) -> int:
    """The least of 1, 2, 5, 10, 20, 50 and so on that keeps the boxes few."""
    power = 1
    while start > 5 * power * _MOST_BOXES:
        power *= 10
    return next(n * power for n in (1, 2, 5) if start <= n * power * _MOST_BOXES)


def _track(track: unit_cards.Track) -> Iterator[Block]:
    """The boxes count down. If each stands for several, there is room for the exact figure."""
    start, stride = track.start, _stride(track.start)
    numbers = [start, *range((ceil(start) - 1) // stride * stride, 0, -stride)]
    exact = _unbroken(f"now {_BLANK}") if stride > 1 else ""
    boxes = (box(text_of(number)) for number in numbers)
    yield Paragraph(spaced(strong(spoken(track.label)), *boxes, exact), "track")
    for name, turns in track.steps.items():
        told = ", ".join(f"{spoken(text_of(value))} at {text_of(at)}" for at, value in turns)
        yield Paragraph(quiet(f"{heading_for(name)} becomes {told}."), "steps")


def _options(options: unit_cards.StateBoxes) -> Text:
    states = options.states.items()
    boxes = (_unbroken(f"{'☒' if holds else '☐'} {spoken(name)}") for name, holds in states)
    return spaced(strong(options.label and spoken(options.label)), *boxes)
