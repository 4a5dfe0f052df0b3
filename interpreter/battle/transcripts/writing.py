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

from ...compiler.sources import library
from ...compiler.sources.layers import Stack
from ...values.dice import Roll, called_text
from ...values.plain import Plain, text_of
from ..session.answers import Answered
from ..session.changes import Change, ChangeSort, ConditionChange
from ..session.results import Done, Events
from ..session.session import Session
from pennon.grammar.editions import Edition
from pennon.grammar.source import Source
from pennon.grammar.text import printable, tidy

HEADING = "pennon battle"
_BARE = re.compile(r"(?!(?:yes|no|none)$)[^\W\d][\w+-]*|[0-9]+d[0-9][0-9d+-]*")


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _value(value: Plain) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {_value(it)}" for name, it in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return _text(value) if isinstance(value, str) and not _BARE.fullmatch(value) else text_of(value)


def _condition(change: ConditionChange) -> str:
    end = f" until {change.end.clock} {text_of(change.end.time)}" if change.end else ""
    return f"{'has' if change.held else 'loses'} {_value(change.name)}{end}"


def change_lines(changes: Iterable[Change]) -> list[str]:
    lines = []
    for change in changes:
        group, name = change.owner
        who = {"battle": "the battle", "piece": _value(name)}.get(group, f"{group} {_value(name)}")
        if change.event is ChangeSort.CHANGED:
            fields = [
                f"{n} {_value(old)} -> {_value(new)}" for n, (old, new) in change.fields.items()
            ]
            lines += [f"= {who}: {', '.join(fields)}"] if fields else []
        elif change.event is ChangeSort.ARRIVED:
            fields = [f"{name} {_value(new)}" for name, (_, new) in change.fields.items()]
            lines.append(f"+ {who}: {', '.join([change.kind.name, *fields])}")
        else:
            lines.append(f"- {who}")
        lines += (f"* {who}: {_condition(it)}" for it in change.conditions)
    return [tidy(line) for line in lines]


def _roll_line(roll: Roll) -> str:
    faces = f" ({called_text(roll.faces)})" if roll.faces not in ((), (roll.value,)) else ""
    hand = " by hand" if roll.given else ""
    if roll.picked:
        return f"pick {_text(roll.label)} = {_text(roll.picked.name)}{hand}"
    modifier = f" with {'+' if roll.modifier > 0 else ''}{text_of(roll.modifier)}"
    line = f"roll {_text(roll.label)} {roll.dice} = {called_text(roll.value)}{faces}{hand}"
    return line + modifier if roll.modifier else line


def _answer_line(answer: Answered) -> str:
    asked, question, label = map(_text, (answer.asked, answer.question, answer.label))
    return f"answer {asked} {question} = {label}{'' if answer.given else ' by default'}"


def _file_lines(word: str, source: Source, name: str = "", marks: str = "") -> Iterator[str]:
    yield f"{word} {_text(name or PurePath(source.name).name)}{marks}"
    yield from (f"| {line}".rstrip() for line in source.lines)


def _entry(heading: str, lines: Iterable[str]) -> str:
    indented = (heading, *(f"  {line}" for line in (*lines, "end")))
    return "".join(printable(line).replace("\n", " ") + "\n" for line in indented)


def _story(events: Events, outcome: str | None, stack: Stack) -> list[str]:
    lines = [*map(_roll_line, events.rolls), *map(_answer_line, events.answers)]
    for text in (*events.said, *events.notes):
        for layer in stack:  # A battle is shared; the folders on this disk are not.
            text = text.replace(layer.source.name, layer.file_name)
        lines.append(f"say {text}".rstrip())
    lines += change_lines(events.changes)
    return [*lines, f"outcome {outcome}"] if outcome else lines


class EntryWriter:
    """Remembers the format and the rule texts that are in the file, so as not to repeat them."""

    def __init__(self) -> None:
        self._edition = Edition.CURRENT
        self._latest: dict[str, str] = {}

    def _rule_lines(self, stack: Stack, edition: Edition) -> Iterator[str]:
        for layer in stack:
            name, marks = layer.file_name, ""
            if layer.path is not None and library.is_shipped(layer.path):
                marks += " shipped"
            if not layer.asked:
                marks += " base"
            older = f" format {layer.edition}" if layer.edition != edition else ""
            if self._latest.get(name) == layer.source.text:
                yield f"rules {_text(name)}{marks} same{older}"
            else:
                yield from _file_lines("rules", layer.source, name, marks + older)

    def _opening(self, session: Session) -> str:
        scenario, opening = session.scenario, session.opening
        lines = [f"title {_text(scenario.title)}", f"seed {session.seed}"]
        lines += self._rule_lines(opening.machine.program.stack, opening.edition)
        for source in scenario.includes:
            lines += _file_lines("troops", source)
        lines += _file_lines("scenario", scenario.source)
        return _entry(
            f"{HEADING} {opening.edition}", [*lines, *_story(opening, opening.outcome, ())]
        )

    def entry(self, done: Done) -> str:
        stack = done.stack or ()
        typed = [f"typed {done.typed}"] if done.typed != done.text and not stack else []
        lines = [f"format {done.edition}"] if done.edition != self._edition else []
        lines += [*typed, *self._rule_lines(stack, done.edition)]
        return "\n" + _entry(f"> {done.text}", lines + _story(done, done.outcome, stack))

    def in_file(self, stack: Stack | None, edition: Edition) -> None:
        """Say that an entry with these rules, in this format, has been written."""
        self._edition = edition
        for layer in stack or ():
            self._latest[layer.file_name] = layer.source.text

    def all_of(self, session: Session) -> str:
        """The battle so far, as the start of a file."""
        entries = [self._opening(session)]
        self.in_file(session.opening.machine.program.stack, session.opening.edition)
        for done in session.recorded:
            entries.append(self.entry(done))
            self.in_file(done.stack, done.edition)
        return "".join(entries)
