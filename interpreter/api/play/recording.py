"""Battles on this machine's disk: opening one to read, and keeping one written as it is played."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ...battle.session.results import Done
from ...battle.session.session import Session
from ...battle.transcripts.reading import Locate, Transcript, nowhere, read_transcript
from ...battle.transcripts.replay import Replayer
from ...battle.transcripts.writing import EntryWriter
from ...compiler.sources import library
from ...compiler.sources.files import read_bytes
from ...host.disk import DISK, shown_path
from ...host.recorder import Recorder
from pennon.grammar import limits
from pennon.grammar.diagnostics import Diagnostic


def open_transcript(reference: str | Path, locate: Locate = nowhere) -> Transcript:
    path = library.locate(DISK, str(reference), "battle")
    name = path.name if library.is_shipped(path) else shown_path(path)
    return read_transcript(read_bytes(DISK, path, limits.TRANSCRIPT_BYTES), name, locate)


def at_its_end(reference: str) -> Session:
    """A recorded battle, apart from its file."""
    return Replayer(open_transcript(reference), DISK).finish()


def warning_texts(warnings: Iterable[Diagnostic]) -> list[str]:
    return [f"Warning: {warning}" for warning in warnings]


class Recording:
    """Listens to a session, and has each command on disk before anyone is shown its result."""

    def __init__(self, session: Session, recorder: Recorder, writer: EntryWriter) -> None:
        self._session, self._recorder, self._writer = session, recorder, writer
        session.listeners.append(self._write)

    @classmethod
    def create(cls, session: Session, path: Path) -> Recording:
        """Write the battle so far to a new file, and keep it up to date."""
        writer = EntryWriter()
        return cls(session, Recorder.create(path, writer.all_of(session)), writer)

    @classmethod
    def resume(cls, path: Path, locate: Locate) -> tuple[Session, Recording, list[Diagnostic]]:
        """Carry a battle on in its own file, with any warnings about that file."""
        recorder = Recorder.reopen(path)
        try:
            transcript = read_transcript(recorder.read(), recorder.name, locate)
            session = Replayer(transcript).finish_or_advise()
            recorder.carry_on(transcript.whole)
        except BaseException:
            recorder.close()
            raise
        writer = EntryWriter()
        for entry in transcript.entries:
            writer.in_file(tuple(entry.layers), entry.edition)
        return session, cls(session, recorder, writer), [transcript.torn] if transcript.torn else []

    @property
    def path(self) -> Path:
        return self._recorder.path

    def _write(self, done: Done) -> None:
        done.warnings = warning_texts(self._recorder.append(self._writer.entry(done)))
        self._writer.in_file(done.stack, done.edition)

    def verify(self) -> list[Diagnostic]:
        """Put the battle back if another program has saved over it, and warn of that."""
        return self._recorder.verify()

    def close(self) -> list[Diagnostic]:
        """Gives warnings about what other programs have done to the file."""
        self._session.listeners.remove(self._write)
        return self._recorder.close()
