"""The files that Pennon makes: outputs, which replace nothing, and its own private notes."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import platformdirs

from ...grammar.diagnostics import Code, PennonError, problem
from ...grammar.source import Source
from ...grammar.text import reason, shown_path
from ..battle.session import Session
from ..sources import library
from ..transcripts.reading import Locate
from .disk import DISK

_MOST_REMEMBERED = 200


def write_new(
    path: Path, text: str, replace: bool = False, otherwise: str = "choose another name"
) -> None:
    name = shown_path(path)
    if os.path.lexists(path) and not replace:
        raise problem(Code.FILE, f"`{name}` already exists", hint=otherwise)
    target = path.with_name(f".{path.name}.{os.getpid()}") if replace else path
    created = False
    try:
        with target.open("x", encoding="utf-8", newline="\n") as file:
            created = True
            file.write(text)
        if replace:
            target.replace(path)
    except (OSError, ValueError) as error:
        if created:
            target.unlink(missing_ok=True)
        raise problem(Code.FILE, f"cannot write to `{name}`: {reason(error)}") from None


def home() -> Path:
    return platformdirs.user_data_path("pennon", appauthor=False)


def new_battle_path(name: str) -> Path:
    folder = home() / "battles"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise problem(
            Code.FILE,
            f"cannot record in `{folder}`: {reason(error)}",
            hint="choose a file with --record",
        ) from None
    plain = re.sub(r"[^A-Za-z0-9-]+", "-", name)[:40].strip("-") or "battle"
    stem = f"{plain}-{datetime.now():%Y-%m-%d-%H%M}"
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.battle" for n in count(1))
    return next(path for path in paths if not path.exists())


def _fingerprint(source: Source) -> str:
    return hashlib.sha256(source.text.encode()).hexdigest()


def _recall() -> dict[str, Any]:
    try:
        known = json.loads((home() / "recent.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
    return known if isinstance(known, dict) else {}


def remember(session: Session) -> None:
    """Note the battle for `--resume`, and where its rule files are for `reload`.

    Those paths stay out of the transcript: a stranger's must not name files on this machine.
    """
    if session.recorder is None:
        return
    known, battle = _recall(), os.path.realpath(session.recorder.path)
    paths = known.pop(battle, {})
    layers = [
        layer
        for layer in session.program.stack
        if layer.path and not library.is_shipped(layer.path)
    ]
    known[battle] = (paths if isinstance(paths, dict) else {}) | {
        _fingerprint(it.source): str(it.path) for it in layers
    }
    with contextlib.suppress(OSError, PennonError):
        home().mkdir(parents=True, exist_ok=True)
        write_new(
            home() / "recent.json", json.dumps(dict(list(known.items())[-_MOST_REMEMBERED:])), True
        )


def latest_battle() -> Path:
    if found := next((Path(path) for path in reversed(_recall()) if os.path.isfile(path)), None):
        return found
    raise problem(
        Code.UNKNOWN_NAME, "there is no battle to resume", hint="give the name of a .battle file"
    )


def rule_finder(battle: Path) -> Locate:
    paths = _recall().get(os.path.realpath(battle))

    def locate(source: Source, shipped: bool) -> Path | None:
        if shipped:
            return library.shelf(DISK, *library.SHELVES["rule file"]).get(Path(source.name).stem)
        path = paths.get(_fingerprint(source)) if isinstance(paths, dict) else None
        return Path(path) if isinstance(path, str) else None

    return locate
