"""The rules in force, as a handout for players."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from .document import Block, Group, Heading, Page, Paragraph
from .entries import ACTION_SIGN, Entries
from .kinds import field_lines
from .markdown import as_markdown
from .outline import Outline
from .styled import Text, concat, series, spaced, strong, tag, term
from .web import as_html
from pennon.grammar import nodes
from pennon.interpreter.api.pages import Layer, Part
from pennon.interpreter.compiler.program.declarations import Program

# The crib sheet's type shrinks to keep it on one page: the most letters that each size holds.
_SIZES = {"roomy": 4_000, "full": 7_500, "crowded": 10_000}
_LETTERS_A_LINE = 25  # What is wasted at the end of a paragraph, or in a row of a table.


def rulebook(program: Program, html: bool, brief: bool = False) -> str:
    """If `brief`, it is a crib sheet: the same rules in fewer words, and no list of fields."""
    opening, blocks = [*_opening(program, brief)], [*_chapters(program, brief)]
    page = Page("crib.css" if brief else "rulebook.css", program.stack[0].title, opening, blocks)
    if brief:
        lines = [line for line in as_markdown(page).splitlines() if line]
        length = sum(len(line) + _LETTERS_A_LINE for line in lines)
        size = next((name for name, most in _SIZES.items() if length <= most), "crammed")
        page = replace(page, blocks=[Group(f"sheet {size}", blocks)])
    return as_html(page) if html else as_markdown(page)


def _opening(program: Program, brief: bool) -> Iterator[Block]:
    game, *house_rules = program.stack
    if description := game.file.header.description:
        yield Paragraph(description)
    summaries = [_summary(layer) for layer in house_rules]
    if brief and len(summaries) > 1:
        yield Group("house", [Paragraph(spaced(tag("House rules"), *summaries))])
    else:
        yield from (Group("house", [Paragraph(spaced(tag("House rule"), it))]) for it in summaries)
    actions = f"{ACTION_SIGN} marks an action. In brackets is what you name when you take it."
    precedence = "Where a house rule disagrees with anything else here, it wins."
    if key := spaced(actions if program.actions else "", precedence if house_rules else ""):
        yield Paragraph(key, "key")


def _summary(layer: Layer) -> Text:
    """What is gone leaves no entry to mark, and a player who knows the game will miss it."""
    header, gone = layer.file.header, series(map(term, _removed(layer)))
    removals = concat("It does away with ", gone, ".") if gone else ""
    start = "It cannot be taken up in mid-battle." if header.from_start else ""
    return spaced(strong(layer.title + "."), header.description, removals, start)


def _removed(layer: Layer) -> Iterator[str]:
    for part in layer.file.declarations:
        fields = (it for it in field_lines(part) if isinstance(it, nodes.Field))
        yield from (it.name.text for it in fields if it.verb == "remove")
        if part.verb == "remove" and part.sort != "example":
            yield part.name.text


def _chapters(program: Program, brief: bool) -> Iterator[Block]:
    outline = Outline(program)
    entries = _entries(program, outline, brief)
    for title, parts in outline.chapters().items():
        found = [entries.get((part.sort, part.name)) for part in parts]
        if groups := [group for group in found if group and group.blocks]:
            yield Heading(title)
            yield from groups


def _entries(program: Program, outline: Outline, brief: bool) -> dict[tuple[str, str], Group]:
    """By sort and name. Plumbing is left out, unless another entry sends the reader to it."""
    writer = Entries(program, outline, brief)
    parts: dict[tuple[str, str], Part] = {(it.sort, it.name): it for it in outline.parts}
    entries = {key: writer.entry(it) for key, it in parts.items() if not outline.is_plumbing(it)}
    while writer.cited:
        routine = writer.cited.pop()
        if part := parts.pop(key := (routine.sort, routine.name), None):
            entries[key] = writer.entry(part, is_cited=True)
    return entries
