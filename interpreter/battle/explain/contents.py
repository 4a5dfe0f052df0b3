"""What a game is made of, for a reader: its rule files, and the parts that are in force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ...compiler.program.declarations import Program
from ...compiler.sources.layers import Layer
from ...compiler.sources.overlay import Part
from .usage import round_actions
from pennon.grammar import nodes
from pennon.grammar.source import Source, Span


class ChapterSort(StrEnum):
    """In the order of a rulebook. Examples and the headline are no part of the rules."""

    CLOCK = "clock"
    ACTION = "action"
    CONSTRAINT = "constraint"
    CONDITION = "condition"
    STEP = "step"
    DEFINE = "define"
    TABLE = "table"
    TRIGGER = "trigger"
    OUTCOME = "outcome"
    TACTIC = "tactic"
    WORDS = "words"
    KIND = "kind"
    RECORD = "record"


class FieldLine(NamedTuple):
    """A line of a kind about one field. If it only changes the field's words, it describes none.

    It `is_rule` unless all that it does is add a stored field.
    """

    name: str
    span: Span
    description: str | None
    is_rule: bool


@dataclass(frozen=True)
class GamePart:
    """`description` is its own: one inherited from `usual`, which it replaced, may be untrue.

    `spans` are all the texts that make it up: its declaration, its extensions, and whatever it
    goes on to with `usual`.
    """

    sort: ChapterSort
    name: str
    description: str
    span: Span
    name_span: Span
    spans: list[Span]
    usual: GamePart | None
    field_lines: list[FieldLine]

    @property
    def original(self) -> GamePart:
        return self.usual.original if self.usual else self


class GameFile(NamedTuple):
    """`removed` names the parts and fields that it does away with."""

    title: str
    description: str
    source: Source
    from_start: bool
    removed: list[str]


class Contents(NamedTuple):
    """The first of `files` is the game, and the rest are house rules.

    `round_actions` names the actions that move the battle on.
    """

    program: Program
    files: list[GameFile]
    parts: list[GamePart]
    round_actions: list[str]


def contents_of(program: Program) -> Contents:
    parts = [_game_part(part) for part in program.parts if part.sort in set[str](ChapterSort)]
    files = [_game_file(layer) for layer in program.stack]
    return Contents(program, files, parts, [it.name for it in round_actions(program)])


def _game_part(part: Part) -> GamePart:
    declaration = part.declaration
    return GamePart(
        sort=ChapterSort(part.sort),
        name=part.name,
        description=declaration.description,
        span=declaration.span,
        name_span=declaration.name.span,
        spans=part.spans,
        usual=_game_part(part.usual) if part.usual else None,
        field_lines=[*_field_lines(part)],
    )


def _members(declaration: nodes.Declaration) -> Sequence[nodes.Node]:
    return declaration.members if isinstance(declaration, nodes.Kind | nodes.Record) else ()


def _field_lines(part: Part) -> Iterator[FieldLine]:
    for declaration in (part.declaration, *part.extensions):
        for member in _members(declaration):
            if isinstance(member, nodes.Field):
                is_rule = bool(member.verb or member.formula)
                yield FieldLine(member.name.text, member.span, member.description, is_rule)
            elif isinstance(member, nodes.MoreWords):
                yield FieldLine(member.name.text, member.span, None, True)


def _game_file(layer: Layer) -> GameFile:
    header, removed = layer.file.header, []
    for declaration in layer.file.declarations:
        fields = [it for it in _members(declaration) if isinstance(it, nodes.Field)]
        removed += [it.name.text for it in fields if it.verb == "remove"]
        if declaration.verb == "remove" and declaration.sort != "example":
            removed.append(declaration.name.text)
    return GameFile(layer.title, header.description, layer.source, bool(header.from_start), removed)
