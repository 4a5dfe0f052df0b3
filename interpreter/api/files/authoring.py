"""The user's own rule files: a text to begin from, what goes with one, and which are in force."""

from __future__ import annotations

from dataclasses import dataclass

from ...battle.session.session import Session
from ...compiler.checker.check import check
from ...compiler.sources import library
from ...compiler.sources.layers import Layer, with_rules
from ...editing.starters import house_rule_for
from ...host.disk import DISK
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.parser import parse
from pennon.grammar.source import Source


@dataclass(frozen=True)
class InForce:
    """`name` is as `use` takes it. One that is `edited` differs from the file of that name.

    `reload` `rereads` a file only if the battle knows where it came from.
    """

    name: str
    title: str
    about: str
    edited: bool
    rereads: bool


def text_of(file: str) -> str:
    return library.read(DISK, DISK.resolve(library.system_path(file))).text


def starter(sort: str) -> Source:
    """The one that ships, less the opening comment, which tells of the command line."""
    source = library.read(DISK, library.shelf(DISK, "starters")[sort])
    first, *rest = source.lines
    start = next(at for at, line in enumerate(rest) if not line.startswith("#"))
    introduction = [] if "pennon" in first else [first]
    return Source(source.name, "\n".join([*introduction, *rest[start:]]))


def house_rule_starter(game: str) -> str:
    """The starter that ships, if it is for this game; or else one made from the game's parts."""
    stack, written = with_rules(DISK, (), [game]), starter("house-rule")
    name = stack[-1].reference(DISK)
    if name in (it.text for it in parse(written).header.extends):
        return written.text
    return house_rule_for(check(stack), name)


def with_own_bases(file: str) -> dict[str, str]:
    """By name, the texts of the user's own files that this one builds on, and last its own."""
    stack = with_rules(DISK, (), [file])
    return {it.file_name: it.source.text for it in stack if not it.ships}


def _is_edited(layer: Layer) -> bool:
    if layer.ships or not DISK.exists(library.system_path(layer.file_name)):
        return False
    try:
        return text_of(layer.file_name) != layer.source.text
    except PennonError:
        return True


def in_force(session: Session) -> list[InForce]:
    """The game, and then its house rules."""
    return [
        InForce(
            it.reference(DISK), it.title, it.file.header.description, _is_edited(it), bool(it.path)
        )
        for it in session.program.stack
    ]
