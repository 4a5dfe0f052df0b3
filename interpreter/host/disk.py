"""This machine's own files."""

import os
import stat
from pathlib import Path

from ..sources.files import Files, NotAFile


class Disk:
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
