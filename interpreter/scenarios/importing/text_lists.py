"""Finds the entries of a text: blocks of `Label: value`, Markdown tables, or one to a line."""

from __future__ import annotations

import re
from collections.abc import Collection

from ....grammar import limits
from ....grammar.source import Source
from ..spreadsheets import Row, sheet_of
from .containers import NAMES, Data, Entry, is_header, named_entry, sheet_entries
from .readers import label_key

Cells = list[tuple[str, Data]]

_MARKUP = re.compile(
    r"</?(?:a|b|i|em|strong|span|br|p)\b[^<>]*>|\[([^][]*)\]\((?=[^()\s]*[/#])[^()\s]*\)"
)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])([^*]+)\*\*:?")
_BULLET = re.compile(r"^(?:> ?)*(?:[-*+•] )?")
_RULED = re.compile(r"[-=_*|: ]*")
_HEADING = re.compile("#+ ")
# Such as `Large beast, unaligned`. A name would have capitals, or one word before its comma.
_SUBTITLE = re.compile(r"[A-Z][a-z]+ [a-z][^A-Z0-9,.:]*, [^A-Z.:]+")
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


class _Text:
    """`heading` is the name that waits for a block, and `block` the one that is being filled.

    `section` is a label that stood alone on its line, and so belongs to the sentences under it.
    """

    def __init__(self, keys: Collection[str]) -> None:
        self.keys, self.labels = keys, _Labels(keys)
        self.entries: list[Entry] = []
        self.heading: Entry | None = None
        self.heading_is_marked = False
        self.block: Entry | None = None
        self.first_label = self.section = ""
        self.header: Row | None = None

    def _enter(self, *entries: Entry) -> None:
        self.entries += entries
        self.heading, self.heading_is_marked, self.block = None, False, None

    def _add(self, number: int, cells: Cells) -> None:
        """A block ends at a heading, or where its first label comes again."""
        first, self.section = label_key(cells[0][0]), ""
        if self.block is None or first in (*NAMES, self.first_label):
            self._enter(block := self.heading or Entry(number, "", []))
            self.block, self.first_label = block, first
        self.block.cells.extend(cells)

    def _table_row(self, number: int, cells: list[str]) -> None:
        if is_header(cells, self.keys) and not any(it[:1].isdigit() for it in cells):
            self.header = Row(number, cells)
        elif self.header and label_key(self.header.cells[0]) not in self.keys:
            self._enter(*sheet_entries(sheet_of(self.header, iter([Row(number, cells)]))))
        elif self.header:
            self._add(number, list(zip(self.header.cells, cells, strict=False)))
        elif self.block or any(label_key(it) in self.keys for it in cells):
            self._add(number, list(zip(cells[::2], [*cells[1::2], ""], strict=False)))

    def _whole_entry(self, number: int, line: str) -> Entry | None:
        name, _, rest = line.partition(": ")
        if not self.labels.any.match(rest) and (first := self.labels.with_value.search(line)):
            name, rest = line[: first.start()], line[first.start() :]
        cells = self.labels.in_run(rest.removesuffix(")") if name.endswith("(") else rest)
        figures = [value for label, value in cells if label and re.search(r"\d", str(value))]
        return Entry(number, name.strip(" ,.:;(-–—"), cells) if len(figures) > 1 else None

    def _prose(self, number: int, line: str, after_gap: bool, follows: str) -> None:
        """It is a remark, or a name if a block starts under it."""
        label, _, value = line.partition(": ")
        cell = (label, value) if value else ("", line)
        if self.section and "." in line:
            cell = (self.section, line)
        else:
            self.section = ""
        start = None if self._is_section(follows) else self.labels.any.match(follows.lstrip("| "))
        is_name = start and (after_gap or (not value and label_key(start[1]) == self.first_label))
        has_figures = self.labels.with_value.search(line)
        if self.block and not is_name:
            self.block.cells.append(cell)
        elif self.heading and (
            self.heading_is_marked or (value and not (after_gap or has_figures))
        ):
            self.heading.cells.append(cell)
        elif (value or has_figures) and not start:
            self._enter(Entry(number, label, [], "its figures cannot be made out"))
        elif len(line) <= limits.NAME_LENGTH and not (self.heading and line.endswith(".")):
            self.heading, self.block = Entry(number, line.removesuffix(":"), []), None

    def _is_section(self, line: str) -> bool:
        return bool(self.block) and label_key(line.strip("#: ")) in self.keys

    def _line(self, number: int, line: str, after_gap: bool, follows: str) -> None:
        if line.startswith("|") or line.count(" | ") > 1:
            self._table_row(number, _table_cells(line))
            return
        self.header = None
        label, _, value = line.partition(":")
        if self._is_section(line):
            self.section = line.strip("#: ")
        elif marked := _HEADING.match(line):
            self.heading = Entry(number, line[marked.end() :].rstrip("# "), [])
            self.heading_is_marked, self.block = True, None
        elif value and label_key(label) in NAMES:
            self._add(number, [(label, value)])
        elif self.labels.with_value.match(line):
            self._add(number, self.labels.in_block(line))
        elif entry := self._whole_entry(number, line):
            self._enter(entry)
        else:
            self._prose(number, line, after_gap, follows)

    def _plain(self, line: str) -> str:
        """With no links, bullets or bold. A bold label gets a colon, unless it is in a table."""

        def unbold(found: re.Match[str]) -> str:
            is_label = label_key(found[1]) in self.keys and not line.startswith("|")
            has_colon = is_label or found[0].rstrip("*").endswith(":")
            return found[1].removesuffix(":") + (":" if has_colon else "")

        return _BULLET.sub("", _BOLD.sub(unbold, _MARKUP.sub(r"\1", " ".join(line.split()))), 1)

    def _sink_subtitles(self, filled: list[tuple[int, str]]) -> None:
        """One between a name and its figures goes below the first of those, as a remark."""
        for at in range(len(filled) - 2, 0, -1):
            (above, name), (number, line), (_, below) = filled[at - 1 : at + 2]
            under_name = above == number - 1 and not re.search(r"[\d.:]", name)
            if under_name and _SUBTITLE.fullmatch(line) and self.labels.with_value.match(below):
                filled[at : at + 2] = filled[at + 1], (number, line)

    def read(self, source: Source) -> list[Entry]:
        lines = [self._plain(line[: limits.TEXT_LENGTH]) for line in source.lines]
        filled = [(n, line) for n, line in enumerate(lines, 1) if not _RULED.fullmatch(line)]
        self._sink_subtitles(filled)
        for (number, line), (_, follows) in zip(filled, [*filled[1:], (0, "")], strict=False):
            self._line(number, line, not lines[number - 2], follows)
        return [named_entry(*it[:3])._replace(trouble=it.trouble) for it in self.entries]


def entries_in_text(source: Source, labels: Collection[str]) -> list[Entry]:
    return _Text(labels).read(source)
