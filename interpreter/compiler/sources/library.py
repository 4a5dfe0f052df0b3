"""Turns a name or path into a file: the user's own, or one that ships with Pennon."""

import contextlib
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePath

from .files import Files, read_bytes
from pennon import rulesets
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, closest, problem
from pennon.grammar.source import Source, Span
from pennon.grammar.text import decode, fold

ROOT = Path(rulesets.__file__).resolve().parent
SHELVES = {
    "rule file": ("games", "house-rules"),
    "scenario": ("scenarios",),
    "troop file": ("troops",),
    "battle": ("battles",),
    "reader": ("readers",),
}
SUFFIXES = {
    "rule file": (".rules",),
    "scenario": (".yaml", ".yml"),
    "troop file": (".yaml", ".yml", ".csv", ".tsv"),
    "reader": (".yaml", ".yml"),
    "battle": (".battle",),
}

_USES = {
    "rule file": "a scenario names it under `rules:`",
    "scenario": "`play` starts a battle from it",
    "troop file": "a scenario takes it in with `include:`",
    "battle": "`play` carries it on, and then `export` makes a scenario of it",
    "reader": "it tells `import` how to read a list of monsters",
}
_BATTLE_HEADING = re.compile(rb"\W*pennon battle")
_TELLTALES = {
    "rule file": rb'^ruleset "',
    "scenario": rb"^sides:",
    "troop file": rb"^troops:",
    "reader": rb"^(read|extends):",
}
_ALSO_TAKEN = {
    "scenario": ("troop file",),
    "troop file": ("scenario", "reader"),
    "list of monsters": ("scenario", "troop file", "reader"),
}
_UNDER_A_GAME = re.compile(r"[a-z0-9-]+/[a-z0-9-]+\.rules")


def _shipped_name(path: Path) -> str:
    """Such as `m20.rules` or `skirmish/criticals.rules`."""
    return "/".join(path.relative_to(ROOT).parts[1:])


def shelf(files: Files, *folders: str) -> dict[str, Path]:
    """By name. What is in a game's folder comes last, and goes by `GAME/NAME`."""
    paths = [ROOT / folder / name for folder in folders for name in files.names_in(ROOT / folder)]
    paths += [it / name for it in paths if not it.suffix for name in files.names_in(it)]
    return {_shipped_name(path).removesuffix(path.suffix): path for path in paths if path.suffix}


def is_shipped(path: Path) -> bool:
    return ROOT in path.parents[1:3]


def recorded_name(name: str) -> str:
    """A file's name as a transcript gives it: with no folder, unless that is a game's."""
    return name if _UNDER_A_GAME.fullmatch(name) else PurePath(name).name


def sort_of(files: Files, path: Path) -> str | None:
    """By an ending that only one sort has, or by what it holds. A battle may have any ending."""
    data = b""
    with contextlib.suppress(OSError, ValueError):
        data = files.read(path, limits.FILE_BYTES)
    if _BATTLE_HEADING.match(data):
        return "battle"
    sorts = [sort for sort, suffixes in SUFFIXES.items() if path.suffix.lower() in suffixes]
    if len(sorts) != 1:
        sorts = [sort for sort, sign in _TELLTALES.items() if re.search(sign, data, re.I | re.M)]
    return next(iter(sorts), None)


def _called(sort: str) -> str:
    return "a recorded battle" if sort == "battle" else f"a {sort}"


def _other_sort_of(files: Files, path: Path, what: str) -> str | None:
    sort = sort_of(files, path)
    return None if sort in (what, *_ALSO_TAKEN.get(what, ())) else sort


def refuse_other_sort(files: Files, path: Path, what: str, span: Span | None = None) -> None:
    if sort := _other_sort_of(files, path, what):
        title = f"`{files.shown(path)}` is {_called(sort)}, not {_called(what)}"
        raise problem(Code.USAGE, title, span, _USES[sort])


def is_battle(files: Files, reference: str) -> bool:
    """Whether something given in place of a scenario is a recorded battle."""
    return sort_of(files, system_path(reference)) == "battle"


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


def shipped_file(files: Files, reference: str, what: str) -> Path | None:
    wanted = fold(reference.replace("\\", "/"))
    on_shelf = shelf(files, *SHELVES[what]).items()
    return next((path for name, path in on_shelf if fold(name) == wanted), None)


def _own_files(files: Files, reference: str, what: str, folder: Path | None) -> Iterator[Path]:
    for spelling in dict.fromkeys((reference, reference.replace("\\", "/"))):
        for suffix in ("", *SUFFIXES[what]):
            found = _as_stored(files, (folder or Path()) / system_path(spelling + suffix))
            if found and not files.is_folder(found):
                yield files.resolve(found)


def own_file(files: Files, reference: str, what: str, folder: Path | None = None) -> Path | None:
    return next(_own_files(files, reference, what, folder), None)


def find_file(
    files: Files, reference: str, what: str, folder: Path | None = None, span: Span | None = None
) -> Path | None:
    """The user's own file of that sort wins, unless it is the very one that `span` is in.

    So a house rule may be named after the game that it extends.
    """
    for path in _own_files(files, reference, what, folder):
        is_itself = span and span.source.name == name_of(files, path)
        if not is_itself and not _other_sort_of(files, path, what):
            return path
    name = reference.removesuffix(".battle") if what == "battle" else reference
    return shipped_file(files, name, what)


def sort_named(files: Files, reference: str, *sorts: str) -> str | None:
    """The first of these that the user has a file of by that name; or else the first that ships."""
    found = {sort: path for sort in sorts if (path := find_file(files, reference, sort))}
    return min(found, key=lambda sort: is_shipped(found[sort]), default=None)


def locate(
    files: Files, reference: str, what: str, folder: Path | None = None, span: Span | None = None
) -> Path:
    if found := find_file(files, reference, what, folder, span):
        return found
    if found := own_file(files, reference, what, folder):
        refuse_other_sort(files, found, what, span)
        return found  # A file names itself, and the caller tells of the circle.
    wanted = (folder or Path()) / system_path(reference)
    name = files.shown(wanted) if wanted.suffix else reference
    hint = _hint_of_other_sort(files, reference, folder) or _hint(files, what, wanted)
    raise problem(Code.UNKNOWN_NAME, f"there is no {what} `{name}`", span, hint)


def _hint_of_other_sort(files: Files, reference: str, folder: Path | None) -> str:
    for sort in ("scenario", *SHELVES):
        if path := own_file(files, reference, sort, folder) or shipped_file(files, reference, sort):
            sort = sort_of(files, path) or sort
            return f"`{reference}` is {_called(sort)}; {_USES[sort]}"
    return ""


def _hint(files: Files, what: str, wanted: Path) -> str:
    """`criticals` may be a slip for `skirmish/criticals`, and `skirmish/m20` for `m20`."""
    shipped = shelf(files, *SHELVES[what])
    beside = [it for it in files.names_in(wanted.parent) if it.lower().endswith(SUFFIXES[what])]
    known = {path.stem: name for name, path in shipped.items()} | {it: it for it in beside}
    if not (near := closest(wanted.name, known)):
        return "`pennon list` shows what ships"
    return f"did you mean `{known[near]}`?"


def name_of(files: Files, path: Path) -> str:
    return _shipped_name(path) if is_shipped(path) else files.shown(path)


def read(files: Files, path: Path, span: Span | None = None) -> Source:
    return decode(read_bytes(files, path, asked_at=span), name_of(files, path))
