"""The rules in force, as a handout for players."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .document import Block, Group, Heading, Page, Paragraph
from .entries import ACTION_SIGN, Entries
from .markdown import as_markdown
from .outline import Outline
from .styled import Text, concat, series, spaced, strong, tag, term
from .web import as_html
from pennon.interpreter.api.pages import Contents, GameFile, GamePart, contents_of
from pennon.interpreter.compiler.program.declarations import Program

# The crib sheet's type shrinks to keep it on one page: the most letters that each size holds.
_SIZES = {"roomy": 4_000, "full": 7_500, "crowded": 10_000}
_LETTERS_A_LINE = 25  # What is wasted at the end of a paragraph, or in a row of a table.


def rulebook(program: Program, html: bool, brief: bool = False) -> str:
    """If `brief`, it is a crib sheet: the same rules in fewer words, and no list of fields."""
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


def _entries(contents: Contents, outline: Outline, brief: bool) -> dict[tuple[str, str], Group]:
    """By sort and name. Plumbing is left out, unless another entry sends the reader to it."""
    writer = Entries(contents, outline, brief)
    parts: dict[tuple[str, str], GamePart] = {(it.sort, it.name): it for it in contents.parts}
    entries = {key: writer.entry(it) for key, it in parts.items() if not outline.is_plumbing(it)}
    while writer.cited:
        routine = writer.cited.pop()
        if part := parts.pop(key := (routine.sort, routine.name), None):
            entries[key] = writer.entry(part, is_cited=True)
    return entries
