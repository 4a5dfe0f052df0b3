"""A battle in words, for the players: its story, the luck of the dice, and who is left."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from .document import Block, Grid, GridRow, Group, Heading, Page, Paragraph, Picture, RowHeading
from .styled import heading_for, quiet, spaced, spoken, strong
from .writers import written
from pennon.grammar.diagnostics import plural
from pennon.interpreter.api.play.status import StatusAnswer
from pennon.interpreter.api.recap import Moment, Recap
from pennon.interpreter.battle.explain.luck import Luck
from pennon.interpreter.values.plain import brief

_LETTERS_A_PAGE, _LETTERS_A_ROW, _LETTERS_A_MAP, _FEWEST_LETTERS = 4200, 130, 1500, 700
_MOST_ROWS, _MOST_SENTENCES = 18, 4  # In a brief one. A command's last sentences tell its upshot.
_FORTUNES = {0.05: "very unlucky", 0.25: "unlucky", 0.75: "about average", 0.95: "lucky"}


def verdict(outcome: str | None) -> str:
    return {None: "Undecided", "draw": "A draw"}.get(outcome, f"Victory for {outcome}")


def luck_told(luck: Mapping[str, Luck]) -> Iterator[Block]:
    if luck:
        yield Heading("The dice")
    for side, (rolls, share) in luck.items():
        fortune = next((it for most, it in _FORTUNES.items() if share <= most), "very lucky")
        share = min(0.99, max(0.01, share))
        told = f"{fortune}. Its {plural(rolls, 'roll')} beat {share:.0%} of such runs."
        yield Paragraph(spaced(strong(f"{side}:"), told))


def _within(story: list[Moment], letters: int) -> list[Moment]:
    """The weightiest that fit, and among equals the latest; in their own order."""
    kept, story = set(), [it._replace(sentences=it.sentences[-_MOST_SENTENCES:]) for it in story]
    for at in sorted(range(len(story)), key=lambda it: (story[it].weight, it), reverse=True):
        letters -= sum(len(it) + 1 for it in story[at].sentences) + 12
        if letters < 0:
            break
        kept.add(at)
    return [it for at, it in enumerate(story) if at in kept]


def _tale(story: list[Moment]) -> Iterator[Block]:
    for number, moments in groupby(story, lambda it: it.round):
        title = "" if number is None else f"Round {number}."
        sentences = (it.removeprefix(f"{title} ") for one in moments for it in one.sentences)
        yield Paragraph(spaced(strong(title), *sentences))


def _survivors(status: StatusAnswer, in_full: bool) -> Iterator[Block]:
    columns = [it.name for it in status.columns]
    rows: list[GridRow] = []
    for side in status.sides:
        if not in_full:
            standing = sum(it.survives for it in side.pieces)
            yield Paragraph(spaced(strong(f"{side.name}:"), f"{standing} of {len(side.pieces)}."))
        elif side.pieces:
            rows.append(RowHeading(side.name))
            for piece in side.pieces:
                values = (piece.fields.get(it) for it in columns)
                cells = ("" if it in (None, []) else spoken(brief(it)) for it in values)
                rows.append([piece.name if piece.survives else quiet(piece.name), *cells])
    if rows:
        yield Grid(["Piece", *map(heading_for, columns)], rows, "pieces")


def recap(told: Recap, html: bool, is_brief: bool) -> str:
    status, story = told.status, told.story
    rows = sum(len(it.pieces) + 1 for it in status.sides)
    in_full = not is_brief or rows <= _MOST_ROWS
    if is_brief:
        room = _LETTERS_A_PAGE - _LETTERS_A_ROW * (rows if in_full else len(status.sides))
        story = _within(story, max(_FEWEST_LETTERS, room - _LETTERS_A_MAP * bool(told.board)))
    whose = f"As {told.side} saw it." if told.side else ""
    opening = [Paragraph(spaced(strong(f"{verdict(status.outcome)}."), whose), "verdict")]
    blocks: list[Block] = [Heading("The story"), *_tale(story)] if story else []
    if len(story) < len(told.story):
        blocks.append(Paragraph("These are the chief moments.", "caption"))
    blocks += [*luck_told(told.luck), Heading("At the end"), *_survivors(status, in_full)]
    if told.lost:
        blocks.append(Paragraph(brief(f"Gone: {', '.join(told.lost)}.", 400), "caption"))
    if told.board:
        blocks.append(Picture(told.board))
    page = Page("report.css", status.title, opening, [Group("brief" * is_brief, blocks)])
    return written(page, html)
