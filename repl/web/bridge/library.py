"""What ships with Pennon, what the user's own files are, and taking in more of them."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from pennon.grammar import limits
from pennon.interpreter.api.files import add_files, file_info, library

__all__ = ["admit", "catalogue", "describe"]

_TRIALS = 16


class PageCatalogue(NamedTuple):
    described: list[file_info.FileInfo]
    readers: list[library.ShippedFile]
    battles: list[library.ShippedFile]
    most_file_bytes: int = limits.FILE_BYTES
    most_battle_bytes: int = limits.TRANSCRIPT_BYTES


def catalogue() -> PageCatalogue:
    """The build asks for this, so that the page can show it before any engine has loaded."""
    readers, battles = library.catalogue("readers"), library.catalogue("battles")
    return PageCatalogue(file_info.describe_shipped(), readers, battles)


def one_sided() -> list[str]:
    """For the build: the scenarios that one side nearly always wins, where a game has others."""
    from pennon.interpreter.api.studies import simulation, study, verdicts

    scenarios = [it for it in file_info.describe_shipped() if it.sort == "scenario"]
    games = Counter(it.game for it in scenarios)

    def is_foregone(name: str) -> bool:
        found = simulation.simulate(study.load_situation(name), _TRIALS, study.RunOptions(1, 1))
        return verdicts.foregone_winner(found) is not None

    return [it.name for it in scenarios if games[it.game] > 1 and is_foregone(it.name)]


def describe(names: list[str]) -> list[file_info.FileInfo]:
    return [file_info.describe_file(name) for name in names]


def admit(given: list[tuple[str, str]]) -> add_files.AddedFiles:
    """Each is a file's own name, and the one that the page has put it under for this call."""
    return add_files.admit({name: Path(held).read_bytes() for name, held in given})
