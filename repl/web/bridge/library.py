"""What ships with Pennon, what the user's own files are, and taking in more of them."""

from __future__ import annotations

from base64 import b64encode
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict

from ....grammar import limits
from ....interpreter.api import admitting, describing, library
from .blocks import Block, problem_blocks

__all__ = ["admit", "catalogue", "describe"]


class Arrival(TypedDict):
    """As in `api/admitting.py`, with `data` in base 64."""

    given: str
    file: dict[str, Any]
    data: str | None
    uses: list[str]


class Admission(TypedDict):
    arrivals: list[Arrival]
    errors: list[Block]


def catalogue() -> dict[str, Any]:
    """The build asks for this, so that the page can show it before any engine has loaded."""
    found = asdict(library.catalogue())
    for battle in found["battles"]:
        battle["title"] = describing.battle_title(battle["name"])
    return found | {
        "described": [asdict(it) for it in describing.describe_shipped()],
        "most_bytes": {"file": limits.FILE_BYTES, "battle": limits.TRANSCRIPT_BYTES},
    }


def describe(names: list[str]) -> list[dict[str, Any]]:
    return [asdict(describing.describe_file(name)) for name in names]


def admit(given: list[tuple[str, str]]) -> Admission:
    """Each is a file's own name, and the one that the page has put it under for this call."""
    admission = admitting.admit({name: Path(held).read_bytes() for name, held in given})
    arrivals = [
        Arrival(
            given=it.given,
            file=asdict(file),
            data=None if it.data is None else b64encode(it.data).decode(),
            uses=it.uses,
        )
        for it, file in admission.arrivals
    ]
    return Admission(arrivals=arrivals, errors=problem_blocks(admission.errors))
