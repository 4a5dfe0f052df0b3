"""The files that Pennon makes: outputs, which replace nothing, and its own private notes."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import platformdirs

from ..battle.transcripts.reading import Locate
from ..compiler.sources import library
from ..compiler.sources.layers import Stack
from .disk import DISK, cannot_write, holds_text, shown_path, unused_path
from pennon.grammar.diagnostics import Code, PennonError, problem
from pennon.grammar.source import Source
from pennon.grammar.text import reason

_MOST_REMEMBERED = 200


def write_new(
    path: Path, text: str, replace: bool = False, otherwise: str = "choose another name"
) -> None:
    if os.path.lexists(path) and not replace:
        raise problem(Code.FILE, f"`{shown_path(path)}` already exists", hint=otherwise)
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
        raise cannot_write(path, error) from None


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
    return unused_path(folder / f"{plain}-{datetime.now():%Y-%m-%d-%H%M}.battle")


def _fingerprint(source: Source) -> str:
    return hashlib.sha256(source.text.encode()).hexdigest()


def _recall() -> dict[str, dict[str, str]]:
    """Recent battles, oldest first, each with the paths of its rule files by their fingerprints."""
    try:
        known = json.loads((home() / "recent.json").read_text(encoding="utf-8"))
        return {
            battle: {fingerprint: str(path) for fingerprint, path in paths.items()}
            for battle, paths in known.items()
        }
    except (OSError, ValueError, AttributeError):
        return {}


def remember_battle(path: Path, stack: Stack) -> None:
    """Note the battle for `--resume`, and where its rule files are for `reload`.

    Those paths stay out of the transcript: a stranger's must not name files on this machine.
    """
    known, battle = _recall(), os.path.realpath(path)
    known[battle] = known.pop(battle, {}) | {
        _fingerprint(layer.source): str(layer.path)
        for layer in stack
        if layer.path and not layer.ships
    }
    latest = dict(list(known.items())[-_MOST_REMEMBERED:])
    with contextlib.suppress(OSError, PennonError):
        home().mkdir(parents=True, exist_ok=True)
        write_new(home() / "recent.json", json.dumps(latest), replace=True)


def latest_battle() -> Path:
    if found := next((Path(path) for path in reversed(_recall()) if os.path.isfile(path)), None):
        return found
    raise problem(
        Code.MISSING, "there is no battle to resume", hint="give the name of a .battle file"
    )


def _shipped_rules(source: Source) -> Path | None:
    return library.shipped_file(DISK, source.name.removesuffix(".rules"), "rule file")


def rule_finder(battle: Path) -> Locate:
    paths = _recall().get(os.path.realpath(battle), {})

    def locate(source: Source, shipped: bool) -> Path | None:
        if shipped:
            return _shipped_rules(source)
        path = paths.get(_fingerprint(source))
        return Path(path) if path else None

    return locate


def finder_here(known: Mapping[str, str]) -> Locate:
    """For a front end whose rule files are all in the current folder.

    One there is the battle's own if its text is the same, or if it is `known` to be: that gives
    each file's name now, by its name in the battle.
    """

    def locate(source: Source, shipped: bool) -> Path | None:
        if shipped:
            return _shipped_rules(source)
        names = known.get(source.name, source.name), source.name
        paths = [DISK.resolve(library.system_path(it)) for it in names]
        own = paths[0] if source.name in known and DISK.exists(paths[0]) else None
        return next((it for it in paths if holds_text(it, source.text)), own)

    return locate
