"""`pennon import`: reads a list of monsters, by the reader that is named or the one that fits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...battle.importing import troop_files
from ...battle.importing.readers import ImportReader, load_reader
from ...battle.importing.troop_files import OWN_FIELDS, Imported
from ...battle.scenarios import spreadsheets
from ...compiler.checker.check import check
from ...compiler.sources import library
from ...compiler.sources.files import read_bytes
from ...compiler.sources.layers import with_rules
from ...host.disk import DISK
from ...host.user_files import write_new
from ...values.plain import Plain, plain
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, Diagnostic, PennonError, listing, problem
from pennon.grammar.source import Source
from pennon.grammar.text import decode, fold

__all__ = ["OWN_FIELDS", "Import", "import_troops", "save_troops"]

LIST_BYTES = 20_000_000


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


def _columns(source: Source) -> set[str]:
    sheet = spreadsheets.read_sheet(source, {"name"})
    named_at = spreadsheets.name_column(sheet)
    return {fold(it) for at, it in enumerate(sheet.header.cells) if it and at != named_at}


def _as_own_fields(source: Source, rules: Sequence[str]) -> Imported:
    """Under the game that has fields for most columns. If several tie, the result names none."""
    columns, games = _columns(source), []
    for names in [list(rules)] if rules else [[game] for game in library.shelf(DISK, "games")]:
        program = check(with_rules(DISK, (), names))
        fields = {fold(name) for kind in program.playable_kinds.values() for name in kind.fields}
        games.append((len(columns & fields), program, names))
    most = max(shared for shared, *_ in games)
    fitting = [
        troop_files.import_own_fields(source, program, names)
        for shared, program, names in games
        if shared == most
    ]
    best = max(fitting, key=lambda it: it.merit)
    return replace(best, rules=[]) if len(fitting) > 1 else best


def _by_best_reader(source: Source, readers: list[ImportReader]) -> Imported:
    """One fits if it reads, with no doubts, over half as many entries as the best does."""
    attempts = [troop_files.import_by_reader(source, reader) for reader in readers]
    if not any(it.troops for it in attempts):
        return max(reversed(attempts), key=lambda it: (it.known, len(it.skipped)))
    best = max(attempts, key=lambda it: (it.merit, len(it.troops), len(it.skipped)))
    fitting = [it for it in attempts if 2 * it.merit > best.merit or (it.troops and not best.merit)]
    results = [{name: troops.fields for name, troops in it.troops.items()} for it in fitting]
    if any(result != results[0] for result in results):
        names = [it.reader for it in fitting]
        title = f"{listing(names)} each fit `{source.name}`, and they disagree"
        raise problem(Code.AMBIGUOUS_NAME, title, hint=f"choose one, as in --as {names[0]}")
    return best


def _by_whatever_fits(source: Source, rules: Sequence[str]) -> Imported:
    """A sheet with a column that readers write, but do not read, is past needing one."""
    readers = [load_reader(DISK, path) for path in library.shelf(DISK, "readers").values()]
    if not spreadsheets.is_sheet(source):
        return _by_best_reader(source, readers)
    written = {fold(name) for reader in readers for name in reader.fields}
    written -= {label for reader in readers for label in reader.labels}
    is_own = bool(rules or written & _columns(source))
    own = _as_own_fields(source, rules) if is_own else None
    if own and own.troops:
        return own
    best = _by_best_reader(source, readers)
    if best.troops:
        return best
    own = own or _as_own_fields(source, rules)
    return own if own.troops or is_own else best


def _imported(source: Source, reader: str | None, rules: Sequence[str]) -> Imported:
    if reader is None:
        return _by_whatever_fits(source, rules)
    if reader == OWN_FIELDS:
        return _as_own_fields(source, rules)
    path = library.locate(DISK, reader, "reader")
    return troop_files.import_by_reader(source, load_reader(DISK, path))


def _plain(value: object) -> Plain:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else plain(value)


def _data(imported: Imported) -> dict[str, Plain]:
    skipped: dict[str, str] = {}
    for line, name, reason in imported.skipped:
        key = name if name and name not in skipped else f"{name} (line {line})".lstrip()
        skipped[key] = f"line {line}: {reason}"
    troops = imported.troops.items()
    return {
        "troops": {name: _plain(it.fields) for name, it in troops},
        "assumed": {name: _plain(said) for name, it in troops if (said := troop_files.remarks(it))},
        "skipped": _plain(skipped),
    }


def import_troops(file: str, reader: str | None = None, rules: Sequence[str] = ()) -> Import:
    path = library.system_path(file)
    library.refuse_other_sort(DISK, path, "list of monsters")
    source = decode(read_bytes(DISK, path, LIST_BYTES), DISK.shown(path))
    imported = _imported(source, reader, rules)
    warnings = [
        Diagnostic(
            Code.BAD_VALUE,
            f"{name or 'an entry'} is skipped: {reason}",
            source.whole_line(line),
            warning=True,
        )
        for line, name, reason in imported.skipped
    ]
    if not imported.troops:
        hint = "`pennon new classic` makes a reader that you can teach, to use with --as"
        failure = Diagnostic(Code.MISSING, f"no troops can be read from `{source.name}`", hint=hint)
        raise PennonError(*warnings[:20], failure)
    if rules and imported.reader != OWN_FIELDS:
        title = f"--rules is not used, as the reader `{imported.reader}` names its own"
        warnings.append(Diagnostic(Code.NO_EFFECT, title, warning=True))
    text = troop_files.troop_file_text(imported, source)
    if len(text.encode()) > limits.FILE_BYTES:
        title = f"the troop file is past the limit of {limits.FILE_BYTES:,} bytes a file"
        warnings.append(Diagnostic(Code.LIMIT, title, hint="split it to use it", warning=True))
    counts = len(imported.troops), len(imported.skipped)
    data, assumed = _data(imported), troop_files.summary(imported)
    return Import(imported.reader, *counts, text, data, warnings, imported.rules, assumed)


def save_troops(imported: Import, file: str, force: bool) -> Path:
    path = library.system_path(file)
    if path.suffix.lower() not in library.SUFFIXES["scenario"]:
        raise problem(Code.USAGE, "a troop file is YAML", hint="give a name that ends in .yaml")
    write_new(path, imported.text, force, "choose another name, or add --force")
    return path
