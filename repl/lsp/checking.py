"""Decides when files are checked, and publishes what is found.

The file that is being typed in is checked at once. Its examples, and the other open files, wait
for a pause. Examples run on a thread of their own, and are given up when any text changes.
"""

import asyncio
import logging
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from .open_files import OpenFiles
from pennon.interpreter.api import editing
from pennon.interpreter.api.editing import Problem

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
        return editing.problems(files.workspace, files.document(uri).path)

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
        self._publish(files, uri, editing.problems(files.workspace, files.document(uri).path))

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
        batches = editing.slow_problems(job.files.workspace, job.files.document(job.uri).path)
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
        range=files.range(files.document(uri), problem.range),
        message=problem.message,
        severity=severities.Warning if problem.warning else severities.Error,
        code=problem.code.value,
        source="pennon",
        related_information=related or None,
    )
