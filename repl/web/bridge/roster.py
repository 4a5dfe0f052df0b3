"""A roster that is put together on the page, and stat blocks that are pasted for it."""

from __future__ import annotations

from typing import Any, NamedTuple

from pennon.interpreter.api.files import importing
from pennon.interpreter.api.forms.rosters import roster_options as options
from pennon.interpreter.api.forms.rosters import scenario_text as scenario

__all__ = ["options", "paste", "scenario"]


class Pasted(NamedTuple):
    """`text` is the troop file. The last two are as `pennon import --json` prints them."""

    reader: str
    text: str
    rules: list[str]
    assumed: dict[str, list[str]]
    skipped: dict[str, str]


def paste(file: str, reader: str | None, rules: list[str]) -> Pasted:
    """`rules` count only for a sheet whose columns are said to be named after their fields."""
    found = importing.import_troops(file, reader, rules if reader == importing.OWN_FIELDS else ())
    data: dict[str, Any] = found.data
    return Pasted(found.reader, found.text, found.rules, data["assumed"], data["skipped"])
