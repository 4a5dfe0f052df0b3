"""The files as an editor has them at one moment: its unsaved texts, over those that are stored.

A `Document` is as it was typed. Everything else sees it tidied, which may shift its columns.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..compiler.sources import library
from ..compiler.sources.files import Files, read_bytes
from pennon.grammar.source import Source, Span
from pennon.grammar.text import as_typed, printable, text_from, tidy

_MOST_FOLDERS = 500
_OUR_KEYS = re.compile(r"^\W?(sides|troops)\W? *:", re.MULTILINE | re.IGNORECASE)
_LINE_END = re.compile(r"\r\n|\r|\n")
# Nothing composes with the ASCII character after it, so each of these can be tidied apart.
_STRETCH = re.compile(r".[^\x00-\x7f]{0,299}")


class TextPosition(NamedTuple):
    """Both count from 0. A column is a number of code points, in the line as it was typed."""

    line: int
    column: int


class TextRange(NamedTuple):
    start: TextPosition
    end: TextPosition


def tidied(start_of_line: str) -> str:
    """As `tidy` leaves it when more follows: with the spaces at its end."""
    return tidy(start_of_line + "|")[:-1]


@lru_cache(maxsize=256)
def _tidied_columns(line: str) -> list[int]:
    """Where each column of the typed line, and its end, come to be."""
    columns = [0]
    for stretch in _STRETCH.findall(line):
        start = columns[-1]
        columns += [start + len(tidied(stretch[: at + 1])) for at in range(len(stretch))]
    return columns


class Document:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text

    @property
    def is_yaml(self) -> bool:
        return self.path.suffix.lower() in library.SUFFIXES["scenario"]

    @property
    def is_scenario(self) -> bool:
        """Or a troop file. An editor sends every YAML file, and most are not ours."""
        return self.is_yaml and bool(_OUR_KEYS.search(self.text))

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_END.split(self.text)

    @property
    def line_end(self) -> str:
        found = _LINE_END.search(self.text)
        return found[0] if found else "\n"

    @property
    def whole(self) -> TextRange:
        return TextRange(TextPosition(0, 0), TextPosition(len(self.lines) - 1, len(self.lines[-1])))

    def before(self, position: TextPosition) -> str:
        """The line up to there, tidied."""
        return tidied(self.lines[position.line][: position.column])

    def offset(self, source: Source, position: TextPosition) -> int:
        """The same place in a source that was made from this text, line for line."""
        line = source.whole_line(position.line + 1)
        return min(line.start + len(self.before(position)), line.end)

    def position(self, line: int, tidied_column: int) -> TextPosition:
        line = min(line, len(self.lines) - 1)
        typed = self.lines[line]
        if typed.isascii():
            return TextPosition(line, min(tidied_column, len(typed)))
        return TextPosition(line, bisect_right(_tidied_columns(typed), tidied_column) - 1)

    def range_of(self, span: Span) -> TextRange:
        end = span._replace(start=span.end)
        return TextRange(
            self.position(span.line - 1, span.column - 1),
            self.position(end.line - 1, end.column - 1),
        )

    def with_edits(self, edits: list[tuple[TextRange, str]]) -> str:
        """Its lines after edits that each lie within one of them."""
        lines = list(self.lines)
        for (start, end), text in sorted(edits, reverse=True):
            line = lines[start.line]
            lines[start.line] = line[: start.column] + text + line[end.column :]
        return self.line_end.join(lines)


class Location(NamedTuple):
    document: Document
    range: TextRange


class Edit(NamedTuple):
    location: Location
    text: str


class Workspace:
    """It is a `Files`, and finds its way back from any span of what was read through it.

    The keys of `unsaved` are resolved paths. `folders` are those that the editor has open.
    """

    def __init__(
        self, stored: Files, unsaved: Mapping[Path, str], folders: Sequence[Path] = ()
    ) -> None:
        self._stored, self.unsaved, self._folders = stored, dict(unsaved), folders
        self._paths: dict[str, Path] = {}
        self._documents: dict[Path, Document] = {}

    def with_texts(self, texts: Mapping[Path, str]) -> Workspace:
        return Workspace(self._stored, {**self.unsaved, **texts}, self._folders)

    def document(self, path: Path) -> Document:
        if path not in self._documents:
            text = self.unsaved[path] if path in self.unsaved else text_from(read_bytes(self, path))
            self._documents[path] = Document(path, text)
        return self._documents[path]

    def path_of(self, span: Span | None) -> Path | None:
        return self._paths.get(span.source.name) if span else None

    def locate(self, span: Span) -> Location:
        document = self.document(self._paths[span.source.name])
        return Location(document, document.range_of(span))

    def neighbours(self, path: Path, what: str) -> list[Path]:
        """The files of one sort that are open, beside this one, or within an open folder."""
        beside = (path.parent / name for name in self.names_in(path.parent))
        paths = (*self.unsaved, *beside, *self._within_folders())
        wanted = (it for it in paths if it.suffix.lower() in library.SUFFIXES[what])
        return list(dict.fromkeys(map(self.resolve, wanted)))

    def _within_folders(self) -> Iterator[Path]:
        waiting = deque(self._folders)
        for _ in range(_MOST_FOLDERS):
            if not waiting:
                return
            folder = waiting.popleft()
            paths = [folder / name for name in self.names_in(folder) if not name.startswith(".")]
            waiting += filter(self.is_folder, paths)
            yield from paths

    def shown(self, path: Path) -> str:
        """In full, so that no two files share a name."""
        return printable(as_typed(str(path)))

    def exists(self, path: Path) -> bool:
        return self._stored.exists(path) or path in self.unsaved

    def is_folder(self, path: Path) -> bool:
        return self._stored.is_folder(path)

    def names_in(self, folder: Path) -> list[str]:
        return self._stored.names_in(folder)

    def resolve(self, path: Path) -> Path:
        return self._stored.resolve(path)

    def read(self, path: Path, most: int) -> bytes:
        self._paths[library.name_of(self, path)] = path
        if path in self.unsaved:
            return self.unsaved[path].encode("utf-8-sig", "surrogatepass")[:most]
        return self._stored.read(path, most)
