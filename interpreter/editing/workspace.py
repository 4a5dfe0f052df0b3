"""The files as an editor has them at one moment: its unsaved texts, over those that are stored."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ..compiler.sources import library
from ..compiler.sources.files import Files, read_bytes
from .documents import Document, Location
from pennon.grammar.source import Span
from pennon.grammar.text import as_typed, printable, text_from

_MOST_FOLDERS = 500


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
