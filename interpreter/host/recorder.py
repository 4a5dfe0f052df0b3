"""Keeps a `.battle` file: locked against other Pennons, and whole after every entry.

No lock stops an editor from saving over the file. So the recorder remembers what belongs in it,
looks before each write, and puts the battle back. What the editor saved is kept beside it.
"""

from __future__ import annotations

import contextlib
import os
import sys
from io import FileIO
from pathlib import Path
from typing import Literal, NamedTuple

from .disk import cannot_write, shown_path, unused_path
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, problem
from pennon.grammar.text import encoding_of, shell_line

# A clock may be too coarse to show a save. Up to this size, comparing costs less than a write.
_ALWAYS_COMPARED_BYTES = 500_000


class _Stamp(NamedTuple):
    """What saving a file alters."""

    inode: int
    size: int
    modified: int
    changed: int


def _stamp(path: Path) -> _Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _try_lock(file: FileIO) -> bool:
    """False if another process has the lock. It lasts until the file is closed."""
    if sys.platform == "win32":
        import msvcrt

        # Nobody else can read what is locked here, so lock a byte that no battle ever reaches.
        # portalocker offers no choice of bytes.
        file.seek(2 * limits.TRANSCRIPT_BYTES)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except OSError:  # Wine does not say why.
            return False
    elif sys.platform != "emscripten":  # A browser's worker has its files to itself.
        import portalocker  # Slow to import, and not needed unless a battle is recorded.

        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked:
            return False
        except portalocker.LockException as error:
            raise OSError from error
    return True


def _open_locked(path: Path, mode: Literal["x+", "r+"]) -> FileIO:
    name = shown_path(path)
    try:
        file = FileIO(path, mode)
    except FileExistsError:
        hint = f"`{shell_line('pennon', 'play', name)}` carries it on; or choose another name"
        raise problem(Code.FILE, f"`{name}` already exists", hint=hint) from None
    except (OSError, ValueError) as error:
        hint = "add `--record NEW.battle` to carry on in another file" if mode == "r+" else ""
        raise cannot_write(path, error, hint) from None
    try:
        if _try_lock(file):
            return file
        title, hint = f"`{name}` is in use by another Pennon", "quit that one first"
    except OSError:
        title, hint = f"`{name}` cannot be locked", "keep the battle on a local disk"
    file.close()
    raise problem(Code.FILE, title, hint=hint)


def _is_in_use(path: Path) -> bool:
    try:
        with FileIO(path, "r") as file:
            return not _try_lock(file)
    except OSError:
        return False


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder, and has no need to.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _write_at(file: FileIO, offset: int, data: bytes) -> None:
    """Write at the end of the file, whole or not at all."""
    try:
        file.seek(offset)
        unwritten = memoryview(data)
        while unwritten:
            unwritten = unwritten[file.write(unwritten) :]
        os.fsync(file.fileno())
    except OSError:
        with contextlib.suppress(OSError):
            file.truncate(offset)
        raise


def _new_file(path: Path, data: bytes) -> FileIO:
    file = _open_locked(path, "x+")
    try:
        _write_at(file, 0, data)
    except OSError as error:
        file.close()
        path.unlink(missing_ok=True)
        raise cannot_write(path, error, "make room, then try again") from None
    _sync_folder(path.parent)
    return file


class Recorder:
    """`append`, `verify` and `close` give warnings about what other programs did to the file.

    `path` changes if another program will not let go of it.
    """

    def __init__(self, path: Path, locked: FileIO) -> None:
        self.path = path.absolute()
        self._file = locked
        self._stamp = _stamp(self.path)
        self._content = bytearray()
        self._encoding = "utf-8"
        self._lines = 0
        self._warnings: list[Diagnostic] = []

    @classmethod
    def create(cls, path: Path, text: str) -> Recorder:
        data, lines = text.encode(), text.count("\n")
        _check_room(path, len(data), lines)
        recorder = cls(path, _new_file(path, data))
        recorder._content, recorder._lines = bytearray(data), lines
        return recorder

    @classmethod
    def reopen(cls, path: Path) -> Recorder:
        """Lock a recorded battle. `read` it, and then `carry_on`."""
        return cls(path, _open_locked(path, "r+"))

    @property
    def name(self) -> str:
        return shown_path(self.path)

    def read(self) -> bytes:
        if os.fstat(self._file.fileno()).st_size > limits.TRANSCRIPT_BYTES:
            title = f"`{self.name}` is past the limit of {limits.TRANSCRIPT_BYTES:,} bytes a file"
            raise problem(Code.LIMIT, title)
        self._file.seek(0)
        data = self._file.readall()
        self._content = bytearray(data)
        return data

    def carry_on(self, whole: str) -> None:
        """Go on after `whole`, the text of the file's finished entries, dropping what follows."""
        # New entries take no byte-order mark, so they are encoded as what follows the mark is.
        mark = len("".encode(encoding_of(self._content)))
        self._encoding = encoding_of(self._content[mark:]).removesuffix("-sig")
        self._lines = len(whole.splitlines())
        size = mark + len(whole.encode(self._encoding))
        self._mend(thorough=True)
        try:
            self._file.truncate(size)
        except OSError as error:
            raise cannot_write(self.path, error, "add `--record NEW.battle`") from None
        del self._content[size:]
        self._write("" if whole.endswith(("\n", "\r")) else "\n")

    def append(self, text: str) -> list[Diagnostic]:
        """When this returns, the text is on disk. If it raises, the battle there is as it was."""
        self._mend(thorough=False)
        self._write(text)
        return self._take_warnings()

    def verify(self) -> list[Diagnostic]:
        """See that the battle is on disk, and put it back if not. A failure is a warning too."""
        try:
            self._mend(thorough=True)
        except PennonError as error:
            title = f"`{self.name}` was changed by another program, and the battle is not saved"
            self._warn(title, error.diagnostics[0].title)
        return self._take_warnings()

    def close(self) -> list[Diagnostic]:
        warnings = self.verify() if self._content else []
        self._content.clear()
        self._file.close()
        return warnings

    def _write(self, text: str) -> None:
        data, lines = text.encode(self._encoding), self._lines + text.count("\n")
        _check_room(self.path, len(self._content) + len(data), lines)
        try:
            _write_at(self._file, len(self._content), data)
        except OSError as error:
            hint = "nothing was changed; make room, then give the command again"
            raise cannot_write(self.path, error, hint) from None
        self._content += data
        self._lines, self._stamp = lines, _stamp(self.path)

    def _warn(self, title: str, hint: str) -> None:
        self._warnings.append(Diagnostic(Code.FILE, title, hint=hint, warning=True))

    def _take_warnings(self) -> list[Diagnostic]:
        warnings, self._warnings = self._warnings, []
        return warnings

    def _holds_the_battle(self) -> bool:
        try:
            return self.path.stat().st_size == len(self._content) and (
                self.path.read_bytes() == self._content
            )
        except OSError:
            return False

    def _mend(self, thorough: bool) -> None:
        """Afterwards the open file is the one at `path`, and it holds just the battle."""
        now, before = _stamp(self.path), self._stamp
        if now and before and now.inode == before.inode and not self._file.closed:
            trusted = now == before and not thorough and now.size > _ALWAYS_COMPARED_BYTES
            if trusted or self._holds_the_battle():
                return
        self._file.close()  # Windows cannot rename an open file.
        if not os.path.lexists(self.path):
            self._write_again(self.path)
            self._warn(f"`{self.name}` was moved or deleted", "the battle has been written back")
        elif not self._take_over_copy():
            self._make_way()
        self._stamp = _stamp(self.path)

    def _take_over_copy(self) -> bool:
        """Many editors save by putting a new file in place of the old, even with no edits."""
        if not self._holds_the_battle():
            return False
        try:
            self._file = _open_locked(self.path, "r+")
        except PennonError:
            return False
        self._warn(f"`{self.name}` was saved by another program", "nothing in it had changed")
        return True

    def _make_way(self) -> None:
        """Keep both the battle and whatever has taken its place."""
        title = f"`{self.name}` was changed by another program"
        if kept := self._move_aside():
            self._warn(title, f"that version is kept as `{shown_path(kept)}`; the battle goes on")
            self._write_again(self.path)
        else:
            self._write_again(unused_path(self.path))
            self._warn(title, f"it is left as it is, and the whole battle is in `{self.name}`")

    def _move_aside(self) -> Path | None:
        if not os.path.isfile(self.path) or _is_in_use(self.path):
            return None
        aside = unused_path(self.path.with_stem(f"{self.path.stem}-edited"))
        try:
            return self.path.rename(aside)
        except OSError:
            return None

    def _write_again(self, path: Path) -> None:
        with contextlib.suppress(OSError):  # Making the file will say what is wrong.
            path.parent.mkdir(parents=True, exist_ok=True)
        self._file, self.path = _new_file(path, bytes(self._content)), path


def _check_room(path: Path, size: int, lines: int) -> None:
    if size > limits.TRANSCRIPT_BYTES or lines > limits.TRANSCRIPT_LINES:
        limit = f"{limits.TRANSCRIPT_BYTES:,} bytes or {limits.TRANSCRIPT_LINES:,} lines"
        title = f"`{shown_path(path)}` has reached the limit of {limit}"
        hint = "`export` the survivors, and start a new battle from them"
        raise problem(Code.LIMIT, title, hint=hint)
