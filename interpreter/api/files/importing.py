"""`pennon import`: reads a list of monsters, by the reader that is named or the one that fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...battle.importing import troop_files
from ...battle.importing.readers import ImportReader, load_reader
from ...battle.importing.troop_files import OWN_FIELDS, Imported
from ...battle.importing.workbooks import sheets_in_workbook
from ...battle.scenarios import spreadsheets
from ...battle.scenarios.scenario import field_names
from ...compiler.checker.check import check
from ...compiler.sources import library
from ...compiler.sources.files import read_bytes
from ...compiler.sources.layers import layers_named, with_rules
from ...host.disk import DISK
from ...host.user_files import write_new
from ...values.plain import Plain, plain
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from pennon.grammar.source import Source
from pennon.grammar.text import decode, fold

__all__ = ["OWN_FIELDS", "Import", "import_troops", "save_troops"]

LIST_BYTES = 20_000_000
_LIST_SUFFIXES = (".md", ".markdown", ".txt", ".json", ".csv", ".tsv", ".xlsx")


class Import(NamedTuple):
    """`text` is the troop file, and `data` what `--json` prints. It is written for `rules`."""

    reader: str
    troops: int
    skipped: int
    text: str
    data: dict[str, Plain]
    warnings: list[Diagnostic]
    rules: list[str]
    assumed: list[str]


def _lists_in(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """At any depth, less what is hidden and Pennon's own YAML, such as an earlier import."""
    seen.add(DISK.resolve(folder))
    for path in (folder / it for it in DISK.names_in(folder) if not it.startswith((".", "~$"))):
        if DISK.is_folder(path):
            yield from () if DISK.resolve(path) in seen else _lists_in(path, seen)
        elif path.suffix.lower() in library.SUFFIXES["scenario"]:
            yield from () if library.sort_of(DISK, path) else [path]
        elif path.suffix.lower() in _LIST_SUFFIXES:
            yield path


def _sources(path: Path) -> list[Source]:
    """A list, the sheets of a workbook, or all of those in a folder."""
    library.refuse_other_sort(DISK, path, "list of monsters")
    sources, size = list[Source](), 0
    for file in _lists_in(path, set()) if DISK.is_folder(path) else [path]:
        data, name = read_bytes(DISK, file, LIST_BYTES), DISK.shown(file)
        if (size := size + len(data)) > LIST_BYTES:
            title = f"`{DISK.shown(path)}` is past the limit of {LIST_BYTES:,} bytes"
            raise problem(Code.LIMIT, title, hint="import a folder within it")
        is_workbook = file.suffix.lower() == ".xlsx" and b"xl/workbook" in data
        sources += sheets_in_workbook(data, name) if is_workbook else [decode(data, name)]
    if not sources:
        raise problem(Code.MISSING, f"`{DISK.shown(path)}` holds no notes, lists or sheets")
    return sources


def _columns(sources: list[Source]) -> set[str]:
    return {
        fold(heading)
        for sheet in (spreadsheets.read_sheet(it, {"name"}) for it in sources)
        for at, heading in enumerate(sheet.header.cells)
        if heading and at != spreadsheets.name_column(sheet)
    }


def _as_own_fields(sources: list[Source], rules: Sequence[str]) -> Imported:
    """Under the game that has fields for most columns. If several tie, the result names none."""
    columns, games = _columns(sources), []
    for names in [list(rules)] if rules else [[game] for game in library.shelf(DISK, "games")]:
        program = check(with_rules(DISK, (), names))
        fields = {fold(name) for kind in program.playable_kinds.values() for name in kind.fields}
        games.append((len(columns & fields), program, names))
    most = max(shared for shared, *_ in games)
    fitting = [
        troop_files.import_own_fields(sources, program, names)
        for shared, program, names in games
        if shared == most
    ]
    best = max(fitting, key=lambda it: it.merit)
    return replace(best, rules=[]) if len(fitting) > 1 else best


def _by_best_reader(sources: list[Source], readers: list[ImportReader]) -> Imported:
    """One fits if it reads, with no doubts, over half as many entries as the best does."""
    attempts = [troop_files.import_by_reader(sources, reader) for reader in readers]
    if not any(it.troops for it in attempts):
        return max(reversed(attempts), key=lambda it: (it.known, len(it.skipped)))
    best = max(attempts, key=lambda it: (it.merit, len(it.troops), len(it.skipped)))
    fitting = [it for it in attempts if 2 * it.merit > best.merit or (it.troops and not best.merit)]
    results = [{name: troops.fields for name, troops in it.troops.items()} for it in fitting]
    if any(result != results[0] for result in results):
        names = [it.reader for it in fitting]
        what = f"`{sources[0].name}`" if len(sources) == 1 else "these lists"
        title = f"{listing(names)} each fit {what}, and they disagree"
        raise problem(Code.AMBIGUOUS_NAME, title, hint=f"choose one, as in --as {names[0]}")
    return best


def _readers(named: str | None, rules: Sequence[str]) -> list[ImportReader]:
    """That one, or those that ship. Given rules, they must have every field that it writes."""
    shelf = library.shelf(DISK, "readers").values()
    paths = [library.locate(DISK, named, "reader")] if named else shelf
    readers = [load_reader(DISK, path) for path in paths]
    if not rules:
        return [it for it in readers if named or not it.adapts]
    fields = field_names(check(with_rules(DISK, (), rules)))
    return [it for it in readers if it.written <= fields]


def _for_rules(
    sources: list[Source], readers: list[ImportReader], rules: Sequence[str]
) -> Imported:
    if not readers:
        title = f"no reader that was tried writes troops for {listing(rules)}"
        names = [it.name for it in _readers(None, rules)]
        hint = "name a sheet's columns after the game's fields, or teach a reader those"
        raise problem(Code.USAGE, title, hint=f"try --as {names[0]}" if names else hint)
    imported = _by_best_reader(sources, readers)
    if rules:
        stack = with_rules(DISK, (), rules)
        troop_files.fit_to_rules(imported, field_names(check(stack)))
        own = next(it.rules for it in readers if it.name == imported.reader)
        added = (it for it in imported.rules if it not in own and not layers_named(stack, it))
        imported.rules = [*rules, *added]
    return imported


def _imported(sources: list[Source], reader: str | None, rules: Sequence[str]) -> Imported:
    """A sheet with a column that readers write, but do not read, is past needing one."""
    if reader == OWN_FIELDS:
        return _as_own_fields(sources, rules)
    readers = _readers(reader, rules)
    if reader or not all(map(spreadsheets.is_sheet, sources)):
        return _for_rules(sources, readers, rules)
    written = {name for it in readers for name in it.written}
    written -= {label for it in readers for label in it.labels}
    is_own = bool(not readers or {*written, *(["kind"] if rules else [])} & _columns(sources))
    own = _as_own_fields(sources, rules) if is_own else None
    if own and (own.troops or not readers):
        return own
    best = _for_rules(sources, readers, rules)
    if best.troops:
        return best
    own = own or _as_own_fields(sources, rules)
    return own if own.troops or is_own else best


def _plain(value: object) -> Plain:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else plain(value)


def _data(imported: Imported, origin: str) -> dict[str, Plain]:
    skipped: dict[str, str] = {}
    for it in imported.skipped:
        place = troop_files.place(it, origin)
        key = it.name if it.name and it.name not in skipped else f"{it.name} ({place})".lstrip()
        skipped[key] = f"{place}: {it.reason}"
    troops = imported.troops.items()
    return {
        "troops": {name: _plain(it.fields) for name, it in troops},
        "assumed": {name: _plain(said) for name, it in troops if (said := troop_files.remarks(it))},
        "skipped": _plain(skipped),
    }


def import_troops(file: str, reader: str | None = None, rules: Sequence[str] = ()) -> Import:
    path = library.system_path(file)
    imported, origin = _imported(_sources(path), reader, rules), DISK.shown(path)
    warnings = [
        Diagnostic(
            Code.BAD_VALUE,
            f"{name or 'an entry'} is skipped: {reason}",
            source.whole_line(line),
            warning=True,
        )
        for source, line, name, reason in imported.skipped
    ]
    if not imported.troops:
        hint = "`pennon new classic` makes a reader that you can teach, to use with --as"
        if rules and imported.reader != OWN_FIELDS:
            hint = f"for {listing(rules)} it was read as `{imported.reader}`; {hint}"
        failure = Diagnostic(Code.MISSING, f"no troops can be read from `{origin}`", hint=hint)
        raise PennonError(*warnings[:20], failure)
    text = troop_files.troop_file_text(imported, origin)
    if len(text.encode()) > limits.FILE_BYTES:
        title = f"the troop file is past the limit of {limits.FILE_BYTES:,} bytes a file"
        warnings.append(Diagnostic(Code.LIMIT, title, hint="split it to use it", warning=True))
    counts = len(imported.troops), len(imported.skipped)
    data, assumed = _data(imported, origin), troop_files.summary(imported)
    return Import(imported.reader, *counts, text, data, warnings, imported.rules, assumed)


def save_troops(imported: Import, file: str, force: bool) -> Path:
    path = library.system_path(file)
    if path.suffix.lower() not in library.SUFFIXES["scenario"]:
        raise problem(Code.USAGE, "a troop file is YAML", hint="give a name that ends in .yaml")
    write_new(path, imported.text, force, "choose another name, or add --force")
    return path
