"""A roster that is put together on the page, and stat blocks that are pasted for it."""

from typing import Any, NamedTuple

from .battle import in_hand
from pennon.interpreter.api.files import importing
from pennon.interpreter.api.forms import sheets
from pennon.interpreter.api.forms.field_spec import TroopTemplate
from pennon.interpreter.api.forms.rosters import roster_faults as faults
from pennon.interpreter.api.forms.rosters import roster_options as options
from pennon.interpreter.api.forms.rosters import scenario_text as scenario

__all__ = ["faults", "options", "paste", "scenario", "troops_to_add"]


class Pasted(NamedTuple):
    """`text` is the troop file. The last two are as `pennon import --json` prints them."""

    reader: str
    text: str
    rules: list[str]
    assumed: dict[str, list[str]]
    skipped: dict[str, str]


def troops_to_add(files: list[str]) -> list[TroopTemplate]:
    """Those of the user's troop files that could join the battle in hand."""
    return sheets.troops_in(in_hand().session, files)


def paste(file: str, reader: str | None, rules: list[str]) -> Pasted:
    """`rules` count only for a sheet whose columns are said to be named after their fields."""
    found = importing.import_troops(file, reader, rules if reader == importing.OWN_FIELDS else ())
    data: dict[str, Any] = found.data
    return Pasted(found.reader, found.text, found.rules, data["assumed"], data["skipped"])
