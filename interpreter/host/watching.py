"""Notices when a rule file on disk is no longer the one in force."""

from __future__ import annotations

import os
from pathlib import Path

from ..compiler.sources.layers import Stack
from .disk import holds_text


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


class Watcher:
    """Gives each notice once. A file is read only when it, or the text in force, has changed."""

    def __init__(self) -> None:
        self._seen: dict[Path, tuple[object, str]] = {}

    def notices(self, stack: Stack) -> list[str]:
        notices = []
        for layer in stack:
            if layer.path is None:
                continue
            stamp, name, text = _stamp(layer.path), layer.source.name, layer.source.text
            seen = self._seen.get(layer.path)
            if seen == (stamp, text):
                continue
            self._seen[layer.path] = stamp, text
            if stamp is None:
                notices.append(f"{name} is no longer on disk; the battle keeps its own copy.")
            elif not holds_text(layer.path, text):
                how = "is still edited" if seen and seen[0] == stamp else "has changed"
                notices.append(f"{name} {how} on disk; `reload` puts it in force.")
        return notices
