"""Changes one of the user's files: wholly, or not at all."""

import contextlib
import errno
import os
import shutil
import sys
import tempfile
from pathlib import Path

from .disk import cannot_write


def rewrite(path: Path, data: bytes) -> None:
    """The file keeps its permissions, and a link to it stays a link."""
    try:
        _swap_in(path.resolve(), data)
    except OSError as error:
        raise cannot_write(path, error, "it is as it was") from None


def _swap_in(path: Path, data: bytes) -> None:
    if not os.access(path, os.W_OK):  # Renaming would get round that.
        raise PermissionError(errno.EACCES, "it is read-only")
    descriptor, draft = tempfile.mkstemp(prefix=".pennon-", dir=path.parent)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if sys.platform != "win32":
            with contextlib.suppress(PermissionError):  # Only root may give a file away.
                os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
