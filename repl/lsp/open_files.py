"""The client's open files: its terms for them, when they are checked, and what is found.

The file that is being typed in is checked at once. Its examples, and the other open files, wait
for a pause. Examples run on a thread of their own, and are given up when any text changes.
"""

import asyncio
import logging
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple
from urllib.parse import quote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from pennon.interpreter.api import editing
from pennon.interpreter.api.editing import Document, Location, Problem, TextPosition, TextRange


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
        self._workspace = editing.on_disk(texts, [Path(root) for root in roots if root])

    def open(self, uri: str) -> editing.OpenFile:
        return editing.OpenFile(self._workspace, self.paths.get(uri) or _path(uri))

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


_BURST_SECONDS = 0.005  # Changes that come closer together than this are checked as one.
_PAUSE_SECONDS = 0.3


class _Job(NamedTuple):
    loop: asyncio.AbstractEventLoop
    moment: int
    files: OpenFiles
    uri: str


class Checking:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._moment = 0  # How many changes there have been.
        self._task: asyncio.Task[None] | None = None
        self._unchecked: set[str] = set()
        self._published: dict[str, list[Problem]] = {}
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        # A daemon, so that no example keeps the server from exiting.
        Thread(target=self._run_jobs, daemon=True).start()

    def changed(self, uri: str | None = None) -> None:
        """With no `uri`, it is something on disk that has changed."""
        self._moment += 1
        if uri:
            self._unchecked.add(uri)
            self._published.pop(uri, None)
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(self._check())

    def closed(self, uri: str) -> None:
        self._unchecked.discard(uri)
        self._published.pop(uri, None)
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self.changed()

    def problems(self, files: OpenFiles, uri: str) -> list[Problem]:
        """Those of the text as it stands."""
        if uri in self._published:
            return self._published[uri]
        return editing.problems(files.open(uri))

    async def _check(self) -> None:
        await asyncio.sleep(_BURST_SECONDS)
        files, typed_in = OpenFiles(self._server), list(self._unchecked)
        self._unchecked.clear()
        for uri in typed_in:
            self._check_file(files, uri)
        await asyncio.sleep(_PAUSE_SECONDS)
        others = [uri for uri in files.paths if uri not in typed_in]
        for uri in (*typed_in, *others):
            if uri in others:
                self._check_file(files, uri)
            if all(it.warning for it in self._published[uri]):
                job = _Job(asyncio.get_running_loop(), self._moment, OpenFiles(self._server), uri)
                self._jobs.put(job)
            await asyncio.sleep(_BURST_SECONDS)

    def _check_file(self, files: OpenFiles, uri: str) -> None:
        self._publish(files, uri, editing.problems(files.open(uri)))

    def _publish(self, files: OpenFiles, uri: str, problems: list[Problem]) -> None:
        self._published[uri] = problems
        version = self._server.workspace.get_text_document(uri).version
        found = [diagnostic(files, uri, it) for it in problems]
        self._server.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, found, version)
        )

    def _run_jobs(self) -> None:
        while True:
            job = self._jobs.get()
            try:
                self._run(job)
            except Exception:  # A fault of ours in one file must not silence every other.
                logging.exception("could not run the rules of %s", job.uri)

    def _run(self, job: _Job) -> None:
        batches = editing.slow_problems(job.files.open(job.uri))
        while job.moment == self._moment and (found := next(batches, None)) is not None:
            if found:
                job.loop.call_soon_threadsafe(self._add, job, found)

    def _add(self, job: _Job, found: list[Problem]) -> None:
        if job.moment == self._moment:
            self._publish(job.files, job.uri, [*self._published[job.uri], *found])


def diagnostic(files: OpenFiles, uri: str, problem: Problem) -> types.Diagnostic:
    severities = types.DiagnosticSeverity
    related = [
        types.DiagnosticRelatedInformation(files.location(place), text)
        for place, text in problem.related
    ]
    return types.Diagnostic(
        range=files.range(files.open(uri).document, problem.range),
        message=problem.message,
        severity=severities.Warning if problem.warning else severities.Error,
        code=problem.code.value,
        source="pennon",
        related_information=related or None,
    )
