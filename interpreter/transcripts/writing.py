"""Writes the entries of a `.battle` file. `docs/formats.md` describes the format.

Replay compares `change_lines` as text, so their form is part of the format: it must not change
without a new version. Every line starts with a mark of ours and holds no line break, so nothing a
user writes can pass for an entry.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from ...grammar import limits
from ...grammar.diagnostics import Code, problem
from ...grammar.source import Source
from ...grammar.text import printable, tidy
from ..battle.changes import Change
from ..battle.turn import Turn
from ..scenarios.scenario import Scenario
from ..sources import library
from ..sources.layers import Stack
from ..values.dice import Roll, called_text
from ..values.plain import Plain, text_of

VERSION = 1
HEADING = "pennon battle"
_BARE = re.compile(r"(?!(?:yes|no|none)$)[^\W\d][\w+-]*|[0-9]+d[0-9][0-9d+-]*")


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _value(value: Plain) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return _text(value) if isinstance(value, str) and not _BARE.fullmatch(value) else text_of(value)


def change_lines(changes: Iterable[Change]) -> list[str]:
    lines = []
    for change in changes:
        group, name = change.owner
        who = "the battle" if group == "battle" else "side " * (group == "side") + _value(name)
        if change.event == "changed":
            fields = [
                f"{n} {_value(old)} -> {_value(new)}" for n, (old, new) in change.fields.items()
            ]
            lines.append(f"= {who}: {', '.join(fields)}")
        elif change.event == "arrived":
            fields = [f"{name} {_value(new)}" for name, (_, new) in change.fields.items()]
            lines.append(f"+ {who}: {', '.join([change.kind.name, *fields])}")
        else:
            lines.append(f"- {who}")
    return [tidy(line) for line in lines]


def _roll_line(roll: Roll) -> str:
    faces = f" ({called_text(roll.faces)})" if roll.faces not in ((), (roll.value,)) else ""
    hand = " by hand" * roll.given
    return f"roll {_text(roll.label)} {roll.dice} = {called_text(roll.value)}{faces}{hand}"


def _file_lines(word: str, source: Source, marks: str = "") -> Iterator[str]:
    yield f"{word} {_text(PurePath(source.name).name)}{marks}"
    yield from (f"| {line}".rstrip() for line in source.lines)


def _entry(heading: str, lines: Iterable[str]) -> str:
    indented = (heading, *(f"  {line}" for line in (*lines, "end")))
    return "".join(printable(line).replace("\n", " ") + "\n" for line in indented)


class Scribe:
    """Remembers which rule texts are in the file already, so as not to repeat them."""

    def __init__(self) -> None:
        self._latest: dict[str, str] = {}

    def _rule_lines(self, stack: Stack) -> Iterator[str]:
        for layer in stack:
            name = PurePath(layer.source.name).name
            shipped = layer.path is not None and library.is_shipped(layer.path)
            marks = " shipped" * shipped + " base" * (not layer.asked)
            if self._latest.get(name) == layer.source.text:
                yield f"rules {_text(name)}{marks} same"
            else:
                yield from _file_lines("rules", layer.source, marks)

    def _story(self, turn: Turn) -> list[str]:
        lines = [_roll_line(roll) for roll in turn.rolls]
        for text in (*turn.said, *turn.notes):
            for layer in turn.stack or ():  # A battle is shared; the folders on this disk are not.
                text = text.replace(layer.source.name, PurePath(layer.source.name).name)
            lines.append(f"say {text}".rstrip())
        lines += change_lines(turn.changes)
        if turn.outcome:
            lines.append(f"outcome {turn.outcome}")
        return lines

    def opening(self, seed: int, stack: Stack, scenario: Scenario, turn: Turn) -> str:
        lines = [f"title {_text(scenario.title)}", f"seed {seed}", *self._rule_lines(stack)]
        for source in scenario.includes:
            lines += _file_lines("troops", source)
        lines += _file_lines("scenario", scenario.source)
        self._remember(stack)
        return _entry(f"{HEADING} {VERSION}", [*lines, *self._story(turn)])

    def entry(self, turn: Turn) -> str:
        if len(turn.text) > limits.COMMAND_LENGTH:  # It could not be read back.
            raise problem(
                Code.LIMIT,
                "with its names in full, this command is past the limit of "
                f"{limits.COMMAND_LENGTH:,} characters",
            )
        typed = [f"typed {turn.typed}"] if turn.typed != turn.text and not turn.stack else []
        return "\n" + _entry(
            f"> {turn.text}", [*typed, *self._rule_lines(turn.stack or ()), *self._story(turn)]
        )

    def written(self, turn: Turn) -> None:
        self._remember(turn.stack or ())

    def _remember(self, stack: Stack) -> None:
        self._latest.update(
            {PurePath(layer.source.name).name: layer.source.text for layer in stack}
        )
