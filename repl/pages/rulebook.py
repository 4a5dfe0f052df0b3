"""The rules in force, as a handout for players."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...interpreter.api.pages import Contents, GameFile, GamePart, PartSort, contents_of
from ...interpreter.program.declarations import Program
from .document import Block, Group, Heading, Page, Paragraph
from .entries import ACTION_SIGN, Entries
from .markdown import as_markdown
from .outline import Outline
from .styled import Text, concat, series, spaced, strong, tag, term
from .web import as_html

# The crib sheet's type shrinks to keep it on one page: the most letters that each size holds.
_SIZES = {"roomy": 4_000, "full": 7_500, "crowded": 10_000}
_LETTERS_A_LINE = 25  # What is wasted at the end of a paragraph, or in a row of a table.


def rulebook(program: Program, html: bool, brief: bool = False) -> str:
    """If `brief`, it is a crib sheet: the actions, the tables, and whatever has a description."""
    contents = contents_of(program)
    title, blocks = contents.files[0].title, [*_chapters(contents, brief)]
    opening = [*_opening(contents, brief)]
    page = Page("crib.css" if brief else "rulebook.css", title, opening, blocks)
    if brief:
        lines = [line for line in as_markdown(page).splitlines() if line]
        length = sum(len(line) + _LETTERS_A_LINE for line in lines)
        size = next((name for name, most in _SIZES.items() if length <= most), "crammed")
        page = replace(page, blocks=[Group(f"sheet {size}", blocks)])
    return as_html(page) if html else as_markdown(page)


def _opening(contents: Contents, brief: bool) -> Iterator[Block]:
    game, *house_rules = contents.files
    if game.description:
        yield Paragraph(game.description)
    summaries = [_summary(file) for file in house_rules]
    if brief and len(summaries) > 1:
        yield Group("house", [Paragraph(spaced(tag("House rules"), *summaries))])
    else:
        yield from (Group("house", [Paragraph(spaced(tag("House rule"), it))]) for it in summaries)
    actions = f"{ACTION_SIGN} marks an action. In brackets is what you name when you take it."
    precedence = "Where a house rule disagrees with anything else here, it wins."
    if key := spaced(
        actions if contents.program.actions else "", precedence if house_rules else ""
    ):
        yield Paragraph(key, "key")


def _summary(file: GameFile) -> Text:
    start = "It cannot be taken up in mid-battle." if file.from_start else ""
    return spaced(strong(file.title + "."), file.description, _removals(file), start)


def _removals(file: GameFile) -> Text:
    """What is gone leaves no entry to mark, and a player who knows the game will miss it."""
    gone = series(map(term, file.removed))
    return concat("It does away with ", gone, ".") if gone else ""


def _chapters(contents: Contents, brief: bool) -> Iterator[Block]:
    outline = Outline(contents)
    entries = _entries(contents, outline, brief)
    for title, parts in outline.chapters().items():
        found = [entries.get((part.sort, part.name)) for part in parts]
        if groups := [group for group in found if group and group.blocks]:
            yield Heading(title)
            yield from groups


def _is_plumbing(part: GamePart, outline: Outline) -> bool:
    is_helper = part.sort in (PartSort.DEFINE, PartSort.STEP)
    return is_helper and not part.description and not outline.is_house(part.span)


def _is_on_crib_sheet(part: GamePart) -> bool:
    if part.sort in (PartSort.ACTION, PartSort.TABLE, PartSort.CONDITION):
        return True
    left_off = (PartSort.KIND, PartSort.RECORD, PartSort.WORDS, PartSort.TACTIC)
    return bool(part.description) and part.sort not in left_off


def _entries(contents: Contents, outline: Outline, brief: bool) -> dict[tuple[str, str], Group]:
    """By sort and name. Plumbing is left out, unless another entry sends the reader to it."""
    writer = Entries(contents, outline, brief)
    parts: dict[tuple[str, str], GamePart] = {(it.sort, it.name): it for it in contents.parts}
    if brief:
        return {key: writer.entry(it) for key, it in parts.items() if _is_on_crib_sheet(it)}
    waiting = [key for key, part in parts.items() if not _is_plumbing(part, outline)]
    entries = {}
    while waiting:
        if (key := waiting.pop()) in parts and key not in entries:
            entries[key] = writer.entry(parts[key])
            waiting += [(routine.sort, routine.name) for routine in writer.cited]
            writer.cited.clear()
    return entries
