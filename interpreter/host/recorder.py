"""Keeps a `.battle` file: locked against other writers, and whole after every entry."""

from __future__ import annotations

import contextlib
import os
from io import FileIO
from pathlib import Path

from ...grammar import limits
from ...grammar.diagnostics import Code, problem
from ...grammar.text import reason, shown_path


def _open_locked(path: Path, name: str, mode: str) -> FileIO:
    import portalocker  # Slow to import, and not needed unless a battle is recorded.

    try:
        file = FileIO(path, mode)
    except FileExistsError:
        hint = f"`pennon play {name}` carries it on; or choose another name"
        raise problem(Code.FILE, f"`{name}` already exists", hint=hint) from None
    except (OSError, ValueError) as error:
        hint = "add `--record NEW.battle` to carry on in another file" if mode == "r+" else ""
        raise problem(Code.FILE, f"cannot write to `{name}`: {reason(error)}", hint=hint) from None
    try:
        portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.LockException as error:
        file.close()
        if isinstance(error, portalocker.AlreadyLocked):
            title, hint = f"`{name}` is in use by another Pennon", "quit that one first"
        else:
            title, hint = f"`{name}` cannot be locked", "keep the battle on a local disk"
        raise problem(Code.FILE, title, hint=hint) from None
    return file


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder, and has no need to.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


class Recorder:
    """`size` and `lines` measure the file's finished entries."""

    def __init__(self, path: Path, mode: str) -> None:
        self.path, self.name, self.encoding = path.absolute(), shown_path(path), "utf-8"
        self.size = self.lines = 0
        self.file = _open_locked(path, self.name, mode)

    @classmethod
    def create(cls, path: Path, text: str) -> Recorder:
        recorder = cls(path, "x+")
        try:
            recorder.append(text)
        except BaseException:
            recorder.close()
            path.unlink(missing_ok=True)
            raise
        _sync_folder(path.parent)
        return recorder

    def read(self) -> bytes:
        if os.fstat(self.file.fileno()).st_size > limits.TRANSCRIPT_BYTES:
            raise problem(
                Code.LIMIT,
                f"`{self.name}` is past the limit of {limits.TRANSCRIPT_BYTES:,} bytes a file",
            )
        return self.file.readall()

    def carry_on(self, whole: str, encoding: str) -> None:
        """Go on after `whole`, the text of the file's finished entries, dropping what follows."""
        self.encoding, self.size = encoding, len(whole.encode(encoding, "surrogateescape"))
        self.lines = len(whole.splitlines())
        self.append("" if whole.endswith(("\n", "\r")) else "\n")

    def append(self, text: str) -> None:
        """When this returns, the text is on disk. If it raises, the file is as it was."""
        data = text.encode(self.encoding)
        size, lines = self.size + len(data), self.lines + text.count("\n")
        if size > limits.TRANSCRIPT_BYTES or lines > limits.TRANSCRIPT_LINES:
            limit = f"{limits.TRANSCRIPT_BYTES:,} bytes or {limits.TRANSCRIPT_LINES:,} lines"
            hint = "`export` the survivors, and start a new battle from them"
            raise problem(Code.LIMIT, f"`{self.name}` has reached the limit of {limit}", hint=hint)
        try:
            if self._is_deleted():
                self._put_back()
            _write_at(self.file, self.size, data)
        except OSError as error:
            hint = "nothing was changed; make room, then give the command again"
            raise problem(
                Code.FILE, f"cannot write to `{self.name}`: {reason(error)}", hint=hint
            ) from None
        self.size, self.lines = size, lines

    def _is_deleted(self) -> bool:
        status = os.fstat(self.file.fileno())
        if status.st_nlink:
            return False
        try:  # Some network disks count no links at all.
            return not os.path.samestat(status, self.path.stat())
        except FileNotFoundError:
            return True

    def _put_back(self) -> None:
        """Writes to a deleted file succeed, and are lost. An editor deletes one by saving it."""
        if os.path.lexists(self.path):
            hint = "move it aside and give the command again, to have this battle written back"
            raise problem(
                Code.FILE, f"`{self.name}` has been replaced by another program", hint=hint
            )
        self.file.seek(0)
        data, file = self.file.readall(), _open_locked(self.path, self.name, "x+")
        try:
            _write_at(file, 0, data)
        except OSError:
            file.close()
            self.path.unlink()
            raise
        self.file.close()
        self.file = file
        _sync_folder(self.path.parent)

    def close(self) -> None:
        self.file.close()


def _write_at(file: FileIO, offset: int, data: bytes) -> None:
    """Make the data the end of the file, whole or not at all."""
    try:
        file.truncate(offset)
        file.seek(offset)
        unwritten = memoryview(data)
        while unwritten:
            unwritten = unwritten[file.write(unwritten) :]
        os.fsync(file.fileno())
    except OSError:
        with contextlib.suppress(OSError):
            file.truncate(offset)
        raise
