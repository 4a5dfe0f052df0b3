"""Carries files and places between the client's terms, URIs and code units, and ours."""

from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from pennon.interpreter.api import editing
from pennon.interpreter.api.editing import Document, Location, TextPosition, TextRange


class OpenFiles:
    """The client's files as they stand at one moment. `paths` has each that is open, by URI.

    pygls keys its documents and folders by the unquoted URI, which is no URI: use only the values.
    """

    def __init__(self, server: LanguageServer) -> None:
        client = server.workspace
        self._codec = client.position_codec
        opened = client.text_documents.values()
        self.paths = {it.uri: _path(it.uri, it.language_id) for it in opened}
        self._uris = {path: uri for uri, path in self.paths.items()}
        roots = [to_fs_path(it.uri) for it in client.folders.values()] or [client.root_path]
        texts = {self.paths[it.uri]: it.source for it in opened}
        self.workspace = editing.on_disk(texts, [Path(root) for root in roots if root])

    def document(self, uri: str) -> Document:
        return self.workspace.document(self.paths.get(uri) or _path(uri))

    def uri(self, document: Document) -> str:
        return self._uris.get(document.path) or document.path.as_uri()

    def position(self, document: Document, theirs: types.Position) -> TextPosition:
        """One that is past the end of its line, or of the text, is at that end."""
        if theirs.line >= len(document.lines):
            return document.whole.end
        line = document.lines[theirs.line]
        within = types.Position(0, min(theirs.character, self._codec.client_num_units(line)))
        return TextPosition(
            theirs.line, self._codec.position_from_client_units([line], within).character
        )

    def range(self, document: Document, ours: TextRange) -> types.Range:
        return types.Range(*(self._in_units(document, end) for end in ours))

    def location(self, ours: Location) -> types.Location:
        return types.Location(self.uri(ours.document), self.range(*ours))

    def _in_units(self, document: Document, ours: TextPosition) -> types.Position:
        before = document.lines[ours.line][: ours.column]
        units = len(before) if before.isascii() else self._codec.client_num_units(before)
        return types.Position(ours.line, units)


def _path(uri: str, language: str | None = None) -> Path:
    """A text that has never been saved is taken to be in the current folder."""
    suffix = ".yaml" if language == "yaml" else ".rules"
    return editing.resolved(Path(to_fs_path(uri) or quote(uri, safe="") + suffix))
