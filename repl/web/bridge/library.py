"""What ships with Pennon, what the user's own files are, and taking in more of them."""

from __future__ import annotations

from base64 import b64encode
from pathlib import Path
from typing import NamedTuple, TypedDict

from .blocks import Block, problem_blocks
from pennon.grammar import limits
from pennon.interpreter.api.files import add_files, file_info, library

__all__ = ["admit", "catalogue", "describe"]


class AddedFileData(TypedDict):
    """As in `api/admitting.py`, with `data` in base 64."""

    given: str
    file: file_info.FileInfo
    data: str | None
    uses: list[str]


class AddedFilesData(TypedDict):
    arrivals: list[AddedFileData]
    errors: list[Block]


class PageCatalogue(NamedTuple):
    """Each of the `battles` comes with its title."""

    described: list[file_info.FileInfo]
    readers: list[library.ShippedFile]
    battles: list[tuple[library.ShippedFile, str]]
    most_file_bytes: int = limits.FILE_BYTES
    most_battle_bytes: int = limits.TRANSCRIPT_BYTES


def catalogue() -> PageCatalogue:
    """The build asks for this, so that the page can show it before any engine has loaded."""
    battles = [(it, file_info.battle_title(it.name)) for it in library.catalogue("battles")]
    return PageCatalogue(file_info.describe_shipped(), library.catalogue("readers"), battles)


def describe(names: list[str]) -> list[file_info.FileInfo]:
    return [file_info.describe_file(name) for name in names]


def admit(given: list[tuple[str, str]]) -> AddedFilesData:
    """Each is a file's own name, and the one that the page has put it under for this call."""
    admission = add_files.admit({name: Path(held).read_bytes() for name, held in given})
    arrivals = [
        AddedFileData(
            given=it.given,
            file=file,
            data=None if it.data is None else b64encode(it.data).decode(),
            uses=it.uses,
        )
        for it, file in admission.arrivals
    ]
    return AddedFilesData(arrivals=arrivals, errors=problem_blocks(admission.errors))
