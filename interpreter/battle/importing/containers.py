"""Finds the entries of JSON, YAML or a sheet: each a name, and cells that are not yet read."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from ...values.plain import text_of
from ..scenarios import spreadsheets
from ..scenarios.spreadsheets import Spreadsheet, read_sheet
from ..scenarios.yaml_nodes import Mapping, Scalar, Sequence, Yaml, read_yaml
from .readers import label_key
from pennon.grammar import limits
from pennon.grammar.diagnostics import Code, problem
from pennon.grammar.source import Source, Span
from pennon.grammar.text import printable, tidy

Data: TypeAlias = "str | list[Data] | dict[str, Data]"

Cells: TypeAlias = "list[tuple[str, Data]]"

NAMES = ("name", "monster", "creature", "monster name")
_DESCRIPTIONS = ("desc", "description", "text", "content")
_HEADER_WITHIN = 20_000
_JSON_TEXT = re.compile(r'"(?:[^"\\]|\\.)*+"')


class SourceEntry(NamedTuple):
    """A cell with no label is a remark."""

    line: int
    name: str
    cells: list[tuple[str, Data]]
    trouble: str = ""


def as_text(data: Data) -> str:
    """Of an object: its name, its description, then `key: value` for each plain or named one."""
    if isinstance(data, str):
        return printable(" ".join(tidy(data).split()))
    if isinstance(data, list):
        return ", ".join(map(as_text, data))
    keys = {key.lower(): key for key in sorted(data)}
    parts = [as_text(data[keys.pop(it)]) for it in ("name", *_DESCRIPTIONS) if it in keys]
    for key in keys.values():
        value = inner.get("name") if isinstance(inner := data[key], dict) else inner
        parts += [as_text(f"{key}: {value}")] if isinstance(value, str) and value else []
    return "; ".join(parts)


def named_entry(line: int, name: str, cells: list[tuple[str, Data]]) -> SourceEntry:
    """A cell that gives the name is taken out, and wins over `name`."""
    labels = [label_key(label) for label, _ in cells]
    at = next((labels.index(it) for it in NAMES if it in labels), None)
    return SourceEntry(line, as_text(name if at is None else cells.pop(at)[1]), cells)


# JSON and YAML


def _plain(value: object, depth: int = 0) -> Data:
    if depth > limits.YAML_NESTING:
        raise RecursionError
    if isinstance(value, Mapping):
        return {key.text: _plain(item) for key, item in value.pairs.values()}
    if isinstance(value, dict):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, Sequence | list):
        items = value.items if isinstance(value, Sequence) else value
        return [_plain(item, depth + 1) for item in items]
    if isinstance(value, Scalar):
        return value.text
    if isinstance(value, str) and value.startswith(("[{", '{"', '["', "[]", "{}")):
        with suppress(json.JSONDecodeError):  # Databases keep JSON in their columns of text.
            return _plain(_from_json(value), depth + 1)
    return "" if value in (None, "null") else text_of(value)


def _from_json(text: str) -> object:
    return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)


def _objects(data: Data, labels: Collection[str], name: str = "") -> Iterator[SourceEntry]:
    """They may be listed, keyed by name, or wrapped in something else."""
    if isinstance(data, list):
        for item in data:
            found = list(_objects(item, labels))
            is_object = isinstance(item, dict)
            yield from found or [named_entry(0, "" if is_object else as_text(item), _items(item))]
    elif isinstance(data, dict):
        if sum(label_key(key) in labels for key in data) >= 2:
            yield named_entry(0, name, _items(data))
            return
        inner = {key: list(_objects(item, labels, key)) for key, item in data.items()}
        keyed = any(
            isinstance(data[key], dict) and it and it[0].name == key for key, it in inner.items()
        )
        for key, found in inner.items():
            if keyed or any(entry.cells for entry in found):
                yield from found or [named_entry(0, key, _items(data[key]))]


def _items(data: Data) -> list[tuple[str, Data]]:
    return list(data.items()) if isinstance(data, dict) else []


def _placed(
    entries: Iterator[SourceEntry], texts: Iterator[tuple[str, Span]]
) -> Iterator[SourceEntry]:
    """Each is at the next place where the file gives its name."""
    line = 1
    for entry in entries:
        if entry.name:
            line = next((span.line for text, span in texts if as_text(text) == entry.name), line)
        yield entry._replace(line=line)


def _scalars(value: Yaml) -> Iterator[tuple[str, Span]]:
    if isinstance(value, Scalar):
        yield value.text, value.span
    elif isinstance(value, Mapping):
        yield from (it for pair in value.pairs.values() for part in pair for it in _scalars(part))
    else:
        yield from (it for item in value.items for it in _scalars(item))


def _json_hint(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("```", "//", "/*", "#")):
        return "JSON has no comments or code fences; delete this"
    if before.endswith(",") and rest.startswith(("]", "}")):
        return "delete the comma before this"
    return error.msg.lower() if error.doc.strip() else "it is empty"


def _json_entries(source: Source, labels: Collection[str]) -> Iterator[SourceEntry]:
    try:
        data = _plain(_from_json(source.text))
    except json.JSONDecodeError as error:
        span = Span(source, error.pos, error.pos + 1)
        raise problem(Code.SYNTAX, "this is not JSON", span, _json_hint(error)) from None
    except RecursionError:
        title = f"`{source.name}` is past the limit of {limits.YAML_NESTING} levels of nesting"
        raise problem(Code.LIMIT, title) from None
    texts = (
        (json.loads(it[0]), Span(source, *it.span())) for it in _JSON_TEXT.finditer(source.text)
    )
    return _placed(_objects(data, labels), texts)


def yaml_entries(source: Source, labels: Collection[str]) -> list[SourceEntry]:
    root = read_yaml(source)
    return list(_placed(_objects(_plain(root), labels), _scalars(root)))


# Tables


def sheet_entries(sheet: Spreadsheet) -> Iterator[SourceEntry]:
    """With no column of names, the first is taken."""
    headings, first = sheet.header.cells, spreadsheets.name_column(sheet)
    is_named = any(label_key(heading) in NAMES for heading in headings)
    for row in spreadsheets.with_plain_numbers(sheet).rows:
        cells = list(zip(headings, map(_plain, row.cells), strict=True))
        entry = named_entry(row.line, "" if is_named else as_text(cells.pop(first)[1]), cells)
        is_summary = spreadsheets.is_summary(entry.name)
        yield entry._replace(trouble=spreadsheets.SUMMARY if is_summary else row.trouble)


def is_header(cells: list[str], labels: Collection[str]) -> bool:
    return sum(label_key(cell) in labels for cell in cells) >= 2 and len(cells) > 2


def entries_in_data(source: Source, labels: Collection[str]) -> list[SourceEntry] | None:
    """`labels` are those that a reader knows, as `label_key` gives them. None for plain text."""
    name = source.name.lower()
    if name.endswith(".json"):
        return list(_json_entries(source, labels))
    if name.endswith((".yaml", ".yml")):
        return yaml_entries(source, labels)
    top, headings = Source(name, source.text[:_HEADER_WITHIN]), {*labels, *NAMES}
    if spreadsheets.is_sheet(source) or is_header(read_sheet(top, headings).header.cells, labels):
        return list(sheet_entries(read_sheet(source, headings)))
    return None
