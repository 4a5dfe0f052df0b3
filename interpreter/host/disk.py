"""This machine's own files."""

import contextlib
import glob
import os
import stat
from itertools import count
from pathlib import Path

from ..compiler.sources import library
from ..compiler.sources.files import Files, NotAFile
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.text import as_typed, printable, reason


def shown_path(path: Path) -> str:
    """A path as a message should give it: short, and safe to print."""
    with contextlib.suppress(ValueError, OSError):
        path = path.relative_to(Path.cwd())
    return printable(as_typed(str(path))).replace("\n", " ")


def cannot_write(path: Path, error: Exception, hint: str = "") -> PennonError:
    return problem(Code.FILE, f"cannot write to `{shown_path(path)}`: {reason(error)}", hint=hint)


def unused_path(wanted: Path) -> Path:
    """That path or, if it is taken, the first free one of `NAME-2`, `NAME-3` and so on."""
    if not os.path.lexists(wanted):
        return wanted
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    return next(path for path in numbered if not os.path.lexists(path))


def expand_wildcards(typed: str) -> list[str]:
    """What `*.rules` stands for, which Windows shells leave to the program. Else just itself."""
    if os.path.lexists(typed) or not ("*" in typed or "?" in typed):
        return [typed]
    pattern = typed.replace("[", "[[]")  # There, brackets are only part of a name.
    return sorted(glob.glob(pattern)) or [typed]


class Disk:
    def shown(self, path: Path) -> str:
        return shown_path(path)

    def exists(self, path: Path) -> bool:
        return os.path.exists(path)

    def is_folder(self, path: Path) -> bool:
        return os.path.isdir(path)

    def names_in(self, folder: Path) -> list[str]:
        try:
            return sorted(os.listdir(folder))
        except (OSError, ValueError):
            return []

    def resolve(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def read(self, path: Path, most: int) -> bytes:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise NotAFile
        with path.open("rb") as file:
            return file.read(min(most, status.st_size))


DISK: Files = Disk()


def holds_text(path: Path, text: str) -> bool:
    """One that cannot be read does not."""
    try:
        return library.read(DISK, path).text == text
    except PennonError:
        return False
