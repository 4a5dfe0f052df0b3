"""The rules in force, as a handout for players."""

from __future__ import annotations

from collections.abc import Iterator

from ...interpreter.api.pages import Contents, GameFile, GamePart, PartSort, contents_of
from ...interpreter.program.declarations import Program
from .document import Block, Group, Heading, Page, Paragraph
from .entries import ACTION_SIGN, Entries
from .markdown import as_markdown
from .outline import Outline
from .styled import Text, concat, series, spaced, strong, tag, term
from .web import as_html


def rulebook(program: Program, html: bool) -> str:
    contents = contents_of(program)
    title = contents.files[0].title
    page = Page("rulebook.css", title, [*_opening(contents)], [*_chapters(contents)])
    return as_html(page) if html else as_markdown(page)


def _opening(contents: Contents) -> Iterator[Block]:
    game, *house_rules = contents.files
    if game.description:
        yield Paragraph(game.description)
    for file in house_rules:
        start = "It cannot be taken up in mid-battle." if file.from_start else ""
        name = strong(file.title + ".")
        text = spaced(tag("House rule"), name, file.description, _removals(file), start)
        yield Group("house", [Paragraph(text)])
    actions = f"{ACTION_SIGN} marks an action. In brackets is what you name when you take it."
    precedence = "Where a house rule disagrees with anything else here, it wins."
    if key := spaced(
        actions if contents.program.actions else "", precedence if house_rules else ""
    ):
        yield Paragraph(key, "key")


def _removals(file: GameFile) -> Text:
    """What is gone leaves no entry to mark, and a player who knows the game will miss it."""
    gone = series(map(term, file.removed))
    return concat("It does away with ", gone, ".") if gone else ""


def _chapters(contents: Contents) -> Iterator[Block]:
    outline = Outline(contents)
    entries = _entries(contents, outline)
    for title, parts in outline.chapters().items():
        found = [entries.get((part.sort, part.name)) for part in parts]
        if groups := [group for group in found if group and group.blocks]:
            yield Heading(title)
            yield from groups


def _is_plumbing(part: GamePart, outline: Outline) -> bool:
    is_helper = part.sort in (PartSort.DEFINE, PartSort.STEP)
    return is_helper and not part.description and not outline.is_house(part.span)


def _entries(contents: Contents, outline: Outline) -> dict[tuple[str, str], Group]:
    """By sort and name. Plumbing is left out, unless another entry sends the reader to it."""
    writer = Entries(contents, outline)
    parts: dict[tuple[str, str], GamePart] = {(it.sort, it.name): it for it in contents.parts}
    waiting = [key for key, part in parts.items() if not _is_plumbing(part, outline)]
    entries = {}
    while waiting:
        if (key := waiting.pop()) in parts and key not in entries:
            entries[key] = writer.entry(parts[key])
            waiting += [(routine.sort, routine.name) for routine in writer.cited]
            writer.cited.clear()
    return entries
