"""Finds the entries of a text: blocks of `Label: value`, Markdown tables, or one to a line.

A block may also be YAML, in a note's front matter or in a code fence.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import PurePath
from typing import NamedTuple

from ..scenarios.spreadsheets import SpreadsheetRow, sheet_of
from . import containers
from .containers import NAMES, Cells, SourceEntry
from .readers import ImportReader, label_key
from .reading import is_subtitle
from pennon.grammar import limits
from pennon.grammar.diagnostics import PennonError
from pennon.grammar.source import Source

_MARKUP = re.compile(
    r"</?(?:a|b|i|em|strong|span|br|p)\b[^<>]*>|\[([^][]*)\]\((?=[^()\s]*[/#])[^()\s]*\)"
)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])([^*]+)\*\*:?")
_BULLET = re.compile(r"^(?:> ?)*(?:[-*+•] )?")
_RULED = re.compile(r"[-=_*|:> ]*|```.*|\{\{.*|\}\}")
_HEADING = re.compile("(#+) ")
_YAML = re.compile(r"\A---\n(.*?)^---$|^```(?:statblock|yaml)\n(.*?)^```$", re.M | re.S)
# Obsidian's links and inline dice, as they are shown.
_OBSIDIAN = re.compile(r"\[\[(?:[^][|\n]*\|)?([^][|\n]+)\]\]|`dice: ?([^`|\n]+)[^`\n]*`")
_BUILDS_ON = {"extends", "monster", "creature"}
_NUMBERS = re.compile(r"\d\D+\d")
# A line of figures that is broken off, as in a narrow column, and the start of the rest of one.
_BROKEN_OFF = re.compile(r"(?:[,/+]| and| or|\([^()]*|, [A-Z#][A-Z0-9]+)$")
_THE_REST = re.compile(r"[(/+]|(?:and|or) |\d*d\d|\d+ [x×a-z][^:,;]*$")
_NAME_WORDS = 8
_MINOR_WORDS = re.compile(r"\b(?:and|with|that|who|which|an?|are|is)\b")
# `d8` and `D8` are dice, even to a reader with the label `D`. `D1-8` and `D2d4` are not.
_DIE = r"(?-i:d[0-9])|d[0-9]++(?![-–d][0-9])"


def _table_cells(line: str) -> list[str]:
    inner = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
    return [cell.replace("\\|", "|").strip() for cell in inner]


def _labelled(first: str, text: str, labels: re.Pattern[str]) -> Cells:
    """What stands first after a label is its value, even if it is a label too: `SV D 12`."""
    cells: Cells = []
    label, start = first, 0
    for found in labels.finditer(text):
        if found.start() > start or found[0].rstrip().endswith((":", "=")):
            cells.append((label, text[start : found.start()].strip(" ,;")))
            label, start = found["label"], found.end()
    return [*cells, (label, text[start:].strip(" ,;"))]


class _Labels:
    """Finds a reader's labels in a line."""

    def __init__(self, keys: Collection[str]) -> None:
        longest_first = sorted(filter(None, keys), key=len, reverse=True)
        spelt = (r"[. _-]{1,2}".join(map(re.escape, key.split())) for key in longest_first)
        label = rf"(?<![^ ,;(])(?!{_DIE})(?P<label>{'|'.join(spelt) or '(?!)'})\.?"
        self.any = re.compile(rf"{label}(?: ?[:=]|(?![^\W\d])) ?", re.I)
        self.with_colon = re.compile(rf"{label} ?: ?", re.I)
        value = r" ?[:=] ?| ?(?=[-+−–]?[0-9¼-¾])| (?=[a-z]{1,2}[0-9])"
        self.with_value = re.compile(rf"{label}(?:{value})", re.I)
        # Before a word, only a comma and a capital tell `Att bite` from `attacks at night`.
        capital = r"(?:(?<=, )(?=(?-i:[A-Z#]))(?P<capital>))?"
        self.in_a_run = re.compile(rf"{capital}{label}(?:{value}|(?(capital) |(?!)))", re.I)

    def in_block(self, line: str) -> Cells:
        if start := self.with_colon.match(line):
            return _labelled(start[1], line[start.end() :], self.with_colon)
        return self.in_run(line)

    def in_run(self, text: str) -> Cells:
        """Semicolons part the figures, or, after a run of figures, they part remarks."""
        cells: Cells = []
        starts = self.any
        for number, clause in enumerate(it.strip() for it in text.split(";")):
            if start := starts.match(clause):
                cells += _labelled(start[1], clause[start.end() :], self.in_a_run)
            else:
                cells.append(("", clause))
            if number == 0 and len(cells) > 1:
                starts = self.with_value
        return cells


class _TextLine(NamedTuple):
    """`text` is given if it may be a name, and `level` if it is marked as a heading."""

    number: int
    cells: Cells
    paragraph: int
    text: str = ""
    level: int = 0


def _is_title(text: str) -> bool:
    return not any(word[0].islower() for word in text.split() if len(word) > 3)


def _may_be_name(text: str) -> bool:
    """A sentence is not one, with or without its full stop."""
    if len(text) > limits.NAME_LENGTH or len(words := text.split()) > _NAME_WORDS:
        return False
    if _is_title(text):
        return True
    return len(words) <= 4 and not (text.endswith((".", "!", "?")) or _MINOR_WORDS.search(text))


def _name_among(lines: list[_TextLine]) -> int | None:
    """The last heading, unless a title stands apart under it; else the nearest title."""
    named = [at for at, it in enumerate(lines) if it.text]
    named = [at for at in named if lines[at].level or ": " not in lines[at].text] or named
    titles = [at for at in named if _is_title(lines[at].text) and lines[at].text[-1] not in ".!?"]
    if marked := [at for at in named if lines[at].level]:
        apart = [at for at in titles if lines[at].paragraph > lines[marked[-1]].paragraph]
        return max([marked[-1], *apart])
    named = [at for at in named if lines[at].text[-1] not in ".!?"] or named
    nearest = [at for at in named if lines[at].paragraph == lines[named[-1]].paragraph]
    return max((at for at in nearest if at in titles), default=next(iter(nearest), None))


class EntryFinder:
    """`lines` wait to become a block. `seen` says which of them last gave each topic.

    `name` is the block's, once it has a figure. `section` is a label that stood alone on its line,
    and so belongs to the sentences under it.
    """

    def __init__(self, reader: ImportReader, keys: Collection[str]) -> None:
        self.reader, self.keys, self.labels = reader, keys, _Labels(keys)
        self.entries: list[SourceEntry] = []
        self.lines: list[_TextLine] = []
        self.seen: dict[str, int] = {}
        self.name: _TextLine | None = None
        self.paragraph = 0
        self.section, self.section_line = "", 0
        self.header: SpreadsheetRow | None = None

    def _close(self, end: int | None = None) -> None:
        """Ends the block. Outside one, a line that seems to hold figures is not passed over."""
        lines, self.lines = self.lines[:end], [] if end is None else self.lines[end:]
        if self.name:
            cells = [cell for line in lines for cell in line.cells]
            self.entries.append(containers.named_entry(self.name.number, self.name.text, cells))
        for line in () if self.name else lines:
            label, text = line.cells[0][0], str(line.cells[0][1])
            has_figures = self.labels.with_value.search(text) or (label and _NUMBERS.search(text))
            if has_figures and not line.level:
                trouble = "its figures cannot be made out"
                self.entries.append(SourceEntry(line.number, label or text, [], trouble))
        self.name, self.seen, self.section = None, {}, ""

    def _enter(self, *entries: SourceEntry) -> None:
        self._close()
        self.entries += entries

    def _topics(self, cells: Cells) -> list[str]:
        """Those of which an entry has only one."""
        whole = (label_key(it) for it, _ in cells if self.reader.topic_of(it).whole)
        return [self.reader.labels[key] or key for key in whole]

    def _add(self, number: int, cells: Cells) -> None:
        """Where a figure comes again, the next block has begun, at the name above it."""
        first, topics = label_key(cells[0][0]), self._topics(cells)
        again = [self.seen[it] for it in (first, *topics) if it in self.seen]
        if first in NAMES:
            self._close()
            self.name = _TextLine(number, [], self.paragraph)
        elif again or not self.name:
            start = max(again, default=-1) + 1
            if (at := _name_among(self.lines[start:])) is not None:
                self._close(start + at)
                self.name = self.lines.pop(0)
            elif not self.name or first == next(iter(self.seen)):
                self._close()
                self.name = _TextLine(number, [], self.paragraph)
        self.seen |= dict.fromkeys(topics if self.seen else [first, *topics], len(self.lines))
        self.lines.append(_TextLine(number, cells, self.paragraph))

    def _table_row(self, number: int, cells: list[str]) -> None:
        if containers.is_header(cells, self.keys) and not any(it[:1].isdigit() for it in cells):
            self.header = SpreadsheetRow(number, cells)
        elif self.header and label_key(self.header.cells[0]) not in self.keys:
            sheet = sheet_of(self.header, iter([SpreadsheetRow(number, cells)]))
            self._enter(*containers.sheet_entries(sheet))
        elif self.header:
            self._add(number, list(zip(self.header.cells, cells, strict=False)))
        elif self.name or any(label_key(it) in self.keys for it in cells):
            self._add(number, list(zip(cells[::2], [*cells[1::2], ""], strict=False)))

    def _whole_entry(self, number: int, line: str) -> SourceEntry | None:
        name, _, rest = line.partition(": ")
        if not self.labels.any.match(rest) and (first := self.labels.with_value.search(line)):
            name, rest = line[: first.start()], line[first.start() :]
        cells = self.labels.in_run(rest.removesuffix(")") if name.endswith("(") else rest)
        figures = [value for label, value in cells if label and re.search(r"\d", str(value))]
        name = name.strip(" ,.:;(-–—")
        is_clear = _may_be_name(re.sub(r"\(.*\)|^\d+", "", name))
        trouble = "" if is_clear else "its name cannot be told from the sentence that it is in"
        return SourceEntry(number, name, cells, trouble) if len(figures) > 1 else None

    def _prose(self, number: int, line: str) -> None:
        """It is a remark, and may turn out to be a name."""
        label, _, value = line.partition(": ")
        cells: Cells = [(label, value) if value and _may_be_name(label) else ("", line)]
        name = line.strip("_ ").removesuffix(":")
        if name.startswith("*"):
            name = name.strip("* ")
        if any(it.text for it in self.lines[-2:]) and is_subtitle(line, self.reader):
            cells, name = [("", line), ("subtitle", line)], ""
        elif self.section and re.search("[.:]", line):
            cells = [(self.section, line)]
        has_figures = value and re.search(r"\d", value)
        is_name = name and _may_be_name(name) and not has_figures
        self.lines.append(_TextLine(number, cells, self.paragraph, name if is_name else ""))

    def _is_caption(self, start: re.Match[str]) -> bool:
        """Such as `Level 1`, which starts no block."""
        is_bare = start.string[start.end() :].isdigit() and ":" not in start.string
        return is_bare and not (self.name or self.reader.topic_of(start["label"]).whole)

    def _is_worded(self, start: re.Match[str]) -> bool:
        """Such as `Damage Immunities fire`, and not a sentence that starts in the same way."""
        return self.reader.topic_of(start["label"]).worded and start.string[0].isupper()

    def _runs_on(self, line: str) -> bool:
        """Whether it is the rest of a sentence under a section's label, or of a list of words."""
        if not (self.lines and self.lines[-1].paragraph == self.paragraph):
            return False
        label, text = self.lines[-1].cells[0]
        if self.reader.topic_of(label).worded:
            return line[0].islower() or str(text).endswith((",", ";"))
        is_open = not str(text).endswith(".") or line.lstrip("*_").startswith("Hit:")
        starts_anew = re.match(r"\W*[A-Z][^.:]{0,40}\.\W* \W*[A-Z]", line)
        return label == self.section != "" and not starts_anew and (is_open or line[0].islower())

    def _line(self, number: int, line: str) -> None:
        if line.startswith("|") or line.count(" | ") > 1:
            self._table_row(number, _table_cells(line))
            return
        header, self.header = self.header, None
        label, _, value = line.partition(":")
        row = re.findall(r"\d+(?: \([^()]*\))?", line) if header and line[0].isdigit() else []
        if header and len(row) == len(header.cells):
            self._add(number, list(zip(header.cells, row, strict=True)))
        elif len(words := line.split()) > 3 and all(label_key(it) in self.keys for it in words):
            self.header = SpreadsheetRow(number, words)
        elif label_key(line.strip("#: ")) in self.keys and line[0] == line[0].upper():
            self.section, self.section_line = line.strip("#: "), number
        elif self.section and number == self.section_line + 1 and line[0].isdigit():
            self._add(number, [(self.section, line)])
            self.section = ""
        elif marked := _HEADING.match(line):
            if self.name and len(marked[1]) <= self.name.level:
                self._close()
            text, self.section = line[marked.end() :].rstrip("# "), ""
            self.lines.append(_TextLine(number, [("", text)], self.paragraph, text, len(marked[1])))
        elif self.name and (start := self.labels.any.match(line)) and self._is_worded(start):
            self._add(number, [(start["label"], line[start.end() :])])
        elif self._runs_on(line):
            last = self.lines.pop()
            cells: Cells = [(last.cells[0][0], f"{last.cells[0][1]} {line}")]
            self.lines.append(_TextLine(last.number, cells, self.paragraph))
        elif value and label_key(label) in NAMES:
            self._add(number, [(label, value)])
        elif (start := self.labels.with_value.match(line)) and not self._is_caption(start):
            self._add(number, self.labels.in_block(line))
        elif (entry := self._whole_entry(number, line)) and not (entry.trouble and self.name):
            self._enter(entry)
        else:
            self._prose(number, line)

    def _plain(self, line: str) -> str:
        """With no links, bullets or bold. A bold label gets a colon, unless it is in a table."""

        def unbold(found: re.Match[str]) -> str:
            is_label = label_key(found[1]) in self.keys and not line.startswith("|")
            has_colon = is_label or found[0].rstrip("*").endswith(":")
            return found[1].removesuffix(":") + (":" if has_colon else "")

        return _BULLET.sub("", _BOLD.sub(unbold, _MARKUP.sub(r"\1", " ".join(line.split()))), 1)

    def _take_yaml(self, found: re.Match[str]) -> str:
        """What is read leaves as many empty lines. Front matter need not be about a monster."""
        text, above = found[1] or found[2] or "", found.string.count("\n", 0, found.start()) + 1
        is_stat_block = found[0].startswith("```statblock")
        trouble = "its `statblock` lacks figures, and no other monster is looked up"
        try:
            entries = containers.yaml_entries(Source("", text), self.keys)
        except PennonError as error:
            if not is_stat_block:
                return found[0]
            entries, trouble = [], f"it is not sound YAML: {error.diagnostics[0].title}"
        entries = [it for it in entries if self._topics(it.cells)]
        if is_stat_block and not entries:
            entries = [SourceEntry(0, "", [], trouble)]
        for entry in entries:
            if any(label_key(label) in _BUILDS_ON for label, _ in entry.cells):
                entry = entry._replace(
                    trouble="it builds on another monster, which is not looked up"
                )
            self.entries.append(entry._replace(line=entry.line + above))
        return "\n" * found[0].count("\n")

    def _unwrapped(self, lines: list[str]) -> list[tuple[int, str]]:
        joined = [(0, "")]
        for number, line in enumerate(lines, 1):
            start, last = joined[-1]
            goes_on = line and (_THE_REST.match(line) or _BROKEN_OFF.search(last[-200:]))
            is_open = goes_on and not last.endswith(".") and len(last) < limits.TEXT_LENGTH
            is_entry = is_open and self.labels.any.match(line.partition(": ")[2])
            if is_open and not is_entry and self.labels.with_value.search(last):
                joined[-1] = start, f"{last} {line}"
            else:
                joined.append((number, line))
        return joined

    def read(self, source: Source) -> list[SourceEntry]:
        """A note with one block of YAML is named for it, and its sentences are not figures."""
        text = _OBSIDIAN.sub(lambda it: it[1] or it[2], source.text)
        lines = _YAML.sub(self._take_yaml, text).split("\n")
        if is_note := len(self.entries) == 1:
            own = self.entries[0]
            self.entries = [own._replace(name=own.name or PurePath(source.name).stem)]
        for number, line in self._unwrapped(
            [self._plain(it[: limits.TEXT_LENGTH]) for it in lines]
        ):
            if _RULED.fullmatch(line):
                self.paragraph += not line
            else:
                self._line(number, line)
        self._close()
        if is_note:
            self.entries[1:] = [it for it in self.entries[1:] if it.cells]
        return sorted(self.entries, key=lambda it: it.line)
