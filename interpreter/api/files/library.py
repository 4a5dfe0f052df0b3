"""What ships with Pennon, copies of it to edit, and paths as people type and read them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ...battle.scenarios.scenario import Scenario, troop_names
from ...battle.scenarios.yaml_nodes import Scalar, as_mapping, read_yaml
from ...battle.transcripts.reading import read_transcript
from ...compiler.sources import library
from ...compiler.sources.files import read_bytes
from ...compiler.sources.library import system_path
from ...host.disk import DISK, expand_wildcards, shown_path
from ...host.user_files import write_new
from pennon.grammar.matching import pick
from pennon.grammar.parser import parse
from pennon.grammar.text import text_from

__all__ = ["expand_wildcards", "shown_path", "system_path"]


@dataclass(frozen=True)
class ShippedRules:
    name: str
    description: str
    game: str | None  # What a house rule is for.


@dataclass(frozen=True)
class ShippedScenario:
    name: str
    title: str


@dataclass(frozen=True)
class ShippedTroops:
    name: str
    troops: tuple[str, ...]


@dataclass(frozen=True)
class ShippedBattle:
    name: str
    commands: int


Shipped = ShippedRules | ShippedScenario | ShippedTroops | ShippedBattle


@dataclass(frozen=True)
class Catalogue:
    games: list[ShippedRules]
    house_rules: list[ShippedRules]
    scenarios: list[ShippedScenario]
    troops: list[ShippedTroops]
    readers: list[ShippedRules]
    battles: list[ShippedBattle]


def _rules(name: str, path: Path) -> ShippedRules:
    header = parse(library.read(DISK, path), sound=True).header
    game = header.extends[0].text.partition("/")[0] if header.extends else None
    return ShippedRules(name, header.description, game)


def _scenario(path: Path) -> ShippedScenario:
    return ShippedScenario(path.stem, Scenario(library.read(DISK, path)).title)


def _troops(path: Path) -> ShippedTroops:
    return ShippedTroops(path.stem, tuple(troop_names(library.read(DISK, path))))


def _reader(path: Path) -> ShippedRules:
    title = as_mapping(read_yaml(library.read(DISK, path)), "a reader").get("title")
    return ShippedRules(path.stem, title.text if isinstance(title, Scalar) else "", None)


def _battle(path: Path) -> ShippedBattle:
    _opening, *commands = read_transcript(read_bytes(DISK, path), path.name).entries
    return ShippedBattle(path.stem, len(commands))


def catalogue() -> Catalogue:
    def paths(folder: str) -> list[Path]:
        return list(library.shelf(DISK, folder).values())

    return Catalogue(
        games=[_rules(*it) for it in library.shelf(DISK, "games").items()],
        house_rules=[_rules(*it) for it in library.shelf(DISK, "house-rules").items()],
        scenarios=[_scenario(path) for path in paths("scenarios")],
        troops=[_troops(path) for path in paths("troops")],
        readers=[_reader(path) for path in paths("readers")],
        battles=[_battle(path) for path in paths("battles")],
    )


def copy_shipped(name: str, to: str | None = None) -> Path:
    """Copy a starter, or anything else that ships, to a new file. Gives that file's path."""
    # A battle goes by its full name, and so does anything else whose short one is taken.
    originals = {path.name: path for path in library.shelf(DISK, "battles").values()}
    for folder in ("starters", "games", "house-rules", "scenarios", "troops", "readers"):
        for short, path in library.shelf(DISK, folder).items():
            originals[path.name if short in originals else short] = path
    original = originals[pick(name, originals, "starter or shipped file called", None, True)]
    wanted = to or f"my-{original.stem}"
    suffixes = (".yaml", ".yml") if original.suffix == ".yaml" else (original.suffix,)
    if not wanted.lower().endswith(suffixes):
        wanted += original.suffix
    path = system_path(wanted)
    write_new(path, text_from(read_bytes(DISK, original)).replace("\r\n", "\n"))
    return path
