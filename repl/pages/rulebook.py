"""The rules in force, as a handout for players."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar import nodes
from ...interpreter.program.declarations import Program
from ...interpreter.sources.layers import Layer
from ...interpreter.sources.overlay import Part
from .document import Block, Group, Heading, Page, Paragraph, joined, series, strong, tag, term
from .entries import ACTION_SIGN, Entries
from .markdown import as_markdown
from .outline import Outline
from .web import as_html


def rulebook(program: Program, html: bool) -> str:
    page = Page("rulebook", program.stack[0].title, [*_opening(program)], [*_chapters(program)])
    return as_html(page) if html else as_markdown(page)


def _opening(program: Program) -> Iterator[Block]:
    game, *house_rules = program.stack
    if game.file.header.description:
        yield Paragraph(game.file.header.description)
    for layer in house_rules:
        header = layer.file.header
        start = "It cannot be taken up in mid-battle." if header.from_start else ""
        name = strong(layer.title + ".")
        text = joined(tag("House rule"), name, header.description, _removals(layer), start)
        yield Group("house", [Paragraph(text)])
    actions = f"{ACTION_SIGN} marks an action. In brackets is what you name when you take it."
    precedence = "Where a house rule disagrees with anything else here, it wins."
    if key := joined(actions if program.actions else "", precedence if house_rules else ""):
        yield Paragraph(key, "key")


def _removals(layer: Layer) -> str:
    """What is gone leaves no entry to mark, and a player who knows the game will miss it."""
    gone = []
    for declaration in layer.file.declarations:
        members = declaration.members if isinstance(declaration, nodes.Kind) else ()
        fields = [it for it in members if isinstance(it, nodes.Field)]
        gone += [it.name.text for it in fields if it.verb == "remove"]
        if declaration.verb == "remove" and declaration.sort != "example":
            gone.append(declaration.name.text)
    return f"It does away with {series(map(term, gone))}." if gone else ""


def _chapters(program: Program) -> Iterator[Block]:
    outline = Outline(program)
    chapters = outline.chapters()
    entries = _entries([part for parts in chapters.values() for part in parts], outline)
    for title, parts in chapters.items():
        found = [entries.get((part.sort, part.name)) for part in parts]
        if groups := [group for group in found if group and group.blocks]:
            yield Heading(title)
            yield from groups


def _entries(parts: list[Part], outline: Outline) -> dict[tuple[str, str], Group]:
    """A formula or step with no description is the game's plumbing, and is left out unless a
    house rule wrote it or another entry sends the reader to it."""
    writer = Entries(outline.program, outline)
    by_name = {(part.sort, part.name): part for part in parts}
    waiting = [
        name
        for name, part in by_name.items()
        if part.sort not in ("define", "step")
        or part.declaration.description
        or outline.is_house(part.declaration.span)
    ]
    entries = {}
    while waiting:
        if (name := waiting.pop()) in by_name and name not in entries:
            entries[name] = writer.entry(by_name[name])
            waiting += [(routine.sort, routine.name) for routine in writer.cited]
            writer.cited.clear()
    return entries
