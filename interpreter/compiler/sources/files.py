"""Where files come from: a disk, an editor's unsaved text, or a browser's storage."""

from pathlib import Path
from typing import Protocol

from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.source import Span
from pennon.grammar.text import reason


class NotAFile(OSError):
    """A folder, a device or a pipe, which might never end."""


class Files(Protocol):
    def shown(self, path: Path) -> str:
        """What a message calls it."""

    def exists(self, path: Path) -> bool: ...

    def is_folder(self, path: Path) -> bool: ...

    def names_in(self, folder: Path) -> list[str]:
        """In order. A folder that cannot be listed holds nothing."""

    def resolve(self, path: Path) -> Path:
        """The one path that every way of naming this file leads to."""

    def read(self, path: Path, most: int) -> bytes:
        """Up to `most` bytes from the start. Raises `OSError`."""


def read_bytes(
    files: Files, path: Path, most: int = limits.FILE_BYTES, asked_at: Span | None = None
) -> bytes:
    name = files.shown(path)
    try:
        data = files.read(path, most + 1)
    except NotAFile:
        raise problem(Code.FILE, f"`{name}` is not a file", asked_at) from None
    except FileNotFoundError:
        raise problem(Code.FILE, f"there is no file `{name}`", asked_at) from None
    except (OSError, ValueError) as error:
        raise problem(Code.FILE, f"cannot read `{name}`: {reason(error)}", asked_at) from None
    if len(data) > most:
        raise problem(Code.LIMIT, f"`{name}` is past the limit of {most:,} bytes a file", asked_at)
    return data
