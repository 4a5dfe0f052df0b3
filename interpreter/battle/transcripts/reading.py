"""Reads a `.battle` file as far as it is sound. It is only data: nothing in it is opened or run."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ...compiler.sources import library
from ...compiler.sources.layers import Layer
from ...values.dice import Dice, Picked, Roll, read_dice
from ...values.fault import Fault
from ...values.numbers import read_number
from ..session.answers import Answered
from .writing import HEADING
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem
from pennon.grammar.editions import Edition
from pennon.grammar.source import Source, Span
from pennon.grammar.text import clean, printable, refuse_unless_text, text_from, tidy

# Says where a rule text lives on this machine, given whether it shipped with Pennon.
Locate = Callable[[Source, bool], Path | None]

T = TypeVar("T")

_TEXT = r'"(?:[^"\\]|\\.)*+"'
_LONGEST_ROLL = 20 * limits.DICE  # Room for each face twice: in the value, and in brackets.
_ROLL = re.compile(
    rf"({_TEXT}) (\S{{1,500}}) = (\S+)(?: \(([0-9+]+)\))?( by hand)?(?: with (\S+))?"
)
_PICK = re.compile(rf"({_TEXT}) = ({_TEXT})( by hand)?")
_ANSWER = re.compile(rf"({_TEXT}) ({_TEXT}) = ({_TEXT})( by default)?")
_FILE = re.compile(rf"({_TEXT})((?: shipped| base| same)*)(?: format ([0-9]+))?")


def nowhere(source: Source, shipped: bool) -> None:
    """For a replay that will never `reload`."""


@dataclass(slots=True)
class TranscriptEntry:
    line: int
    edition: Edition
    command: str = ""
    typed: str = ""
    rolls: list[Roll] = field(default_factory=list)
    answers: list[Answered] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    outcome: str = ""


@dataclass
class Transcript:
    """`entries[0]` is the opening. `whole` is the file's text up to the end of the last of them.

    What follows that is either `torn`, as by a crash, or has `damage`.
    """

    source: Source
    seed: int = 0
    scenario: Source | None = None
    troops: list[Source] = field(default_factory=list)
    entries: list[TranscriptEntry] = field(default_factory=list)
    whole: str = ""
    torn: Diagnostic | None = None
    damage: Diagnostic | None = None

    def span(self, entry: TranscriptEntry) -> Span:
        return self.source.whole_line(entry.line)


def _found(part: T | None) -> T:
    """The line cannot be read without it."""
    if part is None:
        raise ValueError
    return part


def _string(text: str) -> str:
    value = clean(json.loads(text), "").text
    if "\n" in value:
        raise ValueError
    return value


def _faces(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split("+"))) if text else ()


@lru_cache(maxsize=1024)
def _roll(text: str) -> Roll:
    found = _ROLL.fullmatch(text) if len(text) <= _LONGEST_ROLL else None
    label, dice, called, faces, by_hand, modifier = _found(found).groups("")
    value = _faces(called) if "+" in called[1:] else _found(read_number(called))
    roll = Roll(_string(label), _found(read_dice(dice)), value, _faces(faces), bool(by_hand))
    return roll._replace(modifier=_found(read_number(modifier or "0")))


def _pick(text: str) -> Roll:
    """Its list, and so its item, are known only when it is played."""
    label, name, by_hand = _found(_PICK.fullmatch(text)).groups()
    return Roll(_string(label), Dice(()), 0, given=bool(by_hand), picked=Picked(_string(name)))


def _answer(text: str) -> Answered:
    asked, question, label, by_default = _found(_ANSWER.fullmatch(text)).groups()
    return Answered(_string(asked), _string(question), _string(label), not by_default)


def _edition(number: str, span: Span) -> Edition:
    """The meaning that a format's entries have."""
    if not re.fullmatch("[1-9][0-9]{0,8}", number):
        raise ValueError
    if int(number) > Edition.CURRENT:
        title = f"this battle is in format {number}, newer than this Pennon's {Edition.CURRENT}"
        raise problem(Code.NEWER_VERSION, title, span, "upgrade Pennon to open it")
    return min(it for it in Edition if it >= int(number))


class _Reader:
    def __init__(self, transcript: Transcript, lines: list[str], locate: Locate) -> None:
        self.transcript, self.lines, self.locate = transcript, lines, locate
        first = next((n for n, line in enumerate(lines) if line), 0)
        self.heading = transcript.source.whole_line(first + 1)
        self.edition = _opening_edition(self.heading)
        self.at = 0
        self.latest: dict[str, Source] = {}

    def _edition(self, number: str) -> Edition:
        return _edition(number, self.transcript.source.whole_line(self.at + 1))

    def _file(self, rest: str) -> tuple[Source, list[str], Edition]:
        found = _found(_FILE.fullmatch(rest))
        edition = self._edition(found[3]) if found[3] else self.edition
        name, marks, lines = library.recorded_name(_string(found[1])), found[2].split(), []
        if "same" in marks:
            return _found(self.latest.get(name)), marks, edition
        while self.at + 1 < len(self.lines) and self.lines[self.at + 1].lstrip().startswith("|"):
            self.at += 1
            lines.append(self._line()[2:])
        if sum(map(len, lines)) > limits.FILE_BYTES:
            raise Fault(f"it holds a file past the limit of {limits.FILE_BYTES:,} bytes")
        return Source(name, "\n".join(lines)), marks, edition

    def _line(self) -> str:
        line = self.lines[self.at]
        if printable(line) != line:
            raise Fault("it holds a control character, or bytes that are not UTF-8")
        return line.lstrip()

    def entry(self) -> TranscriptEntry:
        """Read from the heading at `at` to the `end`. Raises IndexError if the file stops first."""
        transcript, entry = self.transcript, TranscriptEntry(self.at + 1, self.edition)
        if transcript.entries:
            if not self._line().startswith("> "):
                raise ValueError
            entry.command = entry.typed = self._line()[2:]
        while True:
            self.at += 1
            word, _, rest = (line := self._line()).partition(" ")
            if line == "end":
                self.latest.update({layer.source.name: layer.source for layer in entry.layers})
                return entry
            self._read(entry, word, rest)

    def _read(self, entry: TranscriptEntry, word: str, rest: str) -> None:
        transcript = self.transcript
        opening = not transcript.entries
        if word == "roll":
            entry.rolls.append(_roll(rest))
        elif word == "pick":
            entry.rolls.append(_pick(rest))
        elif word == "answer":
            entry.answers.append(_answer(rest))
        elif word in ("=", "+", "-", "*"):
            entry.changes.append(f"{word} {rest}")
        elif word == "format":
            entry.edition = self.edition = self._edition(rest)
        elif word == "typed":
            entry.typed = rest
        elif word == "outcome":
            entry.outcome = rest
        elif word == "rules":
            source, marks, edition = self._file(rest)
            if len(entry.layers) >= limits.RULE_FILES:
                raise Fault(f"it is past the limit of {limits.RULE_FILES} rule files in force")
            path = self.locate(source, "shipped" in marks)
            entry.layers.append(Layer(source, path, "base" not in marks, edition=edition))
        elif opening and word == "scenario":
            transcript.scenario = self._file(rest)[0]
        elif opening and word == "troops" and len(transcript.troops) <= limits.TROOP_FILES:
            transcript.troops.append(self._file(rest)[0])
        elif opening and word == "seed":
            transcript.seed = int(rest)
        elif word not in ("say", "title", ""):
            raise ValueError

    def read(self) -> int:
        """Gives the number of lines that hold finished entries."""
        transcript, lines, whole = self.transcript, self.lines, 0
        while self.at < len(lines):
            start = self.at
            try:
                if lines[start]:
                    transcript.entries.append(self.entry())
                    whole = self.at + 1
            except (ValueError, IndexError, Fault) as error:
                self._give_up(start, error)
                break
            self.at += 1
        return whole

    def _give_up(self, start: int, error: Exception) -> None:
        transcript, rest = self.transcript, [line.lstrip() for line in self.lines[start + 1 :]]
        if not any(line == "end" or line.startswith("> ") for line in rest):
            title = "the last entry was never finished, and is dropped"
            transcript.torn = Diagnostic(
                Code.DAMAGED, title, transcript.source.whole_line(start + 1), warning=True
            )
        else:
            cause = error.title if isinstance(error, Fault) else "this line cannot be read"
            line = transcript.source.whole_line(self.at + 1)
            transcript.damage = Diagnostic(Code.DAMAGED, f"this battle is damaged: {cause}", line)


def _opening_edition(line: Span) -> Edition:
    if not line.text:
        raise problem(Code.FILE, f"`{line.source.name}` is empty")
    heading = re.fullmatch(rf"{HEADING} ([1-9][0-9]{{0,8}})", line.text.strip())
    if not heading:
        fenced = line.text.startswith(("```", "~~~"))
        hint = (
            "delete this code fence" if fenced else f"one starts with `{HEADING} {Edition.CURRENT}`"
        )
        raise problem(Code.DAMAGED, "this is not a recorded battle", line, hint)
    return _edition(heading[1], line)


def read_transcript(data: bytes, name: str, locate: Locate = nowhere) -> Transcript:
    refuse_unless_text(data, name)
    raw = text_from(data)
    if raw.count("\n") + raw.count("\r") - raw.count("\r\n") > limits.TRANSCRIPT_LINES:
        raise problem(
            Code.LIMIT, f"`{name}` is past the limit of {limits.TRANSCRIPT_LINES:,} lines"
        )
    lines = tidy(raw).split("\n")
    transcript = Transcript(Source(name, printable("\n".join(lines))))
    reader = _Reader(transcript, lines, locate)
    whole = reader.read()
    if not transcript.entries or not transcript.scenario or not transcript.entries[0].layers:
        raise PennonError(
            transcript.damage
            or Diagnostic(Code.DAMAGED, "this battle's opening is incomplete", reader.heading)
        )
    line_ends = re.finditer(r"\r\n|\r|\n|\Z", raw)
    transcript.whole = raw[: next(islice(line_ends, whole - 1, None)).end()]
    return transcript
