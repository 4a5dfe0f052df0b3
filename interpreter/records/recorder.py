"""Keeps a `.battle` file: locked against other writers, and whole after every entry."""

from __future__ import annotations

import contextlib
import os
from io import FileIO
from pathlib import Path

from ...grammar import limits
from ...grammar.diagnostics import problem
from ...grammar.text import reason, shown_path


class Recorder:
    def __init__(self, path: Path, mode: str) -> None:
        import portalocker  # Slow to import, and not needed unless a battle is recorded.

        self.path, self.name, self.encoding = path, shown_path(path), "utf-8"
        self.size = self.lines = 0
        try:
            self.file = FileIO(path, mode)
        except FileExistsError:
            hint = f"`pennon play {self.name}` carries it on; or choose another name"
            raise problem(f"`{self.name}` already exists", hint=hint) from None
        except (OSError, ValueError) as error:
            raise problem(f"cannot write to `{self.name}`: {reason(error)}") from None
        try:
            portalocker.lock(self.file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.LockException as error:
            self.file.close()
            if isinstance(error, portalocker.AlreadyLocked):
                title, hint = f"`{self.name}` is in use by another Pennon", "quit that one first"
            else:
                title, hint = f"`{self.name}` cannot be locked", "keep the battle on a local disk"
            raise problem(title, hint=hint) from None

    @classmethod
    def create(cls, path: Path, text: str) -> Recorder:
        recorder = cls(path, "x+")
        try:
            recorder.append(text)
        except BaseException:
            recorder.close()
            path.unlink(missing_ok=True)
            raise
        with contextlib.suppress(OSError):  # Windows cannot open a folder, and has no need to.
            folder = os.open(path.parent, os.O_RDONLY)
            os.fsync(folder)
            os.close(folder)
        return recorder

    def read(self) -> bytes:
        if os.fstat(self.file.fileno()).st_size > limits.TRANSCRIPT_BYTES:
            raise problem(
                f"`{self.name}` is past the limit of {limits.TRANSCRIPT_BYTES:,} bytes a file"
            )
        return self.file.readall()

    def carry_on(self, whole: str, encoding: str) -> None:
        """Go on after `whole`, the text of the file's finished entries, dropping what follows."""
        self.encoding, self.size = encoding, len(whole.encode(encoding, "surrogateescape"))
        self.lines = len(whole.splitlines())
        self.append("" if whole.endswith(("\n", "\r")) else "\n")

    def append(self, text: str) -> None:
        data = memoryview(text.encode(self.encoding))
        size, lines = self.size + len(data), self.lines + text.count("\n")
        if size > limits.TRANSCRIPT_BYTES or lines > limits.TRANSCRIPT_LINES:
            limit = f"{limits.TRANSCRIPT_BYTES:,} bytes or {limits.TRANSCRIPT_LINES:,} lines"
            hint = "`export` the survivors, and start a new battle from them"
            raise problem(f"`{self.name}` has reached the limit of {limit}", hint=hint)
        try:
            self.file.truncate(self.size)
            self.file.seek(self.size)
            unwritten = data
            while unwritten:
                unwritten = unwritten[self.file.write(unwritten) :]
            os.fsync(self.file.fileno())
        except OSError as error:
            with contextlib.suppress(OSError):
                self.file.truncate(self.size)
            hint = "nothing was changed; make room, then give the command again"
            raise problem(f"cannot write to `{self.name}`: {reason(error)}", hint=hint) from None
        self.size, self.lines = size, lines

    def close(self) -> None:
        self.file.close()
