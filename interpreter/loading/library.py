"""Turns a name or path into a file: a bare name is something that ships with Pennon."""

import contextlib
import os
import unicodedata
from pathlib import Path

from ... import rulesets
from ...grammar.diagnostics import problem, suggest
from ...grammar.source import Source, Span
from ...grammar.text import fold, read_source, shown_path

ROOT = Path(rulesets.__file__).resolve().parent
SHELVES = {
    "rule file": ("games", "house-rules"),
    "scenario": ("scenarios",),
    "troop file": ("troops",),
    "battle": ("battles",),
}
SUFFIXES = {
    "rule file": (".rules",),
    "scenario": (".yaml", ".yml"),
    "troop file": (".yaml", ".yml"),
    "battle": (".battle",),
}


def shelf(*folders: str) -> dict[str, Path]:
    return {path.stem: path for folder in folders for path in sorted((ROOT / folder).glob("*.*"))}


def is_shipped(path: Path) -> bool:
    return path.parent.parent == ROOT


def is_battle(reference: str) -> bool:
    """Whether something given in place of a scenario is a recorded battle."""
    if reference.lower().endswith(SUFFIXES["battle"]):
        return True
    if not os.path.isfile(path := system_path(reference)):
        return False
    with contextlib.suppress(OSError), path.open("rb") as file:
        return file.read(13) == b"pennon battle"
    return False


def system_path(text: str) -> Path:
    """A path from text, even where the locale cannot spell it."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        text = os.fsdecode(text.encode("utf-8"))
    return Path(os.path.expanduser(text))


def _same_name(left: str, right: str) -> bool:
    return len({unicodedata.normalize("NFC", name).casefold() for name in (left, right)}) == 1


def _neighbours(path: Path) -> list[str]:
    try:
        return sorted(os.listdir(path.parent))
    except (OSError, ValueError):
        return []


def _on_disk(path: Path) -> Path | None:
    """The file, allowing for the case and accents that Windows and macOS do not mind."""
    if os.path.exists(path):
        return path
    alike = [name for name in _neighbours(path) if _same_name(name, path.name)]
    return path.with_name(alike[0]) if len(alike) == 1 else None


def locate(reference: str, what: str, folder: Path | None = None, span: Span | None = None) -> Path:
    shipped = shelf(*SHELVES[what])
    for name, path in shipped.items():
        if fold(name) == fold(reference):
            return path
    base = folder or Path()
    for spelling in dict.fromkeys((reference, reference.replace("\\", "/"))):
        for suffix in ("", *SUFFIXES[what]):
            found = _on_disk(base / system_path(spelling + suffix))
            if found and not os.path.isdir(found):
                return Path(os.path.realpath(found))
    if what == "battle" and (found := shipped.get(reference.removesuffix(".battle"))):
        return found
    wanted = base / system_path(reference)
    beside = [name for name in _neighbours(wanted) if name.lower().endswith(SUFFIXES[what])]
    hint = suggest(wanted.name, [*shipped, *beside], "`pennon list` shows what ships")
    name = shown_path(wanted) if wanted.suffix else reference
    raise problem(f"there is no {what} `{name}`", span, hint)


def read(path: Path, span: Span | None = None) -> Source:
    return read_source(path, path.name if is_shipped(path) else "", span)
