"""A roster that is put together on the page, and stat blocks that are pasted for it."""

from __future__ import annotations

from typing import TypedDict

from ....interpreter.api import importing, mustering, rosters
from ....interpreter.api.mustering import Muster
from ....interpreter.api.rosters import Roster
from ....interpreter.values.plain import Plain

__all__ = ["muster", "paste", "scenario"]


class Pasted(TypedDict):
    """`text` is the troop file, and `data` what `pennon import --json` prints."""

    reader: str
    text: str
    rules: list[str]
    data: dict[str, Plain]


def muster(rules: list[str], files: list[str]) -> Muster:
    return mustering.muster(rules, files)


def scenario(roster: Roster, name: str) -> str:
    return rosters.scenario_text(roster, name)


def paste(file: str, reader: str | None, rules: list[str]) -> Pasted:
    """`rules` count only for a sheet whose columns are said to be named after their fields."""
    found = importing.import_troops(file, reader, rules if reader == importing.OWN_FIELDS else ())
    return Pasted(reader=found.reader, text=found.text, rules=found.rules, data=found.data)
