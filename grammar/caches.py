"""Keeps the parse table and syntax trees between starts. To lose them costs only time."""

import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import platformdirs

from .source import Source

T = TypeVar("T")

_SLOTS = 256  # Each source has its slot, so the folder cannot grow without end.


def private_folder() -> Path | None:
    """What is kept is pickled, so it is kept only where nobody else can write."""
    try:
        folder = platformdirs.user_cache_path("pennon", appauthor=False)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except (OSError, RuntimeError):
        return None
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o022):
        return None
    return folder if os.access(folder, os.W_OK) else None


@cache
def _parser_version() -> list[tuple[str, int, int]]:
    files = (it for it in os.scandir(Path(__file__).parent) if it.is_file())
    return sorted((it.path, it.stat().st_size, it.stat().st_mtime_ns) for it in files)


def kept_tree(source: Source, parse: Callable[[], T]) -> T:
    """What `parse` gives, or gave at an earlier start for the same text and the same parser."""
    if (folder := private_folder()) is None:
        return parse()
    key = (source.name, source.text, _parser_version())
    path = folder / f"tree-{crc32(ascii(key[:2]).encode()) % _SLOTS}.cache"
    with suppress(Exception), path.open("rb") as file:  # A damaged pickle can raise anything.
        if pickle.load(file) == key:
            kept: T = pickle.load(file)
            return kept
    tree = parse()
    with suppress(OSError, RecursionError):
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(pickle.dumps(key) + pickle.dumps(tree))
        unfinished.replace(path)
    return tree
