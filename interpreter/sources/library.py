"""Turns a name or path into a file: a bare name is something that ships with Pennon."""

import contextlib
import os
import unicodedata
from pathlib import Path

from ... import rulesets
from ...grammar.diagnostics import Code, problem, suggest
from ...grammar.source import Source, Span
from ...grammar.text import decode, fold
from .files import Files, read_bytes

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


def shelf(files: Files, *folders: str) -> dict[str, Path]:
    paths = (ROOT / folder / name for folder in folders for name in files.names_in(ROOT / folder))
    return {path.stem: path for path in paths if path.suffix}


def is_shipped(path: Path) -> bool:
    return path.parent.parent == ROOT


def is_battle(files: Files, reference: str) -> bool:
    """Whether something given in place of a scenario is a recorded battle."""
    if reference.lower().endswith(SUFFIXES["battle"]):
        return True
    with contextlib.suppress(OSError, ValueError):
        return files.read(system_path(reference), 13) == b"pennon battle"
    return False


def system_path(text: str) -> Path:
    """A path from text, even where the locale cannot spell it."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        text = os.fsdecode(text.encode("utf-8"))
    return Path(os.path.expanduser(text))


def _same_name(left: str, right: str) -> bool:
    left, right = unicodedata.normalize("NFC", left), unicodedata.normalize("NFC", right)
    return left.casefold() == right.casefold()


def _as_stored(files: Files, path: Path) -> Path | None:
    """The file, allowing for the case and accents that Windows and macOS do not mind."""
    if files.exists(path):
        return path
    alike = [name for name in files.names_in(path.parent) if _same_name(name, path.name)]
    return path.with_name(alike[0]) if len(alike) == 1 else None


def locate(
    files: Files, reference: str, what: str, folder: Path | None = None, span: Span | None = None
) -> Path:
    shipped = shelf(files, *SHELVES[what])
    for name, path in shipped.items():
        if fold(name) == fold(reference):
            return path
    base = folder or Path()
    for spelling in dict.fromkeys((reference, reference.replace("\\", "/"))):
        for suffix in ("", *SUFFIXES[what]):
            found = _as_stored(files, base / system_path(spelling + suffix))
            if found and not files.is_folder(found):
                return files.resolve(found)
    if what == "battle" and (found := shipped.get(reference.removesuffix(".battle"))):
        return found
    wanted = base / system_path(reference)
    beside = [
        name for name in files.names_in(wanted.parent) if name.lower().endswith(SUFFIXES[what])
    ]
    hint = suggest(wanted.name, [*shipped, *beside], "`pennon list` shows what ships")
    name = files.shown(wanted) if wanted.suffix else reference
    raise problem(Code.UNKNOWN_NAME, f"there is no {what} `{name}`", span, hint)


def name_of(files: Files, path: Path) -> str:
    return path.name if is_shipped(path) else files.shown(path)


def read(files: Files, path: Path, span: Span | None = None) -> Source:
    return decode(read_bytes(files, path, asked_at=span), name_of(files, path))
