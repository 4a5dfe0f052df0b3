"""Imports a whole list, and writes it as a troop file."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from ...compiler.program.declarations import Program
from ...values.fault import Fault
from ...values.numbers import read_number
from ...values.plain import text_of
from ..scenarios import spreadsheets
from ..scenarios.deploy import Deployment
from ..scenarios.scenario import Scenario
from ..scenarios.value_codec import yaml_line
from ..scenarios.yaml_nodes import Mapping, Scalar, Yaml
from .containers import SourceEntry, entries_in_data
from .readers import ImportReader, label_key
from .reading import ImportedTroops, counted, read_entry
from .text_lists import EntryFinder
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, PennonError, listing, problem
from pennon.grammar.source import Source
from pennon.grammar.text import fold

OWN_FIELDS = "fields"  # In place of a reader's name, for a sheet that needs none.


class Skipped(NamedTuple):
    source: Source
    line: int
    name: str
    reason: str


@dataclass
class Imported:
    """`unused` are the list's labels that the reader passes over; `known` counts all it knows.

    `barren` names the notes or sheets, among several, that hold no stat block.
    """

    reader: str
    rules: list[str]
    optional: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    troops: dict[str, ImportedTroops] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    barren: list[str] = field(default_factory=list)
    kinds: dict[str, dict[str, str]] = field(default_factory=dict)
    known: int = 0
    taken: Counter[str] = field(default_factory=Counter)

    def add(self, name: str, troops: ImportedTroops) -> None:
        """A name that is taken gets a number."""
        own = name = name[: limits.TEXT_LENGTH // 20]
        while self.taken[fold(own)]:
            self.taken[fold(name)] += 1
            own = f"{name} ({self.taken[fold(name)]})"
        if own != name:
            troops.assumed.append(f"it is renamed, as an earlier entry is called {name}")
        self.taken[fold(own)], self.troops[own] = 1, troops

    @property
    def merit(self) -> int:
        return sum(not troops.doubted for troops in self.troops.values())


def _entries(source: Source, reader: ImportReader, is_one_of_many: bool) -> list[SourceEntry]:
    """Among many, a file that is spoilt is one entry to skip, and one of other matter has none."""
    known = reader.paths.keys() - {""}
    try:
        if (entries := entries_in_data(source, known)) is None:
            entries = EntryFinder(reader, known).read(source)
    except PennonError as error:
        if not is_one_of_many:
            raise
        first = error.diagnostics[0]
        return [SourceEntry(first.span.line if first.span else 1, "", [], first.title)]
    labels = (label_key(label) for it in entries for label, _ in it.cells)
    has_figures = any(it.trouble for it in entries) or any(
        map(reader.labels.get, filter(None, labels))
    )
    return entries if has_figures or not is_one_of_many else []


def import_by_reader(sources: list[Source], reader: ImportReader) -> Imported:
    kinds = {kind: changes for kind, changes in reader.kinds.items() if changes}
    imported, labels = Imported(reader.name, [*reader.rules], kinds=kinds), dict[str, None]()
    known = reader.paths.keys() - {""}
    for source in sources:
        entries = _entries(source, reader, len(sources) > 1)
        imported.barren += [] if entries else [source.name]
        labels |= dict.fromkeys(label for entry in entries for label, _ in entry.cells)
        for entry in (counted(it, reader) for it in entries):
            imported.known += sum(label_key(label) in known for label, _ in entry.cells)
            try:
                imported.add(entry.name, read_entry(entry, reader))
            except Fault as fault:
                imported.skipped.append(Skipped(source, entry.line, entry.name, fault.title))
    imported.unused = [it for it in labels if reader.labels.get(label_key(it), "") is None]
    if (items := reader.listing) and any(
        items.field in it.fields for it in imported.troops.values()
    ):
        imported.rules += items.rules
        imported.optional += [items.field] if items.rules else []
    return imported


def fit_to_rules(imported: Imported, fields: set[str]) -> None:
    """For rules with these fields, whose figures under `where` then replace the others."""
    for troops in imported.troops.values():
        for needed, figures in troops.where.items():
            troops.fields.update(figures if fold(needed) in fields else {})
        troops.where.clear()


def _as_data(value: Yaml) -> object:
    if isinstance(value, Scalar):
        number = read_number(value.text[: limits.DIGITS])
        return number if text_of(number) == value.text else value.text
    return _as_fields(value) if isinstance(value, Mapping) else [*map(_as_data, value.items)]


def _as_fields(lines: Mapping) -> dict[str, object]:
    return {key.replace(" ", "_"): _as_data(value) for key, (_, value) in lines.pairs.items()}


def import_own_fields(sources: list[Source], program: Program, rules: list[str]) -> Imported:
    imported = Imported(OWN_FIELDS, rules)
    for source in sources:
        _add_own_fields(imported, source, program)
    return imported


def _add_own_fields(imported: Imported, source: Source, program: Program) -> None:
    sheet = spreadsheets.read_sheet(source, {"name"})
    for row in spreadsheets.with_plain_numbers(sheet).rows:
        try:
            name, fields = spreadsheets.troops_in_row(source, sheet, row)
            if not fields.pairs:
                raise problem(Code.MISSING, "it has only a name")
            Deployment(Scenario(Source("", "")), program).check_troops((name, fields))
        except PennonError as error:
            name_given = row.cells[spreadsheets.name_column(sheet)]
            imported.skipped.append(
                Skipped(source, row.line, name_given, error.diagnostics[0].title)
            )
        else:
            imported.add(name.text, ImportedTroops(_as_fields(fields), [], [], [], {}))


def remarks(troops: ImportedTroops) -> list[str]:
    return [*troops.assumed, *(f"left out: {text}" for text in troops.left_out)]


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent="# ", subsequent_indent="#   ")


def place(skipped: Skipped, origin: str) -> str:
    """`origin` is the file or folder that is imported."""
    where = "" if skipped.source.name == origin else f" of {PurePath(skipped.source.name).name}"
    return f"line {skipped.line}{where}"


def _lines(imported: Imported, origin: str) -> Iterator[str]:
    """What is assumed of every one of several troops is said once, at the top."""
    counts = Counter(text for troops in imported.troops.values() for text in troops.assumed)
    shared = [text for text, count in counts.items() if count == len(imported.troops) > 1]
    yield from _comment(f"Imported from {PurePath(origin).name or origin}, as `{imported.reader}`.")
    if imported.unused:
        yield from _comment(f"Not used: {', '.join(imported.unused)}.")
    for text in shared:
        yield from _comment(f"For all: {text}.")
    for it in imported.skipped:
        yield from _comment(
            f"Skipped, at {place(it, origin)}: {it.name or 'an entry'}: {it.reason}."
        )
    if imported.rules:
        yield f"rules: {yaml_line(imported.rules)}"
    if imported.optional:
        yield f"optional: {yaml_line(imported.optional)}"
    if imported.kinds:
        yield f"kinds: {yaml_line(imported.kinds)}"
    yield "troops:"
    for name, troops in imported.troops.items():
        yield f"  {yaml_line(name)}: {yaml_line(troops.fields)}"
        own = [text for text in troops.assumed if text not in shared]
        for heading, texts in (("", own), ("left out: ", troops.left_out)):
            if texts:
                yield f"    # {heading}{'; '.join(texts)}"
    if where := dict.fromkeys(it for troops in imported.troops.values() for it in troops.where):
        yield "where:"
    for needed in where:
        yield f"  {yaml_line(needed)}:  # Under rules that have this field, these figures are used."
        for name, troops in imported.troops.items():
            yield f"    {yaml_line(name)}: {yaml_line(troops.where[needed])}"


def summary(imported: Imported) -> list[str]:
    """Each thing that was assumed, with of whom; then what was left out of anyone's figures."""
    names: dict[str, list[str]] = {}
    for name, troops in imported.troops.items():
        for text in troops.assumed:
            names.setdefault(text, []).append(name)
    lines = []
    for text, own in names.items():
        who = "all" if len(own) == len(imported.troops) > 1 else listing(own, most=3)
        lines.append(f"Assumed of {who}: {text}.")
    cut = ((name, troops.cut) for name, troops in imported.troops.items() if troops.cut)
    lines += [f"Left out of `{name}`: {'; '.join(texts)}." for name, texts in cut]
    if imported.barren:
        lines.append(f"No stat block is found in {listing(imported.barren, most=3)}.")
    return lines


def troop_file_text(imported: Imported, origin: str) -> str:
    return "".join(f"{line}\n" for line in _lines(imported, origin))
